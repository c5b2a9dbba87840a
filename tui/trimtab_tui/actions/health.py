"""The actions of the Health screen and its alignment wizard."""

from trimtab_tui.actions.model import Action, Scopes

_RESCAN = Action("rescan", ("r",), "scan", "Scan again")
_GO_ON = Action("submit", ("enter",), "go on", "Go on; in the last step, record it", footer=True)
_BACK = Action("close", ("escape",), "back", "Back one step", footer=True)

SCOPES: Scopes = {
    "health.empty": (_RESCAN._replace(footer=True),),
    "health": (
        Action("open", ("enter",), "open", "Go to the asset or the plan, or explain the number", footer=True),
        Action("explain", ("w",), "why", "Explain it, with the rules that applied", footer=True),
        Action("next_section", ("right", "l"), "sections", "Next section", footer=True, shown="← →"),
        Action("previous_section", ("left", "h"), "previous section", "Previous section"),
        Action(
            "edit",
            ("e",),
            "edit",
            "Open the line to fix in $EDITOR, then scan again",
            footer=True,
            edits=True,
        ),
        Action("align", ("a",), "align", "Respond to a signal from the ecosystem", footer=True, edits=True),
        Action(
            "plan", ("p",), "plan", "Plan the merge, the removal or the edit that it asks for", footer=True
        ),
        Action("usage", ("c",), "calls", "Count calls in a folder of conversation logs", footer=True),
        Action("next_kind", ("J",), "next kind", "Jump to the next heading"),
        Action("filter", ("/",), "find", "Filter the list"),
        Action("clear", ("escape",), "clear", "Clear the filter"),
        _RESCAN,
    ),
    "health.form": (
        _GO_ON,
        Action("next", ("tab", "down"), "next field", "Next field", footer=True),
        Action("previous", ("shift+tab", "up"), "previous field", "Previous field"),
        _BACK,
    ),
    "health.choice": (_GO_ON._replace(name="choose"), _BACK),
    "health.assets": (
        _GO_ON,
        Action("tick", ("space", "x"), "tick", "Tick or untick this asset", footer=True),
        Action("tick_all", ("a",), "all", "Tick or untick all that are listed", footer=True),
        Action("filter", ("/",), "find", "Filter the assets", footer=True),
        _BACK,
    ),
}
