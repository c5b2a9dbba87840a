"""The scale of answers, in numbers and in words."""

import math
from fractions import Fraction

from trimtab.rules import Rules


def half_up(value: float | Fraction, rules: Rules) -> int:
    """The nearest value on the scale. A half that arithmetic left a hair short still goes up."""
    rounded = math.floor(value + Fraction(1, 2) + rules.pairwise.tie_tolerance)
    return max(1, min(rules.pairwise.strongest, rounded))


def scale_values(rules: Rules) -> tuple[float, ...]:
    """Every ratio that an answer can give, rising: 1/9 to 9."""
    steps = range(2, rules.pairwise.strongest + 1)
    return (*(1 / step for step in reversed(steps)), 1.0, *map(float, steps))


def strength_words(strength: int, rules: Rules) -> str:
    """`clearly` for 5. An answer given on a longer scale than today's takes the last word."""
    return rules.pairwise.scale[min(strength, rules.pairwise.strongest) - 1]


def ratio_text(ratio: float) -> str:
    """A ratio as people write it in a table: `3`, `1/3`, `2.45`."""
    larger = max(ratio, 1 / ratio)
    written = f"{larger:.3g}" if larger < 100 else f"{larger:.0f}"
    return written if ratio >= 1 or written == "1" else f"1/{written}"


def preference_text(a: str, b: str, ratio: float) -> str:
    """`tea over wine by 3`, whichever way round the ratio of a over b points."""
    if ratio < 1:
        a, b, ratio = b, a, 1 / ratio
    written = ratio_text(ratio)
    return f"{a} equal to {b}" if written == "1" else f"{a} over {b} by {written}"
