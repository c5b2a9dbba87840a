"""The minutes as Markdown, to be read in a pull request or as they are in a terminal."""

import re
from collections.abc import Iterator, Sequence

from trimtab.review.minutes import Minutes
from trimtab.review.outline import Section, Table, outline
from trimtab.wording import one_line

# An underscore inside a word starts no emphasis, and ids are easier to read without the backslash.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|#(?=#*$)")
_BLOCK_START = re.compile(r"^(\d+)([.)])(?=\s|$)|^()([-+#=])")


def minutes_markdown(minutes: Minutes) -> str:
    title, *sections = outline(minutes)
    blocks = [*_blocks(title, "#"), *(block for each in sections for block in _blocks(each, "##"))]
    return "\n\n".join(blocks) + "\n"


def _blocks(section: Section, level: str) -> Iterator[str]:
    yield f"{level} {_inline(section.heading)}"
    yield from map(_line, section.paragraphs)
    if section.table:
        yield _table(section.table)
    if section.items:
        yield "\n".join(f"- {_line(item)}" for item in section.items)


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text).strip())


def _line(text: str) -> str:
    """Text that begins a line, where it could also start a list or a heading."""
    return _BLOCK_START.sub(r"\1\3\\\2\4", _inline(text))


def _table(table: Table) -> str:
    """Padded, since the minutes are also printed as they are."""
    header, *rows = ([_inline(cell) for cell in row] for row in (table.header, *table.rows))
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell.rjust(width) if at in table.numeric else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
        )
        return f"| {' | '.join(padded)} |"

    rule = ["-" * (width - 1) + (":" if at in table.numeric else "-") for at, width in enumerate(widths)]
    return "\n".join(map(line, (header, rule, *rows)))
