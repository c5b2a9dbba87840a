"""The import preview: how a table is read now, and each other way in which it could be."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.board import Criterion, may_be_cost
from trimtab.ranking.formula import method_of, scaling_of
from trimtab.ranking.live_ranks import live_ranks
from trimtab.rules import Rules
from trimtab.tables.boards import board_in
from trimtab.tables.context import Context
from trimtab.tables.formats.delimited import SEPARATOR_NAMES
from trimtab.tables.formats.sources import read_grids
from trimtab.tables.grid import Grid
from trimtab.tables.normalize import matching
from trimtab.tables.options import TableOptions
from trimtab.tables.result import Choices, ColumnUse, TableReading
from trimtab.words import count, listing

_USES = {"criterion": "higher is better", "size": "divides the total", "name": "names the gaps"}
_COST, _LEFT_OUT, _UNKNOWN = "lower is better", "left out", "automatic"
_MOST_NAMED = 3


class ImportChoice(msgspec.Struct, frozen=True):
    """One decision. `choices` maps each answer, the reader's own first, to the options that give it."""

    key: str
    label: str
    value: str
    choices: dict[str, TableOptions]
    detail: str = ""
    is_column: bool = False

    @property
    def corrected(self) -> bool:
        return self.value != next(iter(self.choices))

    def step(self, by: int) -> TableOptions:
        answers = list(self.choices)
        return self.choices[answers[(answers.index(self.value) + by) % len(answers)]]


class Preview(msgspec.Struct, frozen=True):
    """A table read with some options. It has a `reading` or an `error`."""

    options: TableOptions
    reading: TableReading | None
    error: InputError | None
    headline: str
    settings: tuple[ImportChoice, ...]

    @property
    def is_unsure(self) -> bool:
        return bool(self.reading and any(map(may_be_cost, self.reading.board.criteria)))


def _use_text(use: ColumnUse, criterion: Criterion | None) -> str:
    if criterion and criterion.cost:
        return _COST
    if criterion and may_be_cost(criterion):
        return f"{_USES['criterion']}?"
    if use.use == "size" and use.detail:
        return f"a size, {use.detail}"
    return _USES.get(use.use, f"{use.use}: {use.detail}")


class Importer:
    """Reads one file with one set of options after another, and remembers what the reader first guessed."""

    def __init__(self, path: Path, rules: Rules) -> None:
        self._path, self._rules = path, rules
        self._grids: dict[tuple[str | None, str | None], list[Grid]] = {}
        self._guesses: dict[str, str] = {}
        self._columns: dict[str, ColumnUse] = {}
        self._layout: object = None

    def preview(self, options: TableOptions) -> Preview:
        context, reading, error = Context(options, self._rules), None, None
        grids = self._grids.get((options.separator, options.encoding), [])
        try:
            grids = grids or read_grids(self._path, options, self._rules.tables)
            self._grids = {(options.separator, options.encoding): grids}
            reading = board_in(grids, context)
        except InputError as refusal:
            error = refusal
        settings = [
            *self._layout_settings(options, context.choices),
            *self._column_settings(options, context.choices, reading),
            *self._board_settings(options, reading),
            *self._text_settings(options, context, grids),
        ]
        return Preview(options, reading, error, self._headline(reading) if reading else "", tuple(settings))

    def _headline(self, reading: TableReading) -> str:
        board = reading.board
        ranks = live_ranks(board, self._rules).ranks
        first = [gap.name for gap, rank in zip(board.gaps, ranks, strict=True) if rank == 1]
        size = f"{count(len(board.gaps), 'gap')} on {count(len(board.criteria), 'criterion', 'criteria')}"
        leads = "leads" if len(first) == 1 else "tie for first"
        size += f", as {board.customary}" if board.customary else ""
        headline = f"{size}; {listing(first, most=_MOST_NAMED)} {leads}." if first else f"{size}."
        unsure = [phrases.quoted(criterion.name) for criterion in board.criteria if may_be_cost(criterion)]
        return f"{headline} Is lower better for {listing(unsure, most=_MOST_NAMED)}?" if unsure else headline

    def _setting(
        self, options: TableOptions, field: str, label: str, guess: str, answers: dict[str, Any], **reset: Any
    ) -> ImportChoice:
        """A setting that is one field of the options. Changing it clears what depended on the old answer."""
        given, unset = getattr(options, field), getattr(TableOptions(), field)
        if given == unset:
            self._guesses[field] = guess
        own = self._guesses.get(field, _UNKNOWN)
        values = {own: unset} | {text: value for text, value in answers.items() if text != own}
        value = next((text for text, value in values.items() if value == given), str(given))
        choices = {text: replace(options, **reset, **{field: value}) for text, value in values.items()}
        return ImportChoice(field, label, value, choices | {value: options})

    def _layout_settings(self, options: TableOptions, choices: Choices) -> list[ImportChoice]:
        columns: dict[str, Any] = {
            "keep": (),
            "ignore": (),
            "cost": (),
            "benefit": (),
            "per": None,
            "name_column": None,
            "weights": None,
        }
        tables = {f"{at}: {name}": str(at) for at, name in enumerate(choices.tables, 1)}
        lines = {f"line {line}": line for line in choices.lines}
        header = f"line {choices.header_line}" if choices.header_line else _UNKNOWN
        way = choices.criteria_in if choices.columns else _UNKNOWN
        settings = []
        if len(tables) > 1 or options.table:
            guess = list(tables)[choices.table - 1] if tables else _UNKNOWN
            settings.append(
                self._setting(
                    options, "table", "Table", guess, tables, header_line=None, criteria_in=None, **columns
                )
            )
        if all(choices.lines):
            settings.append(self._setting(options, "header_line", "Headings on", header, lines, **columns))
        ways = {"columns": "columns", "rows": "rows"}
        return [*settings, self._setting(options, "criteria_in", "Criteria are", way, ways, **columns)]

    def _column_settings(
        self, options: TableOptions, choices: Choices, reading: TableReading | None
    ) -> list[ImportChoice]:
        layout = (
            options.table,
            options.header_line,
            options.criteria_in,
            options.separator,
            options.encoding,
        )
        if layout != self._layout:
            self._layout, self._columns = layout, {}
            self._guesses = {
                key: guess for key, guess in self._guesses.items() if not key.startswith("column ")
            }
        # A column that was left out keeps its place in the list, so that it can be taken back.
        self._columns |= {use.heading: use for use in choices.columns}
        self._columns |= {
            n: ColumnUse(n, "skipped") for n in options.ignore if not matching(n, self._columns)
        }
        criteria = {criterion.name: criterion for criterion in reading.board.criteria} if reading else {}
        settings = []
        for name, use in self._columns.items():
            criterion = criteria.get(name)
            guess = _use_text(use, criterion)
            weight = (phrases.weight(criterion.weight) if criterion else "").ljust(len("0.000"))
            detail = f"{weight}  {', '.join(cell or '∅' for cell in use.cells)}"
            settings.append(
                self._column(options, name, guess if use.detail or use.use != "skipped" else _UNKNOWN, detail)
            )
        return settings

    def _column(self, options: TableOptions, name: str, guess: str, detail: str) -> ImportChoice:
        def others(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(other for other in names if matching(other, self._columns) != [name])

        def is_it(other: str | None) -> bool:
            return other is not None and not others((other,))

        plain = replace(
            options,
            keep=others(options.keep),
            ignore=others(options.ignore),
            cost=others(options.cost),
            benefit=others(options.benefit),
            per=None if is_it(options.per) else options.per,
            name_column=None if is_it(options.name_column) else options.name_column,
        )
        answers = {
            _USES["criterion"]: replace(plain, benefit=(*plain.benefit, name)),
            _COST: replace(plain, cost=(*plain.cost, name)),
            _LEFT_OUT: replace(plain, ignore=(*plain.ignore, name)),
            _USES["size"]: replace(plain, per=name),
            _USES["name"]: replace(plain, name_column=name),
        }
        asked = [
            options.keep + options.benefit,
            options.cost,
            options.ignore,
            (options.per,),
            (options.name_column,),
        ]
        value = next(
            (text for text, names in zip(answers, asked, strict=True) if any(map(is_it, names))), None
        )
        key = f"column {name}"
        if value is None and (guess != _UNKNOWN or key not in self._guesses):
            self._guesses[key] = guess
        own = self._guesses.get(key, _UNKNOWN)
        choices = {own: plain} | {text: answer for text, answer in answers.items() if text != own}
        return ImportChoice(
            key, name, value or own, choices | {value or own: options}, detail, is_column=True
        )

    def _board_settings(self, options: TableOptions, reading: TableReading | None) -> list[ImportChoice]:
        methods = {"weighted sum": "sum", "weighted product": "product"}
        scalings = {"as entered": "none", "each on 0 to 1": "minmax"}
        method = scaling = _UNKNOWN
        if reading:
            method = next(
                text for text, name in methods.items() if name == method_of(reading.board, self._rules)
            )
            scaling = next(
                text for text, name in scalings.items() if name == scaling_of(reading.board, self._rules)
            )
        return [
            self._setting(options, "normalize", "Weights", "as written", {"scaled to sum to 1": True}),
            self._setting(options, "method", "Method", method, methods),
            self._setting(options, "scale", "Scores", scaling, scalings),
        ]

    def _text_settings(
        self, options: TableOptions, context: Context, grids: list[Grid]
    ) -> list[ImportChoice]:
        marks = {"point: 1,200.5": "point", "comma: 1.200,5": "comma"}
        guess = (
            next(text for text, mark in marks.items() if mark == context.mark)
            if context.settled
            else _UNKNOWN
        )
        settings = [self._setting(options, "decimal", "Decimal mark", guess, marks)]
        if not grids or grids[0].separator:
            names = {name: name for name in SEPARATOR_NAMES if name.isalpha()}
            found = next(
                (n for n in names if grids and SEPARATOR_NAMES[n] == grids[0].separator[0]), _UNKNOWN
            )
            settings.append(self._setting(options, "separator", "Separator", found, names, header_line=None))
        if not grids or grids[0].kind != "sheet":
            rules = self._rules.tables
            encodings = {name: name for name in (*rules.encodings, *rules.other_encodings)}
            settings.append(self._setting(options, "encoding", "Encoding", _UNKNOWN, encodings))
        return settings
