"""Tell a path that should have led somewhere from one that speaks of the user's project or of an output."""

import posixpath
import re
from functools import cached_property

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.matches.match import Match
from trimtab.stack.resolve.nearest_name import closest

_EXTENSION = re.compile(r"[^/]\.[A-Za-z]\w{0,7}$")
_INTO_SKILL = re.compile(r"(?<![^/])skills/[^/.]+/(?=.*\.\w)")
_OWNER = re.compile(r"`(\w+(?:-\w+)+)` ?(?:[\w'’]{1,8} ?)?`?\Z")
_WORD_BREAKS = re.compile(r"[-_./]")


class MissingPaths:
    def __init__(self, layout: AssetLayout, rules: ScanRules) -> None:
        self._layout, self._rules = layout, rules

    def dangles(self, place: FilePlace, match: Match, path: str, tried: list[str]) -> bool:
        """`path` is without its leading variable, and `tried` are the places where it is not."""
        source, written = place.source, match.name
        if source is None or not match.must_exist:
            return False
        if match.form == "manifest" and posixpath.basename(path) in self._rules.asset_folders:
            return False  # the usual folder, which names nobody
        if match.kinds:  # a key points at it
            return match.form == "manifest" or bool(_EXTENSION.search(path)) or path.startswith(".")
        if self.is_sample(place) or self._is_anothers(match, source.stem):
            return False
        if (
            not tried
            or (written.startswith(("~", "$HOME", "/")) and not written.startswith("/."))
            or self._is_made_at_run_time(path)
        ):
            return False
        is_shipped = source.plugin is not None and source.kind != "instructions" and not place.host
        if is_shipped and not match.exact and path.partition("/")[0] in self._rules.host_folders:
            return False  # a plugin speaks of its user's project
        if self._enters_missing_skill(path, tried):
            return True
        fit = self._layout.formats.fit(path)
        kind = fit.row.kind if fit and (fit.stem or (fit.row.kind == "skill" and fit.above)) else None
        relative = written.startswith(("./", "../"))
        folder = path.removeprefix("./").partition("/")[0] if source.kind == "skill" else None
        is_own = folder in (*self._rules.resource_folders, *self._rules.script_folders)
        if match.exact and written.removesuffix("/") == path:
            if match.form == "link":
                return (
                    relative
                    or path.endswith(self._rules.prose_endings)
                    or (bool(_EXTENSION.search(path)) and (is_own or self._is_beside(tried[:2], 1)))
                )
            imports = source.kind == "instructions" or source.id.endswith(".toml") or "#file:" in match.quote
            if not _EXTENSION.search(path):
                return False  # a package, such as @scope/name
            return imports or relative or bool(kind) or self._is_beside([t for t in tried if "/" in path], 1)
        if "/" not in path:
            return bool(kind) and path.count(".") > 1 and match.cue == "verb"
        if not _EXTENSION.search(path):
            # A skill's folder, but not the "skills/commands" of a sentence.
            above, _, name = path.rpartition("/")
            distinct = "-" in name and written.rstrip("/") == path
            return posixpath.basename(above) == "skills" and distinct and self._is_beside(tried, 1)
        if "PLUGIN_ROOT" in written or "SKILL_DIR" in written or written.startswith("../"):
            return True
        if kind and kind != "template":
            return bool(match.cue) or (
                path.count("/") > (kind == "skill") and self._is_beside(tried, 1 + (kind == "skill"))
            )
        if kind:
            return "templates/" in path and self._is_beside(tried, 1)
        if folder in self._rules.resource_folders:
            return place.file == source.id or self._is_beside(tried[:2], 1)
        return is_own and self._is_beside([f"{source.folder}/{path}"], 1)

    def is_sample(self, place: FilePlace) -> bool:
        """Whether the file is a model of something yet to be made, whose paths are not this stack's."""
        source = place.source
        if source is None or source.kind == "template":
            return True
        inside = place.file[len(source.folder) :].lower() if place.file != source.id else ""
        folders = (*source.tree.split("/")[:-1], *_WORD_BREAKS.split(inside))
        return any(word in self._rules.sample_folders for word in folders)

    def _is_anothers(self, match: Match, own: str) -> bool:
        """Whether a name just before it says whose it is: "`other-skill`'s references/x.md"."""
        owner = _OWNER.search(match.quote.partition(match.name)[0])
        is_inner = match.name.partition("/")[0] in self._rules.resource_folders
        return bool(owner and owner[1] != own and is_inner and not match.cue)

    def _enters_missing_skill(self, path: str, tried: list[str]) -> bool:
        """Whether it goes on below `skills/NAME/`, where the first folder exists and the second does not."""
        found = _INTO_SKILL.search(path)
        if not found or not found.start():
            return False
        listing, rest = self._layout.listing, len(path) - found.end()
        skills = [listing.through_links(full[: len(full) - rest - 1]) for full in tried]
        return listing.folders.isdisjoint(skills) and self._is_beside(skills, 1)

    def in_another_case(self, tried: list[str]) -> str:
        """The file or folder that one of the paths would be, if letter case did not count."""
        return next((self._by_lower[full.lower()] for full in tried if full.lower() in self._by_lower), "")

    @cached_property
    def _by_lower(self) -> dict[str, str]:
        listing = self._layout.listing
        aliases = (alias for others in listing.aliases.values() for alias in others)
        return {path.lower(): path for path in (*sorted(listing.folders), *aliases, *listing.files)}

    def _is_made_at_run_time(self, path: str) -> bool:
        """Whether it lies in a dot folder that the repository does not have, such as `.planning/`."""
        first, below, _ = re.sub(r"^(\.\.?/)+", "", path).partition("/")
        known = first in self._rules.host_folders or first in self._layout.listing.folders
        return bool(below) and first.startswith(".") and not known

    def _is_beside(self, tried: list[str], levels: int) -> bool:
        """Whether the folder that should hold it exists."""
        listing = self._layout.listing
        folders = (full.rsplit("/", levels)[0] for full in tried if full.count("/") >= levels)
        return any(listing.through_links(folder) in listing.folders for folder in folders)

    def nearest(self, place: FilePlace, path: str) -> str:
        """The asset, or the file of the same skill, whose name is most like the missing one's."""
        fit = self._layout.formats.fit(path)
        wanted = _stem(fit.above if fit and fit.row.kind == "skill" else path)
        own = place.source.files[1:] if place.source and not fit else ()
        files = {_stem(file): file for file in own if _stem(file)}
        stems = frozenset(files) or self._stems
        return (files or self._by_stem).get(closest(wanted, stems, self._rules.nearest_likeness), "")

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(self._by_stem)

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {a.stem: a.name for a in self._layout.assets.values() if a.stem and a.kind != "registry"}


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]
