"""A report's file: the format that its name asks for, and whether a file is an earlier report."""

from pathlib import Path
from typing import Literal

from trimtab.errors import InputError
from trimtab.words import REPORT_ENDING, ends_as_report

Format = Literal["markdown", "html"]

_FORMATS: dict[str, Format] = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}


def format_of(output: Path) -> Format:
    if output.suffix.lower() not in _FORMATS:
        raise InputError("a report is Markdown or HTML", file=output, remedy="End the name in .md or .html.")
    return _FORMATS[output.suffix.lower()]


def is_report(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - REPORT_ENDING))
            return ends_as_report(file.read().decode(errors="replace"))
    except OSError:
        return False
