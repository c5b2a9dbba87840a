"""From JSON or JSON Lines text to values, within the limits and without losing a repeated key."""

import json
import re
from typing import Any

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableLimits
from trimtab.tables.grid import RAISE_LIMIT

_CONTAINER = 5
_SPACE = re.compile(r"\s*")


def parse_json(text: str, file: str, limits: TableLimits) -> Any:
    too_deep = InputError(
        f"it is nested more than {limits.depth} deep",
        file=file,
        remedy="Flatten it, or raise tables.limits.depth in the rules.",
    )
    if re.match(rf"(?:\s*\[){{{limits.depth + 1}}}", text):
        raise too_deep
    # A list or an object takes the memory of several plain values.
    if text.count(",") + _CONTAINER * sum(map(text.count, "[{")) > limits.cells:
        cause = f"its lists, objects and values take more room than {limits.cells:,} cells"
        raise InputError(cause, file=file, remedy=RAISE_LIMIT.format("cells"))

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            seen: dict[str, int] = {}
            key = next(key for at, (key, _) in enumerate(pairs) if seen.setdefault(key, at) != at)
            raise InputError(
                f"the key {key[:80]} stands twice in one object", file=file, remedy="Rename one."
            )
        return found

    decoder = json.JSONDecoder(object_pairs_hook=unique, parse_constant=str, strict=False)
    values, at = [], _after_space(text, 0)
    try:
        while at < len(text):
            value, end = decoder.raw_decode(text, at)
            values.append(value)
            at = _after_space(text, end)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as failure:
        place = f"line {failure.lineno}, column {failure.colno}"
        remedy = "Correct it there; JSON has no comments, no single quotes and no comma before a bracket."
        raise InputError(
            f"it is not valid JSON ({failure.msg})", file=file, place=place, remedy=remedy
        ) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("a number has too many digits", file=file, remedy="Shorten it.") from None
    level = [value for value in values if isinstance(value, list | dict)]
    for _ in range(limits.depth):
        inner = (value.values() if isinstance(value, dict) else value for value in level)
        level = [item for items in inner for item in items if type(item) in (list, dict)]
    if level:
        raise too_deep
    return values[0] if len(values) == 1 else values


def _after_space(text: str, at: int) -> int:
    found = _SPACE.match(text, at)
    return found.end() if found else at
