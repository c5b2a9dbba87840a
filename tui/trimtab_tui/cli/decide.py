"""`trimtab decide`."""

from collections.abc import Iterator
from pathlib import Path

import click

from trimtab.api.decide import decide
from trimtab.api.plan import PlanOutcome
from trimtab.errors import InputError
from trimtab_tui.cli.occurrence_text import occurrence_lines
from trimtab_tui.cli.options import shared_options, stack_option
from trimtab_tui.cli.output import emit, wrapped
from trimtab_tui.cli.plan_text import next_command


@click.command("decide")
@click.argument("plan")
@click.argument("places", nargs=-1, metavar="[FILE:LINE[:COLUMN]]...")
@click.option("--rewrite", is_flag=True, help="These mean the asset.")
@click.option("--leave", is_flag=True, help="These stay as they are. With no place or group: every ask.")
@click.option("--group", "groups", type=int, multiple=True, metavar="N", help="All that is in this group.")
@stack_option
@shared_options
def decide_command(
    plan: str,
    places: tuple[str, ...],
    rewrite: bool,
    leave: bool,
    groups: tuple[int, ...],
    stack: Path,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Settle a plan's asks, or overrule what it does with an occurrence.

    `trimtab status PLAN` lists the places and groups. Only the plan's file is written.

    \b
    Examples:
      trimtab decide evidence --rewrite .claude/agents/plan.md:14
      trimtab decide evidence --leave --group 2
      trimtab decide evidence --leave
    """
    if rewrite == leave:
        raise InputError("a decision is either to rewrite or to leave", remedy="Give --rewrite or --leave.")

    def as_text(result: PlanOutcome) -> Iterator[str]:
        yield from occurrence_lines(result, only_asks=True)
        yield wrapped(result.tally)
        yield next_command(result, stack)

    decided = decide(plan, "rewrite" if rewrite else "leave", places, groups=groups, stack=stack, rules=rules)
    emit(decided, as_json, as_text)
