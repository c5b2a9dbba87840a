"""In a merge, a series that names both assets keeps one name."""

import re
from collections.abc import Callable

from trimtab.change.edits import Splice

_ITEM = r"""(?:[*_]*\[[^\[\]]*\]\([^()]*\)[*_]*|[`*"']*[/@$]?[\w-]++(?:[:.][\w-]++)*+[`*"']*)"""
_JOINT = r"(?: (?:skill|agent|command)s?)?(?:, (?:or |and )?| or | and | ?/ ?| & |,)(?:the )?"
_SERIES = re.compile(rf"{_ITEM}(?:{_JOINT}{_ITEM})+")
_NEXT = re.compile(rf"({_ITEM})(?:{_JOINT})?")


def without_repeat(line: str, position: int, names_successor: Callable[[str], bool]) -> Splice | None:
    """The cut that takes the item at this position out of its series, if another item is the successor."""
    for series in _SERIES.finditer(line):
        items = [item.span(1) for item in _NEXT.finditer(line, *series.span())]
        own = next((n for n, (start, end) in enumerate(items) if start <= position < end), None)
        if own is None or not any(names_successor(line[a:b]) for n, (a, b) in enumerate(items) if n != own):
            continue
        start, end = items[own]
        # The series keeps its last joint, which has the "or".
        if own == 0:
            return start, items[1][0], ""
        if own == len(items) - 1 and own > 1:
            joint = line[items[own - 1][1] : start]
            return items[own - 2][1], end, joint + line[items[own - 1][0] : items[own - 1][1]]
        return items[own - 1][1], end, ""
    return None
