"""The structure of a Markdown text that matters to references: code, headings, tables and lines."""

import re
from bisect import bisect_right
from functools import cached_property

from trimtab.stack.matches.match import Language

_FENCE = re.compile(r"(```+|~~~+)([^\n]*)")
_FENCE_LEAD = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?")
_MARKDOWN = ("markdown", "md")
_HEADING = re.compile(r"\n#{1,6}[ \t]([^\n]*)")
_TABLE = re.compile(r"\n[ \t]*+\|?[ \t]*+:?-++:?[ \t]*+\|[-:| \t]*+\r?(?=\n)((?:\n[^\n|]*+\|[^\n]*+)*+)")
_CATALOGUE = re.compile(r"<((?:available_)?skills|agents)>")
_SLASH_COMMAND = re.compile(r"/(?<![\w/.~}>*-]/)[a-z][a-z0-9:-]*+ (?=[a-z])")
_DATE_END = re.compile(r"-(?<=\d{4}-)\d\d-\d\d")
_RELEASE = re.compile(r"(?:(#{2,6})|[-*|]) \W{0,4}v?\d+(?:\.\d+)+\W{1,8}\d{4}-\d\d-\d\d")
# How far to look for the ends of a line, so that a minified file does not take quadratic time.
_REACH = 2000


def first_arguments(text: str) -> dict[int, str]:
    """Each slash command that a word follows, by where that word begins."""
    return {found.end(): found[0][:-1] for found in _SLASH_COMMAND.finditer(text)}


class Spans:
    """Stretches of a text that do not overlap, in order."""

    def __init__(self, bounds: list[int]) -> None:
        self.bounds = bounds

    def __contains__(self, position: int) -> bool:
        return bisect_right(self.bounds, position) % 2 == 1


class Markup:
    def __init__(self, text: str, *, prose: bool, language: Language | None = None) -> None:
        self.text, self.prose, self.language = text, prose, language

    def line_start(self, position: int) -> int:
        floor = position - _REACH if position > _REACH else 0
        return self.text.rfind("\n", floor, position) + 1 or floor

    def line_end(self, position: int) -> int:
        end = self.text.find("\n", position, position + _REACH)
        return end if end >= 0 else min(len(self.text), position + _REACH)

    @cached_property
    def code(self) -> Spans:
        """The fenced blocks; all of a program."""
        if not self.prose:
            return Spans([0])
        bounds: list[int] = []
        opening, nests, depth = "", False, 0
        for position in sorted((*self._all("```"), *self._all("~~~"))):
            fence = _FENCE.match(self.text, position)
            if not fence or not _FENCE_LEAD.fullmatch(self.text, self.line_start(position), position):
                continue
            if not opening and "`" not in fence[2]:
                opening, nests = fence[1], fence[2].strip().lower() in _MARKDOWN
                bounds.append(position)
            elif not (opening and fence[1].startswith(opening)):
                continue
            elif fence[2].strip():
                # Authors put fenced code into a fenced page, and a model reads it as they meant it.
                depth += nests
            elif depth:
                depth -= 1
            else:
                opening = ""
                bounds.append(fence.end())
        return Spans(bounds)

    def _all(self, mark: str) -> list[int]:
        found, position = [], self.text.find(mark) if mark[0] in self.text else -1
        while position >= 0:
            found.append(position)
            position = self.text.find(mark, self.line_end(position))
        return found

    def in_backticks(self, position: int) -> bool:
        return self.text.count("`", self.line_start(position), position) % 2 == 1

    @cached_property
    def _headings(self) -> tuple[list[int], list[str]]:
        found = [match for match in _HEADING.finditer(f"\n{self.text}") if match.start() not in self.code]
        return [match.start() for match in found], [match[1] for match in found]

    def heading(self, position: int) -> str:
        """The last heading before the position."""
        starts, titles = self._headings
        index = bisect_right(starts, position)
        return titles[index - 1] if index else ""

    @cached_property
    def tables(self) -> tuple[Spans, list[list[str]]]:
        """The rows of each table, and its column titles."""
        bounds: list[int] = []
        titles = []
        for table in _TABLE.finditer(self.text) if self.prose and "|" in self.text else ():
            header = self.text[self.line_start(table.start()) : table.start()]
            bounds += table.span(1)
            titles.append(header.strip().removeprefix("|").split("|"))
        return Spans(bounds), titles

    def column(self, position: int) -> str | None:
        """The title of the table column that holds the position; for a column of names, the heading."""
        rows, titles = self.tables
        index = bisect_right(rows.bounds, position)
        if index % 2 == 0:
            return None
        before = self.text[self.line_start(position) : position].lstrip().removeprefix("|")
        column = before.count("|") - before.count("\\|")
        title = titles[index // 2][column] if column < len(titles[index // 2]) else ""
        return self.heading(position) if title.strip(" *").lower() == "name" else title

    @cached_property
    def history(self) -> Spans:
        """The entries of a changelog: a heading or item with a version and a date, and what is under it."""
        bounds: list[int] = []
        for date in _DATE_END.finditer(self.text) if self.prose else ():
            start = self.line_start(date.start())
            entry = _RELEASE.match(self.text, start, date.end())
            if entry and (not bounds or start >= bounds[-1]):
                # A page's title may bear its version too, so a heading of the first level starts none.
                following = rf"\n#{{1,{len(entry[1])}}} " if entry[1] else r"\n(?=\S)"
                end = re.compile(following).search(self.text, date.end())
                bounds += [start, end.start() if end else len(self.text)]
        return Spans(bounds)

    @cached_property
    def catalogue(self) -> Spans:
        """The `<skills>` blocks."""
        bounds, position = [], 0
        while opening := _CATALOGUE.search(self.text, position):
            position = self.text.find(f"</{opening[1]}>", opening.end())
            if position < 0:
                break
            bounds += [opening.end(), position]
        return Spans(bounds)
