"""The operators and functions that a formula may use. Everything is a float, so nothing runs long."""

import math
import sys
from collections.abc import Callable

# A few units in the last place: what is left of 0.1 + 0.2 − 0.3 must not count as above zero.
_NOISE = 4 * sys.float_info.epsilon


class UndefinedError(ArithmeticError):
    """The formula has no value for these inputs."""


def _subtract(left: float, right: float) -> float:
    return 0.0 if math.isclose(left, right, rel_tol=_NOISE) else left - right


def _power(base: float, exponent: float) -> float:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    return math.pow(base, exponent)


def _round(value: float, digits: float = 0) -> float:
    """Half away from zero, as a spreadsheet does."""
    scale = math.pow(10, int(digits))
    return math.copysign(math.floor(abs(value) * scale * (1 + _NOISE) + 0.5) / scale, value)


Binary = Callable[[float, float], float]

SUMS: dict[str, Binary] = {"+": lambda a, b: _subtract(a, -b), "-": _subtract}
PRODUCTS: dict[str, Binary] = {
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "//": lambda a, b: a // b,
    "%": lambda a, b: a % b,
}
COMPARISONS: dict[str, Binary] = {
    "<": lambda a, b: _subtract(a, b) < 0,
    "<=": lambda a, b: _subtract(a, b) <= 0,
    ">": lambda a, b: _subtract(a, b) > 0,
    ">=": lambda a, b: _subtract(a, b) >= 0,
    "==": lambda a, b: _subtract(a, b) == 0,
    "!=": lambda a, b: _subtract(a, b) != 0,
}
CONSTANTS = {"pi": math.pi, "e": math.e, "true": 1.0, "false": 0.0, "True": 1.0, "False": 0.0}

_OF_ONE = "sqrt exp expm1 log10 log2 log1p sin cos tan asin acos atan sinh cosh tanh floor ceil erf"

# Name: the function, and the fewest and most arguments (None for any number).
FUNCTIONS: dict[str, tuple[Callable[..., float], int, int | None]] = {
    "abs": (abs, 1, 1),
    "min": (min, 2, None),
    "max": (max, 2, None),
    "round": (_round, 1, 2),
    "log": (math.log, 1, 2),
    "ln": (math.log, 1, 1),
    "pow": (_power, 2, 2),
    "hypot": (math.hypot, 2, None),
    "atan2": (math.atan2, 2, 2),
    "sign": (lambda value: (value > 0) - (value < 0), 1, 1),
    **{name: (getattr(math, name), 1, 1) for name in _OF_ONE.split()},
}


def apply(name: str, function: Callable[..., float], *arguments: float) -> float:
    """The function's finite value, or the reason in words why it has none."""
    try:
        value = float(function(*arguments))
    except ZeroDivisionError:
        raise UndefinedError("it divides by zero") from None
    except OverflowError:
        value = math.inf
    except ValueError:
        shown = ", ".join(f"{argument:g}" for argument in arguments)
        raise UndefinedError(f"{name}({shown}) has no value") from None
    if not math.isfinite(value):
        raise UndefinedError("it overflows: the number is too large")
    return value
