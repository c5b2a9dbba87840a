"""What a file points at, as far as its own text says."""

from typing import Literal

import msgspec

from trimtab.stack.model import Kind

Root = Literal["", "project", "plugin", "file", "home"]


class PointerTarget(msgspec.Struct, frozen=True, gc=False, array_like=True):
    """A name or a path, without quotes and escapes. A path has no `kinds`."""

    value: str
    start: int
    end: int
    form: str
    required: bool = False
    """Whether it must exist. If not, it dangles only where an earlier scan had it."""
    kinds: tuple[Kind, ...] = ()
    namespace: str = ""
    root: Root = ""
    """The folder that a path is counted from, where a variable or its key says so."""
    key: str = ""
    line: int = 0
    column: int = 0
    written: str = ""
    quote: str = ""


class PointerContent(msgspec.Struct, frozen=True, array_like=True):
    targets: list[PointerTarget] = []
    problem: str = ""
    """Why its host cannot parse it."""
    problem_line: int = 1
