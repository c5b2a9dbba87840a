"""Coding agents that send the events of their vendors' documentation, and accept only its answers."""

import json
import subprocess
from typing import NamedTuple

from trimtab import hook


class Heard(NamedTuple):
    context: str = ""
    question: str = ""
    send_back: str = ""

    def __bool__(self):
        return any(self)


def only(answer, *keys):
    assert set(answer) <= set(keys), answer
    return answer


def nested(answer, event, *keys):
    inner = only(answer.get("hookSpecificOutput", {"hookEventName": event}), "hookEventName", *keys)
    assert inner["hookEventName"] == event
    return inner


def heard(fields):
    assert fields.get("permissionDecision", "ask") == "ask" and fields.get("decision", "block") == "block"
    return Heard(
        fields.get("additionalContext", ""),
        fields["permissionDecisionReason"] if "permissionDecision" in fields else "",
        fields["reason"] if "decision" in fields else "",
    )


class Claude:
    host = "claude"
    names = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
    shell_tool = "Bash"
    asks = True

    def __init__(self, root, conversation="9f1c-77", cwd=None):
        self.root, self.conversation, self.cwd = root, conversation, cwd or root

    def event(self, name, **fields):
        common = {"session_id": self.conversation, "transcript_path": "/t.jsonl", "cwd": str(self.cwd)}
        return common | {"hook_event_name": name} | fields

    def tool_event(self, name, tool, arguments):
        result = {"tool_response": {}} if name == self.names[3] else {}
        return self.event(name, tool_name=tool, tool_input=arguments, tool_use_id="call-1", **result)

    def end_event(self, again):
        return self.event(self.names[4], stop_hook_active=again, last_assistant_message="Done.")

    def edit_call(self, path, old, new):
        return "Edit", {"file_path": str(self.root / path), "old_string": old, "new_string": new}

    def write_call(self, path, text):
        return "Write", {"file_path": str(self.root / path), "content": text}

    def understood(self, answer, name):
        if name == "Stop":
            return heard(only(answer, "decision", "reason"))
        asking = (
            ("permissionDecision", "permissionDecisionReason") if self.asks and name == "PreToolUse" else ()
        )
        return heard(nested(only(answer, "hookSpecificOutput"), name, "additionalContext", *asking))

    def deliver(self, event):
        return hook(json.dumps(event), host=self.host)

    def send(self, name, event):
        return self.understood(self.deliver(event), name)

    def start(self, source="startup"):
        assert not self.send(self.names[0], self.event(self.names[0], source=source))
        return self.prompt()

    def prompt(self):
        assert not self.send(self.names[1], self.event(self.names[1], prompt="Go on."))
        return self

    def before(self, call):
        return self.send(self.names[2], self.tool_event(self.names[2], *call))

    def after(self, call):
        return self.send(self.names[3], self.tool_event(self.names[3], *call))

    def _around(self, call, action):
        first = self.before(call)
        action()
        return Heard(f"{first.context}\n{self.after(call).context}".strip(), first.question)

    def edit(self, path, old, new):
        file = self.root / path
        assert old in file.read_text()
        call = self.edit_call(path, old, new)
        return self._around(call, lambda: file.write_text(file.read_text().replace(old, new, 1)))

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        return self._around(self.write_call(path, text), lambda: (self.root / path).write_text(text))

    def shell(self, command):
        subprocess.run(command, shell=True, cwd=self.root, capture_output=True)
        return self.after((self.shell_tool, {"command": command})).context

    def end(self, again=False):
        return self.send(self.names[4], self.end_event(again)).send_back


class Codex(Claude):
    host = "codex"
    asks = False

    def event(self, name, **fields):
        turn = {} if name == "SessionStart" else {"turn_id": "turn-1"}
        return super().event(name, model="gpt-5", permission_mode="default", **turn, **fields)

    def patch(self, body):
        return "apply_patch", {"command": f"*** Begin Patch\n{body}*** End Patch\n"}

    def edit_call(self, path, old, new):
        line = next(line for line in (self.root / path).read_text().split("\n") if old in line)
        added = "".join(f"+{part}\n" for part in line.replace(old, new, 1).split("\n"))
        return self.patch(f"*** Update File: {path}\n@@\n-{line}\n{added}")

    def write_call(self, path, text):
        return self.patch(f"*** Add File: {path}\n" + "".join(f"+{line}\n" for line in text.splitlines()))


class Gemini(Claude):
    host = "gemini"
    names = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")
    shell_tool = "run_shell_command"

    def event(self, name, **fields):
        return super().event(name, timestamp="2026-03-02T09:30:00Z", **fields)

    def edit_call(self, path, old, new):
        return "replace", {"file_path": path, "instruction": "Edit.", "old_string": old, "new_string": new}

    def write_call(self, path, text):
        return "write_file", {"file_path": path, "content": text}

    def understood(self, answer, name):
        if answer and name == "BeforeTool":
            assert only(answer, "decision", "reason", "systemMessage")["decision"] == "ask"
            return Heard(question=answer["systemMessage"])
        if answer and name == "AfterAgent":
            assert only(answer, "decision", "reason")["decision"] == "deny"
            return Heard(send_back=answer["reason"])
        return super().understood(answer, name)


class Cursor(Claude):
    host = "cursor"
    names = ("sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "stop")
    shell_tool = "Shell"
    asks = False

    def event(self, name, **fields):
        common = {"conversation_id": self.conversation, "generation_id": "g1", "cursor_version": "3.2"}
        return common | {"hook_event_name": name, "workspace_roots": [str(self.root)]} | fields

    def end_event(self, again):
        return self.event("stop", status="completed", loop_count=int(again))

    def edit_call(self, path, old, new):
        return self.write_call(path, (self.root / path).read_text().replace(old, new, 1))

    def understood(self, answer, name):
        only(answer, {"postToolUse": "additional_context", "stop": "followup_message"}.get(name))
        return Heard(answer.get("additional_context", ""), "", answer.get("followup_message", ""))


class Copilot(Claude):
    host = "copilot"
    names = ("sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "agentStop")
    shell_tool = "bash"

    def event(self, name, **fields):
        return {"sessionId": self.conversation, "timestamp": 1772443800000, "cwd": str(self.cwd)} | fields

    def tool_event(self, name, tool, arguments):
        result = {"toolResult": {"resultType": "success"}} if name == "postToolUse" else {}
        return self.event(name, toolName=tool, toolArgs=json.dumps(arguments), **result)

    def end_event(self, again):
        return self.event("agentStop", transcriptPath="/t", stopReason="end_turn", stop_hook_active=again)

    def edit_call(self, path, old, new):
        return "edit", {"path": str(self.root / path), "old_str": old, "new_str": new}

    def write_call(self, path, text):
        return "create", {"path": str(self.root / path), "file_text": text}

    def understood(self, answer, name):
        keys = {
            "preToolUse": ("permissionDecision", "permissionDecisionReason"),
            "postToolUse": ("additionalContext",),
            "agentStop": ("decision", "reason"),
        }
        return heard(only(answer, *keys.get(name, ())))


class VsCode(Gemini):
    host = "copilot"
    names = Claude.names
    shell_tool = "run_in_terminal"

    def edit_call(self, path, old, new):
        replacement = {"filePath": str(self.root / path), "oldString": old, "newString": new}
        return "multi_replace_string_in_file", {"explanation": "Edit.", "replacements": [replacement]}

    def write_call(self, path, text):
        return "create_file", {"filePath": str(self.root / path), "content": text}

    def understood(self, answer, name):
        keys = ("additionalContext", "permissionDecision", "permissionDecisionReason", "decision", "reason")
        return heard(nested(answer, name, *keys))


AGENTS = [Claude, Codex, Gemini, Cursor, Copilot, VsCode]
