"""From a file, or standard input, to the grids in it. The content decides the format, not only the name."""

import re
import sys
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import IO, Any

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableRules
from trimtab.tables.formats.delimited import read_delimited
from trimtab.tables.formats.encodings import decode
from trimtab.tables.grid import RAISE_LIMIT, Grid
from trimtab.tables.options import TableOptions
from trimtab.toml_files import read_bytes

Source = str | PathLike[str]
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *MARKDOWN_SUFFIXES,
    *_JSON_SUFFIXES,
)
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"])')
_MARKDOWN_LINE = re.compile(r"^[ >]{0,12}(?:[|│]|:?-{2,}:? *\|)", re.MULTILINE)
_FENCE = re.compile(r"\s*```\w*[ \t]*\n")
_MERGE_MARKER = re.compile(r"^<{7}(?: |$)", re.MULTILINE)


def read_grids(path: Source, options: TableOptions, rules: TableRules) -> list[Grid]:
    """Every worksheet, or every table and list of a document, that is not empty."""
    file = "standard input" if str(path) == "-" else str(path)
    data = _bytes_of(path, file, rules.limits.bytes)
    notes: list[str] = []
    if data.startswith(_WORKBOOK_SIGNATURES):
        from trimtab.tables.formats.workbooks import read_workbook

        grids = read_workbook(data, file, rules.limits)
    else:
        text, notes = decode(data, file, options.encoding, rules.encodings)
        del data
        grids = text_grids(text, file, options, rules)
    grids = [grid.noting(*notes) for grid in grids if grid.rows]
    if not grids:
        remedy = "Give a table with a row of headings, a column of names and columns of scores."
        raise InputError("it holds no table", file=file, remedy=remedy)
    return grids


def text_grids(text: str, file: str, options: TableOptions, rules: TableRules) -> list[Grid]:
    suffix = Path(file).suffix.lower()
    if suffix not in MARKDOWN_SUFFIXES and (fence := _FENCE.match(text)):
        # Copied from a chat or a README. The lines keep their numbers.
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    if "<<<<<<<" in text and (marker := _MERGE_MARKER.search(text)):
        place = f"line {text.count(chr(10), 0, marker.start()) + 1}"
        raise InputError("it has merge markers", file=file, place=place, remedy="Finish the merge first.")
    if not options.separator and (suffix in _JSON_SUFFIXES or _JSON_START.match(text)):
        from trimtab.tables.formats.json_tables import read_json

        return read_json(text, file, rules)
    lines = _lines(text, file, rules)
    if not options.separator and (suffix in MARKDOWN_SUFFIXES or _looks_marked_up(text, suffix)):
        from trimtab.tables.formats.markdown import read_markdown

        if grids := read_markdown(lines, file, rules.limits):
            return grids
    if max(map(text.count, rules.separators)) > 2 * rules.limits.cells:
        cause = f"it has more than {rules.limits.cells:,} cells"
        raise InputError(cause, file=file, remedy=RAISE_LIMIT.format("cells"))
    return [read_delimited(lines, file, options.separator, rules)]


def _looks_marked_up(text: str, suffix: str) -> bool:
    start = text[:1000].lstrip()
    if suffix in (".csv", ".tsv"):
        return bool(_MARKDOWN_LINE.match(start))
    return start.startswith(("- ", "* ", "1. ", "1) ")) or (
        ("|" in text or "│" in text) and bool(_MARKDOWN_LINE.search(text))
    )


def _lines(text: str, file: str, rules: TableRules) -> list[str]:
    limits = rules.limits
    # Every row may be followed by an empty line.
    if text.count("\n") > 2 * limits.rows:
        cause = f"it has more than {limits.rows:,} rows"
        raise InputError(cause, file=file, remedy=RAISE_LIMIT.format("rows"))
    lines = text.split("\n")
    longest = max(lines, key=len)
    if len(longest) > limits.line_characters:
        cause, place = f"it is longer than {limits.line_characters:,} characters", lines.index(longest) + 1
        raise InputError(
            cause, file=file, place=f"line {place}", remedy=RAISE_LIMIT.format("line_characters")
        )
    return lines


def _bytes_of(path: Source, file: str, most: int) -> bytes:
    too_large = InputError(f"it is larger than {most:,} bytes", file=file, remedy=RAISE_LIMIT.format("bytes"))
    if str(path) != "-":
        try:
            size = Path(path).stat().st_size
        except OSError:
            size = 0  # Reading it says why.
        if size > most:
            raise too_large
        return read_bytes(Path(path), most=most)
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("nothing is piped in", file=file, remedy="Pipe a table in, or name a file.")
    data = _drained(sys.stdin, most)
    if len(data) > most:
        raise too_large
    return data


@lru_cache(maxsize=1)
def _drained(stream: IO[Any], most: int) -> bytes:
    """A stream can be read once, but a command may first ask what kind of table it holds."""
    data = getattr(stream, "buffer", stream).read(most + 1)
    return data.encode() if isinstance(data, str) else bytes(data)
