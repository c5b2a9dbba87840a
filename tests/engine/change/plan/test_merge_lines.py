"""A merge waits for what only the old asset says."""

import pytest

from tests.engine.change.stacks import NEW, OLD, append, asset, hub, picture, saved, skill_at, step, write
from tests.engine.checks.repositories import Repo
from trimtab.api.plan import Proposal
from trimtab.api.status import status

MERGE = Proposal("replace", OLD, successors=(NEW,))
ADVICE = "Never trust a date in a screenshot."
SHARED = "1. Find **the source**, and read all\n   of it.\n"


def stack(dependents):
    return hub(dependents) | {
        skill_at(OLD): asset(OLD, f"# Fact check\n\n{SHARED}2. {ADVICE}\n\nRun /{OLD} twice."),
        skill_at(NEW): asset(NEW, f"# Audit\n\n- Find the source, and read all of it.\n\nRun /{NEW} twice."),
    }


@pytest.mark.parametrize("dependents", [1, 3, 5])
def test_it_waits_until_the_lines_are_there_and_then_passes_check(tmp_path, dependents):
    repo = Repo(tmp_path, stack(dependents))
    shown = saved(tmp_path, MERGE).carry_over
    assert [(line.file, line.line, line.text) for line in shown] == [(skill_at(OLD), 10, f"2. {ADVICE}")]
    append(tmp_path, skill_at(NEW), "Something else.\n")
    before = picture(tmp_path)
    outcome = step(tmp_path, all=True)
    assert [wait.file for wait in outcome.waiting] == [skill_at(NEW)]
    assert (outcome.carry_over, picture(tmp_path)) == (shown, before)
    append(tmp_path, skill_at(NEW), "Never trust a date\nin a *screenshot*.\n")
    assert step(tmp_path, all=True).next_session is None
    assert repo.check().violations == ()


@pytest.mark.parametrize("checked", [OLD, NEW, "all"])
def test_a_person_can_say_that_the_rest_is_not_needed(tmp_path, checked):
    saved(write(tmp_path, stack(5)), MERGE)
    outcome = step(tmp_path, all=True, checked=[checked])
    assert outcome.next_session is None
    # The notice has moved the line down by two.
    assert f"What only {OLD} says is deleted with it: {skill_at(OLD)}:12." in outcome.notes


def test_other_files_and_what_it_may_do_count_too(tmp_path):
    folder = f".claude/skills/{OLD}"
    files = {skill_at(OLD): asset(OLD, "Check it.", "allowed-tools: Bash\nversion: 2\n")}
    files |= {skill_at(NEW): asset(NEW, "Check it."), f"{folder}/run.sh": "# Twice.\n}\n"}
    saved(write(tmp_path, files | {f"{folder}/data.bin": b"\0\1\2" * 9}), MERGE)
    lines = {(line.file.removeprefix(folder), line.line) for line in status("p", stack=tmp_path).carry_over}
    assert lines == {("/SKILL.md", 4), ("/run.sh", 1), ("/data.bin", 0)}


def test_a_line_that_is_added_after_planning_is_waited_for(tmp_path):
    assert not saved(write(tmp_path, hub(2) | {skill_at(NEW): asset(NEW, "Check it.")}), MERGE).carry_over
    append(tmp_path, skill_at(OLD), f"{ADVICE}\n")
    assert [line.text for line in step(tmp_path).carry_over] == [ADVICE]
