"""From findings to gaps, never twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from trimtab.ranking.board import Board, Gap, IntendedChange
from trimtab.rules import Rules

if TYPE_CHECKING:
    from trimtab.stack.health.findings import Finding
    from trimtab.stack.model import Stack

SUGGESTED = "Suggested by the rules"
"""How the rationale of a score that no person gave begins."""


def title_for(finding: "Finding", board: Board) -> str:
    """The finding's task, since a title is read in narrow columns and in sentences; never another gap's."""
    return finding.title if any(gap.title == finding.task for gap in board.gaps) else finding.task


def gap_from(finding: "Finding", id: str, title: str, changes: Sequence[IntendedChange]) -> Gap:
    return Gap(
        id,
        title=title,
        description=f"{finding.title}. {finding.remedy}".strip(),
        domain=finding.kind,
        source=finding.place or "the stack's health",
        evidence=" ".join(finding.evidence.split()),
        assets=finding.assets,
        changes=tuple(changes),
        finding=finding.key,
    )


def worth_adding(findings: Iterable["Finding"], board: Board, rules: Rules) -> list["Finding"]:
    """The worst findings that are not on the board.

    The kinds take turns, and an asset's second finding waits for all first ones, so that neither one
    kind nor one asset fills the board.
    """
    known = {gap.finding for gap in board.gaps}
    of_asset, of_kind = Counter[object](), Counter[object]()
    turns = []
    for finding in findings:
        if finding.key not in known:
            about = finding.assets[:1] or finding.key
            earlier = of_asset[about]
            turns.append(((earlier, of_kind[earlier, finding.kind]), finding))
            of_asset[about] += 1
            of_kind[earlier, finding.kind] += 1
    turns.sort(key=lambda turn: turn[0])
    return [finding for _, finding in turns[: rules.review.first_board.gaps]]


def suggested_scores(
    finding: "Finding", board: Board, stack: "Stack", rules: Rules
) -> tuple[dict[str, float], dict[str, str]]:
    """Starting scores by criterion, and the rationale of each."""
    suggestions = rules.review.first_board
    given = {
        n: (s, f"{finding.kind} findings") for n, s in suggestions.by_finding.get(finding.kind, {}).items()
    }
    tiers = [stack.by_id[asset].tier for asset in finding.assets if asset in stack.by_id]
    if tiers:
        tier = max(tiers, key=list(rules.tiers).index)
        given |= {
            name: (score, f"a {tier} asset") for name, score in suggestions.by_tier.get(tier, {}).items()
        }
    scores, rationales = {}, {}
    for criterion in board.criteria:
        low, high = criterion.scale or rules.board.scale
        if criterion.name in given and low <= given[criterion.name][0] <= high and not criterion.computed:
            scores[criterion.name], why = given[criterion.name]
            rationales[criterion.name] = f"{SUGGESTED} for {why}."
    return scores, rationales
