"""`trimtab compare`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trimtab.api.compare import compare
from trimtab.api.inputs.tables import TableOptions
from trimtab.api.perturb import phrases
from trimtab.words import count, listing, one_line
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import emit, table, wrapped
from trimtab_tui.cli.table_options import table_options

if TYPE_CHECKING:
    from trimtab.studies.agreement import RankingComparison


@click.command("compare")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE FILE...")
@click.option("--top", type=click.IntRange(min=1), metavar="K", help="How many gaps you will pick.")
@table_options
@shared_options
def compare_command(
    files: tuple[Path, ...], top: int | None, options: TableOptions, as_json: bool, rules: Path | None
) -> None:
    """Compare rankings, or the boards that give them.

    Each FILE is a list of gaps from best to worst, a table with a rank column, a table of scores or
    a stored board. You get how far each two agree (τ and ρ), the gaps that moved far, and what holds in all.
    Rankings with different gaps are compared on those they share, and what came and went is named.

    \b
    Examples:
      trimtab compare ana.csv bo.csv chen.csv
      trimtab compare last-quarter.md .trimtab/boards/main.toml --top 5
    """
    emit(compare(*files, top=top, options=options, rules=rules), as_json, _as_text)


def _as_text(result: "RankingComparison") -> Iterator[str]:
    yield wrapped(result.summary)
    for comparison in result.comparisons:
        tau, rho = phrases.correlation(comparison.kendall_tau), phrases.correlation(comparison.spearman_rho)
        yield ""
        moved = count(len(comparison.large_moves), "large move")
        yield wrapped(
            f"{comparison.a} against {comparison.b}: {comparison.summary} (τ {tau}, ρ {rho}), {moved}"
        )
        moves = [
            (result.titles[move.id], str(move.from_), "→", str(move.to)) for move in comparison.large_moves
        ]
        yield from table(moves, "<><>", "  ")
        for label, gaps in (("Came", comparison.came), ("Went", comparison.went)):
            if gaps:
                yield wrapped(f"{label}: {listing([one_line(result.titles[gap]) for gap in gaps])}.", "  ")
