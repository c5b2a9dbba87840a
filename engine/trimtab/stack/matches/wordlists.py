"""The cue words of the rules, in the shapes that searching needs."""

import re
from collections.abc import Iterable
from itertools import islice
from math import ceil

from trimtab.rules.schema.stack import Kind, ScanRules
from trimtab.stack.matches.match import Language, Match

_PARTS = re.compile(r"[-_ .]")
_WORDS = re.compile(r"[a-z]+(?:-[a-z]+)?")
_TEMPLATE_SIGNS = re.compile(r"[<>{}\[\]*$%…|]|\.\.\.")
_EXAMPLE_REACH = 50
_SAMPLE = 1200
_ACCENTED = re.compile(r"[\xe0-\xf6\xf8-\u024f]")
_OPTIONS = ("--{}", "{}name", "{}_name")
_DECLARING = ("key", "handoff", "manifest")


def any_of(words: Iterable[str]) -> str:
    """A pattern for one of the words, the longest first."""
    return "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True))) or "(?!)"


def _whole(words: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w/-])(?:{any_of(words)})(?![\w/-])")


def _with_plurals(kinds: dict[str, tuple[Kind, ...]]) -> dict[str, tuple[Kind, ...]]:
    return {word + ending: meant for word, meant in kinds.items() for ending in ("", "s")}


class Wordlists:
    def __init__(self, rules: ScanRules) -> None:
        cues = rules.cues
        self.rules = rules
        self.verbs = frozenset(cues.verbs)
        self.other_things = frozenset(cues.other_things)
        self.indefinite = frozenset(cues.indefinite)
        self.joining = frozenset(cues.joining)
        self.labelling_keys = frozenset(rules.keys.descriptive) - {"name", "id"}
        self.strong = _with_plurals(cues.kinds)
        self.kinds = _with_plurals(cues.weak_kinds) | self.strong
        self.options = {key.format(word): word for word in cues.kinds for key in _OPTIONS}
        """The kind word of each option or key that takes an asset."""
        self._placeholders = frozenset((*cues.placeholders, *cues.placeholder_prefixes))
        self._example, self._making, self._condition = map(
            _whole, (cues.examples, cues.making, cues.conditions)
        )
        self._titles: dict[str, tuple[Kind, ...]] = {}
        telling = any_of((*self.strong, "and", "or", "then", "slash"))
        self._ordinary = re.compile(rf"(?<=[A-Za-z] )[A-Za-z][a-z]*+(?: (?!(?i:{telling})\b)[A-Za-z]|\.\s)")
        self._common = self.joining | {"the"}
        self.weighed = self._common.union(self.indefinite, self.other_things, self.kinds)
        """The words whose meaning beside a name the rules give, so that nothing is learned about them."""
        self._loose = re.compile(
            rf"(?<=[^:\s] )[A-Za-z][a-z]*+(?![ \t]++(?i:{any_of(self.strong)})\b)(?=[\s,;)])"
        )
        self._handovers = frozenset(cues.handovers)
        self._leading = tuple(
            f"{lead} "
            for lead in (
                " and",
                " or",
                " then",
                *cues.naming,
                *cues.kinds,
                *map(str.capitalize, cues.kinds),
                *cues.handovers,
                *map(str.capitalize, cues.handovers),
            )
        )
        self._holders = tuple(f"{folder}/" for folder in ("..", *rules.asset_folders))
        self._parts = tuple(
            f"/{folder}" for folder in (*rules.script_folders, *rules.resource_folders, *rules.sample_folders)
        )
        self.addresses = frozenset(cues.addresses)
        self.before_a_role = self.verbs | {phrase.rpartition(" ")[2] for phrase in cues.handovers}
        self.before_a_noun = self.before_a_role | {"the", "-", *cues.joining, *cues.clause_openers}

    def is_ordinary(self, text: str, start: int, end: int, language: Language | None) -> bool:
        """A quick look that settles most hits: a plain word inside a sentence, or in some other path.

        `language` is None for a program.
        """
        if match := self._ordinary.match(text, start):
            if match.end() != end + 2 or text.endswith(self._leading, 0, start):
                return False
            return language is None or (language == "known" and not self.is_role(text[start:end]))
        # In a path, it takes a folder of assets before the word or a folder of a skill after it.
        in_path = text[end : end + 1] == "/" or (
            text[start - 1 : start] == "/" and text[start - 2 : start - 1].isalnum()
        )
        return (
            in_path
            and text[start:end].isalpha()
            and not (language and self.is_role(text[start:end]))
            and not text.endswith(self._holders, 0, start)
            and not text.startswith(self._parts, end)
        )

    def is_loose(self, text: str, start: int, end: int) -> bool:
        """The same for a program, where a plain word between spaces needs a word like "skill" after it."""
        match = self._loose.match(text, start)
        return match.end() == end if match else self.is_ordinary(text, start, end, None)

    def language_of(self, text: str) -> Language:
        """To judge by its middle. Front matter is often in English where the body is not."""
        body = text.find("\n---") if text.startswith("---") else 0
        start = max(0, body, (len(text) - _SAMPLE) // 2)
        sample = text[start : start + _SAMPLE]
        words = sample.split()
        needed = ceil(self.rules.learning.cue_language_share * len(words))
        if len(list(islice(filter(self._common.__contains__, words), needed))) == needed:
            return "known"
        return "accented" if not sample.isascii() and _ACCENTED.search(sample) else "unknown"

    def is_role(self, name: str) -> bool:
        """Whether a name is that of someone who acts, as `tester` is, and `testing` is not."""
        return name.lower().endswith(self.rules.learning.role_endings)

    def verb(self, earlier: str, previous: str) -> str:
        """The invoking verb that the two words before a name end in, if any."""
        if previous == "the":
            return earlier if earlier in self.verbs else ""
        return _last_words(earlier, previous, self.verbs)

    def handover(self, earlier: str, previous: str) -> str:
        """The same for the few phrases after which even a bare word is an agent."""
        return _last_words(earlier, previous, self._handovers)

    def kinds_in(self, title: str) -> tuple[Kind, ...]:
        """The kinds that a heading or the title of a column announces."""
        if title not in self._titles:
            words = _WORDS.findall(title.lower().partition("<")[0])
            # "Skill level" and "Agent output" head something other than skills and agents.
            ends = self.rules.cues.list_titles
            named = [w for w in words if w in self.kinds and (w.endswith("s") or words[-1] in (w, *ends))]
            self._titles[title] = tuple(dict.fromkeys(kind for word in named for kind in self.kinds[word]))
        return self._titles[title]

    def is_template(self, text: str) -> bool:
        """Whether it holds a variable or a wildcard."""
        return bool(_TEMPLATE_SIGNS.search(text))

    def is_placeholder(self, text: str) -> bool:
        """Whether a name or a path is only a stand-in: `my-skill`, `skill-name`, `agent-b`."""
        if self.is_template(text) or text.lower() in self.kinds or text.endswith(("-", "_")):
            return True
        for segment in text.lower().split("/"):
            first, *rest = _PARTS.split(segment.lstrip(".").partition(".")[0])
            numbered = rest and (rest[-1] == "name" or (first in self.kinds and len(rest[-1]) == 1))
            if numbered or (
                first in self.rules.cues.placeholder_prefixes if rest else first in self._placeholders
            ):
                return True
        return False

    def is_example(self, match: Match) -> bool:
        """Whether its sentence gives it as an example."""
        return bool(self._example.search(_sentence(match)[0][-_EXAMPLE_REACH:]))

    def is_meant(self, match: Match, name: str) -> bool:
        """Whether a missing name or path is none of: a placeholder, an example, yet to be made, optional."""
        if match.form in _DECLARING or (match.form == "call" and match.key):
            return not self.is_template(name)
        if self.is_placeholder(name):
            return False
        if match.form in ("link", "catalogue"):
            return True
        before, after = _sentence(match)
        # "Save the summary to a/b.md" makes the path, but "save it with the `x` skill" needs the skill.
        near = before if match.is_path and not match.exact else " ".join(before.rstrip("`*/ ").split()[-2:])
        hedged = self._example.search(before) or self._making.search(near)
        return not hedged and not self._condition.search(f"{before} {after}")


def _last_words(earlier: str, previous: str, phrases: frozenset[str]) -> str:
    """Both words if they are one of the phrases, else the last if it is, else nothing."""
    if (both := f"{earlier} {previous}") in phrases:
        return both
    return previous if previous in phrases else ""


def _sentence(match: Match) -> tuple[str, str]:
    """What its sentence has before it and after it."""
    before, _, after = match.quote.partition(match.name)
    return before.lower().replace("e.g. ", "e.g., ").rpartition(". ")[2], after.lower().partition(". ")[0]
