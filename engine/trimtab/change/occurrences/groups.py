"""Put like occurrences into a few groups, so that people can settle many at once."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.model import (
    Beside,
    Form,
    Found,
    Occurrence,
    OccurrenceAction,
    OccurrenceGroup,
)

_ORDER: tuple[OccurrenceAction, ...] = ("ask", "rewrite", "leave")
_VARIOUS = "for various reasons"
_NEXT_LETTER = re.compile(r"[`*_\"'”’」』]* ?([^\W\d_])")


def beside(hit: Hit) -> Beside:
    """The word before it. Where words have no spaces or particles follow them, what comes after it."""
    if hit.previous.isalpha() and not _is_wide(hit.previous[-1]):
        return Beside(word=hit.previous)
    if (letter := _NEXT_LETTER.match(hit.after)) and _is_wide(letter[1]):
        # Hiragana after a name are particles, and each of them makes it a noun of the sentence.
        is_particle = unicodedata.name(letter[1], "").startswith("HIRAGANA")
        return Beside(how="before a particle" if is_particle else f"before “{letter[1]}”")
    line = hit.line.lstrip()
    places = (
        (hit.marked, "marked up on its own"),
        (hit.in_code, "in code"),
        (line.startswith("#"), "in a heading"),
        (line.startswith("|"), "in a table"),
        (hit.before.rstrip().endswith(("/", ",", "、", "・", "→", "+")), "in a series"),
        (hit.after.lstrip().startswith(("/", ",", "、", "・", "→", "+")), "in a series"),
    )
    return Beside(how=next((how for fits, how in places if fits), ""))


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) == "W"


def grouped(found: Sequence[Found], most: int) -> tuple[tuple[Occurrence, ...], tuple[OccurrenceGroup, ...]]:
    """The occurrences with their groups. A decision changes no group's number."""
    labels = _labels(Counter(one.form for one in found), most)
    sizes = Counter(labels[one.form] for one in found)
    order = sorted(sizes, key=lambda label: (_ORDER.index(label[0]), -sizes[label], label))
    numbers = {label: number for number, label in enumerate(order, 1)}
    listed = tuple(
        Occurrence(
            file=one.file,
            line=one.line,
            column=one.column,
            action=one.action,
            reason=one.reason,
            group=numbers[labels[one.form]],
            text=one.written,
            quote=one.quote,
            offset=one.offset,
            blocks=one.blocks,
            decided=one.decided,
        )
        for one in found
    )
    asks = Counter(one.group for one in listed if one.action == "ask")
    decided = Counter(one.group for one in listed if one.decided)
    groups = tuple(
        OccurrenceGroup(
            group=number,
            action=label[0],
            reason=f"{label[1]}; it stands {label[2].how}" if label[2].how else label[1],
            beside=label[2].word,
            count=sizes[label],
            asks=asks[number],
            decided=decided[number],
        )
        for label, number in numbers.items()
    )
    return listed, groups


def _labels(forms: Counter[Form], most: int) -> dict[Form, Form]:
    """A group for each reason, and for the asks one for what is beside them. The smallest are joined."""
    labels = {form: form if size > 1 else (form[0], form[1], Beside()) for form, size in forms.items()}
    sizes: Counter[Form] = Counter()
    for form, size in forms.items():
        sizes[labels[form]] += size
    while len(sizes) > most:
        # Asks of different reasons are the last to be mixed, since people settle them by the group.
        small = min(
            (label for label in sizes if label[1] != _VARIOUS),
            key=lambda label: (label[0] == "ask" and not any(label[2]), sizes[label], label),
        )
        wider = small[0], small[1] if any(small[2]) else _VARIOUS, Beside()
        labels = {form: wider if label == small else label for form, label in labels.items()}
        sizes[wider] += sizes.pop(small)
    return labels
