"""Scan a tree: walk it, find the assets, sight names and paths, link them, and give tiers."""

from collections.abc import Sequence

from msgspec.structs import replace

from trimtab.rules import Rules
from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache import Linked, ScanCache, Sighted
from trimtab.stack.corrections import corrected
from trimtab.stack.discovery import Layout, Place
from trimtab.stack.faults import notes_on, problems_of
from trimtab.stack.judging.coincidences import doubted
from trimtab.stack.judging.names import Names
from trimtab.stack.judging.relinking import Relinker
from trimtab.stack.model import Asset, Correction, Reference, Stack
from trimtab.stack.reading import Reader
from trimtab.stack.sightings.sighting import Role
from trimtab.stack.sightings.vocabulary import Vocabulary
from trimtab.stack.tiers import with_tiers
from trimtab.stack.trees import Tree
from trimtab.stack.walking import Progress, walk


def scan_tree(
    tree: Tree,
    rules: Rules,
    *,
    corrections: Sequence[Correction] = (),
    earlier: Stack | None = None,
    cache: ScanCache | None = None,
    progress: Progress | None = None,
) -> Stack:
    """The assets of a tree, their references and their tiers.

    With an `earlier` scan, what certainly refers to a name or a path that only it had dangles.
    `progress` gets the files done and their total, and may raise `CancelledError`.
    """
    cache, scan_rules = cache or ScanCache(), rules.scan
    cache.prepare(scan_rules)
    progress = progress or (lambda done, total: None)
    excluded = [each.target for each in corrections if each.action == "exclude"]
    listing = walk(tree, scan_rules, excluded, progress)
    reader = Reader(tree, listing, scan_rules, cache, progress)
    layout = Layout(listing, scan_rules, reader.front_matter)
    names = Names(layout, scan_rules, earlier)
    sighted = _sight(layout, Vocabulary(names.answers), reader, scan_rules)
    names.learn((place, seen.prefixed) for place, seen in sighted if place.source)

    relinker = Relinker(layout, names, scan_rules, earlier, cache)
    assets = dict(layout.assets)
    found: list[Reference] = []
    for place, seen in sighted:
        progress(len(listing.files), len(listing.files))
        linked = relinker.linked(place, reader.digests[place.file], seen)
        found += linked.references
        if place.file in assets and (seen.successors or linked.is_catalogue):
            assets[place.file] = _as_read(assets[place.file], seen, linked, layout)

    found = doubted(found, assets, layout.formats, scan_rules)
    found, rejected, stale = corrected(found, corrections, assets)
    classes = _by_class(found, assets)
    problems = problems_of(assets.values(), classes["references"], reader, scan_rules)
    skipped = sorted([*listing.skipped, *layout.skipped, *reader.skipped.values()])
    crowded = [place.file for place, seen in sighted if seen.cut_short]
    return Stack(
        assets=with_tiers(assets, classes["references"], corrections, rules),
        references=tuple(classes["references"]),
        dangling=tuple(classes["dangling"]),
        mentions=tuple(classes["mention"]),
        external=tuple(classes["external"]),
        internal=tuple(classes["internal"]),
        rejected=tuple(rejected),
        problems=tuple(problems),
        digests=dict(sorted(reader.digests.items())),
        skipped=tuple(skipped),
        notes=(*notes_on(problems, skipped, crowded), *stale),
    )


def _sight(
    layout: Layout, vocabulary: Vocabulary, reader: Reader, rules: ScanRules
) -> list[tuple[Place, Sighted]]:
    files, found = layout.listing.files, []
    for path in files if layout.assets else ():
        place = layout.place(path)
        kind = place.source.kind if place.source else None
        is_main, is_prose = path in layout.assets, path.endswith(rules.prose_endings)
        role: Role
        if kind in ("registry", "instructions"):
            role = "manifest" if kind == "registry" else "instructions"
        else:
            role = "prose" if is_main or is_prose else "program"
        keyed = is_main or role == "manifest" or (is_prose and kind is not None)
        if seen := reader.sighted(path, role, keyed, vocabulary):
            found.append((place, seen))
    return found


def _as_read(asset: Asset, seen: Sighted, linked: Linked, layout: Layout) -> Asset:
    """What only the body tells: that it is a catalogue, and which assets succeed it."""
    successors = tuple(dict.fromkeys(s for s in seen.successors if s in layout.assets and s != asset.id))
    is_registry = linked.is_catalogue and asset.kind == "instructions"
    return replace(asset, successors=successors, kind="registry" if is_registry else asset.kind)


def _by_class(references: list[Reference], assets: dict[str, Asset]) -> dict[str, list[Reference]]:
    pairs = {(asset.id, successor) for asset in assets.values() for successor in asset.successors}
    pairs |= {(successor, old) for old, successor in pairs}
    classes: dict[str, list[Reference]] = {
        n: [] for n in ("references", "internal", "mention", "dangling", "external")
    }
    for each in references:
        if each.certainty not in ("certain", "possible"):
            classes[each.certainty].append(each)
        elif each.source == each.target or (each.source, each.target) in pairs:
            classes["internal"].append(each)
        else:
            classes["references"].append(each)
    return classes
