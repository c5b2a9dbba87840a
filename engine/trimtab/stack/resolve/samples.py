"""What leads nowhere on purpose: in a dated note, in a page on writing skills, or in an output document."""

import posixpath
import re
from collections.abc import Sequence

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.discovery import FilePlace
from trimtab.stack.matches.match import Match
from trimtab.stack.resolve.support import Judged

# A folder that is filled in for each piece of work: `{feature}/plan.md`, `specs/<id>/plan.md`.
_FILLED_IN = re.compile(r"[}>\]]/|\$\w+/")
OWN_FOLDER = re.compile(r"root|skill|plugin|base", re.IGNORECASE)
_DATED = re.compile(r"\d{4}-\d\d-\d\d")


def without_samples(place: FilePlace, judged: Judged, matches: Sequence[Match], rules: ScanRules) -> Judged:
    source = place.source
    # A skill's dated plan or note says what was true then.
    is_dated = bool(source and place.file != source.id and _DATED.search(place.file, len(source.folder)))
    is_tutorial = [match.name for match in matches].count("SKILL.md") >= rules.tutorial_mentions
    kept = [
        (match, verdict)
        for match, verdict in judged
        if verdict.certainty != "dangling"
        or not (is_dated or _is_label(match) or (is_tutorial and _may_be_made_up(match)))
    ]
    return _without_outputs(kept, matches)


def _is_label(match: Match) -> bool:
    """Whether it is the text of a link, whose address is judged instead."""
    is_label = re.search(rf"\[[`*]*{re.escape(match.name)}[`*]*\]\(", match.quote)
    return match.is_path and match.form != "link" and bool(is_label)


def _may_be_made_up(match: Match) -> bool:
    return match.is_path and (not match.exact or (match.form == "link" and not match.name.startswith("../")))


def _without_outputs(judged: Judged, matches: Sequence[Match]) -> Judged:
    """Drop a missing link whose name the file also puts in such a folder, and those listed with it."""
    missing = [match for match, verdict in judged if verdict.certainty == "dangling" and match.form == "link"]
    if not missing:
        return judged
    outputs = [match for match in matches if match.is_path and _is_filled_in(match.name)]
    names = {posixpath.basename(match.name) for match in outputs}
    lines = {match.line for match in missing if posixpath.basename(match.name) in names}
    lines |= {match.line for match in outputs if match.form == "link"}
    for match in (*missing, *reversed(missing)):
        if not lines.isdisjoint((match.line - 1, match.line + 1)):
            lines.add(match.line)
    dropped = {match.start for match in missing if match.line in lines}
    return [(match, verdict) for match, verdict in judged if match.start not in dropped]


def _is_filled_in(path: str) -> bool:
    return bool(_FILLED_IN.search(path)) and not OWN_FOLDER.search(posixpath.dirname(path))
