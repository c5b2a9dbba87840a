"""The finder of widened permissions, in assets of any tier and in the hosts' settings."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from trimtab.checks.changes.permissions import PermissionReader, Widening
from trimtab.checks.changes.text_file import TextFile
from trimtab.checks.changes.versions import Version
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.rules.findings import RuleFinding
from trimtab.rules import Rules

Place = tuple[str, int]


def widened_permissions(diff: Diff) -> Iterator[RuleFinding]:
    rules = diff.rules.check.permissions
    for change in diff.changes:
        for place, text in widenings_of(change, diff):
            yield RuleFinding(change.id, place, f"{change.name} {text}")
    plugins = {
        asset.plugin: asset
        for asset in diff.after.stack.assets
        if asset.plugin is not None and asset.format == "plugin" and asset.id in diff.before.stack.by_id
    }
    for folder, plugin in plugins.items():
        for file in (posixpath.join(folder, name) for name in rules.plugin_files):
            for place, text in _compared(file, file, diff, PermissionReader.hooks):
                yield RuleFinding(plugin.id, place, f"{plugin.name} {text}")
    projects = {"", *(posixpath.dirname(asset.tree) for asset in diff.before.stack.assets)}
    for file in sorted(posixpath.join(folder, name) for folder in projects for name in rules.settings_files):
        for place, text in _compared(file, file, diff, PermissionReader.restrictions):
            yield RuleFinding(file, place, f"{file} {text}")


def widenings_of(change: ScoredChange, diff: Diff) -> Iterator[tuple[Place, str]]:
    """What an asset may do now and could not before. A new asset had nothing to widen."""
    old, new = change.pair.old, change.pair.new
    if not (old and new):
        return
    files = [(old.id, new.id)]
    if new.kind == "skill":
        files += [
            (posixpath.join(old.folder, name), posixpath.join(new.folder, name))
            for name in diff.rules.check.permissions.asset_files
        ]
    for was, now in files:
        yield from _compared(was, now, diff, partial(PermissionReader.of_asset, kind=new.kind))


def _compared(
    was: str, now: str, diff: Diff, read: Callable[[PermissionReader], Iterable[Widening]]
) -> Iterator[tuple[Place, str]]:
    if diff.before.digest(was) == diff.after.digest(now):
        return
    old, new = _keys(diff.before, was, diff.rules), _keys(diff.after, now, diff.rules)
    reader = PermissionReader(
        diff.rules.check.permissions, old.data, new.data, diff.renames, diff.removed_names
    )
    for widening in dict.fromkeys(read(reader)):
        yield (now, new.line_of(widening.keys)), widening.text


def _keys(side: Version, path: str, rules: Rules) -> TextFile:
    if path.endswith((".yaml", ".yml")):
        return TextFile.of_text(f"{path}.md", f"---\n{side.text(path).removeprefix('---')}\n---\n", rules)
    return TextFile.of_text(path, side.text(path), rules)
