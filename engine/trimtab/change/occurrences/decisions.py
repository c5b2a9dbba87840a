"""Turn what people say of places and groups into a plan's decisions."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from trimtab.change.occurrences.groups import grouped
from trimtab.change.occurrences.model import Found
from trimtab.change.plan.model import Plan
from trimtab.change.plan.progress import Progress
from trimtab.errors import InputError

_PLACE = re.compile(r"(.+?):(\d+)(?::(\d+))?", re.DOTALL)
_SEE = "See the places and groups with: trimtab status PLAN"


def with_decisions(
    progress: Progress, action: Literal["rewrite", "leave"], places: Sequence[str], groups: Sequence[int]
) -> Plan:
    """The plan after a decision. With no place and no group, `leave` settles every ask."""
    chosen = chosen_occurrences(progress, action, places, groups)
    return replace(progress.plan, decisions=progress.decisions_with(chosen, action))


def chosen_occurrences(
    progress: Progress, action: Literal["rewrite", "leave"], places: Sequence[str], groups: Sequence[int]
) -> list[Found]:
    found = progress.occurrences
    if progress.next_session is None:
        raise InputError("the plan is finished", remedy="Edit the line yourself, or undo its last session.")
    if not places and not groups:
        if action == "rewrite":
            remedy = "Name the places (FILE:LINE) or the groups (--group N) that you have read."
            raise InputError("nothing rewrites every ask unread", remedy=remedy)
        return [one for one in found if one.action == "ask"]
    listed, known = grouped(found, progress.rules.occurrences.groups)
    for number in groups:
        if not 1 <= number <= len(known):
            raise InputError(f"there is no group {number}", remedy=_SEE)
    chosen = [one for one, shown in zip(found, listed, strict=True) if shown.group in groups]
    for place in places:
        chosen += at_place(found, place)
    for one in chosen:
        if action == "rewrite" and not one.splices:
            cause = f"Trimtab cannot rewrite {one.written} here: {one.reason}"
            remedy = "Edit the line yourself, or leave it."
        elif action == "leave" and one.is_name_key and one.action == "rewrite":
            cause, remedy = "the asset's own name cannot be left", "Name the other lines by their places."
        else:
            continue
        raise InputError(cause, file=one.file, place=f"line {one.line}", remedy=remedy)
    return list(dict.fromkeys(chosen))


def at_place(found: Sequence[Found], place: str) -> list[Found]:
    """The occurrence at a column; else those on a line, or only its asks if it has any."""
    parts = _PLACE.fullmatch(place)
    if parts is None:
        raise InputError(f"{place!r} is no place", remedy="Write FILE:LINE, or FILE:LINE:COLUMN.")
    on_line = [one for one in found if (one.file, one.line) == (parts[1], int(parts[2]))]
    if parts[3]:
        there = [one for one in on_line if 0 <= int(parts[3]) - one.column < len(one.written)]
    else:
        there = [one for one in on_line if one.form[0] == "ask"] or on_line
    if not there:
        raise InputError(f"the old name does not occur at {place}", remedy=_SEE)
    return there
