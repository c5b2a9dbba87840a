"""The Plan screen's actions."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "plan.saved": (
        Action(
            "apply", ("enter",), "apply", "Take the next step: apply the session", footer=True, edits=True
        ),
        Action("edit", ("e",), "edit", "Open this step's file in your editor", footer=True, edits=True),
        Action("verify", ("v",), "verify", "Switch between the diff and the checkpoint", footer=True),
        Action("checked", ("x",), "no edit needed", "Say that this step needs no further edit", edits=True),
        Action("approve", ("A",), "approve", "Approve this plan", edits=True),
        Action("delete", ("d",), "delete", "Delete this plan; the stack stays as it is", edits=True),
    ),
    "plan.presenting": (
        Action("apply", ("enter",), "next", "The next step; after the last, apply", footer=True, edits=True),
        Action("present", ("escape", "Z"), "all steps", "Show all the steps again", footer=True),
    ),
    "plan.begun": (
        Action("take_back", ("u",), "undo", "Take back the last applied session", footer=True, edits=True),
    ),
    "plan.shown": (
        Action("explain", ("w",), "why", "The arithmetic, the impact map and the record", footer=True),
        Action(
            "present", ("Z",), "present", "Show one step at a time across the screen, or all", footer=True
        ),
    ),
    "plan.named": (
        Action("occurrences", ("c",), "occurrences", "Every place that spells the old name, to settle"),
    ),
    "plan.occurrences": (
        Action("rewrite", ("y",), "rewrite", "Have this line or group rewritten", footer=True, edits=True),
        Action("leave", ("x",), "leave", "Leave this line or group as it is", footer=True, edits=True),
        Action("fold", ("enter", "space"), "open", "Show or hide this group's lines", footer=True),
        Action("edit_line", ("e",), "edit", "Open this line in your editor", edits=True),
        Action("steps", ("escape", "c"), "back", "Back to the sessions", footer=True),
    ),
    "plan.draft": (
        Action("keep", ("enter",), "save", "Save this plan", footer=True, edits=True),
        Action("add", ("a",), "add a change", "Add another change to this plan", footer=True, edits=True),
        Action("discard", ("escape",), "discard", "Throw this unsaved plan away", footer=True),
    ),
    "plan": (
        Action("propose", ("p", "a"), "propose", "Propose a change, as a new plan", footer=True, edits=True),
        Action("open", ("o",), "plans", "Open another plan", footer=True),
        Action("diff", ("D",), "diff", "Step through the current diff, and record it", footer=True),
        Action("rescan", ("r",), "read again", "Read the stack's files again"),
    ),
}
