"""Decide where a written path leads."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.formats import ancestors
from trimtab.stack.matches.match import OTHER_FILE, Match, is_plain
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.model import Asset, Stack
from trimtab.stack.plugins import joined
from trimtab.stack.resolve.missing_paths import MissingPaths
from trimtab.stack.resolve.names import Names
from trimtab.stack.resolve.nearest_name import closest
from trimtab.stack.resolve.owners import Owned, Owners
from trimtab.stack.resolve.resolution import Resolution

# What begins `${CLAUDE_PLUGIN_ROOT}/x`, `{project-root}/x`, `<skill-root>/x`, `$HOME/x` and `~/x`.
_VARIABLE = re.compile(r"\A(?:\$?\{+[^{}]*\}+|<[^<>]*>|\$\w+|[A-Z_]+_(?:ROOT|DIR)|~)/")
OTHER_CASE = "the letter case differs from"
_OUTPUT = "it may be an output file of the same name"
_PLAIN_FILE = "any file may have this name"


class PathResolver:
    def __init__(self, layout: AssetLayout, names: Names, words: Wordlists, earlier: Stack | None) -> None:
        self._layout, self._names, self._words, self._rules = layout, names, words, words.rules
        self._listing = layout.listing
        self._now = Owners(layout.assets.values(), layout.listing.aliases)
        self._before = Owners(earlier.assets if earlier else (), {})
        self._unread = {skipped.path for skipped in layout.listing.skipped}
        self._registries = {asset.tree: asset for asset in layout.assets.values() if asset.kind == "registry"}
        self.missing = MissingPaths(layout, words.rules)

    def judge(self, place: FilePlace, match: Match) -> list[Resolution]:
        if match.key.startswith("plugins.") and match.form in ("source", "manifest"):
            if (folder := self._layout.plugins.base_of(place.file, match.name, match.start)) is None:
                return []  # it belongs to a plugin in another repository
            if match.form == "source":
                return self._plugin(folder)
        path, tried = self._places(place, match)
        if not path.strip("./") and match.form != "manifest":
            return []
        if match.form == OTHER_FILE:
            return [] if self._any_exists(tried) else self._miscased(place, match, path, tried)
        for full in map(self._listing.through_links, tried):
            if full in self._now.at:
                return self._found(place, match, path, [self._now.at[full]], exact=True, gone=False)
            if self._exists(full):
                return []
            if full in self._before.at:
                return self._found(place, match, path, [self._before.at[full]], exact=True, gone=True)
        if miscased := self._miscased(place, match, path, tried):
            return miscased
        for owners in (self._now, self._before):
            if fitting := owners.by_tail(path, self._rules.asset_folders):
                found = self._found(place, match, path, fitting, exact=False, gone=owners is self._before)
                # The skill is there, but the file that is wanted of it is not.
                lacks_file = fitting[0][1] == fitting[0][0].folder and "." in posixpath.basename(path)
                if (
                    lacks_file
                    and found
                    and found[0].certainty == "certain"
                    and match.must_exist
                    and self._words.is_meant(match, path)
                ):
                    found[0].warning = f"{fitting[0][0].name} has no such file"
                return found
        if not self.missing.dangles(place, match, path, tried) or not self._words.is_meant(match, path):
            return []
        if any(self._is_unread(self._listing.through_links(full)) for full in tried):
            return []
        if not match.exact and self._now.ending_in(path) and "/" in path:
            return []  # "see that skill's references/x.md"
        nearest = self.missing.nearest(place, path)
        wanted = next(
            (full for full in tried if self._has_first_folder(full, path)), tried[0] if tried else ""
        )
        return [
            Resolution("dangling", "there is no such file", None, "path", target_file=wanted, nearest=nearest)
        ]

    def _has_first_folder(self, full: str, path: str) -> bool:
        return "/" in path and self._exists(full.removesuffix(path) + path.partition("/")[0])

    def is_there(self, place: FilePlace, match: Match) -> bool:
        return self._any_exists(self._places(place, match)[1])

    def has_folder(self, place: FilePlace, match: Match) -> bool:
        """Whether the folder that should hold it is there, counted from the file or from its skill."""
        return self._any_exists(map(posixpath.dirname, self._places(place, match)[1][:2]))

    def _places(self, place: FilePlace, match: Match) -> tuple[str, list[str]]:
        """The path without its leading variable, and where it may lie."""
        written = unquote(match.name).replace("\\/", "/").replace("\\", "/")
        path = _VARIABLE.sub("", written, count=1).strip("/")
        bases = self._bases(place, match, written)
        return path, [full for base in bases if (full := joined(base, path)) is not None]

    def _any_exists(self, paths: Iterable[str]) -> bool:
        return any(self._exists(self._listing.through_links(path)) for path in paths)

    def _miscased(self, place: FilePlace, match: Match, path: str, tried: list[str]) -> list[Resolution]:
        """A path that works only where letter case does not count, as on its author's laptop."""
        if not (match.must_exist and ("." in posixpath.basename(path) or match.exact)):
            return []
        # Far from the file, a bare `PLAN.md` is more likely another file than a slip for `plan.md`.
        real = self.missing.in_another_case(tried if "/" in path or match.exact else tried[:1])
        if not real or self.missing.is_sample(place) or not self._words.is_meant(match, path):
            return []
        # Beside commands and agents, it is the document that the asset of that name writes.
        if "/" not in path and not match.exact and real in self._layout.assets:
            return []
        reason = f"{OTHER_CASE} {real}, so it is not found on Linux"
        return [Resolution("dangling", reason, origin="path", nearest=real)]

    def _bases(self, place: FilePlace, match: Match, written: str) -> Iterable[str]:
        """The folders that the path may be counted from, the likeliest first."""
        if match.form == "manifest":
            plugin = self._layout.plugins.base_of(place.file, match.name, match.start)
            # A plugin that has the path's first folder is not served by a namesake elsewhere.
            first = posixpath.normpath(written).partition("/")[0]
            if plugin is not None and self._exists(posixpath.join(plugin, first)):
                return [plugin]
            return [*([] if plugin is None else [plugin]), place.tree, posixpath.dirname(place.file), ""]
        owner = self._layout.assets.get(self._layout.owners.get(place.file, ""))
        own = [posixpath.dirname(place.file), *([owner.folder] if owner else [])]
        if written.startswith("../"):
            return dict.fromkeys(own)
        outer = [place.plugin or place.tree, place.tree, self._layout.formats.home(place.tree), ""]
        rooted = written.startswith(("/", "~")) or "root" in written.partition("/")[0].lower()
        return dict.fromkeys(outer + own if rooted else own + outer)

    @cached_property
    def _file_names(self) -> Counter[str]:
        return Counter(map(posixpath.basename, self._listing.files))

    def _exists(self, path: str) -> bool:
        return path in self._listing.files or path in self._listing.folders or path in self._unread

    def _is_unread(self, path: str) -> bool:
        """Whether it may be there, in a folder that the scan skipped."""
        return not self._unread.isdisjoint(ancestors(path))

    def _found(
        self, place: FilePlace, match: Match, path: str, fitting: list[Owned], *, exact: bool, gone: bool
    ) -> list[Resolution]:
        if len(fitting) > 1:
            ranks = [self._names.closeness(place, asset) for asset, _ in fitting]
            best = max(ranks)
            fitting = list(
                {o[0].id: o for o, rank in zip(fitting, ranks, strict=True) if rank == best}.values()
            )
        verdicts = []
        for asset, real in fitting:
            doubt = self._doubt(place, match, path, asset, exact)
            if doubt is None:
                continue
            doubt = doubt or (f"{len(fitting)} assets have such a path" if len(fitting) > 1 else "")
            reason = doubt or ("the path leads to it" if exact else "the end of the path fits it alone")
            verdict = Resolution(
                "possible" if doubt else "certain", reason, asset, "path", gone, target_file=real
            )
            if doubt == _PLAIN_FILE:
                verdict.certainty, verdict.by_company = "latent", True
            verdict.by_convention = doubt in (_OUTPUT, _PLAIN_FILE) and self._file_names[path] == 1
            verdict.by_repetition = bool(asset.stem) and (
                doubt not in (_OUTPUT, _PLAIN_FILE) or bool(match.cue)
            )
            if not exact and not doubt and match.must_exist and match.form == "link" and path[0] == ".":
                verdict.warning = f"the link does not lead to {real}"
            verdicts.append(verdict)
        return verdicts

    def _doubt(self, place: FilePlace, match: Match, path: str, asset: Asset, exact: bool) -> str | None:
        """Why the path may mean something else; None if it plainly does."""
        if exact and match.exact:
            return ""
        if not asset.stem or asset.kind == "registry":
            return self._doubt_of_common_file(place, match, path, asset) if exact else None
        near = self._names.is_near(place, asset)
        name = path.removeprefix("./").rpartition("../")[2]
        if "/" not in name and not (exact and name != path):
            stem = name.rpartition(".")[0]
            if asset.kind == "skill":
                if stem or (is_plain(name) and not (exact and match.cue)):
                    return None
                return "" if near else "a folder of this name is in another plugin"
            if not near:
                return None if is_plain(stem) else "a file of this name is in another plugin"
            if is_plain(stem) and not name.endswith(self._rules.asset_endings):
                if exact:
                    return _OUTPUT
                is_named_so = asset.kind == "agent" or (asset.kind == "instructions" and not match.in_code)
                return _PLAIN_FILE if is_named_so else None
            # A command or a template is often named after the document that it makes.
            makes = (
                asset.kind in ("command", "prompt", "template") and "." not in stem and asset.kind not in stem
            )
            if makes and not exact and (asset.kind == "template" or not match.cue):
                return _OUTPUT
        if not near and not exact and (match.in_code or is_plain(asset.stem)):
            return "it may be an example, and the asset is in another plugin"
        return ""

    def _doubt_of_common_file(self, place: FilePlace, match: Match, path: str, asset: Asset) -> str | None:
        """Every project has its CLAUDE.md or plugin.json, and a shipped asset speaks of its user's."""
        source = place.source
        local = (
            source is None
            or source.kind == "instructions"
            or self._layout.formats.home(place.tree) != place.tree
        )
        if not local or asset.kind == "registry":
            return "" if path.count("/") > 1 else None
        return "" if match.cue or "/" in path else "any project's file of this name may be meant"

    def _plugin(self, source: str) -> list[Resolution]:
        """A marketplace's `source`."""
        folder = self._listing.through_links(source)
        target = self._registries.get(folder) or (self._now.at[folder][0] if folder in self._now.at else None)
        if target:
            return [Resolution("certain", "it is the plugin's folder", target, "path", target_file=folder)]
        if self._exists(folder) or self._is_unread(folder):
            return []
        nearest = closest(
            posixpath.basename(folder),
            frozenset(a.name for a in self._registries.values()),
            self._rules.nearest_likeness,
        )
        return [Resolution("dangling", "there is no such folder", origin="path", nearest=nearest)]
