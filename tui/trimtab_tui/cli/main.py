"""The `trimtab` command: find the subcommand, import only that, and catch errors once."""

import io
import os
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from trimtab import __version__
from trimtab.errors import TrimtabError
from trimtab.words import harmless, nearest
from trimtab_tui.cli.root import default_to_root

# Name: module and summary. The summaries stand here so that `--help` imports no command.
COMMANDS = {
    "Open the app": {
        "demo": ("open_app", "Open the app on a scratch copy of the bundled example."),
    },
    "Decide what to work on": {
        "perturb": ("perturb", "Rank a table, and test the ranking against its weights."),
        "pick": ("pick", "Choose the best set of gaps for a budget."),
        "judge": ("judge", "Settle two gaps against each other."),
        "ahp": ("ahp", "Get weights from a square table of comparisons."),
        "compare": ("compare", "Compare rankings, or the boards that give them."),
        "assess": ("assess", "Find what a conclusion hangs on."),
        "export": ("export", "Write a board as CSV or Markdown."),
    },
    "Change a stack": {
        "scan": ("scan", "Find the assets, their references and their tiers."),
        "health": ("health", "Count skills, and find weak descriptions and overlaps."),
        "align": ("align", "Record a signal from the ecosystem and the response."),
        "impact": ("impact", "Score a change to one asset."),
        "plan": ("plan", "Plan changes in budgeted sessions."),
        "approve": ("plan_steps", "Approve a plan that its gate halts."),
        "decide": ("decide", "Settle what a plan asks about an old name."),
        "apply": ("plan_steps", "Show a plan's next session, or make it."),
        "status": ("plan_steps", "Show how far a plan has come."),
        "undo": ("plan_steps", "Take back a plan's last applied session."),
        "init": ("init", "Guard a repository: choose a level, and set up CI and hooks."),
        "check": ("check", "Hold a diff to the method."),
        "record": ("record", "Draft the change record for a diff."),
    },
    "Share and configure": {
        "hook": ("hook", "Answer one event of a coding agent that edits the stack."),
        "report": ("report", "Write a Markdown or HTML report."),
        "rules": ("rules", "Show the rules in force, and where each comes from."),
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, (module, _) in group.items()}
_OWN_OPTIONS = ("--help", "-h", "--version")
_OPEN = "open"
BAD_INPUT = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class LazyGroup(click.Group):
    """Imports a command when it is called, and takes anything else for a path to open."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES and cmd_name != _OPEN:
            return None
        module = import_module(f"trimtab_tui.cli.{_MODULES.get(cmd_name, 'open_app')}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return default_to_root(command)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args if ctx.resilient_parsing else _with_command(args))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # click would exit with 1, which here means a failed check. Python flushes once more on its
            # way out, and that must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _PIPE_CLOSED

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, group in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:8}", summary) for name, (_, summary) in group.items()])


def _with_command(args: list[str]) -> list[str]:
    """The arguments with their command first; the shared options may stand before it."""
    at = 0
    while at < len(args) and args[at].partition("=")[0] in ("--debug", "--json", "--rules"):
        at += 2 if args[at] == "--rules" else 1
    word = args[at] if at < len(args) else ""
    if word in _OWN_OPTIONS:
        return [word]
    if word in _MODULES:
        return [word, *args[:at], *args[at + 1 :]]
    if word.isalpha() and not Path(word).exists() and (close := nearest(word, _MODULES)):
        raise click.UsageError(f"{word} is neither a command nor a path. Did you mean {close}?")
    return [_OPEN, *args]


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[PATH | COMMAND [ARGS]...]",
)
@click.version_option(__version__, prog_name="trimtab", message="%(prog)s %(version)s")
def trimtab() -> None:
    """Rank what to work on next, see whether the answer survives a change of mind, and change agents,
    skills and prompts without breaking what depends on them.

    \b
    Examples:
      trimtab demo                   look around in an example
      trimtab                        open the app on this folder
      trimtab backlog.csv            open the app on a table
      trimtab . --screen stack       start on a screen (add --read-only to follow)
      trimtab perturb backlog.csv    the ranking and its stability, as text

    \b
    Every command takes --rules FILE, --json and --debug. For shell completion:
      eval "$(_TRIMTAB_COMPLETE=bash_source trimtab)"    (or zsh_source, fish_source)
    """


def run(args: list[str]) -> int:
    """Run a command line and return its exit code."""
    try:
        code = trimtab.main(args, prog_name="trimtab", standalone_mode=False)
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        click.echo(harmless(shown.getvalue()), err=True, nl=False)
        return BAD_INPUT
    except click.Abort:
        return _INTERRUPTED
    except Exception as error:
        if "--debug" in args:
            raise
        click.echo(f"trimtab: {harmless(_message(error))}", err=True)
        return BAD_INPUT
    return code if isinstance(code, int) else 0


def _message(error: Exception) -> str:
    if isinstance(error, TrimtabError):
        return str(error)
    if isinstance(error, OSError):
        return (
            f"{error.filename or 'output'}: {error.strerror}. Check the path, its permissions and the disk."
        )
    return f"internal error ({type(error).__name__}: {error}). Run it again with --debug for the details."


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    code = run(sys.argv[1:])
    if threading.active_count() > 1:
        _leave_at_once(code)
    sys.exit(code)


def _leave_at_once(code: int) -> None:
    """Python's shutdown aborts if it meets a thread inside a compiled library.

    The app waits for whatever writes, so a thread that is left only computes what nobody will see.
    """
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(code)
