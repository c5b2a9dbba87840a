"""What a path alone says: the format that it fits, and the tree that it lies in."""

import fnmatch
import re
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple

from trimtab.rules.schema.stack import Format, ScanRules


class FormatMatch(NamedTuple):
    """A path that fits a row of `scan.formats`."""

    name: str
    row: Format
    path: str
    above: str
    """The folder above the part that the pattern matched."""
    stem: str
    """Nothing where the pattern is a fixed file name."""
    rank: int


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, down to the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def shared_depth(one: str, other: str) -> int:
    """How many leading parts two paths have in common."""
    pairs = list(zip(one.split("/"), other.split("/"), strict=False))
    return next((index for index, (a, b) in enumerate(pairs) if a != b), len(pairs))


def are_kin(one: str, other: str) -> bool:
    """Whether two names begin with the same word, as those of one family of assets do."""
    return one.partition("-")[0] == other.partition("-")[0]


@cache
def path_pattern(pattern: str) -> re.Pattern[str]:
    """A pattern of the rules for the end of a path."""
    *folders, file = pattern.split("/")
    above = "".join(
        "(?:[^/]+/)*" if f == "**" else re.escape(f).replace(r"\*", "[^/]*") + "/" for f in folders
    )
    first, star, last = file.partition("*")
    stem = "(?P<stem>[^/]+)" if star else "(?P<stem>)"
    return re.compile(f"(?:^|/){above}{re.escape(first)}{stem}{re.escape(last.replace('*', ''))}$")


@cache
def _any_path_pattern(patterns: tuple[str, ...]) -> tuple[tuple[str, re.Pattern[str]], ...]:
    return tuple((max(pattern.split("*"), key=len).strip("/"), path_pattern(pattern)) for pattern in patterns)


def match_any(patterns: tuple[str, ...], path: str) -> re.Match[str] | None:
    """The match of the first of the rules' patterns that fits the end of a path."""
    for run, pattern in _any_path_pattern(patterns):
        if run in path and (match := pattern.search(path)):
            return match
    return None


@cache
def any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """One expression for a list of shell patterns."""
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")


class Formats:
    def __init__(self, rules: ScanRules) -> None:
        self._rules = rules
        self._patterns = [
            (name, row, path.rpartition("/")[2].rpartition("*")[2], max(path.split("*"), key=len), path)
            for name, row in rules.formats.items()
            for path in row.paths
        ]
        self._endings = tuple({ending for _, _, ending, _, _ in self._patterns})
        self._silent = any_of(rules.silent_files)
        self._no_prompt = any_of(rules.no_prompts)
        self._asset_folders = frozenset(rules.asset_folders)

    def fit(self, path: str) -> FormatMatch | None:
        if not path.endswith(self._endings):
            return None
        for rank, (name, row, ending, run, pattern) in enumerate(self._patterns):
            if run in path and path.endswith(ending) and (match := path_pattern(pattern).search(path)):
                # `-template` is a part of the name, where `.agent` is a part of the extension.
                stem = match["stem"] and match["stem"] + ending.partition(".")[0]
                return FormatMatch(name, row, path, path[: match.start()], stem, rank)
        return None

    def is_silent(self, path: str) -> bool:
        return bool(self._silent.match(path.rpartition("/")[2].lower()))

    def is_no_prompt(self, path: str) -> bool:
        return bool(self._no_prompt.match(f"/{path.lower()}"))

    def lies_in(self, path: str, names: Container[str], skills: Container[str]) -> bool:
        """Whether a folder above it has one of these names, other than as a skill or a group of assets."""
        folders = path.split("/")[:-1]
        grouping = False
        for index, name in enumerate(folders):
            if not grouping and name not in names:
                grouping = name in self._asset_folders
            elif "/".join(folders[: index + 1]) in skills:
                grouping = False
            elif not grouping and folders[index - 1 : index] != ["plugins"]:
                return True
        return False

    def tree(self, path: str, plugin: str | None) -> str | None:
        """The folder above the outermost `skills/`, `agents/` or the like, inside its plugin."""
        folders = path.split("/")[:-1]
        first = plugin.count("/") + 1 if plugin else 0
        hosts = [i for i in range(first, len(folders)) if folders[i] in self._rules.host_folders]
        for index in range(hosts[-1] if hosts else first, len(folders)):
            if folders[index] in self._asset_folders:
                return "/".join(folders[:index])
        return None

    def home(self, tree: str) -> str:
        """The project that a tree serves: `.claude` and `.github` serve the folder that holds them."""
        above, _, name = tree.rpartition("/")
        return above if name in self._rules.host_folders else tree

    def host(self, tree: str) -> str:
        return self._rules.host_folders.get(tree.rpartition("/")[2], "")
