"""A scan as it is published: the fields that scripts may rely on, and the counts that people read."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from trimtab.stack.lookup import by_use
from trimtab.stack.model import Kind, Problem, Reference, Skipped, Stack
from trimtab.stack.problem_notes import UNREAD, warnings_on
from trimtab.stack.resolve.unproven import is_unproven


class ListedAsset(msgspec.Struct, frozen=True):
    id: str
    kind: str
    name: str
    tier: str
    dependents: tuple[str, ...]
    possible_dependents: tuple[str, ...]
    tier_reason: str
    namespace: str
    copies: tuple[str, ...] = ()


class ListedReference(msgspec.Struct, frozen=True, gc=False):
    source: str
    """For a mention, which no asset makes, its file."""
    target: str
    """For an external reference, which reaches no asset, the name as written."""
    file: str
    line: int
    column: int
    form: str
    certainty: str
    name: str
    reason: str
    pointer: str | None = None
    """The kind of file, if it is one that points at assets and is none."""


class ListedDangling(msgspec.Struct, frozen=True):
    source: str
    file: str
    line: int
    column: int
    name: str
    form: str
    reason: str
    nearest: str | None


class ScanJson(msgspec.Struct, frozen=True):
    """What `trimtab scan --json` prints."""

    assets: list[ListedAsset]
    references: list[ListedReference]
    dangling: list[ListedDangling]
    problems: tuple[Problem, ...]
    files_read: int
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]


def as_listing(stack: Stack) -> ScanJson:
    assets = [
        ListedAsset(
            a.id,
            a.kind,
            a.name,
            a.tier,
            a.dependents,
            a.possible_dependents,
            a.tier_reason,
            a.namespace,
            a.copies,
        )
        for a in stack.assets
    ]
    references = [
        ListedReference(
            r.source or r.file,
            r.target or r.written,
            r.file,
            r.line,
            r.column,
            r.form,
            r.certainty,
            r.written,
            r.reason,
            r.pointer or None,
        )
        for r in (*stack.references, *stack.pointers, *stack.mentions, *stack.external)
    ]
    dangling = listed_dangling(stack)
    notes = (*stack.notes, *warnings_on(stack.problems))
    return ScanJson(assets, references, dangling, stack.problems, len(stack.digests), stack.skipped, notes)


def listed_dangling(stack: Stack) -> list[ListedDangling]:
    return [
        ListedDangling(r.source, r.file, r.line, r.column, r.written, r.form, r.reason, r.nearest or None)
        for r in stack.dangling
    ]


class Summary(msgspec.Struct, frozen=True):
    """The counts of a scan, and its lists in order of importance."""

    kinds: list[tuple[Kind, int]]
    tiers: Counter[str]
    certain: int
    """Pairs of a dependent and its asset."""
    possible: int
    ranked: list[str]
    """The ids of the assets, those with the most dependents first. Of copies, only the first."""
    dangling: list[list[Reference]]
    """Grouped by the missing name, the most used first."""
    unproven: list[list[Reference]]
    """Likewise, what fits nothing and may not be meant to."""
    problems: list[list[Problem]]
    """Grouped by their message."""
    skipped: list[tuple[str, list[str]]]
    """The paths for each reason."""


def _by_name(references: Iterable[Reference]) -> list[list[Reference]]:
    """A missing asset matters more than a missing page, so names go before paths."""
    groups: dict[str, list[Reference]] = {}
    for reference in references:
        groups.setdefault(reference.written, []).append(reference)
    return sorted(groups.values(), key=lambda group: (group[0].origin == "path", -len(group)))


def summarize(stack: Stack) -> Summary:
    problems: dict[str, list[Problem]] = {}
    for problem in stack.problems:
        problems.setdefault(problem.message, []).append(problem)
    skipped: dict[str, list[str]] = {}
    for skip in stack.skipped:
        skipped.setdefault(skip.reason, []).append(skip.path)
    ranked = sorted(stack.assets, key=lambda a: (-len(a.dependents), -len(a.possible_dependents), a.name))
    return Summary(
        kinds=Counter(asset.kind for asset in stack.assets).most_common(),
        tiers=Counter(asset.tier for asset in stack.assets),
        certain=sum(len(asset.dependents) for asset in stack.assets),
        possible=sum(len(asset.possible_dependents) for asset in stack.assets),
        ranked=[asset.id for asset in ranked if by_use(stack.with_copies(asset.id))[0] is asset],
        dangling=_by_name(stack.dangling),
        unproven=_by_name(filter(is_unproven, stack.external)),
        problems=sorted(problems.values(), key=lambda group: group[0].code not in UNREAD),
        skipped=sorted(skipped.items()),
    )
