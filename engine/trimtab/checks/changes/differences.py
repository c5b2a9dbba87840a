"""One piece of evidence about how an asset changed."""

from typing import Literal

import msgspec

Kind = Literal["form", "addition", "edit", "interface", "shape"]
"""The keys of `check.reads`, which gives each its magnitude."""


class Difference(msgspec.Struct, frozen=True):
    """What differs and where. `line` is in the new version of the file, where there is one."""

    kind: Kind
    text: str
    file: str
    line: int = 1
    typos: int = 0


def verb_for(*, was_there: bool, is_there: bool) -> str:
    """What became of a key or a section that differs."""
    if not was_there:
        return "was added"
    return "changed" if is_there else "was removed"
