"""Links that an asset dictates for a document that it writes, where they will lead somewhere."""

import posixpath
import re
from collections.abc import Sequence

from trimtab.stack.matches.match import Match
from trimtab.stack.resolve.support import Judged

# A folder that is filled in for each piece of work: `{feature}/plan.md`, `specs/<id>/plan.md`.
_FILLED_IN = re.compile(r"[}>\]]/|\$\w+/")
_OWN_FOLDER = re.compile(r"root|skill|plugin|base", re.IGNORECASE)


def without_outputs(judged: Judged, matches: Sequence[Match]) -> Judged:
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
    return bool(_FILLED_IN.search(path)) and not _OWN_FOLDER.search(posixpath.dirname(path))
