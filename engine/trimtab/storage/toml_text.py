"""A record as TOML, in a stable order and a value to a line, so that it diffs and merges well."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import msgspec

RenderedEntries = dict[str, dict[int, tuple[object, str]]]
"""By field and identity, the entries last written with their text: one edit renders one entry."""

_EXACT_INTEGERS = 2**53


def render(record: msgspec.Struct, keyed: Mapping[str, str], rendered: RenderedEntries) -> str:
    import tomli_w

    rest = _plain(msgspec.structs.replace(record, **dict.fromkeys(keyed)))
    parts = [tomli_w.dumps(rest)]
    for name, key in keyed.items():
        known, now = rendered.get(name, {}), {}
        for entry in getattr(record, name):
            if id(entry) in known:
                now[id(entry)] = known[id(entry)]
            else:
                table = _plain(entry)
                now[id(entry)] = entry, tomli_w.dumps({name: {table.pop(key): table}})
        rendered[name] = now
        parts.extend(text for _, text in now.values())
    return "\n".join(parts)


def _plain(record: object) -> Any:
    return _tidy(msgspec.to_builtins(record, builtin_types=(date, datetime), str_keys=True))


def _tidy(value: Any) -> Any:
    """Without nulls, which TOML lacks, and with a score of 4 written as 4."""
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_tidy(item) for item in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_INTEGERS:
        return int(value)
    return value
