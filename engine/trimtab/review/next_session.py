"""The best next session: the gaps with the highest total that fit one session's budget and gates."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import msgspec

from trimtab.change.budget import SessionChange, fit_session, takes_dependents
from trimtab.change.plan.model import Change
from trimtab.change.plan.planner import lay_out, migration_load
from trimtab.change.score import height
from trimtab.ranking import phrases
from trimtab.ranking.board import Board, IntendedChange
from trimtab.ranking.live_ranks import LiveRanks
from trimtab.review.costs import GapCost, cost_of_changes
from trimtab.review.session_search import Bundles, GapGroup, Search
from trimtab.rules import Rules
from trimtab.stack.model import Stack
from trimtab.words import capitalized, count, listing

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_MOST_NAMED = 3


class NextSession(msgspec.Struct, frozen=True, kw_only=True):
    """`gaps` are ids, best first. `exact` is false only if the search stopped at its limit."""

    gaps: tuple[str, ...]
    total: float
    changes: tuple[IntendedChange, ...]
    summary: str
    exact: bool = True


def best_next_session(
    ranked: LiveRanks,
    costs: Mapping[str, GapCost],
    stack: Stack,
    progress: Callable[[int, int], None] | None = None,
) -> NextSession | None:
    """None when no ranked gap has an intended change. A total that is not above 0 adds nothing."""
    rules, gaps = ranked.rules, ranked.board.gaps
    totals = {gaps[at].id: ranked.totals[at] or 0.0 for at in ranked.order if gaps[at].id in costs}
    if not totals:
        return None
    ready = {
        gap: total
        for gap, total in totals.items()
        if total > 0 and not costs[gap].problem and not costs[gap].approval
    }

    def changes_of(chosen: Iterable[str]) -> tuple[IntendedChange, ...]:
        return together((change for gap in chosen for change in costs[gap].changes), rules)

    def fits(bundles: Bundles) -> bool:
        if not fit_session((change for bundle in bundles for change in bundle.load), rules).fits:
            return False
        if all(not bundle.leaving for bundle in bundles):
            return True
        return not cost_of_changes(changes_of(bundle.gaps[0] for bundle in bundles), stack, rules).problem

    fresh = {gap: total for gap, total in ready.items() if not costs[gap].begun}
    search = Search(fits, rules, lambda: progress and progress(0, 1)).run(
        _bundles(fresh, costs, stack, rules)
    )
    chosen, total = {gap for bundle in search.best for gap in bundle.gaps}, search.value
    for last in _last_sessions(ready, costs):
        if (value := sum(ready[gap] for gap in last)) > total:
            chosen, total = set(last), value
    picked = tuple(gap for gap in totals if gap in chosen)
    summary = _summary(ranked, costs, picked) + ("" if search.exact else _UNPROVEN)
    return NextSession(
        gaps=picked, total=total, changes=changes_of(picked), summary=summary, exact=search.exact
    )


_UNPROVEN = " The search stopped at review.search_limit, so there may be a better set."


def session_line(session: NextSession | None, board: Board) -> str:
    """The summary with the gaps' titles, for where their rows are not in view."""
    if session is None or not session.gaps:
        return session.summary if session else ""
    named = phrases.named(session.gaps, {gap.id: gap.name for gap in board.gaps})
    return f"{session.summary} The best next session is {named}."


def together(changes: Iterable[Change], rules: Rules) -> tuple[IntendedChange, ...]:
    """Several gaps' changes as one proposal. Edits to one asset are one edit, of the highest magnitude."""
    kept: dict[object, Change] = {}
    for change in sorted(changes, key=lambda change: (height(change.magnitude, rules), change.impact)):
        kept[change.asset, change.kind, change.successors] = change
    return tuple(
        IntendedChange(
            change.kind,
            change.asset,
            change.magnitude,
            _as_typed(change),
            change.direction,
            change.source,
            change.protocol == "at-once",
        )
        for change in kept.values()
        if change.kind != "replace-text"  # no gap intends one: its cost cannot be told without the files
    )


def _as_typed(change: Change) -> tuple[str, ...]:
    if change.kind == "move":
        return (change.new_folder,)
    return tuple(new.id if change.kind == "replace" else new.name for new in change.successors)


def _bundles(
    totals: Mapping[str, float], costs: Mapping[str, GapCost], stack: Stack, rules: Rules
) -> list[GapGroup]:
    @cache
    def load_of(change: Change) -> tuple[SessionChange, ...]:
        """Nothing if the change takes more than a session, whatever goes with it."""
        sessions = lay_out(stack, [change], rules)[0].sessions if change.asset in stack.by_id else ()
        if len(sessions) != 1:
            return ()
        moved = [step.asset for step in sessions[0].steps if step.action == "migrate"]
        dependents = frozenset((*moved, *stack.by_id[change.asset].dependents))
        brought = moved if takes_dependents(change.magnitude, change.gate, rules) else []
        own = SessionChange(change.asset, change.magnitude, change.gate, dependents)
        return own, *(migration_load(asset, rules) for asset in brought)

    alike: dict[object, list[str]] = {}
    for gap in totals:
        if all(map(load_of, changes := costs[gap].changes)):
            alike.setdefault(frozenset((load_of(c), c.kind, c.successors) for c in changes), []).append(gap)
    bundles = []
    for gaps in alike.values():
        changes = costs[gaps[0]].changes
        bundles.append(
            GapGroup(
                gaps=tuple(gaps),
                value=sum(totals[gap] for gap in gaps),
                load=tuple(session_change for change in changes for session_change in load_of(change)),
                edited=frozenset(change.asset for change in changes if not change.departs),
                leaving=frozenset(change.asset for change in changes if change.departs),
                plain=not any(c.departs or rules.magnitudes[c.magnitude].with_dependents for c in changes),
            )
        )
    return bundles


def _last_sessions(gaps: Iterable[str], costs: Mapping[str, GapCost]) -> list[list[str]]:
    """The gaps that each plan under way would close with its next session, which is laid out already."""
    by_plan: dict[str, list[str]] = {}
    for gap in gaps:
        if costs[gap].begun and costs[gap].sessions == 1:
            by_plan.setdefault(costs[gap].plan, []).append(gap)
    return list(by_plan.values())


def _summary(ranked: LiveRanks, costs: Mapping[str, GapCost], picked: Sequence[str]) -> str:
    gaps = ranked.board.gaps
    places = [at for at in ranked.order if gaps[at].id in picked]
    leaders = [at for at in ranked.order if ranked.ranks[at] == 1]
    ranks = [ranked.ranks[at] or 0 for at in places]
    if not picked:
        fitting = "no gap fits one session"
    elif len(picked) > _MOST_NAMED or ranks[-1] > len(_ORDINALS) or not ranked.tied.isdisjoint(places):
        fitting = f"{count(len(picked), 'gap fits', 'gaps fit')} today"
        if ranks[0] == 1 < ranks[-1]:
            fitting += ", first place among them"
        elif ranks[0] <= len(_ORDINALS):
            fitting += f", {'the best ' if ranks[0] < ranks[-1] else ''}in {_ORDINALS[ranks[0] - 1]} place"
    else:
        verb = {1: "place fits", 2: "both fit"}.get(len(picked), "all fit")
        fitting = f"{listing([_ORDINALS[rank - 1] for rank in ranks])} {verb} today"
    if len(leaders) > 1 or leaders[0] in places:
        return f"{capitalized(fitting)}."
    cost = costs.get(gaps[leaders[0]].id)
    if cost is None or cost.problem:
        first = "cannot be planned" if cost else "has no intended change"
    else:
        fits_alone = cost.sessions == 1 and not cost.approval
        first = "would fill the session for less" if fits_alone else f"costs {cost.price}"
    return f"First place {first}; {fitting}."
