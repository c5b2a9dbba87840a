"""A kind of stored document: its folder in `.trimtab/`, its record, and its TOML form."""

import re
import unicodedata
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import msgspec

from trimtab.errors import InputError
from trimtab.storage.toml_text import RenderedEntries, render
from trimtab.toml_files import convert, is_finite, leaves, parse_toml

T = TypeVar("T", bound=msgspec.Struct)

FOLDER = ".trimtab"
FORMAT = 1

_NAME = re.compile(r"\w[\w .+@-]{0,149}")
_COMMENT = re.compile(rb"^# (.*)", re.MULTILINE)
_SLUG_LENGTH = 48


@dataclass(frozen=True)
class Comment(Generic[T]):
    """Fields that the first format has no keys for, kept in a comment at the file's end."""

    split: Callable[[T], tuple[T, str]]
    """The record without them, and the comment's text; nothing if it has none."""
    join: Callable[[T, str], T]


@dataclass(frozen=True, eq=False)
class Kind(Generic[T]):
    """Documents of one type, each in `.trimtab/<folder>/<name>.toml`. An empty folder is `.trimtab/`.

    `keyed` names the tuple fields that are stored as tables, with the field that keys their entries:
    `{"gaps": "id"}` gives `[gaps.some-id]`. Concurrent edits merge entry by entry in those and in
    dicts; other tuples merge only where both sides appended. `check` may refuse a record that fits
    its type but not its purpose. `format_of` gives the oldest format that can hold a record, up to
    `newest`, so that an older Trimtab reads all that it can and says why it cannot read the rest.
    """

    folder: str
    record: type[T]
    keyed: Mapping[str, str] = field(default_factory=dict)
    check: Callable[[T], None] | None = None
    newest: int = FORMAT
    format_of: Callable[[T], int] = lambda _: FORMAT
    comment: Comment[T] | None = None
    _rendered: RenderedEntries = field(default_factory=dict, repr=False)

    def path(self, name: str) -> str:
        """The document's path from the opened folder."""
        if not _NAME.fullmatch(name):
            remedy = "Use letters, digits, dots and hyphens, and begin with a letter or a digit."
            raise InputError(f"{name!r} cannot be the name of a file in {FOLDER}", remedy=remedy)
        return f"{self._prefix}{name}.toml"

    def name(self, path: str) -> str | None:
        """The name of the document at a path from the opened folder, if it is of this kind."""
        name = path.removeprefix(self._prefix).removesuffix(".toml")
        return name if path == f"{self._prefix}{name}.toml" and _NAME.fullmatch(name) else None

    @property
    def _prefix(self) -> str:
        return f"{FOLDER}/{self.folder}/" if self.folder else f"{FOLDER}/"

    def put(self, name: str, record: T | None) -> "DocumentEdit":
        """A part of an edit: this document becomes the record, or goes if that is None."""
        return DocumentEdit(self, self.path(name), record)

    def encode(self, record: T) -> bytes:
        version, comment = self.format_of(record), ""
        if self.comment and version == FORMAT:
            record, comment = self.comment.split(record)
        text = render(record, self.keyed, self._rendered) + (comment and f"\n# {comment}\n")
        return f"format = {version}\n{text}".encode(errors="replace")

    def decode(self, data: bytes, file: str) -> T:
        """The record in a file's bytes. A damaged file, or one from a newer Trimtab, is refused."""
        table = parse_toml(data, file)
        _check_format(table.pop("format", None), self.newest, file)
        if not is_finite(table):
            place = next(".".join(keys) for keys, value in leaves(table) if not is_finite(value))
            raise InputError("nan and inf are not allowed", file=file, place=place, remedy="Give a number.")
        names: dict[str, list[str]] = {}
        for name, key in self.keyed.items():
            if isinstance(entries := table.get(name), dict):
                names[name] = list(entries)
                table[name] = [e | {key: k} if isinstance(e, dict) else e for k, e in entries.items()]
        try:
            record = convert(table, self.record, file)
            if self.check:
                self.check(record)
        except InputError as error:
            place = _by_key(error.place, names)
            raise InputError(error.cause, file=file, place=place, remedy=error.remedy) from None
        if self.comment:
            for line in _COMMENT.findall(data):
                record = self.comment.join(record, line.decode(errors="replace"))
        return record


@dataclass(frozen=True)
class DocumentEdit:
    """One document's new record."""

    kind: Kind[Any]
    path: str
    record: msgspec.Struct | None


def _check_format(version: object, newest: int, file: str) -> None:
    if type(version) is int and version > newest:
        cause = f"it has format {version}, from a newer Trimtab; this one reads format {newest}"
        raise InputError(cause, file=file, place="format", remedy="Upgrade Trimtab.")
    if type(version) is not int or version < FORMAT:
        remedy = f"Restore it from version control, or begin it with format = {FORMAT}."
        raise InputError("it does not state its format version", file=file, place="line 1", remedy=remedy)


def _by_key(place: str, names: Mapping[str, list[str]]) -> str:
    """`gaps.3.title` as the file has it: `gaps.some-id.title`."""
    parts = place.split(".")
    if (
        len(parts) > 1
        and parts[0] in names
        and parts[1].isdecimal()
        and int(parts[1]) <= len(names[parts[0]])
    ):
        parts[1] = names[parts[0]][int(parts[1]) - 1]
    return ".".join(parts)


def slug(text: str, taken: Container[str] = ()) -> str:
    """A name for a document or an entry, made from a title, and numbered if it is taken."""
    words = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFKC", text).casefold()).strip("-")
    stem = words[:_SLUG_LENGTH].strip("-") or "untitled"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name
