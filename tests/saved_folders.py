"""Folders as the release saved them. They are kept with `dot-` for a leading dot, so no host loads them."""

from pathlib import Path

SAMPLES = Path(__file__).parent / "engine/storage"


def copy_saved(sample, folder):
    for file in filter(Path.is_file, (SAMPLES / sample).rglob("*")):
        target = folder / file.relative_to(SAMPLES / sample).as_posix().replace("dot-", ".")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(file.read_bytes())
    return folder
