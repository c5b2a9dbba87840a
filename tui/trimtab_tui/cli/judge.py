"""`trimtab judge`."""

from pathlib import Path

import click

from trimtab.project.judging import Judgment, judge
from trimtab.project.tabular import TableOptions
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import emit, table, wrapped
from trimtab_tui.cli.table_options import table_options


@click.command("judge")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.argument("a")
@click.argument("b")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="CRITERION=GAP:N",
    help="Which gap is better on a criterion, from 1 (equal) to 9 (extremely).",
)
@click.option("--lean", metavar="GAP", help="The gap to prefer if the answers cancel out.")
@table_options
@shared_options
def judge_command(
    file: Path,
    a: str,
    b: str,
    answers: tuple[str, ...],
    lean: str | None,
    options: TableOptions,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Settle two gaps against each other, one criterion at a time.

    FILE is a table, or a folder with a board. A and B are ids or titles. A criterion without
    --answer is answered from the scores.

    \b
    Examples:
      trimtab judge backlog.csv search export
      trimtab judge backlog.csv search export --answer impact=export:5
      trimtab judge backlog.csv search export --answer novelty=equal --lean search
    """
    emit(judge(file, a, b, answers=answers, lean=lean, options=options, rules=rules), as_json, _as_text)


def _as_text(judgment: Judgment) -> list[str]:
    rows = [
        (
            each.criterion,
            f"{each.weight:.2f}",
            each.preferred or "neither",
            str(each.strength),
            each.rationale,
        )
        for each in judgment.criteria_comparisons
    ]
    return [
        wrapped(judgment.overall_rationale),
        "",
        *table([("Criterion", "weight", "better", "by", "why"), *rows], "<><>"),
        "",
        wrapped(
            f"Weighted together, {judgment.gap_a_id} over {judgment.gap_b_id} is {judgment.ratio:.3g}. "
            f"On the scale that is {judgment.saaty_value} ({judgment.preference_strength})."
        ),
    ]
