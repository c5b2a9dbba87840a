"""Stored pairwise work: a file for each person's judgment of two gaps, and for each of their sheets."""

from zlib import crc32

from trimtab.errors import InputError
from trimtab.pairwise.sheets import Sheet, check_sheet
from trimtab.pairwise.sittings import Sitting
from trimtab.workspace.kinds import Kind, slug


def _check_sitting(sitting: Sitting) -> None:
    if sitting.a == sitting.b:
        raise InputError(f"{sitting.a} is judged against itself", place="b", remedy="Name another gap.")
    named = {
        f"answers.{each.criterion}.preferred": each.preferred for each in sitting.answers if each.strength > 1
    }
    named |= {"lean": sitting.lean} if sitting.lean else {}
    named |= {"outcome.preferred": sitting.outcome.preferred} if sitting.outcome else {}
    for place, gap in named.items():
        if gap not in (sitting.a, sitting.b):
            remedy = f"Name {sitting.a} or {sitting.b}."
            raise InputError("it does not name one of the two gaps", place=place, remedy=remedy)


JUDGMENTS = Kind("judgments", Sitting, keyed={"answers": "criterion"}, check=_check_sitting)
SHEETS = Kind("comparisons", Sheet, check=check_sheet)


def file_name(*parts: str) -> str:
    """The same name on every branch, and another for parts that a slug would make alike."""
    return f"{slug(' '.join(parts))}-{crc32(chr(0).join(parts).encode(errors='replace')):08x}"
