"""Fetch what a study points to: its board, its trials, or the dependents of its asset."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.api.inputs.board_files import board_at
from trimtab.api.inputs.rules import Location
from trimtab.api.inputs.tables import read_trials
from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.ranking.gates import checked_weights
from trimtab.rules import Rules
from trimtab.stack.lookup import find_asset
from trimtab.storage.boards import BOARDS
from trimtab.storage.store import Store
from trimtab.studies.study import ProposedChange, Study
from trimtab.studies.subjects.change import Counts
from trimtab.studies.subjects.meta_analysis.trials import Trial
from trimtab.tables.options import TableOptions
from trimtab.words import suggestion

if TYPE_CHECKING:
    from trimtab.stack.model import Stack


@dataclass
class Sources:
    """A study's paths are looked for `beside` it, and then from the `root`."""

    root: Path
    beside: Path
    rules: Rules
    options: TableOptions = field(default_factory=TableOptions)
    board: Board | None = None
    """The study's board, if it is open already; likewise the `stack`."""
    stack: Stack | None = None
    notes: list[str] = field(default_factory=list)

    def material(self, study: Study) -> object:
        if study.board:
            return self.board or self.read_board(self._board_path(study.board))
        if study.trials:
            return self.read_trials(self.path(study.trials))
        return self._counts(study.change) if study.change and study.change.asset else None

    def path(self, name: str) -> Path:
        try:
            return self.beside / name if (self.beside / name).exists() else self.root / name
        except OSError as error:
            cause = f"{name!r:.60} cannot be a path ({error.strerror})"
            raise InputError(cause, remedy="Name a file.") from None

    def _board_path(self, name: str) -> Path:
        """A stored study follows the stored board of a table that has been edited; a loose one, the table."""
        path, stored = self.path(name), Store(self.root, self.rules).names(BOARDS)
        if name in stored and (self.beside != self.root or not path.is_file()):
            return self.root / BOARDS.path(name)
        if not path.exists():
            remedy = suggestion(name, stored) or "Give the path of a table, counted from the study."
            raise InputError(f"there is no board or table {name}", place="board", remedy=remedy)
        return path

    def read_board(self, path: Location) -> Board:
        board, notes = board_at(path, self.options, self.rules)
        self.notes += notes
        if not self.options.normalize:
            return board
        names, given = [c.name for c in board.criteria], [c.weight for c in board.criteria]
        weights = checked_weights(names, given, self.rules, normalize=True)
        return replace(
            board, criteria=tuple(replace(c, weight=w) for c, w in zip(board.criteria, weights, strict=True))
        )

    def read_trials(self, path: Location) -> list[Trial]:
        table = read_trials(path, options=self.options, rules=self.rules)
        self.notes += table.notes
        trials = []
        for row in table.trials:
            a, b, c, d = row.tpos, row.tneg, row.cpos, row.cneg
            counts = None if a is None or b is None or c is None or d is None else (a, b, c, d)
            trials.append(
                Trial(
                    row.name, row.yi, row.vi, counts, row.extra, str(table.file), row.place, table.of_ratios
                )
            )
        return trials

    def _counts(self, change: ProposedChange) -> Counts:
        from trimtab.api.scan import scan  # loads the scanner

        if change.dependents is not None or change.possible_dependents:
            remedy = "Keep one: an asset's dependents are counted in its stack."
            raise InputError(
                "it gives both an asset and a number of dependents", place="change", remedy=remedy
            )
        folder = self.root / change.stack
        stack = self.stack if self.stack and not change.stack else scan(folder, rules=self.rules)
        asset = find_asset(stack, change.asset, root=folder)
        return Counts(len(asset.dependents), len(asset.possible_dependents))
