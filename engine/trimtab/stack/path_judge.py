"""Decide where a written path leads."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import FIXTURE, Layout, Place
from trimtab.stack.formats import ancestors, is_within
from trimtab.stack.model import Asset, Stack
from trimtab.stack.names import Names
from trimtab.stack.nearness import closest
from trimtab.stack.plugins import joined
from trimtab.stack.sighting import Sighting, is_plain
from trimtab.stack.verdict import Verdict

# `${CLAUDE_PLUGIN_ROOT}/`, `{project-root}/`, `<skill-root>/`, `$HOME/`, `~/`
_VARIABLE = re.compile(r"(?:\$?\{+[^{}]*\}+|<[^<>]*>|\$\w+|~)/")
_ESCAPE = re.compile(r"%([2-7][0-9A-Fa-f])")
_EXTENSION = re.compile(r"[^/]\.[A-Za-z]\w{0,7}$")


class Owners:
    """The asset that each file and each folder of a skill belongs to."""

    def __init__(self, assets: Iterable[Asset], aliases: Mapping[str, list[str]]) -> None:
        self.at: dict[str, tuple[Asset, str]] = {}
        """By any path to it: the asset, and the real path."""
        for asset in sorted(assets, key=lambda asset: len(asset.folder)):
            for file in asset.files:
                for path in (file, *aliases.get(file, asset.links if file == asset.id else ())):
                    self.at.setdefault(path, (asset, file))
                    if asset.kind == "skill" and asset.folder:
                        for way, real in zip(ancestors(path), ancestors(file), strict=False):
                            if not is_within(real, asset.folder) or (way != real and file != asset.id):
                                break
                            self.at[way] = asset, real

    @cached_property
    def _by_last(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.at:
            parts = path.rsplit("/", 2)
            found.setdefault(parts[-1], []).append(path)
            if len(parts) > 1:
                found.setdefault("/".join(parts[-2:]), []).append(path)
        return found

    def ending_in(self, tail: str) -> list[tuple[Asset, str]]:
        paths = self._by_last.get("/".join(tail.rsplit("/", 2)[-2:]), ())
        return [self.at[path] for path in paths if path == tail or path.endswith(f"/{tail}")]


class PathJudge:
    def __init__(self, layout: Layout, names: Names, rules: ScanRules, earlier: Stack | None) -> None:
        self._layout, self._names, self._rules = layout, names, rules
        self._listing = layout.listing
        self._now = Owners(layout.assets.values(), layout.listing.aliases)
        self._before = Owners(earlier.assets if earlier else (), {})
        self._unread = {each.path for each in layout.listing.skipped if each.reason != FIXTURE}
        self._registries = {a.tree: a for a in layout.assets.values() if a.kind == "registry"}

    def judge(self, place: Place, sighting: Sighting) -> list[Verdict]:
        if sighting.form == "source":
            return self._plugin(place, sighting)
        written = (
            _ESCAPE.sub(lambda code: chr(int(code[1], 16)), sighting.name)
            .replace("\\/", "/")
            .replace("\\", "/")
        )
        variable = _VARIABLE.match(written)
        path = (written[variable.end() :] if variable else written).strip("/")
        if not path.strip("./") and sighting.form != "manifest":
            return []
        tried = [
            full for base in self._bases(place, sighting, written) if (full := joined(base, path)) is not None
        ]
        for full in tried:
            full = self._through_links(full)
            if full in self._now.at:
                return self._found(place, sighting, path, [self._now.at[full]], exact=True)
            if self._exists(full):
                return []
            if full in self._before.at:
                return self._found(place, sighting, path, [self._before.at[full]], exact=True, gone=True)
        for owners in (self._now, self._before):
            if fitting := self._by_tail(owners, path):
                return self._found(place, sighting, path, fitting, exact=False, gone=owners is self._before)
        if (
            place.source is None
            or not sighting.must_exist
            or not self._dangles(place, sighting, written, path, tried)
        ):
            return []
        return [
            Verdict("dangling", "there is no such file", origin="path", nearest=self.nearest(place, path))
        ]

    def _bases(self, place: Place, sighting: Sighting, written: str) -> Iterator[str]:
        """The folders that the path may be counted from, the likeliest first."""
        if sighting.form == "manifest":
            yield from self._layout.plugins.bases.get(place.file, {}).get(sighting.name, ())
            yield from (place.tree, posixpath.dirname(place.file), "")
            return
        owner = self._layout.assets.get(self._layout.owners.get(place.file, ""))
        own = [posixpath.dirname(place.file), *([owner.folder] if owner else [])]
        outer = [place.plugin or place.tree, place.tree, self._layout.formats.home(place.tree), ""]
        rooted = written.startswith(("/", "~")) or "root" in written.partition("/")[0].lower()
        yield from dict.fromkeys(own if written.startswith("../") else outer + own if rooted else own + outer)

    def _through_links(self, path: str) -> str:
        links = self._listing.links
        for way in (path, *ancestors(path)) if links else ():
            if way in links:
                return links[way] + path[len(way) :]
        return path

    def _exists(self, path: str) -> bool:
        """Whether it is there, or may be: the scan does not look into what it skips."""
        if path in self._listing.files or path in self._listing.folders or path in self._unread:
            return True
        return bool(self._unread) and any(folder in self._unread for folder in ancestors(path))

    def _by_tail(self, owners: Owners, path: str) -> list[tuple[Asset, str]]:
        """What it fits once the folders of an installation are left off. The rest must name the asset."""
        parts = [part for part in path.split("/") if part not in (".", "..")]
        folders = self._rules.asset_folders
        for index, first in enumerate(parts):
            last = index == len(parts) - 1
            in_place = index == 0 or parts[index - 1] in folders
            if not last:
                fitting = [
                    (asset, real)
                    for asset, real in owners.ending_in("/".join(parts[index:]))
                    if (asset.stem in parts[index:] and (in_place or first != asset.stem or real == asset.id))
                    or (asset.kind != "skill" and asset.stem)
                ]
            elif index == 0 or first.count(".") > 1:
                fitting = [
                    (a, real)
                    for a, real in owners.ending_in(first)
                    if real == a.id and a.stem and a.kind not in ("skill", "registry")
                ]
                if path.startswith("../"):
                    fitting += [(a, real) for a, real in owners.ending_in(first) if real == a.folder]
            else:
                fitting = []
            # A skill's folder in a group, or a file of it that is yet to be made or has a variable in it.
            if not fitting and index and in_place:
                fitting = [
                    (a, real)
                    for a, real in owners.ending_in(first)
                    if a.kind == "skill" and real == a.folder and parts[index - 1].startswith("skill")
                ]
            if fitting:
                return fitting
        return []

    def _found(
        self,
        place: Place,
        sighting: Sighting,
        path: str,
        fitting: list[tuple[Asset, str]],
        *,
        exact: bool,
        gone: bool = False,
    ) -> list[Verdict]:
        ranks = [self._names.closeness(place, asset) for asset, _ in fitting] if len(fitting) > 1 else [(0,)]
        best = max(ranks)
        chosen = {
            asset.id: (asset, real)
            for (asset, real), rank in zip(fitting, ranks, strict=True)
            if rank == best
        }
        verdicts = []
        for asset, real in chosen.values():
            doubt = self._doubt(place, sighting, path, asset, exact)
            if doubt is None:
                continue
            doubt = doubt or (f"{len(chosen)} assets have such a path" if len(chosen) > 1 else "")
            reason = doubt or ("the path leads to it" if exact else "the end of the path fits it alone")
            broken = not exact and not doubt and sighting.form == "link" and sighting.must_exist
            warning = f"the link does not lead to {real}" if broken and sighting.name.startswith(".") else ""
            verdicts.append(
                Verdict(
                    "possible" if doubt else "certain",
                    reason,
                    asset,
                    "path",
                    gone,
                    warning,
                    real,
                    wants_support=bool(asset.stem),
                )
            )
        return verdicts

    def _doubt(self, place: Place, sighting: Sighting, path: str, asset: Asset, exact: bool) -> str | None:
        """Why the path may mean something else; None if it plainly does."""
        pointed = sighting.cue == "call" and not sighting.in_code
        if pointed and exact:
            return ""
        if not asset.stem or asset.kind == "registry":
            # Every project has its CLAUDE.md, and an asset that is shipped speaks of its user's.
            home = self._layout.formats.home
            local = (
                place.source is None or place.source.kind == "instructions" or home(place.tree) != place.tree
            )
            if not exact or not local or asset.kind == "registry":
                return "" if exact and path.count("/") > 1 else None
            return "" if sighting.cue or "/" in path else "any project's file of this name may be meant"
        near = self._names.is_near(place, asset)
        if "/" not in path and not sighting.name.startswith(("./", "../")):
            if path == posixpath.basename(asset.id) and asset.kind == "skill":
                return None
            plain = is_plain(path.rpartition(".")[0] or path)
            if not near:
                return None if plain else "a file of this name is in another plugin"
            if plain or "." not in path:
                return None if not exact or "." not in path else "it may be an output file of the same name"
            if (
                not exact
                and path.count(".") == 1
                and asset.kind in ("command", "prompt")
                and not sighting.cue
            ):
                return "it may be an output file of the same name"
        if not near and not exact and (sighting.in_code or is_plain(asset.stem)):
            return "it may be an example, and the asset is in another plugin"
        return ""

    def _dangles(self, place: Place, sighting: Sighting, written: str, path: str, tried: list[str]) -> bool:
        """Whether a path that leads nowhere should have led somewhere in this repository."""
        assert place.source
        if sighting.form in ("manifest", "key", "handoff"):
            return sighting.form == "manifest" or bool(_EXTENSION.search(path)) or path.startswith(".")
        inside = place.file[len(place.source.folder) :].split("/")[:-1]
        if place.source.kind == "template" or any(name in self._rules.sample_folders for name in inside):
            return False
        if not tried or written.startswith(("~", "$HOME")):
            return False
        fit = self._layout.formats.fit(path)
        shaped = bool(fit and (fit.stem or (fit.row.kind == "skill" and "/" in path)))
        if sighting.form in ("link", "import"):
            if written.startswith("/") or written != path and _VARIABLE.match(written):
                return shaped
            if sighting.form == "link":
                return bool(_EXTENSION.search(path)) or written.startswith(("./", "../"))
            return (
                shaped
                or place.source.kind == "instructions"
                or written.startswith(("./", "../"))
                or self._is_beside(tried, 1)
            )
        if "/" not in path:
            return shaped and path.count(".") > 1 and sighting.cue == "verb"
        if not _EXTENSION.search(path):
            return False
        if shaped and fit:
            return written.startswith("../") or self._is_beside(tried, 2 if fit.row.kind == "skill" else 1)
        own_resource = path.removeprefix("./").partition("/")[0] in self._rules.resource_folders
        shipped = "PLUGIN_ROOT" in written or written.startswith("../")
        return shipped or (own_resource and place.source.kind == "skill" and self._is_beside(tried[:2], 1))

    def _is_beside(self, tried: list[str], levels: int) -> bool:
        """Whether the folder that should hold it exists."""
        folders = (full.rsplit("/", levels)[0] for full in tried if full.count("/") >= levels)
        return any(self._through_links(folder) in self._listing.folders for folder in folders)

    def _plugin(self, place: Place, sighting: Sighting) -> list[Verdict]:
        """A marketplace's `source`."""
        for folder in self._layout.plugins.bases.get(place.file, {}).get(sighting.name, ())[:1]:
            folder = self._through_links(folder)
            if folder in self._registries:
                return [
                    Verdict(
                        "certain",
                        "it is the plugin's folder",
                        self._registries[folder],
                        "path",
                        target_file=folder,
                    )
                ]
            if folder in self._now.at:
                return [
                    Verdict(
                        "certain",
                        "it is the skill's folder",
                        self._now.at[folder][0],
                        "path",
                        target_file=folder,
                    )
                ]
            if (
                not self._exists(folder)
                and sighting.key.endswith(tuple(self._rules.keys.sources))
                and posixpath.basename(folder) == posixpath.basename(sighting.name.rstrip("/"))
            ):
                nearest = closest(folder, self._registries, self._rules.nearest_likeness)
                return [Verdict("dangling", "there is no such folder", origin="path", nearest=nearest)]
        return []

    def nearest(self, place: Place, path: str) -> str:
        """The asset, or the file of the same skill, whose name is most like the missing one's."""
        fit = self._layout.formats.fit(path)
        wanted = (
            posixpath.basename(fit.above)
            if fit and fit.row.kind == "skill"
            else posixpath.basename(path).partition(".")[0]
        )
        files = place.source.files[1:] if place.source and not fit else ()
        choices = {
            a.stem: a.name
            for a in self._layout.assets.values()
            if a.stem and a.kind != "registry" and (not fit or a.kind == fit.row.kind)
        }
        choices |= {posixpath.basename(file).partition(".")[0]: file for file in files}
        return choices.get(closest(wanted, choices, self._rules.nearest_likeness), "")
