"""`trimtab judge`."""

from pathlib import Path

import click

from trimtab.api.inputs.tables import TableOptions
from trimtab.api.judge import Judgment, judge
from trimtab.api.perturb import phrases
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
@click.option("--because", multiple=True, metavar="CRITERION=TEXT", help="The rationale of an answer.")
@click.option("--lean", metavar="GAP", help="The gap to prefer if the answers cancel out.")
@table_options
@shared_options
def judge_command(
    file: Path,
    a: str,
    b: str,
    answers: tuple[str, ...],
    because: tuple[str, ...],
    lean: str | None,
    options: TableOptions,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Settle two gaps against each other, one criterion at a time.

    FILE is a table or JSON records (- for standard input), or a folder with a board. A and B are
    ids or titles. A criterion without --answer is answered from the scores.

    \b
    Examples:
      trimtab judge backlog.csv search export
      trimtab judge backlog.csv search export --answer impact=export:5 --because impact="Asked for daily"
      trimtab judge backlog.csv search export --answer novelty=equal --lean search
    """
    emit(
        judge(file, a, b, answers=answers, because=because, lean=lean, options=options, rules=rules),
        as_json,
        _as_text,
    )


def _as_text(judgment: Judgment) -> list[str]:
    rows = [
        (
            criteria_comparison.criterion,
            phrases.weight(criteria_comparison.weight),
            criteria_comparison.preferred or "neither",
            str(criteria_comparison.strength),
            criteria_comparison.rationale,
        )
        for criteria_comparison in judgment.criteria_comparisons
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
