"""What a plan's approval holds of the steps that people make by hand.

Given after a step's edit, it holds that content. Given before, it holds the asset as it was, and covers one
edit that keeps most of it. The step's checkpoint then holds the result.
"""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.change.plan.model import Plan
from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.checks.changes.content_hash import content_hash, has_content, word_count
from trimtab.checks.changes.versions import Version
from trimtab.rules import Rules
from trimtab.stack.model import Asset
from trimtab.words import listing

if TYPE_CHECKING:  # it loads the search for old names, which most checks and hooks do without
    from trimtab.change.plan.progress import Progress

_NAMED = 3
_UNEDITED = "unedited "
"""Begins what is held of an asset whose edit is yet to come: its count of words, then its hash."""


def approved_content(progress: "Progress", rules: Rules) -> dict[str, str]:
    """What an approval that is given now holds."""
    return {asset: _held(asset, progress, rules) for asset in sorted(_gated(progress.plan, rules))}


def after_session(before: "Progress", after: "Progress", index: int, rules: Rules) -> Plan:
    """The plan once a session has passed. Trimtab's own edits in it void no approval."""
    plan = after.plan
    if not plan.approved_by:
        return plan
    own = {step.asset for step in plan.sessions[index].steps if step.action != "migrate"}
    side = Version(before.tree, before.stack)
    untouched = {
        asset
        for asset, stored in plan.approved_content.items()
        if has_content(_hash_in(stored), side.stack.by_id.get(asset), side, rules)
    }
    renewed = {asset: _held(asset, after, rules) for asset in sorted(_gated(plan, rules) & (own | untouched))}
    return replace(plan, approved_content=plan.approved_content | renewed)


def void_approval(progress: "Progress", index: int, name: str, rules: Rules) -> str:
    """Why a session cannot go on, if one of its assets has changed since it was approved."""
    held, side = progress.plan.approved_content, Version(progress.tree, progress.stack)
    voided = {
        step.asset
        for step in progress.plan.sessions[index].steps
        if (stored := held.get(step.asset))
        and step.action != "migrate"
        and (step.action == "change" or is_unedited(stored))
        and not _stands(stored, side.stack.by_id.get(step.asset), side, rules)
    }
    if not voided:
        return ""
    return (
        f"The approval is void: {listing(sorted(voided), most=_NAMED)} changed by more than it covers. "
        f"Read the change, then run: trimtab approve {name}"
    )


def covers(
    plan: Plan, earlier: Plan | None, pair: AssetPair, before: Version, after: Version, rules: Rules
) -> bool:
    """Whether a plan's approval covers a diff's edit by hand. `earlier` is that plan at the base."""
    stored = plan.approved_content.get(pair.asset.id)
    if not stored:
        return True
    waited = is_unedited(stored) and earlier and earlier.approved_content.get(pair.asset.id) == stored
    if waited and not has_content(_hash_in(stored), pair.old, before, rules):
        return False  # the one edit was made in an earlier diff
    return _stands(stored, pair.new, after, rules)


def is_unedited(stored: str) -> bool:
    return stored.startswith(_UNEDITED)


def _hash_in(stored: str) -> str:
    return stored.split(" ", 2)[-1] if is_unedited(stored) else stored


def _stands(stored: str, asset: Asset | None, side: Version, rules: Rules) -> bool:
    if not is_unedited(stored):
        return has_content(stored, asset, side, rules)
    words = stored.split(" ")[1]
    return words.isdecimal() and word_count(asset, side, rules) >= int(words) * rules.check.approval_keeps


def _gated(plan: Plan, rules: Rules) -> set[str]:
    return {
        change.asset
        for change in plan.changes
        if change.kind == "change" and rules.gates[change.gate].approval
    }


def _held(asset_id: str, progress: "Progress", rules: Rules) -> str:
    side = Version(progress.tree, progress.stack)
    asset = side.stack.by_id.get(asset_id)
    content = content_hash(asset, side, rules)
    if not _awaits_edit(asset_id, progress):
        return content
    return f"{_UNEDITED}{word_count(asset, side, rules)} {content}"


def _awaits_edit(asset: str, progress: "Progress") -> bool:
    """Whether a person's edit of it is the next that is due: its first, or that of the next session."""
    outcomes = [session.checkpoint for session in progress.plan.sessions]
    own = [
        index
        for index, session in enumerate(progress.plan.sessions)
        if any(step.asset == asset and step.action != "migrate" for step in session.steps)
    ]
    coming = [index for index in own if outcomes[index] != "passed"]
    is_due = bool(coming) and (coming == own or set(outcomes[: coming[0]]) == {"passed"})
    return is_due and not progress.edited_files(asset)
