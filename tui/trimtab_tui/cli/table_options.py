"""The flags that settle how a table is read."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from trimtab.api.inputs.tables import TableOptions, parse_number

Command = Callable[..., Any]
# A comma ends a pair unless it is a decimal comma, so a name may hold one too.
_PAIR = re.compile(r"\s*([^=]+?)\s*=\s*([^,;=]*(?:,\d+%?(?=\s*(?:[,;]|$)))?)\s*(?:[,;]|$)")


def _weights(context: click.Context, option: click.Parameter, text: str | None) -> dict[str, float] | None:
    if text is None:
        return None
    weights: dict[str, float] = {}
    at = 0
    while at < len(text.rstrip()) or not weights:
        pair = _PAIR.match(text, at)
        weight = parse_number(pair[2]) if pair else None
        if pair is None or weight is None:
            raise click.BadParameter(f"{text[at:]!r} is not NAME=NUMBER. Write it as value=0.6,effort=0.4.")
        if pair[1] in weights:
            raise click.BadParameter(f"{pair[1]} has two weights. Give it one.")
        weights[pair[1]], at = weight, pair.end()
    return weights


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


_BOARD_FLAGS = (
    click.option("--weights", metavar="A=0.4,B=0.6", callback=_weights, help="Weights to use instead."),
    click.option("--normalize", is_flag=True, help="Scale the weights so that they sum to 1."),
    click.option("--cost", multiple=True, metavar="NAME", help="A criterion on which lower is better."),
    click.option("--benefit", multiple=True, metavar="NAME", help="A criterion on which higher is better."),
    click.option("--scale", type=_choice("none", "minmax"), help="Put columns in different units on 0-1."),
    click.option("--method", type=_choice("sum", "product"), help="How scores make a total."),
    click.option("--per", metavar="NAME", help="Divide the total by this column, as WSJF does."),
    click.option("--criteria-in", type=_choice("columns", "rows"), help="Which way the table runs."),
)
_FILE_FLAGS = (
    click.option("--table", "--sheet", metavar="NAME|N", help="The worksheet, or the table of a document."),
    click.option("--header-line", type=click.IntRange(min=1), metavar="N", help="The line of the headings."),
    click.option("--name-column", metavar="NAME", help="The column that names the rows."),
    click.option("--ignore", multiple=True, metavar="NAME", help="Leave out a column or a row."),
    click.option("--keep", multiple=True, metavar="NAME", help="Read a column or a row that was skipped."),
    click.option("--separator", metavar="CHAR", help="What separates cells: a character, tab or space."),
    click.option("--decimal", type=_choice("point", "comma"), help="The decimal mark, to settle 1,200."),
    click.option("--encoding", metavar="NAME", help="The text's encoding, such as cp1250."),
)


def table_options(command: Command) -> Command:
    """Add every flag for reading a board. The command receives them as `options`, a `TableOptions`."""
    return _with_table_flags(command, (*_BOARD_FLAGS, *_FILE_FLAGS))


def file_options(command: Command) -> Command:
    """The same for a table that is not a board, so without weights, costs and methods."""
    return _with_table_flags(command, _FILE_FLAGS)


def _with_table_flags(command: Command, flags: tuple[Callable[[Command], Command], ...]) -> Command:
    @functools.wraps(command)
    def gathered(**given: Any) -> Any:
        fields = {name: given.pop(name) for name in TableOptions.__struct_fields__ if name in given}
        return command(options=TableOptions(**fields), **given)

    decorated: Command = gathered
    for flag in reversed(flags):
        decorated = flag(decorated)
    return decorated
