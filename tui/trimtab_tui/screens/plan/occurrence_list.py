"""Every place that spells the old name, in groups of like lines, with what the plan does there and why."""

from collections.abc import Iterator
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from trimtab.api.plan import Occurrence, OccurrenceGroup, PlanOutcome
from trimtab.words import capitalized, count, one_line
from trimtab_tui import tones
from trimtab_tui.screens.plan.hunks import shortened
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

Row = Occurrence | OccurrenceGroup

_TONES = {"rewrite": tones.GOOD, "ask": tones.WARN, "leave": tones.MUTED}
_ACTION_WIDTH = 9
_PLACE_SHARE = 0.36


class OccurrenceList(Vertical):
    """Groups with something to ask start open, and the others closed."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.lines = Lines(on_move=lambda _: self._explain())
        self._about = Page()
        self._rows: list[Row] = []
        self._groups: tuple[OccurrenceGroup, ...] = ()
        self._members: dict[int, list[Occurrence]] = {}
        self._open: set[int] = set()

    def compose(self) -> ComposeResult:
        yield Panel("Occurrences", self.lines)
        yield Panel("Why", self._about, classes="about")

    @property
    def here(self) -> Row | None:
        return self._rows[self.lines.cursor] if self._rows else None

    @property
    def is_open(self) -> bool:
        return self.here is not None and self.here.group in self._open

    def show(self, plan: PlanOutcome, *, anew: bool = False) -> None:
        self._groups, self._members = plan.groups, {group.group: [] for group in plan.groups}
        for occurrence in plan.occurrences:
            self._members[occurrence.group].append(occurrence)
        if anew:
            self._open = {group.group for group in plan.groups if group.asks}
        self._lay_out(0 if anew else None)

    def fold(self) -> None:
        """Open or close the group that the cursor is in."""
        if here := self.here:
            self._open ^= {here.group}
            self._lay_out(next(at for at, row in enumerate(self._rows) if row.group == here.group))

    def move_on(self) -> None:
        """Go past the line or the group that has just been settled."""
        here, at = self.here, self.lines.cursor
        whole = here.group if isinstance(here, OccurrenceGroup) else None
        self.lines.move_to(
            next((n for n in range(at + 1, len(self._rows)) if self._rows[n].group != whole), at)
        )

    def _lay_out(self, cursor: int | None) -> None:
        rows = self._rows = [
            row
            for group in self._groups
            for row in (group, *(self._members[group.group] if group.group in self._open else ()))
        ]
        self.lines.show(
            len(rows),
            lambda at, width: self._row(rows[at], width),
            cursor=cursor,
            empty="The name is nowhere.",
        )
        self._explain()

    def _row(self, row: Row, width: int) -> Text:
        if isinstance(row, Occurrence):
            room = int(width * _PLACE_SHARE)
            place = tones.cell(shortened(f"{row.file}:{row.line}", room - 1), room, tones.MUTED)
            quote = _quoted(row, width - room - _ACTION_WIDTH - 2)
            return tones.text("  ", _action(row.action, blocks=row.blocks), place, quote)
        members = self._members[row.group]
        actions = {member.action for member in members}
        action = "ask" if "ask" in actions else actions.pop() if len(actions) == 1 else "mixed"
        return tones.text(
            ("- " if row.group in self._open else "+ ", tones.ACCENT),
            _action(action, blocks=any(member.blocks for member in members)),
            (f"{count(row.count, 'place')}: ", tones.STRONG),
            (one_line(_reason(row)), tones.STRONG if row.asks else ""),
        )

    def _explain(self) -> None:
        self._about.write(list(_about(self.here)) if self.here else [])


def _action(action: str, *, blocks: bool) -> Text:
    return tones.cell(
        f"{action} now" if blocks else action, _ACTION_WIDTH, tones.BAD if blocks else _TONES.get(action, "")
    )


def _reason(group: OccurrenceGroup) -> str:
    return f"after “{group.beside}”, {group.reason}" if group.beside else group.reason


def _quoted(occurrence: Occurrence, width: int | None = None) -> Text:
    """Its line with the name marked, begun late enough for the name to be in view."""
    quote, start = occurrence.quote, occurrence.offset
    end = start + len(occurrence.text)
    before, name, after = map(one_line, (quote[:start], quote[start:end], quote[end:]))
    if width is not None and len(before) > (
        most := max(width - len(name) - len(after), (width - len(name)) // 2)
    ):
        before = f"…{before[len(before) - max(0, most - 1) :]}"
    return tones.text(before, (name, tones.HEADING), after)


def _about(row: Row) -> Iterator[str | Text]:
    if isinstance(row, OccurrenceGroup):
        yield tones.text((f"Group {row.group}: ", tones.STRONG), f"{_reason(row)}.")
        settled = f" People have settled {row.decided:,}." if row.decided else ""
        yield tones.text((f"One key here settles all {count(row.count, 'place')}.{settled}", tones.MUTED))
        return
    blocks = " Nothing is applied until it is settled." if row.blocks else ""
    yield tones.text(
        (f"{capitalized(row.action)}: ", _TONES[row.action]), f"{row.reason}.", (blocks, tones.BAD)
    )
    yield tones.text((f"{row.file}:{row.line}  ", tones.MUTED), _quoted(row))
