"""`trimtab report`."""

from pathlib import Path

import click

from trimtab.api.inputs.tables import TableOptions
from trimtab.api.report import Format, Report, report
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import counting, emit, wrapped
from trimtab_tui.cli.table_options import table_options


@click.command("report")
@click.argument("path", type=click.Path(path_type=Path), default=".")
@click.option(
    "--output", "-o", required=True, metavar="FILE", help="A .md or .html file, or - for standard output."
)
@click.option("--review", metavar="NAME", help="Add the minutes of this review.")
@click.option("--format", "form", type=click.Choice(["markdown", "html"]), help="If the name does not say.")
@table_options
@shared_options
def report_command(
    path: Path,
    output: str,
    review: str | None,
    form: Format | None,
    options: TableOptions,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Write what a folder or a table shows, as Markdown or as one self-contained HTML page.

    It leads with the answer, and ends with the inputs and the rules that make it again.

    \b
    Examples:
      trimtab report --output report.html
      trimtab report backlog.csv --cost Effort --output ranking.md
      trimtab report --review 2026-03-02 --output minutes.html
    """
    with counting("Reporting") as progress:
        written = report(
            path,
            output=None if output == "-" else output,
            format=form,
            review=review,
            options=options,
            rules=rules,
            progress=progress,
        )
    emit(written, as_json, _as_text)


def _as_text(written: Report) -> list[str]:
    if written.output is None:
        return [written.text.removesuffix("\n")]
    return [wrapped(written.summary), wrapped(f"Wrote {written.output}: {', '.join(written.sections)}.")]
