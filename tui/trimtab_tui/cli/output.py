"""Print a result: to standard output, its notes to standard error, and never a control character."""

import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol, TypeVar

import click

from trimtab.api.inputs.root import with_note
from trimtab.api.to_json import json_pieces
from trimtab.words import harmless, log_safe, one_line
from trimtab_tui.cli.root import root_note

_WIDEST = 100
_PROGRESS_SECONDS = 0.25


class Noted(Protocol):
    @property
    def notes(self) -> Sequence[str]: ...


R = TypeVar("R", bound=Noted)


def emit(result: R, as_json: bool, as_text: Callable[[R], Iterable[str]]) -> None:
    """Print the result as JSON, or as the lines that `as_text` gives."""
    if as_json:
        result = with_note(result, root_note()) if root_note() else result
        for piece in json_pieces(result):
            click.echo(piece, nl=False)
        click.echo()
        return
    say(as_text(result))
    for text in result.notes:
        note(text)


def say(lines: Iterable[str]) -> None:
    click.echo(harmless("\n".join(lines)))


def note(text: str) -> None:
    click.echo(f"note: {log_safe(harmless(text))}", err=True)


def wrapped(text: str, indent: str = "") -> str:
    """A paragraph, folded at the terminal's width. In a pipe it stays one line, for grep."""
    if not sys.stdout.isatty():
        return indent + text
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    return textwrap.fill(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def table(rows: Iterable[Sequence[str]], align: str = "", indent: str = "") -> list[str]:
    """Rows in columns. `align` has a `<` or a `>` for each column; the rest go left."""
    from rich.cells import cell_len

    cells = [[one_line(cell) for cell in row] for row in rows]
    widths: dict[int, int] = {}
    for row in cells:
        for column, cell in enumerate(row):
            widths[column] = max(widths.get(column, 0), cell_len(cell))

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return space + cell if align[column : column + 1] == ">" else cell + space

    return [
        (indent + "  ".join(padded(*numbered_cell) for numbered_cell in enumerate(row))).rstrip()
        for row in cells
    ]


@contextmanager
def counting(what: str) -> Iterator[Callable[[int, int], None]]:
    """A progress callback that keeps a count on a terminal's standard error, and clears it after."""
    due, shown = time.monotonic() + _PROGRESS_SECONDS, False

    def progress(done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due and sys.stderr.isatty():
            due, shown = time.monotonic() + _PROGRESS_SECONDS, True
            click.echo(f"\r{what}: {done:,} of {total:,}\x1b[K", err=True, nl=False)

    try:
        yield progress
    finally:
        if shown:
            click.echo("\r\x1b[K", err=True, nl=False)
