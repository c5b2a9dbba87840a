"""From a TOML file to a typed record, with errors that name the file and the key."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import rtoml

from trimtab.errors import InputError
from trimtab.words import suggestion

T = TypeVar("T")

_MERGE_MARKER = re.compile(r"^(<{7}|>{7})( |\r?$)", re.MULTILINE)
_TYPE_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def read_bytes(path: Path, *, most: int | None = None, error: type[InputError] = InputError) -> bytes:
    """A file's bytes, refusing one of more than `most` without reading it all."""
    try:
        with path.open("rb") as file:
            data = file.read() if most is None else file.read(most + 1)
    except FileNotFoundError:
        raise error("there is no such file", file=path, remedy="Check the path.") from None
    except OSError as failure:
        cause = f"it cannot be read ({failure.strerror})"
        raise error(cause, file=path, remedy="Name a file that you may read.") from None
    if most is not None and len(data) > most:
        remedy = "Use a smaller file, or raise the limit in the rules."
        raise error(f"it is larger than the limit of {most:,} bytes", file=path, remedy=remedy)
    return data


def decode_text(data: bytes, file: str | Path, *, error: type[InputError] = InputError) -> str:
    """UTF-8 text, or UTF-16 where a byte-order mark says so, as some Windows shells write it."""
    try:
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as failure:
        place = f"line {data.count(10, 0, failure.start) + 1}"
        raise error("it is not UTF-8 text", file=file, place=place, remedy="Save it as UTF-8.") from None


def parse_toml(data: bytes, file: str | Path, *, error: type[InputError] = InputError) -> dict[str, Any]:
    """The tables of a TOML file."""
    text = decode_text(data, file, error=error)
    try:
        # Ten times as fast as tomllib, which a board of thousands of gaps needs.
        return rtoml.loads(text.replace("\r\n", "\n"))
    except ValueError as failure:
        if marker := _MERGE_MARKER.search(text):
            place = f"line {text.count(chr(10), 0, marker.start()) + 1}"
            remedy = "Finish the merge in an editor."
            raise error("it has merge markers", file=file, place=place, remedy=remedy) from None
        cause, at, place = str(failure).partition(" at line ")
        place = at and f"line {place.replace(' column', ', column')}"
        if "recurs" in cause:
            raise error("it is nested too deeply", file=file, place=place, remedy="Flatten it.") from None
        remedy = "Correct it there; text needs quotes, and a number a decimal point, not a comma."
        raise error(f"it is not valid TOML ({cause})", file=file, place=place, remedy=remedy) from None


def convert(data: object, kind: type[T], file: str | Path, *, error: type[InputError] = InputError) -> T:
    """Plain tables as a typed record."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as failure:
        from msgspec import inspect

        found = next(_faults(data, inspect.type_info(kind), ()), None)
        keys, cause, remedy = found or ((), str(failure), "Correct that value.")
        raise error(cause, file=file, place=".".join(keys), remedy=remedy) from None


def _faults(value: Any, shape: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Each key that does not fit, with cause and remedy. msgspec's own path hides the keys of a table."""
    from msgspec import inspect

    if isinstance(shape, inspect.Metadata):
        yield from _faults(value, shape.type, keys)
    elif isinstance(shape, inspect.UnionType):
        options = [option for option in shape.types if not isinstance(option, inspect.NoneType)]
        found = [next(_faults(value, option, keys), None) for option in options]
        if value is not None and None not in found:
            yield max(filter(None, found), key=lambda fault: len(fault[0]))
    elif isinstance(shape, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field for field in shape.fields}
        for key, item in value.items():
            if key in fields:
                yield from _faults(item, fields[key].type, (*keys, key))
            elif shape.forbid_unknown_fields and key != shape.tag_field:
                yield (*keys, key), "there is no such key", suggestion(key, fields)
        for key, field in fields.items():
            if field.required and key not in value:
                yield (*keys, key), "this key is missing", "Add it."
    elif isinstance(shape, inspect.DictType) and isinstance(value, dict):
        for key, item in value.items():
            yield from _faults(item, shape.value_type, (*keys, key))
    elif isinstance(shape, inspect.CollectionType) and isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _faults(item, shape.item_type, (*keys, str(index + 1)))
        if shape.min_length and len(value) < shape.min_length:
            yield keys, "this list is too short", f"Give at least {shape.min_length}."
    elif isinstance(shape, inspect.LiteralType):
        if value not in shape.values:
            yield keys, f"{value!r:.60} is not allowed", suggestion(str(value), map(str, shape.values))
    elif wanted := _wanted(value, shape):
        yield keys, f"{value!r:.60} is not allowed", f"Give {wanted}."


def _wanted(value: Any, shape: Any) -> str:
    """What a plain value should have been, or nothing if it fits."""
    from msgspec import inspect

    expected: dict[type, tuple[tuple[type, ...], str]] = {
        inspect.FloatType: ((int, float), "float"),
        inspect.IntType: ((int,), "int"),
        inspect.StrType: ((str,), "str"),
        inspect.BoolType: ((bool,), "bool"),
        inspect.StructType: ((dict,), "object"),
        inspect.DictType: ((dict,), "object"),
        inspect.ListType: ((list, tuple), "array"),
        inspect.VarTupleType: ((list, tuple), "array"),
        inspect.TupleType: ((list, tuple), "array"),
    }
    if type(shape) not in expected:
        return ""
    types, word = expected[type(shape)]
    if type(value) not in types:
        return _TYPE_WORDS[word]
    if isinstance(shape, inspect.TupleType) and len(value) != len(shape.item_types):
        return f"a list of {len(shape.item_types)}"
    if isinstance(shape, inspect.FloatType | inspect.IntType):
        bounds = [
            ("at least", shape.ge, shape.ge is None or value >= shape.ge),
            ("above", shape.gt, shape.gt is None or value > shape.gt),
            ("at most", shape.le, shape.le is None or value <= shape.le),
            ("below", shape.lt, shape.lt is None or value < shape.lt),
        ]
        if not all(holds for *_, holds in bounds):
            limits = [f"{words} {bound:g}" for words, bound, _ in bounds if bound is not None]
            return f"{_TYPE_WORDS[word]} {' and '.join(limits)}"
    return ""


def leaves(table: dict[str, Any], keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Every value of nested tables that is not itself a table, with its keys."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from leaves(value, (*keys, key))
        else:
            yield (*keys, key), value


def is_finite(value: object) -> bool:
    """Whether a plain value, or a list of them, is free of nan and inf, which TOML allows."""
    if isinstance(value, list):
        return all(map(is_finite, value))
    if isinstance(value, dict):
        return all(map(is_finite, value.values()))
    return not isinstance(value, float) or math.isfinite(value)
