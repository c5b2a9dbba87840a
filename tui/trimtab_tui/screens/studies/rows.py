"""A study's line in the list, and what stands there before the first one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.app_model.studies import RUNS, STUDIES, Assessment, with_subject
from trimtab.errors import CancelledError, TrimtabError
from trimtab_tui import tones
from trimtab_tui.screens.studies.panels import verdict_text

if TYPE_CHECKING:
    from trimtab.app_model.state import State

_TITLE, _SUBJECT, _STATUS = 60, 15, 13
_FRAGILITY_FROM = 100


def row(
    names: Sequence[str],
    state: State,
    outcomes: Mapping[str, Assessment | TrimtabError],
    index: int,
    width: int,
) -> Text:
    name = names[index]
    study, outcome, saved = state.get(STUDIES, name), outcomes.get(name), state.get(RUNS, name)
    status, fragility = tones.text((f"was {saved.verdict}" if saved else "not run", tones.MUTED)), ""
    if isinstance(outcome, Assessment):
        status = verdict_text(outcome.stability_verdict, outcome.verdict_label, outcome.verdicts)
        fragility = f"  fragility {outcome.fragility_shown}" if width >= _FRAGILITY_FROM else ""
    elif study is None or (outcome and not isinstance(outcome, CancelledError)):
        status = tones.text(("✗ cannot run" if study else "✗ damaged", tones.BAD))
    title, room = (study and study.title) or name, min(width - _SUBJECT - _STATUS - 1, _TITLE)
    if room < _SUBJECT:
        return tones.text(title)
    subject = tones.cell(with_subject(study).subject if study else "", _SUBJECT, tones.MUTED)
    return tones.text(
        tones.cell(title, room), " ", subject, tones.cell(status, _STATUS), (fragility, tones.MUTED)
    )


def instead(problem: TrimtabError | None, key: Callable[[str], str]) -> list[str | Text]:
    """What stands in place of a result."""
    if problem is None:
        return [tones.text(("Running the study. Escape cancels it.", tones.MUTED))]
    if isinstance(problem, CancelledError):
        return [f"The run was cancelled. Press {key('run')} to run it again."]
    return [tones.text((f"✗ {problem}", tones.BAD)), "", f"Press {key('edit')} to edit the study."]


def invitation(key: Callable[[str], str]) -> list[str | Text]:
    return [
        tones.text(("Would your conclusion survive a change of mind?", tones.STRONG)),
        "",
        "A study moves what a conclusion rests on, and shows what it hangs on: the weights and scores of a "
        "ranking, the inputs of a formula, your stated assumptions, one trial among several, or the "
        "dependents of a change.",
        "",
        tones.text(
            "Press ",
            (key("add"), tones.KEY),
            " to make one in a form. To test this board, go on with Enter twice.",
        ),
    ]
