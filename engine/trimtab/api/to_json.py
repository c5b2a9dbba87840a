"""Any result as JSON."""

from trimtab.reports.strict_json import json_pieces, to_json

__all__ = ["json_pieces", "to_json"]
