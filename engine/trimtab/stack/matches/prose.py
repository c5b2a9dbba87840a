"""Read the signs and words around a name in running text."""

import re
from collections.abc import Container

from trimtab.stack.matches import doubts
from trimtab.stack.matches.adjacent_text import AdjacentText, surroundings
from trimtab.stack.matches.markup import Markup
from trimtab.stack.matches.match import A_CLASS, Match, is_plain
from trimtab.stack.matches.sections import Sections
from trimtab.stack.matches.series import share_cues
from trimtab.stack.matches.wordlists import Wordlists

# Matched on the text reversed.
_NAMESPACE_BACK = re.compile(r"::?([A-Za-z0-9][\w-]*(?::[A-Za-z0-9][\w-]*)*)", re.ASCII)
_GOES_ON = re.compile(r"[.:@][A-Za-z0-9]|:(?:[<{\[]|\*(?!\*))")
_SHARED_KIND = re.compile(r"[`*]++ (?:and|or) [a-z]++ ([a-z-]+s)\b")  # the `x` and other skills
_LOOK_BACK = 80
_BEFORE_A_SIGIL = " \t\r\n`\"'([|>,:="
_FORMS = {"`": "backticks", "*": "bold", "_": "bold"}
_SIGIL_FORMS = {"/": "slash", "@": "at", "$": "dollar"}
_AGENT_SIGIL_BACK = "@agent-"[::-1]


class ProseReader:
    def __init__(self, markup: Markup, words: Wordlists) -> None:
        self._markup, self._text, self._words = markup, markup.text, words
        self._sigils = words.rules.cues.sigils
        self._sections = Sections(markup, words)

    def names(self, spans: list[tuple[int, int]]) -> list[Match]:
        """A match for each span that is no part of something else. A program's bare words are left out."""
        found = [match for span in spans if (match := self.search(*span))]
        share_cues(found, self._text)
        if self._markup.prose:
            return found
        return [match for match in found if match.cue or match.form != "name" or not is_plain(match.name)]

    def search(self, start: int, end: int) -> Match | None:
        text, words = self._text, self._words
        if _GOES_ON.match(text, end):
            return None
        back = text[start - 1 : start - _LOOK_BACK if start >= _LOOK_BACK else None : -1] if start else ""
        match = Match(start, end, text[start:end], "name", in_code=start in self._markup.code)
        if back[:2] == " |" == text[end : end + 2] and "-" in match.name:
            self._sections.give_cue(match)  # it fills a cell, so there is nothing beside it to read
            return match
        if back[:1] == ":" and (prefix := _NAMESPACE_BACK.match(back)):
            match.namespace, match.form = prefix[1][::-1], "namespaced"
            back = back[prefix.end() :]
        elif back.startswith(_AGENT_SIGIL_BACK):
            back = back[len(_AGENT_SIGIL_BACK) - 1 :]
        sign, earlier = back[:1], back[1:2]
        if sign in self._sigils and self._opens_call(earlier, sign, end):
            if sign == "$" and not match.name.islower():
                return None
            match.form, match.kinds = _SIGIL_FORMS.get(sign, "sigil"), self._sigils[sign]
            match.cue, match.evidence = "call", f"it is called with {sign}"
            back = back[1:]
        elif sign in (".", "@", "$", "#", "<", "{", "\\") and (sign != "." or earlier != "."):
            return None
        if match.namespace:
            self._read_general_prefix(match)
        around = surroundings(text, end, back)
        if around.opening not in ("", "[") and around.closing:
            match.marked = True
            if match.form == "name":
                match.form = _FORMS.get(around.opening, "quoted")
        if back.startswith("[[") and text.startswith("]]", end) and not match.in_code:
            match.form, match.cue, match.evidence = "link", "verb", "it is a wiki link"
        elif match.form == "name" and (name := match.name.lower()) in words.kinds and not words.is_role(name):
            match.doubt = "it is the word for a kind of asset"
        elif not self._read_kind(match, around):
            self._read_other_cues(match, around)
        return match

    def _opens_call(self, earlier: str, sign: str, end: int) -> bool:
        """Whether a sigil after this character begins a call, and is no part of a path or an address."""
        following = self._text[end : end + 1]
        if self._text.startswith("/@", end) or (earlier == "/" and sign == "@"):
            return sign == "@"  # `@dev/@reviewer`
        if earlier == "*":
            return following in ("*", " ") or not following.isascii()
        return following not in ("/", "(") and (earlier in _BEFORE_A_SIGIL or not earlier.isascii())

    def _read_general_prefix(self, match: Match) -> None:
        """In `/skill:name` and `/project:name`, the prefix is no plugin."""
        prefix = match.namespace
        if prefix in self._words.strong:
            match.kinds, match.cue = self._words.strong[prefix], "call"
            match.evidence, match.namespace = f"it is called with {prefix}:", ""
        elif prefix in self._words.rules.cues.host_prefixes and match.cue:
            match.namespace = ""

    def _read_kind(self, match: Match, around: AdjacentText) -> bool:
        """Take the cue from a word such as "skill" after the name or before it, if there is one."""
        words = self._words
        bare = _is_bare_word(match)
        # "LangGraph workflows" and "Code Review Workflow" are topics, so unmarked words need a strong cue.
        is_topic = match.name.isalnum() or (" " in match.name and around.previous != "the")
        known = words.strong if bare or (is_topic and match.form == "name") else words.kinds
        word = following = (around.following or around.aside).lower()
        if match.marked and (shared := _SHARED_KIND.match(self._text, match.end)):
            word = following = shared[1] if shared[1] in words.strong else following
        if following not in known and not (word := self._kind_before(match, around, known)):
            return False
        kinds = words.kinds[word]
        if match.cue == "call":
            match.kinds = kinds if kinds[0] in match.kinds else match.kinds
            return True
        match.kinds, match.cue, match.evidence = kinds, "word", f"the word “{word}” stands beside it"
        if match.form == "name":
            match.form = "phrase"
            if following in known and (bare or " " in match.name):
                match.doubt = doubts.of_phrase(match, around, words)
                # Commands are named by verbs, as in "optimize skill", which is then no name.
                match.kinds = kinds if around.previous == "the" else kinds[:1]
        return True

    def _kind_before(self, match: Match, around: AdjacentText, known: Container[str]) -> str:
        words, cues, previous = self._words, self._words.rules.cues, around.previous
        if previous in cues.naming or (previous in cues.likening and match.marked):
            return around.earlier if around.earlier in words.kinds else ""
        if option := words.options.get(previous):
            return option if around.link or previous.startswith("-") else ""
        if previous not in known or not _is_bare_word(match):
            return previous if previous in known else ""
        if self._markup.language == "accented" and previous in cues.kinds and match.name.islower():
            return previous  # "la skill lint": the words around it cannot be weighed
        # A bare word takes "agent: review" or "use skill verify to", and nothing more of a sentence.
        following = (around.following or around.aside).lower()
        ordered = (
            around.earlier in cues.phrase_verbs
            and previous in cues.kinds
            and following in ("", *words.joining)
        )
        return previous if match.name.islower() and (ordered or (around.link and not following)) else ""

    def _read_other_cues(self, match: Match, around: AdjacentText) -> None:
        words, following = self._words, around.following.lower()
        if match.cue:
            match.doubt = doubts.of_call(match, around, words, self._text)
        elif following in words.other_things and not around.wrapped:
            match.doubt = f"it names a {following.removesuffix('s')}"
        elif self._sections.give_cue(match):
            return
        elif not _is_bare_word(match):
            self._read_verb(match, around)
        elif self._text[match.start - 2 : match.end + 1] == f" ({match.name})":
            match.form = "aside"
        elif self._text.startswith("(", match.end) and around.previous.capitalize() in words.rules.cues.calls:
            call = around.previous.capitalize()
            match.cue, match.evidence = "verb", f"it follows “{call}”"
            match.kinds = words.rules.cues.calls[call]
        elif around.previous in words.indefinite:
            match.doubt = A_CLASS
        elif self._is_in_compound(match, around):
            match.in_compound = True
        elif not following or following in words.joining:
            verb = words.handover(around.earlier, around.previous)
            if verb:
                match.cue, match.evidence, match.kinds = "verb", f"it follows “{verb}”", ("agent",)

    def _is_in_compound(self, match: Match, around: AdjacentText) -> bool:
        if match.name[0].isupper() and around.following.istitle() and not around.closing:
            # "The Planner Persona" is the planner.
            return "agent" not in self._words.kinds.get(around.following.lower(), ())[:1]
        if around.following in ("the", "a", "an") and not around.closing:
            return True  # a verb and its object: "to architect the portal"
        is_qualified = (
            around.previous and not around.link and around.previous not in self._words.before_a_noun
        )
        # A word in -s is a verb or a plural, and qualifies nothing: "it notifies planner".
        is_verb = around.previous.endswith("s") and not around.previous.endswith(("ss", "ps", "us"))
        return bool(is_qualified) and not is_verb and self._markup.language == "known"

    def _read_verb(self, match: Match, around: AdjacentText) -> None:
        verb = self._words.verb(around.earlier, around.previous)
        is_quotation = match.form == "quoted" and is_plain(match.name)  # ask "why"
        if verb and around.link != "=" and not is_quotation:
            match.cue, match.evidence = "verb", f"it follows “{verb}”"
        bare_slug = match.form == "name" and " " not in match.name
        if bare_slug and not match.in_code and self._markup.in_backticks(match.start):
            match.form = "argument"
        match.doubt = doubts.of_name(match, around, self._words, self._markup)


def _is_bare_word(match: Match) -> bool:
    return not match.marked and not match.namespace and is_plain(match.name)
