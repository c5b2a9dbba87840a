"""What the packaged file says about each rule."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from trimtab.rules.layers import packaged_text

_BANNER = "─"


def comments_on(key: str) -> list[str]:
    """The comment on a rule, then those on the tables around it."""
    parts = key.split(".")
    found = (_comments().get(".".join(parts[:depth]), "") for depth in range(len(parts), 0, -1))
    return list(filter(None, found)) or _on_siblings(parts)


def _on_siblings(parts: list[str]) -> list[str]:
    """Of several bands or other like tables, the first carries the comments."""
    above = "".join(f"{part}." for part in parts[:-2])
    ends = f".{parts[-1]}"
    like = (text for key, text in _comments().items() if key.startswith(above) and key.endswith(ends))
    tables = (text for key, text in _comments().items() if key.startswith(above))
    return [
        text for text in (next(filter(None, like), "") or next(filter(None, tables), ""),) if text and above
    ]


@cache
def _comments() -> dict[str, str]:
    import tomlkit

    found: dict[str, str] = {}
    above: list[str] = []
    for key, comment in _in_order(tomlkit.parse(packaged_text()), ""):
        words = comment.lstrip("# ").strip()
        if key:
            found.setdefault(key, " ".join(filter(None, [*above, words])))
        above = [*above, words] if comment and not key and _BANNER not in words else []
    return found


def _in_order(container: Any, prefix: str) -> Iterator[tuple[str, str]]:
    """Each key with the comment on its line. A comment line has no key, and a blank line neither."""
    from tomlkit.items import Table, Whitespace

    for key, item in container.body:
        name = f"{prefix}{key.key}" if key else ""
        if not (isinstance(item, Table) and item.is_super_table()):
            yield name, "" if isinstance(item, Whitespace) else item.trivia.comment
        if isinstance(item, Table):
            yield from _in_order(item.value, f"{name}.")
