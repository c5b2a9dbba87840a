import tracemalloc
from datetime import date

import pytest

import trimtab
from tests.engine.stack.health.builders import call, log_line, skill, skills, write
from trimtab.errors import InputError
from trimtab.storage.user_folders import user_folder

SECRET = "tangerine-4711"


@pytest.fixture
def stack(tmp_path):
    files = skills(4) | {".claude/agents/rca.md": "---\nname: rca\ndescription: Finds causes.\n---\n"}
    files[".claude/skills/manual/SKILL.md"] = (
        "---\ndescription: Ships.\ndisable-model-invocation: true\n---\n"
    )
    files[".claude/commands/git/push.md"] = "Push it."
    return write(tmp_path / "stack", files)


def logs_of(tmp_path, *lines, **more):
    return write(tmp_path / "logs", {"p/s.jsonl": "".join(lines), **more})


def calls(health):
    return {use.name: (use.calls, use.last and str(use.last)) for use in health.usage if use.calls}


def test_every_form_of_call_counts_and_nothing_else(stack, tmp_path):
    typed = "<command-name>/job-1</command-name>"
    logs = logs_of(
        tmp_path,
        log_line(call("Skill", skill="job-0"), "2026-02-03"),
        log_line(call("Skill", skill="job-0"), "2026-01-05"),
        log_line(typed, kind="user"),
        log_line([{"type": "text", "text": "<command-name>/git:push</command-name>"}], kind="user"),
        log_line(call("Task", subagent_type="rca") + call("Agent", subagent_type="rca")),
        log_line([{"type": "tool_result", "content": typed}], kind="user"),
        log_line(typed),
        log_line(call("Read", skill="job-3") + call("Skill", skill="other:job-3") + call("Skill", skill=3)),
        '{"type": "summary", "summary": "job-3"}\n\n',
        **{"p/s/subagents/agent-1.jsonl": log_line(call("Skill", skill="job-2"))},
    )
    health, day = trimtab.health(stack, usage=logs), "2026-02-01"
    assert calls(health) == {
        "job-0": (2, "2026-02-03"),
        "job-1": (1, day),
        "job-2": (1, day),
        "push": (1, day),
        "rca": (2, day),
    }
    assert health.never_called == (".claude/skills/job-3/SKILL.md",)
    assert (health.logs.first, health.logs.last, health.logs.skipped) == (
        date(2026, 1, 5),
        date(2026, 2, 3),
        0,
    )
    assert "from 2026-01-05 to 2026-02-03 (30 days)" in health.usage_summary


def test_a_namesake_in_another_project_is_no_call_but_leaves_a_doubt(stack, tmp_path):
    logs = logs_of(
        tmp_path,
        log_line(call("Skill", skill="job-0"), cwd=stack / "src"),
        log_line(call("Skill", skill="job-1"), "2020-01-01", cwd=f"{stack}-2"),
    )
    health = trimtab.health(stack, usage=logs)
    assert (list(calls(health)), health.logs.first) == (["job-0"], date(2026, 2, 1))
    assert ".claude/skills/job-1/SKILL.md" not in health.never_called


def test_lines_that_do_not_fit_are_counted_and_a_huge_one_is_never_held(stack, tmp_path):
    odd = ["not json\n", "[1]\n", '{"foo": 1}\n', '{"message": 7}\n', '{"a":' + "[" * 100_000 + "\n"]
    logs = logs_of(tmp_path, *odd, log_line("x" * 40_000_000), log_line(call("Skill", skill="job-0")), '{"ty')
    (logs / "p/bytes.jsonl").write_bytes(b'{"type": "\xff"}\n')
    trimtab.health(stack)
    tracemalloc.start()
    health = trimtab.health(stack, usage=logs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (health.logs.skipped, health.logs.lines, list(calls(health))) == (8, 9, ["job-0"])
    assert peak < 12_000_000


def test_no_text_of_the_logs_is_shown_or_kept(cli, stack, tmp_path):
    lines = [
        log_line(f"{SECRET} <command-name>/{SECRET}</command-name>", kind="user", cwd=f"/{SECRET}"),
        log_line(
            call("Skill", skill=SECRET, args=SECRET) + call("Agent", subagent_type="rca", prompt=SECRET)
        ),
        log_line("Hello", day=SECRET),
        f"{SECRET}\n",
    ]
    logs = logs_of(tmp_path, **{f"{SECRET}/{SECRET}.jsonl": "".join(lines)})
    for flags in ([], ["--all"], ["--json"]):
        result = cli("health", stack, "--usage", logs, *flags)
        assert result.code == 0 and "rca" in result.out and SECRET not in result.out + result.err
    written = [*stack.rglob("*"), *user_folder("cache").rglob("*")]
    assert not any(SECRET.encode() in file.read_bytes() for file in written if file.is_file())


@pytest.mark.parametrize("files", [None, {"a.txt": "x"}, {"a.jsonl": f"{SECRET}\n"}])
def test_a_folder_without_logs_is_refused_rather_than_called_unused(stack, tmp_path, files):
    with pytest.raises(InputError, match=r"\.claude/projects") as refusal:
        trimtab.health(stack, usage=write(tmp_path / "logs", files or {}))
    assert SECRET not in str(refusal.value)


def test_a_plugin_s_skill_is_called_with_or_without_its_prefix(tmp_path):
    files = skill("a", folder="skills") | {".claude-plugin/plugin.json": '{"name": "kit"}'}
    logs = logs_of(tmp_path, log_line(call("Skill", skill="kit:a") + call("Skill", skill="a")))
    assert calls(trimtab.health(write(tmp_path / "kit", files), usage=logs)) == {"kit:a": (2, "2026-02-01")}


def test_a_log_as_windows_saves_it(stack, tmp_path):
    line = log_line(call("Skill", skill="job-0")).replace("\n", "\r\n")
    health = trimtab.health(stack, usage=logs_of(tmp_path, "\ufeff", line, "\r\n", line))
    assert (calls(health)["job-0"][0], health.logs.skipped) == (2, 0)


def dated(timestamp):
    return log_line(call("Skill", skill="job-0")).replace("2026-02-01T10:00:00.000Z", timestamp)


@pytest.mark.parametrize(
    "timestamp",
    ["2026-03-04 10:00:00", "2026-03-04t10:00z", "2026/3/4 10:00", "2026.03.04", "20260304T100000"],
)
def test_a_date_is_read_whatever_separates_its_parts(stack, tmp_path, timestamp):
    health = trimtab.health(stack, usage=logs_of(tmp_path, dated(timestamp)))
    assert calls(health) == {"job-0": (1, "2026-03-04")} and health.logs.last == date(2026, 3, 4)


@pytest.mark.parametrize("timestamp", ["03/04/2026", "2026-13-04", "yesterday", "1701011200"])
def test_a_date_that_cannot_be_read_is_noted_and_its_call_counts(stack, tmp_path, timestamp):
    health = trimtab.health(stack, usage=logs_of(tmp_path, dated(timestamp)))
    assert calls(health) == {"job-0": (1, None)}
    assert any(note.startswith("Skipped the date of 1 line") for note in health.notes)
