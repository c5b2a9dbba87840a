"""The finder of a diff that takes a host's listing over its budget, or further over."""

from collections.abc import Iterator

from trimtab.checks.diff import Diff
from trimtab.checks.rules.findings import RuleFinding, TakeBack
from trimtab.stack.health.descriptions import description_line
from trimtab.stack.health.listings import Listing
from trimtab.words import listing as listed

_NAMES_SHOWN = 3


def context_growth(diff: Diff) -> Iterator[RuleFinding]:
    after = diff.listings_after
    for scope, now in zip(after.scopes, after.listings, strict=True):
        if not now.over:
            continue
        was = _earlier(now, diff)
        characters = was.characters if was else 0
        if was and was.over and now.characters - characters < diff.rules.check.context_growth * now.budget:
            continue
        sizes = {entry.asset: entry.characters for entry in was.largest} if was else {}
        sizes |= {c.pair.file: sizes.get(c.id, 0) for c in diff.changes if c.pair.moved}
        growth = {entry: entry.characters - sizes.get(entry.asset, 0) for entry in now.largest}
        grown = sorted((entry for entry in growth if growth[entry] > 0), key=lambda entry: -growth[entry])
        ids = {entry.asset for entry in grown}
        changes = [change for change in diff.changes if change.pair.file in ids]
        settings = [
            file for file in scope.settings.files if diff.before.digest(file) != diff.after.digest(file)
        ]
        # A plan's new name stands beside the old one only until its last session.
        if not settings and changes and all(c.step and c.step.action != "change" for c in changes):
            continue
        size = "has" if characters == now.characters else f"goes from {characters:,} to"
        budget = f"goes from {was.budget:,} to" if was and was.budget != now.budget else "is"
        message = (
            f"the listing of {now.label} {size} {now.characters:,} characters, and its "
            f"budget {budget} {now.budget:,}: {diff.rules.health.listings[now.host].past_it}"
        )
        if grown:
            most = [f"{entry.name} (+{growth[entry]:,})" for entry in grown]
            message += f". It grows by {listed(most, most=_NAMES_SHOWN)}"
        sides = (side for change in changes for side in (change.pair.old, change.pair.new) if side)
        files = {
            file
            for side in sides
            for file in side.files
            if diff.before.digest(file) != diff.after.digest(file)
        }
        asset = diff.after.stack.by_id[(grown or now.largest)[0].asset]
        place = (asset.id, description_line(asset, diff.after.tree))
        if settings and not changes:
            place = (settings[0], 1)
        fix = TakeBack(tuple(sorted({*files, *settings})) or asset.links or (asset.id,))
        yield RuleFinding(asset.id if changes else "", place, message, fix=fix)


def _earlier(now: Listing, diff: Diff) -> Listing | None:
    """The same listing at the base, also where its plugin has moved."""
    same_host = [listing for listing in diff.listings_before.listings if listing.host == now.host]
    former = {diff.predecessors.get(entry.asset) for entry in now.largest}
    gone = {listing.key for listing in same_host} - {listing.key for listing in diff.listings_after.listings}
    moved = (was for was in same_host if was.key in gone and any(e.asset in former for e in was.largest))
    return next((listing for listing in same_host if listing.key == now.key), None) or next(moved, None)
