"""The minutes as headed sections of plain text, so that every form of them says the same."""

from collections.abc import Iterator

import msgspec

from trimtab.ranking import phrases
from trimtab.review.minutes import Minutes
from trimtab.review.records import PlanState, remark_line
from trimtab.words import count, listing

__all__ = ["MinutesSection", "TextTable", "outline", "remark_line"]


class TextTable(msgspec.Struct, frozen=True):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: frozenset[int] = frozenset()
    """The columns that are set to the right."""


class MinutesSection(msgspec.Struct, frozen=True):
    """Paragraphs, then a table, then a list; any may be empty. No text is escaped yet."""

    heading: str
    paragraphs: tuple[str, ...] = ()
    table: TextTable | None = None
    items: tuple[str, ...] = ()


def outline(minutes: Minutes) -> list[MinutesSection]:
    """The first section's heading is the title. The answer comes first, and how it was reached last."""
    return list(_sections(minutes))


def _sections(minutes: Minutes) -> Iterator[MinutesSection]:
    opening = [f"Present: {listing(minutes.people)}." if minutes.people else "Nobody was listed as present."]
    if not minutes.finished and minutes.step != "minutes":
        opening.append(f"The review is not finished: it stands at the step {minutes.step}.")
    title = f"Review of {minutes.date}" + (f": {minutes.title}" if minutes.title else "")
    yield MinutesSection(title, tuple(opening))
    yield MinutesSection(
        "Shortlist", (*minutes.warnings, *minutes.stability[:1]), _shortlist(minutes), minutes.stability[1:]
    )
    for heading, remarks in (("Decisions", minutes.decisions), ("Approvals", minutes.approvals)):
        yield _listed(heading, tuple(map(remark_line, remarks)))
    yield _plans(minutes)
    if change := minutes.change:
        assets = TextTable(change.assets[0], change.assets[1:]) if change.assets else None
        yield MinutesSection(f"Changes: {change.title}", (change.verdict,), assets, change.points)
    yield _listed("Open points", minutes.open_points)
    if minutes.remarks:
        yield _listed("Notes", tuple(map(remark_line, minutes.remarks)))
    yield MinutesSection("Weights", minutes.agreement, _weights(minutes))
    yield _listed("What changed", minutes.changes, "Nothing on the board.")
    yield _inputs(minutes)


def _listed(heading: str, items: tuple[str, ...], empty: str = "None.") -> MinutesSection:
    return MinutesSection(heading, () if items else (empty,), items=items)


def _shortlist(minutes: Minutes) -> TextTable | None:
    picks = minutes.shortlist
    rows = tuple((f"{p.rank:,}", p.title, p.total_text, p.place) for p in picks)
    return TextTable(("Rank", "Gap", "Total", "Place"), rows, frozenset({0, 2})) if rows else None


def _weights(minutes: Minutes) -> TextTable | None:
    everyone = [*minutes.people_weights.items(), ("The board", minutes.weights)]
    rows = tuple((who, *map(phrases.weight, weights.values())) for who, weights in everyone)
    header = ("Who", *minutes.weights)
    return TextTable(header, rows, frozenset(range(1, len(header)))) if minutes.weights else None


def _plans(minutes: Minutes) -> MinutesSection:
    titles = {gap.id: gap.name for gap in minutes.board.gaps}

    def line(name: str, plan: PlanState) -> str:
        gaps = [gap for gap in plan.gaps if gap in titles]
        closes = f" It {'closed' if plan.done == plan.sessions else 'closes'} {phrases.named(gaps, titles)}."
        done = f"{plan.done:,} of {count(plan.sessions, 'session')} done"
        return f"{plan.title}: gate {plan.gate}, {done}, saved as {name}.{closes if gaps else ''}"

    items = tuple(line(name, plan) for name, plan in minutes.plans.items())
    return MinutesSection(
        "Plans", tuple(filter(None, [minutes.next_session or ("None." if not items else "")])), items=items
    )


def _inputs(minutes: Minutes) -> MinutesSection:
    board = minutes.board
    size = f"{count(len(board.gaps), 'gap')} and {count(len(board.criteria), 'criterion', 'criteria')}"
    rules = "The rules are the defaults" + (", but for these:" if minutes.changed_rules else ".")
    return MinutesSection(
        "Inputs and rules",
        (f"The board {minutes.board_name} has {size}. {minutes.recipe}".strip(), rules),
        items=tuple(f"{rule.key} = {rule.shown} ({rule.source})" for rule in minutes.changed_rules),
    )
