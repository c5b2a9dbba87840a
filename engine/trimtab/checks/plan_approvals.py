"""What a plan's approval holds of the steps that people make by hand."""

from msgspec.structs import replace

from trimtab.change.plan.model import Plan
from trimtab.change.plan.progress import Progress
from trimtab.checks.changes.content_hash import content_hash, has_content
from trimtab.checks.changes.versions import Version
from trimtab.rules import Rules
from trimtab.words import listing

_NAMED = 3


def approved_content(progress: Progress, rules: Rules) -> dict[str, str]:
    """What an approval that is given now holds. A later first edit is hashed at its checkpoint."""
    made = {
        step.asset
        for session in progress.plan.sessions
        for step in session.steps
        if step.asset in _gated(progress.plan, rules)
        and (session.checkpoint == "passed" or progress.edited_files(step.asset))
    }
    return _hashes(made, progress, rules)


def after_session(before: Progress, after: Progress, index: int, rules: Rules) -> Plan:
    """The plan once a session has passed. Trimtab's own edits in it void no approval."""
    plan = after.plan
    if not plan.approved_by:
        return plan
    own = {step.asset for step in plan.sessions[index].steps} & _gated(plan, rules)
    rewritten = {after.stack.owners.get(path) for path in plan.sessions[index].files}
    held = plan.approved_content.keys()
    renewed = (own - held) | {asset for asset in held & rewritten if _stands(asset, before, rules)}
    return replace(plan, approved_content=plan.approved_content | _hashes(renewed, after, rules))


def void_approval(progress: Progress, index: int, name: str, rules: Rules) -> str:
    """Why a session cannot go on, if one of its assets has changed since it was approved."""
    assets = {step.asset for step in progress.plan.sessions[index].steps if step.action == "change"}
    held = assets & progress.plan.approved_content.keys()
    voided = sorted(asset for asset in held if not _stands(asset, progress, rules))
    if not voided:
        return ""
    return (
        f"The approval is void: {listing(voided, most=_NAMED)} changed after it was given. "
        f"Read the change, then run: trimtab approve {name}"
    )


def _gated(plan: Plan, rules: Rules) -> set[str]:
    return {
        change.asset
        for change in plan.changes
        if change.kind == "change" and rules.gates[change.gate].approval
    }


def _stands(asset: str, progress: Progress, rules: Rules) -> bool:
    side = Version(progress.tree, progress.stack)
    return has_content(progress.plan.approved_content[asset], side.stack.by_id.get(asset), side, rules)


def _hashes(assets: set[str], progress: Progress, rules: Rules) -> dict[str, str]:
    side = Version(progress.tree, progress.stack)
    return {asset: content_hash(side.stack.by_id.get(asset), side, rules) for asset in sorted(assets)}
