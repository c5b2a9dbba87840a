"""How many random draws a study makes, and from which seed."""

from trimtab.errors import InputError
from trimtab.rules.schema.studies import StudyRules
from trimtab.studies.study import Study, Uncertainty


def draws_and_seed(study: Study, usual_draws: int, rules: StudyRules) -> tuple[int, int]:
    declared = study.uncertainty or Uncertainty()
    draws = declared.draws or usual_draws
    if draws > rules.uncertainty.max_draws:
        cause = f"{draws:,} draws are over the limit of {rules.uncertainty.max_draws:,}"
        remedy = "Ask for fewer, or raise studies.uncertainty.max_draws."
        raise InputError(cause, place="uncertainty.draws", remedy=remedy)
    return draws, rules.uncertainty.seed if declared.seed is None else declared.seed
