"""Which gap a typed name means."""

import re
from collections.abc import Sequence

from trimtab.errors import InputError
from trimtab.ranking.board import Board
from trimtab.words import listing, suggestion

_SEPARATOR = re.compile(r"([,;\n])")
# A title with more commas than this is found only where it stands alone.
_MOST_PARTS = 6


class GapNames:
    """Finds a gap by its id, else by each of its other names in turn, whatever their case."""

    def __init__(self, ids: Sequence[str], *others: Sequence[str]) -> None:
        self._ids = set(ids)
        self._known = [name for names in (ids, *others) for name in names]
        self._by_name: dict[str, list[str]] = {}
        for names in reversed((ids, *others)):
            found: dict[str, list[str]] = {}
            for name, gap in zip(names, ids, strict=True):
                found.setdefault(_plain(name), []).append(gap)
            self._by_name |= found
        self._by_name.pop("", None)

    @classmethod
    def of(cls, board: Board) -> "GapNames":
        return cls([gap.id for gap in board.gaps], [gap.title for gap in board.gaps])

    def find(self, name: str) -> str:
        """The id, or nothing unless exactly one gap fits."""
        fitting = [name] if name in self._ids else self._by_name.get(_plain(name), [])
        return fitting[0] if len(fitting) == 1 else ""

    def require(self, name: str, place: str) -> str:
        if found := self.find(name):
            return found
        if fitting := self._by_name.get(_plain(name)):
            remedy = f"Use {listing(fitting, last='or', most=5)}."
            raise InputError(f"{name[:80]} fits several gaps", place=place, remedy=remedy)
        raise InputError(f"there is no gap {name[:80]}", place=place, remedy=suggestion(name, self._known))

    def split(self, text: str) -> list[str]:
        """The names in a list. A comma that is part of a gap's name does not end it."""
        if self.find(text):
            return [text]
        parts, names, at = _SEPARATOR.split(text), [], 0
        while at < len(parts):
            ends = range(min(len(parts), at + 2 * _MOST_PARTS - 1), at + 1, -2)
            end = next((end for end in ends if self.find("".join(parts[at:end]).strip())), at + 1)
            names.append("".join(parts[at:end]).strip())
            at = end + 1
        return list(filter(None, names))


def _plain(name: str) -> str:
    return " ".join(name.casefold().split()).removeprefix("#")
