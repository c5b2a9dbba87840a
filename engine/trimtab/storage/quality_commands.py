"""Run the team's own quality gates. They come from the repository, so only a person's word starts them."""

import os
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

import msgspec

from trimtab.rules import Rules

_FILE = "{file}"
_TAIL_BYTES = 2000


class CommandRun(msgspec.Struct, frozen=True):
    """One command as it was run. `asset` is empty if it ran once for the whole stack."""

    given: str
    """As it stands in the rules."""
    command: str
    asset: str
    passed: bool
    said: str
    """The last line of its output, or how it ended."""


def run_commands(root: Path, assets: Iterable[str], rules: Rules) -> list[CommandRun]:
    """Run each command in the root: once for each asset if it holds `{file}`, else once."""
    files = sorted(asset for asset in assets if (root / asset).is_file())
    return [
        _run(command, asset, root, rules.plans.command_seconds)
        for command in rules.plans.commands
        for asset in (files if _FILE in command else [""])
    ]


def _quoted(path: str) -> str:
    path = f"./{path}" if path.startswith("-") else path
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)


def _run(given: str, asset: str, root: Path, seconds: float) -> CommandRun:
    command = given.replace(_FILE, _quoted(asset))
    # Output goes to a file: a pipe would stay open for as long as any child of the command lives.
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=root,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            code = process.wait(seconds)
        except subprocess.TimeoutExpired:
            return CommandRun(given, command, asset, False, f"it did not end within {seconds:g} seconds")
        finally:
            if process.poll() is None:
                _stop(process)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _TAIL_BYTES))
        last = output.read().decode(errors="replace").strip().rpartition("\n")[2]
    return CommandRun(given, command, asset, code == 0, last or f"exit code {code}")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)
    else:
        process.kill()
    process.wait()
