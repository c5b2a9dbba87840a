"""What kind of file an occurrence stands in."""

import posixpath
import re
from collections.abc import Iterable
from fnmatch import translate
from functools import cache, cached_property

from trimtab.change.occurrences.search import FileHits
from trimtab.rules import Rules
from trimtab.rules.schema.stack import PointerFile
from trimtab.stack.formats import Formats, ancestors
from trimtab.stack.matches.markup import Markup
from trimtab.stack.model import Asset, Scalar, Stack
from trimtab.words import ends_as_report

_DATED = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-_/.][01]\d[-_/.][0-3]\d|[01]\d[0-3]\d|-[01]\d)(?!\d)")
_DATE_KEY = re.compile(r"\A\ufeff?---\r?\n(?:(?!---).*\n){0,40}?(?:date|pubDate|published): *[\"']?\d{4}-")


@cache
def _patterns(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(translate(f"*/{pattern.casefold()}") for pattern in patterns) or "(?!)")


def fits(path: str, patterns: Iterable[str]) -> bool:
    """Whether the end of a path fits one of the patterns, in any letter case."""
    return bool(_patterns(tuple(patterns)).match(f"/{path.casefold()}"))


def is_risky(path: str, rules: Rules) -> bool:
    """Whether it is code, a test or configuration, where a stale name breaks something."""
    in_tests = not set(path.casefold().split("/")[:-1]).isdisjoint(rules.plans.test_folders)
    return in_tests or posixpath.splitext(path)[1].casefold() not in rules.plans.prose_endings


def _pointer_row(path: str, scanned: str, rules: Rules) -> PointerFile | None:
    """The kind of settings file that it is. Only the scan knows a plugin's, and a sample is none."""
    rows = rules.scan.pointers.files
    if scanned in rows:
        return rows[scanned]
    if not set(path.split("/")).isdisjoint((*rules.scan.test_folders, *rules.scan.sample_folders)):
        return None
    certain = (row for row in rows.values() if row.root != "plugin")
    return next((row for row in certain if fits(path, (way.replace("**/", "") for way in row.paths))), None)


class SourceFile:
    """A file with hits, and its place in the stack. `pointer` is the scan's row of `scan.pointers.files`."""

    def __init__(
        self, path: str, hits: FileHits, pointer: str, stack: Stack, formats: Formats, rules: Rules
    ) -> None:
        self.path, self.content, self.is_link, self._rules = path, hits.content, hits.is_link, rules
        self.owner = stack.by_id.get(stack.owners.get(path, ""))
        self.is_main = self.owner is not None and self.owner.id == path
        self.source = None if self._is_silent(formats) else self.owner
        """The asset that it speaks for."""
        self.is_manifest = self.owner is not None and self.owner.kind == "registry" and path.endswith(".json")
        self.is_prose = path.endswith(rules.scan.prose_endings) or (self.is_main and not self.is_manifest)
        row = None if self.owner else _pointer_row(path, pointer, rules)
        self.is_setting = row is not None and bool(row.keys)
        self.is_lock = row is not None and "lock" in row.keys
        self.holds_paths = row is not None and not row.keys
        self.lists_packages = fits(path, rules.occurrences.package_files)
        self.markup = Markup(self.content, prose=self.is_prose)

    def _is_silent(self, formats: Formats) -> bool:
        if self.owner is None or self.is_main or self.owner.kind != "skill":
            return False
        folders = self.path[len(self.owner.folder) :].split("/")[:-1]
        return formats.is_silent(self.path) or any(name in self._rules.scan.test_folders for name in folders)

    @cached_property
    def is_history(self) -> bool:
        """A changelog, a report, or a dated plan or post. An asset called `changelog` is none."""
        if self.is_main or self.is_link:
            return self.is_main and bool(_DATED.search(posixpath.basename(self.path)))
        below = self.path[len(self.owner.folder) :].lstrip("/") if self.owner else self.path
        ways = (below, *filter(None, ancestors(below)))
        if any(fits(posixpath.basename(way), self._rules.plans.changelogs) for way in ways):
            return True
        if self.source or self.is_setting:
            return False
        in_folder = not set(below.casefold().split("/")[:-1]).isdisjoint(self._rules.occurrences.past_folders)
        is_dated = bool(_DATED.search(below) or _DATE_KEY.match(self.content))
        return in_folder or is_dated or ends_as_report(self.content)

    def tells_of_past(self, position: int) -> bool:
        if not self.source and self.path.endswith(self._rules.occurrences.log_endings):
            start, end = self.content.rfind("\n", 0, position) + 1, self.content.find("\n", position)
            return self.is_history or bool(
                _DATED.search(self.content, start, max(end, 0) or len(self.content))
            )
        if self.is_history or not self.is_prose:
            return self.is_history
        return (
            self.markup.heading(position).strip(" *#\r").casefold() in self._rules.occurrences.past_headings
        )

    def scalar_at(self, position: int) -> Scalar | None:
        """The value of its asset's front matter or manifest that holds the position."""
        scalars = self.owner.front_matter.scalars if self.owner and self.is_main else ()
        return next((scalar for scalar in scalars if scalar.start <= position < scalar.end), None)

    def denies_at(self, position: int) -> bool:
        """Whether the position is in its front matter's list of what the asset may not use."""
        scalar = self.scalar_at(position)
        return scalar is not None and scalar.keys[0] in self._rules.occurrences.deny_keys

    def lies_in(self, asset: Asset) -> bool:
        """Whether a host loads it from the same folder or plugin as the asset."""
        if self.owner:
            return self.owner.tree == asset.tree
        return any(folder and self.path.startswith(f"{folder}/") for folder in (asset.tree, asset.plugin))
