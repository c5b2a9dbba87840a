"""The actions of the review, and those that apply on every screen."""

from trimtab_tui.actions.model import Action, Scopes

_NUMBER_KEYS = tuple("0123456789.")
_ADD = Action("add", ("a",), "add people", "Add people to the review", footer=True, edits=True)

SCOPES: Scopes = {
    "loop": (Action("gather", ("g",), "gap", "Make a gap of the finding in focus", footer=True, edits=True),),
    "meeting": (
        Action("meet", ("M",), "review", "Start or resume a review, or go back to its step"),
        Action("go_on", ("space", ">"), "next", "In a review, go on to the next step", edits=True),
        Action("go_back", ("b",), "back", "In a review, go back one step", edits=True),
    ),
    "noting": (
        Action("note", ("n",), "note", "Put a note or a question on what has focus", footer=True, edits=True),
        Action("decide", ("N",), "decide", "Record a decision, with an owner and a date", edits=True),
        Action("approve", ("P",), "approve", "Approve what has focus, by name", edits=True),
        Action("report", ("R",), "report", "Write a report, as Markdown or HTML", edits=True),
        Action("remarks", ("#",), "notes", "List the notes, decisions and approvals"),
    ),
    "review.people": (
        _ADD._replace(keys=("a", "enter")),
        Action("tables", ("t",), "tables", "Merge one table of scores for each person", True, True),
        Action("delete", ("d",), "remove", "Take this person off the list", footer=True, edits=True),
    ),
    "review.disputes": (
        Action("digit", _NUMBER_KEYS, "score", "Settle it with this score", True, True, "0-9", True),
        Action("keep", ("enter",), "keep", "Settle it with the board's score", footer=True, edits=True),
        Action("edit", ("e",), "edit", "Settle it with any number", edits=True),
        Action("board", ("o",), "all scores", "Open the whole board", footer=True),
    ),
    "review.weights": (
        Action("digit", _NUMBER_KEYS, "points", "Give points, with any total", True, True, "0-9", True),
        Action("clear", ("delete", "backspace"), "clear", "Clear these points", edits=True),
        Action("explain", ("enter",), "explain", "Explain this weight", footer=True),
        Action("take", ("w",), "take this row", "Give the board this row's weights", footer=True, edits=True),
        _ADD,
    ),
    "review.typing": (
        Action("commit", ("enter", "tab", "space"), "save", "Save it, and go on to the next cell", True),
        Action("commit_and_move", ("up", "down"), "move", "Save it, and change rows", takes_key=True),
        Action("cancel", ("escape",), "cancel", "Leave the cell as it was", footer=True),
    ),
}
