"""Stored records of diffs."""

from trimtab.change.diffs.records import ChangeRecord
from trimtab.workspace.kinds import Kind

RECORDS = Kind("records", ChangeRecord, keyed={"changes": "asset"})
