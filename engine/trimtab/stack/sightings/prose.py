"""Read the signs and words around a name in running text."""

import re

from trimtab.stack.sightings.markup import Markup
from trimtab.stack.sightings.sections import Sections
from trimtab.stack.sightings.series import share_cues
from trimtab.stack.sightings.sighting import A_CLASS, ADJECTIVE, Sighting, is_plain
from trimtab.stack.sightings.wordlists import Wordlists

# Patterns for what stands before a name are matched on the text reversed.
_NAMESPACE_BACK = re.compile(r"::?([A-Za-z0-9][\w-]*(?::[A-Za-z0-9][\w-]*)*)", re.ASCII)
_BEFORE_BACK = re.compile(
    r"(?P<marks>[`*_\"'“‘\[]*+)[ \t]*+[`*\"']*+(?P<link>[:=(]?)[`*\"']*+[ \t]*+"
    r"(?P<word>[A-Za-z_-]*+)(?:[ \t]+(?P<earlier>[A-Za-z-]+))?"
)
_AFTER = re.compile(
    r"(?P<marks>[`*_\"'”’\]]*+)(?:[ \t]*\r?\n[ \t]*(?=[a-z])|[ \t]*+)(?:slash[ -])?"
    r"(?:(?P<word>[A-Za-z][A-Za-z-]*+)(?![./]\w)(?: (?P<later>[a-z]+))?|\((?P<aside>[a-z-]+)\))?"
)
_GOES_ON = re.compile(r"[.:@][A-Za-z0-9]|:[*<{\[]")
_PREDICATE = re.compile(r" [a-z]+(?:s|ed) (?!(?:and|or|for|of|are|is)\b)[a-z]")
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
        self._read_words(sighting, back)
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

    def _read_words(self, sighting: Sighting, back: str) -> None:
        before, after = _BEFORE_BACK.match(back), _AFTER.match(self._text, sighting.end)
        assert before and after  # every part of both is optional
        opening, link, previous, earlier = before.groups("")
        previous, earlier = previous[::-1].lower(), earlier[::-1].lower()
        if opening and after["marks"] and opening[0] != "[":
            sighting.marked = True
            if sighting.form == "name":
                sighting.form = _FORMS.get(opening[0], "quoted")
        words = self._words
        bare = not sighting.marked and not sighting.namespace and is_plain(sighting.name)
        if (
            not (sighting.marked or sighting.cue or sighting.namespace)
            and sighting.name.lower() in words.kinds
        ):
            sighting.doubt = "it is the word for a kind of asset"
            return
        following = (after["word"] or after["aside"] or "").lower()
        known = words.strong if bare else words.kinds
        if following in known:
            self._take_kind(sighting, following)
            if sighting.cue == "word" and not sighting.marked and (bare or " " in sighting.name):
                sighting.doubt = self._doubt_in_phrase(sighting, earlier, previous, after)
        elif previous in known and (not bare or (link and not following and sighting.name.islower())):
            self._take_kind(sighting, previous)
        elif previous in words.rules.cues.naming and earlier in words.kinds:
            self._take_kind(sighting, earlier)
        elif sighting.cue:
            if (
                is_plain(sighting.name)
                and not sighting.namespace
                and self._is_no_call(sighting, previous, following)
            ):
                sighting.doubt = "it may be an address or a folder rather than a call"
        elif following in words.other_things and not after["aside"] and "\n" not in after[0]:
            sighting.doubt = f"it names a {following.removesuffix('s')}"
        elif self._sections.give_cue(sighting):
            return
        elif bare:
            if back[:1] == "(" and self._text[sighting.end : sighting.end + 1] == ")":
                sighting.form = "aside"
            elif (verb := words.handover(earlier, previous)) and (
                not following or following in words.joining
            ):
                sighting.cue, sighting.evidence, sighting.kinds = "verb", f"it follows “{verb}”", ("agent",)
        else:
            verb = words.verb(earlier, previous)
            if verb and link != "=" and not (sighting.form == "quoted" and is_plain(sighting.name)):
                sighting.cue, sighting.evidence = "verb", f"it follows “{verb}”"
            self._find_doubt(
                sighting, link, (earlier, previous), "" if after["marks"] else after["word"] or ""
            )

    def _is_no_call(self, sighting: Sighting, previous: str, following: str) -> bool:
        """`GET /review`, `the /pricing page`, and `@cache` or `"/login"` in a program."""
        if previous in self._words.addresses or following in self._words.addresses:
            return True
        in_string = self._text[sighting.end : sighting.end + 1] in ('"', "'")
        return sighting.in_code and (in_string or sighting.form == "at")

    def _take_kind(self, sighting: Sighting, word: str) -> None:
        kinds = self._words.kinds[word]
        if sighting.cue == "call":
            sighting.kinds = kinds if kinds[0] in sighting.kinds else sighting.kinds
            return
        sighting.kinds, sighting.cue, sighting.evidence = kinds, "word", f"the word “{word}” stands beside it"
        if sighting.form == "name":
            sighting.form = "phrase"

    def _doubt_in_phrase(self, sighting: Sighting, earlier: str, previous: str, after: re.Match[str]) -> str:
        """ "The review agent" and "spawn a review agent" name one; "any review agent" does not."""
        words, kind = self._words, (after["word"] or after["aside"]).lower()
        if (previous in words.verbs and not kind.endswith("skills")) or (
            earlier in words.before_a_role and kind.removesuffix("s").endswith("agent")
        ):
            return ""
        if previous in words.indefinite:
            return f"any {sighting.name} {kind.removesuffix('s')} may be meant"
        if kind.endswith("s") and not sighting.name.partition(" ")[2][:1].isupper():
            return A_CLASS
        if previous != "the" and after["later"] and after["later"] not in words.joining:
            return "it may be an ordinary word"
        return ""

    def _find_doubt(self, sighting: Sighting, link: str, before: tuple[str, str], following: str) -> None:
        text, name, words = self._text, sighting.name, self._words
        is_value = link == ":" and sighting.in_code and before[1] in words.labelling_keys
        if (
            (link == "=" and before[1] != "name")
            or is_value
            or text[sighting.end : sighting.end + 1] in ("=", "(")
        ):
            sighting.doubt = "it stands as a value or a setting"
        elif sighting.marked or sighting.namespace:
            return
        elif " " in name:
            if text[self._markup.line_start(sighting.start)] == "#" or following[:1].isupper():
                sighting.doubt = "it may be a part of a title"
            elif not sighting.cue and words.indefinite.intersection(before):
                sighting.doubt = "it may be a role rather than a name"
        elif not sighting.in_code and self._markup.in_backticks(sighting.start):
            sighting.form = "argument"
        elif before[1] in words.indefinite and name.count("-") == 1:
            sighting.doubt = ADJECTIVE
        elif name.count("-") == 1 and following.islower() and following not in words.joining:
            invoked = sighting.cue and before[1] not in words.joining
            sighting.doubt = "" if invoked or self._is_subject(sighting, before[1]) else ADJECTIVE

    def _is_subject(self, sighting: Sighting, previous: str) -> bool:
        """Whether it opens a clause and a verb follows, as in "then fact-check looks at it"."""
        opens = previous in self._words.rules.cues.clause_openers or not previous
        return opens and bool(_PREDICATE.match(self._text, sighting.end))
