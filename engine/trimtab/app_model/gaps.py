"""What a person does to a board in the matrix, from the text that they typed."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, starmap
from operator import gt

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.gap_fields import FORM_FIELDS
from trimtab.ranking import board_edits, phrases
from trimtab.ranking.board import Board, Criterion, Gap, IntendedChange, range_of
from trimtab.ranking.completeness import lacking_fields, status
from trimtab.ranking.formula import method_of, scaling_of
from trimtab.ranking.gates import check_method
from trimtab.ranking.live_ranks import LiveRanks, live_ranks
from trimtab.review.findings_to_gaps import SUGGESTED
from trimtab.rules import Rules
from trimtab.storage.boards import BOARDS
from trimtab.storage.kinds import slug
from trimtab.tables.numbers import parse_number
from trimtab.words import figure

__all__ = [
    "BOARDS",
    "board_edits",
    "lacking_fields",
    "live_ranks",
    "method_of",
    "phrases",
    "scaling_of",
    "status",
]

_RANGE = re.compile(r"(.+?)\s*(?:to|\.{2,3}|[-–…])\s*(.+)")
_LARGEST_DIGIT = 9
# These many rows tell how a column is scored, and a key on a huge board reads no more.
_TELLING_ROWS = 500
_LONGEST_TYPED = 12


def typed_number(text: str, place: str = "") -> float:
    if (number := parse_number(text)) is None:
        raise InputError(
            f"{text or 'nothing'} is not a number", place=place, remedy="Type one such as 4 or 2.5."
        )
    return number


def typed_score(text: str, place: str = "") -> board_edits.Score | None:
    """A score, the ends of a range such as `3-5`, or None for an emptied cell."""
    if not text.strip():
        return None
    if parse_number(text) is not None or not (ends := _RANGE.fullmatch(text.strip())):
        return typed_number(text, place)
    low, high = typed_number(ends[1], place), typed_number(ends[2], place)
    if low > high:
        raise InputError(f"the range {text} does not rise", place=place, remedy="Type the lower end first.")
    return (low, high) if low < high else low


def typed_weight(text: str, place: str = "") -> float:
    """A share, a fraction, a percentage with its sign, or points."""
    if (weight := typed_number(text, place)) < 0:
        raise InputError(f"the weight {text} is negative", place=place, remedy="Type one such as 0.3 or 30%.")
    return weight


def weight_remark(board: Board, column: int) -> str:
    """Points among shares stay as typed, but the person may have meant a percentage."""
    weights = [criterion.weight for criterion in board.criteria]
    weight, others = weights[column], weights[:column] + weights[column + 1 :]
    if not (1 < weight <= 100 and 0 < max(others, default=0) < 1):
        return ""
    typed, share = figure(weight), phrases.percent(weight / sum(weights))
    return f"{typed} takes {share} of the weight. For a percentage, type {typed}%."


def scored(
    board: Board, index: int, column: str, score: board_edits.Score | None, why: str | None = None
) -> Board:
    """The board with a person's score, which takes the place of a suggestion and its rationale."""
    gap = board.gaps[index]
    if score != gap.scores.get(column):
        refuse_computed(board, gap, column)
    if (gap.rationales.get(column, "") if why is None else why).startswith(SUGGESTED):
        why = ""
    return board_edits.with_score(board, index, column, score, why)


def refuse_computed(board: Board, gap: Gap, column: str) -> None:
    if is_computed(board, gap, column):
        remedy = "Edit that change instead."
        raise InputError(f"{column} is computed from this gap's intended change", remedy=remedy)


def score_text(score: float | None) -> str:
    """A score for a cell. A mean of several people's is cut short, where a typed one is as it was typed."""
    if score is None:
        return "·"
    text = figure(score)
    return f"{score:.3g}" if len(text) > _LONGEST_TYPED and abs(score) < 100 else text


def cell_text(gap: Gap, column: str) -> str:
    """A gap's score or range for a cell."""
    ends = range_of(gap, column) if gap.ranges else None
    return phrases.score_range(*ends, score_text) if ends else score_text(gap.scores.get(column))


def is_computed(board: Board, gap: Gap, column: str) -> bool:
    return bool(gap.changes) and any(c.computed and c.name == column for c in board.criteria)


def one_digit_scale(ranked: LiveRanks, column: int) -> tuple[float, float] | None:
    """The criterion's scale, if one key is enough for a score. People's means on it need not be whole."""
    if column >= len(ranked.board.criteria):
        return None
    (low, high), criterion = ranked.scale(column), ranked.board.criteria[column]
    is_usual = criterion.scale or (low, high) in ranked.rules.board.inferred_scales
    scores = (gap.scores.get(criterion.name, 0) for gap in ranked.board.gaps[:_TELLING_ROWS])
    whole = is_usual or all(score % 1 == 0 for score in scores)
    return (low, high) if whole and low >= 0 and 1 < high <= _LARGEST_DIGIT else None


def nudged_weight(board: Board, column: int, direction: int, rules: Rules) -> Board:
    weight = board.criteria[column].weight + direction * rules.perturbation.what_if_step
    return board_edits.with_weight(board, column, max(0.0, weight))


def weight_sum(board: Board) -> float:
    return sum(criterion.weight for criterion in board.criteria)


def weight_miss(ranked: LiveRanks) -> str:
    """`0.15 over` or `0.05 short`, if the weights miss 1 and their shares rank the gaps."""
    if not (ranked.problem and ranked.weights):
        return ""
    miss = weight_sum(ranked.board) - 1
    return f"{phrases.weight(abs(miss))} {'over' if miss > 0 else 'short'}"


def on_one_scale(board: Board, rules: Rules) -> Board:
    """The board with each column running from 0 to 1."""
    check_method(method_of(board, rules), "minmax")
    if scaling_of(board, rules) == "minmax":
        raise InputError("The columns are on one scale already")
    return replace(board, scaling="minmax", customary=None)


def described_gap(board: Board, index: int | None, values: Mapping[str, str]) -> Board:
    """The board with a gap's record as it was typed in a form; a new gap if the index is None."""
    if not values["title"] and (index is None or board.gaps[index].title):
        raise InputError("a gap needs a title", place="title")
    gap = Gap(slug(values["title"], {gap.id for gap in board.gaps})) if index is None else board.gaps[index]
    gap = replace(
        gap,
        **{field.name: field.value(values[field.name]) for field in FORM_FIELDS},
        incomplete=values["status"] == "incomplete",
        closed=(values["closed"] or "done") if values["status"] == "closed" else "",
    )
    return (
        board_edits.with_gaps_added(board, [gap])
        if index is None
        else board_edits.with_gap(board, index, gap)
    )


def described_criterion(board: Board, column: int | None, values: Mapping[str, str], rules: Rules) -> Board:
    """The board with a criterion as it was typed in a form; a new one if the column is None."""
    old = Criterion("", board_edits.equal_share(board)) if column is None else board.criteria[column]
    scale = None
    if values["scale"]:
        if not (ends := _RANGE.fullmatch(values["scale"])):
            raise InputError(f"{values['scale']} is not a scale", place="scale", remedy="Write it as 1-5.")
        scale = typed_number(ends[1], "scale"), typed_number(ends[2], "scale")
    unchanged = values["weight"] in ("", phrases.weight(old.weight))
    criterion = replace(
        old,
        name=values["name"],
        weight=old.weight if unchanged else typed_weight(values["weight"], "weight"),
        cost=values["better"] == "lower",
        scale=None if old.computed else scale,
        description=values["description"],
    )
    return board_edits.with_criterion(board, column, criterion, rules)


def described_board(board: Board, values: Mapping[str, str], rules: Rules) -> Board:
    """The board with its options as they were chosen. One left alone still follows the rules."""
    top = typed_number(values["top"], "top")
    if top < 1 or top % 1:
        raise InputError(
            f"{figure(top)} gaps cannot be picked", place="top", remedy="Give a whole number from 1."
        )
    chosen = {
        "method": values["method"],
        "scaling": values["scaling"],
        "renormalize": values["renormalize"],
        "top": int(top),
    }
    changed = {name: value for name, value in chosen.items() if value != board_options(board, rules)[name]}
    edited = replace(board, title=values["title"], **changed)
    check_method(method_of(edited, rules), scaling_of(edited, rules))
    return replace(edited, customary=None) if changed.keys() & {"method", "scaling"} else edited


def with_pasted(board: Board, pasted: Board) -> Board:
    """The board with the pasted gaps. An empty board also takes the criteria of a pasted table."""
    if not board.gaps and pasted.criteria:
        return replace(pasted, title=board.title, top=board.top)
    return board_edits.with_gaps_added(board, pasted.gaps)


def board_options(board: Board, rules: Rules) -> dict[str, str | int]:
    return {
        "method": method_of(board, rules),
        "scaling": scaling_of(board, rules),
        "renormalize": board.renormalize or rules.perturbation.renormalize,
        "top": board.top or rules.perturbation.top,
    }


def change_words(change: IntendedChange) -> str:
    """`rename verify → evidence-check`, or `modification of rca`."""
    if change.kind == "change":
        return f"{change.magnitude} of {change.asset}"
    words = f"{change.kind} {change.asset}{' → ' if change.successors else ''}{', '.join(change.successors)}"
    return f"{words}, at once" if change.at_once else words


def sorted_gaps(ranked: LiveRanks, column: int | None = None) -> list[int]:
    """Indices by rank, by name (column -1), or by one score, best first. The unranked come last."""
    gaps, columns = ranked.board.gaps, ranked.board.columns
    unranked = (index for index, rank in enumerate(ranked.ranks) if rank is None)
    by_rank = [*ranked.order, *sorted(unranked, key=lambda index: bool(gaps[index].closed))]
    if column is None or column >= len(columns):
        return by_rank
    if column < 0:
        return sorted(by_rank, key=lambda index: gaps[index].name.casefold())
    name, criteria = columns[column], ranked.board.criteria
    sign = 1 if column >= len(criteria) or criteria[column].cost else -1
    return sorted(by_rank, key=lambda i: (name not in gaps[i].scores, sign * gaps[i].scores.get(name, 0)))


def waiting_gaps(ranked: LiveRanks) -> int:
    """How many open gaps have no rank."""
    if len(ranked.order) == len(ranked.ranks):
        return 0
    return sum(
        rank is None and not gap.closed for rank, gap in zip(ranked.ranks, ranked.board.gaps, strict=True)
    )


def is_in_rank_order(ranked: LiveRanks, rows: Sequence[int]) -> bool:
    ranks = filter(None, map(ranked.ranks.__getitem__, rows))
    return not any(starmap(gt, pairwise(ranks)))


def total_share(ranked: LiveRanks, index: int) -> float:
    """A gap's total as a share of the leader's, for a bar."""
    total = ranked.totals[index]
    if total is None:
        return 0.0
    best, worst = (ranked.totals[ranked.order[end]] or 0.0 for end in (0, -1))
    share = (total - min(worst, 0)) / (best - min(worst, 0)) if best > min(worst, 0) else 0.0
    return share if math.isfinite(share) else 1.0


def closest_rival(ranked: LiveRanks, index: int) -> int:
    """The gap next to this one in the ranking whose total is nearest."""
    if ranked.ranks[index] is None or len(ranked.order) < 2:
        raise InputError(
            "a comparison needs two ranked gaps", remedy="Give this gap and another all their scores."
        )
    place, total = ranked.order.index(index), ranked.totals[index] or 0.0
    neighbours = [ranked.order[at] for at in (place - 1, place + 1) if 0 <= at < len(ranked.order)]
    return min(neighbours, key=lambda other: abs((ranked.totals[other] or 0.0) - total))
