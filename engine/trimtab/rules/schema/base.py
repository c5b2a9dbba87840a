"""What every family of rules is built from."""

from collections.abc import Iterator
from typing import Annotated

import msgspec

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Positive = Annotated[float, msgspec.Meta(gt=0)]
NotNegative = Annotated[float, msgspec.Meta(ge=0)]
Count = Annotated[int, msgspec.Meta(ge=0)]
PositiveCount = Annotated[int, msgspec.Meta(ge=1)]

Fault = tuple[str, str, str]
"""A dotted key, the cause, and the way out."""


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of rules. A subclass repeats `frozen=True, kw_only=True`, which are not inherited."""


class Family(Section, frozen=True, kw_only=True):
    """A table whose values must also agree with each other."""

    def faults(self) -> Iterator[Fault]:
        """What is wrong beyond types and ranges, with keys counted from this table."""
        yield from ()


class Band(Section, frozen=True, kw_only=True):
    """A stretch of values that begins `from` or `above` a bound. The lowest band has neither."""

    start: NotNegative | None = msgspec.field(name="from", default=None)
    above: NotNegative | None = None
    label: str

    @property
    def bound(self) -> float | None:
        return self.above if self.start is None else self.start
