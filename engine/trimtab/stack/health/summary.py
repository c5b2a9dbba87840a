"""A stack's health: its overhead, its weak descriptions, and the skills that it could do without."""

import datetime
import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from trimtab.rules import Rules
from trimtab.stack.faults import not_loaded
from trimtab.stack.health import overhead
from trimtab.stack.health.alignment import Alignment, due_on, last_aligned
from trimtab.stack.health.descriptions import (
    WeakDescription,
    description_line,
    is_archived,
    is_typed,
    not_judged,
    not_judged_note,
    weak_descriptions,
)
from trimtab.stack.health.home import InstalledPlugins
from trimtab.stack.health.language import is_english
from trimtab.stack.health.listings import HostListings, Listing
from trimtab.stack.health.overlaps import closest_pairs
from trimtab.stack.health.phrases import find
from trimtab.stack.health.scopes import PLUGIN_HOST
from trimtab.stack.health.usage import AssetUsage, UsageLogs, read_usage
from trimtab.stack.model import Asset, Problem, Stack
from trimtab.stack.summary import ListedDangling, listed_dangling
from trimtab.stack.trees import FolderTree, Tree
from trimtab.words import count

_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W_]+")


class Overlap(msgspec.Struct, frozen=True):
    """Two skills that load together and say nearly the same about themselves."""

    assets: tuple[str, str]
    similarity: float
    shared: tuple[str, ...]
    """The words that they have in common, the most telling first."""
    lines: tuple[int, int]
    """Where each has its description."""
    minor: bool = False
    """They are alike on purpose: one is built from the other, both are in use, or their subjects differ."""


class Health(msgspec.Struct, frozen=True, kw_only=True):
    """What `trimtab health` reports. Every list has its worst first."""

    skills: int
    status: str
    summary: str
    groups: tuple[overhead.Group, ...]
    tokens: tuple[int, int]
    characters: int
    descriptions: tuple[WeakDescription, ...]
    overlaps: tuple[Overlap, ...]
    unreferenced: tuple[str, ...]
    alignment_due: bool
    alignment_due_on: datetime.date | None
    last_alignment: datetime.date | None
    notes: tuple[str, ...] = ()
    dangling: tuple[ListedDangling, ...] = ()
    """Those in settings, hook files and links come first, since nothing else ever reports them."""
    faults: tuple[Problem, ...] = ()
    """What a host skips, reads without its keys, or cannot run."""
    listings: tuple[Listing, ...] = ()
    """Each host's, for each project and each plugin; the fullest first."""
    for_people: tuple[str, ...] = ()
    """The skills that only people can call, which do not count toward the status."""
    not_judged: tuple[str, ...] = ()
    """The skills whose description is not in English, and so may have a trigger after all."""
    likely_unused: tuple[str, ...] = ()
    """Those of `unreferenced` that are marked as retired, hardly described, or like one that is in use."""
    usage: tuple[AssetUsage, ...] = ()
    logs: UsageLogs | None = None
    never_called: tuple[str, ...] = ()
    """What costs context and has no call in the logs, the dearest first."""

    @property
    def cost(self) -> str:
        """The method's estimate in a sentence."""
        low, high = self.tokens
        measured = f"names, descriptions and paths: {count(self.characters, 'character')}"
        at_once = " if all were loaded at once" if len(self.groups) > 1 else ""
        return f"The method estimates {low:,} to {high:,} tokens{at_once} ({measured})."

    def overflow(self, rules: Rules) -> str:
        """What the fullest listing loses, in a sentence; nothing if every one fits."""
        over = [listing for listing in self.listings if listing.over]
        if not over:
            return ""
        more = f" {count(len(over) - 1, 'more listing is', 'more listings are')} over." if over[1:] else ""
        past_it = rules.health.listings[over[0].host].past_it
        return f"The listing of {over[0].label} has {over[0].fill}, so {past_it}.{more}"

    @property
    def usage_summary(self) -> str:
        """What the logs show, in a sentence; nothing without logs."""
        if self.logs is None:
            return ""
        if not self.never_called:
            return f"Everything that costs context was called {self.logs.period}."
        never = set(self.never_called)
        cost = sum(use.characters for use in self.usage if use.asset in never)
        which = count(len(never), "asset was", "assets were")
        return f"{which} never called {self.logs.period}, at {count(cost, 'character')} a conversation."

    @property
    def reminder(self) -> str:
        """When the next alignment is due, in a sentence."""
        if self.last_alignment is None:
            return "An alignment is due: none has been recorded yet."
        if self.alignment_due:
            return f"An alignment has been due since {self.alignment_due_on}."
        return f"The next alignment is due on {self.alignment_due_on}."


def examine(
    stack: Stack,
    tree: Tree,
    alignments: Iterable[Alignment],
    rules: Rules,
    *,
    today: datetime.date,
    plugins: InstalledPlugins | None = None,
    logs: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Health:
    """The health of a scanned stack. A home folder's `plugins` count, but are not its owner's to reword."""
    hosts = HostListings(stack, tree, rules, plugins.assets if plugins else None)
    loaded = msgspec.structs.replace(stack, assets=(*stack.assets, *plugins.assets)) if plugins else stack
    for_people, listings = hosts.for_people, hosts.complete()
    groups, counted = overhead.groups(loaded, rules, for_people), overhead.all_counted(loaded)
    descriptions = weak_descriptions(stack, tree, rules, for_people, listings)
    unjudged = not_judged(stack.assets, tree, rules, for_people)
    overlaps = {overlap.assets: overlap for overlap in _overlaps(stack, tree, rules)}
    unreferenced = _unreferenced(stack, for_people)
    last = last_aligned(alignments)
    due = due_on(last, rules)
    health = Health(
        skills=len(counted),
        status=overhead.status(groups, rules),
        summary=_summary(len(counted), groups, rules),
        groups=groups,
        tokens=overhead.tokens(len(counted), rules),
        characters=overhead.characters(counted),
        descriptions=descriptions,
        overlaps=tuple(sorted(overlaps.values(), key=lambda overlap: (-overlap.similarity, overlap.assets))),
        unreferenced=unreferenced,
        alignment_due=due is None or today >= due,
        alignment_due_on=due,
        last_alignment=last,
        dangling=tuple(sorted(listed_dangling(stack), key=lambda entry: entry.source in stack.by_id)),
        faults=tuple(not_loaded(stack.problems)),
        listings=listings,
        for_people=tuple(skill.id for skill in counted if skill.id in for_people),
        not_judged=unjudged,
        likely_unused=_likely_unused(stack, unreferenced, descriptions, overlaps.values(), rules),
        notes=(
            *(plugins.notes if plugins else ()),
            *hosts.notes,
            *([not_judged_note(len(unjudged))] if unjudged else []),
        ),
    )
    if logs is None:
        return health
    usage = read_usage(
        logs,
        [scope for scope in hosts.scopes if scope.host == PLUGIN_HOST],
        [listing for listing in listings if listing.host == PLUGIN_HOST],
        tree.root if isinstance(tree, FolderTree) and not plugins else None,
        rules.health.usage,
        progress or (lambda *_: None),
    )
    called = {use.asset for use in usage.assets if use.calls}
    return msgspec.structs.replace(
        health,
        usage=usage.assets,
        logs=usage.logs,
        never_called=usage.never_called,
        likely_unused=tuple(asset for asset in health.likely_unused if asset not in called),
        notes=(*health.notes, *usage.notes),
    )


def _summary(skills: int, groups: tuple[overhead.Group, ...], rules: Rules) -> str:
    if not groups:
        return "The stack has no skills, so it adds none to a conversation."
    largest = groups[0]
    band = rules.band_named("registry", largest.status)
    counted = count(skills, "skill")
    if len(groups) > 1:
        counted += (
            f" in {len(groups):,} groups that load apart; {largest.name} has the most, {largest.skills:,}"
        )
    if largest.listed < largest.skills:
        counted += f", of which the model can call {largest.listed:,}"
    advice = rules.registry[band.name].advice
    span = f" ({band.span})" if band.span else ""
    return f"{counted}{span}{f': {advice}' if advice else ''}."


def _overlaps(stack: Stack, tree: Tree, rules: Rules) -> Iterator[Overlap]:
    """Skills of different groups are never candidates to merge: they are mirrors, or ship apart."""
    for skills in overhead.counted_skills(stack).values():
        described = [skill for skill in skills if skill.description]
        texts = [f"{skill.name} {skill.description}" for skill in described]
        for pair in closest_pairs(texts, rules.health.overlaps):
            one, other = described[pair.first], described[pair.second]
            lines = description_line(one, tree), description_line(other, tree)
            minor = (
                _are_meant_alike(one, other, rules) or is_archived(one, rules) or is_archived(other, rules)
            )
            yield Overlap((one.id, other.id), pair.similarity, pair.shared, lines, minor)


def _are_meant_alike(one: Asset, other: Asset, rules: Rules) -> bool:
    """`owasp-llm` and `owasp-web` share a name's word, and each description bears out the other word."""
    if one.id in other.dependents or other.id in one.dependents:
        return True
    if one.dependents and other.dependents and one.description != other.description:
        return True
    if one.description == other.description and posixpath.dirname(one.folder) != posixpath.dirname(
        other.folder
    ):
        return True
    names = [set(_WORD.findall(skill.name.casefold())) for skill in (one, other)]
    # Their names differ only in a number: they are for two versions of something.
    if one.name != other.name and _DIGITS.sub("", one.name) == _DIGITS.sub("", other.name):
        return one.description != other.description
    texts = [skill.description.casefold() for skill in (one, other)]
    # In another language, a description cannot bear out the words of an English name.
    is_family = all((names[0] & names[1], names[0] - names[1], names[1] - names[0]))
    if is_family and texts[0] != texts[1] and not is_english(one.description, rules.health.language, str):
        return True
    own = [
        max(
            (_uses(word, texts[at]) for word in names[at] - names[1 - at] if not _uses(word, texts[1 - at])),
            default=0,
        )
        for at in (0, 1)
    ]
    # Names with no word in common may be synonyms, unless each description keeps coming back to its own.
    return min(own) > 1 if names[0].isdisjoint(names[1]) else any(own)


def _uses(word: str, text: str) -> int:
    """`auto` is used in "automated" too."""
    return sum(other.startswith(word) for other in _WORD.findall(text))


def _likely_unused(
    stack: Stack,
    unreferenced: Sequence[str],
    descriptions: Iterable[WeakDescription],
    overlaps: Iterable[Overlap],
    rules: Rules,
) -> tuple[str, ...]:
    """A model picks a skill that nothing names, so removing one takes more evidence than that."""
    wanted, alone = rules.health.descriptions, set(unreferenced)
    unpicked = {
        weak.asset
        for weak in descriptions
        if weak.problem == "no-trigger"
        and len(stack.by_id[weak.asset].description.split()) < wanted.fewest_words
    }
    unpicked |= {a for o in overlaps if not (o.minor or alone.issuperset(o.assets)) for a in o.assets}
    return tuple(
        skill.id
        for skill in map(stack.by_id.__getitem__, unreferenced)
        if find(wanted.retired, skill.description) or (skill.id in unpicked and not is_typed(skill, stack))
        if not is_archived(skill, rules)
    )


def _unreferenced(stack: Stack, for_people: Container[str]) -> tuple[str, ...]:
    """Skills without even a possible dependent; those that no document mentions either come first."""
    # A successor has no dependents until the first has moved, and is no candidate for removal.
    awaited = {new for asset in stack.assets for new in asset.successors}
    # Nor is one whose script a hook runs.
    awaited |= {pointer.target for pointer in stack.pointers if pointer.form.startswith("hook")}
    counted = (skill for skill in overhead.all_counted(stack) if skill.id not in for_people)
    found = [s.id for s in counted if not (s.dependents or s.possible_dependents or s.id in awaited)]
    return tuple(sorted(found, key=lambda skill: (bool(stack.mentions_of(skill)), skill)))
