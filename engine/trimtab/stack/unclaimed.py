"""Files that are assets only if an asset names them: a host folder's other pages, and stray templates."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from trimtab.stack.discovery import OTHER_PROMPT, AssetLayout
from trimtab.stack.model import Asset, Reference, Stack
from trimtab.words import listing

_FOLDERS_NAMED = 8


def without_unclaimed(
    assets: dict[str, Asset], references: list[Reference], layout: AssetLayout, earlier: Stack | None
) -> tuple[dict[str, Asset], list[Reference]]:
    """The assets and references that remain. What a file that is no asset refers to becomes a mention."""
    # One that a diff only stops naming has not been removed.
    unclaimed = layout.tentative - (earlier.by_id.keys() if earlier else set())
    claims = [r for r in references if r.target in unclaimed and _is_claim(r, assets)] if unclaimed else []
    while claimed := {r.target for r in claims if r.target in unclaimed and r.source not in unclaimed}:
        unclaimed -= claimed
    if not unclaimed:
        return assets, references
    kept = {asset_id: asset for asset_id, asset in assets.items() if asset_id not in unclaimed}
    return kept, list(_remaining(references, unclaimed))


def _is_claim(reference: Reference, assets: Mapping[str, Asset]) -> bool:
    source = assets.get(reference.source)
    if source is None or reference.certainty != "certain":
        return False
    # Instructions describe the application too, with its templates.
    return assets[reference.target].kind != "template" or source.kind not in ("instructions", "registry")


def _remaining(references: Sequence[Reference], unclaimed: set[str]) -> Iterator[Reference]:
    for reference in references:
        if reference.target in unclaimed:
            continue
        if reference.source not in unclaimed:
            yield reference
        elif reference.certainty == "certain" or reference.former:
            target = reference.target or reference.former
            yield replace(reference, source="", target=target, certainty="mention")


def other_prompts_note(layout: AssetLayout) -> list[str]:
    """One note that names each folder with such pages once."""
    folders = set()
    for asset in layout.assets.values():
        if asset.format == OTHER_PROMPT:
            below = asset.folder.removeprefix(asset.tree).strip("/").partition("/")[0]
            folders.add(posixpath.join(asset.tree, below, "") or "./")
    if not folders:
        return []
    where = listing(sorted(folders), most=_FOLDERS_NAMED)
    return [f"Pages in {where} are no known kind of asset; they were read for references."]
