"""Corrections to the scan, one file each in `.trimtab/corrections/`, so that they never conflict."""

import posixpath

from trimtab.errors import InputError
from trimtab.stack.corrections import check
from trimtab.stack.model import Correction
from trimtab.stack.text import digest
from trimtab.stack.trees import Tree, read_or_none, real_path
from trimtab.storage.kinds import FOLDER, Kind, slug

CORRECTIONS = Kind("corrections", Correction, check=check)


def correction_name(correction: Correction) -> str:
    """Its document's name. A later word on the same line gets the same name, and so replaces the earlier."""
    topic = "reference" if correction.action in ("confirm", "reject") else correction.action
    subject = "\n".join((topic, correction.source, correction.target, correction.quote))
    folder, file = posixpath.split(correction.target.removesuffix("/SKILL.md"))
    words = slug(f"{topic} {file.partition('.')[0] or folder}")
    return f"{words}-{digest(subject.encode(errors='replace'))[:8]}"


def read_corrections(tree: Tree, most_bytes: int | None = None) -> tuple[dict[str, Correction], list[str]]:
    """The corrections of any tree by name, and a note for each damaged one."""
    folder = f"{FOLDER}/{CORRECTIONS.folder}"
    found, notes = {}, []
    try:
        real = real_path(tree, folder)
        files = sorted(tree.children(real)) if real else []
    except OSError as failure:
        return {}, [f"{folder} cannot be read ({failure.strerror}), so no correction applies."]
    for path in (f"{folder}/{file}" for file in files):
        if name := CORRECTIONS.name(path):
            data = read_or_none(tree, path, most_bytes)
            try:
                if data is None:
                    raise InputError("it cannot be read", file=path, remedy="Restore or delete it.")
                found[name] = CORRECTIONS.decode(data, path)
            except InputError as error:
                notes.append(f"{error} Until then this correction does not apply.")
    return found, notes
