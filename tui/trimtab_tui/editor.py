"""The command that opens a file in the person's editor, for the app and for `apply`."""

import os
import shlex
import shutil
from pathlib import Path

from trimtab.errors import InputError

_TAKES_PATH_WITH_LINE = {
    "code": ["--wait", "--goto"],
    "codium": ["--wait", "--goto"],
    "subl": ["--wait"],
    "zed": ["--wait"],
    "hx": [],
}
WAY_OUT = "Set EDITOR to one that is installed, for example: export EDITOR=nano"


def named_editor() -> str:
    return os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()


def editor_command(path: Path, line: int = 0) -> list[str]:
    named = named_editor()
    words = _words(named or next(filter(shutil.which, ("nano", "vi", "notepad")), ""))
    if not words:
        raise InputError(f"The editor {named} cannot be run" if named else "No editor is set", remedy=WAY_OUT)
    program, file = Path(words[0]).stem, str(path.absolute())
    if program in _TAKES_PATH_WITH_LINE:
        return [*words, *_TAKES_PATH_WITH_LINE[program], f"{file}:{max(line, 1)}"]
    return [*words, f"+{line}", file] if line > 0 and program != "notepad" else [*words, file]


def _words(command: str) -> list[str]:
    """The program and its arguments, or nothing. People write a path with spaces with quotes and without."""
    ends = [at for at, character in enumerate(f"{command} ") if character == " "]
    for program, arguments in (("", command), *((command[:end], command[end:]) for end in reversed(ends))):
        try:
            words = shlex.split(arguments, posix=os.name != "nt")
        except ValueError:
            continue
        if os.name == "nt":  # there a backslash is no escape, and shlex leaves the quotes on
            words = [word.strip('"') for word in words]
        words = [program, *words] if program else words
        if words and shutil.which(found := os.path.expandvars(os.path.expanduser(words[0]))):  # noqa: PTH111
            return [found, *words[1:]]
    return []
