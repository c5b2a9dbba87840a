"""Put like occurrences into a few groups, so that people can settle many at once."""

from collections import Counter
from collections.abc import Sequence

from trimtab.change.occurrences.model import Found, Occurrence, OccurrenceAction, OccurrenceGroup

Form = tuple[OccurrenceAction, str, str]

_ORDER: tuple[OccurrenceAction, ...] = ("ask", "rewrite", "leave")
_VARIOUS = "for various reasons"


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
            reason=label[1],
            beside=label[2],
            count=sizes[label],
            asks=asks[number],
            decided=decided[number],
        )
        for label, number in numbers.items()
    )
    return listed, groups


def _labels(forms: Counter[Form], most: int) -> dict[Form, Form]:
    """A group for each reason. Spare groups split the asks by the word before them; too many are joined."""
    labels: dict[Form, Form] = {form: (form[0], form[1], "") for form in forms}
    sizes: Counter[Form] = Counter()
    for form, size in forms.items():
        sizes[labels[form]] += size
    for small in sorted(sizes, key=lambda label: (label[0] == "ask", sizes[label], label)):
        if len(set(labels.values())) > most:
            labels |= {form: (small[0], _VARIOUS, "") for form in forms if labels[form] == small}
    for form in sorted(forms, key=lambda form: (-forms[form], form)):
        splits = form[0] == "ask" and form[2] and 1 < forms[form] < sizes[labels[form]]
        if splits and len(set(labels.values())) < most:
            labels[form] = form
    return labels
