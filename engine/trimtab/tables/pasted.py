"""From a pasted block of text to gaps."""

from trimtab.ranking.board import Board, Gap
from trimtab.rules import Rules
from trimtab.tables.reading import TableReading


def read_pasted(text: str, board: Board, rules: Rules) -> TableReading:
    gaps = tuple(Gap(line.strip(), line.strip()) for line in text.splitlines() if line.strip())
    return TableReading(file="the pasted text", board=Board(board.criteria, gaps))
