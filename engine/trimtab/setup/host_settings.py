"""Add the hook to a host's settings."""

import json
import re
from typing import Any

from trimtab.errors import InputError
from trimtab.hooks.hosts import HOSTS
from trimtab.rules import Rules
from trimtab.setup.json_text import appended, parsed, with_an_object

# However the team has since wrapped it, as in `uv run trimtab hook`.
_OUR_COMMAND = re.compile(r"""trimtab(?:_tui|\.exe)?[\\"']* hook\b""")


def with_hooks(text: str, file: str, name: str, rules: Rules) -> str:
    """The settings with the hook on each event that lacks it."""
    host, text = HOSTS[name], with_an_object(text)
    settings = _expected(parsed(text, file), dict, file, "")
    for key, value in (*host.header, ("hooks", {})):
        text = text if key in settings else appended(text, (), value, key)
    hooks = _expected(settings.get("hooks", {}), dict, file, "hooks")
    for event, moment in host.events.items():
        # Any tool may change a file, but only these say beforehand how.
        matcher = host.edit_tools if moment == "before" else ""
        entry = host.entry(f"trimtab hook --host {name}", matcher, rules.hook.seconds)
        if event not in hooks:
            text = appended(text, ("hooks",), [entry], event)
        elif not _OUR_COMMAND.search(json.dumps(_expected(hooks[event], list, file, f"hooks.{event}"))):
            text = appended(text, ("hooks", event), entry)
    return text


def _expected(value: Any, kind: type, file: str, place: str) -> Any:
    if not isinstance(value, kind):
        wanted = "a list" if kind is list else "an object"
        raise InputError(
            f"it is not {wanted}", file=file, place=place, remedy="Make it one, and run this again."
        )
    return value
