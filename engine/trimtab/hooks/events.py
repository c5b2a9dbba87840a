"""Read any host's event into one form."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from trimtab.hooks.hosts import HOSTS, MOMENTS, HookHost, Json, Moment

_EDITING = ("write", "edit", "create", "delete", "replace")
# Copilot's CLI does not name its events. The first of these fields that one has tells which it is.
_UNNAMED: dict[str, Moment] = {
    "toolResult": "after",
    "toolName": "before",
    "stopReason": "end",
    "prompt": "start",
    "source": "start",
}


class TextReplacement(NamedTuple):
    old: str
    new: str
    everywhere: bool = False


class ToolEdit(NamedTuple):
    """What a tool does to one file, as far as its event says."""

    path: str
    content: str | None = None
    replacements: tuple[TextReplacement, ...] = ()
    removes: bool = False
    moved_from: str = ""

    def applied(self, text: str) -> str:
        """The file's text after it."""
        if self.content is not None:
            return self.content
        for old, new, everywhere in self.replacements:
            if "\r\n" in text and "\r" not in old:  # hosts show the agent such a file with plain line ends
                old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
            text = text.replace(old, new, -1 if everywhere else 1) if old else text + new
        return text


class HookEvent(NamedTuple):
    host: HookHost
    name: str
    moment: Moment
    conversation: str
    folder: str
    edits: tuple[ToolEdit, ...]
    """Empty for a tool that names no file to change, such as a shell."""
    command: str
    aborted: bool

    def located(self, path: str, root: str) -> str:
        """A tool's path as the stack counts it; nothing if it lies outside."""
        real, prefix = os.path.realpath(os.path.join(self.folder, path)), os.path.join(root, "")
        return real[len(prefix) :].replace(os.sep, "/") if real.startswith(prefix) else ""


def read_event(fields: Json, host: str) -> HookEvent | None:
    """None for an event that is of no interest, or that does not say which conversation it belongs to."""
    # Cursor and Copilot also run the hooks in Claude's settings, and must be answered in their own form.
    if "cursor_version" in fields:
        host = "cursor"
    elif host == "claude" and "timestamp" in fields:
        host = "copilot"
    name = _text(fields, "hook_event_name", "hookEventName") or ""
    unnamed = (moment for field, moment in _UNNAMED.items() if field in fields)
    moment = MOMENTS.get(name.lower()) if name else next(unnamed, None)
    conversation = _text(fields, "conversation_id", "session_id", "sessionId", "transcript_path")
    # A compaction may come in the middle of a reply, so what has changed by then is no one else's work.
    if not (moment and conversation) or fields.get("source") == "compact":
        return None
    tool = (_text(fields, "tool_name", "toolName") or "").lower()
    arguments = _arguments(fields.get("tool_input", fields.get("toolArgs")))
    return HookEvent(
        host=HOSTS[host],
        name=name,
        moment=moment,
        conversation=conversation,
        folder=_folder(fields),
        edits=tuple(_edits(tool, arguments)),
        command=_text(arguments, "command") or "",
        aborted=fields.get("status") in ("aborted", "error"),
    )


def _text(fields: Json, *keys: str) -> str | None:
    return next((fields[key] for key in keys if isinstance(fields.get(key), str)), None)


def _folder(fields: Json) -> str:
    """Cursor names every folder of its workspace, and runs a project's hooks in that project."""
    roots = fields.get("workspace_roots")
    if isinstance(roots, list) and roots and not fields.get("cwd"):
        return os.getcwd() if len(roots) > 1 and os.getcwd() in roots else str(roots[0])
    return _text(fields, "cwd") or os.getcwd()


def _arguments(given: Any) -> Json:
    """Copilot may send them as JSON in a string, and a patch as it is."""
    if isinstance(given, str):
        with suppress(ValueError):
            given = json.loads(given)
    if isinstance(given, str):
        return {"input": given}
    return given if isinstance(given, dict) else {}


def _edits(tool: str, arguments: Json) -> Iterator[ToolEdit]:
    if not any(word in tool for word in (*_EDITING, "patch")) or arguments.get("command") == "view":
        return
    patch = _text(arguments, "command", "input", "patch") or ""
    if patch.lstrip().startswith("*** Begin Patch"):
        yield from _patched(patch)
        return
    parts = arguments.get("edits") or arguments.get("replacements") or [{}]
    for part in (arguments | part for part in parts if isinstance(part, dict)):
        if path := _text(part, "file_path", "filePath", "path", "notebook_path"):
            old = _text(part, "old_string", "oldString", "old_str")
            new = _text(part, "new_string", "newString", "new_str") or ""
            everywhere = bool(part.get("replace_all") or part.get("allow_multiple"))
            replacements = () if old is None else (TextReplacement(old, new, everywhere),)
            yield ToolEdit(path, _text(part, "content", "file_text"), replacements, "delete" in tool)


def _patched(patch: str) -> Iterator[ToolEdit]:
    """The files of a patch in the form that Codex and Copilot write."""
    text = patch.replace("\r\n", "\n").replace("\n*** Move to: ", "\nMove to: ")
    for section in text.split("\n*** ")[1:]:
        heading, _, body = section.partition("\n")
        verb, _, path = heading.strip().partition(": ")
        if verb == "Add File":
            yield ToolEdit(path, _side(body, "+"))
        elif verb == "Delete File":
            yield ToolEdit(path, removes=True)
        elif verb == "Update File":
            hunks = f"\n{body}".split("\n@@")
            lines = (hunk.partition("\n")[2] for hunk in hunks)
            replacements = tuple(TextReplacement(_side(hunk, "- "), _side(hunk, "+ ")) for hunk in lines)
            if body.startswith("Move to: "):
                target = body.partition("\n")[0].removeprefix("Move to: ").strip()
                yield ToolEdit(target, replacements=replacements, moved_from=path)
                yield ToolEdit(path, removes=True)
            else:
                yield ToolEdit(path, replacements=replacements)


def _side(hunk: str, signs: str) -> str:
    return "".join(f"{line[1:]}\n" for line in hunk.split("\n") if hunk and line[:1] in signs)
