"""The warnings that come before a verdict, as the app has them: with keys where a command names flags."""

import re

_SCALE_FLAG = "--scale minmax"
_COST_FLAGS = re.compile(r"(?<=\. Say which with )--cost .*", re.DOTALL)


def with_keys(warning: str, scale_key: str, edit_key: str) -> str:
    """`edit_key` opens a criterion's form."""
    return _COST_FLAGS.sub(lambda _: f"{edit_key}.", warning.replace(_SCALE_FLAG, scale_key))


def in_two_parts(warning: str) -> tuple[str, str]:
    """The cause without its details, and the way out, for a screen that has only a line for each."""
    cause, _, remedy = warning.rpartition(". ")
    return (cause.rpartition(": ")[0] or cause) + ".", remedy
