"""Scan a tree: walk it, find the assets, find names and paths, link them, and give tiers."""

import os
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from msgspec.structs import replace

from trimtab.rules import Rules
from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache import LinkedFile, ScanCache, SearchedFile
from trimtab.stack.copies import with_copies
from trimtab.stack.corrections import corrected, without_left
from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.faults import notes_on, problems_of
from trimtab.stack.formats import Formats
from trimtab.stack.matches.match import Role
from trimtab.stack.matches.vocabulary import Vocabulary
from trimtab.stack.model import Asset, Correction, Reference, Stack
from trimtab.stack.parallel import ParallelWork, processes_for
from trimtab.stack.pointers.files import PointerFiles
from trimtab.stack.pointers.linker import PointerLinker
from trimtab.stack.reader import Reader
from trimtab.stack.resolve.cached_linker import CachedLinker
from trimtab.stack.resolve.coincidences import doubted
from trimtab.stack.resolve.conventions import with_conventions
from trimtab.stack.resolve.names import Names
from trimtab.stack.resolve.other_plugins import with_other_plugins
from trimtab.stack.resolve.unproven import with_unproven
from trimtab.stack.resolve.usage import Usage
from trimtab.stack.scripts import unrunnable_scripts
from trimtab.stack.tiers import with_tiers
from trimtab.stack.trees import Tree
from trimtab.stack.unclaimed import other_prompts_note, without_unclaimed
from trimtab.stack.walk import Progress, walk


def scan_tree(
    tree: Tree,
    rules: Rules,
    *,
    corrections: Sequence[Correction] = (),
    earlier: Stack | None = None,
    cache: ScanCache | None = None,
    progress: Progress | None = None,
    mentions: bool = True,
) -> Stack:
    """The assets of a tree, their references and their tiers.

    With an `earlier` scan, what certainly refers to a name or a path that only it had dangles.
    Without `mentions`, files that speak for no asset are not read.
    `progress` gets the files done and their total, and may raise `CancelledError`.
    """
    cache, scan_rules = cache or ScanCache(), rules.scan
    cache.prepare(scan_rules)
    progress = _in_this_process(progress)
    excluded = [correction.target for correction in corrections if correction.action == "exclude"]
    listing = walk(tree, scan_rules, excluded, progress)
    reader = Reader(tree, listing, scan_rules, cache, progress)
    processes = 1 if cache.searched else processes_for(len(listing.files), scan_rules.limits)
    sharing = ParallelWork(processes, cache, reader.digests)
    if processes > 1:
        candidates = list(filter(Formats(scan_rules).fit, listing.files))
        sharing.map(reader.front_matter, candidates, meanwhile=partial(_load_later_steps, reader))
    layout = AssetLayout(listing, scan_rules, reader.front_matter)
    pointer_files = PointerFiles(tree, layout, scan_rules, cache)
    names = Names(layout, scan_rules, earlier, pointer_files.enabled_plugins)
    places = [layout.place(path) for path in listing.files] if layout.assets else []
    places = [place for place in places if mentions or place.source]
    searches = sharing.map(partial(_search, Vocabulary(names.answers), reader, scan_rules), places)
    searched = [(place, seen) for place, seen in zip(places, searches, strict=True) if seen]
    names.learn((place, seen.prefixed) for place, seen in searched if place.source)

    linker = CachedLinker(layout, names, scan_rules, earlier, cache)
    assets = dict(layout.assets)
    found: list[Reference] = []
    usages: list[Usage] = []

    def link(placed_file: tuple[FilePlace, SearchedFile]) -> LinkedFile:
        progress(len(listing.files), len(listing.files))
        return linker.linked(placed_file[0], reader.digests[placed_file[0].file], placed_file[1])

    for (place, seen), linked in zip(searched, sharing.map(link, searched), strict=True):
        found += linked.references
        usages.append(linked.usage)
        if place.file in assets and (seen.successors or linked.is_catalogue):
            assets[place.file] = _as_read(assets[place.file], seen, linked, layout)

    known = earlier.by_id | assets if earlier else assets
    found = with_conventions(found, usages, known, scan_rules.learning)
    found = doubted(found, assets, layout.formats, scan_rules)
    pointers = PointerLinker(tree, layout, pointer_files, scan_rules, earlier)
    found = with_other_plugins(found, assets)
    found = with_unproven(found, assets, earlier, pointers.may_be_absent, scan_rules)
    found, rejected, stale = corrected(pointers.merged(found), corrections, assets)
    assets, found = without_unclaimed(assets, found, layout, earlier)
    classes = _by_class(found, assets)
    problems = problems_of(
        assets.values(), classes["references"], classes["pointers"], layout, reader, scan_rules
    )
    problems += unrunnable_scripts(searched, layout, reader, scan_rules)
    skipped = sorted([*listing.skipped, *layout.skipped, *reader.skipped.values()])
    skipped = [skip for skip in skipped if skip.path not in pointer_files.digests]
    problems = sorted({*problems, *pointers.problems, *pointer_files.problems})
    crowded = [place.file for place, seen in searched if seen.cut_short]
    stack = Stack(
        assets=with_tiers(with_copies(assets, reader.digests), classes["references"], corrections, rules),
        references=tuple(classes["references"]),
        dangling=tuple(classes["dangling"]),
        mentions=tuple(classes["mention"]),
        pointers=tuple(classes["pointers"]),
        external=tuple(classes["external"]),
        internal=tuple(classes["internal"]),
        rejected=tuple(rejected),
        problems=tuple(problems),
        digests=dict(sorted((pointer_files.digests | reader.digests).items())),
        skipped=tuple(skipped),
        notes=(*notes_on(problems, skipped, crowded), *other_prompts_note(layout), *stale),
    )
    return without_left(stack, corrections)


def _load_later_steps(reader: Reader) -> object:
    return reader.finder, import_module("trimtab.stack.resolve.linker")


def _in_this_process(progress: Progress | None) -> Progress:
    """The callback, which a forked helper must not call."""
    own = os.getpid()
    return lambda done, total: progress(done, total) if progress and os.getpid() == own else None


def _search(
    vocabulary: Vocabulary, reader: Reader, rules: ScanRules, place: FilePlace
) -> SearchedFile | None:
    kind = place.source.kind if place.source else None
    is_main = place.source is not None and place.source.id == place.file
    is_prose = place.file.endswith(rules.prose_endings)
    role: Role
    if kind in ("registry", "instructions"):
        role = "manifest" if kind == "registry" else "instructions"
    else:
        role = "prose" if is_main or is_prose else "program"
    keyed = is_main or role == "manifest" or (is_prose and kind is not None)
    return reader.searched(place.file, role, keyed, vocabulary)


def _as_read(asset: Asset, seen: SearchedFile, linked: LinkedFile, layout: AssetLayout) -> Asset:
    """What only the body tells: that it is a catalogue, and which assets succeed it."""
    successors = tuple(dict.fromkeys(s for s in seen.successors if s in layout.assets and s != asset.id))
    is_registry = linked.is_catalogue and asset.kind == "instructions"
    return replace(asset, successors=successors, kind="registry" if is_registry else asset.kind)


def _by_class(references: list[Reference], assets: dict[str, Asset]) -> dict[str, list[Reference]]:
    pairs = {(asset.id, successor) for asset in assets.values() for successor in asset.successors}
    pairs |= {(successor, old) for old, successor in pairs}
    classes: dict[str, list[Reference]] = {
        n: [] for n in ("references", "pointers", "internal", "mention", "dangling", "external")
    }
    for reference in references:
        if reference.certainty not in ("certain", "possible"):
            classes[reference.certainty].append(reference)
        elif reference.pointer and reference.source not in assets:
            classes["pointers"].append(reference)
        elif reference.source == reference.target or (reference.source, reference.target) in pairs:
            classes["internal"].append(reference)
        else:
            classes["references"].append(reference)
    return classes
