"""Stored studies, and the run of each that was saved last."""

from trimtab.storage.kinds import Kind
from trimtab.studies.history import SavedRun
from trimtab.studies.study import Study

STUDIES = Kind("studies", Study)
RUNS = Kind("runs", SavedRun)
