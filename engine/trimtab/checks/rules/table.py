"""The check's rules, each stated once.

A new rule is a row here, its finder, and its entries under `[severity]` and `[check.titles]` in
`rules.toml`. A new level is a table under `[check.levels]` there.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.results import HELD
from trimtab.checks.rules import (
    asset_rules,
    context_rules,
    copy_rules,
    permission_rules,
    session_rules,
    stack_rules,
)
from trimtab.checks.rules.findings import SET_ASIDE, Fix, RecordFlags, RuleFinding, record_with
from trimtab.rules import Rules


@dataclass(frozen=True, kw_only=True)
class CheckRule:
    """One rule: its finders, each named by what it looks at, and its usual remedy."""

    id: str
    in_stack: Callable[[Diff], Iterable[RuleFinding]] | None = None
    in_change: Callable[[ScoredChange, Diff], Iterable[RuleFinding]] | None = None
    """Called for each changed asset that was there at the base."""
    in_session: Callable[[Diff], Iterable[RuleFinding]] | None = None
    advice: str
    fix: Fix | None = None
    """None where the finder works it out. If that gives none either, the finding's file is taken back."""
    advice_if_acceptable: str = ""
    """Only a rule that has this can be accepted by a record, and only while `check.acceptable` lists it."""
    breaks: bool = False
    """Whether a host would fail on what it finds. These are the worst, and a merge itself can cause them."""

    def title(self, rules: Rules) -> str:
        return rules.check.titles[self.id]


_SPLIT = "Split the diff into the sessions that a plan shows."
_SPLIT_OR_ACCEPT = (
    "Split the diff (trimtab plan shows how), or accept this with your own reason (--accept, --why)."
)

# Findings are reported for the stack, then for each change, then for the session; within each, in this order.
_ROWS = (
    CheckRule(
        id="dangling-reference",
        in_stack=stack_rules.dangling_references,
        advice=asset_rules.REWRITE_ADVICE,
        fix=record_with("--rewrite"),
        breaks=True,
    ),
    CheckRule(
        id="incoherent",
        in_stack=stack_rules.coherence_faults,
        advice=f"Put it right there. {SET_ASIDE}",
        breaks=True,
    ),
    CheckRule(
        id=HELD,
        in_stack=session_rules.holds,
        advice="Settle the objection with whoever made it. Then lift the hold, in your own name.",
    ),
    CheckRule(
        id="widened-permissions",
        in_stack=permission_rules.widened_permissions,
        advice=f"Narrow it again. {SET_ASIDE}",
        advice_if_acceptable="If it is meant, accept it with your own reason (--accept, --why).",
    ),
    CheckRule(
        id="drifted-copy",
        in_stack=copy_rules.drifted_copies,
        advice=f"Make the same edit in both, or make one a link to the other. {SET_ASIDE}",
    ),
    CheckRule(
        id="context-growth",
        in_stack=context_rules.context_growth,
        advice=f"Shorten descriptions, or leave a skill to people; trimtab health says which. {SET_ASIDE}",
    ),
    CheckRule(
        id="missing-record",
        in_change=asset_rules.missing_record,
        advice="Record the change; the record is drafted from the diff.",
        fix=RecordFlags(),
    ),
    CheckRule(
        id="cosmetic-creep",
        in_change=asset_rules.understated_magnitude,
        advice="Draft the record again. A lower magnitude stands only with --why and --approve.",
        fix=RecordFlags(),
    ),
    CheckRule(
        id="importance-tier",
        in_stack=stack_rules.tier_lowered_by_correction,
        in_change=asset_rules.tier_lowered_by_record,
        advice="Draft the record again, with the real tier.",
        fix=RecordFlags(),
    ),
    CheckRule(
        id="direction-inflation",
        in_change=asset_rules.unsourced_discount,
        advice="Cite the source with trimtab record --source, or withdraw the claim.",
    ),
    CheckRule(
        id="ecosystem-ignorance",
        in_change=asset_rules.no_outside_signal,
        advice="Say that it is internal on purpose (--internal), "
        "or cite a signal with --direction and --source.",
        fix=record_with("--internal"),
    ),
    CheckRule(
        id="stability-theater",
        in_change=asset_rules.unmet_gate,
        advice=f"{asset_rules.APPROVE}.",
        fix=record_with("--approve"),
    ),
    CheckRule(
        id="silent-interface-change",
        in_change=asset_rules.unchecked_dependents,
        advice="Update the dependents, or read them and record that they still fit (--checked).",
        fix=record_with("--checked", "all"),
    ),
    CheckRule(
        id=asset_rules.DEPRECATION_SKIP,
        in_change=asset_rules.skipped_deprecation,
        advice=asset_rules.REWRITE_ADVICE,
        fix=record_with("--rewrite"),
    ),
    CheckRule(
        id="skill-sprawl",
        in_stack=stack_rules.too_many_skills,
        advice=f"Merge or retire as many others; trimtab health lists candidates. {SET_ASIDE}",
    ),
    CheckRule(
        id="description",
        in_stack=stack_rules.weak_descriptions,
        advice=f"Reword the description. {SET_ASIDE}",
    ),
    CheckRule(
        id="over-budget",
        in_session=session_rules.over_budget,
        advice=_SPLIT,
        advice_if_acceptable=_SPLIT_OR_ACCEPT,
    ),
    CheckRule(
        id="big-bang",
        in_session=session_rules.too_many_at_once,
        advice=_SPLIT,
        advice_if_acceptable=_SPLIT_OR_ACCEPT,
    ),
)

CHECK_RULES = {rule.id: rule for rule in _ROWS}
