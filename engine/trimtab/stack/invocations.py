"""Find what is plainly an invocation, whether or not anything has that name."""

import re
from collections.abc import Iterator

from trimtab.rules.schema.stack import Kind
from trimtab.stack.markup import Markup
from trimtab.stack.prose import ProseReader
from trimtab.stack.sighting import Sighting
from trimtab.stack.wordlists import Wordlists, any_of

NAME = r"[A-Za-z0-9][\w-]*+"
_QUALIFIED = re.compile(rf"(?:({NAME}(?::{NAME})*?)::?)?({NAME})")
_ARGUMENT = re.compile(rf"[ \t]*[\"'`]?({NAME}(?:::?{NAME})*)[\"'`]?[ \t]*(,|\))")
_VALUE = re.compile(rf"[`*\"'\\]*[ \t]*[:=][ \t*]*\\?([`\"']?)({NAME}(?:::?{NAME})*)(?![.(\[/{{<$])")
# Each of these begins with a fixed character, which the engine finds at the speed of a plain search.
_NAMESPACED = re.compile(r":(?<=[a-z0-9:]:)([a-z][\w-]*+)(?![:/(=<{*\[]|\.\w)")
_SLASH = re.compile(r"/(?<=[ `]/)([a-z][a-z0-9-]*+)(?![\w:/(=<{*\[]|\.\w)")
_AT_AGENT = re.compile(rf"@agent-({NAME})(?!:)")
_SENTENCE = 160


def qualified(text: str, start: int, form: str) -> Sighting:
    """A sighting of `name` or `plugin:name`, given as a whole."""
    match = _QUALIFIED.fullmatch(text)
    namespace, name = (match[1] or "", match[2]) if match else ("", text)
    end = start + len(text)
    return Sighting(end - len(name), end, name, form, namespace=namespace)


class Invocations:
    def __init__(self, words: Wordlists) -> None:
        self._words, self._cues = words, words.rules.cues
        kinds = any_of(self._cues.kinds)
        self._phrases = [re.compile(rf"{mark} (?i:{kinds})\b(?!-)") for mark in ("`", r"\*\*")]
        self._marked_back = re.compile(
            r"(?:\**`|\*\*)([\w -]{2,64}?)(?:::?[\w-]+)?[/$@]?(?:`\**|\*\*) eht\b", re.I
        )

    def calls(self, text: str, start: int, end: int) -> Iterator[Sighting]:
        """The arguments of `Agent(a, b)` and the like."""
        for call, kinds in self._cues.calls.items():
            for position in _after_each(text, f"{call}(", start, end):
                while argument := _ARGUMENT.match(text, position, end):
                    yield _called(
                        argument[1], argument.start(1), "call", kinds, f"it is an argument of {call}()"
                    )
                    position = argument.end() if argument[2] == "," else end

    def find(self, markup: Markup, prose: ProseReader) -> Iterator[Sighting]:
        text = markup.text
        for key, kinds in self._cues.arguments.items():
            for position in _after_each(text, key, 0, len(text)):
                if (value := _VALUE.match(text, position)) and (value[1] or markup.prose):
                    sighting = _called(value[2], value.start(2), key, kinds, f"it is the value of {key}")
                    sighting.in_code = position in markup.code
                    sighting.must_exist = markup.prose and self.is_meant(markup, sighting)
                    yield sighting
        for sighting in self.calls(text, 0, len(text)):
            sighting.in_code = sighting.start in markup.code
            yield sighting
        for match in _AT_AGENT.finditer(text):
            if found := prose.sight(*match.span(1)):
                yield found
        for match in _NAMESPACED.finditer(text) if markup.prose else ():
            if (found := prose.sight(*match.span(1))) and found.namespace:
                found.must_exist = self.is_meant(markup, found)
                yield found
        if markup.prose:
            yield from self._in_sentences(markup, prose)

    def _in_sentences(self, markup: Markup, prose: ProseReader) -> Iterator[Sighting]:
        """ "The `name` skill" and "run /name", outside code."""
        text = markup.text
        spans = []
        for pattern in self._phrases:
            for phrase in pattern.finditer(text):
                end = phrase.start() + phrase[0].index(" ")
                if name := self._marked_back.match(text[max(0, end - _SENTENCE) : end][::-1]):
                    spans.append((end - name.end(1), end - name.start(1)))
        for slash in _SLASH.finditer(text):
            words = text[max(0, slash.start() - 12) : slash.start()].lower().rstrip("`* ").split()
            if words and words[-1] in self._cues.slash_verbs:
                spans.append(slash.span(1))
        for start, end in spans:
            if start not in markup.code and (found := prose.sight(start, end)):
                found.must_exist = self.is_meant(markup, found)
                yield found

    def is_meant(self, markup: Markup, sighting: Sighting) -> bool:
        """Whether it is neither a placeholder nor given as an example or as optional."""
        text, start, end = markup.text, sighting.start, sighting.end
        before = text[max(markup.line_start(start), start - _SENTENCE) : start].rpartition(". ")
        lead = before[2] if not before[0].endswith("e.g") else "e.g."
        after = text[end : min(markup.line_end(end), end + _SENTENCE)].partition(". ")[0]
        return not (
            sighting.name.endswith(("-", "_"))
            or self._words.is_placeholder(sighting.name)
            or self._words.is_hedged(lead, after)
        )


def _called(text: str, start: int, form: str, kinds: tuple[Kind, ...], evidence: str) -> Sighting:
    sighting = qualified(text, start, form)
    sighting.cue, sighting.kinds, sighting.evidence = "call", kinds, evidence
    return sighting


def _after_each(text: str, word: str, start: int, end: int) -> Iterator[int]:
    position = text.find(word, start, end)
    while position >= 0:
        if not text[position - 1 : position].isalnum():
            yield position + len(word)
        position = text.find(word, position + 1, end)
