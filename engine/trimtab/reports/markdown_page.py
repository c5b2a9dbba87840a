"""A report as Markdown, to be read in a pull request."""

import html
from collections.abc import Iterable, Iterator

from trimtab.reports import document as blocks
from trimtab.reports.document import Block, Document, Verdict
from trimtab.reports.markdown_text import fenced, inline, line, table
from trimtab.reports.tracks import as_text
from trimtab.words import one_line


def as_markdown(document: Document) -> str:
    return "\n\n".join(filter(None, _page(document))) + "\n"


def _page(document: Document) -> Iterator[str]:
    yield f"# {inline(document.title)}"
    if answers := document.answers:
        lead = answers[0][2]
        yield "\n>\n".join(f"> {text}" for text in (_verdict(lead), *map(line, lead.more)))
        yield "\n".join(f"- **{inline(heading)}:** {_verdict(answer)}" for _, heading, answer in answers[1:])
    yield line(document.subtitle)
    for chapter in document.chapters:
        yield f"## {inline(chapter.heading)}"
        yield from _blocks(chapter.blocks)
    yield "---"
    yield document.signature


def _verdict(verdict: Verdict) -> str:
    return f"**{inline(verdict.badge)}** · {inline(verdict.text)}" if verdict.label else line(verdict.text)


def _blocks(some: Iterable[Block]) -> Iterator[str]:
    for block in some:
        match block:
            case str(text) | blocks.Aside(text):
                yield line(text)
            case Verdict():
                yield _verdict(block)
            case blocks.Heading(text, minor):
                yield f"{'####' if minor else '###'} {inline(text)}"
            case blocks.Points(items):
                yield "\n".join(f"- {line(item)}" for item in items)
            case blocks.Code(text, language):
                yield fenced(text, language)
            case blocks.Chart():
                yield _chart(block)
            case blocks.Figure():
                yield from _blocks(block.instead)
            case blocks.Folded(title, inner):
                yield f"<details><summary>{html.escape(one_line(title))}</summary>"
                yield from _blocks(inner)
                yield "</details>"
            case _:
                header, *rows = ([*map(inline, row)] for row in (block.header, *block.rows))
                yield table(header, rows, block.numeric)


def _chart(chart: blocks.Chart) -> str:
    at, source = chart.at, chart.table
    # The bounds keep a track's leading spaces, and its place on the axis with them.
    drawn = [f"`▕{as_text(track)}▏`" for track in chart.tracks]
    header, *rows = (
        [*map(inline, row[:at]), track, *map(inline, row[at:])]
        for row, track in zip((source.header, *source.rows), ("", *drawn), strict=True)
    )
    return table(header, rows, {column + (column >= at) for column in source.numeric})
