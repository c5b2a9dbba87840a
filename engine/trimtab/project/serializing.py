"""Any result as JSON."""

from trimtab.reports.strict_json import to_json

__all__ = ["to_json"]
