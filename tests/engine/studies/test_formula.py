import contextlib
import math
import random

import pytest

from trimtab.errors import InputError
from trimtab.studies.arithmetic import UndefinedError
from trimtab.studies.formula import parse_formula

INPUTS = {"x": 3, "y": -2, "yield": 5, "größe": 4, "unit cost": 7}


def value(text, rules):
    return parse_formula(text, INPUTS, rules.studies.formula, "output").evaluate(INPUTS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * x", 7),
        ("10 - 4 - x", 3),
        ("-x ** 2", -9),
        ("2 ^ x ^ 2", 512),
        ("2 * x^2", 18),
        ("2 ** -1", 0.5),
        ("7 // 2 + 7 % 2", 4),
        ("x × 2 − 1 – 1", 4),
        ("1_000 + .5e1", 1005),
        ("yield * größe + `unit cost`", 27),
        ("y < 0 < x <= 3", 1),
        ("not x > 0 or y > 0", 0),
        ("1 / (x - 3) if x != 3 else 9", 9),
        ("x > 0 or 1 / (x - 3) > 0", 1),
        ("max(x, y, 1) + min(x, y) + abs(y)", 3),
        ("log(8, 2) + ln(e) + sqrt(9) + cos(pi)", 6),
        ("round(2.5) + round(1.005, 2)", 4.01),
        ("0.1 + 0.2 - 0.3 > 0", 0),
        ("0.1 * x == 0.3", 1),
        ("x +\n  1", 4),
        (" + ".join("x" * 2000), 6000),
    ],
    ids=lambda case: str(case)[:30],
)
def test_a_formula_has_its_usual_value(rules, text, expected):
    assert value(text, rules) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x + yeild", "character 5: the name yeild is unknown. Did you mean yield?"),
        ("x.real", "no attributes"),
        ("__import__('os')", "the function __import__ is unknown"),
        ("x[0]", "no lists"),
        ("'text'", "where a number or a name should be"),
        ("9 ** 9 ** 9", "power is refused"),
        ("x ** 1e9", "exponent is beyond 10000"),
        ("pow(10, 999)", "power is refused"),
        ("1e999", "too large"),
        ("(" * 500 + "x" + ")" * 500, "nested more than 40"),
        ("-" * 500 + "x", "nested more than 40"),
        ("not " * 500 + "x", "nested more than 40"),
        ("x**" * 500 + "x", "nested more than 40"),
        ("x+" * 6000 + "x", "longer than 10,000"),
        ("sqrt(x, y)", "sqrt is given 2 arguments"),
        ("x = 3", "Compare with =="),
        ("2 x", "where an operator should be"),
        ("(x", "the formula ends"),
        ("", "the formula ends"),
    ],
    ids=lambda case: case[:30],
)
def test_anything_else_is_refused_with_its_place(rules, text, said):
    with pytest.raises(InputError) as refusal:
        parse_formula(text, INPUTS, rules.studies.formula, "output")
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1 / (x - 3)", "divides by zero"),
        ("(x - 3) ** y", "divides by zero"),
        ("sqrt(y)", r"sqrt\(-2\) has no value"),
        ("y ** 0.5", "has no value"),
        ("exp(x * 1000)", "overflows"),
        ("x ** x ** x ** x", "overflows"),
    ],
)
def test_a_missing_value_says_why(rules, text, why):
    with pytest.raises(UndefinedError, match=why):
        value(text, rules)


def test_the_limits_are_rules(rules_with):
    tight = rules_with("studies.formula = { max_length = 12, max_depth = 2, max_power = 3 }")
    assert value("(x) ** 3", tight) == 27
    for text in ("x + x + x + x + x", "(((x)))", "x ** 4"):
        with pytest.raises(InputError):
            value(text, tight)


def test_the_deepest_limit_allowed_stays_within_pythons_own(rules_with):
    assert value("abs(" * 60 + "x" + ")" * 60, rules_with("studies.formula.max_depth = 60")) == 3


def test_random_text_is_refused_or_gives_a_finite_number(rules):
    rng = random.Random(1)
    words = (
        "x y 0 1 2.5 1e308 ( ) ( ) , + - * / // % ** ^ < == and or not if else round( max( log( . ` \0 ² ٣ ["
    )
    computed = 0
    for _ in range(6000):
        text = rng.choice(("", " ")).join(rng.choices(words.split(" "), k=rng.randint(1, 7)))
        with contextlib.suppress(InputError, UndefinedError):
            assert math.isfinite(value(text, rules)), text
            computed += 1
    assert computed > 100


def test_random_arithmetic_agrees_with_python(rules):
    rng = random.Random(2)

    def expression(depth):
        if not depth:
            return rng.choice(("x", "y", "2", "0.5", "-x", "x**2"))
        text = f"{expression(depth - 1)} {rng.choice('+-*/')} {expression(rng.randrange(depth))}"
        return rng.choice((text, f"({text})", f"abs({text})", f"-({text})"))

    for _ in range(300):
        text = expression(3)
        try:
            expected = eval(text, {}, dict(INPUTS))
        except ZeroDivisionError:
            with pytest.raises(UndefinedError):
                value(text, rules)
        else:
            assert value(text, rules) == pytest.approx(expected, abs=1e-9), text
