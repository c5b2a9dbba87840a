"""A conclusion: a condition on a formula or a callable, or a claim whose challenges people have tried."""

from trimtab.sensitivity.study import Study
from trimtab.sensitivity.subject import Subject
from trimtab.sensitivity.subjects.conclusion.computed import ComputedConclusion
from trimtab.sensitivity.subjects.conclusion.stated import StatedConclusion


def subject_for(study: Study, material: object) -> type[Subject]:
    return ComputedConclusion if study.output or material is not None else StatedConclusion
