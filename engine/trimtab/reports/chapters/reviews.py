"""A review's minutes, and the notes and decisions that people have recorded."""

from collections.abc import Iterable

from trimtab.reports.chapters.provenance import INPUTS_AND_RULES
from trimtab.reports.document import Block, Chapter, Heading, Points, Verdict, points
from trimtab.review.minutes import Minutes
from trimtab.review.outline import outline, remark_line
from trimtab.review.records import Remark
from trimtab.rules import Rules
from trimtab.words import count, listing


def minutes_chapter(minutes: Minutes) -> Chapter:
    """The minutes in the words of the saved ones. The report states their inputs and rules with its own."""
    sections, blocks = outline(minutes), list[Block]()
    for section in (section for section in sections if section.heading != INPUTS_AND_RULES):
        blocks += [Heading(section.heading), *section.paragraphs]
        blocks += [section.table] if section.table else []
        blocks += [Points(section.items)] if section.items else []
    counts = (
        count(len(minutes.decisions), "decision"),
        count(len(minutes.approvals), "approval"),
        count(len(minutes.open_points), "open point"),
    )
    answer = " ".join((f"Review of {minutes.date}.", *sections[0].paragraphs, f"{listing(counts)}."))
    return Chapter("Minutes", tuple(blocks), Verdict(answer))


def remarks_chapter(remarks: Iterable[Remark], rules: Rules) -> Chapter:
    latest, blocks = sorted(remarks, key=lambda remark: remark.date, reverse=True), list[Block]()
    headings = {"decision": "Decisions", "approval": "Approvals", "question": "Questions", "note": "Notes"}
    for kind, heading in headings.items():
        if lines := [remark_line(remark) for remark in latest if remark.kind == kind]:
            blocks += [Heading(heading), *points(lines, rules.reports.rows)]
    decided = next((remark for remark in latest if remark.kind == "decision"), None)
    answer = Verdict(f"The latest decision: {remark_line(decided)}") if decided else None
    return Chapter("Decisions and notes", tuple(blocks), answer)
