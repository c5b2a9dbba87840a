"""A dialog with the reader's every decision, each of which an arrow key changes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from trimtab.api.inputs.rules import Rules
from trimtab.api.inputs.tables import TableOptions, TableReading
from trimtab.app_model.table_import import ImportChoice, Importer, Preview
from trimtab.errors import TrimtabError
from trimtab.words import capitalized, count, one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

_MOST_PROBLEMS = 20
_VALUE = 24


class _Settings(Lines):
    def clicked(self, index: int, x: int) -> bool:
        super().clicked(index, x)
        return False


class ImportPreview(Dialog[tuple[TableOptions, TableReading]]):
    """The table is read in a thread. A change or an Enter that comes meanwhile waits its turn."""

    def __init__(self, path: Path, options: TableOptions, rules: Rules) -> None:
        super().__init__(f"How {path.name} is read", classes="table_import")
        self._importer = Importer(path, rules)
        self._preview = Preview(options, None, None, "", ())
        self._first = self._asked = options
        self._leaving = self._is_reading = False
        self._waiting: list[Callable[[], None]] = []
        self._headline = Page(["Reading the table…"], classes="fit headline")
        self._list, self._notes = _Settings(), Page()
        self._notes_panel = Panel("What was decided", self._notes)

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("importing",)

    def body(self) -> list[Widget]:
        return [self._headline, Panel("Settings", self._list, classes="settings"), self._notes_panel]

    def opened(self) -> None:
        self.focus_on(self._list)
        self._read(self._first)

    def take_key(self, key: str) -> bool:
        self._leaving = self._leaving and key in self.shell.keys.action("importing", "close").keys
        return False

    def why_not(self, action: str) -> str:
        if action == "accept" and self._preview.error and not self._is_reading:
            return "It cannot be read this way. Change a setting, or correct the file."
        return ""

    def action_accept(self) -> None:
        self._in_turn(self._accept)

    def action_later(self, step: int = 1) -> None:
        self._in_turn(partial(self._change, self._key, step))

    def action_earlier(self) -> None:
        self.action_later(-1)

    def action_reset(self) -> None:
        self._in_turn(partial(self._read, TableOptions()))

    def action_other_panel(self) -> None:
        self.focus_on(self._list if self.focused is self._notes else self._notes)

    def action_close(self) -> None:
        """A stray Escape must not lose the corrections, so it takes two."""
        if self._leaving or (self._asked == self._first and not self._waiting):
            self._waiting = []
            self.close()
            return
        self._leaving = True
        accept, close = (self.key_for("importing", name) for name in ("accept", "close"))
        self.say(f"Not used yet: {accept} reads it so, and {close} again drops the changes.", tones.WARN)

    @property
    def _key(self) -> str:
        """Of the setting under the cursor."""
        return self._preview.settings[self._list.cursor].key if self._preview.settings else ""

    def _in_turn(self, step: Callable[[], None]) -> None:
        self._waiting.append(step)
        self._go_on()

    def _go_on(self) -> None:
        while self._waiting and not self._is_reading:
            self._waiting.pop(0)()

    def _accept(self) -> None:
        if reading := self._preview.reading:
            self._waiting = []
            self.answer((self._preview.options, reading))

    def _change(self, key: str, step: int) -> None:
        if setting := next((setting for setting in self._preview.settings if setting.key == key), None):
            self._read(setting.step(step))

    def _read(self, options: TableOptions) -> None:
        self._asked, self._is_reading = options, True
        self._notes_panel.note("reading…")
        self.derive(
            "table",
            (object(),),
            lambda _: self._importer.preview(options),
            self._arrived,
            failed=self._failed,
        )

    def _failed(self, error: TrimtabError) -> None:
        self.close()
        self.shell.fail(error)

    def _arrived(self, preview: Preview) -> None:
        if self.is_attached:
            key, self._preview, self._is_reading = self._key, preview, False
            self._notes_panel.note("")
            self._show(next((at for at, setting in enumerate(preview.settings) if setting.key == key), 0))
            self._go_on()

    def _show(self, cursor: int) -> None:
        preview, settings = self._preview, self._preview.settings
        labels = max(cell_len(one_line(setting.label)) for setting in settings) + 2
        values = max(_VALUE, *(cell_len(f"‹ {one_line(s.value)} ›* ") for s in settings if s.is_column), 0)
        self._list.show(
            len(settings), lambda at, width: _row(settings[at], labels, values, width), cursor=cursor
        )
        reading = preview.reading
        if reading is None:
            error = preview.error or TrimtabError("")
            self._headline.write([_signed(tones.BAD, TrimtabError(error.cause, place=error.place))])
            self._notes_panel.entitle("The way out")
            self._notes.write([error.remedy, "The settings above do what those flags do."])
            return
        tone = tones.WARN if reading.problems or preview.is_unsure else tones.GOOD
        marked = f" {count(len(reading.problems), 'thing')} to put right." if reading.problems else ""
        self._headline.write([_signed(tone, preview.headline + marked)])
        problems = [TrimtabError(p.cause, place=p.place) for p in reading.problems[:_MOST_PROBLEMS]]
        self._notes_panel.entitle("What was decided")
        self._notes.write([*(_signed(tones.WARN, problem) for problem in problems), *reading.notes])


def _signed(tone: str, message: object) -> Text:
    text = str(message)
    return tones.text((f"{tones.SIGNS[tone]} ", tone), (capitalized(text), tones.STRONG))


def _whole_cells(cells: str, width: int) -> str:
    """As many of a column's first cells as fit."""
    while cell_len(cells) > width and ", " in cells:
        cells = cells.rpartition(", ")[0]
    return cells


def _row(setting: ImportChoice, labels: int, values: int, width: int) -> Text:
    labels = min(labels, width // 3)
    label = tones.cell(
        f"  {setting.label}" if setting.is_column else setting.label,
        labels + 1,
        "" if setting.is_column else tones.STRONG,
    )
    value = tones.text(
        ("‹ ", tones.MUTED),
        (one_line(setting.value), tones.KEY if setting.corrected else tones.ACCENT),
        (" ›", tones.MUTED),
        ("*" if setting.corrected else "", tones.KEY),
    )
    if not setting.is_column:
        return tones.text(label, " ", value)
    room = max(value.cell_len + 1, min(values, width // 3))
    return tones.text(
        label,
        " ",
        tones.cell(value, room),
        tones.cell(
            _whole_cells(setting.detail, width - labels - room - 2), width - labels - room - 2, tones.MUTED
        ),
    )
