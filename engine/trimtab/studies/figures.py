"""Numbers as a study shows and keeps them."""

import math

from trimtab.studies.study import Value
from trimtab.words import figure


def tidy(value: float) -> float:
    """The number without rounding noise: 0.1 × 3 is 0.3."""
    return float(figure(value))


def brief(value: float | None) -> str:
    """Four significant digits, but whole numbers in full: `0.3132`, `12,500`."""
    if value is None:
        return "none"
    if 1000 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:.4g}"


def apart(first: float, second: float) -> tuple[str, str]:
    """Two numbers with as many digits as it takes to tell them apart."""
    return (brief(first), brief(second)) if brief(first) != brief(second) else (figure(first), figure(second))


def spelled(value: Value) -> str:
    """A value as it is written in a study file."""
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else figure(value)


def evenly(low: float, high: float, count: int) -> list[float]:
    """`count` values from one end to the other."""
    shares = (step / (count - 1) for step in range(1, count - 1))
    inner = (low * (1 - share) + high * share for share in shares)
    noise = 4 * math.ulp(max(abs(low), abs(high)))
    return [low, *(0.0 if abs(value) < noise else tidy(value) for value in inner), high]
