"""Measure a zipped workbook before it is opened: a few bytes can unpack to, or lay out, gigabytes."""

import io
import re
import zipfile
from collections.abc import Iterator

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableLimits
from trimtab.tables.grid import RAISE_LIMIT, Grid, check_size

_CHUNK = 1 << 20
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>(?!</)""")
_ROW = re.compile(rb"""<(?:\w+:)?row\s[^<>]*?\br=["'](\d{1,12})["'][^<>]*(?<!/)><(?:\w+:)?c(?![^<>]*\br=)""")
_SHARED_USE = re.compile(rb"""\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,12})<""")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_OPEN_DOCUMENT = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*)?>")
_REPEATED = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")
_SPACES = re.compile(rb"""text:c=["'](\d{1,12})""")


def check_archive(data: bytes, file: str, limits: TableLimits) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        meter = _Meter(archive, Grid(file=file, rows=[], lines=[]), limits)
        members = archive.infolist()
        if sum(member.file_size for member in members) > limits.unpacked_bytes:
            raise meter.too_large()
        for member in sorted(members, key=lambda member: "sharedstrings" not in member.filename.lower()):
            if "sharedstrings" in member.filename.lower():
                meter.shared_texts(member)
            elif member.filename == "content.xml":
                meter.open_document(member)
            else:
                meter.worksheet(member)


class _Meter:
    """Adds up what the workbook will take once it is read."""

    def __init__(self, archive: zipfile.ZipFile, blank: Grid, limits: TableLimits) -> None:
        self._archive, self._blank, self._limits = archive, blank, limits
        self._bytes = self._cells = 0
        self._shared: list[int] = []

    def too_large(self) -> InputError:
        cause = f"it unpacks to more than {self._limits.unpacked_bytes:,} bytes"
        return self._blank.refusal(cause, RAISE_LIMIT.format("unpacked_bytes"))

    def _add(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self._limits.unpacked_bytes:
            raise self.too_large()

    def _add_area(self, height: int, width: int) -> None:
        """The reader fills in every empty cell between the first and the last that has a value."""
        check_size(self._blank, height, width, self._limits)
        self._cells += height * width
        if self._cells > self._limits.cells:
            cause = f"it has more than {self._limits.cells:,} cells"
            raise self._blank.refusal(cause, RAISE_LIMIT.format("cells"))

    def _pieces(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        """The member in pieces that end with a closing tag, whatever size the archive claims for it."""
        member.file_size = self._limits.unpacked_bytes + _CHUNK
        rest = b""
        with self._archive.open(member) as stream:
            while chunk := stream.read(_CHUNK):
                self._add(len(chunk))
                rest += chunk
                end = rest.find(b">", rest.rfind(b"</", 0, len(rest) - 64) + 1) + 1
                cut = end if len(rest) - end < _CHUNK else len(rest)
                yield rest[:cut]
                rest = rest[cut:]
        yield rest

    def shared_texts(self, member: zipfile.ZipInfo) -> None:
        begun = 0
        for piece in self._pieces(member):
            *texts, last = map(len, _SHARED_END.split(piece))
            if texts:
                self._shared += [begun + texts[0], *texts[1:]]
            begun = last if texts else begun + last
            if len(self._shared) > self._limits.cells:
                raise self.too_large()

    def worksheet(self, member: zipfile.ZipInfo) -> None:
        height = width = 0
        for piece in self._pieces(member):
            if cells := _CELL.findall(piece):
                columns, rows = zip(*cells, strict=True)
                width = max(width, *map(_column_number, set(columns)))
                height = max(height, *map(int, set(rows)))
            height = max([height, *map(int, _ROW.findall(piece))])
            check_size(self._blank, height, width, self._limits)
            # Each use of a shared text is a copy of it.
            uses = map(int, _SHARED_USE.findall(piece))
            self._add(sum(self._shared[use] for use in uses if use < len(self._shared)))
        self._add_area(height, width)

    def open_document(self, member: zipfile.ZipInfo) -> None:
        """Its rows and cells say how often they repeat; empty ones at the end cost nothing."""
        row = column = height = width = 0
        rows_here = copies = 1
        for piece in self._pieces(member):
            self._add(sum(map(int, _SPACES.findall(piece))))
            at = 0
            for found in _OPEN_DOCUMENT.finditer(piece):
                self._add((copies - 1) * (found.start() - at))
                attributes, at, copies = found[2] or b"", found.end(), 1
                repeats = int(stated[1]) if (stated := _REPEATED.search(attributes)) else 1
                if found[1] == b"table":
                    self._add_area(height, width)
                    row = height = width = 0
                elif found[1] == b"table-row":
                    row, column, rows_here = row + repeats, 0, repeats
                else:
                    column += repeats
                    if b"office:" in attributes:
                        height, width, copies = row, max(width, column), repeats * rows_here
                        check_size(self._blank, height, width, self._limits)
            self._add((copies - 1) * (len(piece) - at))
        self._add_area(height, width)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number
