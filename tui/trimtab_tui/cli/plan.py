"""`trimtab plan`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trimtab.api.impact import gates_from
from trimtab.api.inputs.rules import rules_for
from trimtab.api.plan import PlanStatus, Proposal, plan
from trimtab.errors import InputError
from trimtab_tui.cli.impact import direction_option, fail_on_option, source_option
from trimtab_tui.cli.occurrence_text import occurrences_option
from trimtab_tui.cli.options import pause_garbage_collection, shared_options, stack_option
from trimtab_tui.cli.output import emit
from trimtab_tui.cli.plan_text import next_command, plan_lines

if TYPE_CHECKING:
    from trimtab.change.plan.model import ChangeKind

_FORMS: "dict[ChangeKind, str]" = {
    "change": "ASSET=MAGNITUDE",
    "rename": "ASSET=NEW",
    "move": "ASSET=FOLDER",
    "replace": "ASSET=EXISTING",
    "split": "ASSET=A,B",
    "remove": "ASSET",
    "replace-text": "OLD=NEW",
}


@click.command("plan")
@click.option("--change", multiple=True, metavar=_FORMS["change"], help="Edit an asset.")
@click.option("--rename", multiple=True, metavar=_FORMS["rename"], help="Give it a new name.")
@click.option("--move", multiple=True, metavar=_FORMS["move"], help="Move it into that parent folder.")
@click.option("--replace", multiple=True, metavar=_FORMS["replace"], help="Merge it into another asset.")
@click.option("--split", multiple=True, metavar=_FORMS["split"], help="Split it into new assets.")
@click.option("--remove", multiple=True, metavar=_FORMS["remove"], help="Remove it without a successor.")
@click.option(
    "--replace-text", multiple=True, metavar=_FORMS["replace-text"], help="Replace a word in every asset."
)
@click.option(
    "--gap", "gaps", multiple=True, metavar="ID", help="Plan a gap's intended change, and close it."
)
@click.option(
    "--at-once", is_flag=True, help="Rename, move, merge or replace text in one session, with no notice."
)
@direction_option
@source_option
@click.option("--save", metavar="PLAN", help="Save it as .trimtab/plans/PLAN.toml.")
@fail_on_option
@occurrences_option
@stack_option
@shared_options
def plan_command(
    gaps: tuple[str, ...],
    at_once: bool,
    direction: str | None,
    source: str | None,
    save: str | None,
    fail_on: str,
    every_occurrence: bool,
    stack: Path,
    as_json: bool,
    rules: Path | None,
    **given: tuple[str, ...],
) -> None:
    """Plan changes in the fewest sessions that the budget and their order allow.

    Each kind of change can be given several times. Nothing is written without --save.

    \b
    Examples:
      trimtab plan --rename verify=evidence-check --save evidence
      trimtab plan --rename verify=evidence-check --at-once
      trimtab plan --change rca=modification --change run-tests=additive
      trimtab plan --replace write-changelog=release-notes --remove jira-sync
      trimtab plan --move verify=plugins/quality/skills
      trimtab plan --replace-text gpt-4o=gpt-5
      trimtab plan --gap split-map --fail-on halt
    """
    pause_garbage_collection()
    in_force = rules_for(stack, rules)
    failing = gates_from(fail_on, in_force)
    proposals = [typed_proposal(kind, text) for kind in _FORMS for text in given[kind.replace("-", "_")]]
    result = plan(
        proposals,
        gaps=gaps,
        direction=direction,
        source=source,
        at_once=at_once,
        save=save,
        stack=stack,
        rules=in_force,
    )

    def as_text(made: PlanStatus) -> Iterator[str]:
        yield from plan_lines(made, in_force, records=True, every=every_occurrence)
        yield ""
        if save is None:
            yield "Nothing was written. To keep this plan, add --save NAME."
        else:
            yield f"Saved as .trimtab/plans/{save}.toml. {next_command(made, stack)}"

    emit(result, as_json, as_text)
    if result.gate in failing:
        click.get_current_context().exit(1)


def typed_proposal(kind: "ChangeKind", text: str) -> Proposal:
    if kind == "remove":
        return Proposal(kind, text)
    asset, _, value = (part.strip() for part in text.rpartition("="))
    if not asset or not value:
        raise InputError(f"--{kind} {text} is incomplete", remedy=f"Write it as --{kind} {_FORMS[kind]}.")
    if kind == "change":
        return Proposal(kind, asset, magnitude=value)
    names = [name.strip() for name in value.split(",")] if kind == "split" else [value]
    return Proposal(kind, asset, successors=tuple(names))
