"""The actions of the Compare screen and its wizards."""

from trimtab_tui.actions.model import Action, Scopes

_BACK = Action("back", ("backspace", "<"), "back", "Go back one question", footer=True, shown="<")
_EXPLAIN = Action("explain", ("w",), "why", "Show how the figures come about", footer=True)

SCOPES: Scopes = {
    "compare": (
        Action("open", ("enter",), "open", "Start, resume or look at this", footer=True),
        Action("two_gaps", ("c", "a"), "two gaps", "Pick two gaps and settle them", footer=True, edits=True),
        Action("weights", ("w",), "weights", "Find the weights by comparing the criteria", footer=True),
        Action("ranking", ("r",), "ranking", "Rank the gaps by comparing them", footer=True),
        Action("person", ("@",), "person", "Answer as someone else"),
        Action("delete", ("d", "delete"), "delete", "Delete your own answers here", footer=True, edits=True),
    ),
    "compare.wizard": (
        Action("undo", ("u",), "undo", "Undo the last edit", edits=True),
        Action("redo", ("U",), "redo", "Redo what was undone", edits=True),
        Action("help", ("?",), "help", "Help for this step", footer=True),
        Action("leave", ("escape", "q"), "leave", "Leave; every answer is kept", footer=True),
    ),
    "compare.question": (
        Action("left", ("left", "h"), "towards A", "Slide towards A", edits=True),
        Action("right", ("right", "l"), "slide", "Slide towards B", footer=True, edits=True, shown="← →"),
        Action(
            "strength",
            tuple("123456789"),
            "how much",
            "How much better the chosen side is; 1 is equal",
            footer=True,
            edits=True,
            shown="1-9",
            takes_key=True,
        ),
        Action("side_a", ("a",), "A", "A is better", edits=True),
        Action("side_b", ("b",), "B", "B is better", edits=True),
        Action("next", ("enter",), "next", "Keep this answer and go on", footer=True),
        Action("why", ("w", "tab"), "why", "Give a reason", edits=True),
        _BACK,
        Action("summary", ("s",), "summary", "Skip to the summary", footer=True),
    ),
    "compare.criterion": (
        Action("hint", ("space",), "take the hint", "Answer as the scores do", edits=True),
    ),
    "compare.pair": (Action("skip", ("x",), "not sure", "Leave this pair unanswered"),),
    "compare.why": (
        Action("next", ("enter",), "next", "Keep this answer and go on", footer=True),
        Action("stop_typing", ("escape", "tab"), "back to the slider", "Keep the reason so far", footer=True),
    ),
    "compare.judgment": (
        Action("finish", ("enter",), "done", "Keep the judgment, or answer what is open", footer=True),
        Action("lean_a", ("a", "left"), "lean to A", "Break the tie for A", footer=True, edits=True),
        Action("lean_b", ("b", "right"), "lean to B", "Break the tie for B", footer=True, edits=True),
        Action("rationale", ("e",), "edit rationale", "Reword the rationale", footer=True, edits=True),
        _BACK,
        _EXPLAIN,
    ),
    "compare.rationale": (
        Action(
            "stop_typing", ("enter", "escape"), "keep", "Keep it; an empty one is drafted anew", footer=True
        ),
    ),
    "compare.result": (
        Action("apply", ("a",), "apply", "Put these weights on the board", footer=True, edits=True),
        Action(
            "revise",
            tuple("123456789"),
            "accept",
            "Accept the suggestion with this number",
            edits=True,
            shown="1-9",
            takes_key=True,
        ),
        Action("ask", ("enter",), "more", "Go on with the next question", footer=True, edits=True),
        Action("change", ("c",), "change", "Pick one of your answers and change it", footer=True, edits=True),
        Action("whose", ("@",), "everyone", "Everyone's answers together, or only yours", footer=True),
        _BACK._replace(footer=False),
        _EXPLAIN,
    ),
}
