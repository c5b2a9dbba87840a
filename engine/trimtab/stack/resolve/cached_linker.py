"""Link a file anew only if it, or something that it names, has changed."""

import posixpath
import re
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING
from urllib.parse import unquote

import msgspec

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache import LinkedFile, ScanCache, SearchedFile
from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.matches.match import FileMatches, Match
from trimtab.stack.model import Asset, Stack
from trimtab.stack.resolve.names import Names
from trimtab.stack.text import digest

if TYPE_CHECKING:
    from trimtab.stack.resolve.linker import Linker

# Every skill has a SKILL.md, so a path that names its folder hangs on that folder alone.
_MAIN_FILE = re.compile(r"(?<![^/\n])(\w[\w.-]*)/skill\.md(?![^\n])")
_UNFOUND = ("dangling", "external")
_encode = msgspec.msgpack.Encoder(order="deterministic").encode
_unpack = msgspec.msgpack.Decoder(FileMatches).decode


def _identity(asset: Asset) -> tuple[object, ...]:
    return (
        asset.id,
        asset.kind,
        asset.name,
        asset.declared,
        asset.stem,
        asset.namespace,
        asset.plugin,
        asset.tree,
        asset.host,
    )


def _words(matches: list[Match]) -> str:
    """The names, and the parts of paths, that a file's references can hang on."""
    flat = {f"{match.namespace}:{match.name}".replace(":", "-") for match in matches if match.namespace}
    names = unquote("\n".join({match.name for match in matches} | flat)).lower()
    if "/skill.md" in names:
        names = _MAIN_FILE.sub(itemgetter(1), names)
    parts = set(names.replace("\\", "/").replace("\n", "/").split("/"))
    return "\n".join(sorted(parts | {part.removesuffix(".md") for part in parts}))


class CachedLinker:
    def __init__(
        self, layout: AssetLayout, names: Names, rules: ScanRules, earlier: Stack | None, cache: ScanCache
    ) -> None:
        self._layout, self._names, self._rules, self._earlier, self._cache = (
            layout,
            names,
            rules,
            earlier,
            cache,
        )
        self._fingerprints: dict[str, str] = {}

    def linked(self, place: FilePlace, content: str, seen: SearchedFile) -> LinkedFile:
        """The references of a file, whose digest is `content`."""
        content += seen.hits
        known = self._cache.linked.get(place.file)
        if known and known.content == content:
            if known.world == self._world:
                return known
            if known.facts and known.facts == self._facts(place, known.words):
                known.world, self._cache.changed = self._world, True
                return known
        matches = _unpack(seen.packed)
        references, is_catalogue, usage = self._linker.link(place, matches)
        words = _words(matches.found)
        made = (*references, *(doubt.reference for doubt in usage.doubtful))
        # Any name can be the nearest to one that is not found, and a manifest's paths lie anywhere.
        hangs_on_all = any(reference.certainty in _UNFOUND for reference in made) or (
            place.source and place.source.kind == "registry"
        )
        # After a mere edit, it is quicker to link this one file again some day than to index the stack now.
        is_edit = known and known.world == self._world
        facts = "" if hangs_on_all or is_edit else self._facts(place, words)
        self._cache.linked[place.file] = linked = LinkedFile(
            content, self._world, words, facts, references, is_catalogue, usage
        )
        self._cache.changed = True
        return linked

    @cached_property
    def _linker(self) -> "Linker":
        from trimtab.stack.resolve.linker import Linker  # a scan from the cache never loads it

        return Linker(self._layout, self._names, self._rules, self._earlier)

    @cached_property
    def _shared(self) -> str:
        """A digest of what any reference may hang on."""
        names, listing = self._names, self._layout.listing
        plugins = self._layout.plugins.names
        return digest(
            _encode(
                (
                    plugins,
                    names.learned,
                    names.declared,
                    names.own_namespaces,
                    names.other_files,
                    names.enabled_plugins,
                    listing.links,
                    list(self._layout.hosts.items()),
                )
            )
        )

    @cached_property
    def _world(self) -> str:
        """A digest of everything that linking can hang on, besides the file itself."""
        listing = self._layout.listing
        assets = [(_identity(asset), asset.files) for asset in self._layout.assets.values()]
        gone = [
            (_identity(a.asset), a.text) for answer in self._names.answers.values() for a in answer if a.gone
        ]
        former = [(_identity(asset), path) for asset, path in self._former_files]
        return digest(
            _encode(
                (self._shared, assets, gone, former, list(listing.files), listing.folders, listing.skipped)
            )
        )

    @cached_property
    def _former_files(self) -> list[tuple[Asset, str]]:
        """The paths that belonged to an asset in the earlier scan, and no longer do."""
        owners, aliases = self._layout.owners, self._layout.listing.aliases
        return [
            (asset, path)
            for asset in (self._earlier.assets if self._earlier else ())
            for path in (*asset.files, *asset.links)
            if owners.get(path) != asset.id and path not in aliases.get(asset.id, ())
        ]

    @cached_property
    def _known_as(self) -> dict[str, list[object]]:
        """All that goes by each word: the assets with that name, and the paths that end in it."""
        layout, listing = self._layout, self._layout.listing
        found: dict[str, list[object]] = {}
        for name, answers in self._names.answers.items():
            found[name] = [(_identity(answer.asset), answer.text, answer.gone) for answer in answers]
        aliases = (alias for other in listing.aliases.values() for alias in other)
        for path in (
            *listing.files,
            *sorted(listing.folders),
            *aliases,
            *(skipped.path for skipped in listing.skipped),
        ):
            owner = layout.assets.get(layout.owners.get(path, ""))
            for ending in {path.lower(), path.lower().removesuffix("/skill.md")}:
                found.setdefault(posixpath.basename(ending), []).append((path, owner and _identity(owner)))
        for asset, path in self._former_files:
            for part in path.lower().split("/"):
                found.setdefault(part, []).append(("gone", path, _identity(asset)))
        return found

    def _facts(self, place: FilePlace, words: str) -> str:
        """A digest of what this file's references hang on."""
        known, prints = self._known_as, self._fingerprints
        relevant = [word for word in words.split("\n") if word in known]
        for word in relevant:
            if word not in prints:
                prints[word] = digest(_encode(known[word]))
        where = place.source and _identity(place.source), *place[2:], self._layout.owners.get(place.file)
        return digest(_encode((self._shared, where, [prints[word] for word in relevant])))
