"""Tokens that left an asset while a dependent still quotes them: an interface that nobody declared."""

import re
from collections.abc import Iterator

from trimtab.checks.changes.asset_pairs import AssetPair
from trimtab.checks.changes.versions import Version

_TERM = r"[\w/.$@-]*\w"
_QUOTED = re.compile(rf"""`({_TERM}):?`|"({_TERM})"|“({_TERM})”|(?<![\w-])(--\w[\w-]*)""")
_RUN = re.compile(r"[\w/.$@-]+")


def quoted_losses(pair: AssetPair, before: Version, after: Version) -> Iterator[tuple[list[str], str]]:
    """Such tokens, under the name of the first dependent that quotes them."""
    if not (pair.old and pair.new and pair.old.dependents):
        return
    lost: set[str] = set()
    for old, new in pair.files():
        if old and old in before.stack.digests and before.digest(old) != after.digest(new or old):
            # A plain word is a coincidence, unless the main file itself quoted it.
            text = before.text(old)
            own = _quoted(text) if old == pair.old.id else set()
            lost |= {term for term in _terms(text) if term in own or not _is_plain(term)}
    for file in pair.new.files:
        lost -= _terms(after.text(file)) if lost and file in after.stack.digests else set()
    lost -= {name for asset in before.stack.assets for name in asset.names} if lost else set()
    for dependent in filter(None, map(after.stack.by_id.get, pair.old.dependents if lost else ())):
        body = (
            "" if dependent.id.endswith(".json") else after.text(dependent.id)[dependent.front_matter.body :]
        )
        if quoted := lost & _quoted(body):
            lost -= quoted
            yield sorted(quoted), dependent.name


def _is_plain(term: str) -> bool:
    return term.isalpha() and term[1:].islower()


def _quoted(text: str) -> set[str]:
    return {"".join(groups) for groups in _QUOTED.findall(text)}


def _terms(text: str) -> set[str]:
    return {run.rstrip("./-") for run in set(_RUN.findall(text))}
