"""What shows, within one file, that a missing name or path was meant to be in this stack.

Much that leads nowhere is an example, an output, history or another repository's, in words that no list
can hold. So the evidence is structural: who resolves it, where it stands, and what resolves beside it.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from fnmatch import fnmatch
from functools import cached_property

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import FilePlace
from trimtab.stack.formats import is_within
from trimtab.stack.matches.match import Match, is_plain
from trimtab.stack.resolve.nearest_name import closest
from trimtab.stack.resolve.path_resolver import OTHER_CASE, PathResolver
from trimtab.stack.resolve.resolution import Resolution
from trimtab.stack.resolve.samples import OWN_FOLDER
from trimtab.stack.resolve.support import Judged
from trimtab.stack.resolve.unproven import UNPROVEN

_READ_BY_HOST = ("key", "handoff", "manifest", "source", "import")
_BULLET = r"[>\s]*(?:[-*+•]|\d+[.)])\s"
_ITEM = re.compile(rf"{_BULLET}|\|")
# What stands before the first word of an item or a cell, or before the value of a label.
_ENTRY = re.compile(rf"(?:^{_BULLET}|\||^[^:：`]{{1,30}}[:：])[\s`*\[]*\Z")
_VARIABLE = re.compile(r"[$<{\[][^/]*/")
_MARKED_NAME = re.compile(r"`\w+(?:-\w+)+`")


class Evidence:
    def __init__(
        self,
        place: FilePlace,
        matches: Sequence[Match],
        judged: Judged,
        paths: PathResolver,
        plugins: Container[str],
        rules: ScanRules,
    ) -> None:
        """`plugins` are the names that this repository's manifests declare."""
        assert place.source  # nothing dangles outside assets
        self._place, self._source, self._matches, self._judged = place, place.source, matches, judged
        self._paths, self._plugins, self._rules = paths, plugins, rules
        self._own_folders = *rules.resource_folders, *rules.script_folders
        # A skill's other files are often manuals, samples or notes, so there it takes more.
        self._is_main = place.file == place.source.id or place.source.kind == "registry"

    def mark_unproven(self) -> None:
        """End the reason of each dangling verdict that has no evidence in `UNPROVEN`."""
        for match, verdict in self._judged:
            if verdict.certainty == "dangling" and not self._shows(match, verdict):
                verdict.reason += UNPROVEN

    def _shows(self, match: Match, verdict: Resolution) -> bool:
        if "/." in self._place.file.removeprefix(self._source.folder) and not self._is_main:
            return False  # a tool's own notes, in a hidden folder of the skill
        if match.is_path and self._is_for_another_project(match, verdict.target_file):
            return False
        if self._is_main and (match.form in _READ_BY_HOST or (match.form == "call" and match.key)):
            return True
        if not match.is_path:
            return self._of_name(match, verdict)
        if verdict.reason.startswith(OTHER_CASE):
            # A skill's plan.md may well be about the PLAN.md of its user's project.
            is_slip = self._is_main and verdict.nearest not in self._reached
            return is_slip or "/" in match.name or match.exact
        if (variable := _VARIABLE.match(match.name)) and not OWN_FOLDER.search(variable[0]):
            return False
        return self._of_link(match, verdict) if match.form == "link" else self._of_path(match, verdict)

    def _is_for_another_project(self, match: Match, wanted: str) -> bool:
        """Whether it leads out of a host's folder that is kept here to be copied into a project."""
        above, _, folder = self._place.tree.rpartition("/")
        is_nested = bool(above and wanted) and folder in self._rules.host_folders
        leaves = is_nested and not is_within(wanted, self._place.tree)
        return leaves and not self._paths.has_folder(self._place, match)

    def _of_name(self, match: Match, verdict: Resolution) -> bool:
        if match.namespace:
            # The prefix may also be a script's, an image's, or that of a plugin partly copied here.
            is_plugin = match.namespace in self._plugins and not match.key
            is_called = match.cue == "word" or match.namespace in self._found.prefixes
            is_slip = self._is_slip(match.name, verdict.nearest)
            return match.cue == "call" or (is_plugin and (is_called or is_slip))
        if self._is_slip(match.name, verdict.nearest):
            return True
        if match.form == "at" or match.form in self._rules.cues.arguments:
            # The host looks it up. But a skill's code is often a sample, and a single word a variable.
            is_name = "-" in match.name and f"{match.name}:" not in match.quote
            is_sample = match.in_code and self._source.kind == "skill" and match.form not in self._found.forms
            return self._is_main and is_name and not is_sample
        return self._found.beside(match) >= max(self._rules.company - 1, self._lost.beside(match))

    def _of_link(self, match: Match, verdict: Resolution) -> bool:
        if not _names_folder(match) and "/" in self._place.file and self._is_silent(match.name):
            return False  # the CONTRIBUTING.md of a sample README
        if self._is_main:
            into_skill = self._source.kind == "skill" and _first_folder(match) in ("..", *self._own_folders)
            is_labelled = f"{posixpath.basename(match.name)}](" in match.quote.replace("`", "")
            if into_skill or is_labelled or self._source.kind == "instructions":
                return True
        has_folder = _names_folder(match) and self._paths.has_folder(self._place, match)
        return has_folder or self._is_misplaced(match, verdict) or self._has_working_sibling(match)

    def _of_path(self, match: Match, verdict: Resolution) -> bool:
        before, folder, rules = match.quote.partition(match.name)[0], _first_folder(match), self._rules
        is_inner = folder in self._own_folders
        if is_inner and _MARKED_NAME.search(before.rpartition("|")[2].replace(f"`{self._source.stem}`", "")):
            return False  # it may be a file of what is named before it
        is_pointed_at = bool(match.cue or _ENTRY.search(before))
        stands_out = is_pointed_at or len(match.quote) - len(match.name) <= rules.pointing_characters
        if not _names_folder(match):
            return self._is_main and folder != ".." and bool(match.cue)
        if not self._is_main:
            has_sibling = is_inner and self._has_working_sibling(match)
            return is_pointed_at and (has_sibling or self._is_misplaced(match, verdict))
        if _VARIABLE.match(match.name) or self._is_misplaced(match, verdict):
            return True
        if folder in rules.resource_folders:
            return stands_out or self._paths.has_folder(self._place, match)
        if folder in rules.script_folders:
            return is_pointed_at or before.rpartition("`")[2].strip() in rules.pointers.interpreters
        if folder in rules.host_folders:
            # An asset that is kept elsewhere is installed for many projects, and speaks of theirs.
            is_local = posixpath.basename(self._place.tree) in rules.host_folders
            return stands_out and (is_local or self._source.kind == "instructions")
        if folder == "..":
            return stands_out
        is_skill = folder == "skills" and match.name.endswith("/SKILL.md")
        return is_pointed_at and (is_skill or self._has_working_sibling(match))

    def _is_silent(self, path: str) -> bool:
        return any(fnmatch(posixpath.basename(path).lower(), name) for name in self._rules.silent_files)

    def _is_slip(self, name: str, nearest: str) -> bool:
        return bool(nearest and closest(name, frozenset([nearest]), self._rules.slip_likeness))

    def _is_misplaced(self, match: Match, verdict: Resolution) -> bool:
        """Whether an asset, or a file of this skill, has all but the same name, and that is no plain word."""
        name, nearest = (
            posixpath.basename(path.rstrip("/").removesuffix("/SKILL.md")).removesuffix(".md")
            for path in (match.name, verdict.nearest)
        )
        same_ending = name.partition(".")[2] == nearest.partition(".")[2] or "/" not in verdict.nearest
        return same_ending and not is_plain(name) and self._is_slip(name, nearest)

    def _has_working_sibling(self, match: Match) -> bool:
        """Whether a path of the same form leads somewhere, from the same list or into the same folder."""
        working = self._working
        return (match.form, posixpath.dirname(match.name)) in working.folders or bool(working.beside(match))

    @cached_property
    def _working(self) -> "_Siblings":
        paths = (match for match in self._matches if match.is_path and not match.in_code)
        return _Siblings(match for match in paths if self._paths.is_there(self._place, match))

    @cached_property
    def _found(self) -> "_Siblings":
        return _Siblings(match for match, verdict in self._judged if verdict.certainty == "certain")

    @cached_property
    def _lost(self) -> "_Siblings":
        return _Siblings(match for match, verdict in self._judged if verdict.certainty == "dangling")

    @cached_property
    def _reached(self) -> set[str]:
        return {verdict.target_file for _, verdict in self._judged if verdict.target}


class _Siblings:
    """Some of a file's matches, by their form and the list that they stand in."""

    def __init__(self, matches: Iterable[Match]) -> None:
        self.forms: set[str] = set()
        self.prefixes: set[str] = set()
        self.folders: set[tuple[str, str]] = set()
        self._in_line: Counter[tuple[str, int]] = Counter()
        self._items: set[int] = set()
        self._in_catalogue = 0
        for match in {(match.form, match.line, match.name): match for match in matches}.values():
            self.forms.add(match.form)
            self.prefixes.add(match.namespace)
            self.folders.add((match.form, posixpath.dirname(match.name)))
            self._in_line[match.form, match.line] += 1
            self._in_catalogue += match.in_catalogue
            if _ITEM.match(match.quote):
                self._items.add(match.line)

    def beside(self, match: Match) -> int:
        """How many are written like it on its line, in the items around its own, or in its catalogue."""
        if match.in_catalogue:
            return self._in_catalogue
        around = range(match.line - 2, match.line + 3) if _ITEM.match(match.quote) else ()
        return sum(self._in_line[match.form, line] for line in {match.line, *(self._items & {*around})})


def _first_folder(match: Match) -> str:
    return match.name.removeprefix("./").partition("/")[0]


def _names_folder(match: Match) -> bool:
    return "/" in match.name.lstrip("./")
