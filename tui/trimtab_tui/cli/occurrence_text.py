"""A plan's occurrences as text, group by group."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from trimtab.api.plan import PlanStatus
from trimtab.words import one_line
from trimtab_tui.cli.output import wrapped

if TYPE_CHECKING:
    from trimtab.api.decide import Occurrence, OccurrenceGroup

_SHOWN = {"ask": 12, "rewrite": 3, "leave": 3}
_QUOTE_REACH = 40

occurrences_option = click.option(
    "--occurrences", "every_occurrence", is_flag=True, help="List every occurrence, not a few of each group."
)


def occurrence_lines(plan: PlanStatus, *, every: bool = False, only_asks: bool = False) -> Iterator[str]:
    hidden = 0
    for group in plan.groups:
        members = [found for found in plan.occurrences if found.group == group.group]
        members = [found for found in members if found.action == "ask" or not only_asks]
        if not members:
            continue
        # What blocks, and what a person has decided, come before the cut.
        members.sort(key=lambda found: (not found.blocks, found.action != "ask", not found.decided))
        shown = members if every else members[: _SHOWN[group.action]]
        yield wrapped(_heading(group))
        yield from map(_line, shown)
        if more := len(members) - len(shown):
            hidden += more
            yield f"    and {more:,} more"
    if hidden:
        yield f"To list them all: trimtab {'status ' + plan.name if plan.name else 'plan ...'} --occurrences"
    if any(found.blocks for found in plan.occurrences):
        yield "! marks an ask that is a certain reference: nothing is applied until it is decided."


def _heading(group: "OccurrenceGroup") -> str:
    beside = f", after “{group.beside}”" if group.beside else ""
    return f"Group {group.group}, {group.action} {group.count:,}: {group.reason}{beside}"


def _line(found: "Occurrence") -> str:
    at = max(0, found.offset - _QUOTE_REACH)
    end = at + len(found.text) + 2 * _QUOTE_REACH
    quote = f"{'…' if at else ''}{found.quote[at:end]}{'…' if found.quote[end:] else ''}"
    decided = f"  (decided: {found.action})" if found.decided else ""
    return one_line(
        f"  {'!' if found.blocks else ' '} {found.file}:{found.line}:{found.column}{decided}  {quote}"
    )
