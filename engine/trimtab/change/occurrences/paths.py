"""Read a hit that is a part of a path or of a file's name."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from trimtab.change.occurrences.bearers import Bearers
from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.model import Reading
from trimtab.change.occurrences.search import WordFinder
from trimtab.rules import Rules
from trimtab.stack.formats import Formats
from trimtab.stack.model import Asset
from trimtab.stack.trees import Tree, real_path

# Matched on the reversed text: the folders before the name, and a variable such as `${ROOT}` before them.
_HEAD = re.compile(
    r"(?P<folders>[/\\][\w./\\%-]*?)(?:(?P<variable>\}+[^{}\s]*\{+\$?|>[\w-]+<|\w+\$|~)|(?![\w./\\%-]))"
)
_REST = re.compile(r"(?:(?:\\?/|\\{1,2}(?![nt\"'|`*_]))(?:[\w%-]|\.+[\w%-])*)*")
_GROUP = re.compile(r"(?<![\w./-])([\w-]+)/\Z")
_SEPARATORS = re.compile(r"[/\\]+")
_SIGIL = re.compile(r"(?:\A|\\[nt]|[^\w./\\%}>~<)\]]|[^\x00-\x7f]|\s>|-->|->)/\Z")

PATH = "it is a path to the asset"
OTHER_PATH = Reading("leave", "it is a part of another path or file name")
_UNSURE = "it may be a path to the asset, or to something of the same name"


class PathReader:
    def __init__(self, bearers: Bearers, finder: WordFinder, tree: Tree, rules: Rules) -> None:
        self._bearers, self._ending, self._tree, self._rules = bearers, finder.file_ending, tree, rules
        self._formats = Formats(rules.scan)
        self._groups: set[str] = set()

    def read(self, hit: Hit) -> Reading | None:
        """None if the hit is in no path."""
        ending = found[0] if (found := self._ending.match(hit.after)) else ""
        rest = found[0] if (found := _REST.match(hit.after, len(ending))) else ""
        head = _HEAD.match(hit.before[::-1])
        linked = hit.file.is_link or hit.before.endswith(("](", "](<", "](./"))
        called = bool(hit.before.endswith("/") and _SIGIL.search(hit.before)) and not hit.before.endswith(
            "](/"
        )
        if not (ending or rest.strip("\\") or linked or (head and not called)):
            return None
        if hit.before.endswith(".") and not hit.before.endswith(".."):
            return OTHER_PATH
        folders = head["folders"][::-1] if head else ""
        parts = [part for part in _SEPARATORS.split(unquote(folders)) if part not in ("", ".")]
        inner = "/".join(filter(None, _SEPARATORS.split(unquote(rest))))
        rooted = bool(head and head["variable"]) or folders.startswith(("/", "\\"))
        meant, sure = self._meant(hit, parts, hit.written + ending, inner, rooted=rooted, linked=linked)
        # A path into a person's home folder may lead to their own copy.
        at_home = (head["variable"] or "")[::-1].strip("${}") in ("~", "HOME") if head else False
        sure = sure and not (at_home and meant and not hit.is_certain)
        span = hit.start - len(folders), hit.end + len(ending), rest
        ours = tuple(asset.id for asset in meant if self._bearers.is_ours(asset))
        is_name = self._is_series([*parts, *inner.split("/")]) or (
            not inner and self._is_in_group(hit, parts)
        )
        if is_name and not (meant or sure or ending):
            return None
        if ours and len(ours) == len(meant) and sure:
            return Reading("rewrite", PATH, ours, span)
        if ours or (not meant and not sure and hit.ours):
            return Reading("ask", _UNSURE, ours, span)
        return OTHER_PATH._replace(path=span)

    def learn(self, hits: Iterable[Hit]) -> None:
        """In "the research/fact-check skill", `research` is a group of assets, and so it is elsewhere."""
        for hit in hits:
            if hit.following.lower() in self._rules.scan.cues.kinds and (group := _GROUP.search(hit.before)):
                self._groups.add(group[1])

    def _is_in_group(self, hit: Hit, parts: list[str]) -> bool:
        is_alone = self._bearers.is_distinct(hit.written) and not self._bearers.names_other_path(hit.written)
        return is_alone and len(parts) == 1 and parts[0] in self._groups

    def _is_series(self, parts: list[str]) -> bool:
        """In `plan-work/check-work`, the slash means "or"."""
        named = [part for part in parts if part]
        return bool(named) and all(self._bearers.is_a_name(part) for part in named)

    def _meant(
        self, hit: Hit, parts: list[str], own: str, inner: str, *, rooted: bool, linked: bool
    ) -> tuple[list[Asset], bool]:
        """The assets that the path may lead to, and whether that is sure."""
        places = {
            place: asset
            for asset in self._bearers.all
            for place in _places(asset)
            if _spells(own, inner, place, asset)
        }
        if not places:
            return [], False
        for base in self._bases(hit, parts, rooted=rooted) if parts or inner or linked else ():
            full = posixpath.normpath(posixpath.join(base, *parts, own))
            parent = real_path(self._tree, posixpath.dirname(full))
            real = real_path(self._tree, full)
            for way in (full, parent is not None and posixpath.join(parent, own), real):
                if way in places:
                    return [places[way]], bool(parts or inner or linked)
            if real is not None:
                return [], True
        fitting = self._by_tail(parts, places)
        if fitting is None:
            fitting = self._by_own_part(hit, parts, own, inner, list(places.values()))
        assets, sure = fitting
        assets = list({asset.id: asset for asset in assets}.values())
        exact = any(posixpath.basename(place).startswith(hit.written) for place in places)
        far = self._bearers.is_far(hit) and not hit.is_certain
        return self._bearers.nearest(hit, assets), sure and exact and not far

    def _bases(self, hit: Hit, parts: list[str], *, rooted: bool) -> Iterator[str]:
        """The folders that a path may be counted from, the likeliest first."""
        file, owner = hit.file, hit.file.owner
        own = [posixpath.dirname(file.path), *([owner.folder] if owner else [])]
        if file.is_link or parts[:1] == [".."]:
            yield from own
            return
        trees = [owner.tree] if owner else [own[0]]
        outer = [
            *filter(None, [self._bearers.plugin_of(file.path)]),
            *trees,
            *map(self._formats.home, trees),
            "",
        ]
        yield from dict.fromkeys(outer + own if rooted else own + outer)

    def _by_tail(self, parts: list[str], places: dict[str, Asset]) -> tuple[list[Asset], bool] | None:
        """Those whose folders end like the written ones, as where an asset is installed elsewhere."""
        written = [part for part in parts if part != ".."]
        shared = {place: _shared_tail(written, place.split("/")[:-1]) for place in places}
        most = max(shared.values())
        if not most:
            return None
        best = [place for place in places if shared[place] == most]
        more = written[:-most]
        # A host's folder before all of the asset's path is where it is installed.
        installed = (
            more
            and all(place.count("/") == most for place in best)
            and (
                more[-1] in self._rules.scan.host_folders
                or any(more[-1] == places[p].namespace for p in best)
            )
        )
        return [places[place] for place in best], not more or bool(installed)

    def _by_own_part(
        self, hit: Hit, parts: list[str], own: str, inner: str, assets: list[Asset]
    ) -> tuple[list[Asset], bool]:
        """With no folder of the asset's before it, only what follows the name can tell."""
        if any(part != ".." for part in parts):
            return (assets if parts[-1] in self._rules.scan.asset_folders else []), False
        if inner:
            holding = [asset for asset in assets if self._bearers.holds(asset, inner)]
            return holding, bool(holding)
        alone = self._bearers.is_distinct(hit.written) and not self._bearers.names_other_path(own)
        if own == hit.written:
            return assets, alone and (hit.is_certain or bool(re.search("[├└│]", hit.before)))
        # A command or a template is often named after the document that it makes.
        is_agent = all(asset.kind == "agent" for asset in assets)
        return assets, own.count(".") > 1 or (alone and (hit.is_certain or is_agent))


def _places(asset: Asset) -> list[str]:
    """The asset's folder or file, and the same by way of each link."""
    ways = (asset.id, *asset.links)
    return [posixpath.dirname(way) for way in ways] if asset.kind == "skill" else list(ways)


def _spells(own: str, inner: str, place: str, asset: Asset) -> bool:
    """Whether one part of a path can be the last of this place. A file may go without its ending."""
    last = posixpath.basename(place).casefold()
    if asset.kind == "skill" or inner:
        return asset.kind == "skill" and own.casefold() == last
    stem, ending = posixpath.splitext(last)
    return own.casefold() in (last, stem, asset.stem.casefold(), asset.stem.casefold() + ending)


def _shared_tail(one: list[str], other: list[str]) -> int:
    pairs = list(zip(reversed(one), reversed(other), strict=False))
    return next((index for index, (a, b) in enumerate(pairs) if a != b), len(pairs))
