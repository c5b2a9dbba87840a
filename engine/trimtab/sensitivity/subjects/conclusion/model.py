"""A formula or a callable, with its baseline and its condition."""

import math
from collections.abc import Callable
from typing import SupportsFloat

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.sensitivity.arithmetic import UndefinedError
from trimtab.sensitivity.formula import parse_formula
from trimtab.sensitivity.study import Study
from trimtab.sensitivity.subject import no_baseline
from trimtab.sensitivity.subjects.conclusion.condition import (
    OUTPUT,
    Condition,
    Inputs,
    no_condition,
    numbers_of,
)

Function = Callable[..., float]


class Model:
    """The output and the conclusion when some inputs move and the rest stay at the baseline."""

    def __init__(self, study: Study, function: Function | None, rules: Rules) -> None:
        self.baseline = study.baseline
        self.unused: list[str] = []
        self.condition = Condition(study, rules)
        self._yes_or_no = False
        if OUTPUT in study.baseline:
            remedy = "Rename the input, or remove the formula to state the outcomes yourself."
            raise InputError("output is the name of the result", place="baseline.output", remedy=remedy)
        if function is None:
            formula = parse_formula(study.output, numbers_of(study.baseline), rules.studies.formula, "output")
            self._evaluate: Callable[[Inputs], float] = formula.evaluate
            self._yes_or_no = formula.is_condition
            self.unused = [name for name in study.axes if name not in formula.names | self.condition.names]
        elif study.output:
            raise InputError("there is both a formula and a function", place="output", remedy="Keep one.")
        else:
            self._evaluate = lambda inputs: self._called(function, inputs)
        try:
            self.baseline_output = self.output({})
            self.concluded = self.condition.of(self.baseline_output, self.baseline)
        except UndefinedError as error:
            remedy = "Give the inputs values for which there is an output."
            raise no_baseline(f"it cannot be computed, as {error}", "baseline", remedy) from None
        if not self.condition.declared and not self._yes_or_no:
            raise no_condition()

    def _called(self, function: Function, inputs: Inputs) -> float:
        try:
            value: object = function(**inputs)
        except ZeroDivisionError:
            raise UndefinedError("it divides by zero") from None
        except (ArithmeticError, ValueError) as error:
            raise UndefinedError(f"the function raised {type(error).__name__} ({error})") from None
        value = value.tolist() if hasattr(value, "tolist") else value
        self._yes_or_no |= isinstance(value, bool)
        try:
            number = float(value) if isinstance(value, SupportsFloat) else math.nan
        except OverflowError:
            number = math.inf
        if not math.isfinite(number):
            raise UndefinedError(f"the function returned {value!r:.40}, not a finite number")
        return number

    def output(self, moved: Inputs) -> float:
        return self._evaluate({**self.baseline, **moved})

    def outcome(self, moved: Inputs) -> tuple[float, bool]:
        """The output, and whether the conclusion differs from the baseline's."""
        inputs = {**self.baseline, **moved}
        output = self._evaluate(inputs)
        return output, self.condition.of(output, inputs) != self.concluded

    def differs(self, moved: Inputs) -> bool | None:
        try:
            return self.outcome(moved)[1]
        except UndefinedError:
            return None
