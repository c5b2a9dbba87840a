"""Change one of the team's rules, and see first what the change moves."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import msgspec

from trimtab.api.perturb import stability_of
from trimtab.app_model.open_folder import OpenFolder
from trimtab.app_model.state import DocumentEdit, State
from trimtab.change.score import default_direction, score
from trimtab.errors import CancelledError, InputError, TrimtabError
from trimtab.ranking.phrases import correlation, named
from trimtab.rules import Rule, Rules, load_rules
from trimtab.rules.comments import comments_on
from trimtab.rules.layers import PACKAGED
from trimtab.rules.layers import TEAM_RULES as TEAM_FILE
from trimtab.storage.team_rules import EMPTY, NAME, TEAM_RULES, with_rule
from trimtab.toml_files import parse_toml
from trimtab.words import count, listing

if TYPE_CHECKING:
    from trimtab.stack.model import Stack

__all__ = [
    "PACKAGED",
    "TEAM_FILE",
    "RuleChange",
    "comments_on",
    "default_of",
    "effects",
    "propose",
    "typed_form",
]

_NAMES_SHOWN = 4


class RuleChange(msgspec.Struct, frozen=True):
    """A checked change to the team's file, and the rules that it would put in force."""

    key: str
    put: DocumentEdit
    rules: Rules


def first_file() -> DocumentEdit:
    """A team's file that changes nothing yet, to be opened in an editor."""
    return TEAM_RULES.put(NAME, EMPTY)


def default_of(key: str) -> Rule | None:
    return load_rules().listed.get(key)


def typed_form(rule: Rule) -> str:
    """The value as a person would type it: text needs no quotes."""
    import tomlkit

    if isinstance(rule.value, list) and any(isinstance(item, dict) for item in rule.value):
        array = tomlkit.array()
        array.extend(rule.value)
        return array.as_string()
    return rule.value if isinstance(rule.value, str) else rule.shown


def propose(open_folder: OpenFolder, key: str, typed: str | None) -> RuleChange:
    """The team's file with this rule set, or left to its default if nothing is typed."""
    state = open_folder.state
    if state.rules_problem:
        raise InputError("The rules file must be mended first", remedy=str(state.rules_problem))
    current = state.rules.listed.get(key)
    if current and current.source not in (PACKAGED, TEAM_FILE):
        raise InputError(
            f"{current.source} sets this rule, and outranks the team's", remedy="Change it there."
        )
    value = None if typed is None else _value(typed, current)
    text = with_rule(state.get(TEAM_RULES, NAME), state.rules.path_of(key), value)
    try:
        rules = open_folder.rules_with(text.text.encode())
    except InputError as error:
        raise InputError(error.cause, place="value", remedy=error.remedy) from None
    return RuleChange(key, TEAM_RULES.put(NAME, text), rules)


def _value(typed: str, current: Rule | None) -> Any:
    if current and isinstance(current.value, str):
        return typed
    try:
        return parse_toml(f"value = {typed}".encode(), "")["value"]
    except ValueError:
        like = (
            f"Write it like the present one: {typed_form(current):.60}" if current else "Put text in quotes."
        )
        raise InputError(f"{typed or 'nothing'} is not a value", place="value", remedy=like) from None


def effects(state: State, rules: Rules, progress: Callable[[int, int], None] | None = None) -> list[str]:
    """In sentences, the verdict, tiers and gates that these rules would move here."""
    from trimtab.api.scan import scan  # loads the scanner

    found = list(_on_board(state, rules))
    try:
        before, after = (scan(state.root, rules=other, progress=progress) for other in (state.rules, rules))
    except CancelledError:
        raise
    except TrimtabError:
        return found
    return [*found, *_on_tiers(before, after), *_on_gates(before, after, state.rules, rules)]


def _on_board(state: State, rules: Rules) -> Iterator[str]:
    with suppress(InputError):
        old, new = stability_of(state.board, state.rules), stability_of(state.board, rules)
        facts: dict[str, Callable[[Any], str]] = {
            "The verdict": lambda r: f"{r.verdict.label} (agreement τ {correlation(r.min_kendall_tau)})",
            "The leader": lambda r: named(r.leaders, r.titles),
            "Safe to pick": lambda r: named(r.shortlist.safe, r.titles) or "none",
        }
        for label, fact in facts.items():
            if fact(old) != fact(new):
                yield f"{label}: {fact(old)} → {fact(new)}"


def _on_tiers(before: "Stack", after: "Stack") -> Iterator[str]:
    tiers = {asset.id: asset.tier for asset in before.assets}
    moves: dict[tuple[str, str], list[str]] = {}
    for asset in after.assets:
        if tiers.get(asset.id, asset.tier) != asset.tier:
            moves.setdefault((tiers[asset.id], asset.tier), []).append(asset.name)
    if len(before.assets) != len(after.assets):
        yield f"The scan finds {count(len(after.assets), 'asset')}, not {len(before.assets):,}"
    for (old, new), names in sorted(moves.items(), reverse=True):
        yield f"Tier {old} → {new}: {listing(names, most=_NAMES_SHOWN)}"


def _on_gates(before: "Stack", after: "Stack", old_rules: Rules, rules: Rules) -> Iterator[str]:
    """Every change that could be made to an asset, by magnitude and by direction."""
    dependents = {asset.id: len(asset.dependents) for asset in before.assets}
    pairs = [
        (asset.name, dependents[asset.id], len(asset.dependents))
        for asset in after.assets
        if asset.id in dependents
    ]
    usual = default_direction(rules)
    moved = [
        name
        for name, direction in rules.directions.items()
        if old_rules.directions.get(name, direction) != direction
    ]
    for magnitude in filter(rules.magnitudes.__contains__, old_rules.magnitudes):
        for direction in moved or [usual]:
            gates = {
                counts: tuple(
                    score(n, magnitude, in_force, direction=direction, source="cited").gate
                    for n, in_force in zip(counts, (old_rules, rules), strict=True)
                )
                for counts in {pair[1:] for pair in pairs}
            }
            for old, new in sorted(set(gates.values())):
                if old != new:
                    names = listing([p[0] for p in pairs if gates[p[1:]] == (old, new)], most=_NAMES_SHOWN)
                    kind = magnitude if direction == usual else f"{direction} {magnitude}"
                    yield f"Gate {old} → {new}: a change ({kind}) to {names}"
