"""Find what is plainly an invocation, whether or not anything has that name."""

import re
from collections.abc import Iterator, Mapping

from trimtab.rules.schema.stack import Kind
from trimtab.stack.matches.letters import LATIN
from trimtab.stack.matches.markup import Markup
from trimtab.stack.matches.match import LONGEST, Match, is_plain, qualified
from trimtab.stack.matches.prose import ProseReader
from trimtab.stack.matches.wordlists import Wordlists, any_of

_NAME = rf"[A-Za-z0-9][{LATIN}-]*+"
_FULL_NAME = rf"{_NAME}(?:::?{_NAME})*+"
_SLUG = re.compile(_NAME)
_ARGUMENT = re.compile(rf"[ \t]*[\"'`]?({_FULL_NAME}(?: [A-Z]\w*)*)[\"'`]?[ \t]*(,|\))")
_VALUE = re.compile(
    rf"[`*\"'\\]*[ \t]*[:=：][ \t*]*\\?"
    rf"(?:[`\"']({_FULL_NAME}(?: {_NAME})*)\\?[`\"']|({_FULL_NAME})(?![(\[/{{<$]|\.\w))"
)
# Each of these begins with a fixed character, which the engine finds at the speed of a plain search.
_NAMESPACED = re.compile(rf":(?<=[a-z0-9:]:)([a-z][{LATIN}-]*+)(?![:/(=<{{*\[]|\.\w)")
_SLASH = re.compile(rf"/(?<=[ `]/)([a-z][a-z0-9-]*+)(?![{LATIN}:/(=<{{*\[]|\.\w)")
_DOLLAR = re.compile(r"\$(?<=[ `]\$)([a-z][a-z0-9]*+(?:-[a-z0-9]++)+)(?![\w:/(=.-]\S)")
_MORE_WORDS = re.compile(r" (?!to |and |for |with )[a-z]")
_OPENS_A_CALL = re.compile(r"\((?<=\S\()")
_AT_AGENT = re.compile(rf"@agent-({_NAME})(?!:)")
# Matched on the reversed text: a marked-up or a hyphenated name, then the two words before it.
_PHRASE_BACK = re.compile(
    r"(?:(?:\**`|\*\*)(?P<marked>[\w -]{2,64}?)(?:::?[\w-]+)?[/$@]?(?:`\**|\*\*)"
    r"|(?P<bare>[a-z0-9]+(?:-[a-z0-9]+)+))"
    r"\s+(?P<previous>[A-Za-z]+)(?: (?P<earlier>[A-Za-z]+))?"
)
_LOOK_BACK = 120


class Invocations:
    def __init__(self, words: Wordlists) -> None:
        self._words, self._cues = words, words.rules.cues
        # One pattern for each ending, such as "agent", as a choice of words would be tried at every space.
        kinds = self._cues.kinds
        endings = {min(filter(word.endswith, kinds), key=len) for word in kinds}
        self._kind_endings = [re.compile(rf"{re.escape(ending)}(?![\w-])") for ending in sorted(endings)]
        origins, collections = any_of(self._cues.origins), any_of(self._cues.collections)
        self._elsewhere = re.compile(rf" \S+ \(?(?:(?:{origins}) (?:the )?`{_NAME}`|(?:{collections})\b)")
        self._plugin_words = [
            f"` {word}" for word, meant in self._cues.weak_kinds.items() if meant == ("registry",)
        ]
        self._slash_verb = re.compile(rf"(?i:\b(?:{any_of(self._cues.slash_verbs)})) [`*]*\Z")

    def calls(self, text: str, start: int, end: int) -> Iterator[Match]:
        """The arguments of `Agent(a, b)` and the like."""
        for call, kinds in self._cues.calls.items():
            for position in _after_each(text, f"{call}(", start, end):
                while argument := _ARGUMENT.match(text, position, min(end, position + LONGEST)):
                    yield _called(argument, 1, "call", kinds, f"it is an argument of {call}()")
                    position = argument.end() if argument[2] == "," else end

    def find(self, markup: Markup, prose: ProseReader, seen: Mapping[int, Match]) -> Iterator[Match]:
        """`seen` has the known names by where they end, so that none is read twice."""
        text = markup.text
        for key, kinds in self._cues.arguments.items():
            for position in _after_each(text, key, 0, len(text)):
                if (value := _VALUE.match(text, position, position + LONGEST)) and (value[1] or markup.prose):
                    name_match = _called(value, value.lastindex or 1, key, kinds, f"it is the value of {key}")
                    # In "subagent_type: the selected role", a sentence follows the key, not a value.
                    is_prose = value[2] and (
                        value[2] == "the" or (is_plain(value[2]) and _MORE_WORDS.match(text, value.end()))
                    )
                    name_match.in_code = position in markup.code
                    name_match.must_exist = markup.prose and not is_prose
                    yield name_match
        for name_match in self.calls(text, 0, len(text)) if _OPENS_A_CALL.search(text) else ():
            name_match.in_code = name_match.start in markup.code
            name_match.must_exist = not name_match.in_code and "-" in name_match.name
            yield name_match
        spans = [match.span(1) for match in _AT_AGENT.finditer(text)] if "@" in text else []
        if markup.prose:
            spans += self._in_sentences(text)
            yield from (plugin for plugin in self._plugins(markup) if plugin.end not in seen)
            for match in _NAMESPACED.finditer(text):
                found = seen.get(match.end(1)) or prose.search(*match.span(1))
                if found and (found.namespace or found.form == "slash"):
                    found.must_exist = bool(found.namespace) or not found.in_code
                    yield found
        for start, end in spans:
            if found := seen.get(end) or prose.search(start, end):
                found.must_exist |= not found.in_code and found.cue in ("call", "word")
                yield found

    def _plugins(self, markup: Markup) -> Iterator[Match]:
        """The name in "the `name` plugin", if a slash on its line shows it to be a host's and no linter's."""
        text = markup.text
        for word in self._plugin_words:
            end = text.find(word)
            while end >= 0:
                line = markup.line_start(end), markup.line_end(end)
                start = text.rfind("`", line[0], end) + 1
                if start and _SLUG.fullmatch(text, start, end) and _SLASH.search(text, *line):
                    yield Match(start, end, text[start:end], "backticks", kinds=("registry",))
                end = text.find(word, end + 1)

    def _before_kind_words(self, text: str) -> Iterator[int]:
        for found in (match for ending in self._kind_endings for match in ending.finditer(text)):
            space = text.rfind(" ", max(0, found.start() - _LOOK_BACK), found.start())
            if space >= 0 and text[space + 1 : found.end()] in self._cues.kinds:
                yield space

    def _in_sentences(self, text: str) -> Iterator[tuple[int, int]]:
        """The names in "the `name` skill", "use the some-name skill", "run /name" and "run $some-name"."""
        for end in self._before_kind_words(text):
            if phrase := _PHRASE_BACK.match(text[max(0, end - _LOOK_BACK) : end][::-1]):
                previous, earlier = phrase["previous"][::-1].lower(), (phrase["earlier"] or "")[::-1].lower()
                group = "marked" if phrase["marked"] else "bare"
                verb = self._words.verb(earlier, previous)
                if phrase["marked"]:
                    introduced = previous == "the" or verb not in ("", *self._words.joining)
                else:
                    introduced = previous == "the" and verb in self._cues.phrase_verbs
                if introduced and not self._elsewhere.match(text, end):
                    yield end - phrase.end(group), end - phrase.start(group)
        for call in (*_SLASH.finditer(text), *(_DOLLAR.finditer(text) if "$" in text else ())):
            if self._slash_verb.search(text, max(0, call.start() - 20), call.start()):
                yield call.span(1)


def _called(match: re.Match[str], group: int, form: str, kinds: tuple[Kind, ...], evidence: str) -> Match:
    name_match = qualified(match[group], match.start(group), form)
    name_match.cue, name_match.kinds, name_match.evidence, name_match.exact = "call", kinds, evidence, True
    return name_match


def _after_each(text: str, word: str, start: int, end: int) -> Iterator[int]:
    position = text.find(word, start, end)
    while position >= 0:
        if not text[position - 1 : position].isalnum():
            yield position + len(word)
        position = text.find(word, position + 1, end)
