"""What happened to a registry's entries: moved between groups, or only following assets that came or went."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from trimtab.checks.changes.differences import Difference
from trimtab.checks.changes.text_file import TextFile
from trimtab.stack.model import Reference

Groups = dict[str, set[str]]
"""The groups that each listed asset stands in."""

_ENTRY = re.compile(r"\s*(?:[|<]|[-*+]\s|\d+[.)]\s)")
_TAG = re.compile(r"<(/?)([\w-]+)[^<>]*>")


def regrouping(
    old: TextFile, new: TextFile, was: Sequence[Reference], now: Sequence[Reference]
) -> Iterator[Difference]:
    """An entry that moved between groups. A group that only got another title has not moved anything."""
    before, after = _groups(old, was), _groups(new, now)
    kept = before.keys() & after.keys()

    def members(groups: Groups, group: str) -> set[str]:
        return {entry for entry in kept if group in groups[entry]}

    def retitled(source: str, target: str) -> bool:
        unchanged = members(before, source) == members(after, target)
        return unchanged and not members(after, source) and not members(before, target)

    for reference in now:
        if reference.target in kept:
            left, joined = (
                before[reference.target] - after[reference.target],
                after[reference.target] - before[reference.target],
            )
            if left and joined and not any(retitled(source, target) for source in left for target in joined):
                text = f"the entry {reference.name} moved from {min(left)} to {min(joined)}"
                yield Difference("shape", text, new.path, reference.line)
                return


def _groups(document: TextFile, references: Sequence[Reference]) -> Groups:
    found: Groups = {}
    listed = [reference for reference in references if reference.target and reference.certainty == "certain"]
    if document.is_data:
        places: Groups = {}
        for value, group in _places(document.data, ""):
            places.setdefault(value, set()).add(group)
        for reference in listed:
            found.setdefault(reference.target, set()).update(places.get(_value(document, reference), ()))
        return found
    rows = document.text.split("\n")
    titles = {line.number: line.title for line in document.lines if line.level}
    heading, above = "the top", []
    for number in range(1, len(rows) + 1):
        heading = titles.get(number, heading)
        above.append(heading)
    for reference in listed:
        if reference.line <= len(rows) and _ENTRY.match(rows[reference.line - 1]):
            found.setdefault(reference.target, set()).add(above[reference.line - 1])
    return found


def _places(value: Any, group: str) -> Iterator[tuple[str, str]]:
    """Each plain value with the list that holds it, a list's tables told apart by their names."""
    if isinstance(value, dict):
        for key, item in value.items():
            owner = (
                f"{group} {value.get('name', '')}".strip() if group and not isinstance(item, str) else group
            )
            yield from _places(item, owner if isinstance(item, str) else f"{owner} {key}".strip())
    elif isinstance(value, list):
        for item in value:
            yield from _places(item, group)
    else:
        yield str(value), group or "the top"


def _value(document: TextFile, reference: Reference) -> str:
    holding = (
        scalar.value for scalar in document.front.scalars if scalar.start <= reference.start < scalar.end
    )
    return next(holding, reference.name)


def without_entries(document: TextFile, references: Sequence[Reference]) -> TextFile:
    """The registry as it would be without the entries that hold these references."""
    if document.is_data:
        return document.with_data(
            _pruned(document.data, {_value(document, reference) for reference in references})
        )
    rows = document.text.split("\n")
    dropped = {index for reference in references for index in _entry_rows(rows, reference.line - 1)}
    return TextFile.of_text(
        document.path, "\n".join("" if i in dropped else row for i, row in enumerate(rows)), document.rules
    )


def _entry_rows(rows: Sequence[str], index: int) -> range:
    """An entry is its row; a field of a `<skill>` element brings the whole element."""
    if index >= len(rows):
        return range(0)
    if len(_TAG.findall(rows[index])) > 1:
        lone = [(i, tag) for i, row in enumerate(rows) if (tag := _TAG.fullmatch(row.strip()))]
        above = next(((i, tag) for i, tag in reversed(lone) if i < index), None)
        below = next(((i, tag) for i, tag in lone if i > index), None)
        if above and below and above[1][2] == below[1][2] and not above[1][2].endswith("s"):
            return range(above[0], below[0] + 1)
    return range(index, index + 1)


def _pruned(value: Any, names: Collection[str]) -> Any:
    def lists(item: Any) -> bool:
        fields = item.values() if isinstance(item, dict) else [item]
        return any(isinstance(field, str) and field in names for field in fields)

    if isinstance(value, list):
        return [_pruned(item, names) for item in value if not lists(item)]
    if isinstance(value, dict):
        kept = {key: _pruned(item, names) for key, item in value.items()}
        return {key: item for key, item in kept.items() if item != []}
    return value
