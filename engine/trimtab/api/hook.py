"""Answer one event of a coding agent."""

import json
from os import PathLike
from typing import TYPE_CHECKING, Any

from trimtab.errors import InputError
from trimtab.hooks.events import read_event
from trimtab.hooks.hosts import HOSTS
from trimtab.hooks.watch import cannot_matter

if TYPE_CHECKING:
    from trimtab.rules import Rules


def hook(
    event: dict[str, Any] | str | bytes, *, host: str, rules: "Rules | str | PathLike[str] | None" = None
) -> dict[str, Any]:
    """Answer one event of a coding agent's conversation, and remember it in the user's cache.

    Parameters
    ----------
    event
        What the host sent, as JSON or decoded.
    host
        claude, codex, gemini, cursor or copilot.
    rules
        `Rules` to use as they are, or a file to lay over those that the conversation found.

    Returns
    -------
    dict
        The answer in that host's form, to be written as JSON; empty if there is nothing to say.

    Raises
    ------
    InputError
        The host is unknown, the event is no JSON object, or the rules cannot be used.
    StorageError
        The user's cache cannot be written. The command turns every error into silence.
    """
    if host not in HOSTS:
        raise InputError(f"there is no host {host}", remedy=f"Use one of {', '.join(HOSTS)}.")
    try:
        fields = event if isinstance(event, dict) else json.loads(event)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("the event is not a JSON object", remedy="Pass on what the host sent.")
    read = read_event(fields, host)
    if read is None or cannot_matter(read):
        return {}
    from trimtab.api.conversations.answers import answer_to  # most events are answered without the engine

    answer = answer_to(read, rules)
    return read.host.answer(answer, read.name) if any(answer) else {}
