"""First-order and total Sobol indices, by scipy, with bootstrap intervals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from trimtab.errors import InputError
from trimtab.rules.schema.studies import StudyRules
from trimtab.studies.draws import draws_and_seed
from trimtab.studies.study import Axis, Study
from trimtab.studies.subject import Progress
from trimtab.studies.subjects.conclusion.assumptions import SobolIndex
from trimtab.studies.subjects.conclusion.design import is_numeric
from trimtab.studies.subjects.conclusion.model import Model
from trimtab.words import listing

Floats = NDArray[np.float64]
_BETWEEN_REPORTS = 1024


class Sampling:
    """The axes that are drawn, their distributions, and how many draws."""

    def __init__(self, study: Study, rules: StudyRules) -> None:
        self.rules = rules
        asked, self.seed = draws_and_seed(study, rules.uncertainty.sobol_draws, rules)
        self.draws = 1 << (asked - 1).bit_length()
        self.distributions = {
            name: found
            for name, axis in study.axes.items()
            if is_numeric(axis, study.baseline[name])
            and (found := _distribution(axis, float(study.baseline[name]), f"axes.{name}"))
        }
        if not self.distributions:
            remedy = "Give at least one axis a low and a high."
            raise InputError("no axis has bounds to draw from", place="uncertainty", remedy=remedy)
        self.notes = []
        if self.draws != asked:
            self.notes.append(f"Sobol indices need a power of 2, so {asked:,} draws became {self.draws:,}.")
        if fixed := [name for name in study.axes if name not in self.distributions]:
            self.notes.append(
                f"Held at the baseline in the Sobol indices, for lack of bounds: {listing(fixed)}."
            )

    def indices(self, model: Model, progress: Progress) -> dict[str, SobolIndex]:
        """Raises `UndefinedError` if a draw has no output: leaving it out would bias every index."""
        rng = np.random.default_rng(self.seed)
        outputs = self._outputs(model, rng, progress)
        # Indices do not depend on the unit, and squares of very large or small outputs would be lost.
        outputs = outputs / (np.abs(outputs).max() or 1)
        first, total = _estimate(outputs)
        resampled = []
        for done in range(self.rules.uncertainty.resamples):
            progress(done, self.rules.uncertainty.resamples)
            resampled.append(_estimate(outputs[:, rng.integers(self.draws, size=self.draws)]))
        tail = (1 - self.rules.confidence) / 2
        low, high = np.quantile(resampled, [tail, 1 - tail], axis=0).tolist()
        errors = np.std(resampled, axis=0, ddof=1).tolist()
        return {
            name: SobolIndex(
                float(first[at]),
                float(total[at]),
                (low[0][at], high[0][at]),
                (low[1][at], high[1][at]),
                errors[0][at],
                errors[1][at],
            )
            for at, name in enumerate(self.distributions)
        }

    def _outputs(self, model: Model, rng: np.random.Generator, progress: Progress) -> Floats:
        """Saltelli's design: a row for sample A, one for B, and one for A with each column of B."""
        names, size = list(self.distributions), len(self.distributions)
        unit = stats.qmc.Sobol(2 * size, rng=rng, bits=64).random(self.draws)
        drawn = [
            distribution.ppf(unit[:, at])
            for at, distribution in enumerate(2 * list(self.distributions.values()))
        ]
        a, b = drawn[:size], drawn[size:]
        outputs = np.empty((size + 2, self.draws))
        for row, columns in enumerate([a, b, *([*a[:at], b[at], *a[at + 1 :]] for at in range(size))]):
            for start in range(0, self.draws, _BETWEEN_REPORTS):
                progress(row * self.draws + start, outputs.size)
                part = slice(start, start + _BETWEEN_REPORTS)
                points = zip(*(column[part].tolist() for column in columns), strict=True)
                outputs[row, part] = [model.output(dict(zip(names, point, strict=True))) for point in points]
        return outputs


def _estimate(outputs: Floats) -> Floats:
    """First-order indices in one row, total ones in the other."""
    size, draws = len(outputs) - 2, outputs.shape[1]
    if not np.ptp(outputs[:2]):
        return np.zeros((2, size))
    # scipy centres its arguments in place, and cannot shape the result of one axis and one output.
    twice = np.repeat(outputs[:, None, :], 2, axis=1)
    found = stats.sobol_indices(func={"f_A": twice[0], "f_B": twice[1], "f_AB": twice[2:]}, n=draws)
    return np.array([np.reshape(indices, (2, size))[0] for indices in (found.first_order, found.total_order)])


def _distribution(axis: Axis, baseline: float, place: str) -> Any:
    """The axis's frozen scipy distribution, or None if it is not to be drawn."""
    if (axis.distribution == "normal") != (axis.sd is not None):
        remedy = 'Give distribution = "normal" and sd together.'
        raise InputError("a normal distribution and its sd need each other", place=place, remedy=remedy)
    if axis.sd is not None:
        low = -np.inf if axis.low is None else (axis.low - baseline) / axis.sd
        high = np.inf if axis.high is None else (axis.high - baseline) / axis.sd
        return stats.truncnorm(low, high, baseline, axis.sd) if low < high else None
    low, high = (baseline if bound is None else bound for bound in (axis.low, axis.high))
    if low >= high:
        return None
    if axis.distribution == "loguniform":
        if low <= 0:
            raise InputError("a loguniform axis must stay above 0", place=place, remedy="Raise its low.")
        return stats.loguniform(low, high)
    if axis.distribution == "triangular":
        if not low <= baseline <= high:
            cause = "a triangular axis peaks at its baseline, which is outside its bounds"
            raise InputError(cause, place=place, remedy="Widen low and high.")
        return stats.triang((baseline - low) / (high - low), low, high - low)
    return stats.uniform(low, high - low)
