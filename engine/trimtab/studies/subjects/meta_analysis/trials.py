"""Trials, and their effects from 2×2 counts."""

import math
from collections.abc import Sequence

from msgspec import Struct

from trimtab.errors import InputError
from trimtab.rules.schema.studies import Measure, MetaRules
from trimtab.words import count, figure

# Squares and reciprocals of numbers beyond this, or this close to zero, would leave a float's range.
_VAST = 1e60


class Trial(Struct, frozen=True):
    """An `effect` with its `variance`, or the `counts` tpos, tneg, cpos and cneg."""

    name: str
    effect: float | None = None
    variance: float | None = None
    counts: tuple[float, float, float, float] | None = None
    groups: dict[str, str] = {}
    file: str = ""
    place: str = ""
    is_log_ratio: bool = False

    def refusal(self, cause: str, remedy: str) -> InputError:
        place = f"{self.place} ({self.name})" if self.place else self.name
        return InputError(cause, file=self.file, place=place, remedy=remedy)


def uses_counts(trial: Trial, measure: Measure | None) -> bool:
    """A given effect wins over the counts beside it, unless a measure is asked for."""
    return trial.counts is not None and (measure is not None or trial.effect is None)


def effects_of(
    trials: Sequence[Trial], measure: Measure | None, rules: MetaRules
) -> list[tuple[float, float]]:
    """Each trial's effect and variance."""
    if len(trials) < 2:
        cause = f"there {'is only 1 study' if trials else 'are no studies'}, and pooling takes at least two"
        remedy = "Add a row for each study."
        raise trials[0].refusal(cause, remedy) if trials else InputError(cause, place="trials", remedy=remedy)
    if len(trials) > rules.max_trials:
        cause = f"there are {count(len(trials), 'study', 'studies')}, over the limit of {rules.max_trials:,}"
        raise trials[rules.max_trials].refusal(cause, "Raise studies.meta.max_trials in the rules.")
    seen: set[str] = set()
    found = []
    for trial in trials:
        if trial.name in seen:
            raise trial.refusal("another study has this name", "Give each its own, with the year perhaps.")
        seen.add(trial.name)
        effect, variance = trial.effect, trial.variance
        if trial.counts is not None and uses_counts(trial, measure):
            effect, variance = _from_counts(trial, trial.counts, measure or rules.measure, rules)
        if effect is None or variance is None:
            raise trial.refusal("it lacks an effect or a variance", "Give both, or all four counts.")
        if not variance > 0:
            raise trial.refusal(f"its variance is {figure(variance)}", "Give a variance above zero.")
        if not (abs(effect) < _VAST and 1 / _VAST < variance < _VAST):
            raise trial.refusal("its effect or variance is too extreme to pool", "Use other units.")
        found.append((effect, variance))
    return found


def _from_counts(
    trial: Trial, counts: tuple[float, ...], measure: Measure, rules: MetaRules
) -> tuple[float, float]:
    if not all(0 <= cell < _VAST for cell in counts):
        raise trial.refusal("a count is negative or too large", "Give the number of people in each cell.")
    if not any(counts[:2]) or not any(counts[2:]):
        raise trial.refusal("one of its two groups is empty", "Give both groups' counts, or remove the row.")
    a, b, c, d = (cell + rules.zero_correction if 0 in counts else cell for cell in counts)
    log = math.log
    if measure == "or":
        return log(a) - log(b) - log(c) + log(d), 1 / a + 1 / b + 1 / c + 1 / d
    return log(a) - log(a + b) - log(c) + log(c + d), b / a / (a + b) + d / c / (c + d)
