"""The one shape of everything that is worth a person's attention in a stack."""

from typing import Literal

import msgspec

FindingKind = Literal[
    "budget", "dangling", "fault", "description", "overlap", "unused", "unreferenced", "alignment"
]


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """One thing to put right. Its key holds no line number, so it outlives edits around it."""

    key: str
    kind: FindingKind
    title: str
    task: str
    """What to do about it, in the few words that a gap's title has room for."""
    evidence: str
    remedy: str
    assets: tuple[str, ...] = ()
    file: str = ""
    line: int = 0
    occurrences: int = 1
    rules: tuple[str, ...] = ()
    """The keys of the rules that make it a finding."""
    alignment: str = ""
    """The name of the stored alignment that it is about."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file
