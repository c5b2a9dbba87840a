"""From a file, or standard input, to the grids in it. The content decides the format, not only the name."""

import json
import re
import sys
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import IO, Any

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableRules
from trimtab.tables.formats.encodings import decode
from trimtab.tables.formats.json_values import parse_json
from trimtab.tables.formats.registry import BINARY_FORMATS, CSV, MARKDOWN, TEXT_FORMATS, format_named_by
from trimtab.tables.formats.table_text import TableText
from trimtab.tables.grid import RAISE_LIMIT, Grid
from trimtab.tables.options import TableOptions
from trimtab.toml_files import read_bytes

Source = str | PathLike[str]
_FENCE = re.compile(r"\s*```\w*[ \t]*\n")
_OBJECT = re.compile(r'\s*(?://.*\n\s*)?\{\s*"')
_MERGE_MARKER = re.compile(r"^<{7}(?: |$)", re.MULTILINE)


class RecordTable:
    """Records that a call or a study holds, which are read as a JSON file of this name would be."""

    def __init__(self, records: object, name: str) -> None:
        self.data, self._name = json.dumps(records).encode(), name

    def __fspath__(self) -> str:
        return self._name

    __str__ = __fspath__


def read_json_value(path: Source, options: TableOptions, rules: TableRules) -> Any:
    """What a JSON file holds, if that is an object. Else None, and it can still be read as a table."""
    file = "standard input" if str(path) == "-" else str(path)
    data = _bytes_of(path, file, rules.limits.bytes)
    if any(data.startswith(form.signatures) for form in BINARY_FORMATS):
        return None
    text = _unfenced(decode(data, file, options.encoding, rules.encodings)[0])
    return parse_json(text, file, rules.limits) if _OBJECT.match(text) else None


def _unfenced(text: str) -> str:
    """Without the fence of a text copied from a chat or a README. The lines keep their numbers."""
    if fence := _FENCE.match(text):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text


def read_grids(path: Source, options: TableOptions, rules: TableRules) -> list[Grid]:
    """Every worksheet, or every table and list of a document, that is not empty."""
    file = "standard input" if str(path) == "-" else str(path)
    data = _bytes_of(path, file, rules.limits.bytes)
    notes: list[str] = []
    if binary := next((form for form in BINARY_FORMATS if data.startswith(form.signatures)), None):
        grids = binary.read(data, file, rules.limits)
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
    text = text if format_named_by(Path(file)) is MARKDOWN else _unfenced(text)
    if "<<<<<<<" in text and (marker := _MERGE_MARKER.search(text)):
        place = f"line {text.count(chr(10), 0, marker.start()) + 1}"
        raise InputError("it has merge markers", file=file, place=place, remedy="Finish the merge first.")
    source = TableText(text, file, options.separator, rules)
    if not options.separator:
        for form in reversed(TEXT_FORMATS):
            if form.recognises(source) and (grids := form.read(source)) is not None:
                return grids
    return CSV.read(source) or []


def _bytes_of(path: Source, file: str, most: int) -> bytes:
    too_large = InputError(f"it is larger than {most:,} bytes", file=file, remedy=RAISE_LIMIT.format("bytes"))
    if isinstance(path, RecordTable):
        return path.data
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
