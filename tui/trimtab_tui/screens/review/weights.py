"""The step of the weights: everyone gives points, and hears whether their differences matter."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult

from trimtab.app_model.gaps import phrases, score_text
from trimtab.app_model.review_steps import Person, opinions
from trimtab.errors import InputError, TrimtabError
from trimtab.words import listing, one_line
from trimtab_tui import tones
from trimtab_tui.screens.review.people import ask_for_names
from trimtab_tui.screens.review.weights_grid import WeightsGrid, WeightsRow
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import State
    from trimtab.ranking.board import Board
    from trimtab.ranking.people import People

_TITLE_WIDTH = 60


class WeightsPage(View):
    about = (
        "Each person shares out points, with any total: 4 2 2 2 and 40 20 20 20 say the same. Someone whose "
        "row is not full abstains. The board is ranked by each person's weights, to show whether "
        "the shortlists differ. Going on gives the board the mean, unless you have taken another row."
    )

    def __init__(self) -> None:
        super().__init__(classes="step")
        self._entry: Entry | None = None
        self._leaving = False
        self._headline = Page(classes="fit headline")
        self._grid = WeightsGrid(lambda: self._entry)
        self._detail = Page()
        self._people: tuple[Person, ...] = ()
        self._weights: list[list[float] | None] = []

    def compose(self) -> ComposeResult:
        yield from (
            self._headline,
            Panel("Points", self._grid, classes="rows"),
            Panel("Shortlists", self._detail),
        )

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("review.typing",) if self.typing else ("review.weights",)

    @property
    def typing(self) -> bool:
        return self._entry is not None

    @property
    def subject(self) -> str:
        criteria = self.state.board.criteria
        return f"the weight of {criteria[self._grid.column].name}" if criteria else "the weights"

    def show(self, state: "State") -> None:
        board, review = state.board, self.shell.review_guide.meeting.review
        if len(review.people) != len(self._people):
            self._grid.cursor = min(len(self._people), len(review.people))
        self._people, names = review.people, [criterion.name for criterion in board.criteria]
        shares = [opinions.shares_of(person, board) for person in review.people]
        mean, own = opinions.mean_of(review, board), [criterion.weight for criterion in board.criteria]
        self._weights = [*shares, mean, own]
        rows = [
            WeightsRow(p.name, [score_text(p.points.get(name)) for name in names], aside=_aside(p, given))
            for p, given in zip(review.people, shares, strict=True)
        ]
        rows.append(
            WeightsRow("the mean", list(map(phrases.weight, mean or ())) or ["·"] * len(names), tones.ACCENT)
        )
        rows.append(
            WeightsRow(
                "the board", list(map(phrases.weight, own)), tones.MUTED, "chosen" if review.weighed else ""
            )
        )
        self._grid.show_rows(names, rows)
        self.derive(
            "agreement",
            (review.people, board, state.rules),
            lambda _: opinions.agreement(review, board, state.rules),
            lambda people: self._show_answer(people, board),
            failed=self._refused,
        )

    def take_key(self, key: str) -> bool:
        self._leaving = self._leaving and key == "escape"
        if self._entry is None or key == "space" or not self._entry.take_key(key):
            return False
        self._grid.redraw()
        return True

    def take_paste(self, text: str) -> bool:
        """A person's points as they sent them, in one line, fill the cells from the cursor on."""
        for word in text.split():
            self.action_digit(word.rstrip(",;"))
            self.action_commit()
        return True

    def action_add(self) -> None:
        ask_for_names(self)

    def action_digit(self, key: str) -> None:
        if self._grid.cursor >= len(self._people) or not self.state.board.criteria:
            remedy = f"Move to a person, or add one with {self.key_for('review.weights', 'add')}."
            raise InputError("Points go in a person's row", remedy=remedy)
        self._entry = Entry(key)
        self._grid.redraw()

    def action_clear(self) -> None:
        self.action_digit("")
        self._commit()

    def action_commit(self) -> None:
        self._commit()
        self._grid.advance(len(self._people))

    def action_commit_and_move(self, key: str) -> None:
        self._commit()
        (self._grid.action_up if key == "up" else self._grid.action_down)()

    def action_cancel(self) -> None:
        """A stray Escape must not lose what was typed, so it takes two."""
        if self._leaving or not (self._entry and self._entry.text):
            self._entry, self._leaving = None, False
            self._grid.redraw()
        else:
            self._leaving = True
            self.say("Not saved yet: enter saves, and esc again throws it away.", tones.WARN)

    def action_explain(self) -> None:
        if self.state.board.criteria:
            self.explain(self.shell.review_guide.meeting.why_weight(self._grid.column))

    def action_take(self) -> None:
        if (weights := self._weights[self._grid.cursor]) is None:
            raise InputError("This row has no weights yet", remedy="Give points to every criterion.")
        self.edit("choose the weights", *self.shell.review_guide.meeting.with_weights(weights))
        self.say("The board has these weights now, and keeps them when you go on.", tones.GOOD)

    def _commit(self) -> None:
        """Store what was typed. If it is refused, it stays in the cell to be corrected."""
        if self._entry and self._grid.cursor < len(self._people):
            person, criterion = self._people[self._grid.cursor], self.state.board.criteria[self._grid.column]
            edits = self.shell.review_guide.meeting.with_points(
                person, criterion.name, self._entry.text.strip()
            )
            self.edit(f"give {criterion.name} points for {person.name}", *edits)
        self._entry = None
        self._grid.redraw()

    def _refused(self, error: TrimtabError) -> None:
        self._headline.write(
            [tones.text((f"Whether weights matter is not known yet: {error.cause}.", tones.WARN))]
        )
        self._detail.write([tones.text(("They need a ranked board.", tones.MUTED))])

    def _show_answer(self, people: "People | None", board: "Board") -> None:
        if people is None:
            add = f"{self.key_for('review.weights', 'add')} adds the people who will give weights."
            start = "Each person shares out points, with any total: 4 2 2 2 will do." if self._people else add
            self._headline.write([tones.text((start, tones.HEADING))])
            self._detail.write([tones.text(("Then you see whose shortlists differ, if any.", tones.MUTED))])
            return
        if len(people.opinions) == 1:
            headline = tones.text((people.summary, tones.HEADING))
        elif people.same_shortlist:
            headline = tones.text((f"✓ {people.summary}", f"bold {tones.GOOD}"))
        else:
            # The gaps that the summary goes on to name are listed under the grid.
            headline = tones.text((f"! {people.summary.partition(':')[0]}.", f"bold {tones.WARN}"))
        self._headline.write([headline])
        self._detail.write(lambda width: _picks(people, board, width))


def _aside(person: Person, shares: list[float] | None) -> str:
    return "abstains so far" if person.points and shares is None else ""


def _picks(people: "People", board: "Board", width: int) -> Iterator[Text]:
    """Each gap that is in anyone's pick, with whose."""
    picked = [*people.agreed, *people.disputed]
    titles = {gap.id: one_line(gap.name) for gap in board.gaps if gap.id in picked}
    room = min(max(map(len, titles.values()), default=0) + 2, _TITLE_WIDTH, width * 2 // 3)
    yield tones.text("  ", tones.cell("Gap", room, tones.MUTED), ("picked by", tones.MUTED))
    for gap in picked:
        who = [opinion.name for opinion in people.opinions if gap in opinion.top]
        agreed = gap in people.agreed
        mark = ("✓ ", tones.GOOD) if agreed else ("! ", tones.WARN)
        by = "everyone" if agreed and len(who) > 1 else listing(who, most=3)
        yield tones.cell(tones.text(mark, tones.cell(titles[gap], room - 1), " ", by), width)
