"""In a collection of unrelated assets, sharing a folder does not make a weak match certain."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.formats import Formats, are_kin
from trimtab.stack.model import Asset, Reference

_REASON = "it is a weak match, in a collection whose assets seldom refer to each other"


def doubted_in_collections(
    references: list[Reference], assets: Mapping[str, Asset], formats: Formats, rules: ScanRules
) -> list[Reference]:
    """The references, with the weak ones into a collection made possible."""
    sizes = Counter(formats.home(asset.tree) for asset in assets.values())
    if max(sizes.values(), default=0) < rules.collection_assets:
        return references
    firm = {(r.source, r.target) for r in references if r.certainty == "certain" and not r.weak}
    needed = {target for source, target in firm if source != target and assets[source].kind != "registry"}
    linked = Counter(formats.home(assets[target].tree) for target in needed)
    collections = {
        home
        for home, size in sizes.items()
        if size >= rules.collection_assets and linked[home] < rules.collection_share * size
    }

    def is_doubtful(each: Reference) -> bool:
        if not each.weak or each.certainty != "certain" or (each.source, each.target) in firm:
            return False
        source, target = assets[each.source], assets[each.target]
        return formats.home(target.tree) in collections and not are_kin(source.stem, target.stem)

    return [
        replace(each, certainty="possible", reason=_REASON, warning="") if is_doubtful(each) else each
        for each in references
    ]
