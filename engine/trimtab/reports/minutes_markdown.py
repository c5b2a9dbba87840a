"""The minutes as Markdown, to be read in a pull request or as they are in a terminal."""

import textwrap
from collections.abc import Iterator

from trimtab.reports.markdown_text import inline, line, table
from trimtab.review.minutes import Minutes
from trimtab.review.outline import MinutesSection, outline


def minutes_markdown(minutes: Minutes, *, posted: bool = True) -> str:
    """What may be `posted` also links no address and notifies nobody."""
    title, *sections = outline(minutes)
    blocks = [
        *_blocks(title, "#", posted),
        *(b for section in sections for b in _blocks(section, "##", posted)),
    ]
    return "\n\n".join(blocks) + "\n"


def printed_minutes(minutes: Minutes, width: int) -> str:
    """For a terminal, which would break a long line inside a word."""

    def folded(text: str) -> str:
        if text.startswith(("|", "#")):
            return text
        indent = "  " if text.startswith("- ") else ""
        return textwrap.fill(
            text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )

    return "\n".join(map(folded, minutes_markdown(minutes, posted=False).split("\n")))


def _blocks(section: MinutesSection, level: str, posted: bool) -> Iterator[str]:
    yield f"{level} {inline(section.heading, posted=posted)}"
    yield from (line(paragraph, posted=posted) for paragraph in section.paragraphs)
    if cells := section.table:
        header, *rows = ([inline(cell, posted=posted) for cell in row] for row in (cells.header, *cells.rows))
        yield table(header, rows, cells.numeric)
    if section.items:
        yield "\n".join(f"- {line(item, posted=posted)}" for item in section.items)
