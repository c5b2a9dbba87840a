"""The cue words of the rules, in the shapes that searching needs."""

import re
from collections.abc import Iterable

from trimtab.rules.schema.stack import Kind, ScanRules

_PARTS = re.compile(r"[-_ .]")
_WORDS = re.compile(r"[a-z]+(?:-[a-z]+)?")
_TEMPLATE_SIGNS = re.compile(r"[<>{}\[\]*$%…|]|\.\.\.")


def any_of(words: Iterable[str]) -> str:
    """A pattern for one of the words, the longest first."""
    return "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True))) or "(?!)"


class Wordlists:
    def __init__(self, rules: ScanRules) -> None:
        cues = rules.cues
        self.rules = rules
        self.verbs = frozenset(cues.verbs)
        self.other_things = frozenset(cues.other_things)
        self.indefinite = frozenset(cues.indefinite)
        self.joining = frozenset(cues.joining)
        self.strong = {word + s: kinds for word, kinds in cues.kinds.items() for s in ("", "s")}
        self.kinds = {
            word + s: kinds for word, kinds in cues.weak_kinds.items() for s in ("", "s")
        } | self.strong
        self._placeholders = frozenset(cues.placeholders)
        self._hedge = re.compile(rf"(?<![\w/-])(?:{any_of(cues.hedges)})(?![\w/-])")
        self._condition = re.compile(rf"(?<![\w/-])(?:{any_of(cues.conditions)})(?![\w/-])")
        self._titles: dict[str, tuple[Kind, ...]] = {}

    def kinds_in(self, title: str) -> tuple[Kind, ...]:
        """The kinds that a heading or the title of a column announces."""
        if title not in self._titles:
            words = _WORDS.findall(title.lower())
            # "Skill level" and "Agent output" head something other than skills and agents.
            named = [w for w in words if w in self.kinds and (w.endswith("s") or words[-1] in (w, "name"))]
            self._titles[title] = tuple(dict.fromkeys(kind for word in named for kind in self.kinds[word]))
        return self._titles[title]

    def is_placeholder(self, text: str) -> bool:
        """Whether a name or a path stands for whatever the reader has."""
        if self.is_template(text):
            return True
        for segment in text.split("/"):
            stem = segment.lstrip(".").partition(".")[0]
            parts = _PARTS.split(stem.lower())
            if (
                parts[0] in self._placeholders
                or parts[-1] == "name"
                or (len(parts) > 1 and len(parts[-1]) == 1 and parts[-1].isalpha())
            ):
                return True
        return False

    def is_template(self, text: str) -> bool:
        """Whether it holds a variable or a wildcard."""
        return bool(_TEMPLATE_SIGNS.search(text))

    def is_hedged(self, before: str, after: str) -> bool:
        """Whether the sentence gives it as an example, as something to make, or as something optional."""
        return bool(self._hedge.search(before.lower()) or self._condition.search(f"{before} {after}".lower()))
