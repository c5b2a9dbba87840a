"""The summary of a judgment of two gaps."""

from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.perturb import phrases
from trimtab.app_model.comparisons import strength_words
from trimtab.words import listing
from trimtab_tui import tones
from trimtab_tui.screens.compare.records import side_name
from trimtab_tui.screens.compare.slider import LETTERS, SIDE_TONES

if TYPE_CHECKING:
    from trimtab.api.inputs.rules import Rules
    from trimtab.app_model.judgments import JudgmentState, TieBreak

_WIDEST_CRITERION = 20
_MOST_NAMED = 3


def summary(
    judgment_state: "JudgmentState",
    together: "TieBreak | None",
    rules: "Rules",
    typed: Text | None,
    width: int,
) -> list[str | Text]:
    """`typed` stands in for the rationale while that is being edited."""
    lines: list[str | Text] = [_headline(judgment_state), ""]
    if judgment := judgment_state.judgment:
        lines += [tones.text(("Rationale", tones.HEADING)), typed or judgment.overall_rationale, ""]
    lines += [
        side_name(0, judgment_state.a.name),
        side_name(1, judgment_state.b.name),
        "",
        *_answers(judgment_state, rules, width),
    ]
    if judgment and judgment.notes:
        lines += ["", *(tones.text((f"! {note}", tones.WARN)) for note in judgment.notes)]
    if together and set(together.people) - {judgment_state.stored_judgment.person}:
        names = {judgment_state.a.id: judgment_state.a.name, judgment_state.b.id: judgment_state.b.name}
        result = f'"{names[together.preferred]}" ({together.label})' if together.preferred else "neither"
        lines += ["", f"The tie-break, by {listing(together.people, most=_MOST_NAMED)}: {result}."]
    return lines


def _headline(judgment_state: "JudgmentState") -> Text:
    if judgment := judgment_state.judgment:
        winner = judgment_state.a if judgment.preferred_gap == judgment_state.a.id else judgment_state.b
        figures = f"  A over B: {judgment.saaty_value} ({judgment.preference_strength.replace('_', ' ')})"
        return tones.text((f"✓ {winner.name} is preferred", f"bold {tones.GOOD}"), (figures, tones.MUTED))
    if judgment_state.tied:
        return tones.text(("! Your answers leave them level. Which way do you lean?", f"bold {tones.WARN}"))
    left = listing(
        [judgment_state.steps[index].criterion for index in judgment_state.unanswered], most=_MOST_NAMED
    )
    return tones.text((f"! No judgment yet. Still to answer: {left}.", f"bold {tones.WARN}"))


def _answers(judgment_state: "JudgmentState", rules: "Rules", width: int) -> list[Text]:
    name_width = min(max(cell_len(step.criterion) for step in judgment_state.steps), _WIDEST_CRITERION) + 2
    lines = []
    for step in judgment_state.steps:
        answer, said = step.answer, tones.text(("not answered", tones.MUTED))
        if answer and answer.strength == 1:
            said = tones.text(strength_words(1, rules))
        elif answer:
            side = int(answer.preferred == judgment_state.b.id)
            words = f"{LETTERS[side]} {strength_words(answer.strength, rules)} ({answer.strength})"
            said = tones.text((words, SIDE_TONES[side]))
        line = tones.text(
            tones.cell(step.criterion, name_width), (f"{phrases.weight(step.weight):5} ", tones.MUTED), said
        )
        if answer and answer.why and line.cell_len + cell_len(answer.why) + 2 > width:
            lines += [line, tones.text("  ", (answer.why, tones.MUTED))]
        else:
            lines.append(tones.text(line, "  ", (answer.why if answer else "", tones.MUTED)))
    return lines
