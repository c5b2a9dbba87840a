"""Each host's listing of skills, measured as the host writes it, against that host's budget."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

import msgspec

from trimtab.rules import Rules
from trimtab.stack.faults import not_loaded
from trimtab.stack.health.always_loaded import LoadedFile, filled, instructions, subagents
from trimtab.stack.health.host_settings import is_false, is_true, keys_of, value_at
from trimtab.stack.health.places import main_text
from trimtab.stack.health.scopes import Member, Scope, Scopes
from trimtab.stack.hosts import host_label
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree
from trimtab.words import count

_PLUGINS_SHOWN = 3
_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)


class ListingEntry(msgspec.Struct, frozen=True, kw_only=True):
    """One skill or command in a listing."""

    asset: str
    name: str
    characters: int
    saving: int
    """What cutting its text to the method's length would save."""
    cut: bool
    """Whether the host cuts its text short, however much room is left."""
    installed: bool = False
    """Whether an installed plugin brings it. An update would undo an edit, so it has no saving."""


class Listing(msgspec.Struct, frozen=True, kw_only=True):
    """What one host puts into every conversation in one project, or for one plugin. Sizes are characters."""

    host: str
    name: str
    """The plugin or the nested project; nothing for the root."""
    folder: str
    label: str
    entries: int
    characters: int
    budget: int
    over: bool
    budget_from: str
    """The setting that gives the budget, and its file; nothing for the host's default."""
    largest: tuple[ListingEntry, ...]
    """Every entry, the one that costs most first."""
    unlisted: tuple[str, ...]
    """The assets that only people can call, or that the settings turn off."""
    always_loaded: tuple[LoadedFile, ...] = ()
    """Beside the listing and outside its budget, the largest first."""
    is_project: bool = True
    assumed: bool = False
    """Its skills are in no host's folder and no plugin, so people may install only some of them."""

    @property
    def key(self) -> str:
        return f"listing:{self.host}:{'' if self.is_project else 'plugin:'}{self.folder}"

    @property
    def fill(self) -> str:
        share = (
            f"{self.characters / self.budget:.0%}{', with all its skills installed' if self.assumed else ''}"
        )
        return f"{self.characters:,} of {self.budget:,} characters ({share})"

    @property
    def other_characters(self) -> int:
        return sum(loaded.characters for loaded in self.always_loaded)

    @property
    def to_trim(self) -> list[ListingEntry]:
        return sorted((entry for entry in self.largest if entry.saving), key=lambda entry: -entry.saving)

    @property
    def trims_to_fit(self) -> int | None:
        """How many of `to_trim` bring it within its budget; None if all of them do not."""
        saved = accumulate((entry.saving for entry in self.to_trim), initial=0)
        return next((at for at, total in enumerate(saved) if self.characters - total <= self.budget), None)

    def needed_trims(self, rules: Rules) -> list[ListingEntry]:
        """The first of `to_trim`, as far as it is over its budget and they are worth an edit."""
        wanted = rules.health.descriptions
        first = self.to_trim[: self.trims_to_fit][: wanted.most_trims]
        return [entry for entry in first if entry.saving >= wanted.worth_trimming]

    def remedy(self, rules: Rules) -> str:
        """How to bring it within its budget."""
        length, plugins = rules.health.descriptions.longest, Counter[str]()
        for entry in self.largest:
            if entry.installed:
                plugins[entry.name.partition(":")[0]] += entry.characters
        dearest = [f"{name} ({size:,})" for name, size in plugins.most_common(_PLUGINS_SHOWN)]
        other_ways = f" Or disable a plugin: {', '.join(dearest)}." if dearest else ""
        row = rules.health.listings[self.host]
        if self.is_project and not self.budget_from and (keys := [*row.scales_budget, *row.sets_budget]):
            other_ways += f" Or raise {keys[0]} in the settings."
        if (needed := self.trims_to_fit) is not None:
            which = "the longest description" if needed == 1 else f"the {needed:,} longest descriptions"
            return f"Cutting {which} to {length:,} characters would make it fit.{other_ways}"
        left = self.characters - sum(entry.saving for entry in self.largest) - self.budget
        return (
            f"With all your descriptions cut to {length:,} characters it is still {left:,} over: "
            f"remove skills, or let only people call them.{other_ways}"
        )


class HostListings:
    """The listings of a stack. `installed` is what a home folder's plugins bring."""

    def __init__(
        self, stack: Stack, tree: Tree, rules: Rules, installed: Sequence[Asset] | None = None
    ) -> None:
        self._stack, self._tree, self._rules = stack, tree, rules
        self._paths = Scopes(stack, tree, rules, installed)
        self.scopes = list(self._paths)
        self.listings = [self._listing(scope) for scope in self.scopes]
        """One for each scope, without what else is loaded."""
        listed = {entry.asset for listing in self.listings for entry in listing.largest}
        hidden = {asset for listing in self.listings for asset in listing.unlisted} - listed
        keys = [row.hidden_by for row in rules.health.listings.values() if row.hidden_by]
        marked = (a.id for a in stack.assets if any(is_true(a.front_matter.data.get(key)) for key in keys))
        self.for_people = frozenset({*hidden, *marked})
        """The assets that only people can call."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Those on imports come with `complete`."""
        return tuple(dict.fromkeys((*self._paths.notes, *self._listed_all_the_same())))

    def _listed_all_the_same(self) -> Iterator[str]:
        for listing in self.listings:
            policy = self._rules.health.listings[listing.host].policy
            if policy and (found := sum(entry.asset in self.for_people for entry in listing.largest)):
                yield (
                    f"{host_label(listing.host, self._rules.scan)} still lists {count(found, 'skill')} meant "
                    f"for people: it goes by {policy[1]}: false in a skill's {policy[0]}."
                )

    def complete(self) -> tuple[Listing, ...]:
        """Those that load anything, with what else is always loaded; the fullest first."""
        found = []
        skipped = {p.asset for p in not_loaded(self._stack.problems) if p.code == "loading"}
        for scope, listing in zip(self.scopes, self.listings, strict=True):
            row = self._rules.health.listings[scope.host]
            loaded = [*subagents(scope, skipped, row)]
            loaded += instructions(scope, self._paths, self._stack, self._tree, self._rules)
            if loaded or listing.entries or listing.unlisted:
                loaded.sort(key=lambda file: (-file.characters, file.file))
                found.append(msgspec.structs.replace(listing, always_loaded=tuple(loaded)))
        return tuple(sorted(found, key=lambda listing: -listing.characters / listing.budget))

    def _listing(self, scope: Scope) -> Listing:
        entries, unlisted = [], []
        for member in self._winners(scope):
            if self._is_hidden(member, scope):
                unlisted.append(member.asset.id)
            else:
                entries.append(self._entry(member, scope))
        # The entries are joined by line ends.
        characters = sum(entry.characters for entry in entries) + max(0, len(entries) - 1)
        host, settings = host_label(scope.host, self._rules.scan), scope.settings
        name = scope.name or ("" if scope.is_project else "this folder")
        return Listing(
            host=scope.host,
            name=scope.name,
            folder=scope.folder,
            label=f"{name} in {host}" if name else host,
            entries=len(entries),
            characters=characters,
            budget=settings.budget,
            over=characters > settings.budget,
            budget_from=settings.budget_from,
            largest=tuple(sorted(entries, key=lambda entry: (-entry.characters, entry.asset))),
            unlisted=tuple(unlisted),
            is_project=scope.is_project,
            assumed=not (scope.is_project or any(member.in_plugin for member in scope.members)),
        )

    def _winners(self, scope: Scope) -> Iterator[Member]:
        """Of several with one name, the host takes the first."""
        seen: set[tuple[str, str | None]] = set()
        for member in scope.members:
            # Commands of one name in two subfolders are both listed.
            folder = member.asset.folder if member.asset.kind == "command" else None
            if member.asset.kind != "agent" and not {(member.name, None), (member.name, folder)} & seen:
                seen.add((member.name, folder))
                yield member

    def _is_hidden(self, member: Member, scope: Scope) -> bool:
        row, asset = self._rules.health.listings[scope.host], member.asset
        name, key = row.policy or ("", "")
        file = posixpath.join(asset.folder, name)
        policy = keys_of(self._tree, file, self._rules.scan).data if file in asset.files else {}
        return (
            is_false(value_at(policy, key))
            or is_true(asset.front_matter.data.get(row.hidden_by))
            or _override(member, scope) in row.hiding
            or scope.settings.disables(asset, member.name)
        )

    def _entry(self, member: Member, scope: Scope) -> ListingEntry:
        row, asset = self._rules.health.listings[scope.host], member.asset
        first, *more = [asset.front_matter.text(key) for key in row.text_keys] or [""]
        if not first and row.from_body:
            paragraph = _PARAGRAPH.search(main_text(asset, self._tree), asset.front_matter.body)
            first = paragraph[0].lstrip("\ufeff# ").strip() if paragraph else ""
        whole = " - ".join(filter(None, (first, *more)))
        entry, text = row.entry, whole[: scope.settings.text_limit]
        if _override(member, scope) in row.name_only:
            entry, text, whole = "".join(entry.partition("{name}")[:2]), "", ""
        installed = asset.id not in self._stack.by_id
        return ListingEntry(
            asset=asset.id,
            name=member.name,
            characters=len(filled(entry, name=member.name, text=text, path=member.path)),
            saving=0 if installed else max(0, len(text) - self._rules.health.descriptions.longest),
            installed=installed,
            cut=text != whole,
        )


def _override(member: Member, scope: Scope) -> object:
    return None if member.in_plugin else scope.settings.overrides.get(member.name)
