"""What is concluded from an output, and how far the output is from concluding otherwise."""

import math
from collections.abc import Mapping

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.studies.arithmetic import UndefinedError
from trimtab.studies.break_even import turn, with_middles
from trimtab.studies.formula import parse_formula
from trimtab.studies.own_bands import OwnBands
from trimtab.studies.study import Study, Value

Inputs = Mapping[str, Value]
OUTPUT = "output"


def numbers_of(inputs: Inputs) -> list[str]:
    """The inputs that a formula can use."""
    return [name for name, value in inputs.items() if not isinstance(value, str)]


class Condition:
    """`holds_when`; without it, the study's own band; without those, the truth of a yes-or-no output."""

    def __init__(self, study: Study, rules: Rules) -> None:
        self._search = rules.studies.search
        self._bands = OwnBands(study)
        self._formula = None
        self.text = " ".join(study.holds_when.split())
        if self.text:
            names = [OUTPUT, *numbers_of(study.baseline)]
            self._formula = parse_formula(study.holds_when, names, rules.studies.formula, "holds_when")
            if not self._formula.is_condition or not self._formula.names:
                remedy = 'Compare the output with something, as in "output > 0".'
                raise InputError("it is not a condition on the output", place="holds_when", remedy=remedy)
        self.declared = bool(self.text or self._bands.bounds)
        self.names = self._formula.names if self._formula else frozenset()

    def of(self, output: float, inputs: Inputs) -> bool | str | None:
        """Whether it holds, or the band."""
        if self._formula:
            return bool(self._formula.evaluate({**inputs, OUTPUT: output}))
        return self._bands.label(output) if self.declared else bool(output)

    def thresholds(self, output: float, inputs: Inputs) -> tuple[float | None, float | None]:
        """The nearest outputs below and above this one at which the conclusion is another."""
        concluded = self.of(output, inputs)

        def differs(other: float) -> bool | None:
            try:
                return self.of(other, inputs) != concluded
            except UndefinedError:
                return None

        hints = with_middles(self._formula.numbers if self._formula else self._bands.bounds)
        scale = abs(output) or 1.0
        below, above = (turn(differs, output, way * scale, self._search, hints) for way in (-1, 1))
        return below, above

    def turning_points(self, output: float, inputs: Inputs) -> list[float]:
        """Those thresholds that exist. A yes-or-no output has none."""
        return (
            [threshold for threshold in self.thresholds(output, inputs) if threshold is not None]
            if self.declared
            else []
        )

    def margins(self, output: float, inputs: Inputs) -> list[float]:
        """The way from the output to the threshold on each side."""
        if not self.declared:
            return [math.inf, math.inf]
        return [math.inf if edge is None else abs(edge - output) for edge in self.thresholds(output, inputs)]


def no_condition() -> InputError:
    remedy = 'Say when the conclusion holds, as in holds_when = "output > 0".'
    return InputError("the study has no conclusion to test", place="holds_when", remedy=remedy)


def share_used(before: list[float], after: list[float]) -> float:
    """How much of the way to a threshold an output has gone, from its margins."""
    pairs = zip(before, after, strict=True)
    return max([0.0, *(1 - now / was for was, now in pairs if 0 < was < math.inf and now < math.inf)])
