"""The log of alignments: one file for each signal."""

from trimtab.stack.health.alignment import Alignment
from trimtab.storage.kinds import Kind

ALIGNMENTS = Kind("alignments", Alignment)
