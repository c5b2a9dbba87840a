"""A run of comparisons in words: under each question, and as its summary."""

import math
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.ahp import correlation, ratio_text
from trimtab.api.perturb import phrases
from trimtab.words import count, listing, one_line
from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.pairwise.priorities import Priorities
    from trimtab.pairwise.surveys import OrderedItem, Survey
    from trimtab.ranking.board import Board

Paragraphs = list[str | Text]

_NARROWEST_COLUMN = 34
_BAR = 16
_MOST_NAMED = 6
_MOST_MOVES = 12


def _signed(words: str, tone: str, style: str = "") -> Text:
    return tones.text((f"{tones.SIGNS.get(tone, '·')} {words}", f"{style} {tone}"))


def _heading(words: str, aside: str = "") -> Paragraphs:
    return ["", tones.text((words, tones.HEADING), (aside, tones.MUTED))]


def _advice(result: "Survey") -> Text:
    return _signed(result.advice, tones.GOOD if result.may_stop else "", "bold")


def _consistency(priorities: "Priorities") -> Text:
    tone = {None: tones.MUTED, True: tones.GOOD, False: tones.WARN}[priorities.cr_acceptable]
    return _signed(priorities.summary, tone)


def settled_words(result: "Survey") -> str:
    return f"So far · {result.aim} is {result.settled:.0%} settled" if result.order else "So far"


def _rank(place: "OrderedItem") -> Text:
    return tones.text((f"{place.rank:>2}", tones.STRONG), ("  " if place.firm else "? ", tones.WARN))


def so_far(result: "Survey", summary_key: str, room: int, width: int) -> Paragraphs:
    """The advice, the consistency, and as much of the order as fits in `room` lines."""
    if not result.priorities:
        linked = [f"  {_chain(result, group)}" for group in result.groups if len(group) > 1]
        return [_advice(result), *linked]
    columns = max(1, min(width // _NARROWEST_COLUMN, math.ceil(len(result.order) / room)))
    share = width // columns
    entries = [
        tones.text(
            _rank(place),
            (f"{phrases.weight(place.weight):5} ", tones.MUTED),
            one_line(result.names[place.item]),
        )
        for place in result.order
    ]
    if len(entries) > room * columns:
        more = len(entries) - room * columns + 1
        entries[-more:] = [tones.text((f"    and {more:,} more", tones.MUTED))]
    rows = math.ceil(len(entries) / columns)
    order = [tones.text(*(tones.cell(text, share) for text in entries[row::rows])) for row in range(rows)]
    advice = _advice(result)
    if result.may_stop or result.priorities.revision_suggestions:
        shows = " shows the result" if result.may_stop else " shows which"
        advice = tones.text(advice, "  ", (summary_key, tones.KEY), (shows, tones.MUTED))
    return [advice, _consistency(result.priorities), *order]


def _chain(result: "Survey", group: tuple[str, ...]) -> str:
    return " ≥ ".join(one_line(result.names[item]) for item in group)


def summary(result: "Survey", board: "Board", own: bool, width: int) -> Paragraphs:
    """With `own`, these are one person's answers, and the suggestions have numbers to press."""
    priorities = result.priorities
    answered = f"{result.asked:,} of {count(result.pairs, 'pair')} answered"
    if not priorities:
        lines = [_signed("No order yet: the answers do not link everything.", tones.WARN, "bold")]
        return [*lines, f"{answered}. {result.advice}", *_groups(result), *_people(result), *_notes(result)]
    return [
        _advice(result),
        tones.text((f"  {answered}; {result.settled:.0%} settled.", tones.MUTED)),
        _consistency(priorities),
        *_revisit(result, priorities, own),
        "",
        *_order(result, board, width),
        *_people(result),
        *_contrast(result),
        *_notes(result),
    ]


def _groups(result: "Survey") -> Paragraphs:
    linked = [f"  {_chain(result, group)}" for group in result.groups if len(group) > 1]
    alone = [result.names[group[0]] for group in result.groups if len(group) == 1]
    return [
        *([*_heading("Groups that are linked, each best first"), *linked] if linked else []),
        *([*_heading("Not compared yet"), f"  {listing(alone, most=_MOST_NAMED)}"] if alone else []),
    ]


def _revisit(result: "Survey", priorities: "Priorities", own: bool) -> Paragraphs:
    names = result.names
    lines: Paragraphs = [
        _signed(f"A cycle: {' > '.join(names[item] for item in (*ring, ring[0]))}", tones.WARN)
        for ring in priorities.cycles
    ]
    if priorities.revision_suggestions:
        lines += _heading("Press a number to accept a change" if own else "Worth revisiting")
    for number, revision in enumerate(priorities.revision_suggestions, 1):
        lines.append(
            tones.text(
                (f"  {number if own else '·'} ", tones.KEY),
                f"{names[revision.a]} over {names[revision.b]}: {ratio_text(revision.current)} → ",
                (ratio_text(revision.value), tones.STRONG),
                (f" gives an inconsistency of {revision.cr:.3f}", tones.MUTED),
            )
        )
    return lines


def _order(result: "Survey", board: "Board", width: int) -> Paragraphs:
    if result.subject == "criteria":
        now = {criterion.name: f"{phrases.weight(criterion.weight):5}" for criterion in board.criteria}
    else:
        shifts = result.contrast.shifts if result.contrast else ()
        now = {shift.id: str(shift.on_board) for shift in shifts}
    longest = max(cell_len(name) for name in result.names.values())
    name_width, most = min(max(longest, 10) + 1, width - _BAR - 22), result.order[0].weight
    label = "Criterion" if result.subject == "criteria" else "Gap"
    heading = tones.text(" #  ", tones.cell(label, name_width), " weight ", " " * _BAR, " on board")
    lines: Paragraphs = [tones.cell(heading, width, tones.MUTED)]
    for place in result.order:
        row = tones.text(
            _rank(place),
            tones.cell(result.names[place.item], name_width),
            f"  {phrases.weight(place.weight):5} ",
            (tones.bar(place.weight / most, _BAR), tones.ACCENT),
            tones.cell(now.get(place.item, ""), 9, right=True),
        )
        lines.append(tones.cell(row, width))
    if not all(place.firm for place in result.order):
        lines.append(tones.text(("  ? one below it may yet pass it", tones.MUTED)))
    return lines


def _contrast(result: "Survey") -> Paragraphs:
    contrast = result.contrast
    if not contrast:
        return []
    for_weights = result.subject == "criteria"
    moved = [s for s in contrast.shifts if (s.on_board != s.compared if for_weights else s.large)]
    # New weights can move thousands of gaps; the first places are what people look at.
    shown = moved[:_MOST_MOVES] if for_weights else moved
    digits = len(str(len(contrast.shifts)))
    tau, rho = correlation(contrast.kendall_tau), correlation(contrast.spearman_rho)
    figures = f"  agreement τ {tau}, rank correlation ρ {rho}"
    return [
        *_heading("With these weights" if for_weights else "Against the board's ranking", figures),
        contrast.summary,
        *(
            tones.text(
                (f"  {'↑' if shift.compared < shift.on_board else '↓'} ", tones.WARN if shift.large else ""),
                f"{shift.on_board:>{digits}} → {shift.compared:<{digits}}  {one_line(shift.name)}",
            )
            for shift in shown
        ),
        *([f"  and {len(moved) - len(shown):,} more"] if len(moved) > len(shown) else []),
    ]


def _people(result: "Survey") -> Paragraphs:
    people = result.priorities.people if result.priorities else ()
    if not people and not result.agreement:
        return []
    names, agreement = result.names, result.agreement
    lines = [
        *_heading("Together"),
        agreement.summary if agreement else "No pair has two people's answers yet.",
    ]
    for difference in agreement.differences if agreement else ():
        a, b = names[difference.a], names[difference.b]
        said = ", ".join(f"{who} {ratio_text(ratio)}" for who, ratio in difference.answers.items())
        lines.append(tones.text(f"  {a} over {b}: ", (said, tones.STRONG)))
    own = (f"{p.name} {'not yet tested' if p.cr is None else f'{p.cr:.3f}'}" for p in people)
    return (
        [*lines, tones.text((f"Inconsistency of each alone: {', '.join(own)}.", tones.MUTED))]
        if people
        else lines
    )


def _notes(result: "Survey") -> Paragraphs:
    notes = [*result.notes, *(result.priorities.notes if result.priorities else ())]
    return ["", *(tones.text((note, tones.MUTED)) for note in notes)] if notes else []
