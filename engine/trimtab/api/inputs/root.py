"""The folder that is meant when none is given."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import msgspec

from trimtab.errors import InputError
from trimtab.rules import load_rules
from trimtab.rules.layers import TEAM_RULES
from trimtab.stack.root import folders_up, root_among

P = ParamSpec("P")
R = TypeVar("R")
_TEAM_FOLDER = Path(TEAM_RULES).parent.name


def stack_root(start: Path = Path()) -> Path:
    """The root of the stack in whose host's or asset's folder `start` lies; else `start`, as it is given."""
    # What cannot be read here is reported by the command, if it matters to it.
    with suppress(OSError):
        folders = folders_up(start.resolve())
        if len(folders) > 1 and not (start / _TEAM_FOLDER).is_dir():
            try:
                rules = load_rules(next((f for f in folders if (f / TEAM_RULES).is_file()), None))
            except InputError:
                rules = load_rules()
            steps = folders.index(root_among(folders, rules.scan, _TEAM_FOLDER))
            return folders[steps] if start.is_absolute() else start.joinpath(*[".."] * steps)
    return start


def root_note(root: Path) -> str:
    return (
        f"This folder is inside a stack, so its root is used: {root.resolve()}. Give . for this folder alone."
    )


def with_note(result: R, note: str) -> R:
    """The result with this note first, if it has notes."""
    notes = getattr(result, "notes", None)
    if isinstance(result, msgspec.Struct) and "notes" in result.__struct_fields__ and notes is not None:
        return cast(R, msgspec.structs.replace(result, notes=type(notes)([note, *notes])))
    return result


def at_stack_root(function: Callable[P, R]) -> Callable[P, R]:
    """Where the folder, whose default is ".", is not given, call on the stack's root and note that."""
    signature = inspect.signature(function)
    name = next(name for name, parameter in signature.parameters.items() if parameter.default == ".")

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        if name in signature.bind(*args, **kwargs).arguments or (root := stack_root()) == Path():
            return function(*args, **kwargs)
        kwargs[name] = root
        return with_note(function(*args, **kwargs), root_note(root))

    return call
