"""Read the signs and words around a name in running text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from trimtab.stack.markup import Markup
from trimtab.stack.sighting import CUE_STRENGTH, Sighting, is_plain
from trimtab.stack.wordlists import Wordlists

# Patterns for what stands before a name are matched on the text reversed.
_NAMESPACE_BACK = re.compile(r"::?([A-Za-z0-9][\w-]*(?::[A-Za-z0-9][\w-]*)*)", re.ASCII)
_BEFORE_BACK = re.compile(
    r"([`*_\"'“‘\[]*)[ \t]*([`*\"']*[:=(]?[`*\"']*)[ \t]*([A-Za-z_-]*)(?:[ \t]+([A-Za-z-]+))?"
)
_AFTER = re.compile(
    r"([`*_\"'”’\]]*)(?:[ \t]*\r?\n[ \t]*(?=[a-z])|[ \t]+)?(\(?)(?:slash[ -])?([A-Za-z][A-Za-z-]*)?(\)?)"
)
_ITEM_LEAD = re.compile(r"[ \t>]*(?:[-*+•]|\d+[.)])[ \t]+(?:\[.\] )?[`*\[]*")
_ITEM_END = re.compile(r"[`*\]]*[ \t]*(?:\r?$|[-–—:(,|→])", re.MULTILINE)
_MARKS = "`*_\"'“”‘’[]"
_SEPARATOR = r"[`*\"']*(?: ?\([^()\n]{0,60}\))?(?:,? (?:and|or|then|&|\+|→|->|/) |, |/)[`*\"'/$@]*"
_LIST_GAP = re.compile(rf"{_SEPARATOR}(?:(?:(?<=`)[\w:-]+|\w+-[\w-]+){_SEPARATOR})*")
_LOOK_BACK = 80
_FORMS = {
    "`": "backticks",
    "*": "bold",
    "_": "bold",
    '"': "quoted",
    "'": "quoted",
    "“": "quoted",
    "‘": "quoted",
}
_SIGIL_FORMS = {"/": "slash", "@": "at", "$": "dollar"}


class ProseReader:
    def __init__(self, markup: Markup, words: Wordlists) -> None:
        self._markup, self._text, self._words = markup, markup.text, words
        self._cues = words.rules.cues

    def names(self, spans: list[tuple[int, int]]) -> list[Sighting]:
        """A sighting for each span that is more than an ordinary word or a part of something else."""
        found = [each for start, end in spans if (each := self.sight(start, end))]
        for run in self._lists(found):
            _share_cue(run)
        return [s for s in found if s.cue or s.marked or s.namespace or not is_plain(s.name)]

    def sight(self, start: int, end: int) -> Sighting | None:
        text = self._text
        following = text[end : end + 2]
        if following[1:].isalnum() and following[0] in ".:@" and following.isascii():
            return None
        back = text[start - 1 : start - _LOOK_BACK if start >= _LOOK_BACK else None : -1] if start else ""
        sighting = Sighting(start, end, text[start:end], "name")
        if back[:1] == ":" and (prefix := _NAMESPACE_BACK.match(back)):
            sighting.namespace, sighting.form = prefix[1][::-1], "namespaced"
            back = back[prefix.end() :]
        elif back.startswith("-tnega@"):
            back = back[len("agent-") :]
        sign, earlier = back[:1], back[1:2]
        attached = earlier.isascii() and (earlier.isalnum() or earlier in ("_", "-"))
        if sign in self._cues.sigils and not attached and earlier not in (".", "/", "}", "<", "~"):
            if following[:1] == "/" or (sign == "$" and not sighting.name.islower()):
                return None
            sighting.form, sighting.kinds = _SIGIL_FORMS.get(sign, "sigil"), self._cues.sigils[sign]
            sighting.cue, sighting.evidence = "call", f"it is called with {sign}"
            back = back[1:]
        elif sign in (".", "@", "#", "<", "{", "\\") and (sign != "." or earlier != "."):
            return None
        if sighting.namespace in self._words.strong:  # /skill:name
            sighting.kinds, sighting.cue = self._words.strong[sighting.namespace], "call"
            sighting.evidence, sighting.namespace = f"it is called with {sighting.namespace}:", ""
        self._read_words(sighting, back)
        return sighting

    def _read_words(self, sighting: Sighting, back: str) -> None:
        before, after = _BEFORE_BACK.match(back), _AFTER.match(self._text, sighting.end)
        assert before and after  # every part of both is optional
        opening, link, previous = before[1], before[2].strip(_MARKS), before[3][::-1].lower()
        if opening and after[1] and opening[0] != "[":
            sighting.marked = True
            if sighting.form == "name":
                sighting.form = _FORMS[opening[0]]
        words, plain = self._words, is_plain(sighting.name) and not sighting.namespace
        next_word = (after[3] or "").lower() if bool(after[2]) == bool(after[4]) or after[4] else ""
        known = words.kinds if sighting.marked or not plain else words.strong
        earlier = (before[4] or "")[::-1].lower()
        if next_word in known:
            self._by_word(sighting, next_word)
            if not sighting.marked and (plain or " " in sighting.name):
                if previous in words.indefinite or (plain and next_word.endswith("s")):
                    sighting.doubt = f"any {sighting.name} {next_word.removesuffix('s')} may be meant"
                elif plain and not (previous == "the" or previous in words.verbs or opening):
                    sighting.doubt = "it may be an ordinary word"
        elif previous in known and self._is_introduced(sighting, link, next_word, plain):
            self._by_word(sighting, previous)
        elif not sighting.cue:
            verb = earlier if previous == "the" else previous
            phrase = f"{earlier} {previous}"
            if next_word in words.other_things and not after[2]:
                sighting.doubt = f"it names a {next_word.removesuffix('s')}"
            elif plain and not sighting.marked and not back.lstrip(" ")[:1] in ("|", "-", "*", ">"):
                return
            elif not self._by_section(sighting) and (sighting.marked or not plain):
                if link != "=" and (verb in words.verbs or phrase in words.verbs):
                    said = phrase if phrase in words.verbs else verb
                    sighting.cue, sighting.evidence = "verb", f"it follows “{said}”"
                self._find_doubt(sighting, link, previous, after)
        sighting.in_code = sighting.start in self._markup.code

    def _is_introduced(self, sighting: Sighting, link: str, next_word: str, plain: bool) -> bool:
        """After the word "skill": a plain word needs marks, or a colon and nothing more of a sentence."""
        return not plain or sighting.marked or (bool(link) and not next_word and sighting.name.islower())

    def _by_word(self, sighting: Sighting, word: str) -> None:
        kinds = self._words.kinds[word]
        if sighting.cue == "call":
            sighting.kinds = kinds if kinds[0] in sighting.kinds else sighting.kinds
            return
        sighting.kinds, sighting.cue, sighting.evidence = kinds, "word", f"the word “{word}” stands beside it"
        if sighting.form == "name":
            sighting.form = "phrase"

    def _by_section(self, sighting: Sighting) -> bool:
        """Take the cue from a table's column, a `<skills>` block, or the heading over a list."""
        markup, start = self._markup, sighting.start
        if start in markup.catalogue and self._text[start - 1] in '>`"*' + " " * (
            not is_plain(sighting.name)
        ):
            sighting.cue, sighting.evidence, sighting.in_catalogue = "section", "a catalogue lists it", True
            return True
        title = markup.column(start)
        if title is not None:
            line = markup.line_start(start)
            lead = self._text[line:start].rstrip(_MARKS + " ")[-1:]
            alone = lead in ("|", "", ",") and _ITEM_END.match(self._text, sighting.end)
            if not alone and not sighting.marked:
                return False
            where = "column"
        elif _ITEM_LEAD.fullmatch(self._text, markup.line_start(start), start):
            if not _ITEM_END.match(self._text, sighting.end):
                return False
            title, where = markup.heading(start), "section"
        else:
            return False
        kinds = self._words.kinds_in(title)
        if not kinds or (where == "section" and not sighting.name.islower() and is_plain(sighting.name)):
            return False
        sighting.kinds, sighting.cue = kinds, "section"
        sighting.evidence = f"it is listed in the {where} “{title.strip(' *`')[:40].strip()}”"
        return True

    def _find_doubt(self, sighting: Sighting, link: str, previous: str, after: re.Match[str]) -> None:
        text, name = self._text, sighting.name
        next_word = "" if after[1] or after[2] else after[3] or ""
        if (
            link == "="
            or text[sighting.end : sighting.end + 1] in ("=", "(")
            or (
                link
                and previous in self._words.rules.keys.descriptive
                and previous != "name"
                and not sighting.cue
            )
        ):
            sighting.doubt = "it stands as a value or a setting"
        elif sighting.marked or sighting.namespace:
            return
        elif " " in name:
            if text[self._markup.line_start(sighting.start)] == "#" or next_word[:1].isupper():
                sighting.doubt = "it may be a part of a title"
        elif name.count("-") == 1 and next_word.islower() and next_word not in self._words.joining:
            sighting.doubt = ADJECTIVE
        elif self._markup.prose and self._markup.in_backticks(sighting.start):
            sighting.form = "argument"

    def _lists(self, found: list[Sighting]) -> Iterator[list[Sighting]]:
        """Each run of names with only commas, arrows or "and" between them."""
        run: list[Sighting] = []
        for first, second in pairwise(found):
            begins = second.start - len(second.namespace) - bool(second.namespace)
            if begins - first.end < _LOOK_BACK and _LIST_GAP.fullmatch(self._text, first.end, begins):
                run = run or [first]
                run.append(second)
            elif run:
                yield run
                run = []
        if run:
            yield run


ADJECTIVE = "it may be an ordinary adjective"


def _share_cue(run: list[Sighting]) -> None:
    """In "the a, b and c skills" the word speaks for all three; a name among other names is one too."""
    told = next((s for s in (run[-1], run[0]) if s.cue in ("word", "section", "verb")), None)
    distinct = sum(not is_plain(s.name) and s.name.islower() for s in run)
    for sighting in run:
        bare_word = is_plain(sighting.name) and not sighting.marked
        if told and (not bare_word or (told.cue != "verb" and (distinct or not told.doubt))):
            if CUE_STRENGTH[sighting.cue] < CUE_STRENGTH[told.cue]:
                sighting.cue, sighting.evidence, sighting.kinds = told.cue, told.evidence, told.kinds
        elif not sighting.cue and distinct > (not is_plain(sighting.name)) + bare_word:
            sighting.cue, sighting.evidence = "listed", "it is listed among other assets"
        if sighting.cue and sighting.doubt == ADJECTIVE:
            sighting.doubt = ""
