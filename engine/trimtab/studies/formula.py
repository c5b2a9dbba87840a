"""Read a formula into a function of its inputs. The text never reaches Python's own compiler.

Python's `ast` would not do: it refuses inputs called `yield` or `return`, and binds `^` too loosely.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from trimtab.errors import InputError
from trimtab.rules.schema.studies import FormulaLimits
from trimtab.studies.arithmetic import (
    COMPARISONS,
    CONSTANTS,
    FUNCTIONS,
    PRODUCTS,
    SUMS,
    Binary,
    UndefinedError,
    apply,
)
from trimtab.words import count, figure, suggestion

Inputs = Mapping[str, Any]

_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*)|`(?P<quoted>[^`]+)`|(?P<sign>\*\*|//|[<>=!]=|\S)"
)
_SPELLINGS = {"^": "**", "×": "*", "÷": "/", "−": "-", "–": "-", "≤": "<=", "≥": ">=", "≠": "!="}
_WORDS = ("and", "or", "not", "if", "else")
_HINTS = {
    ".": "A formula has no attributes; use numbers, inputs and functions.",
    "=": "Compare with ==, <= or >=.",
    ",": "Write numbers with a decimal point and without separators.",
    "[": "A formula has no lists or indexing; group with round brackets.",
}


class Formula(NamedTuple):
    """`evaluate` gives a finite number (1 and 0 for true and false), or raises `UndefinedError`."""

    evaluate: Callable[[Inputs], float]
    names: frozenset[str] = frozenset()
    is_condition: bool = False
    numbers: frozenset[float] = frozenset()


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


def parse_formula(text: str, names: Collection[str] | None, limits: FormulaLimits, place: str) -> Formula:
    """The formula over these inputs; with None, over any name that is not a constant."""
    if len(text) > limits.max_length:
        cause = f"the formula is longer than {limits.max_length:,} characters"
        raise InputError(cause, place=place, remedy="Shorten it, or raise studies.formula.max_length.")
    return _Parser(text, names, limits, place).whole()


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        word = match[kind]
        if kind == "sign" or (kind == "name" and word in _WORDS):
            kind, word = "sign", _SPELLINGS.get(word, word)
        tokens.append(_Token(kind, word, match.start()))
    return [*tokens, _Token("end", "", len(text))]


def _joined(evaluate: Callable[[Inputs], float], parts: list[Formula], is_condition: bool = False) -> Formula:
    names = frozenset(name for part in parts for name in part.names)
    return Formula(evaluate, names, is_condition, frozenset(n for part in parts for n in part.numbers))


class _Parser:
    """Recursive descent, loosest binding first. A chain such as a + b + c is a loop, not nesting."""

    def __init__(self, text: str, names: Collection[str] | None, limits: FormulaLimits, place: str) -> None:
        self.tokens = _tokens(text)
        self.names, self.limits, self.place = names, limits, place
        self.position = self.depth = 0

    def refusal(self, token: _Token, cause: str, remedy: str) -> InputError:
        return InputError(cause, place=f"{self.place}, character {token.at + 1}", remedy=remedy)

    def unexpected(self, wanted: str) -> InputError:
        token = self.tokens[self.position]
        found = "the formula ends" if token.kind == "end" else f"there is {token.text[:40]!r}"
        remedy = _HINTS.get(token.text, "Write it like (users - 10) * price, with every operator.")
        return self.refusal(token, f"{found} where {wanted} should be", remedy)

    def take(self, *signs: str) -> str:
        token = self.tokens[self.position]
        if token.kind != "sign" or token.text not in signs:
            return ""
        self.position += 1
        return token.text

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(repr(sign))

    def nested(self, read: Callable[[], Formula]) -> Formula:
        self.depth += 1
        if self.depth > self.limits.max_depth:
            cause = f"the formula is nested more than {self.limits.max_depth} deep"
            raise self.refusal(self.tokens[self.position], cause, "Flatten it.")
        part = read()
        self.depth -= 1
        return part

    def whole(self) -> Formula:
        formula = self.choice()
        if self.tokens[self.position].kind != "end":
            raise self.unexpected("an operator")
        return formula

    def choice(self) -> Formula:
        then = self.logic("or")
        if not self.take("if"):
            return then
        test = self.logic("or")
        self.expect("else")
        other = self.nested(self.choice)
        return _joined(
            lambda inputs: (then if test.evaluate(inputs) else other).evaluate(inputs),
            [then, test, other],
            then.is_condition and other.is_condition,
        )

    def logic(self, word: str) -> Formula:
        parts: list[Formula] = []
        while not parts or self.take(word):
            parts.append(self.logic("and") if word == "or" else self.comparison())
        if len(parts) == 1:
            return parts[0]
        combine = any if word == "or" else all
        return _joined(lambda inputs: float(combine(part.evaluate(inputs) for part in parts)), parts, True)

    def comparison(self) -> Formula:
        if self.take("not"):
            denied = self.nested(self.comparison)
            return _joined(lambda inputs: float(not denied.evaluate(inputs)), [denied], True)
        parts, tests = [self.chain(SUMS)], []
        while sign := self.take(*COMPARISONS):
            tests.append(COMPARISONS[sign])
            parts.append(self.chain(SUMS))

        def evaluate(inputs: Inputs) -> float:
            values = [part.evaluate(inputs) for part in parts]
            return float(all(test(*values[at : at + 2]) for at, test in enumerate(tests)))

        return _joined(evaluate, parts, True) if tests else parts[0]

    def chain(self, operators: dict[str, Binary]) -> Formula:
        read = partial(self.chain, PRODUCTS) if operators is SUMS else self.signed
        parts, rest = [read()], []
        while sign := self.take(*operators):
            parts.append(read())
            rest.append((sign, operators[sign], parts[-1].evaluate))
        first = parts[0].evaluate

        def evaluate(inputs: Inputs) -> float:
            value = first(inputs)
            for sign, operator, operand in rest:
                value = apply(sign, operator, value, operand(inputs))
            return value

        return _joined(evaluate, parts) if rest else parts[0]

    def signed(self) -> Formula:
        if sign := self.take("-", "+"):
            part = self.nested(self.signed)
            return part if sign == "+" else _joined(lambda inputs: -part.evaluate(inputs), [part])
        token, base = self.tokens[self.position], self.atom()
        return self.called(token, "pow", [base, self.nested(self.signed)]) if self.take("**") else base

    def atom(self) -> Formula:
        if self.take("("):
            inner = self.nested(self.choice)
            self.expect(")")
            return inner
        token = self.tokens[self.position]
        if token.kind in ("sign", "end"):
            raise self.unexpected("a number or a name")
        self.position += 1
        if token.kind == "number":
            number = float(token.text)
            if not math.isfinite(number):
                raise self.refusal(token, "this number is too large", "Use larger units.")
            return Formula(lambda _: number, numbers=frozenset((number, -number)))
        return self.call(token) if self.take("(") else self.name(token)

    def name(self, token: _Token) -> Formula:
        name = token.text
        if name not in CONSTANTS if self.names is None else name in self.names:
            return Formula(lambda inputs: float(inputs[name]), frozenset((name,)))
        if name in CONSTANTS:
            return Formula(lambda _: CONSTANTS[name])
        remedy = f"{suggestion(name, self.names or ())} An input needs a number under [baseline]."
        raise self.refusal(token, f"the name {name[:60]} is unknown", remedy.strip())

    def call(self, token: _Token) -> Formula:
        name = token.text
        if name not in FUNCTIONS:
            raise self.refusal(token, f"the function {name[:60]} is unknown", suggestion(name, FUNCTIONS))
        arguments = [self.nested(self.choice)]
        while self.take(","):
            arguments.append(self.nested(self.choice))
        self.expect(")")
        _, fewest, most = FUNCTIONS[name]
        if not fewest <= len(arguments) <= (most or len(arguments)):
            wanted = fewest if fewest == most else f"{fewest} or {most or 'more'}"
            cause = f"{name} is given {count(len(arguments), 'argument')}"
            raise self.refusal(token, cause, f"Give it {wanted}.")
        return self.called(token, name, arguments)

    def called(self, token: _Token, name: str, arguments: list[Formula]) -> Formula:
        function = FUNCTIONS[name][0]
        result = _joined(
            lambda inputs: apply(name, function, *[argument.evaluate(inputs) for argument in arguments]),
            arguments,
        )
        if name == "pow" and not arguments[1].names:
            self.check_power(token, arguments[1], result)
        return result

    def check_power(self, token: _Token, exponent: Formula, power: Formula) -> None:
        try:
            if abs(exponent.evaluate({})) > self.limits.max_power:
                raise UndefinedError(f"its exponent is beyond {figure(self.limits.max_power)}")
            if not power.names:
                power.evaluate({})
        except UndefinedError as error:
            raise self.refusal(token, f"this power is refused, as {error}", "Use a smaller one.") from None
