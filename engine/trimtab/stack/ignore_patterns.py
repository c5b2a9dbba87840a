"""Patterns in the style of .gitignore."""

import re
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick

from trimtab.stack.text import readable
from trimtab.stack.trees import Tree, read_or_none

_WILDCARDS = re.compile(r"\[[^\]]*\]+|\\.|[*?\s]")


def lines_of(tree: Tree, file: str, most: int) -> list[str]:
    """The lines of one of git's own files; none if it is missing, unreadable or over `most` bytes."""
    return readable(read_or_none(tree, file, most) or b"").lstrip("\ufeff").splitlines()


class Patterns:
    """The lines of one ignore file, which apply below its folder.

    Such files run to hundreds of lines. A pattern is compiled and tried only on a name that holds its
    longest run of plain characters.
    """

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        self._skip = len(folder) + bool(folder)
        self._lines = [line for line in lines if line.strip() and not line.startswith("#")]
        self._compiled: dict[int, tuple[re.Pattern[str], bool] | None] = {}
        self._by_run: dict[str, list[int]] = {}
        for index, line in enumerate(self._lines):
            last = line.removeprefix("!").rstrip("/ ").rpartition("/")[2]
            self._by_run.setdefault(max(_WILDCARDS.split(last), key=len), []).append(index)
        self._always = self._by_run.pop("", [])
        self._runs = AhoCorasick(list(self._by_run), store_patterns=True)

    def verdict(self, path: str, name: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that fits ignores the path, or None if none fits."""
        runs = self._runs.find_matches_as_strings(name, overlapping=True)
        if not runs and not self._always:
            return None
        below = path[self._skip :]
        for index in sorted({*self._always, *(i for run in runs for i in self._by_run[run])}, reverse=True):
            if compiled := self._compile(index):
                pattern, ignores = compiled
                folder_only = self._lines[index].rstrip().endswith("/")
                if (is_folder or not folder_only) and pattern.search(below):
                    return ignores
        return None

    def _compile(self, index: int) -> tuple[re.Pattern[str], bool] | None:
        if index not in self._compiled:
            from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

            try:
                regex, ignores = GitIgnoreSpecPattern.pattern_to_regex(self._lines[index].rstrip("/ "))
                # The walk decides folder by folder, so a pattern need not match what lies below one.
                own = re.sub(r"\(\?:\(\?P<ps_d>/\)\|\$\)$", "$", regex or "")
                self._compiled[index] = (re.compile(own), bool(ignores)) if regex else None
            except (ValueError, re.error):  # git passes over a pattern that it cannot read, too
                self._compiled[index] = None
        return self._compiled[index]
