"""Whose name goes on a judgment, an approval or a note."""

import getpass
import subprocess
from functools import cache
from pathlib import Path


@cache
def usual_person(folder: Path) -> str:
    """The name that git has for the user in this folder, else their login name."""
    try:
        asked = subprocess.run(
            ["git", "config", "--get", "user.name"], cwd=folder, capture_output=True, stdin=subprocess.DEVNULL
        )
        name = asked.stdout.decode(errors="replace").strip()
    except OSError:
        name = ""
    try:
        return name or getpass.getuser()
    except (KeyError, OSError):
        return "someone"
