"""The last step: the minutes, as they are saved."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult

from trimtab.errors import StorageError, TrimtabError
from trimtab_tui import tones
from trimtab_tui.screens import lead_warnings
from trimtab_tui.shell.jobs import Progress
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.minutes import MinutesSection, TextTable
    from trimtab.app_model.state import State


class MinutesPage(View):
    about = (
        "The minutes are saved as Markdown, ready for a pull request, and printed when you quit. Going on, "
        "or quitting from here, finishes the review: later edits to the board no longer change them."
    )

    def __init__(self) -> None:
        super().__init__(classes="step")
        self._page = Page(["Taking the minutes…"])
        self._status = Page(classes="fit")

    def compose(self) -> ComposeResult:
        yield from (self._status, Panel("Minutes", self._page, classes="minutes"))

    def show(self, state: "State") -> None:
        name = self.shell.review_guide.review_name
        report = self.key_for("noting", "report")

        def work(progress: Progress) -> "tuple[list[MinutesSection], list[Text]]":
            from trimtab.app_model.minutes import minutes_of, outline, save_minutes  # loads numpy

            taken = minutes_of(state, name, partial(lead_warnings.worded, self))
            progress(0, 1)
            try:
                saved = (
                    "The driver's window saves them."
                    if state.read_only
                    else f"Saved as {save_minutes(state.root, taken)}; {report} writes a report with charts."
                )
                status = tones.text((saved, tones.MUTED))
            except StorageError as error:
                status = tones.text((f"✗ The minutes are not saved: {error}", tones.BAD))
            return outline(taken), [*(tones.text((f"! {note}", tones.WARN)) for note in taken.notes), status]

        def done(result: "tuple[list[MinutesSection], list[Text]]") -> None:
            self._page.write(partial(self._lines_of, result[0]), keep_place=True)
            self._status.write(result[1])

        def failed(error: TrimtabError) -> None:
            self._page.write([tones.text((f"✗ {error}", tones.BAD))])

        self.derive("minutes", (name, state.revision), work, done, failed=failed)

    def _lines_of(self, sections: "list[MinutesSection]", width: int) -> Iterator[str | Text]:
        for at, section in enumerate(sections):
            if at:
                yield ""
            yield tones.text((section.heading, tones.HEADING))
            yield from section.paragraphs
            if section.table:
                yield from _table(section.table, width)
            for item in section.items:
                for row, line in enumerate(self._page.wrap(item, max(1, width - 2))):
                    yield tones.text(("  " if row else "· ", tones.MUTED), line)


def _table(table: "TextTable", width: int) -> Iterator[Text]:
    """The widest column gives way until the table fits."""
    widths = [max(map(cell_len, column)) for column in zip(table.header, *table.rows, strict=True)]
    while sum(widths) + 2 * len(widths) > width and max(widths) > len("0.000"):
        widths[widths.index(max(widths))] -= 1
    for row in (table.header, *table.rows):
        tone = tones.MUTED if row is table.header else ""
        cells = (tones.cell(cell, widths[at], tone, right=at in table.numeric) for at, cell in enumerate(row))
        yield tones.text("  ", Text("  ").join(cells))
