"""Tell a typo fix from a change of one letter that changes the meaning."""

import re
import string
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from trimtab.rules.schema.check import TypoRules

Fix = tuple[str, str]
"""A misspelled word and its correction."""

_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")


def one_edit_apart(old: str, new: str) -> bool:
    """Whether one letter was added, dropped or replaced, or two neighbours were swapped."""
    if old == new or abs(len(old) - len(new)) > 1:
        return False
    at = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    old, new = old[at:], new[at:]
    return old[1:] == new[1:] or old[1:] == new or old == new[1:] or old[1::-1] + old[2:] == new


def word_counts(texts: Iterable[bytes]) -> Counter[str]:
    return Counter(
        word for data in texts for word in _PLAIN_WORD.findall(data.decode(errors="replace").lower())
    )


class TypoChecker:
    """Judges typo fixes against the words of the stack before the change, read only when needed."""

    def __init__(
        self, rules: TypoRules, names: Collection[str], texts: Callable[[], Iterable[bytes]]
    ) -> None:
        self.most = rules.most
        self._rules = rules
        self._names = names
        self._read = texts

    def could_fix(self, old: str, new: str) -> bool:
        """Whether the pair has the look of a typo fix, whatever words the stack holds."""
        if not (one_edit_apart(old, new) and _PLAIN_WORD.fullmatch(old) and _PLAIN_WORD.fullmatch(new)):
            return False
        old, new = old.lower(), new.lower()
        if old == new or old in self._names or new in self._names:
            return False
        parts = set(old.split("-")) ^ set(new.split("-"))
        if any(part in self._rules.protected_words or part.endswith(("n't", "n’t")) for part in parts):
            return False
        return not any(self._negates(one, other) for one in parts for other in parts - {one})

    def may_be_typo(self, word: str, counts: Counter[str]) -> bool:
        """Whether a word stands only once in the stack, and a typo fix could make it one that is in use."""
        word = word.lower()
        if counts[word] != 1:
            return False
        letters = {"", *string.ascii_lowercase, *word}
        splits = [(word[:at], word[at:]) for at in range(len(word) + 1)]
        near = {
            left + letter + rest
            for left, right in splits
            for letter in letters
            for rest in (right, right[1:])
        }
        near |= {left + right[1::-1] + right[2:] for left, right in splits}
        return any(self.could_fix(word, other) for other in near if other in counts)

    def confirms(self, fixes: Sequence[Fix]) -> bool:
        """Whether each old word stood only where it was fixed, and each new one was already in use."""
        wrong = [old.lower() for old, _ in fixes]
        return all(
            self._uses(old.lower()) <= wrong.count(old.lower()) and self._uses(new.lower())
            for old, new in fixes
        )

    def _negates(self, word: str, other: str) -> bool:
        return any(
            word.startswith(prefix)
            and not other.startswith(prefix)
            and len(word) - len(prefix) >= self._rules.shortest_negated
            and other.endswith(word[len(prefix) :])
            for prefix in self._rules.negating_prefixes
        )

    @cached_property
    def _texts(self) -> list[str]:
        return [data.decode(errors="replace").lower() for data in self._read()]

    def _uses(self, word: str) -> int:
        whole = re.compile(rf"{re.escape(word)}(?![^\W_])(?<![^\W_]{re.escape(word)})")
        return sum(len(whole.findall(text)) for text in self._texts if word in text)
