"""`trimtab hook` itself, without click. Whatever goes wrong, a host hears nothing and goes on."""

import json
import sys
from collections.abc import Sequence

from trimtab.api.hook import hook


def print_answer(arguments: Sequence[str]) -> None:
    try:
        if sys.stdin.isatty():
            sys.stderr.write("trimtab hook is for a coding agent to run; see trimtab hook --help.\n")
            return
        event = sys.stdin.buffer.read()
        options = _options(arguments)
        if answer := hook(event, host=options.get("--host", ""), rules=options.get("--rules")):
            sys.stdout.write(f"{json.dumps(answer)}\n")
            sys.stdout.flush()
    except (Exception, KeyboardInterrupt):
        if "--debug" in arguments:
            sys.excepthook(*sys.exc_info())


def _options(arguments: Sequence[str]) -> dict[str, str]:
    options, words = {}, (word for word in arguments if word not in ("--json", "--debug"))
    for word in words:
        flag, joined, value = word.partition("=")
        if flag not in ("--host", "--rules"):
            raise ValueError(f"there is no option {flag}")
        options[flag] = value if joined else next(words, "")
    return options
