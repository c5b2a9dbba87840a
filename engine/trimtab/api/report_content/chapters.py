"""Gather the results that a report shows. A part that cannot be read leaves a note, and the rest go on."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from trimtab import __version__
from trimtab.api.inputs.costs import best_next_session, gap_costs, session_line
from trimtab.api.plans.context import PlanContext
from trimtab.api.report_content.studies import studied
from trimtab.api.report_content.subject import ReportSubject
from trimtab.api.scan import scan_folder
from trimtab.app_model.comparisons import sheets_on
from trimtab.app_model.health import health_findings
from trimtab.app_model.minutes import minutes
from trimtab.app_model.review_steps import board_plans
from trimtab.change.plan.status import status_of
from trimtab.errors import InputError
from trimtab.pairwise.sheets import Subject as Compared
from trimtab.pairwise.surveys import survey
from trimtab.ranking.board import Board
from trimtab.ranking.board_edits import by_shares
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.perturbation import perturb_board
from trimtab.reports.chapters import pairwise, pick, plans, provenance, ranking, reviews, stack, studies
from trimtab.reports.chapters.provenance import Input, Provenance, digest_of
from trimtab.reports.document import Chapter, Document
from trimtab.review.plan_states import plan_states
from trimtab.review.records import PICK_SUBJECT
from trimtab.storage.alignments import ALIGNMENTS
from trimtab.storage.boards import BOARDS
from trimtab.storage.judgments import JUDGMENTS, SHEETS
from trimtab.storage.kinds import FOLDER
from trimtab.storage.plans import PLANS
from trimtab.storage.records import RECORDS
from trimtab.storage.reviews import REMARKS, REVIEWS, SNAPSHOTS, end_of, minutes_path, start_of
from trimtab.storage.stack_writer import interrupted
from trimtab.words import count, listing

_COMPARED: tuple[Compared, ...] = ("criteria", "gaps")


class Reporter:
    """Reads a subject's results once, chapter by chapter."""

    def __init__(
        self, subject: ReportSubject, review: str | None, progress: Callable[[int, int], None] | None
    ) -> None:
        self._subject, self._rules, self._progress = subject, subject.rules, progress
        self._families: list[str] = []
        self._covers: list[str] = []
        self._minutes = None if review is None else minutes(subject.root, review=review, rules=self._rules)
        self.review = self._minutes.name if self._minutes else None
        found = scan_folder(subject.root, rules=self._rules, progress=progress) if subject.is_whole else None
        self._stack = found if found and found.assets else None
        name = self._minutes.board_name if self._minutes else subject.state.board_name
        self._state = replace(subject.state, stack=self._stack, board_name=name)
        self._board: Board | None = None

    def document(self, command: str) -> Document:
        parts = (
            self._ranking,
            self._pick,
            self._review,
            self._pairwise,
            self._studies,
            self._stack_and_health,
            self._plans,
        )
        chapters = [chapter for part in (*parts, self._remarks) for chapter in part()]
        subject = self._subject
        if not chapters:
            remedy = "Name a table, or a folder with a board or a stack, or try trimtab demo."
            cause = " ".join(("there is nothing to report on.", *self.notes()[:1]))
            raise InputError(cause, file=subject.path, remedy=remedy)
        if notes := self.notes():
            chapters.append(provenance.notes_chapter(notes, self._rules))
        rests_on = Provenance(command, self.inputs(), self._families, subject.layers())
        chapters.append(provenance.provenance_chapter(rests_on, self._rules))
        name = subject.root.name if subject.is_whole else subject.path.name.removesuffix(".toml")
        subtitle = f"On {listing(self._covers)}." if self._covers else ""
        if missing := len(set(subject.problems)):
            subtitle += f" {count(missing, 'part')} could not be read: see the notes near the end."
        title = (self._board and self._board.title) or name
        return Document(title, subtitle.strip(), tuple(chapters), __version__)

    def notes(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(map(self._subject.localized, (*self._subject.problems, *self._subject.notes)))
        )

    def inputs(self) -> list[Input]:
        """The stack counts by its assets' files, since other pages, such as this report, change no result."""
        if (found := self._stack) is None:
            return list(self._subject.inputs())
        files = [(path, digest) for path, digest in found.digests.items() if path in found.owners]
        return [Input(f"the stack ({count(len(files), 'file')})", digest_of(files)), *self._subject.inputs()]

    def scanned_files(self) -> list[Path]:
        paths = [*self._stack.digests, *self._stack.owners] if self._stack else []
        saved = map(minutes_path, self._state.names(REVIEWS))
        return [self._subject.root / path for path in (*paths, *saved, *self._state.documents)]

    def _ranking(self) -> Iterator[Chapter]:
        subject, name = self._subject, self._state.board_name
        if subject.is_table and not self._minutes:
            if subject.is_study:
                return
            if name in self._state.names(BOARDS):
                self._subject.notes.append(
                    f"This is the table as saved. For its edits, report on {BOARDS.path(name)}."
                )
            # A table is the whole subject, so a fault in it is a refusal.
            try:
                yield self._ranked(subject.path)
            except InputError as error:
                error.file = error.file or str(subject.path)
                raise
        elif self._minutes or name in self._state.names(BOARDS):
            with self._subject.or_note("There is no ranking"):
                yield self._ranked(subject.root / BOARDS.path(name))
        if others := [other for other in self._state.names(BOARDS) if other != name and subject.is_folder]:
            self._subject.notes.append(
                f"Not covered: {listing([BOARDS.path(other) for other in others], most=3)}."
            )

    def _ranked(self, path: Path) -> Chapter:
        sources = self._subject.sources()
        self._subject.cite(path)
        if self._minutes:
            board, session = by_shares(self._minutes.board), ""
            if self._subject.options != type(self._subject.options)():
                self._subject.notes.append(
                    "A review's board is shown as it was, so the table flags are not used."
                )
        else:
            board = sources.read_board(path)
            session = self._next_session(board)
        self._board = board
        result = perturb_board(board, self._rules, skip_unranked=True, notes=tuple(sources.notes))
        self._subject.notes += result.notes
        self._families += ("scoring", "perturbation", "verdicts")
        self._covers.append(
            f"{count(len(result.titles), 'gap')} by {count(len(result.weights), 'criterion', 'criteria')}"
        )
        return ranking.ranking_chapter(result, board, session)

    def _next_session(self, board: Board) -> str:
        if not self._stack or not any(gap.changes for gap in board.gaps):
            return ""
        costs = gap_costs(
            board.gaps, self._stack, board_plans(self._state, self._state.board_name), self._rules
        )
        return session_line(best_next_session(live_ranks(board, self._rules), costs, self._stack), board)

    def _pick(self) -> Iterator[Chapter]:
        if self._board and self._board.budgets:
            from trimtab.ranking.pick.result import BestSet  # loads the solver

            with self._subject.or_note("There is no best set"):
                result = BestSet(self._board, self._rules, progress=self._progress)
                self._families.append("pick")
                yield pick.pick_chapter(result)

    def _review(self) -> Iterator[Chapter]:
        if taken := self._minutes:
            self._subject.cite(REVIEWS.path(taken.name))
            for snapshot in (start_of(taken.name), end_of(taken.name)):
                self._subject.cite(SNAPSHOTS.path(snapshot))
            self._subject.notes += taken.notes
            self._covers.append(f"the review {taken.name}")
            yield reviews.minutes_chapter(taken)

    def _pairwise(self) -> Iterator[Chapter]:
        if (board := self._board) is None:
            return
        subject, name = self._subject, self._state.board_name
        stored_judgments = {
            key: judgment for key, judgment in subject.stored(JUDGMENTS).items() if judgment.board == name
        }
        sheets = {key: sheet for key, sheet in subject.stored(SHEETS).items() if sheet.board == name}
        for path in (*map(JUDGMENTS.path, stored_judgments), *map(SHEETS.path, sheets)):
            subject.cite(path)
        surveys = []
        for compared in _COMPARED:
            if answered := [sheet for sheet in sheets_on(sheets, name, compared) if sheet.answers]:
                with self._subject.or_note(f"The comparisons of {compared} are left out"):
                    surveys.append(survey(board, compared, answered, self._rules))
        if stored_judgments or surveys:
            self._families.append("pairwise")
            yield pairwise.pairwise_chapter([*stored_judgments.values()], surveys, board, self._rules)

    def _studies(self) -> Iterator[Chapter]:
        is_ranked = "verdicts" in self._families
        if results := studied(self._subject, self._state, self._board, is_ranked, self._progress):
            self._families.append("studies")
            self._covers.append(count(len(results), "study", "studies"))
            yield studies.studies_chapter(results, self._rules)

    def _stack_and_health(self) -> Iterator[Chapter]:
        if (found := self._stack) is None:
            return
        subject, alignments = self._subject, self._subject.stored(ALIGNMENTS)
        for path in sorted(self._state.documents):
            if ALIGNMENTS.name(path) or path.startswith(f"{FOLDER}/corrections"):
                subject.cite(path)
        # No clock is read, so that tomorrow's report is today's. It gives an alignment's due date instead.
        examined = health_findings(subject.root, found, alignments, self._rules, datetime.date.min)
        self._subject.notes += found.notes
        self._families += ("tiers", "registry", "health")
        self._covers.append(f"a stack of {count(len(found.assets), 'asset')}")
        yield stack.stack_chapter(found, self._rules)
        yield stack.health_chapter(examined.health, examined.findings, self._rules)

    def _plans(self) -> Iterator[Chapter]:
        subject = self._subject
        if not subject.is_whole:
            return
        states, records = plan_states(subject.stored(PLANS), self._rules), subject.stored(RECORDS)
        for path in (*map(PLANS.path, states), *map(RECORDS.path, records)):
            subject.cite(path)
        unfinished = [name for name, state in states.items() if state.done < state.sessions]
        live = list(self._held_against_the_stack(unfinished[: self._rules.reports.detailed]))
        if states or records or self._stack:
            self._families += ("magnitudes", "directions", "gates")
        if states:
            self._covers.append(count(len(states), "plan"))
            yield plans.plans_chapter(states, live, self._rules)
        if records:
            yield plans.records_chapter(records, self._rules)

    def _held_against_the_stack(self, names: list[str]) -> Iterator[plans.LivePlan]:
        subject = self._subject
        # Opening a plan would take such a session back, and a report only reads.
        if names and interrupted(subject.root):
            subject.notes.append(
                "A session is half applied, so the stack may be between two states and no plan is shown in "
                f"detail. If it was interrupted, trimtab status {names[0]} takes it back."
            )
            return
        for name in names:
            with subject.or_note(f"The plan {name} cannot be held against the stack"):
                context = PlanContext(subject.root, self._rules)
                progress = context.progress(context.load(name)[1])
                yield plans.LivePlan(status_of(progress, name, self._rules, context.notes), progress.stack)

    def _remarks(self) -> Iterator[Chapter]:
        """Those of the named review are in its minutes. A table's are those on its gaps."""
        gaps = {gap.id for gap in self._board.gaps} if self._board else set()
        others = []
        for name, remark in self._subject.stored(REMARKS).items():
            in_minutes = remark.review == self.review or bool(
                self._minutes and remark in self._minutes.decisions
            )
            is_pick = (remark.subject, remark.board) == (PICK_SUBJECT, self._state.board_name)
            if in_minutes or self._subject.is_whole or remark.gap in gaps or is_pick:
                self._subject.cite(REMARKS.path(name))
                others += [] if in_minutes else [remark]
        if others:
            yield reviews.remarks_chapter(others, self._rules)
