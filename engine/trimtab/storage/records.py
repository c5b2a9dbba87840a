"""Stored records of diffs."""

from trimtab.checks.records import NEWEST_FORMAT, ChangeRecord, format_of
from trimtab.storage.kinds import Kind

RECORDS = Kind("records", ChangeRecord, keyed={"changes": "asset"}, newest=NEWEST_FORMAT, format_of=format_of)
