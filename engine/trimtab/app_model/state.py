"""Everything that the app shows, as one frozen value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from trimtab.api.inputs.person import usual_person
from trimtab.errors import InputError, TrimtabError
from trimtab.ranking.board import Board
from trimtab.rules import Rules
from trimtab.storage.boards import BOARDS, MAIN, ORIGINS, Origin, table_board_name
from trimtab.storage.documents import ABSENT, StoredFile
from trimtab.storage.kinds import DocumentEdit, Kind, slug

if TYPE_CHECKING:
    from trimtab.stack.model import Stack
    from trimtab.tables.options import TableOptions
    from trimtab.tables.result import TableReading

__all__ = ["DocumentEdit", "Kind", "OpenedTable", "State", "slug"]

T = TypeVar("T", bound=msgspec.Struct)


@dataclass(frozen=True)
class OpenedTable:
    """The table that the app was opened on. It is only ever read."""

    path: Path
    origin: Origin
    stamp: tuple[int, int]
    options: "TableOptions"
    reading: "TableReading | None"
    problem: InputError | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class State:
    """The opened folder as this person sees it. Each change gives a new state with a higher revision."""

    root: Path
    rules: Rules
    today: date
    blank: Board
    """The board until its first edit is stored: the table's, or one with the starting criteria."""
    revision: int = 0
    read_only: bool = False
    board_name: str = MAIN
    base: str = ""
    head: str = ""
    """With `base`, the range that the Changes screen shows; without both, what is not yet committed."""
    table: OpenedTable | None = None
    rules_problem: InputError | None = None
    """Why the rules files cannot be used. The last rules that could be stay in force."""
    documents: Mapping[str, StoredFile] = field(default_factory=dict)
    stored: Mapping[str, StoredFile] = field(default_factory=dict)
    """The documents as they were last seen on disk."""
    saving_problem: TrimtabError | None = None
    edited: bool = False
    named_person: str = ""
    """Who has said that they are at the keyboard."""
    computed: Callable[[Board], Board] | None = None
    """Puts the live scores of its computed criteria on a board, and remembers the last one."""
    stack: "Stack | None" = None
    stack_problem: TrimtabError | None = None

    def get(self, kind: Kind[T], name: str) -> T | None:
        """A document's record; None if it is not there or is damaged (see `damaged`)."""
        try:
            return self.require(kind, kind.path(name))
        except InputError:
            return None

    def require(self, kind: Kind[T], path: str) -> T | None:
        """The record at a path, or None. A damaged file raises `InputError`."""
        record: T | None = self.documents.get(path, ABSENT).record(kind, path)
        return record

    def names(self, kind: Kind[Any]) -> list[str]:
        present = (path for path, document in self.documents.items() if document is not ABSENT)
        return sorted(filter(None, map(kind.name, present)))

    def all(self, kind: Kind[T]) -> dict[str, T]:
        """Every readable document of a kind, by name. An unchanged record stays the same object."""
        return {name: record for name in self.names(kind) if (record := self.get(kind, name)) is not None}

    def damaged(self, kind: Kind[Any]) -> dict[str, InputError]:
        """The documents of a kind that cannot be read, by name. They are never overwritten."""
        found = {}
        for name in self.names(kind):
            try:
                self.require(kind, kind.path(name))
            except InputError as error:
                found[name] = error
        return found

    @property
    def person(self) -> str:
        """Who is at the keyboard: git's user, unless someone has given their name."""
        return self.named_person or usual_person(self.root)

    @property
    def board(self) -> Board:
        board = self.get(BOARDS, self.board_name) or self.blank
        return self.computed(board) if self.computed else board

    def put_board(self, board: Board) -> tuple[DocumentEdit, ...]:
        """The edit that stores the board. A table's board also notes which version it came from."""
        put = BOARDS.put(self.board_name, board)
        if self.shows_table and self.table and self.get(ORIGINS, self.board_name) is None:
            return put, ORIGINS.put(self.board_name, self.table.origin)
        return (put,)

    @property
    def shows_table(self) -> bool:
        return self.table is not None and self.board_name == table_board_name(self.table.path)

    @property
    def unsaved(self) -> list[str]:
        """The paths of the documents whose last edit is not on disk yet."""
        return [path for path, now in self.documents.items() if now is not self.stored.get(path, ABSENT)]
