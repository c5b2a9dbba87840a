"""A table's text before its format is known."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableRules
from trimtab.tables.grid import RAISE_LIMIT


@dataclass(frozen=True)
class TableText:
    text: str
    file: str
    separator: str | None
    """The one that was asked for."""
    rules: TableRules

    @property
    def suffix(self) -> str:
        return Path(self.file).suffix.lower()

    @cached_property
    def lines(self) -> list[str]:
        """Refused if they are too many or too long."""
        limits = self.rules.limits
        # Every row may be followed by an empty line.
        if self.text.count("\n") > 2 * limits.rows:
            cause = f"it has more than {limits.rows:,} rows"
            raise InputError(cause, file=self.file, remedy=RAISE_LIMIT.format("rows"))
        lines = self.text.split("\n")
        longest = max(lines, key=len)
        if len(longest) > limits.line_characters:
            cause, place = (
                f"it is longer than {limits.line_characters:,} characters",
                lines.index(longest) + 1,
            )
            raise InputError(
                cause, file=self.file, place=f"line {place}", remedy=RAISE_LIMIT.format("line_characters")
            )
        return lines

    def check_cell_count(self) -> None:
        most = self.rules.limits.cells
        if max(map(self.text.count, self.rules.separators)) > 2 * most:
            cause = f"it has more than {most:,} cells"
            raise InputError(cause, file=self.file, remedy=RAISE_LIMIT.format("cells"))
