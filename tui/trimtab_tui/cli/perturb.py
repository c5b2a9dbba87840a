"""`trimtab perturb`."""

from pathlib import Path
from typing import Literal

import click

from trimtab.api.inputs.tables import TableOptions
from trimtab.api.perturb import meets_verdict
from trimtab.api.perturb_files import perturb_files
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import emit
from trimtab_tui.cli.perturb_text import as_text
from trimtab_tui.cli.table_options import table_options


@click.command("perturb")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@click.option("--top", type=click.IntRange(min=1), metavar="K", help="How many gaps you will pick.")
@click.option(
    "--renormalize",
    type=click.Choice(["hold", "rescale-all"], case_sensitive=False),
    help="Whether a moved weight keeps its new value, or all are divided by their sum.",
)
@click.option("--fail-on", default="never", metavar="VERDICT", help="Exit 1 on this verdict or a worse one.")
@click.option("--all", "everything", is_flag=True, help="List every gap, criterion and scenario.")
@table_options
@shared_options
def perturb_command(
    files: tuple[Path, ...],
    top: int | None,
    renormalize: Literal["hold", "rescale-all"] | None,
    fail_on: str,
    everything: bool,
    options: TableOptions,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Rank a table, and test the ranking against its weights.

    Each weight in turn moves up and down. You learn which gaps are safe to pick, which are worth an
    argument, and the exact weight at which the leader changes. FILE is a table (- for standard
    input), a stored board or a folder. Several files are one for each person.

    \b
    Examples:
      trimtab perturb backlog.csv
      trimtab perturb backlog.csv --weights value=0.7,effort=0.3 --cost effort
      trimtab perturb ana.csv bo.csv chen.csv --top 5
      trimtab perturb . --json --fail-on sensitive
    """
    result = perturb_files(*files, options=options, renormalize=renormalize, top=top, rules=rules)
    failed = meets_verdict(result, fail_on)
    emit(result, as_json, lambda result: as_text(result, everything=everything))
    if failed:
        click.get_current_context().exit(1)
