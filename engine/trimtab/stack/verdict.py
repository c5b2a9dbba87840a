"""What a sighting turned out to be."""

from typing import NamedTuple

from trimtab.stack.model import Asset, Certainty, Origin


class Verdict(NamedTuple):
    certainty: Certainty
    reason: str
    target: Asset | None = None
    origin: Origin = "declared"
    gone: bool = False
    """Whether the target, or this name of it, is only in the earlier scan."""
    warning: str = ""
    target_file: str = ""
    nearest: str = ""
    wants_support: bool = False
    """Whether it becomes certain if the same file certainly refers to the target elsewhere."""
