"""`trimtab hook` among the other commands, for its help and for a call that came through click."""

import click

from trimtab_tui.cli.hook_answer import print_answer


# A usage error would exit with 2, which blocks the agent; so click is left nothing to parse.
@click.command("hook", context_settings={"ignore_unknown_options": True}, options_metavar="")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="--host NAME [--rules FILE]")
def hook_command(arguments: tuple[str, ...]) -> None:
    """Answer one event of a coding agent, from standard input: who calls what it edits, what it has
    broken, and when its budget is used up. NAME is claude, codex, gemini, cursor or copilot.

    The answer is JSON, with or without --json, or nothing. The exit code is always 0, and
    an error is shown only with --debug.

    \b
    Examples:
      trimtab init --with claude --write                 have Claude Code run it
      trimtab hook --host claude --debug < event.json    see why it is silent
    """
    print_answer(arguments)
