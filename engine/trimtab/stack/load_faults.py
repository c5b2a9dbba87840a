"""Why a host would skip a file that was meant as an asset, by the rows of `scan.loading`."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trimtab.rules.schema.stack import LoadRule, ScanRules
from trimtab.stack.discovery import AssetLayout
from trimtab.stack.formats import match_any, path_pattern
from trimtab.stack.hosts import host_label, load_rules_for, name_fault
from trimtab.stack.model import Asset, Problem
from trimtab.words import listing

LATE = "its front matter does not start on line 1"
_NAMED = 3


class LoadPlace(NamedTuple):
    """Where a host finds an asset."""

    row: LoadRule
    path: str
    project: str


def load_places(asset: Asset, layout: AssetLayout, rules: ScanRules) -> list[LoadPlace]:
    return [LoadPlace(*found) for found in load_rules_for(_paths(asset, layout), rules)]


def _paths(asset: Asset, layout: AssetLayout) -> list[str]:
    root = layout.listing.root_folder
    return [f"{root}/{path}" if root else path for path in (asset.id, *asset.links)]


def why_skipped(
    asset: Asset, places: Iterable[LoadPlace], rules: ScanRules, *, in_settings: bool
) -> Problem | None:
    """The first reason that one of its hosts has. `in_settings`: a setting has its path."""
    if asset.kind == "agent" and not asset.front_matter.body and _is_page(asset, rules):
        return None
    for row, path, _ in places:
        if cause := _cause(asset, row, path, row.from_settings if in_settings else ()):
            message = f"{host_label(row.host, rules)} skips it: {cause}"
            return Problem(asset.id, 1, asset.id, "loading", message)
    return None


def _is_page(agent: Asset, rules: ScanRules) -> bool:
    """Whether it is for agents to read, and not meant to load: _common.md, INDEX.md, references/terms.md."""
    folders = agent.folder.removeprefix(agent.tree).split("/")
    is_resource = not {*rules.resource_folders, *rules.sample_folders}.isdisjoint(folders)
    return is_resource or agent.stem.startswith("_") or agent.stem.isupper()


def _cause(asset: Asset, row: LoadRule, path: str, given: tuple[str, ...]) -> str:
    front = asset.front_matter
    own = path.split("/")[-2] if asset.kind == "skill" else asset.stem
    if own.lower() in row.reserved:
        return f"the name {own} is reserved"
    if row.required:
        if "late" in front.quirks:
            return LATE
        if "bom" in front.quirks and row.refuses_bom:
            return "a byte-order mark stands before its front matter"
        if not front.body and path.endswith(".md"):
            return f"it has no front matter with {listing(row.required)}"
        if missing := [
            key for key in row.required if key not in given and front.text(key) in ("", "~", "null")
        ]:
            return f"it has no {listing(missing)}"
    if unknown := [key for key in front.data if row.known_keys and key not in row.known_keys]:
        return f"it does not know the key {listing(unknown, most=_NAMED)}"
    return name_fault(asset.declared, row) if asset.declared else ""


def misplaced(asset: Asset, layout: AssetLayout, rules: ScanRules) -> Iterator[Problem]:
    """The fault of an asset that lies in a host's folder, but not where that host looks."""
    paths = _paths(asset, layout)
    for row in rules.loading.values():
        is_near = row.ignored and any(match_any(row.ignored, path) for path in paths)
        if is_near and not any(match_any(row.paths, path) for path in paths):
            message = f"{host_label(row.host, rules)} skips it: it loads only {listing(row.paths)}"
            yield Problem(asset.id, 1, asset.id, "loading", message)


def duplicates(placed: Iterable[tuple[Asset, list[LoadPlace]]], rules: ScanRules) -> Iterator[Problem]:
    """A fault in each of several assets of one name, since the order of reading decides which loads."""
    named: dict[tuple[LoadRule, str, str], dict[str, None]] = {}
    for asset, places in placed:
        for row, _, project in places:
            # While an asset is being moved, either it or its successor will do.
            moving = any(new.endswith(f"/{posixpath.basename(asset.id)}") for new in asset.successors)
            if row.unique and asset.declared and not moving:
                named.setdefault((row, project, asset.declared), {})[asset.id] = None
    for (row, _, name), ids in named.items():
        for asset_id in ids if len(ids) > 1 else ():
            others = listing([other for other in ids if other != asset_id], most=_NAMED)
            message = f"it shares the name {name} with {others}, and {host_label(row.host, rules)} loads one"
            yield Problem(asset_id, 1, asset_id, "loading", message)


def miscased(layout: AssetLayout, rules: ScanRules) -> Iterator[Problem]:
    """Files that a host finds only on a disk that ignores letter case."""
    patterns = [*(path for row in rules.loading.values() for path in row.paths), *rules.exact_paths]
    words = {part.rpartition("*")[2] for pattern in patterns for part in pattern.split("/")}
    lowered = {word.lower() for word in words}
    files, aliases = layout.listing.files, layout.listing.aliases
    # Few paths have a part that is one of the patterns' words in another case, so only those are matched.
    parts = set("/".join((*files, *layout.listing.links)).split("/"))
    odd = {
        part
        for part in parts
        for word in (part, part[part.rfind(".") :])
        if word not in words and word.lower() in lowered
    }
    for path in files if odd else ():
        if layout.owners.get(path, path) != path:
            continue
        ways = [way for way in (path, *aliases.get(path, ())) if not odd.isdisjoint(way.split("/"))]
        missed = ((way, pattern) for way in ways for pattern in patterns if _fits_but_for_case(way, pattern))
        for way, pattern in missed:
            if not _is_harmless(path, pattern, layout, rules):
                name = posixpath.basename(pattern)
                wanted = pattern if "*" in name or way.endswith(name) else name
                message = f"a host on Linux skips it: it looks for {wanted}, in that letter case"
                yield Problem(path, 1, "", "loading", message)
                break


def _fits_but_for_case(path: str, pattern: str) -> bool:
    exact = path_pattern(pattern)
    return not exact.search(path) and bool(re.search(exact.pattern, path, re.IGNORECASE))


def _is_harmless(path: str, pattern: str, layout: AssetLayout, rules: ScanRules) -> bool:
    """Whether it is only a page of that name, such as docs/agents.md, or has the right file beside it."""
    folder, wanted = posixpath.dirname(path), posixpath.basename(pattern)
    beside = posixpath.join(folder, wanted)
    if beside != path and (beside in layout.listing.files or beside in layout.listing.links):
        return True
    if "/" not in pattern:
        return bool(folder) and posixpath.basename(folder) not in rules.host_folders
    return layout.formats.lies_in(path, (*rules.test_folders, *rules.doc_folders), ())
