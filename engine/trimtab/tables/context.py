"""One reading in progress: what it was told, and what it has to say so far."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.tables.cells import CellReader
from trimtab.tables.grid import Grid
from trimtab.tables.normalize import matching
from trimtab.tables.options import DecimalMark, TableOptions
from trimtab.tables.result import CellProblem, Choices
from trimtab.words import suggestion


class Context:
    def __init__(self, options: TableOptions, rules: Rules, cells: CellReader | None = None) -> None:
        self.options = options
        self.rules = rules
        self.words = rules.tables.headings
        self.marks = rules.tables.marks
        self.cells = cells or CellReader(rules.tables)
        self.mark: DecimalMark = options.decimal or "point"
        self.settled = options.decimal is not None
        self.notes: list[str] = []
        self.problems: list[CellProblem] = []
        self.doubtful = False
        self.written_by: Literal["", "tracker", "form"] = ""
        self.answers: dict[str, tuple[str, str]] = {}
        """In a form's responses, the person and the gap of each row, by the row's name."""
        self.anonymous = False
        self.tables: list[Grid] = []
        """All of the file's, since another may hold the weights."""
        self.choices = Choices()
        """Filled in step by step, so that a refused table can still be shown and corrected."""

    def trial(self) -> "Context":
        """For a look at a table that may not be the one, whose notes are thrown away."""
        return Context(TableOptions(criteria_in=self.options.criteria_in), self.rules, self.cells)

    def chose(self, **choices: Any) -> None:
        self.choices = msgspec.structs.replace(self.choices, **choices)

    def doubt(self, note: str) -> None:
        """Note a guess that could change the result."""
        self.notes.append(note)
        self.doubtful = True


def one_named(name: str, choices: Iterable[str], flag: str, file: str) -> str:
    """The heading or name that a flag's value means."""
    known = list(dict.fromkeys(choices))
    found = matching(name, known)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"{flag} {name} fits several names", file=file, remedy=f"Use {' or '.join(found[:5])}."
        )
    raise InputError(
        f"{flag} names {name}, which is not in the table", file=file, remedy=suggestion(name, known)
    )
