"""Many judgments of one set of items, and which items they connect."""

from collections.abc import Iterable

import msgspec

Pair = tuple[int, int]


class Comparisons(msgspec.Struct, frozen=True):
    """The known half of a reciprocal matrix: for places i < j, the ratio of item i over item j."""

    items: tuple[str, ...]
    ratios: dict[Pair, float] = {}

    @classmethod
    def of(cls, items: Iterable[str], judgments: Iterable[tuple[str, str, float]]) -> "Comparisons":
        """From `(a, b, ratio of a over b)`. Judgments of other items than these are left out."""
        place = {item: index for index, item in enumerate(items)}
        known = (
            _upper(place[a], place[b], ratio)
            for a, b, ratio in judgments
            if a in place and b in place and a != b
        )
        return cls(tuple(place), dict(known))

    @property
    def pairs(self) -> int:
        """How many pairs there are to ask."""
        return len(self.items) * (len(self.items) - 1) // 2

    def judgments(self) -> list[tuple[str, str, float]]:
        return [(self.items[i], self.items[j], ratio) for (i, j), ratio in self.ratios.items()]

    def ratio(self, i: int, j: int) -> float | None:
        """Item i over item j, if that was asked."""
        if (j, i) in self.ratios:
            return 1 / self.ratios[j, i]
        return self.ratios.get((i, j))

    def answered(self, i: int, j: int, ratio: float) -> "Comparisons":
        return Comparisons(self.items, self.ratios | dict([_upper(i, j, ratio)]))

    def without(self, i: int, j: int) -> "Comparisons":
        gone = (min(i, j), max(i, j))
        return Comparisons(self.items, {pair: ratio for pair, ratio in self.ratios.items() if pair != gone})

    def groups(self) -> list[list[int]]:
        """The items that judgments connect, directly or through others, in input order."""
        group_of = [[index] for index in range(len(self.items))]
        for i, j in self.ratios:
            if group_of[i] is not group_of[j]:
                joined = sorted(group_of[i] + group_of[j])
                for index in joined:
                    group_of[index] = joined
        return [group for index, group in enumerate(group_of) if group[0] == index]

    @property
    def connected(self) -> bool:
        return len(self.groups()) == 1

    @property
    def redundant(self) -> int:
        """How many judgments follow from the others, and so put them to the test."""
        return len(self.ratios) - len(self.items) + len(self.groups())


def _upper(i: int, j: int, ratio: float) -> tuple[Pair, float]:
    return ((i, j), ratio) if i < j else ((j, i), 1 / ratio)
