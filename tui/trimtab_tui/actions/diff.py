"""The actions of the current diff, which the Plan screen opens."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "diff": (
        Action(
            "record", ("a",), "record", "Record the change, drafted from the diff", footer=True, edits=True
        ),
        Action("explain", ("enter",), "explain", "Explain this change or violation", footer=True),
        Action("back", ("escape",), "plans", "Back to the plans", footer=True),
        Action("edit", ("e",), "edit", "Open this line in your editor", footer=True, edits=True),
        Action("again", ("r",), "again", "Read the diff again", footer=True),
        Action("base", ("B",), "base", "Compare with another branch or commit", footer=True),
    ),
}
