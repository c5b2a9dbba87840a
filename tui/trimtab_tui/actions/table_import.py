"""The actions of the import preview."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "importing": (
        Action("accept", ("enter",), "read it so", "Read the table this way", footer=True),
        Action(
            "later", ("right", "l", "space"), "change", "The next way to read this", footer=True, shown="← →"
        ),
        Action("earlier", ("left", "h"), "change back", "The previous way to read this"),
        Action("other_panel", ("tab", "shift+tab"), "notes", "Go to the notes, or back", footer=True),
        Action("reset", ("r",), "reset", "Go back to the reader's own guesses", footer=True),
        Action("close", ("escape",), "cancel", "Close without changing the reading", footer=True),
    ),
}
