"""The actions of the Pick screen."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "pick": (
        Action("raise", ("right", "l"), "budget", "Raise the budget", footer=True, edits=True, shown="← →"),
        Action("lower", ("left", "h"), "less budget", "Lower the budget", edits=True),
        Action("raise_far", ("L", "shift+right"), "far more", "Raise the budget by much", edits=True),
        Action("lower_far", ("H", "shift+left"), "far less", "Lower the budget by much", edits=True),
        Action("explain", ("enter",), "why", "Say why this gap is in or out", footer=True),
        Action("record", ("p",), "pick these", "Record the set as a decision, with owners", True, True),
        Action("must", ("m",), "must", "Make this gap a must, or take that back", footer=True, edits=True),
        Action("rule_out", ("x",), "out", "Rule this gap out, or take that back", footer=True, edits=True),
        Action("edit", ("e",), "edit", "This gap's sizes, what it needs, and its one-of group", True, True),
        Action("met", ("D",), "met", "Count the needs that are no gaps of this board as met", edits=True),
        Action("budgets", ("$",), "budgets", "Type the budgets: one or several", footer=True, edits=True),
        Action("next_budget", ("B",), "next budget", "Give the arrows and the curve to the next budget"),
        Action("sizes", ("s",), "sizes", "Type every gap's size", edits=True),
        Action("add_sizes", ("A",), "add sizes", "Add a column of sizes, such as days", edits=True),
        Action("evidence", ("v",), "evidence", "Show the next kind of evidence", footer=True),
        Action("one_scale", ("F",), "one scale", "Put columns in different units on one scale", edits=True),
        Action("filter", ("/",), "find", "Show only the gaps that match"),
        Action("back", ("escape",), "back", "Clear the filter"),
    ),
    "pick.empty": (Action("open_gaps", ("enter",), "go to Gaps", "Go to the Gaps screen", footer=True),),
}
