"""`trimtab impact`."""

from collections.abc import Iterator
from pathlib import Path

import click

from trimtab.api.impact import Impact, gates_from, impact, shown
from trimtab.api.inputs.rules import rules_for
from trimtab.words import count, listing
from trimtab_tui.cli.options import shared_options, stack_option
from trimtab_tui.cli.output import emit, wrapped

_NAMED = 12

direction_option = click.option(
    "--direction",
    metavar="D",
    help="vendor-aligned, community-validated, neutral, divergent or contradictory.",
)
source_option = click.option("--source", metavar="TEXT", help="The guidance that the direction cites.")
fail_on_option = click.option(
    "--fail-on", default="never", metavar="GATE", help="Exit 1 at this gate or a stricter one."
)


@click.command("impact")
@click.argument("asset")
@click.option(
    "--magnitude",
    required=True,
    metavar="M",
    help="cosmetic, additive, modification, structural or systemic.",
)
@direction_option
@source_option
@fail_on_option
@stack_option
@shared_options
def impact_command(
    asset: str,
    magnitude: str,
    direction: str | None,
    source: str | None,
    fail_on: str,
    stack: Path,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Score a change to one asset: dependents × magnitude × direction, and the gate that follows.

    ASSET is a name, kind:name or a path.

    \b
    Examples:
      trimtab impact verify --magnitude modification
      trimtab impact verify --magnitude structural --direction vendor-aligned --source https://example.com
      trimtab impact skill:repo-map --magnitude structural --fail-on halt
    """
    in_force = rules_for(stack, rules)
    failing = gates_from(fail_on, in_force)
    result = impact(asset, magnitude, direction=direction, source=source, stack=stack, rules=in_force)
    emit(result, as_json, _as_text)
    if result.gate in failing:
        click.get_current_context().exit(1)


def _as_text(result: Impact) -> Iterator[str]:
    verdict = f"{result.gate.upper()}: impact {shown(result.effective_impact)}"
    yield wrapped(f"{verdict}. The gate asks: {result.asks}.")
    reach = count(len(result.dependents), "dependent")
    beyond = {"possible": result.possible_dependents, "indirect": result.indirect_dependents}
    uncounted = " and ".join(f"{len(ids):,} {word}" for word, ids in beyond.items() if ids)
    reach += f" ({uncounted} not counted)" if uncounted else ""
    yield wrapped(f"{result.name} has {reach}. Its tier, {result.tier}, asks: {result.protocol}.")
    yield ""
    yield from result.record
    for word, ids in beyond.items():
        if ids:
            yield ""
            yield wrapped(f"{word.capitalize()}: {listing(ids, most=_NAMED)}.")
