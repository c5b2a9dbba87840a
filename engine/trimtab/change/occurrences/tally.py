"""The occurrences of a plan in one sentence."""

from collections import Counter
from collections.abc import Sequence

from trimtab.change.occurrences.model import Found
from trimtab.words import count


def tally(found: Sequence[Found], rewritten: int, unreadable: int) -> str:
    """`found` is what a search of the files gives now, and `rewritten` what the plan has done so far."""
    actions = Counter(one.action for one in found)
    parts = [f"{rewritten:,} rewritten"] if rewritten or not actions["rewrite"] else []
    parts += [f"{actions['rewrite']:,} to rewrite"] if actions["rewrite"] else []
    parts += [f"{actions['ask']:,} to ask about", f"{actions['leave']:,} to leave"]
    end = "" if found else " Nothing is left."
    if unreadable:
        end = f" {count(unreadable, 'path')} could not be searched."
    return f"Occurrences: {', '.join(parts)}.{end}"
