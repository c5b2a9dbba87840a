"""The first step: who is here, and what they have brought."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult

from trimtab.app_model import review_steps
from trimtab.app_model.review_steps import Meeting, Person
from trimtab.words import count, listing
from trimtab_tui import tones
from trimtab_tui.dialogs.form import Field, Form
from trimtab_tui.shell.part import Part
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import State

_NAME_WIDTH = 24


def ask_for_names(part: Part) -> None:
    field = Field("names", "Names", hint="With commas between them: Ana, Bo, Chen")
    form = Form(
        "Who is here?", [field], lambda values: part.shell.review_guide.meeting.with_names(values["names"])
    )
    part.ask(form, lambda edits: part.edit("add people", *edits))


class PeoplePage(View):
    about = (
        "A review is a meeting in six steps, any of which can be skipped. One person drives. The others "
        "watch, or follow from their own terminals with --read-only. Every edit is saved, so a review that "
        "is interrupted resumes where it was."
    )
    scopes = ("review.people",)

    def __init__(self) -> None:
        super().__init__(classes="step")
        self._headline = Page(classes="fit headline")
        self._list = Lines()
        self._detail = Page()
        self._people: tuple[Person, ...] = ()

    def compose(self) -> ComposeResult:
        yield from (
            self._headline,
            Panel("People", self._list, classes="rows"),
            Panel("This review", self._detail),
        )

    def show(self, state: "State") -> None:
        meeting = self.shell.review_guide.meeting
        self._people = people = meeting.review.people
        add = "" if state.read_only else f" {self.key_for('review.people', 'add')} adds names."
        here = f"{count(len(people), 'person is', 'people are')} here." if people else ""
        waiting = "No review is under way. This window follows the next one." if state.read_only else ""
        self._headline.write(
            [tones.text((here or waiting or "A review, from scores to minutes.", tones.HEADING))]
        )
        self._list.show(len(people), lambda at, _: _line(people[at]), empty=f"Nobody is listed yet.{add}")
        self._detail.write(self._agenda(state, meeting))

    def why_not(self, action: str) -> str:
        return "Nobody is listed yet." if action == "delete" and not self._people else ""

    def action_add(self) -> None:
        ask_for_names(self)

    def action_delete(self) -> None:
        person = self._people[self._list.cursor]
        self.edit(f"remove {person.name}", *self.shell.review_guide.meeting.without(person))

    def action_tables(self) -> None:
        intro = [
            "Each person scores a copy of the board, saved under their name. The board takes the mean, and "
            "only the cells that lie far apart come up for discussion."
        ]
        field = Field(
            "files", "Files", hint="With commas: ana.csv, bo.xlsx or scores/*.csv. Or a form's responses."
        )
        review_guide = self.shell.review_guide
        form = Form(
            "A table for each person",
            [field],
            lambda v: review_guide.meeting.with_tables(v["files"]),
            intro=intro,
        )
        self.ask(form, lambda edits: self.edit("merge the tables", *edits))

    def _agenda(self, state: "State", meeting: Meeting) -> Iterator[str | Text]:
        board, review = state.board, meeting.review
        for error in state.damaged(review_steps.REVIEWS).values():
            yield tones.text((f"✗ {error}", tones.BAD))
        if review.tables:
            yield tones.text((review.tables, tones.STRONG))
            yield f"{count(len(review.disputes), 'cell comes', 'cells come')} up for discussion."
        elif gaps := sum(not gap.closed for gap in board.gaps):
            yield f"On the board: {count(gaps, 'open gap')}, scored on {listing(board.columns, most=5)}."
        else:
            yield "The board is empty. The next step fills it, by hand or from the stack's findings."
        if not meeting.begun and (last := review_steps.latest(state)):
            back = "" if state.read_only else f" {self.key_for('meeting', 'go_back')} opens it again."
            yield f"The last review was on {last[1].date}.{back}"
        if not state.read_only:
            yield ""
            keys = ("note", "decide", "approve")
            note, decide, approve = ((self.key_for("noting", name), tones.KEY) for name in keys)
            yield tones.text(
                "At any step, ",
                note,
                " notes, ",
                decide,
                " decides and ",
                approve,
                " approves what has focus.",
            )
            yield tones.text(
                "Others can follow in this folder with ", ("trimtab --read-only", tones.ACCENT), "."
            )


def _line(person: Person) -> Text:
    name = tones.text(person.name)
    return tones.text(tones.cell(name, max(_NAME_WIDTH, name.cell_len + 2)), (person.table, tones.MUTED))
