"""Why a host would skip a file that was meant as an asset, by the rows of `scan.loading`."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from trimtab.rules.schema.stack import LoadRule, ScanRules
from trimtab.stack.discovery import AssetLayout
from trimtab.stack.formats import path_pattern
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
    return [posixpath.join(layout.listing.root_folder, path) for path in (asset.id, *asset.links)]


def why_skipped(asset: Asset, places: Iterable[LoadPlace], rules: ScanRules) -> Problem | None:
    """The first reason that one of its hosts has."""
    for row, path, _ in places:
        if cause := _cause(asset, row, path):
            message = f"{host_label(row.host, rules)} skips it: {cause}"
            return Problem(asset.id, 1, asset.id, "loading", message)
    return None


def _cause(asset: Asset, row: LoadRule, path: str) -> str:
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
        if missing := [key for key in row.required if front.text(key) in ("", "~", "null")]:
            return f"it has no {listing(missing)}"
    if unknown := [key for key in front.data if row.known_keys and key not in row.known_keys]:
        return f"it does not know the key {listing(unknown, most=_NAMED)}"
    return name_fault(asset.declared, row) if asset.declared else ""


def misplaced(asset: Asset, layout: AssetLayout, rules: ScanRules) -> Iterator[Problem]:
    """The fault of an asset that lies in a host's folder, but not where that host looks."""
    paths = _paths(asset, layout)

    def fits(patterns: Iterable[str]) -> bool:
        return any(path_pattern(pattern).search(path) for pattern in patterns for path in paths)

    for row in rules.loading.values():
        if row.ignored and fits(row.ignored) and not fits(row.paths):
            message = f"{host_label(row.host, rules)} skips it: it loads only {listing(row.paths)}"
            yield Problem(asset.id, 1, asset.id, "loading", message)


def duplicates(placed: Iterable[tuple[Asset, list[LoadPlace]]], rules: ScanRules) -> Iterator[Problem]:
    """A fault in each of several assets of one name, since the order of reading decides which loads."""
    named: dict[tuple[LoadRule, str, str], dict[str, None]] = {}
    for asset, places in placed:
        for row, _, project in places:
            if row.unique and asset.declared:
                named.setdefault((row, project, asset.declared), {})[asset.id] = None
    for (row, _, name), ids in named.items():
        for asset_id in ids if len(ids) > 1 else ():
            others = listing([other for other in ids if other != asset_id], most=_NAMED)
            message = f"it shares the name {name} with {others}, and {host_label(row.host, rules)} loads one"
            yield Problem(asset_id, 1, asset_id, "loading", message)


def miscased(layout: AssetLayout, rules: ScanRules) -> Iterator[Problem]:
    """Files that a host finds only on a disk that ignores letter case."""
    patterns = [*(path for row in rules.loading.values() for path in row.paths), *rules.exact_paths]
    endings = tuple({posixpath.splitext(pattern)[1].lower() for pattern in patterns})
    any_case = [(pattern, re.compile(path_pattern(pattern).pattern, re.IGNORECASE)) for pattern in patterns]
    for path in layout.listing.files:
        owner = layout.assets.get(layout.owners.get(path, ""))
        if (owner and owner.id != path) or not path.lower().endswith(endings):
            continue
        ways = (path, *layout.listing.aliases.get(path, ()))
        for pattern, way in ((p, way) for way in ways for p, regex in any_case if _fits(p, regex, way)):
            if not path_pattern(pattern).search(way) and not _is_harmless(path, pattern, layout, rules):
                message = f"its letter case differs from {pattern}, so a host on Linux skips it"
                yield Problem(path, 1, "", "loading", message)
                break


def _fits(pattern: str, any_case: re.Pattern[str], path: str) -> bool:
    first = pattern.partition("/")[0].lower()
    return ("*" in first or first in path.lower()) and bool(any_case.search(path))


def _is_harmless(path: str, pattern: str, layout: AssetLayout, rules: ScanRules) -> bool:
    """Whether it is only a page of that name, such as docs/agents.md, or has the right file beside it."""
    folder, wanted = posixpath.dirname(path), posixpath.basename(pattern)
    beside = posixpath.join(folder, wanted)
    if beside != path and (beside in layout.listing.files or beside in layout.listing.links):
        return True
    if "/" not in pattern:
        return bool(folder) and posixpath.basename(folder) not in rules.host_folders
    return layout.formats.lies_in(path, (*rules.test_folders, *rules.doc_folders), ())
