"""What is said about a conversation's diff. Of a repository's own text it holds only names and paths."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from trimtab.change.impact import interface_parts
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.levels import severity_of
from trimtab.checks.rules.session_rules import session_fit
from trimtab.checks.rules.table import CHECK_RULES
from trimtab.rules import Rules
from trimtab.stack.model import Asset, Stack
from trimtab.words import count, listing, one_line

_PLAIN_NAME = re.compile(r"[\w.:@/-]{1,100}")
_NUMBER = re.compile(r" [\d,]+ ")
# A parser's complaint may repeat what it choked on.
_PARSER_DETAIL = re.compile(r"(?<=valid YAML|valid JSON|valid TOML) \(.*", re.DOTALL)


class HookMessage(NamedTuple):
    """A conversation hears each `key` once."""

    key: str
    text: str


class HookFault(NamedTuple):
    """`key` holds no line number, so that it survives edits above the fault."""

    key: str
    text: str
    fails: bool


def is_shared(asset: Asset, rules: Rules) -> bool:
    return rules.tiers[asset.tier].scope != "none"


def tier_key(asset: Asset) -> str:
    return f"tier {asset.id}"


def tier_notice(asset: Asset, stack: Stack, rules: Rules) -> HookMessage:
    callers = _names([stack.by_id[caller] for caller in asset.dependents], rules)
    called = f"{count(len(asset.dependents), 'asset calls', 'assets call')} {_name(asset, rules)}"
    frozen = listing(interface_parts(asset, rules)[0])
    text = (
        f"{called} ({asset.tier}){callers and ': '}{callers}. Frozen, since callers rely on them: {frozen}."
    )
    return HookMessage(tier_key(asset), text)


def faults(diff: Diff) -> list[HookFault]:
    """What newly dangles or no longer loads, as `check` finds it."""
    found = []
    for rule in (rule for rule in CHECK_RULES.values() if rule.breaks):
        severity = severity_of(rule.id, diff.rules)
        for finding in rule.in_stack(diff) if rule.in_stack and severity != "off" else ():
            (file, line), message = finding.place, _without_prose(finding.message, diff)
            # A dangling reference's message begins with the name; the rest changes with its target's fate.
            about = message.partition(" ")[0] if rule.id == "dangling-reference" else _NUMBER.sub("", message)
            text = f"{_cut(file, diff.rules)}:{line}: {_cut(message, diff.rules)}"
            found.append(HookFault(f"{file} {about}", text, severity == "error" and not finding.mild))
    return found


def fault_list(heading: str, found: Sequence[HookFault], rules: Rules) -> str:
    lines = list(dict.fromkeys(f"- {fault.text}" for fault in found))
    return "\n".join([heading, *capped(lines, rules)]) if lines else ""


def capped(lines: Sequence[str], rules: Rules) -> list[str]:
    most = rules.hook.lines
    return [*lines[:most], f"and {len(lines) - most:,} more"] if len(lines) > most else list(lines)


def budget_notice(diff: Diff) -> Iterator[HookMessage]:
    fit = session_fit(diff) if diff.rules.severity["over-budget"] != "off" else None
    if fit and fit.limit is not None and (not fit.fits or len(fit.counted) >= fit.limit):
        changed = _names([diff.by_id[asset].pair.asset for asset in fit.counted], diff.rules)
        text = (
            f"This conversation's budget is used up: you have changed {changed}, and it holds "
            f"{count(fit.limit, 'asset')} when the largest change is {fit.magnitude}. "
            "Mend what is broken, and leave changes to other assets for a new conversation."
        )
        yield HookMessage("budget", text)


def halts(diff: Diff, changes: Collection[ScoredChange]) -> Iterator[HookMessage]:
    """Those of the changes that need an approval and have none."""
    for change in changes if diff.rules.severity["stability-theater"] != "off" else ():
        if change.pair.old and diff.rules.gates[change.gate].approval and not change.approved_by:
            callers = count(len(change.pair.old.dependents), "asset calls", "assets call")
            text = (
                f"The change to {_name(change.pair.old, diff.rules)}, which {callers}, is {change.magnitude} "
                f"and reaches {change.gate}: it needs a person's consent."
            )
            yield HookMessage(f"halt {change.id}", text)


def overrun(diff: Diff, changes: Collection[ScoredChange]) -> Iterator[HookMessage]:
    """If one of the changes, which no plan has budgeted, is part of more than a conversation may hold."""
    fit = session_fit(diff) if diff.rules.severity["over-budget"] != "off" else None
    if fit and not fit.fits and any(change in diff.substantial and not change.step for change in changes):
        changed = _names([diff.by_id[asset].pair.asset for asset in fit.counted], diff.rules)
        yield HookMessage(
            "overrun", f"This edit exceeds the conversation's budget: {fit.reason} ({changed})."
        )


def _name(asset: Asset, rules: Rules) -> str:
    """A `name` key can hold whole sentences, which must not reach the agent as Trimtab's words."""
    return _cut(asset.name if _PLAIN_NAME.fullmatch(asset.name) else asset.id, rules)


def _names(assets: Sequence[Asset], rules: Rules) -> str:
    return listing([_name(asset, rules) for asset in assets], most=rules.hook.lines)


def _without_prose(message: str, diff: Diff) -> str:
    for asset in (*diff.after.stack.assets, *diff.before.stack.assets):
        for name in (asset.declared, asset.name, asset.namespace):
            if name and name in message and name not in asset.id and not _PLAIN_NAME.fullmatch(name):
                message = message.replace(name, f"the name in {asset.id}")
    return _PARSER_DETAIL.sub("", message)


def _cut(text: str, rules: Rules) -> str:
    most = rules.hook.line_characters
    return one_line(text if len(text) <= most else f"{text[:most]}…")
