"""The Gaps screen's showing half: the grid, its order and filter, and the words around it."""

from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.api.perturb import stability_of
from trimtab.app_model import gaps, review_steps
from trimtab.app_model.lead_warnings import in_two_parts
from trimtab.errors import TrimtabError
from trimtab.gap_fields import SEARCHED_NAMES
from trimtab.words import capitalized, count, one_line
from trimtab_tui import tones
from trimtab_tui.screens import lead_warnings
from trimtab_tui.screens.gaps import detail
from trimtab_tui.screens.gaps.cost_column import CostColumn
from trimtab_tui.screens.gaps.grid import MatrixGrid
from trimtab_tui.screens.gaps.welcome import welcome
from trimtab_tui.shell.jobs import Progress
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.api.inputs.costs import NextSession
    from trimtab.app_model.health import Finding
    from trimtab.app_model.state import State
    from trimtab.ranking.live_ranks import LiveRanks
    from trimtab.tables.result import CellProblem

# From this many gaps, ranking them takes longer than a key should.
_LARGE_BOARD = 1_000


class MatrixView(View):
    def __init__(self, classes: str) -> None:
        super().__init__(classes=classes)
        self.grid = MatrixGrid(self._show_detail)
        self.query_text = ""
        self._detail = Page(id="detail")
        self._verdict = Page(id="verdict", classes="fit")
        self._welcome = Page(id="welcome")
        self._about = Panel("", self._detail, id="about")
        self._board_area = Container(self.grid.panel, self._about, id="board")
        self._live_ranks: LiveRanks | None = None
        self._board_name = ""
        self._ids: list[str] = []
        self._order: list[int] = []
        self._problems: dict[tuple[str, str], CellProblem] = {}
        self._headline = Text()
        self._warnings: list[str] = []
        self._findings: list[Finding] | None = None
        self.session: NextSession | None = None

    def compose(self) -> ComposeResult:
        yield from (self._verdict, self._board_area, self._welcome)

    @property
    def ranked(self) -> "LiveRanks":
        self._live_ranks = gaps.live_ranks(self.state.board, self.state.rules, self._live_ranks)
        return self._live_ranks

    @property
    def subject(self) -> str:
        index = self.grid.gap_index if self.state.board.gaps else None
        return "the weights" if index is None else f"gap {self.state.board.gaps[index].name}"

    @property
    def gap_id(self) -> str:
        index = self.grid.gap_index if self.state.board.gaps else None
        return "" if index is None else self.state.board.gaps[index].id

    @property
    def plan_name(self) -> str:
        cost = self.shell.gap_sync.costs.get(self.gap_id)
        return cost.plan if cost else ""

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(self.size.height < 16, "short")

    def show(self, state: "State") -> None:
        filled = bool(state.board.gaps)
        self._board_area.display = self._verdict.display = filled
        self._welcome.display = not filled
        if not filled:
            self._ids, self._order = [], []
            self._show_welcome(self._findings)
            self._ask_for_findings(state)
            if state.table is None:
                self.shell.shared_scan.need()
            return
        if self._ranks_later(state):
            return
        reading = state.table.reading if state.table and state.shows_table else None
        self._problems = {(p.gap, p.criterion): p for p in reading.problems} if reading else {}
        costed = any(map(attrgetter("changes"), state.board.gaps)) and not state.stack_problem
        self.set_class(costed, "costed")
        self._show_rows(self._keep_order())
        self._ask_for_verdict(state)
        self._ask_for_session(state)

    def _ranks_later(self, state: "State") -> bool:
        """On a large board a new score is painted first, and its total and the ranks follow."""
        before, board = self._live_ranks, state.board
        if before is None or len(board.gaps) < _LARGE_BOARD or before.board is board:
            return False
        if before.board.criteria is not board.criteria or [gap.id for gap in board.gaps] != self._ids:
            return False

        def done(ranked: "LiveRanks") -> None:
            self._live_ranks = ranked
            self.show(self.state)

        self.grid.show_scores(board)
        self.derive("ranks", (state.revision,), lambda _: gaps.live_ranks(board, state.rules, before), done)
        return True

    def sort(self, column: int | None = None) -> None:
        focused = self.grid.gap_index
        self._order = gaps.sorted_gaps(self.ranked, column)
        self._show_rows(focused)

    def narrow(self, query: str) -> None:
        focused, self.query_text = self.grid.gap_index, query
        self._show_rows(focused)

    def go_to_gap(self, index: int, column: int = 0) -> None:
        self.show(self.state)
        if index not in self.grid.rows:
            self.narrow("")
        self.grid.place(row=self.grid.rows.index(index), column=column)

    def _keep_order(self) -> int | None:
        """Rows hold their places through edits, and new gaps go last. Returns the gap that had focus."""
        ids = [gap.id for gap in self.state.board.gaps]
        if ids == self._ids and self._board_name == self.state.board_name:
            return self.grid.gap_index
        index_of = {gap: index for index, gap in enumerate(ids)}
        kept = [index_of[self._ids[old]] for old in self._order if self._ids[old] in index_of]
        focused = self.grid.gap_index
        focused = index_of.get(self._ids[focused]) if focused is not None and self._ids else None
        if not kept or self._board_name != self.state.board_name:
            kept, focused, self.grid.cursor = gaps.sorted_gaps(self.ranked), None, 0
        self._order = [*kept, *sorted(set(range(len(ids))).difference(kept))]
        self._ids, self._board_name = ids, self.state.board_name
        return focused

    def _show_rows(self, focused: int | None) -> None:
        rows, listed = self._order, self.state.board.gaps
        if self.query_text:
            from trimtab_tui.dialogs.filter import matches  # the first frame loads no dialog

            rows = [
                i for i in rows if matches(self.query_text, *(getattr(listed[i], f) for f in SEARCHED_NAMES))
            ]
        typed = {cell: problem.text for cell, problem in self._problems.items()}
        today = frozenset(self.session.gaps if self.session else ())
        costed = self.has_class("costed")
        self.grid.costs = CostColumn(self.shell.gap_sync.costs, today, self.state.rules) if costed else None
        self.grid.show_board(self.ranked, rows, typed, rows.index(focused) if focused in rows else None)
        self._show_detail()
        self._show_verdict()

    def _show_detail(self) -> None:
        if not self._ids:
            return
        index, column, board = self.grid.gap_index, self.grid.column, self.state.board
        if index is None:
            self._about.entitle("The weights" if self.grid.on_weights else "No gap")
            self._detail.write(
                detail.about_criterion(self.grid.ranked, column) if self.grid.on_weights else ()
            )
            return
        gap = board.gaps[index]
        self._about.entitle(gap.name)
        open_cells = [
            name for name in (*board.columns[max(column, 0) :], *board.columns) if name not in gap.scores
        ]
        problem = next(filter(None, (self._problems.get((gap.id, name)) for name in open_cells)), None)
        extras = [tones.text((f"✎ {line}", tones.OTHER)) for line in review_steps.remarks_on(self.state, gap)]
        if gap.changes and not gap.closed:
            extras.insert(
                0, detail.about_change(gap, self.shell.gap_sync.costs.get(gap.id), self.state.rules)
            )
        self._detail.write(detail.about_gap(self.grid.ranked, index, column, problem, extras))

    def _show_welcome(self, findings: "list[Finding] | None") -> None:
        self._findings = findings
        self._welcome.write(partial(welcome, self.state, self.key_for, findings))

    def _ask_for_findings(self, state: "State") -> None:
        def work(_: Progress) -> "list[Finding] | None":
            from trimtab.app_model.findings import findings_in, worth_adding  # loads the scanner

            return worth_adding(findings_in(state, stack), state.board, state.rules) if stack else None

        if (stack := state.stack) or self._findings:
            self.derive("findings", (id(stack), stack, state.rules), work, self._show_welcome)

    def _ask_for_session(self, state: "State") -> None:
        costs, stack, ranked = self.shell.gap_sync.costs, state.stack, self.ranked

        def work(progress: Progress) -> "NextSession | None":
            from trimtab.api.inputs.costs import best_next_session  # loads the planner

            return best_next_session(ranked, costs, stack, progress) if stack else None

        def done(session: "NextSession | None") -> None:
            if session != self.session:
                self.session = session
                self.show(self.state)

        if costs or self.session:
            self.derive("session", (ranked, id(costs), costs), work, done)

    def _ask_for_verdict(self, state: "State") -> None:
        def work(progress: Progress) -> tuple[Text, list[str]]:
            progress(0, 1)
            result = stability_of(state.board, state.rules)
            return detail.verdict_line(result), result.warnings

        def done(found: tuple[Text, list[str]]) -> None:
            self._headline, self._warnings = found
            self._show_verdict()

        def failed(error: TrimtabError) -> None:
            done((tones.text((f"No verdict yet: {error.cause}.", tones.MUTED)), []))

        self.derive("verdict", (state.board, state.rules), work, done, failed=failed)

    def _show_verdict(self) -> None:
        if not self._ids:
            return
        problem = None if self.grid.ranked.weights else self.grid.ranked.problem
        first = tones.text((f"✗ {capitalized(problem.cause)}.", tones.BAD)) if problem else self._headline
        hint = self._hint()
        session = (
            [tones.text(self.session.summary if self.session else "")] if self.has_class("costed") else []
        )
        if self._warnings and not problem:
            # The verdict gives way, since the way out may well change it.
            cause, remedy = in_two_parts(lead_warnings.worded(self, self._warnings, "gaps.board")[0])
            first, hint = (
                tones.text((f"! {one_line(cause)}", f"bold {tones.WARN}")),
                hint if self.query_text else remedy,
            )
        lines = [first, *session, tones.text((hint, tones.WARN if hint.startswith("!") else tones.MUTED))]

        def fitted(width: int) -> list[Text]:
            """A long verdict takes the last line's place, so that the matrix stays where it is."""
            verdict, _, danger = first.plain.partition("   ")
            parts = (
                [first[: len(verdict)], first[-len(danger) :]] if danger else self._verdict.wrap(first, width)
            )
            shown = [*(parts if first.cell_len > width else [first]), *lines[1:]]
            return [tones.cell(line, width) for line in shown[: len(lines)]]

        self._verdict.write(fitted)

    def _hint(self) -> str:
        """The one thing that is most worth doing next."""
        ranked, state, key = self.grid.ranked, self.state, self.key_for
        waiting = gaps.waiting_gaps(ranked)
        reading = state.table.reading if state.table and state.shows_table else None
        if self.query_text:
            shown = f"{len(self.grid.rows):,} of {count(len(self._ids), 'gap')}"
            return f"{shown} match /{self.query_text}; {key('gaps.board', 'back')} shows all."
        if reading and reading.choices.doubtful and not state.edited:
            return f"! Reading this table took a guess; {key('gaps', 'import')} shows it, to correct."
        if ranked.problem:
            normalize = key("gaps.weights" if self.grid.on_weights else "gaps.scores", "normalize")
            shares = (
                f"! The weights are {miss}, so their shares count; "
                if (miss := gaps.weight_miss(ranked))
                else ""
            )
            return f"{shares}{normalize} scales {'them' if miss else 'the weights'} to 1."
        if waiting:
            return f"{count(waiting, 'gap is', 'gaps are')} unranked until every score is in."
        if len(self._ids) < state.rules.board.min_gaps:
            return f"{key('gaps', 'add')} adds another gap, to have something to rank."
        if not gaps.is_in_rank_order(ranked, self.grid.rows):
            return f"Rows keep their places while you score; {key('gaps.board', 'sort')} sorts them by rank."
        if reading and reading.notes and not state.edited:
            notes = count(len(reading.notes), "note")
            return f"{key('gaps', 'import')} shows {notes} on how the table was read."
        if not self.shell.review_guide.active and not state.read_only and review_steps.under_way(state):
            return f"A review is under way; {key('meeting', 'meet')} resumes it."
        if self.session and self.session.gaps and not state.read_only:
            return f"{key('gaps.board', 'plan_session')} plans what fits today: the best next session."
        return "The Stability screen shows where the ranking flips."
