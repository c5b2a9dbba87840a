"""The warnings that come before a verdict, as the app has them: with keys where a command names flags."""

_SCALE_FLAG = "--scale minmax"
_PREVIEW = "The import preview settles it."


def with_keys(warning: str, scale_key: str, table_key: str) -> str:
    return warning.replace(_SCALE_FLAG, scale_key).replace(_PREVIEW, f"Settle it with {table_key}.")


def in_two_parts(warning: str) -> tuple[str, str]:
    """The cause without its details, and the way out, for a screen that has only a line for each."""
    cause, _, remedy = warning.rpartition(". ")
    return (cause.rpartition(": ")[0] or cause) + ".", remedy
