"""Assets that are still there, but that a host no longer finds because a link to them has gone."""

from collections.abc import Iterator, Sequence

from trimtab.checks.diff import Diff
from trimtab.checks.rules.findings import RuleFinding, TakeBack
from trimtab.rules import Rules
from trimtab.stack.formats import ancestors
from trimtab.stack.model import Asset
from trimtab.stack.trees import Tree, entry_at
from trimtab.words import count, listing

_NAMED = 5


def lost_links(diff: Diff) -> Iterator[RuleFinding]:
    """One for each link. It only warns where a host, or one uncalled asset, seems dropped on purpose."""
    before, after = diff.before, diff.after
    linked = [asset for asset in before.stack.assets if asset.links and asset.id in after.stack.by_id]
    found = {path for asset in after.stack.assets for path in (asset.id, *asset.links)} if linked else set()
    lost: dict[str, dict[str, Asset]] = {}
    for old in linked:
        new = after.stack.by_id[old.id]
        for path in (path for path in old.links if path not in found):
            loads = _host_folders(path, diff.rules)
            if loads and not any(_is_loaded(twin, loads) for twin in after.stack.with_copies(new.id)):
                lost.setdefault(_link_in(path, before.tree), {})[new.id] = new
    dangling = {reference.file for reference in after.stack.dangling}
    for link, by_id in sorted(lost.items()):
        now = entry_at(after.tree, link)
        if link in dangling or (
            now and now.kind == "file"
        ):  # a checkout without links has files in their place
            continue
        assets, loads = list(by_id.values()), _host_folders(link, diff.rules)
        callers = (after.stack.by_id[caller] for asset in assets for caller in asset.dependents)
        is_own = link.rpartition("/")[2].partition(".")[0] == assets[0].stem and not assets[1:]
        is_needed = not is_own or any(_is_loaded(caller, loads) for caller in callers)
        fate = "leads elsewhere" if now and now.kind == "link" else "is gone"
        names = f"{count(len(assets), 'asset')}: {listing([asset.name for asset in assets], most=_NAMED)}"
        message = f"the link {link} {fate}, so the host that looks there loses {names}"
        advice = "Put the link back, or copy what it led to into its place."
        mild = not is_needed or _is_dropped(link, loads, diff)
        yield RuleFinding(assets[0].id, (link, 1), message, advice, TakeBack((link,)), mild=mild)


def _host_folders(path: str, rules: Rules) -> Sequence[str]:
    """All the folders that the host of this path loads from, its own first."""
    rows = [row.loads for row in rules.scan.pointers.files.values() if _lies_in(path, row.loads)]
    return min(rows, key=lambda loads: not _lies_in(path, loads[:1]), default=())


def _lies_in(path: str, folders: Sequence[str]) -> bool:
    return any(f"/{folder}/" in f"/{path}/" for folder in folders)


def _is_loaded(asset: Asset, folders: Sequence[str]) -> bool:
    return asset.kind == "instructions" or any(_lies_in(path, folders) for path in (asset.id, *asset.links))


def _link_in(path: str, tree: Tree) -> str:
    """The first link on the way to a path."""
    ways = sorted((path, *ancestors(path)), key=len)
    return next((way for way in ways if way and (e := entry_at(tree, way)) and e.kind == "link"), path)


def _is_dropped(link: str, loads: Sequence[str], diff: Diff) -> bool:
    """Whether the host's folder held more than this link, and has gone as a whole."""
    home = next((way for way in ancestors(link) if way.rpartition("/")[2] in loads), None)
    return bool(home and len(diff.before.tree.children(home)) > 1 and not diff.after.tree.children(home))
