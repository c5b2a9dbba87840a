"""Tokens that left an asset while a dependent still quotes them: an interface that nobody declared."""

import re
from collections.abc import Iterator

from trimtab.change.diffs.pairing import Pair
from trimtab.change.diffs.versions import Version
from trimtab.stack.text import decode, valid

_TERM = r"[\w/.$@-]*\w"
_QUOTED = re.compile(rf"""`({_TERM}):?`|"({_TERM})"|“({_TERM})”|(?<![\w-])(--\w[\w-]*)""")


def quoted_losses(pair: Pair, before: Version, after: Version) -> Iterator[tuple[str, str]]:
    """Each such token, with the name of the first dependent that quotes it."""
    if not (pair.old and pair.new and pair.old.dependents):
        return
    changed = [
        (old, new) for old, new in pair.files() if old and before.digest(old) != after.digest(new or "")
    ]
    lost = {term for old, _ in changed for term in _terms(before, old)}
    lost -= {term for _, new in changed if new for term in _terms(after, new)}
    lost -= {name for asset in before.stack.assets for name in asset.names}
    for dependent in pair.old.dependents if lost else ():
        if dependent in after.stack.by_id:
            quoted = {"".join(groups) for groups in _QUOTED.findall(_text(after, dependent))}
            for term in sorted(lost & quoted):
                lost.remove(term)
                yield term, after.stack.by_id[dependent].name


def _text(side: Version, path: str) -> str:
    return valid(decode(side.read(path)))


def _terms(side: Version, path: str) -> list[str]:
    return re.findall(r"[\w/.$@-]+", re.sub(r"[./-]+(?![\w./-])", "", _text(side, path)))
