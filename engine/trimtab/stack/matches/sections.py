"""The cue that a name gets from where it is listed: a column, a label, a heading or a `<skills>` block."""

import re
from functools import lru_cache

from trimtab.stack.matches.markup import Markup
from trimtab.stack.matches.match import TITLE, Match, is_plain
from trimtab.stack.matches.wordlists import Wordlists

_BULLET = r"[ \t>]*(?:(?:[-*+•]|\d+[.)])[ \t]+(?:\[.\] )?|\[.\] )"
_ITEM_LEAD = re.compile(rf"{_BULLET}[`*\[]*")
_LABEL_LEAD = re.compile(rf"(?:{_BULLET})?[*_]*([A-Za-z][A-Za-z -]{{2,40}})[*_]*:[*_]* [`*]*")
_ITEM_END = re.compile(r"[`*\]]*[ \t]*(?:\r?$|[-–—:(,.|→：（，、。])", re.MULTILINE)
_LISTED = re.compile(rf"{_BULLET}|[ \t]|\r?$")
_LONGEST_INTRODUCTION = 80
_MARKS = "`*_\"'“”‘’[] "


class Sections:
    def __init__(self, markup: Markup, words: Wordlists) -> None:
        self._markup, self._text, self._words = markup, markup.text, words
        self._last_list = 0, ""

    def give_cue(self, match: Match) -> bool:
        """Set the match's cue, if it stands as an entry under a title that announces assets."""
        markup, text, start = self._markup, self._text, match.start
        if start in markup.catalogue and (text[start - 1] in '>`"*' or not is_plain(match.name)):
            match.cue, match.evidence, match.in_catalogue = "section", "a catalogue lists it", True
            return True
        line = markup.line_start(start)
        is_entry = _ITEM_END.match(text, match.end)
        if (title := markup.column(start)) is not None:
            is_entry = is_entry if text[line:start].rstrip(_MARKS)[-1:] in "|,，、" else None
            # A bare word after a comma is one of a cell's keywords.
            is_keyword = not match.marked and text[line:start].rstrip()[-1:] not in "|"
            match.is_entry = bool(is_entry) and not is_keyword
            if not is_entry and not match.marked:
                return False
            match.traits = _traits_of(title)
        elif is_entry and _ITEM_LEAD.fullmatch(text, line, start):
            match.is_entry = True
            title = self._introduction(line)
            match.traits = _traits_of(title or markup.heading(start))
            if is_plain(match.name) and not match.name.islower():
                # Every list has items such as "Review: ...", but an agent's name is a proper noun.
                kinds = self._words.kinds_in(title or markup.heading(start))
                if not match.marked or kinds[:1] != ("agent",):
                    return False
            verb = self._words.verb(*["", "", *title.lower().split()][-2:])
            if verb and match.marked and not self._words.kinds_in(title):
                match.cue, match.evidence = "verb", f"its list follows “{verb}”"
                return True
            title = title if self._words.kinds_in(title) else markup.heading(start)
        elif is_entry and (label := _LABEL_LEAD.fullmatch(text, line, start)):
            title = label[1]
        else:
            return False
        kinds = self._words.kinds_in(title)
        relates = match.marked and title.strip(_MARKS).lower().startswith(self._words.rules.cues.relations)
        if kinds or (relates and is_entry):
            match.kinds, match.cue = kinds, "section"
            match.evidence = f"it is listed under “{title.strip(_MARKS)[:40].strip()}”"
        return match.cue == "section"

    def _introduction(self, line: int) -> str:
        """The short line, such as "Called by:", that leads into the list that this line belongs to."""
        known_line, title = self._last_list
        floor = known_line if known_line <= line else 0
        position = line
        while position > floor:
            start = self._markup.line_start(position - 1)
            above, position = self._text[start : position - 1], start
            if not _LISTED.match(above):
                words, colon, rest = above.replace("：", ":").rpartition(":")
                is_label = colon and len(words) < _LONGEST_INTRODUCTION and not rest.strip(_MARKS + "\r")
                title = words.strip(_MARKS + "#") if is_label else ""
                break
        else:
            title = title if floor else ""
        self._last_list = line, title
        return title


@lru_cache(maxsize=1 << 10)
def _traits_of(title: str) -> tuple[str, ...]:
    words = title.strip(_MARKS + "#\r")[:_LONGEST_INTRODUCTION].lower()
    return (TITLE + words,) if words else ()
