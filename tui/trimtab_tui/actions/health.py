"""The actions of the Health screen and its alignment wizard."""

from trimtab_tui.actions.model import Action, Scopes

_RESCAN = Action("rescan", ("r",), "scan", "Scan again")

SCOPES: Scopes = {
    "health.empty": (_RESCAN._replace(footer=True),),
    "health": (
        Action("open", ("enter",), "open", "Go to the asset or the plan, or explain the number", footer=True),
        Action("next_section", ("right", "l"), "sections", "Next section", footer=True, shown="← →"),
        Action("previous_section", ("left", "h"), "previous section", "Previous section"),
        Action("edit", ("e",), "edit", "Open the line to fix in $EDITOR, then scan again", footer=True),
        Action("align", ("a",), "align", "Respond to a signal from the ecosystem", footer=True, edits=True),
        Action("plan", ("p",), "plan", "Plan the merge, the removal or the edit that it asks for"),
        Action("explain", ("w",), "why", "Explain it, with the rules that applied"),
        Action("next_kind", ("J",), "next kind", "Jump to the next heading"),
        Action("filter", ("/",), "find", "Filter the list"),
        Action("clear", ("escape",), "clear", "Clear the filter"),
        _RESCAN,
    ),
    "health.assets": (
        Action("submit", ("enter",), "next", "Go on with the ticked assets", footer=True),
        Action("tick", ("space", "x"), "tick", "Tick or untick this asset", footer=True),
        Action("tick_all", ("a",), "all", "Tick or untick all that are listed", footer=True),
        Action("filter", ("/",), "find", "Filter the assets", footer=True),
        Action("close", ("escape",), "back", "Back one step", footer=True),
    ),
}
