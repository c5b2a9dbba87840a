"""A formula or a callable, with its baseline and its condition."""

import math
from collections.abc import Callable
from functools import cache
from typing import SupportsFloat

from trimtab.errors import CancelledError, InputError
from trimtab.rules import Rules
from trimtab.studies.arithmetic import UndefinedError
from trimtab.studies.break_even import Curve
from trimtab.studies.formula import parse_formula
from trimtab.studies.study import Study
from trimtab.studies.subject import no_baseline
from trimtab.studies.subjects.conclusion.condition import OUTPUT, Condition, Inputs, no_condition, numbers_of

Function = Callable[..., float]


class Model:
    """The output and the conclusion when some inputs move and the rest stay at the baseline."""

    def __init__(self, study: Study, function: Function | None, rules: Rules) -> None:
        self.baseline = study.baseline
        self.unused: list[str] = []
        self._named: frozenset[float] = frozenset()
        self.condition = Condition(study, rules)
        self._yes_or_no = False
        if OUTPUT in study.baseline:
            remedy = "Rename the input, or remove the formula to state the outcomes yourself."
            raise InputError("output is the name of the result", place="baseline.output", remedy=remedy)
        if function is None:
            formula = parse_formula(study.output, numbers_of(study.baseline), rules.studies.formula, "output")
            self._evaluate: Callable[[Inputs], float] = formula.evaluate
            self._yes_or_no, self._named = formula.is_condition, formula.numbers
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
            raise no_baseline(f"it cannot be computed, as {error}", "baseline", remedy) from error.__cause__
        if not self.condition.declared and not self._yes_or_no:
            raise no_condition()
        self.thresholds = self.condition.turning_points(self.baseline_output, self.baseline)

    def _called(self, function: Function, inputs: Inputs) -> float:
        # An input that began as a whole number stays one where it can, since the function may count with it.
        whole = {
            name: int(given)
            for name, given in inputs.items()
            if type(self.baseline[name]) is int and isinstance(given, float) and given.is_integer()
        }
        try:
            value: object = function(**{**inputs, **whole})
        except ZeroDivisionError:
            raise UndefinedError("it divides by zero") from None
        except CancelledError:
            raise
        except Exception as error:
            # The search for break-even values asks about inputs that the function's author never meant.
            raise UndefinedError(f"the function raised {error!r:.200}") from error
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

    def along(self, name: str) -> Curve:
        """One input moving alone. Each value is evaluated once, since a function may be slow."""

        @cache
        def outcome(value: float) -> tuple[float | None, bool | None]:
            try:
                return self.outcome({name: value})
            except UndefinedError:
                return None, None

        return Curve(lambda at: outcome(at)[1], lambda at: outcome(at)[0], self.thresholds, self._named)
