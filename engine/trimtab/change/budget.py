"""Whether a set of changes fits one session, and if not, why."""

from collections.abc import Iterable

import msgspec

from trimtab.change.score import height, highest, is_cosmetic, migration_magnitude
from trimtab.rules import Rule, Rules
from trimtab.words import count


class SessionChange(msgspec.Struct, frozen=True):
    """A change to an existing asset. New assets, and registry entries that follow one, are left out."""

    asset: str
    magnitude: str
    gate: str
    dependents: frozenset[str] = frozenset()


class SessionFit(msgspec.Struct, frozen=True, kw_only=True):
    """`counted` assets use the budget; those in the `allowance` follow a structural change for free."""

    fits: bool
    magnitude: str
    limit: int | None
    counted: tuple[str, ...]
    allowance: tuple[str, ...]
    reason: str
    rule: Rule


def budget_of(magnitude: str, rules: Rules) -> int | None:
    """How many assets a session of this magnitude may change; None is any number."""
    budget = rules.magnitudes[magnitude].budget
    return None if budget == "any" else budget


def takes_dependents(magnitude: str, gate: str, rules: Rules) -> bool:
    """Whether an asset's direct dependents may change in its session. The gate outranks the budget."""
    return rules.magnitudes[magnitude].with_dependents and not rules.gates[gate].stepwise


def fit_session(changes: Iterable[SessionChange], rules: Rules) -> SessionFit:
    """Hold changes to one session's budget. An asset counts once, by its highest change."""
    by_asset = {
        change.asset: change for change in sorted(changes, key=lambda change: height(change.magnitude, rules))
    }
    every = sorted(by_asset.values(), key=lambda change: change.asset)
    real = [change for change in every if not is_cosmetic(change.magnitude, rules)]
    slight = [change for change in every if is_cosmetic(change.magnitude, rules)]
    held = real or slight
    magnitude = highest((change.magnitude for change in held), rules)
    leaders = [change for change in held if change.magnitude == magnitude]
    followers = {
        dependent
        for leader in leaders
        if takes_dependents(magnitude, leader.gate, rules)
        for dependent in leader.dependents
    } - {leader.asset for leader in leaders}
    ceiling = height(migration_magnitude(rules), rules)
    free = {
        change.asset
        for change in held
        if change.asset in followers and height(change.magnitude, rules) <= ceiling
    }
    counted = tuple(change.asset for change in held if change.asset not in free)
    limit = budget_of(magnitude, rules)
    reason = ""
    if limit is not None and len(counted) > limit:
        reason = f"a session whose highest change is {magnitude} holds {count(limit, 'asset')}"
        if any(takes_dependents(magnitude, leader.gate, rules) for leader in leaders):
            reason += f" and its direct dependents, but this one has {len(counted):,} that count"
        elif rules.magnitudes[magnitude].with_dependents:
            reason += f" at the gate {leaders[0].gate}, without its dependents, but this one changes"
            reason += f" {len(counted):,}"
        else:
            reason += f", but this one changes {len(counted):,}"
    elif magnitude in rules.plans.alone and (others := len(every) - len(leaders) - len(free)):
        reason = f"a {magnitude} change is alone in its session, but this one changes {others:,} more"
    elif real and slight and not (beside := fit_session(slight, rules)).fits:
        return beside
    return SessionFit(
        fits=not reason,
        magnitude=magnitude,
        limit=limit,
        counted=counted,
        allowance=tuple(sorted(free)),
        reason=reason,
        rule=rules.rule(f"magnitudes.{magnitude}.budget"),
    )
