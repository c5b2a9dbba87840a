"""A ranking: does the leader hang on a weight, a criterion, a rival, a score, the method or a person?"""

from trimtab.studies.study import Study
from trimtab.studies.subject import Subject


def subject_for(study: Study, material: object) -> type[Subject]:
    from trimtab.studies.subjects.ranking.analysis import RankingStudy  # loads numpy

    return RankingStudy
