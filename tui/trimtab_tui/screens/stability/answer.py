"""The answer in words, at the top of the screen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.errors import TrimtabError
from trimtab.words import capitalized, count
from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.app_model.stability import JudgedCloseCall
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.rules import BandMatch

Wrap = Callable[[Text, int], Sequence[Text]]

_MOST_JUDGMENTS = 2


def verdict_tone(result: Perturbation, verdict: BandMatch) -> str:
    if result.rules.verdicts[verdict.name].steady:
        return tones.GOOD
    return tones.BAD if verdict.index == 0 else tones.WARN


def answer(
    result: Perturbation,
    warnings: Sequence[str],
    calls: Sequence[JudgedCloseCall],
    compare_key: str,
    unranked: int,
    wrap: Wrap,
    width: int,
) -> list[Text]:
    """Any warnings, the verdict, the shortlist and the leader, and any tie-break."""
    verdicts = result.rules.verdicts
    heading = f"{verdicts[result.stability_verdict].mark} {result.verdict.label.upper()}"
    tone = verdict_tone(result, result.verdict)
    tone = tones.WARN if warnings and tone == tones.GOOD else tone
    first = tones.text((heading, f"bold {tone}"), f"  {result.evidence}")
    if result.other_reading_verdict != result.stability_verdict:
        other = verdicts[result.other_reading_verdict].label
        # Dividing all weights by their sum takes back a part of each move.
        moves = "larger" if result.other_reading == "hold" else "smaller"
        first += tones.text((f"; {other} with {moves} moves", tones.WARN))
    if unranked:
        first += tones.text((f" · {count(unranked, 'gap')} not ranked", tones.MUTED))
    shortlist, leader, _ = result.sentences
    close = bool(result.leader_changes) or len(result.leaders) > 1 or result.loses_lead_in_ranges
    lines = [
        *(_marked(warning, True, wrap, width) for warning in warnings),
        first,
        _marked(shortlist, bool(result.shortlist.contested or warnings), wrap, width),
        _marked(leader, close or bool(warnings), wrap, width),
    ]
    judged = [call.judged for call in calls if call.judged]
    lines += [tones.text("  ", (text, tones.OTHER)) for text in judged[:_MOST_JUDGMENTS]]
    if not judged and (len(result.leaders) > 1 or result.tied_at_cut):
        lines.append(
            tones.text("  Press ", (compare_key, tones.KEY), " to break the tie with a pairwise judgment.")
        )
    return lines


def _marked(sentence: str, warns: bool, wrap: Wrap, width: int) -> Text:
    """The sentence hanging beside its sign."""
    tone = tones.WARN if warns else tones.GOOD
    folded = wrap(tones.text(sentence), max(1, width - 2))
    return tones.text((f"{tones.SIGNS[tone]} ", tone), Text("\n  ").join(folded))


def nothing_to_test(problem: TrimtabError, has_gaps: bool, key: str) -> list[str | Text]:
    """What to do first."""
    reason = str(TrimtabError(problem.cause, place=problem.place if problem.place != "weights" else ""))
    what = f"{capitalized(reason)} {problem.remedy}" if has_gaps else "Add a few gaps and score them."
    return [
        "",
        tones.text(("There is no ranking to test yet.", tones.STRONG)),
        tones.text((what, tones.WARN if has_gaps else "")),
        "",
        "This screen then moves each weight up and down, and tells you which gaps are safe to pick, "
        "which are worth an argument, and at what weight the leader changes.",
        "",
        tones.text("Press ", (key, tones.KEY), " to go to the Gaps screen."),
    ]
