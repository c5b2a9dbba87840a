"""List a tree's files: each once, by its real path, with the other paths that links give it."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from trimtab.errors import InputError
from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.formats import ancestors, any_of
from trimtab.stack.ignore_patterns import Patterns, lines_of
from trimtab.stack.model import Progress as Progress
from trimtab.stack.model import Skipped
from trimtab.stack.text import valid
from trimtab.stack.trees import IGNORE_FILE, Tree, TreeEntry, entry_at, real_path

IGNORED = "ignored by .gitignore"
EXCLUDED = "excluded by a correction"
LEFT_OUT = "left out by the rules"
PRIVATE = "a host's own logs, credentials or caches"


@dataclass
class FileList:
    """What a walk found."""

    files: dict[str, TreeEntry] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    links: dict[str, str] = field(default_factory=dict)
    """Each link, with the real path that it leads to."""
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """A file's other paths."""
    skipped: list[Skipped] = field(default_factory=list)
    root_folder: str = ""
    """The host's folder that the root itself is, such as `.claude`, or nothing."""

    def through_links(self, path: str) -> str:
        """The real path, whether or not anything is there."""
        for way in (path, *ancestors(path)) if self.links else ():
            if way in self.links:
                return self.links[way] + path[len(way) :]
        return path


def walk(tree: Tree, rules: ScanRules, excluded: Sequence[str], progress: Progress) -> FileList:
    return _Walk(tree, rules, excluded, progress).run()


def root_folder(tree: Tree, rules: ScanRules) -> str:
    """The host's folder that the root itself is, such as `.claude`, or nothing."""
    if tree.name in rules.host_folders or tree.name in rules.private:
        return tree.name
    signs = rules.home_signs.items()
    return next((folder for folder, names in signs if any(entry_at(tree, name) for name in names)), "")


class _Walk:
    def __init__(self, tree: Tree, rules: ScanRules, excluded: Sequence[str], progress: Progress) -> None:
        self._tree, self._rules, self._progress = tree, rules, progress
        self._excluded = Patterns("", excluded)
        self._skipped_folders = tuple(f"/{name}" for name in rules.skipped_folders)
        self._found = FileList()
        self._links: list[str] = []

    def run(self) -> FileList:
        self._found.root_folder = root_folder(self._tree, self._rules)
        self._enter("", ())
        for link in self._links:  # grows while a hidden target is walked
            self._follow(link)
        found = self._found
        found.files = dict(sorted(found.files.items()))
        found.skipped = [s for s in found.skipped if s.path not in found.folders or s.reason != IGNORED]
        self._add_aliases()
        return found

    def _private_in(self, folder: str) -> re.Pattern[str]:
        """The names that are never read in a folder."""
        private = self._rules.private
        parts = f"{self._found.root_folder}/{folder}".strip("/").split("/")
        names = list(private.get("*", ()))
        for index, part in enumerate(parts):
            if part in private:
                names += _names_by_folder(private[part]).get("/".join(parts[index + 1 :]), ())
        return any_of(tuple(names))

    def _enter(self, folder: str, ignores: tuple[Patterns, ...]) -> None:
        found = self._found
        self._progress(0, len(found.files))
        found.folders.add(folder)
        if folder.count("/") >= self._rules.limits.depth:
            return self._skip(folder, "nested too deeply")
        try:
            children = self._tree.children(folder)
        except OSError as failure:
            return self._skip(folder or ".", f"unreadable ({failure.strerror})")
        prefix = folder and f"{folder}/"
        if self._rules.gitignore and IGNORE_FILE in children:
            lines = lines_of(self._tree, prefix + IGNORE_FILE, self._rules.limits.file_bytes)
            ignores = (Patterns(folder, lines), *ignores)
        is_private = self._private_in(folder).match
        for name, entry in sorted(children.items()):
            if is_private(name):
                self._skip(valid(prefix + name), PRIVATE)
            else:
                self._visit(prefix + name, name, entry, ignores)
        if len(found.files) + len(found.folders) > self._rules.limits.files:
            cause = f"it holds more than {self._rules.limits.files:,} files"
            remedy = "Scan the folder of the stack itself, exclude paths, or raise scan.limits.files."
            raise InputError(cause, file=self._tree.label, remedy=remedy)
        return None

    def _visit(self, path: str, name: str, entry: TreeEntry, ignores: tuple[Patterns, ...]) -> None:
        is_folder = entry.kind == "folder"
        if valid(name) != name:
            return self._skip(valid(path), "its name is not UTF-8")
        if (entry.kind != "file" or name == ".git") and f"/{path}".endswith(self._skipped_folders):
            # The repository's own records and Trimtab's are not worth a line in the report.
            return None if name in (".git", ".trimtab") else self._skip(path, LEFT_OUT)
        if self._excluded.verdict(path, name, is_folder):
            return self._skip(path, EXCLUDED)
        for patterns in ignores:
            verdict = patterns.verdict(path, name, is_folder)
            if verdict and not (self._belongs_to_host(path) or name in self._rules.personal_files):
                return self._skip(path, IGNORED)
            if verdict is not None:
                ignores = () if verdict else ignores
                break
        if is_folder:
            self._enter(path, ignores)
        elif entry.kind == "file":
            self._found.files[path] = entry
        elif entry.kind == "link":
            self._links.append(path)
        else:
            self._skip(path, "not a regular file")
        return None

    def _belongs_to_host(self, path: str) -> bool:
        """A host's folder at the root, its folders of assets, and their entries."""
        host, *below = path.split("/")
        if host not in self._rules.host_folders:
            return False
        return not below or (
            len(below) <= 2 and (below[0] in self._rules.asset_folders or below[0].endswith(".md"))
        )

    def _follow(self, link: str) -> None:
        found, target = self._found, real_path(self._tree, link)
        if target is None:
            return self._skip(link, "a link that is broken, loops or leaves the root")
        if valid(target) != target:
            return self._skip(link, "a link to a name that is not UTF-8")
        if not target or link.startswith(f"{target}/"):
            return self._skip(link, "a link to a folder above itself")
        found.links[link] = target
        hidden = target not in found.files and target not in found.folders
        # A host loads what its folder links to, even where git ignores it.
        if hidden and link.partition("/")[0] in self._rules.host_folders and not self._is_excluded(target):
            entry = entry_at(self._tree, target)
            if entry:
                self._visit(target, posixpath.basename(target), entry, ())
        return None

    def _is_excluded(self, path: str) -> bool:
        ways = [way for way in (path, *ancestors(path)) if way]
        return any(s.reason == EXCLUDED and s.path in ways for s in self._found.skipped) or any(
            self._private_in(posixpath.dirname(way)).match(posixpath.basename(way)) for way in ways
        )

    def _add_aliases(self) -> None:
        found = self._found
        files, links = list(found.files), sorted(found.links)
        # A linked folder may hold links in turn. One more step finds those and cannot go round a loop.
        ways = dict(found.links)
        for link, target in found.links.items():
            ways |= {link + inner[len(target) :]: found.links[inner] for inner in _below(links, target)}
        for way, target in sorted(ways.items()):
            for path in [target] if target in found.files else _below(files, target):
                found.aliases.setdefault(path, []).append(way + path[len(target) :])

    def _skip(self, path: str, reason: str) -> None:
        self._found.skipped.append(Skipped(path, reason))


@cache
def _names_by_folder(patterns: tuple[str, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for pattern in patterns:
        folder, _, name = pattern.rpartition("/")
        found.setdefault(folder, []).append(name)
    return found


def _below(paths: list[str], folder: str) -> list[str]:
    """Those of the sorted paths that lie in the folder. `0` is the character after `/`."""
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]
