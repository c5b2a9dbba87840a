"""Gaps that no choice of weights can put first."""

from collections.abc import Sequence


def dominators(rows: Sequence[Sequence[float]]) -> dict[int, int]:
    """For each dominated row, the first row that is at least as high everywhere and higher somewhere.

    Sets of rows are the bits of an integer, which makes each step cover all rivals at once.
    """
    bits = [1 << index for index in range(len(rows))]
    never_lower = [-1] * len(rows)
    for column in zip(*rows, strict=True):
        at_least = dict.fromkeys(sorted(set(column), reverse=True), 0)
        for value, bit in zip(column, bits, strict=True):
            at_least[value] |= bit
        seen = 0
        for value, members in at_least.items():
            seen = at_least[value] = seen | members
        never_lower = [rivals & at_least[value] for rivals, value in zip(never_lower, column, strict=True)]
    equal: dict[tuple[float, ...], int] = {}
    for row, bit in zip(rows, bits, strict=True):
        equal[tuple(row)] = equal.get(tuple(row), 0) | bit
    better = (rivals & ~equal[tuple(row)] for rivals, row in zip(never_lower, rows, strict=True))
    return {index: (rivals & -rivals).bit_length() - 1 for index, rivals in enumerate(better) if rivals > 0}
