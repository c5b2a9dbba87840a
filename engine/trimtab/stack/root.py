"""From a folder inside a stack to that stack's root."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from trimtab.rules.schema.stack import ScanRules
from trimtab.stack.formats import Formats


def folders_up(start: Path) -> list[Path]:
    """The folder and those above it, up to git's root. Without one they end below the home folder."""
    folders = []
    for folder in (start, *start.parents):
        folders.append(folder)
        if (folder / ".git").exists():
            return folders
    homes = {Path(start.anchor)}
    with suppress(RuntimeError):  # some containers have no home folder
        homes.add(Path.home().resolve())
    return next((folders[: max(at, 1)] for at, folder in enumerate(folders) if folder in homes), folders)


def root_among(folders: Sequence[Path], rules: ScanRules, team_folder: str) -> Path:
    """The root of the stack in whose host's or asset's folder the first of these lies; else that folder."""
    formats, at = Formats(rules), None
    for index, folder in enumerate(folders):
        if (folder / team_folder).is_dir():
            return folders[0] if at is None else folder
        if folder.name in rules.host_folders:
            at = index + 1
            break
        if _fits(folder, formats, "skill"):
            at = index if at is None else at
        elif folder.name in rules.asset_folders and _holds_assets(folder, folders[: index + 1], formats):
            at = index + 1
        elif _has_host(folder, rules):
            break
    if at is None:
        return folders[0]
    root, *above = folders[min(at, len(folders) - 1) :]
    in_git = (folders[-1] / ".git").exists()
    if in_git and (team := next((f for f in (root, *above) if (f / team_folder).is_dir()), None)):
        return team
    if _has_host(root, rules):
        return root
    # A plugin's callers may be anywhere in its marketplace, and a bare skills/ folder's in its project.
    wider = (f for f in above if _is_marketplace(f, rules) or (in_git and _has_host(f, rules)))
    is_part = in_git and (root.parent.name == "plugins" or _fits(root, formats, "skill"))
    return next(wider, folders[-1] if is_part else root)


def _has_host(folder: Path, rules: ScanRules) -> bool:
    return any((folder / name).is_dir() for name in rules.host_folders)


def _is_marketplace(folder: Path, rules: ScanRules) -> bool:
    return any(any(folder.glob(pattern)) for pattern in rules.formats["marketplace"].paths)


def _fits(folder: Path, formats: Formats, kind: str) -> bool:
    return any((fit := formats.fit(file.name)) and fit.row.kind == kind for file in folder.glob("*.md"))


def _holds_assets(folder: Path, way: Sequence[Path], formats: Formats) -> bool:
    """An application has folders called commands or templates too."""
    files = (file for inner in way for pattern in ("*.*", "*/*.md") for file in inner.glob(pattern))
    paths = (file.relative_to(folder.parent).as_posix() for file in files)
    return any(formats.fit(path) and not formats.is_silent(path) for path in paths)
