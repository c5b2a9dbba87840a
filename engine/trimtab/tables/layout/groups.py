"""Groups of criteria with weights inside them. A criterion's weight is the product of the two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from trimtab.tables.context import Context
from trimtab.tables.grid import Grid
from trimtab.tables.layout.header import Frame, RawColumn
from trimtab.tables.layout.headings import is_weight_label, only_of, parse_heading
from trimtab.tables.normalize import is_one_of, mentions, stem
from trimtab.tables.numbers import parse_number
from trimtab.words import figure


@dataclass
class _Group:
    name: str
    weight: str
    members: dict[int, float] = field(default_factory=dict)
    """Each criterion's weight inside it, by its position."""


def with_flat_weights(frame: Frame, context: Context) -> Frame:
    """The frame with one weight for each criterion, whichever way it runs."""
    return _in_rows(frame, context) or _in_columns(frame, context) or frame


def flat_weight_list(grid: Grid, context: Context) -> Grid:
    """The same for a table that holds nothing but the weights, under its first row."""
    columns = [RawColumn(heading, cells) for heading, *cells in zip(*grid.rows, strict=True)]
    flat = _in_rows(
        Frame(grid=grid, columns=columns, lines=grid.lines[1:], header_line=grid.lines[0]), context
    )
    if flat is None:
        return grid
    rows = zip(*([column.heading, *column.cells] for column in flat.columns), strict=True)
    return replace(grid, rows=list(map(list, rows)), lines=[grid.lines[0], *flat.lines])


def _is_group_weight(text: str, context: Context) -> bool:
    words = context.words
    return only_of(text, words.weight, words.groups) and mentions(text, words.weight)


def _is_inner_weight(text: str, context: Context) -> bool:
    words = context.words
    if _is_group_weight(text, context) or not mentions(text, words.weight):
        return False
    return is_weight_label(text, context) or only_of(
        text, words.weight + words.criteria + words.groups, words.inner
    )


def _in_rows(frame: Frame, context: Context) -> Frame | None:
    words, blank = context.words, [""] * len(frame.lines)
    labels = [c for c in frame.columns if only_of(c.heading, words.inner + words.title[:2], words.criteria)]
    if not labels:
        return None
    outer = next((c for c in frame.columns if _is_group_weight(c.heading, context)), None)
    weights = [column for column in frame.columns if _is_inner_weight(column.heading, context)]
    grouping = [c for c in frame.columns if is_one_of(c.heading, words.groups)] or labels[:-1]
    if not outer and len(weights) > 1 and grouping:
        outer = weights.pop(0)
    if not weights and not outer:
        return None
    inner = weights[0] if weights else RawColumn(words.weight[0], ["1"] * len(blank))
    names, shares = list(grouping[0].cells if grouping else blank), list(outer.cells if outer else blank)
    own, titles = list(inner.cells), set()
    beside = [c for c in frame.columns if not any(c is used for used in (outer, inner, *labels, *grouping))]
    scored = {row for c in beside for row, cell in enumerate(c.cells) if context.cells.is_score(cell)}
    for row, label in enumerate(labels[-1].cells):
        if any(only_of(text, words.summary, words.total) for text in (label, names[row])):
            own[row] = names[row] = shares[row] = ""
        elif not label or (row not in scored and ((scored and not (grouping or outer)) or not own[row])):
            # A row without scores heads a group, and its weight is the group's.
            names[row], shares[row], own[row] = names[row] or label, shares[row] or own[row], ""
            titles.add(row)
    groups = _grouped(names, shares, own, context)
    if any(not group.members for group in groups):
        return None
    flat = _products(groups, frame, bool(outer), not weights, context)
    if not flat:
        return None
    columns = [
        column
        for column in frame.columns
        if column is not inner
        and column is not outer
        and not any(column is c for c in (*labels[:-1], *grouping))
        if not only_of(column.heading, words.weight, words.outright)
    ]
    columns.insert(
        columns.index(labels[-1]) + 1, RawColumn(words.weight[0], [flat.get(r, "") for r in range(len(own))])
    )
    return replace(frame, columns=columns).without(titles)


def _in_columns(frame: Frame, context: Context) -> Frame | None:
    first, most = frame.columns[0].cells, context.rules.tables.sample_rows
    near = {cell: row for row, cell in enumerate(first[:most]) if cell}
    inner = next((row for cell, row in near.items() if _is_inner_weight(cell, context)), None)
    outer = next((row for cell, row in near.items() if _is_group_weight(cell, context)), None)
    named = next((row for cell, row in near.items() if is_one_of(cell, context.words.groups)), None)
    headings = [parse_heading(column.heading, context) for column in frame.columns]
    own = [heading.weight for heading in headings] if inner is None else frame.row(inner)
    if not any(own):
        return None
    blank, above = [""] * len(own), frame.grid.rows[: frame.grid.lines.index(frame.header_line)]
    titles = [row for row in above if len(row) == len(own) and not mentions(row[0], context.words.weight)]
    names = frame.row(named) if named is not None else titles[-1] if titles else blank
    shares = blank if outer is None else frame.row(outer)
    own = [
        "" if only_of(h.name, context.words.total) else text for h, text in zip(headings, own, strict=True)
    ]
    groups = _grouped(["", *names[1:]], ["", *shares[1:]], ["", *own[1:]], context)
    flat = _products([group for group in groups if group.members], frame, outer is not None, False, context)
    if not flat:
        return None
    rest = frame.without({row for row in (inner, outer, named) if row is not None})
    label = context.words.weight[0]
    columns = [
        replace(
            c,
            heading=headings[at].name if inner is None and at in flat else c.heading,
            cells=[flat.get(at, "") if at else label, *c.cells],
        )
        for at, c in enumerate(rest.columns)
    ]
    return replace(
        rest, columns=columns, lines=[frame.header_line if inner is None else frame.lines[inner], *rest.lines]
    )


def _grouped(
    names: Sequence[str], shares: Sequence[str], own: Sequence[str], context: Context
) -> list[_Group]:
    """A group's name and weight may stand on each of its rows, or as in merged cells only on the first."""
    groups: dict[str, _Group] = {}
    group, is_named = None, any(names)
    repeats = not is_named and all(share for share, text in zip(shares, own, strict=True) if text)
    for at, (name, share, text) in enumerate(zip(names, shares, own, strict=True)):
        if name:
            heading = parse_heading(name, context)
            group = groups.setdefault(heading.name, _Group(heading.name, heading.weight))
        elif share and not is_named:
            goes_on = repeats and group and group.weight == share and not _whole(group.members, context)
            if not goes_on:
                group = groups.setdefault(str(at), _Group(f"group {len(groups) + 1}", ""))
        if (weight := parse_number(text, context.mark)) is not None:
            group = group or groups.setdefault("", _Group("", ""))
            group.members[at] = weight
        if group:
            group.weight = group.weight or share
    return list(groups.values())


def _whole(weights: dict[int, float], context: Context) -> float:
    """1 or 100, if the weights add up to that."""
    total, tolerance = math.fsum(weights.values()), context.rules.scoring.weight_tolerance
    return next((whole for whole in (1, 100) if round(abs(total / whole - 1), 12) <= tolerance), 0)


def _products(
    groups: list[_Group], frame: Frame, is_sure: bool, is_even: bool, context: Context
) -> dict[int, str]:
    """Each criterion's weight; nothing if there are no weights inside groups."""
    if len(groups) < 2:
        return {}
    written = [group.weight for group in groups]
    if not any(written):
        written = _listed_elsewhere(groups, frame, context) or written
    outer = [parse_number(text, context.mark) for text in written]
    sums = [math.fsum(group.members.values()) for group in groups]
    flat = {at: weight for group in groups for at, weight in group.members.items()}
    nested = all(_whole(group.members, context) for group in groups) and not _whole(flat, context)
    if context.options.weights is not None or (_whole(flat, context) and not is_even and _agree(outer, sums)):
        return {at: written_weight(weight) for at, weight in flat.items()} if is_sure or any(outer) else {}
    if not any(outer) and nested and len(flat) > len(groups):
        if not context.options.normalize:
            cause = "the weights add up inside each group of criteria, but the groups have none"
            remedy = f"Write them as in {groups[0].name} (40%), or make the groups equal with --normalize."
            raise frame.grid.refusal(cause, remedy)
        context.doubt("The groups of criteria have no weights, so each counts the same.")
    if not any(outer):
        return {}
    shares = [share for share in outer if share is not None]
    if len(shares) < len(groups):
        if not is_sure and not nested:
            return {}
        cause = f"the group {groups[outer.index(None)].name or 'at the start'} has no weight"
        raise frame.grid.refusal(cause, "Give it one, or give each criterion's with --weights.")
    for group, total in zip(groups, sums, strict=True):
        if total <= 0 or not (is_even or context.options.normalize or _whole(group.members, context)):
            cause = f"the weights inside {group.name} sum to {figure(total)}, not to 1 or 100"
            raise frame.grid.refusal(cause, "Correct them, or scale each group's with --normalize.")
    whole = (
        100
        if math.fsum(shares) > 2
        and (_whole(dict(enumerate(shares)), context) or not context.options.normalize)
        else 1
    )
    inside = "an equal share" if is_even else "its share"
    context.notes.append(f"A criterion's weight is that of its group times {inside} inside the group.")
    return {
        at: written_weight(share / whole * weight / total)
        for group, share, total in zip(groups, shares, sums, strict=True)
        for at, weight in group.members.items()
    }


def _listed_elsewhere(groups: list[_Group], frame: Frame, context: Context) -> list[str]:
    """The groups' weights from another table of the file that has one number for each."""
    for grid in context.tables:
        if grid.rows is frame.grid.rows or len(grid.rows) > context.rules.tables.sample_rows:
            continue
        numbers = {stem(row[0]): list(filter(context.cells.is_number, row[1:])) for row in grid.rows}
        found = [numbers.get(stem(group.name), []) for group in groups]
        if all(len(own) == 1 for own in found) and mentions(
            " ".join([grid.name, *grid.rows[0]]), context.words.weight
        ):
            return [own[0] for own in found]
    return []


def _agree(outer: Sequence[float | None], sums: Sequence[float]) -> bool:
    """Whether the groups' weights merely add up those of their criteria."""
    pairs = [(share, total) for share, total in zip(outer, sums, strict=True) if share is not None]
    return any(all(math.isclose(a * factor, b) for a, b in pairs) for factor in (1, 100, 0.01))


def written_weight(weight: float) -> str:
    """Without a decimal mark, since the table's own is not yet known."""
    return f"{round(weight * 1e15)}e-15"
