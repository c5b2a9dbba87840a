"""Doubts that only the whole stack can raise about a reference that looks certain in its own file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.formats import Formats, are_kin
from trimtab.stack.model import Asset, Reference
from trimtab.stack.sightings.sighting import is_plain

_PACKAGE = "the asset is named after a package, which may be meant instead"
_COLLECTION = "it is a weak match, in a collection whose assets seldom refer to each other"


def doubted(
    references: list[Reference], assets: Mapping[str, Asset], formats: Formats, rules: ScanRules
) -> list[Reference]:
    """The references, with those made possible that may be a coincidence after all."""
    packages = _packages(references, rules.cues.installers)
    firm = {(r.source, r.target) for r in references if r.certainty == "certain" and not _is_weak(r)}
    collected = _collected(firm, assets, formats, rules)

    def doubt(each: Reference) -> str:
        if each.certainty != "certain" or each.source == each.target:
            return ""
        if each.target in packages and _is_bare(each):
            return _PACKAGE
        if each.target in collected and (each.source, each.target) not in firm:
            return "" if are_kin(assets[each.source].stem, assets[each.target].stem) else _COLLECTION
        return ""

    return [
        replace(each, certainty="possible", reason=reason, warning="") if (reason := doubt(each)) else each
        for each in references
    ]


def _is_bare(reference: Reference) -> bool:
    return reference.form in ("name", "argument") and reference.cue != "section"


def _is_weak(reference: Reference) -> bool:
    """Whether it is everyday words without an outright call, or a file's name in a listing."""
    if reference.origin == "path":
        return reference.form == "file" and reference.in_code
    outright = reference.cue == "call" or (reference.cue == "word" and reference.form != "phrase")
    return not (outright or reference.namespace) and (is_plain(reference.name) or " " in reference.name)


def _packages(references: list[Reference], installers: Iterable[str]) -> set[str]:
    """The assets that say how to install something of their own name."""
    commands = "|".join(map(re.escape, installers)) or "(?!)"
    installs = re.compile(rf"\b(?:{commands})(?: +-[\w-]+)* +[\"']?([\w-]+)")
    own = (each for each in references if each.source == each.target and _is_bare(each))
    return {each.target for each in own if each.name in installs.findall(each.quote)}


def _collected(
    firm: set[tuple[str, str]], assets: Mapping[str, Asset], formats: Formats, rules: ScanRules
) -> set[str]:
    """The assets of each large tree in which few have a dependent."""
    homes = {asset.id: formats.home(asset.tree) for asset in assets.values()}
    needed = {target for source, target in firm if source != target and assets[source].kind != "registry"}
    sizes, linked = Counter(homes.values()), Counter(homes[target] for target in needed)
    return {
        asset
        for asset, home in homes.items()
        if sizes[home] >= rules.collection_assets and linked[home] < rules.collection_share * sizes[home]
    }
