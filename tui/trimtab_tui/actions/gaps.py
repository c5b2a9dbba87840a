"""The actions of the Gaps screen."""

from trimtab_tui.actions.model import Action, Scopes

_NUMBER_KEYS = tuple("0123456789.")

SCOPES: Scopes = {
    "grid": (
        Action("left", ("left", "h"), "left", "Previous column"),
        Action("right", ("right", "l"), "right", "Next column"),
    ),
    "gaps.scores": (
        Action("digit", _NUMBER_KEYS, "score", "Score, and go on to the next cell", True, True, "0-9", True),
        Action(
            "type",
            ("=", "-"),
            "type",
            "Type any number, or a range: 2.5, -1, 3-5",
            edits=True,
            shown="=",
            takes_key=True,
        ),
        Action("clear", ("delete", "backspace"), "clear", "Clear the score", edits=True),
        Action("normalize", ("%",), "make them sum to 1", "Scale the weights to sum to 1", edits=True),
    ),
    "gaps.weights": (
        Action("digit", _NUMBER_KEYS, "weight", "Type a weight; it stays as typed", True, True, "0-9", True),
        Action("heavier", ("+", "="), "nudge", "Raise this weight a little", True, True, "+ -"),
        Action("lighter", ("-",), "lighter", "Lower this weight a little", edits=True),
        Action("normalize", ("%",), "make them sum to 1", "Scale the weights to sum to 1", True, True),
    ),
    "gaps.welcome": (Action("begin", ("enter",), "begin", "Take the first step shown", True, True),),
    "gaps": (
        Action("add", ("a",), "add", "Add a gap", footer=True, edits=True),
        Action("from_findings", ("f",), "findings", "Add the stack's worst findings as gaps", edits=True),
        Action("add_criterion", ("A",), "criterion", "Add a criterion", edits=True),
        Action("boards", ("B",), "boards", "Open another board, or start a new one"),
        Action("import", ("i",), "table", "See and correct how the table was read"),
    ),
    "gaps.board": (
        Action("weights", ("w",), "weights", "Go to the weights, or back", footer=True),
        Action("explain", ("enter",), "explain", "Explain this number", footer=True),
        Action("plan", ("p",), "plan", "Plan this gap's change, or open its plan", footer=True),
        Action("plan_session", ("T",), "today", "Plan the best next session", edits=True),
        Action("intend", ("m",), "change", "Set the change to the stack that closes this gap", edits=True),
        Action("intend_more", ("&",), "another change", "Add another change to this gap", edits=True),
        Action("count_sessions", ("$",), "cost", "Add the number of sessions as a criterion", edits=True),
        Action("edit", ("e",), "edit", "Edit this gap, criterion, or score and its rationale", True, True),
        Action("describe", ("E",), "describe", "Describe this row's gap", edits=True),
        Action("filter", ("/",), "find", "Show only the gaps that match", footer=True),
        Action("back", ("escape",), "back", "Clear the filter, or leave the weights"),
        Action("sort", ("s",), "sort", "Sort by rank", footer=True),
        Action("sort_column", ("S",), "sort by column", "Sort by this column"),
        Action("delete", ("d",), "delete", "Delete this gap, or on the weights this criterion", edits=True),
        Action("compare", ("c",), "compare", "Compare this gap with its closest rival"),
        Action("options", ("o",), "options", "The board's title, scoring method and shortlist", edits=True),
        Action("one_scale", ("F",), "one scale", "Put columns in different units on one scale", edits=True),
        Action("export", ("x",), "export", "Write the board to a CSV or Markdown file"),
    ),
    "gaps.typing": (
        Action("commit", ("enter", "tab"), "save", "Save it, and go on to the next cell", footer=True),
        Action("commit_and_move", ("up", "down"), "move", "Save it, and change rows", takes_key=True),
        Action("cancel", ("escape",), "cancel", "Leave the cell as it was", footer=True),
    ),
}
