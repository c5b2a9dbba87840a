"""Write a report on a folder or a table."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import get_args

import msgspec

from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.inputs.tables import TableOptions
from trimtab.api.report_content.chapters import Reporter
from trimtab.api.report_content.subject import ReportSubject
from trimtab.errors import InputError
from trimtab.reports.chapters.provenance import Input
from trimtab.reports.files import Format, format_of, is_report
from trimtab.reports.markdown_page import as_markdown
from trimtab.storage.files import replace_file

__all__ = ["Format", "Report", "report"]


class Report(msgspec.Struct, frozen=True, kw_only=True):
    """A report, and what it rests on. `output` is None when the text was only returned."""

    output: str | None
    format: Format
    title: str
    summary: str
    sections: tuple[str, ...]
    command: str
    inputs: tuple[Input, ...]
    text: str
    notes: tuple[str, ...]


@at_stack_root
def report(
    path: Location = ".",
    *,
    output: Location | None = None,
    format: Format | None = None,
    review: str | None = None,
    options: TableOptions | None = None,
    rules: RulesArgument = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """A report as Markdown or as one HTML page. The same inputs give the same text.

    Parameters
    ----------
    path
        A folder, a table, a stored board or a study.
    output
        The file to write. Without it the text is only returned.
    format
        `"markdown"` or `"html"`. Default: as the name of `output` says, or Markdown without one.
    review
        Add the minutes of the review of this name, and rank the board as it left it.
    options
        How to read a table, where it does not say.
    rules
        `Rules` to use as they are, or a file to lay over those of the path's `.trimtab/`, else the working
        folder's.
    progress
        Called with the steps done and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    Report
        The `text`, its `sections`, and the `inputs` that it rests on. A damaged file in `.trimtab/` gives a
        note.

    Raises
    ------
    InputError
        The path cannot be read, the format or the review is unknown, or `output` is one of the inputs.
    StorageError
        `output` cannot be written.
    """
    format = format or (format_of(Path(output)) if output is not None else "markdown")
    if format not in get_args(Format):
        raise InputError(f"{format} is not a format", place="format", remedy="Use markdown or html.")
    subject = ReportSubject(Path(path), options or TableOptions(), rules)
    reporter = Reporter(subject, review, progress)
    command = subject.command(reporter.review, "report.html" if format == "html" else "report.md")
    document = reporter.document(command)
    if format == "html":
        from trimtab.reports.html_page import as_html

        text = as_html(document)
    else:
        text = as_markdown(document)
    if output is not None:
        _refuse_input(Path(output), subject.named_files(), reporter.scanned_files())
        replace_file(Path(os.path.realpath(output)), text.encode())
    return Report(
        output=None if output is None else str(output),
        format=format,
        title=document.title,
        summary=document.summary,
        sections=tuple(chapter.heading for chapter in document.chapters),
        command=command,
        inputs=tuple(reporter.inputs()),
        text=text,
        notes=reporter.notes(),
    )


def _refuse_input(output: Path, named: Iterable[Path], scanned: Iterable[Path]) -> None:
    """A scan reads an earlier report like any other page, but no result rests on it."""
    if not os.path.exists(output):  # noqa: PTH110 (a name that is too long is refused on writing)
        return
    if not output.is_file():
        raise InputError("this is not a plain file", file=output, remedy="Name a file, such as report.html.")
    inputs = [*named, *(() if is_report(output) else scanned)]
    if any(path.exists() and path.samefile(output) for path in inputs):
        raise InputError("this is one of the report's inputs", file=output, remedy="Name another file.")
