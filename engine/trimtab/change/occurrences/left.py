"""What was left on purpose, written down so that it does not dangle once the asset has gone."""

from collections.abc import Iterable

from trimtab.change.occurrences.model import Found
from trimtab.stack.corrections import leaving
from trimtab.stack.model import Correction, Reference


def corrections_for(left: Iterable[Found], stale: Iterable[Reference], by: str = "") -> list[Correction]:
    """A correction for each of the stale references that is one of these occurrences."""
    by_file: dict[str, list[Found]] = {}
    for found in left:
        by_file.setdefault(found.file, []).append(found)
    made = [
        leaving(reference, reason=found.reason, by=by)
        for reference in stale
        for found in by_file.get(reference.file, ())
        if reference.start <= found.start < reference.end
    ]
    # One holds for all of its quote, but a long line has a quote for each part.
    return list({(one.source, one.target, one.quote): one for one in made}.values())
