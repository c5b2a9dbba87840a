"""A board: gaps, criteria, and a score for each cell."""

import math
from functools import cached_property
from typing import Literal

import msgspec

Method = Literal["sum", "product"]
Scaling = Literal["none", "minmax"]
Reading = Literal["hold", "rescale-all"]

# This ends the description of such a criterion, since the first format of a stored board has no field for it.
_UNSAID = "Nobody has said whether higher or lower is better."


class Criterion(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What gaps are scored on. Without a `scale`, one is inferred from the scores."""

    name: str
    weight: float
    cost: bool = False
    scale: tuple[float, float] | None = None
    description: str = ""
    computed: Literal["sessions"] | None = None
    """Set when the scores come from the gaps' intended changes rather than from people."""


class Size(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A column of amounts, such as days, that a budget may limit. It is no part of any total."""

    name: str
    unit: str = ""


class IntendedChange(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The change to the stack that would close a gap."""

    kind: Literal["change", "rename", "replace", "split", "remove", "move"]
    asset: str
    magnitude: str = ""
    successors: tuple[str, ...] = ()
    direction: str = ""
    source: str = ""
    at_once: bool = False


class Gap(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Something worth working on, with its scores and sizes by column. A missing one has no key.

    Each other field has a row in `trimtab.gap_fields`.
    """

    id: str
    title: str = ""
    description: str = ""
    domain: str = ""
    source: str = ""
    evidence: str = ""
    context: str = ""
    assets: tuple[str, ...] = ()
    incomplete: bool = False
    """Marked so by a person. A gap that lacks a required field is incomplete too."""
    scores: dict[str, float] = {}
    rationales: dict[str, str] = {}
    changes: tuple[IntendedChange, ...] = ()
    finding: str = ""
    """The key of the finding that it came from, so that no finding becomes two gaps."""
    closed: str = ""
    """Why it is done. A closed gap stays on the board, unranked."""
    sizes: dict[str, float] = {}
    must: bool = False
    out: bool = False
    needs: tuple[str, ...] = ()
    """The gaps without which it cannot be picked."""
    one_of: tuple[str, ...] = ()
    """The names of its groups. At most one gap of a group is picked."""
    ranges: dict[str, tuple[float, float]] = {}
    """The ends of the scores and sizes that people are unsure of. The score or size itself is the middle."""

    @property
    def name(self) -> str:
        return self.title or self.id


class Board(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, dict=True):
    """Gaps in input order. An option that is None takes its default from the rules."""

    criteria: tuple[Criterion, ...] = ()
    gaps: tuple[Gap, ...] = ()
    title: str = ""
    method: Method | None = None
    scaling: Scaling | None = None
    per: str | None = None
    """The size that the weighted sum is divided by: a key of each gap's scores, and not a criterion."""
    customary: Literal["RICE", "ICE", "WSJF"] | None = None
    """Show totals as that scheme does (the plain product, or the plain sum over the size)."""
    renormalize: Reading | None = None
    top: int | None = None
    sizes: tuple[Size, ...] = ()
    budgets: dict[str, float] = {}
    """A limit for some columns, or for the `count` of picked gaps."""

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names that a gap needs a score for."""
        names = tuple(criterion.name for criterion in self.criteria)
        return names if self.per is None else (*names, self.per)


def may_be_cost(criterion: Criterion) -> bool:
    """Whether it counts as a benefit only because a table did not say."""
    return not criterion.cost and criterion.description.endswith(_UNSAID)


def with_doubt(criterion: Criterion, is_unsaid: bool) -> Criterion:
    """The criterion marked as one that may be a cost, or without that mark."""
    description = criterion.description
    if description.endswith(_UNSAID):
        description = description.removesuffix(_UNSAID).rstrip()
    description = f"{description} {_UNSAID}".lstrip() if is_unsaid else description
    return msgspec.structs.replace(criterion, description=description)


def amount_of(gap: Gap, column: str) -> float | None:
    """The gap's figure in a column of sizes or of scores."""
    return gap.sizes.get(column, gap.scores.get(column))


def middle_of(low: float, high: float) -> float:
    """To the 15 digits that a float holds, so that 0.1 to 0.2 gives 0.15."""
    return float(f"{low / 2 + high / 2:.15g}")


def range_of(gap: Gap, column: str) -> tuple[float, float] | None:
    """The ends of a figure that is a range. One that was since replaced, as by hand in the file, has none."""
    ends, amount = gap.ranges.get(column), amount_of(gap, column)
    if ends is None or amount is None:
        return None
    return ends if math.isclose(middle_of(*ends), amount, abs_tol=math.ulp(ends[1] - ends[0])) else None
