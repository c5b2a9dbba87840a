"""The paths that a page runs directly: as the first word of a command, with no interpreter before them."""

import re
from collections.abc import Iterator

from trimtab.rules.schema.stack import ScanRules

_PATH = r"""["']?(?P<anchor>\./|\$\{?\w+\}?["']?/|\{\w+\}/)?(?P<path>[\w./-]++)["']?"""
_IN_A_BLOCK = re.compile(rf"(?:^[ \t]*+(?:\$ )?|(?:&&|\|\||\$\()[ \t]*+){_PATH}(?![^\s);])")
_IN_A_LINE = re.compile(rf"(?:\b(?P<word>[\w-]++):? |(?P<mark>!))?`{_PATH}(?P<arguments> [^`]++)?`")
# A command stands in a fenced block, or in backticks that begin with a path.
_MAY_RUN = re.compile(r"`(?:``|[^`\s/]*+/)")
_FENCE = re.compile(r"^[ \t]*+(?:```+|~~~+)[ \t]*+(\w*)[^`\n]*$", re.MULTILINE)


def programs_in(text: str, rules: ScanRules) -> tuple[tuple[str, int], ...]:
    """Each path, without a leading ./ or variable, with the first line that runs it."""
    if not _MAY_RUN.search(text) and not ("~" in text and "~~~" in text):
        return ()
    if not any(sign in text for sign in rules.script_signs):
        return ()
    found: dict[str, int] = {}
    language, continued = None, False
    for number, line in enumerate(text.split("\n"), 1):
        if ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)):
            language = fence[1].lower() if language is None else None
        elif "/" in line and not continued and any(sign in line for sign in rules.script_signs):
            for path in _in_line(line, rules) if language is None else _in_block(line, language, rules):
                found.setdefault(path, number)
        continued = line.endswith(("\\", "\\\r"))
    return tuple(found.items())


def _in_block(line: str, language: str, rules: ScanRules) -> Iterator[str]:
    for call in _IN_A_BLOCK.finditer(line):
        is_shell = language in rules.shell_languages
        if (is_shell and "/" in call["path"]) or (call["anchor"] and (is_shell or not language)):
            yield call["path"]


def _in_line(line: str, rules: ScanRules) -> Iterator[str]:
    for call in _IN_A_LINE.finditer(line):
        anchor, path = call["anchor"], call["path"]
        is_shell = path.endswith(rules.shell_endings)
        is_command = call["arguments"] or (call["word"] or "").lower() in rules.cues.run_verbs
        # A model that is told to run `scripts/x.py` puts the interpreter before it.
        direct = call["mark"] or (is_command and (is_shell or anchor)) or (is_shell and anchor == "./")
        if direct and (anchor or "/" in path):
            yield path
