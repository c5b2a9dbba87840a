"""Rules for checking a diff."""

from typing import Literal

from trimtab.rules.schema.base import Section


class CheckRules(Section, frozen=True, kw_only=True):
    pass


Severity = Literal["error", "warning", "off"]
