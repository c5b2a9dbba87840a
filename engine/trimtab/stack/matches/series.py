"""Names in a series, such as "the a, b and c skills", are judged by each other."""

import re
from collections.abc import Iterator

from trimtab.stack.matches.match import A_CLASS, ADJECTIVE, AMONG_STRANGERS, Match, is_plain

# Signs part a series in any language, and so does a short word in another script than the names'.
_JOINT = r",? (?:and|or|then) |, | ?(?:[/、，／・·&+＋→⇒↔]|-?->|=>|[^\W\x00-\u024f]{1,3}) ?"
_SEPARATOR = rf"[`*\"']*+(?: ?[(（][^()（）\n]{{0,60}}[)）])?(?:{_JOINT})[`*\"'/$@]*+"
_GAP = re.compile(
    rf"{_SEPARATOR}(?:(?:(?<=`)[\w:-]++|(?a:\w++-[\w-]++)|[A-Z]\w++(?: [A-Z]\w++)?){_SEPARATOR})*"
)
_MARKED_ITEMS = re.compile(r"(?:[`\"'] ?, ?[`\"'][^`\"'\n]{1,40})*")
_WIDEST_GAP = 80
_STRANGERS = 2
_TELLING = ("word", "section", "verb")


def share_cues(found: list[Match], text: str) -> None:
    """Let a cue at either end of a series speak for all of it, and doubt a name alone among other words."""
    for series in _series(found, text):
        if len(series) > 1:
            _share(series)
        elif _is_unsure(series[0]) and _strangers(series[0], text) >= _STRANGERS:
            series[0].doubt = AMONG_STRANGERS


def _series(found: list[Match], text: str) -> Iterator[list[Match]]:
    series: list[Match] = []
    for match in found:
        if series:
            gap = series[-1].end, match.start - len(match.namespace) - bool(match.namespace)
            if gap[1] - gap[0] > _WIDEST_GAP or not _GAP.fullmatch(text, *gap):
                yield series
                series = []
        series.append(match)
    if series:
        yield series


def _is_unsure(match: Match) -> bool:
    plain_slash = match.form == "slash" and not match.namespace and is_plain(match.name)
    return match.marked and (not match.cue or plain_slash)


def _strangers(match: Match, text: str) -> int:
    around = (
        text[match.end : match.end + 2 * _WIDEST_GAP],
        text[max(0, match.start - 2 * _WIDEST_GAP) : match.start].removesuffix("/")[::-1],
    )
    return sum(items[0].count(",") for side in around if (items := _MARKED_ITEMS.match(side)))


def _share(series: list[Match]) -> None:
    told = next((match for match in (series[-1], series[0]) if match.cue in _TELLING), None)
    distinct = sum(not is_plain(match.name) and match.name.islower() for match in series)
    proper = distinct or all(match.name[0].isupper() for match in series)
    for match in series:
        match.series = series[-1].end
        plain = is_plain(match.name)
        bare = plain and not match.marked
        if told and (not bare or (told.cue != "verb" and (proper or not told.doubt))):
            if not match.cue or (match.cue == "verb" and told.kinds):
                match.cue, match.evidence, match.kinds = told.cue, told.evidence, told.kinds
        elif not match.cue and distinct > (not plain) + bare:
            match.cue, match.evidence = "listed", "it is listed among other assets"
        if match.cue and (match.doubt == ADJECTIVE or (match.doubt == A_CLASS and proper)):
            match.doubt = ""
