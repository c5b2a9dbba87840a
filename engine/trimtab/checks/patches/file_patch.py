"""One file before and after: its numbered lines, and in words what lines cannot show."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from os.path import commonprefix
from typing import Literal, NamedTuple

from trimtab.checks.changes.edit_script import Replacement, replacements
from trimtab.checks.patches.words import Span, changed_words, differing_part
from trimtab.rules.schema.review import PatchRules
from trimtab.stack.text import digest, is_binary, readable, valid
from trimtab.stack.trees import Tree, entry_at
from trimtab.words import count


class FileVersion(NamedTuple):
    """`text` is a link's target, and empty for what is binary, too large or unreadable."""

    path: str
    kind: Literal["text", "binary", "large", "link", "unreadable"]
    digest: str
    text: str = ""
    size: int = 0
    executable: bool | None = None


class PatchLine(NamedTuple):
    """A line that went has its old number, any other its new one. `…` stands for lines left out."""

    sign: Literal["-", "+", " ", "…"]
    number: int
    text: str


def file_version(tree: Tree, path: str | None, most_bytes: int) -> FileVersion | None:
    if path is None or (entry := entry_at(tree, path)) is None:
        return None
    try:
        if entry.kind == "link":
            return FileVersion(path, "link", tree.link(path), valid(tree.link(path)))
        data = tree.read(path)
    except OSError:
        return FileVersion(path, "unreadable", "")
    if is_binary(data) or len(data) > most_bytes:
        kind: Literal["binary", "large"] = "binary" if is_binary(data) else "large"
        return FileVersion(path, kind, digest(data), "", len(data), entry.executable)
    return FileVersion(path, "text", digest(data), readable(data), len(data), entry.executable)


@dataclass(frozen=True, eq=False)
class FilePatch:
    """A new file has no `old`, and a deleted one no `new`."""

    old: FileVersion | None
    new: FileVersion | None
    rules: PatchRules
    _words: dict[Replacement, tuple[list[list[Span]], list[list[Span]]]] = field(default_factory=dict)

    @property
    def path(self) -> str:
        version = self.new or self.old
        assert version
        return version.path

    @cached_property
    def sides(self) -> tuple[list[str], list[str]]:
        """Its lines before and after."""
        return _lines(self.old), _lines(self.new)

    @cached_property
    def edits(self) -> list[Replacement]:
        unseen = any(side and side.kind not in ("text", "link") for side in (self.old, self.new))
        return [] if unseen else replacements(*self.sides, self.rules.max_line_edits)

    @property
    def counts(self) -> tuple[int, int]:
        """How many lines came, and how many went."""
        return sum(len(edit.new) for edit in self.edits), sum(len(edit.old) for edit in self.edits)

    @cached_property
    def facts(self) -> tuple[str, ...]:
        moved = self.old and self.new and self.old.path != self.new.path
        return (*([f"moved from {self.old.path}"] if self.old and moved else []), *self._facts())

    @cached_property
    def likeness(self) -> Hashable:
        """The same for two patches that make the same edit, wherever it stands and however often."""
        was, now = self.sides
        parts: set[Hashable] = set()
        for old, new in self.edits:
            if len(old) == len(new):
                parts |= {differing_part(was[a], now[b]) for a, b in zip(old, new, strict=True)}
            else:
                parts.add((tuple(was[old.start : old.stop]), tuple(now[new.start : new.stop])))
        unseen = (side.digest for side in (self.old, self.new) if side and side.size and not side.text)
        return frozenset(parts), tuple(self._facts()), tuple(unseen)

    @property
    def changed_lines(self) -> tuple[tuple[str, str], ...]:
        return tuple((line.sign, line.text) for edit in self.edits for line in self._changed(edit))

    def lines(self, *, whole: bool = False) -> Iterator[PatchLine]:
        """The changed lines with a few around them, or in the `whole` file."""
        now, shown = self.sides[1], 0
        around = len(now) if whole else self.rules.context_lines
        starts = [*(edit.new.start for edit in self.edits[1:]), len(now)]
        for edit, following in zip(self.edits, starts, strict=False):
            start = edit.new.start - around
            if start > shown + 1 and edit is not self.edits[0]:
                yield PatchLine("…", 0, count(start - shown, "unchanged line"))
            first = start if start > shown + 1 else shown
            yield from (PatchLine(" ", at + 1, now[at]) for at in range(first, edit.new.start))
            yield from self._changed(edit)
            shown = min(edit.new.stop + around, following)
            yield from (PatchLine(" ", at + 1, now[at]) for at in range(edit.new.stop, shown))

    def line_now(self, line: PatchLine) -> int:
        """Where a line stands in the new file, or would stand if it had stayed."""
        held = (edit.new.start + 1 for edit in self.edits if line.sign == "-" and line.number - 1 in edit.old)
        return next(held, line.number)

    def marks(self, line: PatchLine) -> list[Span]:
        """A line's changed words. Finding them is slow, so it waits until an edit is in view."""
        if line.sign not in "-+":
            return []
        side, edit = self._edit_of(line)
        if edit not in self._words:
            was, now = (lines[span.start : span.stop] for lines, span in zip(self.sides, edit, strict=True))
            self._words[edit] = changed_words(was, now, self.rules)
        return self._words[edit][side][line.number - 1 - edit[side].start]

    def near_change(self, line: PatchLine) -> Span:
        """A line without most of a long start or end that the line it replaces has too.

        In prose a line is often a paragraph, in which one new word would be hard to find.
        """
        text, reach = line.text, self.rules.context_characters
        if line.sign not in "-+" or len(text) <= 2 * reach or not (self.old and self.new):
            return 0, len(text)
        side, edit = self._edit_of(line)
        starts, ends = self._by_ends[edit][1 - side]
        head = len(commonprefix([text, starts.get(text[: 2 * reach], "")]))  # noqa: RUF071
        tail = len(commonprefix([text[::-1], ends.get(text[-2 * reach :], "")[::-1]]))  # noqa: RUF071
        first, last = sorted((head, len(text) - tail))
        start, end = max(0, first - reach) if head else 0, min(len(text), last + reach) if tail else len(text)
        # At a space where there is one near, as there is not in Chinese or in an address.
        space_before, space_after = (
            text.rfind(" ", max(0, start - reach), start),
            text.find(" ", end, end + reach),
        )
        return space_before + 1 if space_before >= 0 else start, space_after if space_after >= 0 else end

    @cached_property
    def _by_ends(self) -> dict[Replacement, list[tuple[dict[str, str], dict[str, str]]]]:
        """For each side of each edit, its lines by how they start and by how they end."""
        size = 2 * self.rules.context_characters
        return {
            edit: [
                ({lines[at][:size]: lines[at] for at in span}, {lines[at][-size:]: lines[at] for at in span})
                for lines, span in zip(self.sides, edit, strict=True)
            ]
            for edit in self.edits
        }

    def _edit_of(self, line: PatchLine) -> tuple[int, Replacement]:
        side = "-+".index(line.sign)
        return side, self.edits[bisect_left(self.edits, line.number, key=lambda edit: edit[side].stop)]

    def _changed(self, edit: Replacement) -> Iterator[PatchLine]:
        was, now = self.sides
        yield from (PatchLine("-", at + 1, was[at]) for at in edit.old)
        yield from (PatchLine("+", at + 1, now[at]) for at in edit.new)

    def _facts(self) -> Iterator[str]:
        old, new = self.old, self.new
        if not (old and new):
            only = old or new
            assert only
            yield f"{'new' if new else 'deleted'} {_described(only)}"
            return
        if old.kind != new.kind:
            yield f"{_described(old)} replaced by {_described(new)}"
        elif old.digest != new.digest:
            yield from self._content_facts(old, new)
        if None not in (old.executable, new.executable) and old.executable != new.executable:
            yield "now executable" if new.executable else "no longer executable"

    def _content_facts(self, old: FileVersion, new: FileVersion) -> Iterator[str]:
        if new.kind == "link":
            yield "the link leads elsewhere"
        elif new.kind != "text":
            yield f"{_described(new)}, was {count(old.size, 'byte')}"
        elif (ends := [_line_ends(side.text) for side in (old, new)])[0] != ends[1] and all(ends):
            yield f"line ends changed from {ends[0]} to {ends[1]}"
        elif old.text.endswith("\n") != new.text.endswith("\n") and old.text and new.text:
            yield f"the last line {'gains' if new.text.endswith(chr(10)) else 'loses'} its line end"
        elif not self.edits:
            yield "only its encoding or line ends changed"


def _lines(version: FileVersion | None) -> list[str]:
    text = version.text.removeprefix("\ufeff").replace("\r\n", "\n") if version else ""
    return text.removesuffix("\n").split("\n") if text else []


def _line_ends(text: str) -> str:
    windows, every = text.count("\r\n"), text.count("\n")
    if not every:
        return ""
    return "CRLF" if windows == every else "mixed" if windows else "LF"


def _described(version: FileVersion) -> str:
    noun = "executable file" if version.executable else "file"
    return {
        "text": noun if version.size else f"empty {noun}",
        "binary": f"binary {noun} of {count(version.size, 'byte')}",
        "large": f"{noun} of {count(version.size, 'byte')}, too large to show",
        "link": "link",
        "unreadable": "file that cannot be read",
    }[version.kind]
