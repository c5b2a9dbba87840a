"""`trimtab approve`, `apply`, `status` and `undo`."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from trimtab.api.apply import Leftover, ManualStep, apply
from trimtab.api.approve import approve
from trimtab.api.inputs.rules import rules_for
from trimtab.api.plan import PlanOutcome, PlanStatus
from trimtab.api.plans.writes import editing
from trimtab.api.status import status
from trimtab.api.undo import undo
from trimtab.errors import InputError
from trimtab.words import count, listing, one_line
from trimtab_tui.cli.occurrence_text import occurrence_lines, occurrences_option
from trimtab_tui.cli.options import shared_options, stack_option
from trimtab_tui.cli.output import counting, emit, wrapped
from trimtab_tui.cli.plan_text import (
    carry_over_lines,
    checkpoint_lines,
    leftover_lines,
    next_command,
    plan_lines,
)
from trimtab_tui.editor import editor_command, named_editor


@click.command("status")
@click.argument("plan")
@occurrences_option
@stack_option
@shared_options
def status_command(plan: str, every_occurrence: bool, stack: Path, as_json: bool, rules: Path | None) -> None:
    """Show how far a plan has come, as read from the stack's files.

    \b
    Example:
      trimtab status evidence
    """
    in_force = rules_for(stack, rules)

    def as_text(result: PlanStatus) -> Iterator[str]:
        yield from plan_lines(result, in_force, every=every_occurrence)
        if result.next_session:
            yield ""
            yield next_command(result, stack)

    emit(status(plan, stack=stack, rules=in_force), as_json, as_text)


@click.command("approve")
@click.argument("plan")
@click.option("--by", metavar="NAME", help="Who approves (default: git's user).")
@stack_option
@shared_options
def approve_command(plan: str, by: str | None, stack: Path, as_json: bool, rules: Path | None) -> None:
    """Approve a plan, so that a gate that halts lets it be applied.

    \b
    Example:
      trimtab approve split-map --by Ana
    """
    in_force = rules_for(stack, rules)
    result = approve(plan, by=by, stack=stack, rules=in_force)
    emit(
        result,
        as_json,
        lambda _: [*plan_lines(result, in_force, records=True), "", next_command(result, stack)],
    )


@click.command("apply")
@click.argument("plan")
@click.option("--write", is_flag=True, help="Make the session, whole or not at all.")
@click.option("--all", "every", is_flag=True, help="Go on until the end, or until something blocks.")
@click.option("--mentions", is_flag=True, help="At VERIFY, also rewrite mentions outside assets.")
@click.option(
    "--possible", multiple=True, metavar="FILE:LINE", help="At VERIFY, rewrite this possible reference."
)
@click.option(
    "--checked", multiple=True, metavar="ASSET|all", help="A person's step that needs no further edit."
)
@click.option("--run-commands", is_flag=True, help="Run the team's quality gates at the checkpoint.")
@click.option(
    "--ask/--no-ask",
    default=None,
    help="With --write, open $EDITOR and offer what VERIFY finds (default: in a terminal).",
)
@stack_option
@shared_options
def apply_command(
    plan: str,
    write: bool,
    every: bool,
    mentions: bool,
    possible: tuple[str, ...],
    checked: tuple[str, ...],
    run_commands: bool,
    ask: bool | None,
    stack: Path,
    as_json: bool,
    rules: Path | None,
) -> None:
    """Show the diff and checkpoint of a plan's next session. With --write, make it.

    It exits 1 when the gate, the checkpoint or a person's part blocks the session.

    \b
    Examples:
      trimtab apply evidence
      trimtab apply evidence --write
      trimtab apply evidence --write --all --mentions
    """
    in_force = rules_for(stack, rules)
    ask = write and not as_json and (sys.stdin.isatty() and sys.stdout.isatty() if ask is None else ask)
    offered: set[ManualStep] = set()
    while True:
        logged = write and not as_json and not sys.stderr.isatty()
        with nullcontext(_log_progress) if logged else counting("Sessions") as progress:
            result = apply(
                plan,
                write=write,
                all=every,
                mentions=_offer_mentions if ask and not mentions else mentions,
                possible=_ask_about_leftovers() if ask and not possible else possible,
                checked=checked,
                run_commands=run_commands,
                stack=stack,
                rules=in_force,
                progress=progress,
            )
        fresh = [wait for wait in result.waiting if wait not in offered and not result.needs_approval]
        if not (ask and named_editor() and fresh):
            break
        if result.written:
            emit(result, as_json, lambda made: _applied(made, stack, write))
        for line in carry_over_lines(result):
            click.echo(line, err=True)
        for wait in fresh:
            click.echo(one_line(f"Your part: {wait.task} ({wait.file})"), err=True)
            with editing(result, wait, stack=stack, rules=in_force) as path:
                _edit(path)
        offered.update(fresh)
    _end(result, as_json, lambda made: _applied(made, stack, write))


def _log_progress(done: int, total: int) -> None:
    """For a log, where a count cannot be written over: a line for each tenth of the plan."""
    if done * 10 // total > (done - 1) * 10 // total:
        click.echo(f"Sessions: {done:,} of {total:,}", err=True)


def _ask_about_leftovers() -> Callable[[Leftover], bool]:
    """Asks about each possible reference, until the person has had enough."""
    answer = ""

    def offer(leftover: Leftover) -> bool:
        nonlocal answer
        if answer != "q":
            click.echo(one_line(f"{leftover.place}: {leftover.quote}"), err=True)
            question = "Rewrite this possible reference? (q leaves all the rest)"
            answer = click.prompt(
                question, default="n", type=click.Choice("ynq", case_sensitive=False), err=True
            )
        return answer == "y"

    return offer


def _offer_mentions(found: Sequence[Leftover]) -> bool:
    for leftover in found:
        click.echo(one_line(f"{leftover.place}: {leftover.quote}"), err=True)
    return click.confirm(f"Rewrite {count(len(found), 'mention')} outside the assets?", err=True)


def _edit(path: Path) -> None:
    try:
        subprocess.run(editor_command(path), check=False)
    except (OSError, InputError) as error:
        why = error.strerror if isinstance(error, OSError) else "there is no such program"
        remedy = "Set EDITOR to your editor, or edit the file yourself and apply again."
        raise InputError(f"{named_editor()} could not be started ({why})", file=path, remedy=remedy) from None


def _applied(result: PlanOutcome, stack: Path, write: bool) -> Iterator[str]:
    if result.diff:
        yield result.diff
    for checkpoint in result.checkpoints:
        lines = list(checkpoint_lines(checkpoint, made=checkpoint.session in result.written))
        yield from lines if checkpoint is result.checkpoints[-1] else lines[:1]
    yield from leftover_lines(result)
    yield from carry_over_lines(result)
    if result.checkpoints or result.leftovers or result.carry_over:
        yield ""
    if result.written:
        numbers = result.written
        which = (
            f"sessions {numbers[0]} to {numbers[-1]}"
            if numbers[2:]
            else f"session{'s' if numbers[1:] else ''} {listing([*map(str, numbers)])}"
        )
        yield wrapped(f"Applied {which}. {result.summary}")
    elif result.next_session is None:
        yield result.summary
    else:
        yield f"Nothing was written. {result.summary}"
    if result.waiting[1:]:
        yield from (one_line(f"  ✎ {wait.file}:{wait.line}: {wait.task}") for wait in result.waiting)
    if result.blocked and any(found.blocks for found in result.occurrences):
        yield from occurrence_lines(result, only_asks=True)
    if result.blocked:
        yield wrapped(f"Blocked. {result.blocked}")
    elif result.next_session:
        yield next_command(result, stack, "" if write else " --write")
    if result.tally:
        yield result.tally


@click.command("undo")
@click.argument("plan")
@stack_option
@shared_options
def undo_command(plan: str, stack: Path, as_json: bool, rules: Path | None) -> None:
    """Take back a plan's last applied session, byte for byte.

    It exits 1, and touches nothing, if one of the session's files has changed since.

    \b
    Example:
      trimtab undo evidence
    """

    def as_text(result: PlanOutcome) -> Iterator[str]:
        if result.diff:
            yield result.diff
        done = f"Took back session {result.written[0]}. {result.summary}" if result.written else ""
        yield wrapped(done or f"Blocked. {result.blocked}")

    _end(undo(plan, stack=stack, rules=rules), as_json, as_text)


def _end(result: PlanOutcome, as_json: bool, as_text: Callable[[PlanOutcome], Iterator[str]]) -> None:
    emit(result, as_json, as_text)
    if result.blocked:
        click.get_current_context().exit(1)
