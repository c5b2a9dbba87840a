"""The actions of the Stability screen."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "stability": (
        Action("evidence", ("v",), "evidence", "Show the next kind of evidence", footer=True),
        Action("previous_evidence", ("V",), "previous evidence", "Show the previous kind of evidence"),
        Action("explain", ("enter",), "explain", "Explain the numbers on this line", footer=True),
        Action(
            "raise", ("right", "l"), "what if", "What if this weight were higher", footer=True, shown="← →"
        ),
        Action("lower", ("left", "h"), "what if lower", "What if this weight were lower"),
        Action("raise_far", ("L", "shift+right"), "far higher", "What if this weight were much higher"),
        Action("lower_far", ("H", "shift+left"), "far lower", "What if this weight were much lower"),
        Action("compare", ("c",), "compare", "Settle a tie or a contested place by a judgment", footer=True),
        Action(
            "options",
            ("o",),
            "options",
            "How many gaps you pick, the scoring, and how weights move",
            footer=True,
            edits=True,
        ),
        Action("one_scale", ("F",), "one scale", "Put columns in different units on one scale", edits=True),
    ),
    "stability.what_if": (
        Action(
            "keep", ("w",), "keep weights", "Give the board the what-if's weights", footer=True, edits=True
        ),
        Action("reset", ("escape",), "back", "Go back to the board's own weights", footer=True),
    ),
    "stability.chart": (
        Action("next_weight", ("down", "j"), "weight", "Chart the next weight", footer=True, shown="↑ ↓"),
        Action("previous_weight", ("up", "k"), "previous weight", "Chart the previous weight"),
    ),
    "stability.empty": (Action("open_gaps", ("enter",), "go to Gaps", "Go to the Gaps screen", footer=True),),
}
