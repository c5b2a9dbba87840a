"""An occurrence, as the steps work with it and as people read it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import msgspec

from trimtab.change.edits import Splice
from trimtab.stack.model import Reference

OccurrenceAction = Literal["rewrite", "ask", "leave"]

NO_SUCCESSOR = "it means the asset, and a person chooses what takes its place"


class Beside(NamedTuple):
    """What makes occurrences of one reason alike: the word before them, or else how they stand, in words."""

    word: str = ""
    how: str = ""


Form = tuple[OccurrenceAction, str, Beside]


class Reading(NamedTuple):
    """What the form of one hit says."""

    action: OccurrenceAction
    reason: str
    assets: tuple[str, ...] = ()
    """Which of the subject's copies it means; nothing if that is open."""
    path: tuple[int, int, str] | None = None
    """For a path: where it begins, where the asset's own part of it ends, and what follows."""


@dataclass(frozen=True)
class Found:
    """One occurrence. Positions count characters of its file's text, or of its link's target."""

    file: str
    line: int
    column: int
    start: int
    end: int
    written: str
    quote: str
    offset: int
    """Where it begins in the quote."""
    action: OccurrenceAction
    reason: str
    form: Form
    """Its action and reason before any decision, and what is beside it. Like occurrences share these."""
    key: str
    """Tells it from the others in its file, whatever happens on other lines."""
    asset: str
    """The copy that it is taken to mean; nothing for a plain text."""
    source: str
    """The asset that its file speaks for, or nothing."""
    reference: Reference
    splices: tuple[Splice, ...] | None
    """The edit that rewrites it; None if only a person can."""
    scanned: str = ""
    """The certainty that the scan gives it as a reference to the asset, if any."""
    mention: bool = False
    """Whether its form proves it, and it is left only for standing outside the assets."""
    history: bool = False
    is_link: bool = False
    is_setting: bool = False
    """Whether it is in settings, a hook file, a lock file, CODEOWNERS or an asset's list of denials."""
    is_lock: bool = False
    is_name_key: bool = False
    """Whether it is the asset's own `name`, which a rename always sets."""
    decided: bool = False
    has_copy: bool = False
    """Whether its file has been copied to the successor, which is listed in its place."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @property
    def blocks(self) -> bool:
        return self.action == "ask" and self.scanned == "certain"

    def is_at(self, place: str) -> bool:
        """Whether `FILE`, `FILE:LINE` or `FILE:LINE:COLUMN` takes it in."""
        return f"{self.place}:".startswith(f"{place}:")


class Occurrence(msgspec.Struct, frozen=True, kw_only=True):
    """One place that spells the old name, and what the plan does with it."""

    file: str
    line: int
    column: int
    action: OccurrenceAction
    reason: str
    group: int
    text: str
    """The name as it is written there."""
    quote: str
    offset: int
    """Where `text` begins in `quote`, from 0."""
    blocks: bool
    """Whether nothing is applied until a person has settled it."""
    decided: bool


class OccurrenceGroup(msgspec.Struct, frozen=True, kw_only=True):
    """Like occurrences. `action` and `reason` are Trimtab's; `asks` is how many are still to be settled."""

    group: int
    action: OccurrenceAction
    reason: str
    beside: str
    count: int
    asks: int
    decided: int


class Leftover(msgspec.Struct, frozen=True, kw_only=True):
    """A place that may name the old asset. `place` is what `--possible` takes."""

    file: str
    place: str
    certainty: str
    quote: str
    risky: bool
    """Whether it stands in code, tests or configuration, where a stale name breaks something."""
    offered: bool
    """Whether Trimtab can rewrite it: there is one successor, and the file does not tell of the past."""
    rewritten: bool
