"""Add the check to a pre-commit configuration. Text is only inserted, so every comment stays."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from trimtab.change.edits import line_end
from trimtab.errors import InputError
from trimtab.setup.source import InstallSource

FILE = ".pre-commit-config.yaml"
_ID = "trimtab-check"
_BY_HAND = "or add the entry by hand, as docs/guard-a-repository.md shows."
_COMMENTS_AT_END = re.compile(r"(?<=\n)(?:[ \t]*(?:#.*)?\r?\n)*[ \t]*\Z")


def with_entry(text: str, file: str, folder: str, source: InstallSource | None) -> str:
    """The configuration with an entry for the stack in this folder of the repository."""
    try:
        config, root = yaml.safe_load(text) or {}, yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError, ValueError) as failure:
        mark = getattr(failure, "problem_mark", None)
        cause = f"it is not valid YAML ({getattr(failure, 'problem', None) or 'it cannot be read'})"
        place = f"line {mark.line + 1}" if mark else ""
        raise InputError(cause, file=file, place=place, remedy=f"Correct it, {_BY_HAND}") from None
    repos = (config.get("repos") or []) if isinstance(config, dict) else None
    if isinstance(repos, list):
        if any(_checks(hook, folder) for repo in repos for hook in _hooks(repo)):
            return text
        entry = _entry(folder, source)
        # Each way to insert it is tried on the parser, which knows YAML's forms better than a pattern.
        for merged in _insertions(text, root, entry):
            with suppress(yaml.YAMLError):
                if yaml.safe_load(merged) == config | {"repos": [*repos, entry]}:
                    return merged
    raise InputError(
        "no entry can be added to it", file=file, place="repos", remedy=f"Make that a list, {_BY_HAND}"
    )


def _hooks(repo: Any) -> list[Any]:
    hooks = repo.get("hooks") if isinstance(repo, dict) else None
    return hooks if isinstance(hooks, list) else []


def _checks(hook: Any, folder: str) -> bool:
    ours = isinstance(hook, dict) and (hook.get("id") == _ID or "trimtab check" in str(hook.get("entry")))
    return ours and folder in f"{hook.get('entry')} {hook.get('args')}"


def _entry(folder: str, source: InstallSource | None) -> dict[str, Any]:
    arguments = {"args": [f"./{folder}"]} if folder else {}
    if source:
        return {"repo": source.url, "rev": source.revision, "hooks": [{"id": _ID, **arguments}]}
    # A placeholder would stop everyone's commits, so each person's own copy runs.
    hook = {"id": _ID, "name": "trimtab check", "entry": "trimtab check --staged", "language": "system"}
    when = {"pass_filenames": False, "always_run": True, "stages": ["pre-commit", "manual"]}
    return {"repo": "local", "hooks": [hook | arguments | when]}


def _block(entry: dict[str, Any], indent: int, newline: str) -> str:
    lines = yaml.safe_dump([entry], sort_keys=False, allow_unicode=True).splitlines()
    hooks = lines.index("  hooks:") + 1
    lines[hooks:] = [f"  {line}" if indent else line for line in lines[hooks:]]
    return "".join(f"{' ' * indent}{line}{newline}" for line in lines)


def _insertions(text: str, root: yaml.Node | None, entry: dict[str, Any]) -> Iterator[str]:
    newline = line_end(text)
    whole = text if not text.lstrip("\ufeff") or text.endswith("\n") else text + newline
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    repos = next((value for key, value in reversed(pairs) if key.value == "repos"), None)
    if repos is None:
        yield f"{whole}repos:{newline}{_block(entry, 2, newline)}"
        return
    start, end = repos.start_mark.index, repos.end_mark.index
    if not repos.value or isinstance(repos, yaml.ScalarNode):  # `repos:`, `repos: []` or `repos: null`
        rest = whole.index("\n", end) + 1
        if "#" not in text[start:end]:
            yield whole[:start].rstrip(" ") + whole[end:rest] + _block(entry, 2, newline) + whole[rest:]
    if isinstance(repos, yaml.SequenceNode) and repos.flow_style:
        at = repos.value[-1].end_mark.index if repos.value else end - 1
        yield f"{text[:at]}{', ' if repos.value else ''}{json.dumps(entry)}{text[at:]}"
    elif isinstance(repos, yaml.SequenceNode):
        # The list ends where the next key begins, and the comments above that are the next key's.
        end = len(whole) if end == len(text) else end
        comments = _COMMENTS_AT_END.search(whole[:end])
        for at in (comments.start() if comments else end, end):
            yield whole[:at] + _block(entry, repos.start_mark.column, newline) + whole[at:]
