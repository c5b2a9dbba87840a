"""Find the entry of a list that a reference stands in, so that it can be copied or taken out whole."""

import re
from collections.abc import Sequence

import msgspec

from trimtab.change.edits import Splice, line_end
from trimtab.stack.model import Reference

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\[\]{}]')
_ITEM_HEAD = re.compile(r"[ \t]*(?:[-*+]|\d+[.)])[ \t]+(?:[\w-]+:[ \t]+)?\Z")
_OPENERS = re.compile(r"""(?:\[[^\[\]\n]*\]\()?[\["'`*_]*[/@$#]?(?:[\w-]+:{1,2})?\Z""")
_CLOSERS = re.compile(r"""[`*_]*\]\([^()\n]*\)[*_]*|[^\s()]*\)[*_]*""")
_BEFORE, _AFTER = re.compile(r",\s*\Z"), re.compile(r"[ \t]*,\s*")
_MARKS = "\"'`*_"
_REACH = 200


class ListEntry(msgspec.Struct, frozen=True):
    """Where an entry stands, what joins it to a neighbour, and what goes when it is taken out."""

    start: int
    end: int
    joint: str
    cut: tuple[int, int]

    def holds(self, reference: Reference) -> bool:
        return self.start <= reference.start < self.end

    def followed_by(self, entries: Sequence[str]) -> Splice:
        return self.end, self.end, "".join(self.joint + entry for entry in entries)

    def replaced_by(self, entries: Sequence[str]) -> Splice:
        return (self.start, self.end, self.joint.join(entries)) if entries else (*self.cut, "")


def entry_of(text: str, reference: Reference, kind: str, others: Sequence[Reference]) -> ListEntry | None:
    """The entry that is about this reference's target; None if the reference stands in running text.

    `others` are the file's references to other assets.
    """
    if not reference.line:
        return None
    if reference.file.endswith(".json"):
        return _in_json(text, reference, others)
    start, end = _with_marks(text, reference)
    return (
        _in_tags(text, reference, kind, others)
        or _inline(text, start, end, reference, others)
        or _in_lines(text, start, end, others)
    )


def _in_json(text: str, reference: Reference, others: Sequence[Reference]) -> ListEntry | None:
    """A string in an array, or an object in one that is about this asset alone."""
    opened: list[re.Match[str]] = []
    depth = None
    for token in _JSON_TOKEN.finditer(text):
        if token[0] in "[{":
            opened.append(token)
        elif token[0] in "]}":
            if not opened:
                return None
            start = opened.pop().start()
            if len(opened) == depth:
                shared = any(start <= other.start < token.end() for other in others)
                return None if shared else between_commas(text, start, token.end())
        elif token.start() <= reference.start < token.end():
            brackets = "".join(match[0] for match in opened[-2:])
            if token.end() - 1 != reference.end or " " in text[token.start() : reference.start]:
                return None
            if brackets.endswith("["):
                return between_commas(text, *token.span())
            if brackets != "[{":
                return None
            depth = len(opened) - 1
    return None


def between_commas(text: str, start: int, end: int) -> ListEntry:
    """An entry between commas."""
    before, after = _BEFORE.search(text, max(0, start - _REACH), start), _AFTER.match(text, end)
    indent = text[len(text[:start].rstrip()) : start]
    if after and text[after.end() : after.end() + 1] not in ("]", "}"):
        return ListEntry(start, end, after[0], (start, after.end()))
    if before:
        return ListEntry(start, end, before[0], (before.start(), end))
    own_line = "\n" in indent
    cut = (start - (len(indent) if own_line else 0), end + bool(after and after[0].startswith(",")))
    return ListEntry(start, end, f",{indent}" if own_line else ", ", cut)


def _with_marks(text: str, reference: Reference) -> tuple[int, int]:
    """A reference with its sigil, namespace, quotes and emphasis, or with the link that it is part of."""
    line = text.rfind("\n", 0, reference.start) + 1
    opener = _OPENERS.search(text, max(line, reference.start - _REACH), reference.start)
    start, end = opener.start() if opener else reference.start, reference.end
    closer = _CLOSERS.match(text, end)
    if closer and "[" in text[start : reference.start] and "](" in text[start : closer.end()]:
        while start > line and text[start - 1] in "*_":
            start -= 1
        return start, closer.end()
    start += text[start : reference.start].rfind("[") + 1
    while text[end : end + 1] and text[end] in _MARKS:
        end += 1
    return start, end


def _in_tags(text: str, reference: Reference, kind: str, others: Sequence[Reference]) -> ListEntry | None:
    """A `<skill>` block, or the like for another kind."""
    start = max(text.rfind(f"<{kind}{after}", 0, reference.start) for after in "> ")
    closing = (
        re.compile(rf"<{kind} [^<>]*/>|.*?</{kind}>", re.DOTALL).match(text, start) if start >= 0 else None
    )
    if closing is None or closing.end() < reference.end:
        return None
    if any(start <= other.start < reference.start for other in others):
        return None
    first, last = _line_start(text, start), _line_stop(text, closing.end())
    if text[first:start].strip() or text[closing.end() : last].strip():
        return ListEntry(start, closing.end(), "", (start, closing.end()))
    return whole_lines(text, first, last)


def _inline(
    text: str, start: int, end: int, reference: Reference, others: Sequence[Reference]
) -> ListEntry | None:
    """One of several on a line: in a key's list, or next to another asset across a comma."""
    head, tail = text[_line_start(text, start) : start].rstrip(), text[end : _line_stop(text, end)].lstrip()
    if reference.key and head.endswith(("[", ",")) and tail.startswith(("]", ",")):
        return between_commas(text, start, end)
    for other in others:
        if other.line == reference.line:
            first, last = _with_marks(text, other)
            if text[end:first].strip() == "," or text[last:start].strip() == ",":
                return between_commas(text, start, end)
    return None


def _in_lines(text: str, start: int, end: int, others: Sequence[Reference]) -> ListEntry | None:
    """A list item that begins with the reference, or a table's row in which it has a cell to itself."""
    first, last = _line_start(text, start), _line_stop(text, end)
    head, tail = text[first:start], text[end:last]
    if any(first <= other.start < start for other in others):
        return None
    if head.lstrip().startswith("|"):
        alone = head.rstrip().endswith("|") and tail.lstrip()[:1] in ("|", "(", "")
        return whole_lines(text, first, last) if alone else None
    if not _ITEM_HEAD.match(head):
        return None
    deeper = re.compile(rf"\r?\n[ \t]{{{len(head) - len(head.lstrip()) + 1},}}\S[^\r\n]*")
    while more := deeper.match(text, last):
        last = more.end()
    return whole_lines(text, first, last)


def whole_lines(text: str, first: int, last: int) -> ListEntry:
    if ending := re.compile(r"\r?\n").match(text, last):
        return ListEntry(first, last, ending[0], (first, ending.end()))
    return ListEntry(
        first, last, line_end(text), (len(text[:first].removesuffix("\n").removesuffix("\r")), last)
    )


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1 or int(text.startswith("\ufeff"))


def _line_stop(text: str, at: int) -> int:
    """Where the line ends, before its line end."""
    stop = text.find("\n", at)
    return len(text) if stop < 0 else stop - (text[stop - 1] == "\r")
