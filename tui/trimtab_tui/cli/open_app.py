"""`trimtab [PATH]` and `trimtab demo`: the app, or its main results where there is no terminal."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from trimtab.api.inputs.demo import copy_demo
from trimtab.api.inputs.tables import TableOptions
from trimtab.errors import InputError
from trimtab_tui.cli.options import F, rules_option
from trimtab_tui.cli.root import root_note
from trimtab_tui.cli.table_options import table_options
from trimtab_tui.screens import SCREENS


def _app_options(command: F) -> F:
    options: list[Callable[[F], F]] = [
        click.option("--screen", type=click.Choice(SCREENS), help="The screen to start on."),
        click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII only."),
        rules_option,
        click.option("--debug", is_flag=True, help="End on a fault, with its traceback."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command("open")
@click.argument("path", type=click.Path(path_type=Path, allow_dash=True), default=".")
@click.option("--read-only", is_flag=True, help="Follow along: show each saved edit, and write nothing.")
@click.option("--base", metavar="REV", help="Step through the change since this branch or commit.")
@click.option("--head", metavar="REV", help="Read the change up to this one, without checking it out.")
@_app_options
@table_options
def open_command(
    path: Path,
    read_only: bool,
    base: str | None,
    head: str | None,
    screen: str | None,
    ascii_only: bool,
    rules: Path | None,
    debug: bool,
    options: TableOptions,
) -> int:
    """Open the app on a folder or a table. Without a terminal, print the main results.

    \b
    Examples:
      trimtab
      trimtab --base main
      trimtab backlog.xlsx --cost Effort
      trimtab ~/stack --screen review --read-only
    """
    if base or head:
        if not path.is_dir() and path.exists():
            raise InputError("--base and --head need a folder", file=path, remedy="Name the stack's root.")
        screen = screen or "changes"
    return _open(
        path,
        options,
        screen,
        rules,
        base=base,
        head=head,
        read_only=read_only,
        ascii_only=ascii_only,
        debug=debug,
    )


@click.command("demo")
@click.option(
    "--keep", type=click.Path(path_type=Path), metavar="DIR", help="Put the copy here, and keep it."
)
@_app_options
def demo_command(
    keep: Path | None, screen: str | None, ascii_only: bool, rules: Path | None, debug: bool
) -> int:
    """Open the app on a scratch copy of the bundled example: a team's stack and their board.

    \b
    Examples:
      trimtab demo
      trimtab demo --screen plan
      trimtab demo --keep example && cd example
    """
    with TemporaryDirectory(prefix="trimtab-", ignore_cleanup_errors=True) as scratch:
        path = copy_demo(keep or Path(scratch, "demo"))
        return _open(
            path,
            TableOptions(),
            screen or SCREENS[0],
            rules,
            read_only=False,
            ascii_only=ascii_only,
            debug=debug,
        )


def _open(
    path: Path,
    options: TableOptions,
    screen: str | None,
    rules: Path | None,
    *,
    base: str | None = None,
    head: str | None = None,
    read_only: bool,
    ascii_only: bool,
    debug: bool,
) -> int:
    if not _has_terminal() and (base or head or screen == "changes"):
        from trimtab.app_model.changes.summary import read_summary  # loads the scanner

        click.echo(read_summary(path, base, head, rules))
        return 0
    if not _has_terminal() or str(path) == "-":
        from trimtab_tui.cli.overview import print_overview  # loads the scanner

        print_overview(path, rules, options)
        return 0
    # Start-up makes many objects and no garbage.
    gc.disable()
    # A key is painted at the next frame, and a computing thread must not keep it waiting for long.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    sys.setswitchinterval(0.001)
    # The whole app, loaded with the collector off.
    from trimtab.app_model.open_path import open_path, unused_options
    from trimtab_tui.terminal import run_app

    open_folder = open_path(path, rules=rules, read_only=read_only, options=options)
    open_folder.set(base=base or "", head=head or "")
    warning = f"{root_note()} {unused_options(open_folder.state, options)}".strip()
    return run_app(open_folder, screen, warning, ascii_only=ascii_only, debug=debug)


def _has_terminal() -> bool:
    """The app reads standard input and draws on standard error. A redirected output asks for text."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return all(stream and stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"
