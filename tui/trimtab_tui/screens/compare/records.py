"""The two things being compared, side by side."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.gap_fields import SHOWN_FIELDS, GapField
from trimtab.words import figure, listing, one_line
from trimtab_tui import tones
from trimtab_tui.screens.compare.slider import LETTERS, SIDE_TONES

if TYPE_CHECKING:
    from trimtab.ranking.board import Criterion, Gap

Record = list[Text]
Wrap = Callable[[Text, int], Sequence[Text]]

_BETWEEN = " │ "
_PROSE_FIRST = sorted(SHOWN_FIELDS, key=lambda field: field.shown != "prose")


def side_name(side: int, name: str) -> Text:
    return tones.text((f"{LETTERS[side]}  {name}", f"bold {SIDE_TONES[side]}"))


def _field(label: str, value: str) -> Text:
    return tones.text((f"{label}: ", tones.MUTED), value) if value else Text()


def _text(field: GapField, gap: "Gap") -> str:
    return listing(getattr(gap, field.name)) if field.kind == "list" else field.text(gap)


def _score(gap: "Gap", criterion: str) -> Text:
    score = figure(gap.scores[criterion]) if criterion in gap.scores else "no score"
    why = f" · {gap.rationales[criterion]}" if gap.rationales.get(criterion) else ""
    return tones.text((f"{one_line(criterion)}: ", tones.MUTED), (score, tones.STRONG), why)


def gap_record(side: int, gap: "Gap", criteria: Sequence[str] = ()) -> Record:
    """The gap's scores on these criteria come first, each with its reason."""
    return [
        side_name(side, gap.name),
        *(_score(gap, criterion) for criterion in criteria),
        _field("About", gap.description),
        *(_field(field.label, _text(field, gap)) for field in _PROSE_FIRST),
    ]


def criterion_record(side: int, criterion: "Criterion") -> Record:
    return [
        side_name(side, criterion.name),
        tones.text(criterion.description),
        tones.text(("A cost: lower is better." if criterion.cost else "", tones.MUTED)),
    ]


def side_by_side(a: Record, b: Record, width: int, wrap: Wrap) -> list[Text]:
    """Each field begins on the same line on both sides, so that the eye can go across."""
    half = max(1, (width - len(_BETWEEN)) // 2)
    return [
        tones.text(tones.cell(left, half), (_BETWEEN, tones.MUTED), tones.cell(right, half))
        for first, second in zip(a, b, strict=True)
        if first or second
        for left, right in zip_longest(wrap(first, half), wrap(second, half), fillvalue=Text())
    ]
