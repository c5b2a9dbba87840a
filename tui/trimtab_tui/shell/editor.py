"""Hand the terminal to the person's editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from textual.app import App, SuspendNotSupported

from trimtab.errors import InputError

_TAKES_PATH_WITH_LINE = {
    "code": ["--wait", "--goto"],
    "codium": ["--wait", "--goto"],
    "subl": ["--wait"],
    "zed": ["--wait"],
    "hx": [],
}
_WAY_OUT = "Set EDITOR to one that is installed, for example: export EDITOR=nano"


def editor_command(path: Path, line: int) -> list[str]:
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    fallback = next(filter(shutil.which, ("nano", "vi", "notepad")), "")
    try:
        words = shlex.split(named or fallback, posix=os.name != "nt")
    except ValueError:
        words = []
    if not words or not shutil.which(words[0]):
        raise InputError(
            f"The editor {named} cannot be run" if named else "No editor is set", remedy=_WAY_OUT
        )
    program, file = Path(words[0]).stem, str(path.absolute())
    if program in _TAKES_PATH_WITH_LINE:
        return [*words, *_TAKES_PATH_WITH_LINE[program], f"{file}:{max(line, 1)}"]
    return [*words, f"+{line}", file] if line > 0 and program != "notepad" else [*words, file]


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
        raise InputError(f"The editor could not be started ({failure})", remedy=_WAY_OUT)


def _run(command: list[str]) -> str:
    try:
        subprocess.run(command, check=False, stdout=sys.__stdout__)
    except OSError as error:
        return error.strerror or "unknown error"
    except KeyboardInterrupt:
        return ""
    return ""
