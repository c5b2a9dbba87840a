"""The Compare screen's list, with what the chosen line holds under it."""

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from trimtab.app_model.comparisons import SHEETS, sheet_for, sheets_on, survey
from trimtab.app_model.gaps import live_ranks
from trimtab.app_model.judgments import JUDGMENTS
from trimtab.errors import InputError, TrimtabError
from trimtab.words import listing, one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.form import Field, Form
from trimtab_tui.screens.compare import menu, survey_text
from trimtab_tui.screens.compare.board_panel import standing
from trimtab_tui.screens.compare.open_wizard import open_comparisons, open_judgment, pick_two_gaps
from trimtab_tui.screens.compare.records import gap_record, side_by_side
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import DocumentEdit, State
    from trimtab.pairwise.sheets import Subject
    from trimtab.pairwise.surveys import Survey

_LABEL_WIDTH = 14


class CompareView(View):
    scopes = ("compare",)
    about = (
        "Two things at a time are easier to judge than a whole table. Settle a close call between two gaps, "
        "find the weights by comparing criteria, or rank the gaps without scores. Each person's answers are "
        "saved under their name, and combined."
    )

    def __init__(self, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._headline = Page(classes="fit headline")
        self._menu = Lines(on_move=lambda _: self._preview())
        self._detail, self._board = Page(), Page()
        self._about = Panel("", self._detail)
        self._panels = Horizontal(
            Vertical(Panel("Comparisons", self._menu, classes="menu"), self._about),
            Panel("The board", self._board, classes="board"),
        )
        self._lines: list[menu.MenuLine] = []
        self._surveys: dict[str, Survey | TrimtabError] = {}

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._panels)

    def show(self, state: "State") -> None:
        self._lines = menu.lines(state)
        lead = "Settle a close call, or find the weights, two things at a time."
        if len(state.board.gaps) < 2:
            lead = "Add two gaps on the Gaps screen to compare them. The weights you can find now."
        who = tones.text(
            (f"Answering as {one_line(state.person)}. ", tones.MUTED),
            (self.key_for("compare", "person"), tones.KEY),
            (" changes that.", tones.MUTED),
        )
        self._headline.write([tones.text((lead, tones.STRONG)), *([who] if not state.read_only else [])])
        self._menu.show(len(self._lines), self._row)
        self._preview()

    def reveal(self, pair: tuple[str, str] | None = None, subject: "Subject | None" = None) -> None:
        if pair:
            open_judgment(self, *pair)
        elif subject:
            self._menu.move_to(next(at for at, line in enumerate(self._lines) if line.subject == subject))
            open_comparisons(self, subject)

    @property
    def subject(self) -> str:
        return f"comparison {self._line.words}" if self._line.pair else self._line.label.lower()

    def why_not(self, action: str) -> str:
        if action == "delete" and not self._deletion():
            return "There are no answers of yours here."
        if action == "person" and self.state.read_only:
            return "This window only follows along."
        return ""

    def action_open(self) -> None:
        line = self._line
        if line.damaged:
            self.shell.open_editor(self.state.root / line.words)
        elif line.pair:
            open_judgment(self, *line.pair)
        elif line.subject:
            open_comparisons(self, line.subject)
        else:
            pick_two_gaps(self)

    def action_two_gaps(self) -> None:
        pick_two_gaps(self)

    def action_weights(self) -> None:
        self.reveal(subject="criteria")

    def action_ranking(self) -> None:
        self.reveal(subject="gaps")

    def action_person(self) -> None:
        state = self.state
        known = {sheet.person for sheet in state.all(SHEETS).values()}
        known |= {judgment.person for judgment in state.all(JUDGMENTS).values()}

        def named(values: dict[str, str]) -> str:
            if not (name := values["name"]):
                raise InputError("a name is needed", place="name", remedy="Answers are kept by person.")
            return next((person for person in sorted(known) if person.casefold() == name.casefold()), name)

        hint = f"So far: {listing(sorted(known))}." if known else "Each person's answers are kept apart."
        form = Form("Who is answering?", [Field("name", "Name", state.person, hint, replace=True)], named)
        self.ask(form, lambda name: self.shell.open_folder.set(named_person=name))

    def action_delete(self) -> None:
        self.edit("delete answers", *self._deletion())
        self.say(f"Deleted. {self.key_for('shell', 'undo')} brings them back.")

    @property
    def _line(self) -> menu.MenuLine:
        return self._lines[self._menu.cursor]

    def _deletion(self) -> "list[DocumentEdit]":
        state = self.state
        if not self._lines:
            return []
        line = self._line
        if line.subject:
            name, sheet = sheet_for(state.all(SHEETS), state.board_name, line.subject, state.person)
            return [SHEETS.put(name, None)] if sheet.answers else []
        if line.document and (stored_judgment := state.get(JUDGMENTS, line.document)):
            return [JUDGMENTS.put(line.document, None)] if stored_judgment.person == state.person else []
        return []

    def _row(self, index: int, width: int) -> Text:
        line = self._lines[index]
        label = tones.cell(line.label, _LABEL_WIDTH - 1, line.tone or tones.HEADING)
        return tones.text(label, " ", one_line(line.words))

    def _preview(self) -> None:
        state, line = self.state, self._line
        self._about.entitle(line.label)
        # Drawn only where the terminal is wide enough to show it.
        self._board.write(lambda width: standing(live_ranks(state.board, state.rules), line.pair, width))
        subject = line.subject
        sheets = sheets_on(state.all(SHEETS), state.board_name, subject) if subject else []
        if line.pair:
            self._detail.write(partial(self._with_records, line.about, line.pair))
            return
        if not subject or not sheets:
            self._detail.write([line.about])
            return
        self.derive(
            subject,
            (state.board, state.rules, sheets),
            lambda _: survey(state.board, subject, sheets, state.rules),
            partial(self._surveyed, subject),
            failed=partial(self._surveyed, subject),
        )
        result = self._surveys.get(subject)
        if result is None or isinstance(result, TrimtabError):
            self._detail.write([line.about, "", tones.text((f"! {result}" if result else "", tones.WARN))])
        else:
            self._detail.write(partial(survey_text.summary, result, state.board, False))

    def _with_records(self, about: str, pair: tuple[str, str], width: int) -> list[str | Text]:
        gaps = [gap for name in pair for gap in self.state.board.gaps if gap.id == name]
        if len(gaps) < len(pair):
            return [about, "", tones.text(("! One of these gaps is no longer on the board.", tones.WARN))]
        a, b = (gap_record(side, gap, self.state.board.columns) for side, gap in enumerate(gaps))
        return [about, "", *side_by_side(a, b, width, self._detail.wrap)]

    def _surveyed(self, subject: str, result: "Survey | TrimtabError") -> None:
        self._surveys[subject] = result
        self._preview()
