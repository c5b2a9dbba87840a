"""Each host's hooks: where they are configured, what its events are called, and the form of its answers."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
Moment = Literal["start", "before", "after", "end"]
"""Before a reply, before a tool, after a tool, and at the end of a reply."""


class HookAnswer(NamedTuple):
    """What there is to say, in no host's form. None of it can allow anything."""

    context: str = ""
    """For the agent to read."""
    question: str = ""
    """For the host to put to the person."""
    send_back: str = ""
    """Why the reply is not finished."""


def _fields(answer: HookAnswer) -> Json:
    asked = {"permissionDecision": "ask", "permissionDecisionReason": answer.question}
    blocked = {"decision": "block", "reason": answer.send_back}
    return {
        **({"additionalContext": answer.context} if answer.context else {}),
        **(asked if answer.question else {}),
        **(blocked if answer.send_back else {}),
    }


def _nested(answer: HookAnswer, event: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **_fields(answer)}}


def _for_claude(answer: HookAnswer, event: str) -> Json:
    return _fields(answer) if answer.send_back else _nested(answer, event)


def _for_gemini(answer: HookAnswer, event: str) -> Json:
    if answer.question:
        return {"decision": "ask", "reason": answer.question, "systemMessage": answer.question}
    return {"decision": "deny", "reason": answer.send_back} if answer.send_back else _nested(answer, event)


def _for_cursor(answer: HookAnswer, event: str) -> Json:
    if answer.send_back:
        return {"followup_message": answer.send_back}
    return {"additional_context": answer.context}


def _for_copilot(answer: HookAnswer, event: str) -> Json:
    # Only the CLI sends events without a name. A named one may be VS Code's, which reads nested fields.
    return _fields(answer) | (_nested(answer, event) if event else {})


def _grouped(unit: int) -> Callable[[str, str, int], Json]:
    def entry(command: str, matcher: str, seconds: int) -> Json:
        handler = {"type": "command", "command": _guarded(command), "timeout": seconds * unit}
        return ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}

    return entry


def _cursor_entry(command: str, matcher: str, seconds: int) -> Json:
    return {"command": _guarded(command), "timeout": seconds}


def _copilot_entry(command: str, matcher: str, seconds: int) -> Json:
    powershell = f"if (Get-Command trimtab -ErrorAction SilentlyContinue) {{ {command} }}; exit 0"
    return {"type": "command", "bash": _guarded(command), "powershell": powershell, "timeoutSec": seconds}


def _guarded(command: str) -> str:
    """Where Trimtab is missing or too old, some hosts would take the shell's complaint for a refusal."""
    return f"{command} 2>/dev/null || true"


class HookHost(NamedTuple):
    title: str
    file: str
    events: dict[str, Moment]
    """The events that `init` asks for."""
    entry: Callable[[str, str, int], Json]
    """An event's entry in the file, from the command, the matcher and the seconds that it may take."""
    answer: Callable[[HookAnswer, str], Json]
    edit_tools: str = ""
    """The matcher of the event before a tool."""
    header: tuple[tuple[str, int], ...] = ()
    """What the file must say beside its hooks."""
    asks: bool = True
    tells_before: bool = True
    """Whether the agent reads what is said before a tool runs."""
    note: str = ""
    """What a person must still do for the hooks to run."""


_COMMON_EVENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "start",
    "PreToolUse": "before",
    "PostToolUse": "after",
    "Stop": "end",
}

HOSTS = {
    "claude": HookHost(
        "Claude Code",
        ".claude/settings.json",
        _COMMON_EVENTS | {"PostToolUseFailure": "after"},
        _grouped(1),
        _for_claude,
        edit_tools="Edit|MultiEdit|Write",
    ),
    "codex": HookHost(
        "Codex",
        ".codex/hooks.json",
        _COMMON_EVENTS,
        _grouped(1),
        _for_claude,
        edit_tools="apply_patch",
        asks=False,
        note="Codex skips a new hook until each person has trusted it, under /hooks.",
    ),
    "gemini": HookHost(
        "Gemini CLI",
        ".gemini/settings.json",
        {
            "SessionStart": "start",
            "BeforeAgent": "start",
            "BeforeTool": "before",
            "AfterTool": "after",
            "AfterAgent": "end",
        },
        _grouped(1000),
        _for_gemini,
        edit_tools="write_file|replace",
        tells_before=False,
    ),
    # Not `preToolUse`: there Cursor blocks on any answer but allow or deny, and neither is ever given.
    "cursor": HookHost(
        "Cursor",
        ".cursor/hooks.json",
        {
            "sessionStart": "start",
            "beforeSubmitPrompt": "start",
            "postToolUse": "after",
            "stop": "end",
        },
        _cursor_entry,
        _for_cursor,
        header=(("version", 1),),
        asks=False,
        tells_before=False,
    ),
    "copilot": HookHost(
        "Copilot",
        ".github/hooks/trimtab.json",
        {
            "sessionStart": "start",
            "userPromptSubmitted": "start",
            "preToolUse": "before",
            "postToolUse": "after",
            "agentStop": "end",
        },
        _copilot_entry,
        _for_copilot,
        header=(("version", 1),),
        tells_before=False,
    ),
}

MOMENTS = {name.lower(): moment for host in HOSTS.values() for name, moment in host.events.items()}
