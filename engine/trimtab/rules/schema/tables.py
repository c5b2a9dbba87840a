"""Rules for reading tables."""

from collections.abc import Iterator
from typing import Annotated

import msgspec

from trimtab.gap_fields import COLUMN_FIELDS
from trimtab.rules.schema.base import Family, Fault, NotNegative, Positive, PositiveCount, Section, Share

Words = tuple[str, ...]


class TableLimits(Section, frozen=True, kw_only=True):
    bytes: PositiveCount
    unpacked_bytes: PositiveCount
    line_characters: PositiveCount
    rows: PositiveCount
    columns: PositiveCount
    headings: PositiveCount
    cells: PositiveCount
    tables: PositiveCount
    depth: Annotated[int, msgspec.Meta(ge=1, le=200)]


class Headings(Section, frozen=True, kw_only=True):
    id: Words
    id_endings: Words
    title: Words
    numbering: Words
    weight: Words
    weight_too: Words
    criteria: Words
    not_criteria: Words
    groups: Words
    inner: Words
    outright: Words
    common_criteria: Words
    direction: Words
    scale: Words
    total: Words
    derived: Words
    rank: Words
    summary: Words
    subtotal: Words
    results: Words
    aside: Words
    sizes: Words
    maybe_needs: Words
    rationale: Words
    score: Words
    weighted: Words
    fields: dict[str, Words]


class Marks(Section, frozen=True, kw_only=True):
    cost: Words
    benefit: Words
    cost_like: Words
    not_cost_like: Words
    missing: Words
    incomplete: Words
    months: Words
    must: Words
    out: Words
    no: Words
    full_stars: str
    empty_stars: str
    units: Words
    hours: dict[str, Positive]
    multiples: dict[str, Positive]


class Scheme(Section, frozen=True, kw_only=True):
    signs: Words
    factors: dict[str, Words]
    inverse: Words
    divisor: Words
    subtotal: Words
    percent: Words
    words: dict[str, dict[str, float]]


class Schemes(Section, frozen=True, kw_only=True):
    RICE: Scheme
    ICE: Scheme
    WSJF: Scheme


class CostHeadings(Section, frozen=True, kw_only=True):
    headings: Words
    qualifiers: Words
    words: Words
    units: Words
    currencies: str


class TrackerHeadings(Section, frozen=True, kw_only=True):
    id: Words
    title: Words
    description: Words
    signs: Words
    status: Words
    closed: Words
    open: Words
    closing: Words
    estimates: Words
    seconds: Words
    counts_seconds: Words
    efforts: Words
    estimates_effort: Words
    blocked_by: Words
    counts: Words
    named: Words


class FormHeadings(Section, frozen=True, kw_only=True):
    timestamp: Words
    person: Words
    maybe_person: Words
    anonymous: Words
    ranking: Words
    scales: dict[str, Words]


class TrialHeadings(Section, frozen=True, kw_only=True):
    name: Words
    signs: Words
    year: Words
    yi: Words
    vi: Words
    se: Words
    ratio: Words
    logged: Words
    difference: Words
    interval: Words
    plainly_interval: Words
    low: Words
    high: Words
    level: Annotated[float, msgspec.Meta(gt=0.01, lt=0.9999)]
    any_effect: Words
    lopsided: Share
    tpos: Words
    tneg: Words
    cpos: Words
    cneg: Words
    ttotal: Words
    ctotal: Words


class TableRules(Family, frozen=True, kw_only=True):
    separators: tuple[Annotated[str, msgspec.Meta(min_length=1, max_length=1)], ...]
    encodings: Words
    other_encodings: Words
    sample_rows: Annotated[int, msgspec.Meta(ge=3)]
    score_share: Share
    range_ratio: Annotated[float, msgspec.Meta(gt=1)]
    total_tolerance: NotNegative
    limits: TableLimits
    headings: Headings
    marks: Marks
    score_words: dict[str, dict[str, float]]
    schemes: Schemes
    costs: CostHeadings
    trackers: TrackerHeadings
    forms: FormHeadings
    trials: TrialHeadings

    def faults(self) -> Iterator[Fault]:
        for name in (*self.encodings, *self.other_encodings):
            try:
                b"a".decode(name, "ignore")
            except (LookupError, ValueError):
                yield "encodings", f"{name} is not a text encoding", "Use a name such as cp1252."
        if not self.separators or set(self.separators) & set('"\r\n'):
            yield "separators", "these cannot separate cells", "Give at least one; no quote or line end."
        for field in set(self.headings.fields) - set(COLUMN_FIELDS):
            yield f"headings.fields.{field}", "a gap has no such field", f"Use {', '.join(COLUMN_FIELDS)}."
