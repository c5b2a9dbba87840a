"""JSON and TOML files as front matter. The standard parsers give the values; this finds where they stand."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from trimtab.rules.schema.stack import ScanLimits
from trimtab.stack.model import FrontMatter, Scalar
from trimtab.stack.text import valid

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_JSON_TOKEN = re.compile(rf"({_STRING})(\s*:)?|[{{}}\[\]]|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|\"[^\n]*")
_COMMENT = re.compile(rf'({_STRING}|"[^\n]*)|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_TRAILING_COMMA = re.compile(rf'({_STRING}|"[^\n]*)|,(?=\s*+[}}\]])')
_TOML_STRING = rf"\"\"\"(?:[^\\]|\\.)*?\"{{3,5}}|'''.*?'{{3,5}}|{_STRING}|'[^'\n]*+'"
_TOML_TOKEN = re.compile(rf"#[^\n]*|({_TOML_STRING})", re.DOTALL)
_TOML_PAIR = re.compile(r"""^[ \t]*([\w-]+)[ \t]*=[ \t]*("{3}|'{3}|["'])""", re.MULTILINE)
_TOML_KEY_END = re.compile(r"[ \t]*[=.]")
_LINE = re.compile(r"\(at line (\d+)")


class TooMuchError(Exception):
    """Front matter is beyond a limit of the rules."""

    @classmethod
    def nested(cls, limits: ScanLimits) -> Self:
        return cls(f"is nested more than {limits.depth} deep (scan.limits.depth)")

    @classmethod
    def large(cls, limits: ScanLimits) -> Self:
        return cls(f"has more than {limits.values:,} values (scan.limits.values)")


class KeyedString(NamedTuple):
    """A string of a file. A key has the keys that lead to its table."""

    scalar: Scalar
    is_key: bool
    table: int
    """Where the table that holds it begins."""


def read_json(text: str, limits: ScanLimits) -> FrontMatter:
    scalars: list[Scalar] = []
    try:
        scalars.extend(string.scalar for string in json_strings(text, limits) if not string.is_key)
        data = _as_strings(json.loads(text.removeprefix("\ufeff"), parse_int=str, parse_float=str))
        if isinstance(data, dict):
            return FrontMatter(data, tuple(scalars), len(text))
        problem, line = "it is not a JSON object", 1
    except TooMuchError as excess:
        problem, line = f"it {excess}", 1
    except json.JSONDecodeError as failure:
        problem = f"it is not valid JSON ({failure.msg})" if text.strip() else "it is empty"
        line = failure.lineno
    return _salvaged(scalars, text, problem, line)


def syntax_error(text: str, path: str, *, strict_json: bool) -> tuple[str, int]:
    """Why a JSON or TOML file does not parse, if so, and the line."""
    text = text.removeprefix("\ufeff")
    try:
        if path.endswith(".toml"):
            tomllib.loads(text)
        elif path.endswith((".json", ".jsonc")):
            for extra in () if strict_json else (_COMMENT, _TRAILING_COMMA):
                text = extra.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
            if text.strip() and not isinstance(json.loads(text, parse_int=str), dict):
                return "it is not a JSON object", 1
    except json.JSONDecodeError as failure:
        return f"it is not valid JSON ({failure.msg})", failure.lineno
    except RecursionError:
        return "it is nested too deep", 1
    except ValueError as failure:
        return _toml_error(failure)
    return "", 1


def _toml_error(failure: ValueError) -> tuple[str, int]:
    at = _LINE.search(str(failure))
    return f"it is not valid TOML ({str(failure).partition(' (at ')[0]})", int(at[1]) if at else 1


def json_strings(text: str, limits: ScanLimits) -> Iterator[KeyedString]:
    """Every key and string value. It needs no valid JSON, so a comment or a trailing comma loses nothing."""
    open_keys: list[str | None] = []
    tables = [0]
    for count, token in enumerate(_JSON_TOKEN.finditer(text)):
        if count > limits.values:
            raise TooMuchError.large(limits)
        if token[1]:
            try:
                value = valid(json.loads(token[1])) if "\\" in token[1] else token[1][1:-1]
            except ValueError:
                value = token[1][1:-1]
            is_key = bool(token[2] and open_keys)
            keys = tuple(key for key in (open_keys[:-1] if is_key else open_keys) if key is not None)
            if is_key:
                open_keys[-1] = value
            if value and keys:
                yield KeyedString(
                    Scalar(keys, value, token.start(1) + 1, token.end(1) - 1), is_key, tables[-1]
                )
        elif token[0] in ("{", "["):
            open_keys.append(None)
            tables.append(token.start() if token[0] == "{" else tables[-1])
            if len(open_keys) > limits.depth:
                raise TooMuchError.nested(limits)
        elif token[0] in ("}", "]") and open_keys:
            open_keys.pop()
            tables.pop()


def read_toml(text: str, limits: ScanLimits) -> FrontMatter:
    try:
        data = tomllib.loads(text.removeprefix("\ufeff"))
        strings = list(_strings(data, (), 1, limits))
        if len(strings) > limits.values:
            raise TooMuchError.large(limits)
        return FrontMatter(_as_strings(data), _placed(strings, text), len(text))
    except (TooMuchError, RecursionError) as excess:
        problem, line = f"it {excess if isinstance(excess, TooMuchError) else TooMuchError.nested(limits)}", 1
    except ValueError as failure:
        problem, line = _toml_error(failure)
    return _salvaged(list(_toml_pairs(text)), text, problem, line)


def _placed(strings: list[tuple[tuple[str, ...], str]], text: str) -> tuple[Scalar, ...]:
    """Pair each parsed string with the next literal that has its value."""
    literals: dict[str, list[tuple[int, int]]] = {}
    for token in reversed(list(_TOML_TOKEN.finditer(text))):
        if token[1] and not _TOML_KEY_END.match(text, token.end()):
            quotes = 3 if token[1][:3] in ('"""', "'''") else 1
            value = tomllib.loads(f"value = {token[1]}")["value"]
            literals.setdefault(value, []).append((token.start() + quotes, token.end() - quotes))
    found = [Scalar(keys, value, *literals[value].pop()) for keys, value in strings if literals.get(value)]
    return tuple(sorted((scalar for scalar in found if scalar.value), key=lambda scalar: scalar.start))


def _toml_pairs(text: str) -> Iterator[Scalar]:
    position = 0
    while pair := _TOML_PAIR.search(text, position):
        stops = (text.find(pair[2], pair.end()), text.find("\n", pair.end()) if len(pair[2]) == 1 else -1)
        position = min((stop for stop in stops if stop >= 0), default=len(text))
        yield Scalar((pair[1],), text[pair.end() : position], pair.end(), position)


def _strings(
    value: object, keys: tuple[str, ...], depth: int, limits: ScanLimits
) -> Iterator[tuple[tuple[str, ...], str]]:
    if depth > limits.depth:
        raise TooMuchError.nested(limits)
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _strings(item, (*keys, key), depth + 1, limits)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, keys, depth + 1, limits)
    elif isinstance(value, str):
        yield keys, value


def _as_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {valid(key): _as_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_strings(item) for item in value]
    return valid(value) if isinstance(value, str) else "" if value is None else str(value).lower()


def _salvaged(scalars: list[Scalar], text: str, problem: str, line: int) -> FrontMatter:
    data = {scalar.keys[0]: scalar.value for scalar in reversed(scalars) if len(scalar.keys) == 1}
    return FrontMatter(data, tuple(scalars), len(text), problem, line)
