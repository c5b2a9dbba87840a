"""Read a file's keys with their positions. Broken front matter is read as far as it goes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanLimits
from trimtab.stack.keyed_files import TooMuchError, read_json, read_toml
from trimtab.stack.model import FrontMatter, Scalar
from trimtab.stack.text import valid

_OPENING = re.compile(r"\ufeff?(?:[ \t]*\r?\n)*---[ \t]*\r?\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\r?\Z)", re.MULTILINE)
_TOP_KEY = re.compile(r"^([A-Za-z_][\w.-]*)[ \t]*:[ \t]*", re.MULTILINE)
_UNQUOTED = re.compile(r"^([A-Za-z_-]+):[ \t]+(\S.*)", re.MULTILINE)
_SPECIAL = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]*")
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_DECORATION = re.compile(r"(?:[&!]\S*\s+)*")
# YAML refuses control characters, and counts these separators as line ends where an editor does not.
_UNREADABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def read_front_matter(text: str, path: str, limits: ScanLimits) -> FrontMatter:
    """The keys of a file's decoded text; the path's ending says whether it is JSON, TOML or Markdown."""
    if path.endswith(".json"):
        return read_json(valid(text), limits)
    if path.endswith(".toml"):
        return read_toml(valid(text), limits)
    opening = _OPENING.match(text)
    if not opening:
        return FrontMatter()
    front = _read_from(text, opening.end(), limits)
    if front.data and opening[0].count("\n") > 1:
        front = replace(front, quirks=(*front.quirks, "late"))
    return replace(front, quirks=(*front.quirks, "bom")) if front.body and text[0] == "\ufeff" else front


def _read_from(text: str, start: int, limits: ScanLimits) -> FrontMatter:
    if closing := _CLOSING.search(text, start):
        return _read_block(text, start, closing.start(), closing.end(), limits)
    if not _TOP_KEY.match(text, start):
        return FrontMatter()
    blank = _BLANK_LINE.search(text, start)
    end = blank.start() + 1 if blank else len(text)
    read = _read_block(text, start, end, end, limits)
    return FrontMatter(read.data, read.scalars, end, "its front matter has no closing ---", 1)


def _read_block(text: str, start: int, end: int, body: int, limits: ScanLimits) -> FrontMatter:
    import yaml

    block = _UNREADABLE.sub("\ufffd", valid(text[start:end]))
    reader = _YamlReader(block, start, limits)
    try:
        return FrontMatter(reader.read(), tuple(reader.scalars), body)
    except TooMuchError as excess:
        kept = tuple(scalar for scalar in reader.scalars if len(scalar.keys) == 1)
        data = {key: value for key, value in reader.top.items() if isinstance(value, str)}
        return FrontMatter(data, kept, body, f"its front matter {excess}", 1)
    except yaml.YAMLError as failure:
        mark = getattr(failure, "problem_mark", None)
        line = text.count("\n", 0, start) + 1 + (mark.line if mark else 0)
        problem = f"its front matter is not valid YAML ({getattr(failure, 'problem', None) or failure})"
    front = FrontMatter(*_salvage(block, start, limits), body, problem, line)
    with suppress(yaml.YAMLError, TooMuchError):
        _YamlReader(_UNQUOTED.sub(_quoted, block), start, limits).read()
        return replace(front, quirks=("unquoted",))
    return front


def _quoted(line: re.Match[str]) -> str:
    """A top-level line as the hosts repair it. A list that is left open would silently become text."""
    key, value = line[1], line[2].rstrip()
    is_quoted = value[0] == value[-1] and value[0] in "\"'"
    is_open = value.count("[") > value.count("]") or value.count("{") > value.count("}")
    if is_quoted or is_open or not _SPECIAL.search(value) or _BLOCK_SCALAR.fullmatch(value):
        return line[0]
    return f"{key}: {json.dumps(value, ensure_ascii=False)}"


def _salvage(block: str, offset: int, limits: ScanLimits) -> tuple[dict[str, Any], tuple[Scalar, ...]]:
    """Read each top-level key alone; where even that fails, its value is the text as it stands."""
    import yaml

    data: dict[str, Any] = {}
    scalars: list[Scalar] = []
    keys = list(_TOP_KEY.finditer(block))[: limits.values]
    for key, end in zip(keys, [*(key.start() for key in keys[1:]), len(block)], strict=False):
        reader = _YamlReader(block[key.start() : end], offset + key.start(), limits)
        try:
            data |= reader.read()
            scalars += reader.scalars
        except (yaml.YAMLError, TooMuchError):
            raw = block[key.end() : end].rstrip()
            quoted = len(raw) > 1 and raw[0] == raw[-1] and raw[0] in "\"'"
            value, start = (raw[1:-1], key.end() + 1) if quoted else (raw, key.end())
            data.setdefault(key[1], " ".join(value.split()))
            scalars.append(
                Scalar((key[1],), " ".join(value.split()), offset + start, offset + start + len(value))
            )
    return data, tuple(scalars)


class _YamlReader:
    """Builds values from the parser's events. `yaml.compose` would recurse without a bound, in C."""

    def __init__(self, block: str, offset: int, limits: ScanLimits) -> None:
        import yaml

        self._yaml = yaml
        self._block, self._offset, self._limits = block, offset, limits
        self._events: Iterator[Any] = iter(
            getattr(yaml, "CBaseLoader", yaml.BaseLoader)(block).get_event, None
        )
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0
        self.scalars: list[Scalar] = []
        self.top: dict[str, Any] = {}

    def read(self) -> dict[str, Any]:
        for event in self._events:
            if isinstance(event, self._yaml.NodeEvent):
                if not isinstance(event, self._yaml.MappingStartEvent):
                    raise self._yaml.YAMLError("it is not a list of keys and values")
                self._fill(self.top, (), 1)
        return self.top

    def _value(self, event: Any, keys: tuple[str, ...] | None, depth: int) -> Any:
        """The value that begins with this event. `keys` is None for a value that is itself a key."""
        before = self._size
        self._count(1)
        if depth > self._limits.depth:
            raise TooMuchError.nested(self._limits)
        value: Any
        if isinstance(event, self._yaml.ScalarEvent):
            value = event.value
            if keys and value:
                self.scalars.append(Scalar(keys, value, *self._span(event)))
        elif isinstance(event, self._yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._yaml.YAMLError(f"*{event.anchor} is an alias of nothing; put it in quotes")
            value, size = self._anchors[event.anchor]
            self._count(size)
            return value
        elif isinstance(event, self._yaml.MappingStartEvent):
            value = self._fill({}, keys, depth)
        else:
            value = []
            while not isinstance(item := next(self._events), self._yaml.SequenceEndEvent):
                value.append(self._value(item, keys, depth + 1))
        if event.anchor:
            # An alias weighs double, so that a chain of them cannot nest deeper than the limit allows.
            size = self._size - before
            self._anchors[event.anchor] = value, size if isinstance(value, str) else 2 * size
        return value

    def _fill(self, table: dict[str, Any], keys: tuple[str, ...] | None, depth: int) -> dict[str, Any]:
        while not isinstance(event := next(self._events), self._yaml.MappingEndEvent):
            key = str(self._value(event, None, depth + 1))
            table[key] = self._value(next(self._events), None if keys is None else (*keys, key), depth + 1)
        return table

    def _count(self, values: int) -> None:
        self._size += values
        if self._size > self._limits.values:
            raise TooMuchError.large(self._limits)

    def _span(self, event: Any) -> tuple[int, int]:
        start, end = event.start_mark.index, event.end_mark.index
        if (event.anchor or event.tag) and (decoration := _DECORATION.match(self._block, start, end)):
            start = decoration.end()
        if event.style in ("'", '"'):
            start, end = start + 1, end - 1
        elif event.style in ("|", ">"):
            lines = self._block[start:end].partition("\n")[2]
            start = end - len(lines.lstrip())
            end = start + len(lines.strip())
        return self._offset + start, self._offset + end
