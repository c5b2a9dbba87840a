"""The deprecation notice: a line for people and models, with a marker that the scan reads."""

import re

from trimtab.change.edits import Splice, line_end
from trimtab.change.plan.model import Change
from trimtab.rules import Rules
from trimtab.stack.model import Asset
from trimtab.words import listing

_MARKER = "trimtab:successor"
_NOTICE = re.compile(rf"(?:^|(?<=\ufeff))[^\n\ufeff]*{_MARKER}\b[^\n]*(?:\n(?:\r?\n)?|\Z)", re.MULTILINE)
_COMMENTED = (".toml", ".yaml", ".yml")


def is_marked(text: str, change: Change) -> bool:
    """Whether the text has a notice that names each successor."""
    if _MARKER not in text:
        return False
    return all(f"{_MARKER} {successor.id}" in text for successor in change.successors)


def is_notice(line: str) -> bool:
    return _MARKER in line


def marking(text: str, asset: Asset, change: Change, rules: Rules) -> Splice:
    """Put the notice first in the body, where the asset still loads and a model reads it."""
    notices, eol = rules.plans.notices, line_end(text)
    words = notices.removal if change.departs else notices.interface
    if change.successors:
        # After a move only the path tells the two apart.
        names = (new.id if change.kind == "move" else new.name for new in change.successors)
        named = listing([f"`{name}`" for name in names], last="or")
        words = notices.successor.replace("{successor}", named)
    words = " ".join(words.split())
    markers = [f"{_MARKER} {successor.id}" for successor in change.successors] or [_MARKER]
    at = int(text.startswith("\ufeff"))
    if asset.id.endswith(_COMMENTED):
        lines = [f"# {words} {markers[0]}", *(f"# {marker}" for marker in markers[1:])]
        return at, at, eol.join(lines) + eol * 2
    at = max(at, asset.front_matter.body)
    lead = eol if asset.front_matter.body and not text[:at].endswith("\n") else ""
    at += len(eol) if text.startswith(eol, at) else 0
    return at, at, f"{lead}> {words} {' '.join(f'<!-- {marker} -->' for marker in markers)}{eol * 2}"


def unmarking(text: str) -> list[Splice]:
    """Take out what `marking` put in."""
    return [(*found.span(), "") for found in _NOTICE.finditer(text)] if _MARKER in text else []
