"""`trimtab align`."""

from collections.abc import Iterator
from pathlib import Path

import click

from trimtab.api.align import Aligned, align
from trimtab.words import count
from trimtab_tui.cli.options import shared_options, stack_option
from trimtab_tui.cli.output import counting, emit, table, wrapped
from trimtab_tui.cli.plan import typed_proposal

_ROWS = 20


@click.command("align")
@click.option(
    "--trigger",
    required=True,
    metavar="NAME",
    help="new-model, platform-update, standard-revision, postmortem, quarterly, or one of the team's.",
)
@click.option("--source", required=True, metavar="TEXT", help="Where the signal comes from.")
@click.option("--signal", default="", metavar="TEXT", help="What happened, in a few words.")
@click.option(
    "--asset",
    "assets",
    multiple=True,
    metavar="ASSET",
    help="An asset that it touches, instead of those proposed.",
)
@click.option("--no-action", metavar="REASON", help="Record that nothing needs to change, and why.")
@click.option("--save", metavar="PLAN", help="Plan the changes, and save the plan under this name.")
@click.option("--magnitude", metavar="M", help="The magnitude of the planned changes.")
@click.option(
    "--replace-text", multiple=True, metavar="OLD=NEW", help="The change is to replace a word in every asset."
)
@click.option("--at-once", is_flag=True, help="Replace it in one session, after an approval.")
@click.option("--dry-run", is_flag=True, help="Show what it touches, and record nothing.")
@stack_option
@shared_options
def align_command(
    trigger: str,
    source: str,
    signal: str,
    assets: tuple[str, ...],
    no_action: str | None,
    save: str | None,
    magnitude: str | None,
    replace_text: tuple[str, ...],
    at_once: bool,
    dry_run: bool,
    stack: Path,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Record a signal from the ecosystem, the assets that it touches, and the response.

    Without --save or --no-action the signal stays open. Run it again with one of them to answer it.

    \b
    Examples:
      trimtab align --trigger new-model --source https://example.com/news
      trimtab align --trigger new-model --source https://example.com/news --asset review --save new-model
      trimtab align --trigger new-model --source https://example.com/news --replace-text gpt-4o=gpt-5 --save m
      trimtab align --trigger quarterly --source "our March review" --no-action "nothing has drifted"
    """
    texts = [typed_proposal("replace-text", text) for text in replace_text]
    with counting("Reading files") as progress:
        result = align(
            trigger,
            source,
            signal=signal,
            assets=assets,
            no_action=no_action,
            save=save,
            magnitude=magnitude,
            replace_text=[(text.asset, text.successors[0]) for text in texts],
            at_once=at_once,
            dry_run=dry_run,
            stack=stack,
            rules=rules,
            progress=progress,
        )
    emit(result, as_json, _as_text)


def _as_text(result: Aligned) -> Iterator[str]:
    yield wrapped(f"{result.label} ({result.priority}): review {result.review}.")
    yield f"Source: {result.source}"
    reasons = {
        touched.asset: (f"{touched.asset}:{touched.line}", touched.reason) for touched in result.proposed
    }
    if result.assets:
        yield from ("", f"It touches {count(len(result.assets), 'asset')}:")
        yield from table((reasons.get(asset, (asset,)) for asset in result.assets[:_ROWS]), indent="  ")
    if len(result.assets) > _ROWS:
        yield f"  and {len(result.assets) - _ROWS:,} more; --json lists them"
    yield ""
    if result.no_action:
        yield wrapped(f"No action: {result.no_action}")
    elif result.plan:
        yield wrapped(
            f"Planned as {result.direction}: {count(result.sessions, 'session')}, gate {result.gate}."
        )
    else:
        what = (
            f"plan these changes as {result.direction}"
            if result.assets
            else "name what it touches with --asset, and plan"
        )
        yield wrapped(f'It is still open. To {what}, add --save PLAN; to close it, add --no-action "REASON".')
    if result.file:
        yield wrapped(f"Recorded in {result.file}. The next alignment is due on {result.next_due}.")
    else:
        yield "Nothing was recorded."
    if result.command:
        yield f"Next: {result.command}"
