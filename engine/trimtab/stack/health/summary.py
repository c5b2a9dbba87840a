"""A stack's health: its overhead, its weak descriptions, and the skills that it could do without."""

import datetime
from collections.abc import Iterable, Iterator

import msgspec

from trimtab.rules import Rules
from trimtab.stack.faults import not_loaded
from trimtab.stack.health import overhead
from trimtab.stack.health.alignment import Alignment, due_on, last_aligned
from trimtab.stack.health.descriptions import WeakDescription, description_line, weak_descriptions
from trimtab.stack.health.overlaps import closest_pairs
from trimtab.stack.model import Asset, Problem, Stack
from trimtab.stack.summary import ListedDangling, listed_dangling
from trimtab.stack.trees import Tree
from trimtab.words import count


class Overlap(msgspec.Struct, frozen=True):
    """Two skills that load together and say nearly the same about themselves."""

    assets: tuple[str, str]
    similarity: float
    shared: tuple[str, ...]
    """The words that they have in common, the most telling first."""
    lines: tuple[int, int]
    """Where each has its description."""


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

    @property
    def cost(self) -> str:
        """The overhead in a sentence."""
        low, high = self.tokens
        cost = f"about {low:,} to {high:,} tokens (measured: {count(self.characters, 'character')})"
        if len(self.groups) > 1:
            return f"All loaded at once, their names, descriptions and paths would cost {cost}."
        return f"Every conversation pays {cost} for their names, descriptions and paths."

    @property
    def reminder(self) -> str:
        """When the next alignment is due, in a sentence."""
        if self.last_alignment is None:
            return "An alignment is due: none has been recorded yet."
        if self.alignment_due:
            return f"An alignment has been due since {self.alignment_due_on}."
        return f"The next alignment is due on {self.alignment_due_on}."


def examine(
    stack: Stack, tree: Tree, alignments: Iterable[Alignment], rules: Rules, *, today: datetime.date
) -> Health:
    """The health of a scanned stack. The tree is read only for the lines to fix."""
    groups = overhead.groups(stack, rules)
    counted = overhead.all_counted(stack)
    skills = len(counted)
    overlaps = {overlap.assets: overlap for overlap in _overlaps(stack, tree, rules)}
    last = last_aligned(alignments)
    due = due_on(last, rules)
    return Health(
        skills=skills,
        status=overhead.status(groups, rules),
        summary=_summary(skills, groups, rules),
        groups=groups,
        tokens=overhead.tokens(skills, rules),
        characters=overhead.characters(counted),
        descriptions=weak_descriptions(stack, tree, rules),
        overlaps=tuple(sorted(overlaps.values(), key=lambda overlap: (-overlap.similarity, overlap.assets))),
        unreferenced=_unreferenced(stack, counted),
        alignment_due=due is None or today >= due,
        alignment_due_on=due,
        last_alignment=last,
        dangling=tuple(sorted(listed_dangling(stack), key=lambda entry: entry.source in stack.by_id)),
        faults=tuple(not_loaded(stack.problems)),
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
            yield Overlap((one.id, other.id), pair.similarity, pair.shared, lines)


def _unreferenced(stack: Stack, counted: Iterable[Asset]) -> tuple[str, ...]:
    """Skills without even a possible dependent; those that no document mentions either come first."""
    # A successor has no dependents until the first has moved, and is no candidate for removal.
    awaited = {new for asset in stack.assets for new in asset.successors}
    # Nor is one whose script a hook runs.
    awaited |= {pointer.target for pointer in stack.pointers if pointer.form.startswith("hook")}
    found = [s.id for s in counted if not (s.dependents or s.possible_dependents or s.id in awaited)]
    return tuple(sorted(found, key=lambda skill: (bool(stack.mentions_of(skill)), skill)))
