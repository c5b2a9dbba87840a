"""What a match turned out to be."""

from typing import Literal

import msgspec

from trimtab.stack.model import Asset, Certainty, Origin


class Resolution(msgspec.Struct, gc=False):
    certainty: Certainty | Literal["latent"]
    """A latent one is no reference at all, unless its file gives it support."""
    reason: str
    target: Asset | None = None
    origin: Origin = "declared"
    gone: bool = False
    """Whether the target, or this name of it, is only in the earlier scan."""
    warning: str = ""
    target_file: str = ""
    nearest: str = ""
    by_repetition: bool = False
    """Whether it becomes certain if the same file certainly refers to the target elsewhere."""
    by_company: bool = False
    """Whether it becomes certain in a list whose other entries certainly are assets."""
    by_convention: bool = False
    """Whether it becomes certain if the stack writes its certain references in the same way."""
    is_role: bool = False
    """Whether it is an agent's name, such as `tester`, that hardly means anything else."""
    is_tied: bool = False
    """Whether it would be certain, if no other asset had the name."""
    with_namespace: bool = False
    """Whether what is written as a namespace is a part of the name."""
