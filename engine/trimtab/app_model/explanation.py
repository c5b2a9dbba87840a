"""Why a number is what it is."""

import msgspec

from trimtab.rules import Rule


class Explanation(msgspec.Struct, frozen=True):
    """The answer in words, the inputs and the formula, and the rules that applied."""

    title: str
    lines: tuple[str, ...]
    rules: tuple[Rule, ...] = ()
