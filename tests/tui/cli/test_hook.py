"""`trimtab hook` as a host runs it."""

import io
import json
import subprocess
import sys

import pytest

from tests.engine.checks.repositories import Repo, skill_path, stack_files
from tests.engine.hooks.agents import Claude


@pytest.fixture
def agent(tmp_path):
    return Claude(Repo(tmp_path / "stack", stack_files() | {"src/app.py": "", "docs/a.md": ""}).root)


@pytest.fixture
def send(cli, monkeypatch):
    def call(event, *arguments):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return cli("hook", *arguments)

    return call


def first_edit(agent):
    return agent.tool_event("PreToolUse", *agent.edit_call(skill_path("fact-check"), "report", "show"))


def in_a_process(event, *python):
    command = [sys.executable, *python, "hook", "--host", "claude"]
    return subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, check=True)


@pytest.mark.parametrize("entry", ["__main__", "cli.main"])
def test_both_entry_points_answer(agent, entry):
    done = in_a_process(first_edit(agent), "-c", f"from trimtab_tui.{entry} import main; main()")
    assert done.stderr == ""
    assert "caller-0" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_what_cannot_matter_is_answered_before_click_or_the_rules_load(agent):
    agent.start()
    for moment, call in [
        ("PreToolUse", agent.write_call("src/app.py", "x")),
        ("PostToolUse", agent.write_call("docs/a.md", "x")),
        ("PostToolUse", ("Bash", {"command": "ls"})),
    ]:
        done = in_a_process(agent.tool_event(moment, *call), "-X", "importtime", "-m", "trimtab_tui")
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "trimtab.hooks.watch" in loaded and not loaded & {"click", "msgspec", "trimtab.rules"}
        assert done.stdout == ""


@pytest.mark.parametrize("data", [b"", b"\xff\x00\xfe", b"{", b"[]", b"null", b"{}", b"[" * 100_000], ids=len)
def test_garbage_gives_silence(send, data):
    assert send(data, "--host", "claude") == (0, "", "")


@pytest.mark.parametrize("field", ["session_id", "cwd", "hook_event_name", "tool_name", "tool_input"])
@pytest.mark.parametrize("value", [7, ["x"], {"edits": 3}, "/no/such/folder\x00"])
def test_a_field_of_another_form_never_fails(send, agent, monkeypatch, field, value):
    monkeypatch.chdir(agent.root)
    code, _, errors = send(first_edit(agent) | {field: value}, "--host", "claude")
    assert (code, errors) == (0, "")


@pytest.mark.parametrize(
    "flags", [(), ("--host",), ("--host", "vim"), ("--host=claude", "--nope"), ("claude",)]
)
def test_a_wrong_flag_gives_silence(send, agent, flags):
    assert send(first_edit(agent), *flags) == (0, "", "")
    assert send(first_edit(agent), "--json", "--host=claude").out


def test_a_missing_repository_gives_silence(send, agent):
    assert send(first_edit(agent) | {"cwd": str(agent.root / "gone")}, "--host", "claude") == (0, "", "")


def test_broken_rules_give_silence_unless_asked_why(send, agent):
    (agent.root / ".trimtab").mkdir()
    (agent.root / ".trimtab/rules.toml").write_text("[check")
    assert send(first_edit(agent), "--host", "claude") == (0, "", "")
    code, out, errors = send(first_edit(agent), "--host", "claude", "--debug")
    assert (code, out) == (0, "") and "not valid TOML" in errors


def test_a_cache_that_cannot_be_written_or_a_fault_of_ours_gives_silence(send, agent, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(agent.root / "src/app.py"))
        assert send(first_edit(agent), "--host", "claude") == (0, "", "")
    monkeypatch.setattr("trimtab.hooks.messages.tier_notice", None)
    assert send(first_edit(agent), "--host", "claude") == (0, "", "")
