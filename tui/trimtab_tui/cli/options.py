"""The options that several commands share."""

import atexit
import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

rules_option = click.option(
    "--rules", type=click.Path(path_type=Path), metavar="FILE", help="Rules to lay over the team's."
)
debug_option = click.option(
    "--debug", is_flag=True, expose_value=False, help="Show the traceback of an error."
)
stack_option = click.option(
    "--stack",
    type=click.Path(path_type=Path),
    default=".",
    metavar="DIR",
    help="The stack's root (default: the one you are in).",
)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def shared_options(command: F) -> F:
    """Add --json, --rules and --debug. The command receives `as_json` and `rules`, a path or None."""
    return _json_option(rules_option(debug_option(command)))


def pause_garbage_collection() -> None:
    """A scan makes many objects and little garbage, so looking for it, now or at exit, only costs time."""
    if gc.isenabled():
        gc.disable()
        click.get_current_context().call_on_close(gc.enable)
    atexit.register(gc.freeze)


def leave_to_the_collector(result: T) -> T:
    """Freeing a large result piece by piece takes longer than ending the process with it."""
    cycle: list[object] = [result]
    cycle.append(cycle)
    return result
