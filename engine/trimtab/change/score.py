"""Impact = certain dependents × magnitude × direction, in decimal arithmetic, and its gate."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

import msgspec

from trimtab.errors import InputError, RulesError
from trimtab.rules import Rule, Rules
from trimtab.words import one_line, suggestion


class Score(msgspec.Struct, frozen=True, kw_only=True):
    """A change's arithmetic. `direction` and `multiplier` are as applied: None and 1 if it is cosmetic."""

    dependents: int
    magnitude: str
    value: Decimal
    base_impact: Decimal
    direction: str | None
    multiplier: Decimal
    source: str
    effective_impact: Decimal
    gate: str
    unsourced: str = ""
    """The discount that was claimed without a source, and so not given."""
    notes: tuple[str, ...] = ()

    @property
    def arithmetic(self) -> str:
        """`5 × 0.9 structural × 0.7 vendor-aligned = 3.15`."""
        factors = [f"{self.dependents:,}", f"{shown(self.value)} {self.magnitude}"]
        if self.direction is not None:
            factors.append(f"{shown(self.multiplier)} {self.direction}")
        return f"{' × '.join(factors)} = {shown(self.effective_impact)}"


def shown(number: Decimal) -> str:
    """A decimal with no trailing zeros but the first: 3.0, 4.5, 3.15."""
    text = f"{number.normalize():f}"
    return text if "." in text else f"{text}.0"


def score(
    dependents: int, magnitude: str, rules: Rules, *, direction: str | None = None, source: str | None = None
) -> Score:
    """Score a change to an asset with this many certain dependents."""
    magnitude = magnitude_named(magnitude, rules)
    claimed = direction_named(direction, rules)
    cited = one_line(source or "").strip()
    value = Decimal(str(rules.magnitudes[magnitude].value))
    applied: str | None = claimed
    unsourced, notes = "", []
    if is_cosmetic(magnitude, rules):
        applied = None
        if claimed != default_direction(rules):
            notes.append(f"A {magnitude} change has no direction, so {claimed} was not applied.")
    elif is_discount(claimed, rules) and cited.casefold() in ("", rules.plans.no_source.casefold()):
        applied, unsourced = default_direction(rules), claimed
        notes.append(f"{claimed} needs a cited source, so the change is scored as {applied}. Give --source.")
    multiplier = Decimal(1) if applied is None else Decimal(str(rules.directions[applied].multiplier))
    base = dependents * value
    effective = base * multiplier
    return Score(
        dependents=dependents,
        magnitude=magnitude,
        value=value,
        base_impact=Decimal(shown(base)),
        direction=applied,
        multiplier=multiplier,
        source=cited,
        effective_impact=Decimal(shown(effective)),
        gate=next(iter(rules.gates)) if applied is None else rules.band("gates", effective).name,
        unsourced=unsourced,
        notes=tuple(notes),
    )


def rules_behind(scored: Score, rules: Rules) -> tuple[Rule, ...]:
    """The rules that gave a score, for its explanation."""
    magnitude = rules.rule(f"magnitudes.{scored.magnitude}.value")
    if scored.direction is None:
        return magnitude, rules.rule("plans.cosmetic")
    direction = rules.rule(f"directions.{scored.direction}.multiplier")
    return magnitude, direction, *rules.band_named("gates", scored.gate).rules


def magnitude_named(name: str, rules: Rules) -> str:
    """A magnitude as the rules spell it; an unknown one is refused with the nearest."""
    return _named(name, rules.magnitudes, "a magnitude")


def direction_named(name: str | None, rules: Rules) -> str:
    return _named(name, rules.directions, "a direction") if name else default_direction(rules)


def _named(name: str, choices: Mapping[str, object], what: str) -> str:
    if name in choices:
        return name
    for choice in choices:
        if choice.casefold() == name.strip().casefold():
            return choice
    raise InputError(f"{name or 'an empty name'} is not {what}", remedy=suggestion(name, choices))


def _chosen(key: str, name: str, choices: Mapping[str, object], rules: Rules) -> str:
    """The value of a rule that names an entry of another table."""
    if name not in choices:
        file = rules.rule(key).source
        raise RulesError(f"there is no {name}", file=file, place=key, remedy=suggestion(name, choices))
    return name


def default_direction(rules: Rules) -> str:
    return _chosen("plans.default_direction", rules.plans.default_direction, rules.directions, rules)


def interface_magnitude(rules: Rules) -> str:
    """The least magnitude of a change of interface or identity."""
    return _chosen("plans.interface_magnitude", rules.plans.interface_magnitude, rules.magnitudes, rules)


def migration_magnitude(rules: Rules) -> str:
    """What moving one dependent counts as."""
    return _chosen("plans.migration_magnitude", rules.plans.migration_magnitude, rules.magnitudes, rules)


def is_cosmetic(magnitude: str, rules: Rules) -> bool:
    return magnitude in rules.plans.cosmetic


def is_discount(direction: str, rules: Rules) -> bool:
    return rules.directions[direction].multiplier < rules.directions[default_direction(rules)].multiplier


def changes_interface(magnitude: str, rules: Rules) -> bool:
    return height(magnitude, rules) >= height(interface_magnitude(rules), rules)


def height(magnitude: str, rules: Rules) -> float:
    """What magnitudes are compared by."""
    return rules.magnitudes[magnitude].value


def highest(magnitudes: Iterable[str], rules: Rules) -> str:
    """The highest of some magnitudes; of none, the lowest that there is."""
    return max(magnitudes, key=lambda name: height(name, rules), default=next(iter(rules.magnitudes)))


def strictest(gates: Iterable[str], rules: Rules) -> str:
    """The strictest of some gates; of none, the mildest that there is."""
    order = list(rules.gates)
    return max(gates, key=order.index, default=order[0])


def gates_from(bound: str, rules: Rules) -> list[str]:
    """A gate and the stricter ones, as `--fail-on` asks; for `never`, none."""
    order = [*rules.gates, "never"]
    return order[order.index(_named(bound, dict.fromkeys(order), "a gate")) : -1]
