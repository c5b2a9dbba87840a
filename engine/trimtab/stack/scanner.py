"""Scan a tree: walk it, find the assets, sight names and paths, link them, and give tiers."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from trimtab.rules import Rules
from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache import Linked, ScanCache, Sighted
from trimtab.stack.corrections import corrected
from trimtab.stack.discovery import Layout, Place
from trimtab.stack.faults import asset_problems, call_problems, notes_on
from trimtab.stack.linking import Linker
from trimtab.stack.model import Asset, Correction, Reference, Stack
from trimtab.stack.names import Names
from trimtab.stack.reading import Reader, unpack
from trimtab.stack.sighting import Role
from trimtab.stack.text import digest
from trimtab.stack.tiers import with_tiers
from trimtab.stack.trees import Tree
from trimtab.stack.vocabulary import Vocabulary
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
    cache = cache or ScanCache()
    cache.prepare(rules.scan)
    progress = progress or (lambda done, total: None)
    listing = walk(
        tree, rules.scan, [each.target for each in corrections if each.action == "exclude"], progress
    )
    reader = Reader(tree, listing, rules.scan, cache, progress)
    layout = Layout(listing, rules.scan, reader.front_matter)
    names = Names(layout, earlier)
    sighted = _sight(layout, Vocabulary(names.answers), reader, rules.scan, progress)
    names.learn(((place, seen.prefixed) for place, seen in sighted if place.source), rules.scan.prefix_names)

    assets, found, notes = dict(layout.assets), [], []
    linker, world = None, _world(layout, names, earlier)
    for place, seen in sighted:
        progress(len(listing.files), len(listing.files))
        version = reader.digests[place.file] + world
        linked = cache.linked.get(place.file)
        if linked is None or linked.version != version:
            linker = linker or Linker(layout, names, rules.scan, earlier)
            linked = cache.linked[place.file] = Linked(
                version, *linker.link(place, unpack(seen.packed).found)
            )
            cache.changed = True
        found += linked.references
        if place.file in assets and (seen.successors or linked.is_catalogue):
            assets[place.file] = _as_read(assets[place.file], seen, linked, layout)
        if seen.cut_short:
            notes.append(
                f"{place.file} has more than {rules.scan.limits.references:,} references; the rest were left out."
            )

    found, rejected, stale = corrected(found, corrections, assets)
    classes = _by_class(found, assets)
    problems = sorted(
        {
            *(
                p
                for a in assets.values()
                for p in asset_problems(a, reader.front_matter, reader.skipped, rules.scan)
            ),
            *call_problems(classes["references"]),
        }
    )
    skipped = sorted([*listing.skipped, *layout.skipped, *reader.skipped.values()])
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
        notes=(*notes_on(problems, skipped), *notes, *stale),
    )


def _sight(
    layout: Layout, vocabulary: Vocabulary, reader: Reader, rules: ScanRules, progress: Progress
) -> list[tuple[Place, Sighted]]:
    files, found = layout.listing.files, []
    for done, path in enumerate(files if vocabulary.names or layout.assets else ()):
        progress(done, len(files))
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


def _world(layout: Layout, names: Names, earlier: Stack | None) -> str:
    """A digest of all that linking a file depends on, besides the file itself."""

    def identity(asset: Asset) -> tuple[object, ...]:
        return asset.kind, asset.name, asset.declared, asset.namespace, asset.plugin, asset.tree, asset.files

    listing = layout.listing
    now = {asset.id: identity(asset) for asset in layout.assets.values()}
    before = [identity(a) for a in earlier.assets if now.get(a.id) != identity(a)] if earlier else []
    arrived = [path for path in now if path not in earlier.by_id] if earlier and before else []
    paths = (list(listing.files), listing.folders, listing.links, listing.skipped)
    facts = (now, before, arrived, paths, layout.plugins.names, names.learned)
    return digest(msgspec.msgpack.encode(facts, order="deterministic"))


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
