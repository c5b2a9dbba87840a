"""Scripts that an asset runs directly, and that therefore need their execute bit."""

import posixpath
from collections.abc import Iterable, Iterator

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.cache import SearchedFile
from trimtab.stack.discovery import AssetLayout, FilePlace
from trimtab.stack.model import Asset, Problem
from trimtab.stack.plugins import joined
from trimtab.stack.reader import Reader

_RUNNING_KINDS = ("skill", "command", "agent")


def unrunnable_scripts(
    searched: Iterable[tuple[FilePlace, SearchedFile]], layout: AssetLayout, reader: Reader, rules: ScanRules
) -> list[Problem]:
    """One fault for each asset and script, at the first line that runs it."""
    found: dict[tuple[str, str], Problem] = {}
    for place, seen in searched:
        asset = place.source
        for written, line in seen.programs if asset and asset.kind in _RUNNING_KINDS else ():
            assert asset
            script = next(_files_meant(written, place.file, asset, layout), None)
            if script is None or layout.listing.files[script].executable is not False:
                continue
            program = reader.text(script) or ""
            if program.startswith("#!") or (program and script.endswith(rules.shell_endings)):
                message = f"it runs {script} directly, but that is not executable"
                problem = Problem(place.file, line, asset.id, "script", message, script=script)
                found.setdefault((asset.id, script), problem)
    return list(found.values())


def _files_meant(written: str, file: str, asset: Asset, layout: AssetLayout) -> Iterator[str]:
    folders = [asset.folder, posixpath.dirname(file)]
    if asset.plugin is not None:
        folders.append(asset.plugin)
    if asset.host:
        folders.append(layout.formats.home(asset.tree))
    for folder in folders:
        path = joined(folder, written)
        if path and (real := layout.listing.through_links(path)) in layout.listing.files:
            yield real
