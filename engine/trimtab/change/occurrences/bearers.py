"""All that bears the subject's name: its own copies, other assets, and other files."""

import posixpath
import re
from collections.abc import Collection, Sequence
from functools import cached_property

from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.model import Reading
from trimtab.change.occurrences.subject import Subject, names_of
from trimtab.stack.formats import ancestors
from trimtab.stack.model import Asset, Stack

ANOTHER_ASSET = Reading("leave", "it means another asset of that name")
SEVERAL = "several things bear this name"

_JOINED = re.compile(r"[^\W_][-_ .][^\W_]")


class Bearers:
    def __init__(self, subject: Subject, stack: Stack, paths: Collection[str]) -> None:
        self.subject, self._stack, self._paths = subject, stack, paths
        wanted = {name.casefold() for name in subject.names}
        own = {*subject.ids, *(move.new.id for move in subject.moves if not subject.merges)}
        self._names: set[str] = set()
        self.others: list[Asset] = []
        for asset in stack.assets:
            names = {name.casefold() for name in names_of(asset)}
            self._names |= names
            if asset.id not in own and names & wanted:
                self.others.append(asset)
        self.all = [*subject.olds, *self.others]
        self._plugins = {asset.plugin for asset in stack.assets if asset.plugin}

    def is_ours(self, asset: Asset) -> bool:
        return asset.id in self.subject.ids

    def is_a_name(self, word: str) -> bool:
        return word.casefold() in self._names

    def ends_another_name(self, word: str) -> bool:
        """As `reviewer` ends `style-reviewer`."""
        new = {name.casefold() for name in self.subject.new_names}
        return any(name.endswith(f"-{word.casefold()}") for name in self._names - new)

    @staticmethod
    def is_distinct(name: str) -> bool:
        """Whether a name is of several words, and so is seldom written by chance."""
        return bool(_JOINED.search(name))

    def plugin_of(self, path: str) -> str | None:
        return next((folder for folder in ancestors(path) if folder in self._plugins), None)

    def is_far(self, hit: Hit) -> bool:
        """Whether it stands in one plugin and the subject in another, where the name may be an example."""
        plugin = self.plugin_of(hit.file.path)
        return bool(plugin) and all(old.plugin and old.plugin != plugin for old in self.subject.olds)

    def holds(self, asset: Asset, inner: str) -> bool:
        """Whether a skill has this file or folder, or had it and passed it on."""
        move = self.subject.move_of(asset.id)
        own = f"{asset.folder}/{inner}"
        if any(f"{file}/".startswith(f"{own}/") for file in (asset.id, *asset.files)):
            return True
        return move is not None and not asset.files and move.counterpart(own) is not None

    def names_other_path(self, name: str) -> bool:
        """Whether a file or folder that is no bearer's own has this name."""
        return name.casefold() in self._other_parts

    @cached_property
    def _other_parts(self) -> set[str]:
        news = [move.new for move in self.subject.moves]
        ways = {way for asset in (*self.all, *news) for way in (asset.id, *asset.links)}
        ways |= {posixpath.dirname(way) for way in ways if posixpath.basename(way).casefold() == "skill.md"}
        wanted = [name.casefold() for name in self.subject.names]
        near = (path for path in self._paths if any(name in path.casefold() for name in wanted))
        found = {way for path in near for way in (path, *ancestors(path))}
        return {posixpath.basename(way).casefold() for way in found - ways}

    def nearest(self, hit: Hit, assets: Sequence[Asset]) -> list[Asset]:
        """Of several that fit, those that the file's place tells from the rest. No place tells a kind."""
        ours = [asset for asset in assets if self.is_ours(asset)]
        others = [asset for asset in assets if not self.is_ours(asset)]
        beside = [
            other
            for other in others
            if any(
                other.plugin == own.plugin and (other.kind != own.kind or other.tree == own.tree)
                for own in ours
            )
        ]
        scanned = {
            found.target or found.former
            for found in (*hit.ours, *hit.others)
            if found.certainty != "possible"
        }
        chosen = [asset for asset in assets if asset.id in scanned]
        chosen = chosen or [asset for asset in assets if hit.file.lies_in(asset)] or list(assets)
        if any(asset in ours or asset in beside for asset in chosen) and beside:
            return [*ours, *beside]
        return chosen

    def named(self, hit: Hit, kinds: Sequence[str] = ()) -> list[Asset]:
        """Those that bear the name as written, and are of one of these kinds."""
        word = hit.written.casefold()
        found = [asset for asset in self.others if word in map(str.casefold, names_of(asset))]
        return [asset for asset in (*self.subject.olds, *found) if not kinds or asset.kind in kinds]

    def settle(self, hit: Hit, assets: Sequence[Asset], reason: str) -> Reading:
        """What a form that fits these assets means."""
        meant = self.nearest(hit, assets)
        ours = tuple(asset.id for asset in meant if self.is_ours(asset))
        if not ours:
            return ANOTHER_ASSET
        return Reading("rewrite", reason, ours) if len(ours) == len(meant) else Reading("ask", SEVERAL, ours)
