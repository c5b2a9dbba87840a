"""The actions of the Stack screen."""

from trimtab_tui.actions.model import Action, Scopes

_EDIT = Action("edit", ("e",), "edit", "Open the line in $EDITOR, then scan again", footer=True, edits=True)
_CONFIRM = Action("confirm", ("y",), "confirm", "Confirm a possible reference", footer=True, edits=True)
_REJECT = Action("reject", ("x",), "reject", "Reject it: this is no reference", footer=True, edits=True)
_RESCAN = Action("rescan", ("r",), "scan", "Scan again")
_CORRECTIONS = Action("corrections", ("C",), "corrections", "List the team's corrections, and withdraw one")

SCOPES: Scopes = {
    "stack.empty": (_RESCAN._replace(footer=True), _CORRECTIONS),
    "stack.list": (
        Action("open", ("enter", "right", "l"), "explore", "Walk the graph from this asset", footer=True),
        Action(
            "filter", ("/",), "find", "Filter by name, path, kind, tier, cycle, possible or dangling", True
        ),
        Action("sort", ("s",), "sort", "Sort by tier, name, kind or folder"),
        Action("clear", ("escape",), "clear", "Clear the filter"),
    ),
    "stack.walk": (
        Action("walk", ("enter",), "walk", "Walk to the chosen neighbour", footer=True),
        Action("back", ("escape", "backspace"), "back", "Walk back", footer=True),
        _EDIT,
        _CONFIRM,
        _REJECT,
    ),
    "stack.graph": (
        Action("dependents", ("left", "h"), "dependents", "Cross to the dependents"),
        Action("dependencies", ("right", "l"), "dependencies", "Cross to the dependencies"),
    ),
    "stack": (
        Action("explain", ("w",), "why", "Explain the tier and the impact", footer=True),
        Action("magnitude", ("m",), "magnitude", "Try the next magnitude", footer=True),
        Action("direction", ("v",), "direction", "Try the next direction", footer=True),
        Action("plan", ("p",), "plan", "Plan this change", footer=True),
        Action("impact", ("i",), "impact", "Choose magnitude, direction and source, and see the record"),
        Action("settle", ("f",), "settle", "Settle the dangling and the possible references, one by one"),
        Action("edit_asset", ("e", "E"), "edit", "Open the asset in $EDITOR, then scan again", edits=True),
        Action("add", ("a",), "add", "Add a reference that the scan missed", edits=True),
        Action("doubt", ("!",), "doubt", "Mark the asset as doubtful: one tier higher", edits=True),
        Action("exclude", ("X",), "exclude", "Leave paths out of the scan", edits=True),
        _CORRECTIONS,
        Action("coverage", ("o",), "coverage", "See what the scan read, and what it skipped"),
        _RESCAN,
    ),
    "stack.settle": (
        _CONFIRM,
        _REJECT,
        _EDIT,
        Action("visit", ("enter",), "show", "Show its asset among the neighbours", footer=True),
        Action("back", ("escape", "f"), "back", "Back to the assets", footer=True),
        _CORRECTIONS,
        _RESCAN,
    ),
}
