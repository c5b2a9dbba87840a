"""Add to a JSON file that people edit. Text is only inserted, so its comments and its layout stay."""

import json
import re
from collections.abc import Sequence
from typing import Any

from trimtab.change.edits import line_end
from trimtab.errors import InputError

_STRING = r'("(?:[^"\\\n]|\\.)*")'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/|\A\ufeff", re.DOTALL)
_LAST_COMMA = re.compile(rf"{_STRING}|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")
_decode = json.JSONDecoder().raw_decode


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces for what the pattern finds outside strings, so that every position stays."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _strict(text: str) -> str:
    return _blanked(_LAST_COMMA, _blanked(_COMMENT, text))


def with_an_object(text: str) -> str:
    """An empty object after a text that holds no value."""
    if _strict(text).strip():
        return text
    apart = line_end(text) if text.strip("\ufeff") and not text.endswith("\n") else ""
    return f"{text}{apart}{{}}{line_end(text)}"


def parsed(text: str, file: str) -> Any:
    """Comments, and a comma after the last item, are allowed."""
    try:
        return json.loads(_strict(text))
    except json.JSONDecodeError as failure:
        cause, place = f"it is not valid JSON ({failure.msg})", f"line {failure.lineno}"
    except (ValueError, RecursionError):
        cause, place = "it is nested too deeply, or holds too long a number", ""
    raise InputError(cause, file=file, place=place, remedy="Correct it there, and run this again.")


def appended(text: str, keys: Sequence[str], value: Any, key: str | None = None) -> str:
    """The text with one more item in the list at `keys`, or with a `key`, in the object there."""
    strict = _strict(text)
    start = len(strict) - len(strict.lstrip())
    for wanted in keys:
        start = _members(strict, start)[wanted]
    close = _decode(strict, start)[1] - 1
    last = len(strict[:close].rstrip())
    at = len(text[:close].rstrip())  # behind any comment on the last item
    comma = "," if last > start + 1 else ""
    before, after = ("", comma) if "," in _blanked(_COMMENT, text)[last:close] else (comma, "")
    newline, outer = line_end(text), _indent_at(text, start)
    indented = re.search(r'\n([ \t]+)"', text)
    step = indented[1] if indented else "  "
    item = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(value, indent=step)
    lines = "".join(f"{newline}{outer}{step}{line}" for line in item.split("\n"))
    closing = text[at:close] if "\n" in text[at:close] else newline + outer
    return f"{text[:last]}{before}{text[last:at]}{lines}{after}{closing}{text[close:]}"


def _members(strict: str, start: int) -> dict[str, int]:
    """Where each value of an object begins. Of two with one key, the last counts, as for a host."""
    found, at = {}, _skipped(_BETWEEN, strict, start + 1)
    while strict[at] != "}":
        key, at = _decode(strict, at)
        found[key] = _skipped(_BETWEEN, strict, at)
        at = _skipped(_BETWEEN, strict, _decode(strict, found[key])[1])
    return found


def _skipped(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _indent_at(text: str, at: int) -> str:
    line = text.rfind("\n", 0, at) + 1
    return text[line : _skipped(_INDENT, text, line)]
