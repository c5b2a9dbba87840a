"""The faults of assets as notes."""

from collections.abc import Sequence

from trimtab.stack.model import Problem
from trimtab.words import count

UNREAD = ("front-matter", "unreadable")
_NOTES_OF_A_KIND = 20


def problem_notes(problems: Sequence[Problem]) -> list[str]:
    """A note for each; a long list ends in a count."""
    notes = [f"{problem}." for problem in problems[:_NOTES_OF_A_KIND]]
    more = len(problems) - len(notes)
    return (
        [*notes, f"{count(more, 'more warning')} of this kind; trimtab scan --all lists them."]
        if more
        else notes
    )


def warnings_on(problems: Sequence[Problem]) -> list[str]:
    """Notes on the faults that `notes_on` leaves out, because only a scan's own report needs them."""
    codes = sorted({problem.code for problem in problems}.difference(UNREAD))
    return [
        note
        for code in codes
        for note in problem_notes([problem for problem in problems if problem.code == code])
    ]
