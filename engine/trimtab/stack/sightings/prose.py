"""Read the signs and words around a name in running text."""

import re
from collections.abc import Container

from trimtab.stack.sightings import doubts
from trimtab.stack.sightings.markup import Markup
from trimtab.stack.sightings.sections import Sections
from trimtab.stack.sightings.series import share_cues
from trimtab.stack.sightings.sighting import Sighting, is_plain
from trimtab.stack.sightings.surroundings import Surroundings, surroundings
from trimtab.stack.sightings.wordlists import Wordlists

# Matched on the text reversed.
_NAMESPACE_BACK = re.compile(r"::?([A-Za-z0-9][\w-]*(?::[A-Za-z0-9][\w-]*)*)", re.ASCII)
_GOES_ON = re.compile(r"[.:@][A-Za-z0-9]|:[*<{\[]")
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

    def names(self, spans: list[tuple[int, int]]) -> list[Sighting]:
        """A sighting for each span that is more than an ordinary word or a part of something else."""
        found = [sighting for span in spans if (sighting := self.sight(*span))]
        share_cues(found, self._text)
        return [s for s in found if s.cue or s.form != "name" or not is_plain(s.name)]

    def sight(self, start: int, end: int) -> Sighting | None:
        text = self._text
        if _GOES_ON.match(text, end):
            return None
        back = text[start - 1 : start - _LOOK_BACK if start >= _LOOK_BACK else None : -1] if start else ""
        sighting = Sighting(start, end, text[start:end], "name", in_code=start in self._markup.code)
        if back[:1] == ":" and (prefix := _NAMESPACE_BACK.match(back)):
            sighting.namespace, sighting.form = prefix[1][::-1], "namespaced"
            back = back[prefix.end() :]
        elif back.startswith(_AGENT_SIGIL_BACK):
            back = back[len(_AGENT_SIGIL_BACK) - 1 :]
        sign, earlier = back[:1], back[1:2]
        if sign in self._sigils and self._opens_call(earlier, end):
            if sign == "$" and not sighting.name.islower():
                return None
            sighting.form, sighting.kinds = _SIGIL_FORMS.get(sign, "sigil"), self._sigils[sign]
            sighting.cue, sighting.evidence = "call", f"it is called with {sign}"
            back = back[1:]
        elif sign in (".", "@", "$", "#", "<", "{", "\\") and (sign != "." or earlier != "."):
            return None
        if sighting.namespace:
            self._read_general_prefix(sighting)
        around = surroundings(text, end, back)
        if around.opening not in ("", "[") and around.closing:
            sighting.marked = True
            if sighting.form == "name":
                sighting.form = _FORMS.get(around.opening, "quoted")
        if back.startswith("[[") and text.startswith("]]", end) and not sighting.in_code:
            sighting.form, sighting.cue, sighting.evidence = "link", "verb", "it is a wiki link"
        elif sighting.form == "name" and sighting.name.lower() in self._words.kinds:
            sighting.doubt = "it is the word for a kind of asset"
        elif not self._read_kind(sighting, around):
            self._read_other_cues(sighting, around)
        return sighting

    def _opens_call(self, earlier: str, end: int) -> bool:
        """Whether a sigil after this character begins a call, and is no part of a path or an address."""
        following = self._text[end : end + 1]
        if earlier == "*":
            return following in ("*", " ")
        return following not in ("/", "(") and (earlier in _BEFORE_A_SIGIL or not earlier.isascii())

    def _read_general_prefix(self, sighting: Sighting) -> None:
        """In `/skill:name` and `/project:name`, the prefix is no plugin."""
        prefix = sighting.namespace
        if prefix in self._words.strong:
            sighting.kinds, sighting.cue = self._words.strong[prefix], "call"
            sighting.evidence, sighting.namespace = f"it is called with {prefix}:", ""
        elif prefix in self._words.rules.cues.host_prefixes and sighting.cue:
            sighting.namespace = ""

    def _read_kind(self, sighting: Sighting, around: Surroundings) -> bool:
        """Take the cue from a word such as "skill" after the name or before it, if there is one."""
        words = self._words
        bare = _is_bare_word(sighting)
        # "LangGraph workflows" speaks of a product, so any single word needs a strong cue.
        known = words.strong if bare or (sighting.name.isalnum() and sighting.form == "name") else words.kinds
        word = following = (around.following or around.aside).lower()
        if sighting.marked and (shared := _SHARED_KIND.match(self._text, sighting.end)):
            word = following = shared[1] if shared[1] in words.strong else following
        if following not in known and not (word := self._kind_before(sighting, around, known)):
            return False
        kinds = words.kinds[word]
        if sighting.cue == "call":
            sighting.kinds = kinds if kinds[0] in sighting.kinds else sighting.kinds
            return True
        sighting.kinds, sighting.cue, sighting.evidence = kinds, "word", f"the word “{word}” stands beside it"
        if sighting.form == "name":
            sighting.form = "phrase"
            if following in known and (bare or " " in sighting.name):
                sighting.doubt = doubts.of_phrase(sighting, around, words)
        return True

    def _kind_before(self, sighting: Sighting, around: Surroundings, known: Container[str]) -> str:
        words, cues, previous = self._words, self._words.rules.cues, around.previous
        if previous in cues.naming or (previous in cues.likening and sighting.marked):
            return around.earlier if around.earlier in words.kinds else ""
        if option := words.options.get(previous):
            return option if around.link or previous.startswith("-") else ""
        if previous not in known or not _is_bare_word(sighting):
            return previous if previous in known else ""
        # A bare word takes "agent: review" or "use skill verify to", and nothing more of a sentence.
        following = (around.following or around.aside).lower()
        ordered = (
            around.earlier in cues.phrase_verbs
            and previous in cues.kinds
            and following in ("", *words.joining)
        )
        return previous if sighting.name.islower() and (ordered or (around.link and not following)) else ""

    def _read_other_cues(self, sighting: Sighting, around: Surroundings) -> None:
        words, following = self._words, around.following.lower()
        if sighting.cue:
            sighting.doubt = doubts.of_call(sighting, around, words, self._text)
        elif following in words.other_things and not around.wrapped:
            sighting.doubt = f"it names a {following.removesuffix('s')}"
        elif self._sections.give_cue(sighting):
            return
        elif not _is_bare_word(sighting):
            self._read_verb(sighting, around)
        elif self._text[sighting.start - 2 : sighting.end + 1] == f" ({sighting.name})":
            sighting.form = "aside"
        elif (
            self._text.startswith("(", sighting.end)
            and around.previous.capitalize() in words.rules.cues.calls
        ):
            call = around.previous.capitalize()
            sighting.cue, sighting.evidence = "verb", f"it follows “{call}”"
            sighting.kinds = words.rules.cues.calls[call]
        elif not following or following in words.joining:
            verb = words.handover(around.earlier, around.previous)
            if verb:
                sighting.cue, sighting.evidence, sighting.kinds = "verb", f"it follows “{verb}”", ("agent",)

    def _read_verb(self, sighting: Sighting, around: Surroundings) -> None:
        verb = self._words.verb(around.earlier, around.previous)
        is_quotation = sighting.form == "quoted" and is_plain(sighting.name)  # ask "why"
        if verb and around.link != "=" and not is_quotation:
            sighting.cue, sighting.evidence = "verb", f"it follows “{verb}”"
        bare_slug = sighting.form == "name" and " " not in sighting.name
        if bare_slug and not sighting.in_code and self._markup.in_backticks(sighting.start):
            sighting.form = "argument"
        sighting.doubt = doubts.of_name(sighting, around, self._words, self._markup)


def _is_bare_word(sighting: Sighting) -> bool:
    return not sighting.marked and not sighting.namespace and is_plain(sighting.name)
