"""A conclusion: a condition on a formula or a callable, or a claim whose challenges people have tried."""

from trimtab.studies.study import Study
from trimtab.studies.subject import Subject
from trimtab.studies.subjects.conclusion.computed import ComputedConclusion
from trimtab.studies.subjects.conclusion.stated import StatedConclusion


def subject_for(study: Study, material: object) -> type[Subject]:
    return ComputedConclusion if study.output or material is not None else StatedConclusion
