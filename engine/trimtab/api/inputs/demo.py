"""Lay out the bundled example: a team's stack, and their board of gaps about it."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from trimtab.api.inputs.rules import Location
from trimtab.errors import InputError

__all__ = ["copy_demo", "demo_files"]

# Packagers drop dot folders, and a host would load the example's skills from a checkout.
_DOT = "dot-"


def copy_demo(folder: Location) -> Path:
    """Write the example into a folder, made if need be, and return it. Nothing is overwritten."""
    root = Path(folder)
    contents = {root / path: content for path, content in demo_files().items()}
    try:
        for path in contents:
            if path.exists():
                raise InputError(
                    "the demo would overwrite this file", file=path, remedy="Choose an empty folder."
                )
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    except OSError as error:
        raise InputError(
            f"the demo cannot be written here ({error.strerror})",
            file=root,
            remedy="Choose a folder that you can write to.",
        ) from error
    return root


def demo_files() -> dict[str, bytes]:
    """The example's files, by their paths in a copy."""
    return {path.as_posix(): content for path, content in _contents(files("trimtab") / "example", Path())}


def _contents(source: Traversable, target: Path) -> Iterator[tuple[Path, bytes]]:
    for entry in sorted(source.iterdir(), key=lambda entry: entry.name):
        name = "." + entry.name.removeprefix(_DOT) if entry.name.startswith(_DOT) else entry.name
        if entry.is_dir():
            yield from _contents(entry, target / name)
        else:
            yield target / name, entry.read_bytes()
