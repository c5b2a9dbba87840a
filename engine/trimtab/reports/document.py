"""A report as blocks of plain text, so that Markdown and HTML say the same. No text is escaped yet."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from trimtab.reports.diagrams import Diagram
from trimtab.reports.tracks import Axis, Track
from trimtab.review.outline import TextTable
from trimtab.words import REPORT_SIGNATURE, count

Tone = Literal["good", "warn", "bad", "plain"]


class Verdict(Struct, frozen=True):
    """An answer in words, under its label if it has one."""

    text: str
    label: str = ""
    tone: Tone = "plain"
    more: tuple[str, ...] = ()
    """What follows it, where it leads the report."""

    def after(self, warnings: Sequence[str]) -> "Verdict":
        """This verdict after any warnings, which take the place of its label."""
        if not warnings:
            return self
        return Verdict(warnings[0], "caution", "warn", (*warnings[1:], self.text, *self.more))

    @property
    def badge(self) -> str:
        """The label, with a sign that says what its colour says."""
        return {"good": "✓ ", "warn": "! ", "bad": "✗ ", "plain": ""}[self.tone] + self.label


class Heading(Struct, frozen=True):
    text: str
    minor: bool = False


class Aside(Struct, frozen=True):
    """Small print: a legend, a recipe, or a count of what was left out."""

    text: str


class Points(Struct, frozen=True):
    items: tuple[str, ...]


class Code(Struct, frozen=True):
    text: str
    language: str = "text"


class Chart(Struct, frozen=True):
    """A table with a track in each row, which stands before the column `at`."""

    table: TextTable
    tracks: tuple[Track, ...]
    at: int
    axis: Axis = ()


class Figure(Struct, frozen=True):
    """Diagrams side by side. Markdown has `instead` in their place."""

    diagrams: tuple[Diagram, ...]
    legend: str = ""
    instead: tuple["Block", ...] = ()


class Folded(Struct, frozen=True):
    """Evidence that opens on request, and is always printed."""

    title: str
    blocks: tuple["Block", ...]


Block = str | Verdict | Heading | Aside | Points | Code | TextTable | Chart | Figure | Folded


class Chapter(Struct, frozen=True):
    """`answer` is its line in the summary at the top."""

    heading: str
    blocks: tuple[Block, ...]
    answer: Verdict | None = None


class Document(Struct, frozen=True):
    title: str
    subtitle: str
    chapters: tuple[Chapter, ...]
    version: str

    @property
    def answers(self) -> list[tuple[int, str, Verdict]]:
        """Each chapter's number, heading and answer. The first is the report's own."""
        return [
            (at, chapter.heading, chapter.answer)
            for at, chapter in enumerate(self.chapters, 1)
            if chapter.answer
        ]

    @property
    def summary(self) -> str:
        leads = (" ".join((answer.text, *answer.more)) for _, _, answer in self.answers)
        return next(leads, self.subtitle)

    @property
    def signature(self) -> str:
        return f"{REPORT_SIGNATURE} {self.version}."


def table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> TextTable:
    """A table without its empty columns. `align` has a `>` for each column of numbers."""
    body = list(rows)
    used = [at for at in range(len(header)) if any(row[at] for row in body)] or [*range(len(header))]
    return TextTable(
        tuple(header[at] for at in used),
        tuple(tuple(row[at] for at in used) for row in body),
        frozenset(place for place, at in enumerate(used) if align[at : at + 1] == ">"),
    )


def rest(total: int, most: int, noun: str, plural: str = "", *, see: str = "") -> Iterator[Aside]:
    """What a cut list leaves out, and the command that lists it."""
    if total > most:
        more = count(total - most, f"more {noun}", plural and f"more {plural}")
        yield Aside(f"And {more}" + (f": see {see}." if see else "."))


def listed(
    header: Sequence[str], rows: Sequence[Sequence[str]], most: int, align: str = "", *, see: str = ""
) -> Iterator[Block]:
    """The first rows of a table and a count of the others; nothing if there are none."""
    if rows:
        yield table(header, rows[:most], align)
        yield from rest(len(rows), most, "row", see=see)


def points(items: Sequence[str], most: int) -> Iterator[Block]:
    if items:
        yield Points(tuple(items[:most]))
        yield from rest(len(items), most, "point")


def grade(name: str, scale: Iterable[str]) -> Tone:
    """The tone of a band among bands that run from best to worst."""
    names = list(scale)
    return "good" if names[:1] == [name] else "bad" if names[-1:] == [name] else "warn"
