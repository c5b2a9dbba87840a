"""How a name is written, in terms that hold for any language: its neighbours and its place in a list."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from trimtab.stack.matches.letters import first_word, is_syllabic, script_of, stem_of
from trimtab.stack.matches.markup import Markup
from trimtab.stack.matches.match import AFTER, BEFORE, Match
from trimtab.stack.matches.wordlists import Wordlists

# The signs up to the next letters on the line, and those letters. To the left, the text is reversed.
_NEXT = re.compile(r"((?:[^\w\n]|[\d_])*+)([^\W\d_]*+)")
_MARKS = " \t\xa0\u3000`*_\"'“”‘’«»「」『』【】-"
_OTHER_SCRIPT = re.compile(r"[^\x00-\u036f\u1e00-\u303f\ud800-\U0010ffff]")  # the quicker form to compile
_REACH = 40
# How far a word is counted, so that a huge file does not take quadratic time.
_COUNTED = 50_000


class TraitReader:
    def __init__(self, markup: Markup, words: Wordlists, commands: Mapping[int, str]) -> None:
        """`commands` has each slash command by where its first argument begins."""
        self._markup, self._commands = markup, commands
        self._text, self._words, self._rules = markup.text, words, words.rules.learning
        self._is_known = markup.language == "known"
        self.counts: dict[str, int] = dict(Counter(commands.values())) if commands else {}
        """How often the file has each word that stands beside a name, by its trait."""

    def describe(self, match: Match) -> None:
        """Give the match the words beside it, and say whether their script sets it apart."""
        text = self._text
        for title in match.traits:
            self.counts[title] = self.counts.get(title, 0) + 1
        if command := self._commands.get(match.start):
            match.traits += (command,)
        if (
            text[match.start - 2 : match.start] == "| "
            and text.startswith(" |", match.end)
            and "-" in match.name
        ):
            return  # it has no neighbour, and needs no script to set it apart
        if self._is_known and not match.marked:
            # The cue words have read its sentence, unless that is in another script than the rest.
            reach = max(0, match.start - _REACH), match.end + _REACH
            if not _OTHER_SCRIPT.search(text, *reach):
                return
        start = match.start - len(match.namespace) - bool(match.namespace) - (match.cue == "call")
        left = _NEXT.match(text[max(0, start - _REACH) : max(0, start)][::-1])
        right = _NEXT.match(text, match.end, match.end + _REACH)
        assert left and right  # both match the empty string
        own, contrasts, joined = script_of(match.name[0]), False, False
        for side, (gap, letters) in ((BEFORE, left.groups()), (AFTER, right.groups())):
            if not letters:
                continue
            foreign = script_of(letters[0]) != own and not is_syllabic(match.name[0])
            contrasts |= foreign
            joined |= gap == " " and not foreign
            # In a command line, the word beside it is a program or an argument: `npm audit fix`.
            in_command = not foreign and (side == AFTER if match.cue == "call" else self._is_code(match))
            if not in_command and gap.strip(_MARKS) in (("", ":", "：") if side == BEFORE else ("",)):
                word = first_word(letters).lower()
                word = word[::-1] if side == BEFORE else word
                if word not in self._words.weighed:
                    self._add(match, side, word)
        match.set_apart = contrasts and not joined

    def _is_code(self, match: Match) -> bool:
        return not match.marked and (match.in_code or self._markup.in_backticks(match.start))

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()

    def _add(self, match: Match, side: str, word: str) -> None:
        stem = stem_of(word, side, self._rules.stem_letters, self._rules.stem_syllables)
        if side + stem not in self.counts:
            # A Latin stem is counted where a word begins, or "el" would be found in every "help".
            reach = max(0, match.start - _COUNTED), match.start + _COUNTED
            self.counts[side + stem] = self._lower.count(f" {stem}" if stem.isascii() else stem, *reach)
        match.traits += (side + stem,)
