"""Names in a series, such as "the a, b and c skills", are judged by each other."""

import re
from collections.abc import Iterator

from trimtab.stack.sightings.sighting import A_CLASS, ADJECTIVE, AMONG_STRANGERS, Sighting, is_plain

_SEPARATOR = r"[`*\"']*+(?: ?\([^()\n]{0,60}\))?(?:,? (?:and|or|then|&|\+|→|->|/) |, |/)[`*\"'/$@]*+"
_GAP = re.compile(rf"{_SEPARATOR}(?:(?:(?<=`)[\w:-]++|\w++-[\w-]++){_SEPARATOR})*")
_MARKED_ITEMS = re.compile(r"(?:[`\"'] ?, ?[`\"'][^`\"'\n]{1,40})*")
_WIDEST_GAP = 80
_STRANGERS = 2
_TELLING = ("word", "section", "verb")


def share_cues(found: list[Sighting], text: str) -> None:
    """Let a cue at either end of a series speak for all of it, and doubt a name alone among other words."""
    for series in _series(found, text):
        if len(series) > 1:
            _share(series)
        elif _is_unsure(series[0]) and _strangers(series[0], text) >= _STRANGERS:
            series[0].doubt = AMONG_STRANGERS


def _series(found: list[Sighting], text: str) -> Iterator[list[Sighting]]:
    series: list[Sighting] = []
    for sighting in found:
        if series:
            gap = series[-1].end, sighting.start - len(sighting.namespace) - bool(sighting.namespace)
            if gap[1] - gap[0] > _WIDEST_GAP or not _GAP.fullmatch(text, *gap):
                yield series
                series = []
        series.append(sighting)
    if series:
        yield series


def _is_unsure(sighting: Sighting) -> bool:
    plain_slash = sighting.form == "slash" and not sighting.namespace and is_plain(sighting.name)
    return sighting.marked and (not sighting.cue or plain_slash)


def _strangers(sighting: Sighting, text: str) -> int:
    around = (
        text[sighting.end : sighting.end + 2 * _WIDEST_GAP],
        text[max(0, sighting.start - 2 * _WIDEST_GAP) : sighting.start].removesuffix("/")[::-1],
    )
    return sum(items[0].count(",") for side in around if (items := _MARKED_ITEMS.match(side)))


def _share(series: list[Sighting]) -> None:
    told = next((each for each in (series[-1], series[0]) if each.cue in _TELLING), None)
    distinct = sum(not is_plain(each.name) and each.name.islower() for each in series)
    proper = distinct or all(each.name[0].isupper() for each in series)
    for sighting in series:
        plain = is_plain(sighting.name)
        bare = plain and not sighting.marked
        if told and (not bare or (told.cue != "verb" and (proper or not told.doubt))):
            if not sighting.cue or (sighting.cue == "verb" and told.kinds):
                sighting.cue, sighting.evidence, sighting.kinds = told.cue, told.evidence, told.kinds
        elif not sighting.cue and distinct > (not plain) + bare:
            sighting.cue, sighting.evidence = "listed", "it is listed among other assets"
        if sighting.cue and (sighting.doubt == ADJECTIVE or (sighting.doubt == A_CLASS and proper)):
            sighting.doubt = ""
