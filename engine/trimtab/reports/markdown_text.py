"""People's text in Markdown, so that it stays text."""

import re
from collections.abc import Collection, Iterable, Sequence

from trimtab.words import harmless, one_line

# An underscore inside a word starts no emphasis, and ids are easier to read without the backslash.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|#(?=#*$)")
_BLOCK_START = re.compile(r"^(\d+)([.)])(?=\s|$)|^()([-+#=])")
_ADDRESS = re.compile(r":(?=//)|(?<=www)\.|:(?=[a-z0-9_+-]+:)", re.IGNORECASE)
# GitHub finds mentions after it has read the escapes, so only a comment keeps one from notifying.
_MENTION = re.compile(r"(?<=@)(?=\w)")
_WIDEST_PADDING = 40


def inline(text: str, *, posted: bool = True) -> str:
    """Text inside a line. Where it may be `posted`, it also links no address and notifies nobody."""
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(text).strip())
    return _MENTION.sub("<!-- -->", _ADDRESS.sub(r"\\\g<0>", escaped)) if posted else escaped


def line(text: str, *, posted: bool = True) -> str:
    """Text that begins a line, where it could also start a list or a heading."""
    return _BLOCK_START.sub(r"\1\3\\\2\4", inline(text, posted=posted))


def fenced(text: str, language: str = "text") -> str:
    """A block of code that nothing in it can close."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{harmless(text)}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Collection[int] = ()) -> str:
    """Cells that are Markdown already, padded so that the table also reads as it is."""
    body = list(rows)
    widths = [min(_WIDEST_PADDING, max(3, *map(len, column))) for column in zip(header, *body, strict=True)]

    def row(cells: Sequence[str]) -> str:
        padded = (
            cell.rjust(width) if at in numeric else cell.ljust(width)
            for at, (cell, width) in enumerate(zip(cells, widths, strict=True))
        )
        return f"| {' | '.join(padded)} |"

    rule = ["-" * (width - 1) + (":" if at in numeric else "-") for at, width in enumerate(widths)]
    return "\n".join(map(row, (header, rule, *body)))
