"""`trimtab assess`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

import click

from trimtab.api.assess import Assessment, assess, brief, meets_verdict, subject_names
from trimtab.api.inputs.tables import TableOptions
from trimtab.words import count, listing
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import counting, emit, table, wrapped
from trimtab_tui.cli.table_options import table_options

_ROWS = 15


@click.command("assess")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--subject", metavar="NAME", help=f"{listing(subject_names(), last='or')}.")
@click.option("--subgroup", multiple=True, metavar="COLUMN", help="Also pool the trials by this column.")
@click.option("--outlier", multiple=True, metavar="NAME", help="A trial to treat as an outlier.")
@click.option(
    "--measure",
    type=click.Choice(["rr", "or"], case_sensitive=False),
    help="Turn 2×2 counts into log risk ratios or log odds ratios.",
)
@click.option("--top", type=click.IntRange(min=1), metavar="K", help="How many gaps you will pick.")
@click.option("--save", is_flag=True, help="Keep this run, so that the next says what differs.")
@click.option("--fail-on", default="never", metavar="VERDICT", help="Exit 1 on this verdict or a worse one.")
@click.option("--all", "everything", is_flag=True, help="List every row and every scenario.")
@table_options
@shared_options
def assess_command(
    file: Path,
    subject: str | None,
    subgroup: tuple[str, ...],
    outlier: tuple[str, ...],
    measure: Literal["rr", "or"] | None,
    top: int | None,
    save: bool,
    fail_on: str,
    everything: bool,
    options: TableOptions,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Find which input, assumption, model or study a conclusion hangs on.

    FILE (- for standard input) is a study in TOML or JSON, a board (a table, a stored board or a
    folder), or a table of trials with yi and vi, or with the counts tpos, tneg, cpos and cneg. The
    app's Studies screen writes study files from a form.

    \b
    Examples:
      trimtab assess backlog.csv
      trimtab assess trials.csv --subgroup region --measure or
      trimtab assess .trimtab/studies/payback.toml --save
      trimtab assess launch.toml --json --fail-on unstable
    """
    with counting("Assessing") as progress:
        result = assess(
            file,
            subject=subject,
            subgroups=subgroup,
            outliers=outlier,
            measure=measure,
            top=top,
            options=options,
            save=save,
            rules=rules,
            progress=progress,
        )
    failed = meets_verdict(result, fail_on)
    emit(result, as_json, lambda result: as_text(result, everything=everything))
    if failed:
        click.get_current_context().exit(1)


def as_text(result: Assessment, *, everything: bool = False) -> Iterator[str]:
    most = None if everything else _ROWS
    if result.title:
        yield result.title
    yield from map(wrapped, result.warnings)
    yield wrapped(f"{result.verdict_label.upper()}  {result.summary}")
    yield wrapped(f"Fragility {result.fragility_shown} (0 robust, 1 fragile): {result.fragility_reason}.")
    yield from _points("Since the last saved run", result.evidence_updates)
    yield from _points("Findings", result.findings)
    if chart := result.charts.tornado:
        header = ("Axis", "lowest", "highest", "")
        rows = [
            (
                bar.label,
                brief(bar.low.output),
                brief(bar.high.output),
                "changes it" if bar.conclusion_changed else "",
            )
            for bar in chart.bars
        ]
        yield from _table(f"Dominant drivers (baseline {brief(chart.baseline)})", header, "<>>", rows, most)
    for evidence_table in result.tables:
        yield from _table(
            evidence_table.title, evidence_table.header, evidence_table.align, evidence_table.rows, most
        )
    shown = [
        scenario_result
        for scenario_result in result.scenario_results
        if everything or scenario_result.conclusion_changed
    ]
    title = f"Scenarios that change the conclusion ({len(shown):,} of {len(result.scenario_results):,})"
    scenarios = [
        (
            result.scenario_id,
            "changes it" if everything and result.conclusion_changed else "",
            result.band or "",
            result.evidence,
        )
        for result in shown
    ]
    yield from _table("Scenarios" if everything else title, (), "", scenarios, most)
    yield from _points("Decisions", [str(decision) for decision in result.decisions])
    yield from _points("Uncertainties", result.uncertainties)


def _points(title: str, points: Sequence[str]) -> Iterator[str]:
    if points:
        yield from ("", title)
        yield from ("  - " + wrapped(point, "    ")[4:] for point in points)


def _table(
    title: str, header: Sequence[str], align: str, rows: Sequence[Sequence[str]], most: int | None
) -> Iterator[str]:
    if not rows:
        return
    used = [at for at in range(len(rows[0])) if any(row[at] for row in rows)]
    shown = [[row[at] for at in used] for row in (*filter(None, [header]), *rows[:most])]
    yield from ("", title)
    yield from table(shown, "".join(align[at : at + 1] or "<" for at in used), "  ")
    if most is not None and len(rows) > most:
        yield f"  and {count(len(rows) - most, 'more', 'more')}; --all lists them"
