"""How scores become a total. The grid and the array engine both follow what is set down here."""

import math
import sys
from typing import NamedTuple

from trimtab.ranking.board import Board, Method, Scaling
from trimtab.ranking.scales import Scale
from trimtab.rules import Rules

ROUNDING = 64 * sys.float_info.epsilon
"""The error of a weighted sum, as a share of its terms. Totals that cancel to nearly 0 still tie."""


class Conversion(NamedTuple):
    """Turns a score into what is summed: `base + (score - origin) / span`."""

    base: float
    origin: float
    span: float


def method_of(board: Board, rules: Rules) -> Method:
    return board.method or rules.scoring.method


def scaling_of(board: Board, rules: Rules) -> Scaling:
    """A board that asks for a product is not held to a team's default scaling, which it cannot take."""
    return board.scaling or ("none" if board.method == "product" else rules.scoring.scaling)


def mirrored(scale: Scale) -> Conversion:
    """A cost within its scale: on 1 to 5, a 2 counts as 4."""
    low, high = scale
    return Conversion(high, low, -1.0)


def min_maxed(lowest: float, highest: float, cost: bool) -> Conversion:
    """The worst score becomes 0 and the best 1. A constant column becomes 0."""
    worst, best = (highest, lowest) if cost else (lowest, highest)
    return Conversion(0.0, worst, best - worst or math.inf)


def customary_factor(board: Board) -> int:
    """RICE, ICE and WSJF count each criterion once, where equal weights count it 1/n times."""
    return len(board.criteria) if board.customary else 1
