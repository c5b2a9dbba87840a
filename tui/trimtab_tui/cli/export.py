"""`trimtab export`."""

from pathlib import Path

import click

from trimtab.api.export import WRITTEN_FORMATS, WRITTEN_SUFFIXES, Export, Format, export
from trimtab.api.inputs.tables import TableOptions
from trimtab.words import count
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import emit
from trimtab_tui.cli.table_options import table_options


@click.command("export")
@click.argument("path", type=click.Path(allow_dash=True, path_type=Path), default=".")
@click.option(
    "--output",
    "-o",
    default="-",
    metavar="FILE",
    help=f"A {WRITTEN_SUFFIXES} file, or - for standard output (the default).",
)
@click.option("--format", "form", type=click.Choice(list(WRITTEN_FORMATS)), help="If the name does not say.")
@click.option("--blank", is_flag=True, help="Without the scores, for each person to fill in.")
@table_options
@shared_options
def export_command(
    path: Path,
    output: str,
    form: Format | None,
    blank: bool,
    options: TableOptions,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Write a folder's board, or a table's, as CSV or Markdown that reads back the same.

    \b
    Examples:
      trimtab export --output board.csv
      trimtab export --blank --output ana.csv
      trimtab export messy.xlsx --sheet Scores --cost Effort --output tidy.md
      trimtab export --output - --format markdown
    """
    written = export(
        path, output=None if output == "-" else output, format=form, blank=blank, options=options, rules=rules
    )
    emit(written, as_json, _as_text)


def _as_text(written: Export) -> list[str]:
    if written.output is None:
        return [written.text.removesuffix("\n")]
    criteria = count(written.criteria, "criterion", "criteria")
    return [f"Wrote {count(written.gaps, 'gap')} and {criteria} to {written.output}."]
