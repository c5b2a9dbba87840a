"""The parts of a pick's result."""

import msgspec


class GapSet(msgspec.Struct, frozen=True):
    picked: list[str]
    value: float
    spent: dict[str, float]


class PickScenario(msgspec.Struct, frozen=True):
    """The set under one moved weight or budget. `picked` is None where the musts do not fit."""

    scenario_id: str
    picked: list[str] | None
    optimal: bool = True


class CurvePoint(msgspec.Struct, frozen=True):
    budget: float
    value: float
    optimal: bool = True


class MoreBudget(msgspec.Struct, frozen=True):
    """What one budget would buy if it were a little higher. `budget` is what that set takes of it."""

    column: str
    budget: float
    gain: float
    added: list[str]
    dropped: list[str]


class WhyOut(msgspec.Struct, frozen=True):
    """What taking a gap would do to the set. Where it cannot be taken, `loss` is None."""

    id: str
    summary: str
    loss: float | None = None
    pushed_out: list[str] = []
    brought_in: list[str] = []
