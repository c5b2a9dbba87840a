"""Stored studies, and the run of each that was saved last."""

from trimtab.sensitivity.history import SavedRun
from trimtab.sensitivity.study import Study
from trimtab.workspace.kinds import Kind

STUDIES = Kind("studies", Study)
RUNS = Kind("runs", SavedRun)
