"""How one file writes its references: what the stack's conventions are learned from, and applied to."""

import msgspec

from trimtab.stack.model import Reference

# The styles of a name that has no marks. That of a marked one is its form, such as "backticks".
BARE, SET_APART, IN_WORDS, FILE_NAME = "bare", "set apart", "in words", "file"
BACKTICKS = "backticks"
ANY_STYLE = "any"


class Doubtful(msgspec.Struct, gc=False, array_like=True):
    """One candidate for a name, which the stack's conventions may make certain."""

    reference: Reference
    """As it would be then."""
    target: str
    style: str
    traits: tuple[str, ...]
    is_role: bool
    is_tied: bool
    """Whether it surely is a name, and only the choice among the candidates is open."""
    is_noun: bool
    """Whether it is an agent's name, and no part of a longer term."""


class Usage(msgspec.Struct, gc=False, array_like=True):
    styles: list[tuple[str, str]] = []
    """Each style in which it certainly names an asset, with that asset."""
    targets: dict[str, list[str]] = {}
    """By trait, the asset of each name that has it and is certain, or at least stands out."""
    doubtful: list[Doubtful] = []
    counts: dict[str, int] = {}
    """By trait: how often the file has that word, or how many names stand under that title.

    A one-word name is counted only where it is no certain reference.
    """
