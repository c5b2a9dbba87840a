"""One person's comparisons of a board's criteria or gaps, as they are stored."""

from typing import Literal

import msgspec
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.pairwise.answers import Strength
from trimtab.pairwise.comparisons import Comparisons
from trimtab.ranking.board import Board
from trimtab.ranking.completeness import status
from trimtab.rules import Rules

Subject = Literal["criteria", "gaps"]


class Preference(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`better` over `worse` by `strength`. With strength 1 they are equal."""

    better: str
    worse: str
    strength: Strength
    why: str = ""
    earlier: tuple[str, ...] = ()
    """The answers that this one replaced, oldest first."""

    @classmethod
    def of(cls, a: str, b: str, ratio: float, why: str = "") -> "Preference":
        """From a ratio of a over b that is on the scale."""
        return cls(a, b, round(ratio), why) if ratio >= 1 else cls(b, a, round(1 / ratio), why)

    @property
    def pair(self) -> frozenset[str]:
        return frozenset((self.better, self.worse))

    def ratio_of(self, item: str) -> float:
        """One of its two items over the other."""
        return self.strength if item == self.better else 1 / self.strength


class Sheet(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Answers in the order given, keyed by their pair so that two edits of the file merge."""

    board: str
    subject: Subject
    person: str
    answers: dict[str, Preference] = {}

    def answer(self, a: str, b: str) -> Preference | None:
        return next((preference for preference in self.answers.values() if preference.pair == {a, b}), None)

    def answered(self, answer: Preference) -> "Sheet":
        """With this answer. A different one that it replaces stays on record."""
        key = next((key for key, preference in self.answers.items() if preference.pair == answer.pair), None)
        if key is None:
            key = " vs ".join(sorted(answer.pair))
            while key in self.answers:
                key += "+"
            return replace(self, answers=self.answers | {key: answer})
        old = self.answers[key]
        earlier = old.earlier
        if old.ratio_of(answer.better) != answer.strength:
            why = f": {old.why}" if old.why else ""
            earlier = (*earlier, f"{old.better} over {old.worse} by {old.strength}{why}")
        return replace(self, answers=self.answers | {key: replace(answer, earlier=earlier)})

    def without(self, a: str, b: str) -> "Sheet":
        return replace(
            self,
            answers={
                key: preference for key, preference in self.answers.items() if preference.pair != {a, b}
            },
        )

    def renamed(self, old: str, new: str) -> "Sheet":
        """After an item's renaming. Answers left by a deleted item of that name go."""
        sheet = replace(self, answers={})
        for preference in self.answers.values():
            if new not in preference.pair:
                better, worse = (
                    new if item == old else item for item in (preference.better, preference.worse)
                )
                sheet = sheet.answered(replace(preference, better=better, worse=worse))
        return sheet

    def comparisons(self, items: tuple[str, ...]) -> Comparisons:
        """Its answers about these items. Those about others wait in the file, in case they come back."""
        return Comparisons.of(items, ((p.better, p.worse, p.strength) for p in self.answers.values()))


def check_sheet(sheet: Sheet) -> None:
    """Refuse what a merge or an editor can leave behind: two answers about one pair that differ."""
    seen: dict[frozenset[str], tuple[str, Preference]] = {}
    for key, answer in sheet.answers.items():
        place = f"answers.{key}"
        if answer.better == answer.worse:
            raise InputError(f"{answer.better} is compared with itself", place=place, remedy="Remove it.")
        first_key, first = seen.setdefault(answer.pair, (key, answer))
        if first.ratio_of(answer.better) != answer.strength:
            raise InputError(f"it contradicts answers.{first_key}", place=place, remedy="Remove one of them.")


def items_of(board: Board, subject: Subject, rules: Rules) -> dict[str, str]:
    """What there is to compare, with the name to show for each: the criteria, or the open, complete gaps."""
    if subject == "criteria":
        return {criterion.name: criterion.name for criterion in board.criteria}
    return {gap.id: gap.name for gap in board.gaps if not gap.closed and status(gap, rules) == "complete"}
