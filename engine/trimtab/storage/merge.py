"""Three-way merge of two people's edits to one record."""

from collections.abc import Mapping
from typing import Any, Literal

import msgspec

Side = Literal["mine", "theirs"]

_ABSENT: Any = object()


class MergeConflict(msgspec.Struct, frozen=True):
    """A value that both sides changed differently. None means that a side removed it."""

    place: str
    mine: Any
    theirs: Any


def merge(
    base: Any, mine: Any, theirs: Any, keyed: Mapping[str, str], prefer: Side = "mine"
) -> tuple[Any, tuple[MergeConflict, ...]]:
    """Both sides' changes to the base, and where they clash. There the preferred side stands."""
    conflicts: list[MergeConflict] = []

    def values(base: Any, mine: Any, theirs: Any, keys: tuple[str, ...]) -> Any:
        if theirs in (base, mine):
            return mine
        if mine is base or mine == base:
            return theirs
        if isinstance(mine, msgspec.Struct) and type(mine) is type(theirs):
            fields = msgspec.structs.asdict(base) if type(base) is type(mine) else _defaults(mine)
            return type(mine)(**tables(fields, *map(msgspec.structs.asdict, (mine, theirs)), keys=keys))
        if isinstance(mine, dict) and isinstance(theirs, dict):
            return tables(base if isinstance(base, dict) else {}, mine, theirs, keys=keys)
        if isinstance(mine, tuple) and isinstance(theirs, tuple):
            before = base if isinstance(base, tuple) else ()
            if len(keys) == 1 and keys[0] in keyed:
                sides = ({getattr(e, keyed[keys[0]]): e for e in side} for side in (before, mine, theirs))
                return tuple(tables(*sides, keys=keys).values())
            if mine[: len(before)] == before == theirs[: len(before)]:
                return theirs + tuple(
                    item for item in mine[len(before) :] if item not in theirs[len(before) :]
                )
        conflicts.append(
            MergeConflict(".".join(keys), *(None if side is _ABSENT else side for side in (mine, theirs)))
        )
        return mine if prefer == "mine" else theirs

    def tables(*sides: Mapping[Any, Any], keys: tuple[str, ...]) -> dict[Any, Any]:
        merged = {}
        for key in {**sides[1], **sides[2]}:
            before, mine, theirs = (side.get(key, _ABSENT) for side in sides)
            if (value := values(before, mine, theirs, (*keys, str(key)))) is not _ABSENT:
                merged[key] = value
        return merged

    return values(base, mine, theirs, ()), tuple(conflicts)


def _defaults(record: msgspec.Struct) -> dict[str, Any]:
    """What two people both started from when each created the same record."""
    return {
        field.name: field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        for field in msgspec.structs.fields(record)
    }
