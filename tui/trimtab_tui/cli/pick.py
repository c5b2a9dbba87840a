"""`trimtab pick`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from trimtab.api.inputs.tables import TableOptions
from trimtab.api.pick import is_count, number_text, pick, sentences
from trimtab.words import count
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import emit, note, table, wrapped
from trimtab_tui.cli.table_options import table_options

if TYPE_CHECKING:
    from trimtab.ranking.pick.result import BestSet

_LISTED_OUT = 10
_BAR_CELLS = 24
_CURVE_ROWS = 8


def _pairs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [(left.strip(), right.strip()) for left, _, right in (text.rpartition("=") for text in texts)]
    for text, pair in zip(texts, pairs, strict=True):
        if not all(pair):
            raise click.BadParameter(f"{text!r} is not {option.metavar}.")
    return pairs


@click.command("pick")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path), metavar="FILE...")
@click.option(
    "--budget", multiple=True, callback=_pairs, metavar="COLUMN=N", help="A limit; count=N limits the gaps."
)
@click.option("--must", multiple=True, metavar="GAP", help="A gap that has to be in the set.")
@click.option("--out", multiple=True, metavar="GAP", help="A gap that may not be.")
@click.option(
    "--needs", multiple=True, callback=_pairs, metavar="GAP=GAP", help="The first needs the second."
)
@click.option("--one-of", multiple=True, metavar="GAP,GAP", help="At most one of these is taken.")
@click.option("--met", multiple=True, metavar="NAME|all", help="Count a need that is no gap here as met.")
@click.option("--why", multiple=True, metavar="GAP", help="Say what taking this gap would push out.")
@click.option("--top", type=click.IntRange(min=1), hidden=True)
@click.option(
    "--renormalize",
    type=click.Choice(["hold", "rescale-all"], case_sensitive=False),
    help="Whether a moved weight keeps its new value, or all are divided by their sum.",
)
@click.option("--all", "everything", is_flag=True, help="List every gap, scenario and point of the curve.")
@table_options
@shared_options
def pick_command(
    files: tuple[Path, ...],
    budget: list[tuple[str, str]],
    must: tuple[str, ...],
    out: tuple[str, ...],
    needs: list[tuple[str, str]],
    one_of: tuple[str, ...],
    met: tuple[str, ...],
    why: tuple[str, ...],
    top: int | None,
    renormalize: Literal["hold", "rescale-all"] | None,
    everything: bool,
    options: TableOptions,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Choose the best set of gaps for a budget.

    The set has the highest sum of totals that fits. It is chosen again with each weight and each
    budget moved up and down, so you learn which gaps to do whatever happens. FILE is a table (- for
    standard input), a stored board or a folder. A table's columns "must", "needs" and "one of" count
    like the flags.

    \b
    Examples:
      trimtab pick backlog.csv --budget days=30
      trimtab pick backlog.csv --budget days=30 --must SSO --needs "Audit log=SSO"
      trimtab pick rice.md --budget effort=6 --budget count=2 --why "Dark theme"
    """
    if len(dict(budget)) < len(budget):
        raise click.BadParameter("a column has two limits. Give it one.", param_hint="--budget")
    result = pick(
        *files,
        budget=dict(budget),
        must=must,
        out=out,
        needs={gap: [need for other, need in needs if other == gap] for gap, _ in needs},
        one_of=one_of,
        met=met,
        why=why,
        options=options,
        renormalize=renormalize,
        rules=rules,
    )
    emit(result, as_json, lambda result: as_text(result, everything=everything))
    if top:
        note(f"--top is the size of perturb's shortlist. To limit this set, add --budget count={top}.")


def as_text(result: BestSet, *, everything: bool = False) -> Iterator[str]:
    yield from map(
        wrapped, (*result.lead_warnings, sentences.advice(result), sentences.outcome(result), *result.ranges)
    )
    yield from () if result.optimal else (wrapped(sentences.stopped(result)),)
    yield from ("", *_gaps(result, everything), "")
    asked = [why.summary for why in result.why]
    yield from map(wrapped, (*asked, sentences.by_rank(result), *sentences.more_budget(result)))
    scenarios = [s for s in result.scenarios if everything or s.picked != result.picked]
    same = len(result.scenarios) - len(scenarios)
    rows = [(sentences.scenario_name(s), sentences.scenario_change(result, s)) for s in scenarios]
    rows += [(f"{'the other' if rows else 'all'} {same}", "the same set")] if same else []
    yield from ("", *table([("Scenario", "Picks"), *rows]), "", *_curve(result, everything))


def _gaps(result: BestSet, everything: bool) -> list[str]:
    board, picked, borderline = result.board, set(result.picked), set(result.borderline)
    gaps = {gap.id: gap for gap in board.gaps if not gap.closed}
    order = sorted(
        result.by_value(list(gaps)),
        key=lambda gap: (gap not in picked, (gap in borderline) == (gap in picked)),
    )
    shown = order if everything else order[: len(picked | borderline) + _LISTED_OUT]
    columns = [column for column in result.budgets if not is_count(board, column)]
    rows = [("", "Gap", "Value", *columns, "In the scenarios")]
    for gap in shown:
        value = sentences.value_text(result, result.values[gap]) if gap in result.values else ""
        sizes = (sentences.size_text(board, gaps[gap], column) for column in columns)
        rows.append(
            (
                "pick" if gap in picked else "",
                result.titles[gap],
                value,
                *sizes,
                sentences.standing(result, gap),
            )
        )
    more = (
        [f"{count(len(order) - len(shown), 'more gap')} left out; --all lists them."]
        if len(order) > len(shown)
        else []
    )
    return [*table(rows, "<<>" + ">" * len(columns)), *more]


def _curve(result: BestSet, everything: bool) -> list[str]:
    column, limit = next(iter(result.budgets.items()))
    every = 1 if everything else -(-len(result.curve) // _CURVE_ROWS)
    points = [p for at, p in enumerate(result.curve[::-1]) if at % every == 0 or p.budget == limit][::-1]
    highest = max(point.value for point in points)
    rows = [
        (
            number_text(point.budget),
            sentences.curve_value(result, point),
            "█" * round(_BAR_CELLS * point.value / highest if highest > 0 else 0)
            + (" your budget" if point.budget == limit else ""),
        )
        for point in points
    ]
    return table([(column, "Best value", ""), *rows], ">>")
