"""Turn changes into steps, order them, and pack them into sessions."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

import msgspec

from trimtab.change.budget import SessionChange, budget_of, takes_dependents
from trimtab.change.plan.model import Action, Change, Plan, Session, Step
from trimtab.change.plan.order import Order, order_of
from trimtab.change.plan.pack import WorkItem, pack
from trimtab.change.score import migration_magnitude, strictest
from trimtab.rules import Rules
from trimtab.stack.model import Stack

_OPENING, _MIGRATION, _CLOSING = range(3)


class _Work(msgspec.Struct, frozen=True):
    phase: int
    steps: tuple[Step, ...]
    load: tuple[SessionChange, ...]


def lay_out(stack: Stack, changes: Sequence[Change], rules: Rules) -> tuple[Plan, list[str]]:
    """The plan for these changes, with notes. It reads no file, so it is cheap enough for a live column."""
    by_asset = {change.asset: change for change in changes}
    merges = [
        (change.asset, successor.id)
        for change in changes
        for successor in change.successors
        if successor.id in by_asset
    ]
    order = order_of(stack, by_asset, merges)
    ordered = [by_asset[asset] for group in order.groups for asset in group]
    if ordered[0].texts:
        named = () if ordered[0].shares_session else order.cycles
        return Plan(changes=tuple(ordered), sessions=text_sessions(ordered, rules), cycles=named), []
    works: dict[str, list[_Work]] = {}
    cycles = list(order.cycles)
    for change in ordered:
        moving = order_of(stack, () if change.protocol == "alone" else movers(stack, change))
        earlier = {asset: by_asset[asset] for asset in works}
        dependents = as_left((asset for group in moving.groups for asset in group), earlier)
        works[change.asset] = list(_work_for(change, dependents, stack, rules))
        if not change.shares_session:
            cycles += [
                cycle for cycle in moving.cycles if not any(set(cycle) <= set(other) for other in cycles)
            ]
    pieces = sorted(_pieces(order, works, by_asset), key=lambda pair: pair[0].phase)
    packing = pack([piece for _, piece in pieces], rules)
    sessions = tuple(
        Session(steps=tuple(step for index in indices for step in pieces[index][0].steps))
        for indices in packing.sessions
    )
    notes = [] if packing.fewest else [_UNPROVEN]
    return Plan(
        changes=tuple(ordered), sessions=_copies_joined(sessions, by_asset), cycles=tuple(cycles)
    ), notes


def text_sessions(changes: Sequence[Change], rules: Rules) -> tuple[Session, ...]:
    """Replacements all weigh the same, so full sessions in their order are the fewest."""
    first, steps = changes[0], [Step(action="change", asset=change.asset) for change in changes]
    size = (None if first.shares_session else budget_of(first.magnitude, rules)) or len(steps)
    return tuple(Session(steps=tuple(steps[at : at + size])) for at in range(0, len(steps), size))


def _copies_joined(sessions: Sequence[Session], changes: Mapping[str, Change]) -> tuple[Session, ...]:
    """An asset's copies change at once in one session: the last that any of them has."""

    def group(step: Step) -> Hashable:
        change = changes[step.subject]
        alike = change.kind, change.name, tuple(successor.name for successor in change.successors)
        return alike if change.protocol == "at-once" and change.departs else None

    last = {group(step): index for index, session in enumerate(sessions) for step in session.steps}
    steps: list[list[Step]] = [[] for _ in sessions]
    for index, session in enumerate(sessions):
        for step in session.steps:
            steps[last[group(step)] if group(step) else index].append(step)
    return tuple(Session(steps=tuple(some)) for some in steps if some)


_UNPROVEN = "The search for a shorter plan stopped at plans.search_limit, so there may be one."


def gate_of(plan: Plan, rules: Rules) -> str:
    """The strictest gate of a plan's changes."""
    return strictest((change.gate for change in plan.changes), rules)


def movers(stack: Stack, change: Change) -> set[str]:
    """The dependents to migrate.

    Registries follow the asset without a step, and a deprecated asset moves as one with its successor.
    After a move that keeps the name and the namespace, only a path has to follow.
    """
    old, new = stack.by_id[change.asset], change.successor
    same = change.kind == "move" and new and (new.name, new.namespace) == (old.name, old.namespace)
    sources = {
        reference.source
        for reference in stack.references_to(change.asset)
        if reference.certainty == "certain" and (reference.origin == "path" or not same)
    }
    sources -= {successor.id for successor in change.successors}
    sources -= {id for source in sources for id in stack.by_id[source].successors}
    return {id for id in sources if stack.by_id[id].kind != "registry"}


def as_left(assets: Iterable[str], earlier: Mapping[str, Change]) -> list[str]:
    """Assets under the ids that the `earlier` changes leave them with, without those that will be gone."""
    found = []
    for asset in assets:
        gone = earlier.get(asset)
        if gone is None or not gone.departs:
            found.append(asset)
        elif gone.is_copied:
            found.append(gone.successors[0].id)
    return found


def migration_load(asset: str, rules: Rules) -> SessionChange:
    """What moving one dependent weighs. Its own gate is met by its being a plan's step."""
    return SessionChange(asset, migration_magnitude(rules), strictest((), rules))


def _work_for(change: Change, dependents: list[str], stack: Stack, rules: Rules) -> Iterator[_Work]:
    def steps(*actions: Action) -> tuple[Step, ...]:
        return tuple(Step(action=action, asset=change.asset) for action in actions)

    direct = frozenset((*dependents, *stack.by_id[change.asset].dependents))
    own = (SessionChange(change.asset, change.magnitude, change.gate, direct),)
    migrations = tuple(Step(action="migrate", asset=dependent, of=change.asset) for dependent in dependents)
    opening, closing = steps("change"), steps()
    noticed = change.departs and change.protocol != "at-once" and rules.tiers[change.tier].deprecation
    if change.protocol == "stepwise" or noticed:
        opening, closing = steps("mark", "bridge"), steps("verify", "remove")
    elif change.departs:
        opening, closing = steps("bridge") if change.successors else (), steps("verify", "remove")

    if change.protocol == "alone":
        yield _Work(_OPENING, opening, own)
    elif change.shares_session:
        brought = dependents if takes_dependents(change.magnitude, change.gate, rules) else []
        load = (*own, *(migration_load(dependent, rules) for dependent in brought))
        yield _Work(_OPENING, (*opening, *migrations, *closing), load)
    else:
        yield _Work(_OPENING, opening, own)
        for step in migrations:
            yield _Work(_MIGRATION, (step,), (migration_load(step.asset, rules),))
        if closing:
            yield _Work(_CLOSING, closing, own)


def _pieces(
    order: Order, works: Mapping[str, list[_Work]], changes: Mapping[str, Change]
) -> Iterator[tuple[_Work, WorkItem]]:
    def last_stage(asset: str) -> Hashable:
        return asset, works[asset][-1].phase

    for number, (group, after) in enumerate(zip(order.groups, order.after, strict=True)):
        outside = {last_stage(asset) for index in after for asset in order.groups[index]}
        for place, asset in enumerate(group):
            # Within a cycle only plain edits may swap places: the others' steps name each other's successors.
            plain = changes[asset].protocol == "alone"
            inside = {
                last_stage(earlier)
                for earlier in group[:place]
                if not (plain and changes[earlier].protocol == "alone")
            }
            phases = sorted({work.phase for work in works[asset]})
            for work in works[asset]:
                piece = WorkItem(
                    load=work.load,
                    stage=(asset, work.phase),
                    follows=frozenset(outside | inside),
                    waits_for=frozenset((asset, phase) for phase in phases if phase < work.phase),
                    cycle=number if len(group) > 1 else None,
                )
                yield work, piece
