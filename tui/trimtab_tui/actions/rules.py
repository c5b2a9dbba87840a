"""The actions of the Rules screen."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "rules": (
        Action("change", ("enter", "e"), "change", "Change this rule, and see what it moves", True, True),
        Action("filter", ("/",), "find", "Show only the rules that match", footer=True),
        Action("reset", ("d",), "default", "Put this rule back to its default", footer=True, edits=True),
        Action("add", ("a",), "add", "Add a rule of your own, such as tiers.T5.from", edits=True),
        Action("editor", ("E",), "editor", "Open the team's rules file in your editor", True, True),
        Action("back", ("escape",), "back", "Clear the filter"),
    ),
}
