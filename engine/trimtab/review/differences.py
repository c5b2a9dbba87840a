"""What changed on a board between two moments, in sentences."""

from collections.abc import Iterator

from trimtab.gap_fields import GAP_FIELDS
from trimtab.ranking import phrases
from trimtab.ranking.board import Board, Gap, amount_of, range_of
from trimtab.ranking.live_ranks import live_ranks
from trimtab.rules import Rules
from trimtab.words import count, figure, listing

_EDIT_WORDS = {field.name: field.edit_words for field in GAP_FIELDS if field.edit_words}


def differences(before: Board, after: Board, rules: Rules) -> list[str]:
    """The answer first, then what led to it."""
    old, new = ({gap.id: gap for gap in board.gaps} for board in (before, after))
    lines = [*_shortlist(before, after, rules), *_criteria(before, after)]
    for verb, gaps in (
        ("Added", [gap for gap in after.gaps if gap.id not in old]),
        ("Deleted", [gap for gap in before.gaps if gap.id not in new]),
        ("Closed", [gap for gap in after.gaps if gap.closed and not old.get(gap.id, Gap("")).closed]),
        ("Reopened", [gap for gap in after.gaps if not gap.closed and old.get(gap.id, gap).closed]),
    ):
        if gaps:
            lines.append(f"{verb} {count(len(gaps), 'gap')}: {_named(gaps)}.")
    scored = [name for name in after.columns if name in before.columns]
    lines += filter(None, (_edits(old[gap.id], gap, scored) for gap in after.gaps if gap.id in old))
    return lines


def _named(gaps: list[Gap]) -> str:
    return phrases.named([gap.id for gap in gaps], {gap.id: gap.name for gap in gaps})


def _picked(board: Board, rules: Rules) -> tuple[list[Gap], list[Gap]]:
    """The gaps within the pick, and the leaders."""
    ranked, top = live_ranks(board, rules), board.top or rules.perturbation.top
    places = [(ranked.ranks[at] or 0, board.gaps[at]) for at in ranked.order]
    return [gap for rank, gap in places if rank <= top], [gap for rank, gap in places if rank == 1]


def _shortlist(before: Board, after: Board, rules: Rules) -> Iterator[str]:
    (old, old_leaders), (new, new_leaders) = _picked(before, rules), _picked(after, rules)
    if not old or not new:
        return
    if {gap.id for gap in old_leaders} != {gap.id for gap in new_leaders}:
        yield f"First place went from {_named(old_leaders)} to {_named(new_leaders)}."
    for verb, gaps, others in (("Entered", new, old), ("Left", old, new)):
        staying = {gap.id for gap in others}
        if moved := [gap for gap in gaps if gap.id not in staying]:
            yield f"{verb} the shortlist: {_named(moved)}."


def _criteria(before: Board, after: Board) -> Iterator[str]:
    old, new = ({c.name: phrases.weight(c.weight) for c in board.criteria} for board in (before, after))
    for verb, names in (
        ("Added", [n for n in new if n not in old]),
        ("Deleted", [n for n in old if n not in new]),
    ):
        if names:
            yield f"{verb} {count(len(names), 'criterion', 'criteria')}: {listing(names)}."
    if moved := [
        f"{name} {old[name]} → {weight}" for name, weight in new.items() if old.get(name, weight) != weight
    ]:
        yield f"Weights: {', '.join(moved)}."
    for column in dict.fromkeys((*before.budgets, *after.budgets)):
        limits = [figure(b.budgets[column]) if column in b.budgets else "none" for b in (before, after)]
        if limits[0] != limits[1]:
            yield f"The budget for {column}: {limits[0]} → {limits[1]}."
    for option in ("method", "scaling", "renormalize", "top"):
        if (was := getattr(before, option)) != (now := getattr(after, option)):
            yield f"The option {option}: {was or 'as in the rules'} → {now or 'as in the rules'}."


def _edits(old: Gap, new: Gap, columns: list[str]) -> str:
    edits = []
    for name in dict.fromkeys((*columns, *old.sizes, *new.sizes)):
        if (amount_of(old, name), range_of(old, name)) != (amount_of(new, name), range_of(new, name)):
            was, now = (phrases.score(gap, name, 2) or "none" for gap in (old, new))
            edits.append(f"{name} {was} → {now}")
    if old.name != new.name:
        edits.append(f"was called {phrases.quoted(old.name)}")
    for name, (changed, emptied) in _EDIT_WORDS.items():
        if getattr(old, name) != getattr(new, name):
            edits.append(changed if getattr(new, name) else emptied)
    return f"{phrases.quoted(new.name)}: {', '.join(edits)}." if edits else ""
