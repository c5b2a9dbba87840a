"""The keys of the Studies screen."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "studies": (
        Action("next_view", ("right", "l"), "views", "Next view of the result", footer=True, shown="← →"),
        Action("previous_view", ("left", "h"), "previous view", "Previous view of the result"),
        Action("explain", ("enter",), "explain", "Explain the verdict, or the scenario", footer=True),
        Action("add", ("a",), "add", "Make a new study", footer=True, edits=True),
        Action("edit", ("e",), "edit", "Edit the study in its form", footer=True, edits=True),
        Action("open", ("E",), "open", "Edit the study's file in $EDITOR", edits=True),
        Action("delete", ("d", "delete"), "delete", "Delete the study", edits=True),
        Action("run", ("r",), "run again", "Run the study again"),
        Action("keep", ("S",), "save run", "Save this run, so that later ones say what differs", edits=True),
        Action("decide", ("D",), "decide", "Record what you decided from this study", edits=True),
        Action("filter", ("/",), "find", "Narrow the scenarios"),
        Action("back", ("escape",), "back", "Clear the filter, or go back to the list of studies"),
    ),
}
