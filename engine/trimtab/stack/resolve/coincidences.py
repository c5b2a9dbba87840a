"""Doubts that only the whole stack can raise about a reference that looks certain in its own file."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.formats import Formats, are_kin
from trimtab.stack.matches.match import is_plain
from trimtab.stack.model import Asset, Reference

_PACKAGE = "the asset is named after a package, which may be meant instead"
_COLLECTION = "it is a weak match, in a collection whose assets seldom refer to each other"


def doubted(
    references: list[Reference], assets: Mapping[str, Asset], formats: Formats, rules: ScanRules
) -> list[Reference]:
    """The references, with those made possible that may be a coincidence after all."""
    packages = _packages(references, rules.cues.installers)
    firm = {(r.source, r.target) for r in references if r.certainty == "certain" and not _is_weak(r)}
    collected = _collected(firm, assets, formats, rules)

    def doubt(reference: Reference) -> str:
        if reference.certainty != "certain" or reference.source == reference.target:
            return ""
        if reference.target in packages and _is_bare(reference):
            return _PACKAGE
        if reference.target in collected and (reference.source, reference.target) not in firm:
            return (
                "" if are_kin(assets[reference.source].stem, assets[reference.target].stem) else _COLLECTION
            )
        return ""

    return [
        replace(reference, certainty="possible", reason=reason, warning="")
        if (reason := doubt(reference))
        else reference
        for reference in references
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
    own = (
        reference for reference in references if reference.source == reference.target and _is_bare(reference)
    )
    return {reference.target for reference in own if reference.name in installs.findall(reference.quote)}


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
