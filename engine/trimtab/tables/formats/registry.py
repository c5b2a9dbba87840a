"""The table formats, stated once: a new one is a row of `FORMATS` and a module beside this one."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from trimtab.rules.schema.tables import TableLimits
from trimtab.tables.formats.table_text import TableText
from trimtab.tables.grid import Grid
from trimtab.words import listing

_JSON_START = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"])')
_HTML_TABLE = re.compile(r"(?<!`)<table[\s>]", re.IGNORECASE)
_HTML_START = re.compile(r"\s*<(?:[!?]|(?:html|head|body|meta|table|div|style|h\d|p)\b)", re.IGNORECASE)
_MARKDOWN_LINE = re.compile(r"^[ >]{0,12}(?:[|│]|:?-{2,}:? *\|)", re.MULTILINE)


class TextFormat(NamedTuple):
    name: str
    """As `--format` has it."""
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[TableText], list[Grid] | None]
    """None leaves the text to the next format."""
    looks_like: Callable[[TableText], bool] | None = None
    """Whether a text is in this format, though its suffix does not say so."""
    write: Callable[[list[list[str]], str], str] | None = None
    """From the rows and the line of settings to the text."""
    encoding: str = "utf-8"
    """For a written file that is not plain ASCII."""

    def recognises(self, source: TableText) -> bool:
        return source.suffix in self.suffixes or bool(self.looks_like and self.looks_like(source))


class BinaryFormat(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[bytes, str, TableLimits], list[Grid]]
    signatures: tuple[bytes, ...]
    """Its first bytes, which alone decide."""


# Each reader and writer is imported when it is used, to keep the start quick.


def _read_delimited(source: TableText) -> list[Grid]:
    from trimtab.tables.formats.delimited import read_delimited

    lines = source.lines
    source.check_cell_count()
    return [read_delimited(lines, source.file, source.separator, source.rules)]


def _write_csv(rows: list[list[str]], settings: str) -> str:
    from trimtab.tables.formats.delimited import write_csv

    return write_csv(rows, settings)


def _read_markdown(source: TableText) -> list[Grid] | None:
    from trimtab.tables.formats.markdown import read_markdown

    grids = read_markdown(source.lines, source.file, source.rules.limits)
    if _HTML_TABLE.search(source.text):
        from trimtab.tables.formats.html import with_html_tables

        grids = with_html_tables(grids, source.lines, source.file, source.rules.limits)
    return grids or None


def _read_html(source: TableText) -> list[Grid]:
    from trimtab.tables.formats.html import read_page

    return read_page(source.text, source.file, source.rules.limits)


def _write_markdown(rows: list[list[str]], settings: str) -> str:
    from trimtab.tables.formats.markdown import write_markdown

    return write_markdown(rows, settings)


def _read_json(source: TableText) -> list[Grid]:
    from trimtab.tables.formats.json_tables import read_json

    return read_json(source.text, source.file, source.rules)


def _read_workbook(data: bytes, file: str, limits: TableLimits) -> list[Grid]:
    from trimtab.tables.formats.workbooks import read_workbook

    return read_workbook(data, file, limits)


def _looks_like_markdown(source: TableText) -> bool:
    text, start = source.text, source.text[:1000].lstrip()
    if source.suffix in (".csv", ".tsv"):
        return bool(_MARKDOWN_LINE.match(start))
    if start.startswith("#") and _HTML_TABLE.search(text):
        return True
    if start.startswith(("- ", "* ", "1. ", "1) ")):
        return True
    return ("|" in text or "│" in text) and bool(_MARKDOWN_LINE.search(text))


def _looks_like_html(source: TableText) -> bool:
    """Some tools give a page the suffix of a workbook."""
    is_tagged = _HTML_START.match(source.text) and _HTML_TABLE.search(source.text)
    return bool(is_tagged) and source.suffix not in MARKDOWN.suffixes


def _looks_like_json(source: TableText) -> bool:
    return bool(_JSON_START.match(source.text))


# Without the byte-order mark, Excel takes UTF-8 for its own code page.
CSV = TextFormat("csv", "CSV", (".csv",), _read_delimited, write=_write_csv, encoding="utf-8-sig")
MARKDOWN = TextFormat(
    "markdown",
    "Markdown",
    (".md", ".markdown", ".mdx"),
    _read_markdown,
    _looks_like_markdown,
    _write_markdown,
)
FORMATS = (
    CSV,
    TextFormat("tsv", "TSV", (".tsv", ".tab", ".txt"), _read_delimited),
    MARKDOWN,
    TextFormat("html", "HTML", (".html", ".htm"), _read_html, _looks_like_html),
    TextFormat("json", "JSON", (".json", ".jsonl", ".ndjson"), _read_json, _looks_like_json),
    BinaryFormat(
        "workbook",
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        _read_workbook,
        (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    ),
)
"""From the most general to the most particular, so they are tried from the last. Any other text is CSV."""

TEXT_FORMATS = tuple(form for form in FORMATS if isinstance(form, TextFormat))
BINARY_FORMATS = tuple(form for form in FORMATS if isinstance(form, BinaryFormat))
WRITTEN_FORMATS = {form.name: form for form in TEXT_FORMATS if form.write}

READ_TITLES = " or a ".join(
    [
        f"{listing([form.title for form in TEXT_FORMATS], last='or')} file",
        *(form.title for form in BINARY_FORMATS),
    ]
)
WRITTEN_TITLES = listing([form.title for form in WRITTEN_FORMATS.values()], last="or")
WRITTEN_SUFFIXES = listing([form.suffixes[0] for form in WRITTEN_FORMATS.values()], last="or")


def format_named_by(path: Path) -> TextFormat | BinaryFormat | None:
    return next((form for form in FORMATS if path.suffix.lower() in form.suffixes), None)
