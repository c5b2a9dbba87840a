"""Hand the terminal to the person's editor."""

import subprocess
import sys
from pathlib import Path

from textual.app import App, SuspendNotSupported

from trimtab.errors import InputError
from trimtab_tui.editor import WAY_OUT, editor_command


def open_editor(app: App[None], path: Path, line: int = 0) -> None:
    """Open a file at a line, and wait until the editor ends."""
    command = editor_command(path, line)
    try:
        with app.suspend():
            # An exception that left `suspend` would never give the terminal back.
            failure = _run(command)
    except SuspendNotSupported:
        failure = _run(command)
    if failure:
        raise InputError(f"The editor could not be started ({failure})", remedy=WAY_OUT)


def _run(command: list[str]) -> str:
    try:
        subprocess.run(command, check=False, stdout=sys.__stdout__)
    except OSError as error:
        return error.strerror or "unknown error"
    except KeyboardInterrupt:
        return ""
    return ""
