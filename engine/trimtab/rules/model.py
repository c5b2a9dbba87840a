"""The rules in force, each with its source, and the one band look-up."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Protocol

import msgspec

from trimtab.errors import InputError
from trimtab.rules.schema import app, change, pairwise, ranking, review, stack, studies, tables
from trimtab.rules.schema.base import Band, Section
from trimtab.rules.schema.check import CheckRules, Severity
from trimtab.rules.schema.health import AlignmentRules, HealthRules, RegistryStatus
from trimtab.rules.schema.hooks import HookRules, InitRules
from trimtab.rules.schema.reports import ReportRules
from trimtab.words import figure, suggestion


class Rule(msgspec.Struct, frozen=True):
    """One value, its dotted key, and the file that set it."""

    key: str
    value: Any
    source: str

    def __str__(self) -> str:
        return f"{self.key} = {self.shown} ({self.source})"

    @property
    def shown(self) -> str:
        """The value as it is written in a rules file."""
        return msgspec.json.format(msgspec.json.encode(self.value), indent=0).decode()


class BandMatch(msgspec.Struct, frozen=True):
    """The band that a value falls in, and why: `rule` begins it and `until` begins the next."""

    name: str
    label: str
    index: int
    rule: Rule | None
    until: Rule | None

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in (self.rule, self.until) if rule)

    @property
    def span(self) -> str:
        """The band's extent in words, such as `above 3, up to 6`."""
        parts = []
        if self.rule:
            parts.append(f"{self.rule.key.rpartition('.')[2]} {figure(self.rule.value)}")
        if self.until:
            parts.append(
                f"{'up to' if self.until.key.endswith('.above') else 'below'} {figure(self.until.value)}"
            )
        return ", ".join(parts)


class Exact(Protocol):
    """A value that compares exactly with a fraction, such as τ kept as pair counts."""

    def __ge__(self, bound: Fraction, /) -> bool: ...
    def __gt__(self, bound: Fraction, /) -> bool: ...


@lru_cache(maxsize=256, typed=True)
def exact(value: float | Decimal) -> Fraction:
    """The number that a person wrote: 0.8 is 4/5, not the nearest binary fraction."""
    return Fraction(str(value))


def band_index(bands: Mapping[str, Band], value: float | Decimal | Exact) -> int:
    """Which of these bands, lowest first, holds the value."""
    measured = exact(value) if isinstance(value, int | float | Decimal) else value
    found = 0
    for index, band in enumerate(bands.values()):
        if (band.start is not None and measured >= exact(band.start)) or (
            band.above is not None and measured > exact(band.above)
        ):
            found = index
    return found


class RuleValues(Section, frozen=True, kw_only=True):
    """The top-level tables of a rules file. Bands are held lowest first, magnitudes by rising value."""

    board: ranking.BoardRules
    scoring: ranking.ScoringRules
    perturbation: ranking.PerturbationRules
    pick: ranking.PickRules
    verdicts: dict[str, ranking.VerdictBand]
    pairwise: pairwise.PairwiseRules
    studies: studies.StudyRules
    tables: tables.TableRules
    scan: stack.ScanRules
    tiers: dict[str, stack.Tier]
    magnitudes: dict[str, change.Magnitude]
    directions: dict[str, change.Direction]
    gates: dict[str, change.Gate]
    plans: change.PlanRules
    occurrences: change.OccurrenceRules
    check: CheckRules
    severity: dict[str, Severity]
    init: InitRules
    hook: HookRules
    registry: dict[str, RegistryStatus]
    health: HealthRules
    alignment: AlignmentRules
    review: review.ReviewRules
    reports: ReportRules
    workspace: app.WorkspaceRules


class Rules(RuleValues, frozen=True, kw_only=True):
    """The rules in force. Get them from `load_rules`; the other attributes follow the keys of `rules.toml`.

    Attributes
    ----------
    listed
        Every rule by its dotted key, with its value and the file that set it.
    """

    listed: dict[str, Rule]
    _paths: dict[str, tuple[str, ...]]

    def __repr__(self) -> str:
        return f"<Rules from {', '.join(self.files)}>"

    @property
    def files(self) -> tuple[str, ...]:
        """The layers that set at least one value."""
        return tuple(dict.fromkeys(rule.source for rule in self.listed.values()))

    def rule(self, key: str) -> Rule:
        """One value with its source, for an explanation."""
        if key not in self.listed:
            raise InputError(f"there is no rule {key}", remedy=suggestion(key, self.listed))
        return self.listed[key]

    def path_of(self, key: str) -> tuple[str, ...]:
        """A dotted key's parts. A part may hold a dot itself, as a file's name does."""
        return self._paths.get(key) or tuple(key.split("."))

    def band(self, family: str, value: float | Decimal | Exact) -> BandMatch:
        """The band of a family (`verdicts`, `tiers`, `gates`, ...) that holds the value."""
        bands = self._bands(family)
        return self.band_named(family, list(bands)[band_index(bands, value)])

    def band_named(self, family: str, name: str) -> BandMatch:
        """A band by its name, with the rules that bound it."""
        bands = self._bands(family)
        if name not in bands:
            raise InputError(f"{family} has no band called {name}", remedy=suggestion(name, bands))
        names = list(bands)
        index = names.index(name)
        until = self._beginning(family, names[index + 1]) if index + 1 < len(names) else None
        return BandMatch(name, bands[name].label, index, self._beginning(family, name), until)

    def _bands(self, family: str) -> Mapping[str, Band]:
        found: Any = self
        for part in family.split("."):
            found = getattr(found, part)
        bands: Mapping[str, Band] = found
        return bands

    def _beginning(self, family: str, name: str) -> Rule | None:
        return self.listed.get(f"{family}.{name}.from") or self.listed.get(f"{family}.{name}.above")
