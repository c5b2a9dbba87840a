"""Stored pairwise work: a file for each person's judgment of two gaps, and for each of their sheets."""

from zlib import crc32

from trimtab.errors import InputError
from trimtab.pairwise.sheets import Sheet, check_sheet
from trimtab.pairwise.stored_judgment import StoredJudgment
from trimtab.storage.kinds import Kind, slug


def _check_judgment(stored_judgment: StoredJudgment) -> None:
    if stored_judgment.a == stored_judgment.b:
        raise InputError(
            f"{stored_judgment.a} is judged against itself", place="b", remedy="Name another gap."
        )
    named = {
        f"answers.{answer.criterion}.preferred": answer.preferred
        for answer in stored_judgment.answers
        if answer.strength > 1
    }
    named |= {"lean": stored_judgment.lean} if stored_judgment.lean else {}
    named |= {"outcome.preferred": stored_judgment.outcome.preferred} if stored_judgment.outcome else {}
    for place, gap in named.items():
        if gap not in (stored_judgment.a, stored_judgment.b):
            remedy = f"Name {stored_judgment.a} or {stored_judgment.b}."
            raise InputError("it does not name one of the two gaps", place=place, remedy=remedy)


JUDGMENTS = Kind("judgments", StoredJudgment, keyed={"answers": "criterion"}, check=_check_judgment)
SHEETS = Kind("comparisons", Sheet, check=check_sheet)


def file_name(*parts: str) -> str:
    """The same name on every branch, and another for parts that a slug would make alike."""
    return f"{slug(' '.join(parts))}-{crc32(chr(0).join(parts).encode(errors='replace')):08x}"
