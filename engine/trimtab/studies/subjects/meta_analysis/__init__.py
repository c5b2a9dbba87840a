"""A meta-analysis: does the pooled effect hang on one study, the outliers or the estimator?"""

from trimtab.studies.study import Study
from trimtab.studies.subject import Subject


def subject_for(study: Study, material: object) -> type[Subject]:
    # Here, so that naming a trial does not load numpy.
    from trimtab.studies.subjects.meta_analysis.analysis import MetaAnalysis

    return MetaAnalysis
