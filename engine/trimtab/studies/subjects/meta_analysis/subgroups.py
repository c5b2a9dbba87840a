"""Pool each subgroup by itself, and test whether they differ."""

from collections.abc import Sequence

from msgspec import Struct

from trimtab.errors import InputError
from trimtab.rules.schema.studies import Estimator
from trimtab.studies.subjects.meta_analysis.pool import Pool, Pooled
from trimtab.studies.subjects.meta_analysis.trials import Trial
from trimtab.words import suggestion


class Subgroups(Struct, frozen=True):
    """The levels of one column, and a Wald test of their pooled effects (no p for a single level)."""

    levels: dict[str, Pooled]
    q_between: float
    p_between: float | None


def chi_square_p(statistic: float, freedom: int) -> float:
    from scipy.special import chdtrc

    return float(chdtrc(freedom, statistic))


def subgroups_by(column: str, trials: Sequence[Trial], pool: Pool, estimator: Estimator) -> Subgroups:
    columns = {name.casefold(): name for trial in trials for name in trial.groups}
    if column.casefold() not in columns:
        remedy = suggestion(column, columns.values()) or "Add a column that gives each study's group."
        raise InputError(f"the trials have no column {column}", place="subgroups", remedy=remedy)
    groups = [trial.groups.get(columns[column.casefold()], "").strip() or "(blank)" for trial in trials]
    levels = {
        level: pool.of([group == level for group in groups], estimator) for level in sorted(set(groups))
    }
    weighted = [(pooled.se**-2, pooled.estimate) for pooled in levels.values()]
    mean = sum(weight * estimate for weight, estimate in weighted) / sum(weight for weight, _ in weighted)
    q = sum(weight * (estimate - mean) ** 2 for weight, estimate in weighted)
    return Subgroups(levels, q, chi_square_p(q, len(levels) - 1) if len(levels) > 1 else None)
