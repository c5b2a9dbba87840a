"""Stored records of diffs."""

from trimtab.checks.records import ChangeRecord
from trimtab.storage.kinds import Kind

RECORDS = Kind("records", ChangeRecord, keyed={"changes": "asset"})
