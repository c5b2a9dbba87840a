"""Whose work is whose."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.engine.checks.repositories import Repo, agent_path, skill, skill_path
from tests.engine.hooks.agents import Claude
from trimtab import InputError
from trimtab.hooks.watch import hooks_folder

SHARED = skill_path("fact-check")
REMOVAL = "rm -r .claude/skills/fact-check"
LEAF = skill_path("leaf-0")


def with_broken_branch(stack):
    """On the branch `theirs`, a colleague has removed a skill that is called, and reworded two leaves."""
    stack.git("checkout", "-qb", "theirs")
    stack.git("rm", "-rq", ".claude/skills/fact-check")
    stack.modify("leaf-1", "leaf-2").commit().git("checkout", "-q", "main")
    return stack


def break_leaf(agent):
    return agent.edit(LEAF, "Do task 0.", "Use the `own-fault` skill.").context


def test_what_the_conversation_found_is_not_its_fault_though_it_is_uncommitted(repo):
    stack = repo()
    stack.modify("leaf-1", "leaf-2").git("rm", "-rq", ".claude/skills/fact-check")
    agent = Claude(stack.root).start()
    assert not agent.edit(agent_path(0), "Use the", "First look.\nThen use the")
    assert not agent.end()


def test_without_a_start_the_first_event_sets_the_baseline(repo):
    agent = Claude(repo().root)
    assert not agent.edit("src/app.py", "1", "2")
    assert agent_path(0) in agent.shell(REMOVAL)


@pytest.mark.parametrize("source", ["resume", "compact"])
def test_a_later_start_keeps_the_baseline(repo, source):
    agent = Claude(repo().root).start()
    agent.shell(REMOVAL)
    assert agent_path(0) in agent.start(source).end()


@pytest.mark.parametrize(
    "command",
    [
        "git checkout theirs",
        "git pull --no-rebase . theirs",
        "git reset --hard theirs",
        "git commit --allow-empty -m Own && git rebase theirs",
        "git commit --allow-empty -m Own && git merge --no-edit theirs",
        "git merge --no-ff --no-commit theirs",
        "git config core.logAllRefUpdates false; rm -r .git/logs; git checkout theirs",
    ],
)
def test_what_git_brings_joins_the_baseline(repo, command):
    stack = with_broken_branch(repo())
    agent = Claude(stack.root).start()
    assert not agent.shell(command)
    assert not (stack.root / SHARED).exists()
    told = break_leaf(agent)
    assert "own-fault" in told and "budget" not in told
    assert "fact-check" not in agent.end()


def test_the_agents_own_commits_stay_its_own_through_a_rebase_and_a_checkout(repo):
    agent = Claude(with_broken_branch(repo()).root).start()
    told = agent.shell(f"echo 'Use the `own-fault` skill.' >> {LEAF}; git commit -am Own; git rebase theirs")
    assert "own-fault" in told and "fact-check" not in told
    assert not agent.shell("git checkout theirs") and not agent.shell("git checkout main")
    returned = agent.end()
    assert "own-fault" in returned and "fact-check" not in returned


@pytest.mark.parametrize("git", ["git commit -am Gone", "git checkout -b work", "git reset"])
def test_git_in_the_same_command_does_not_excuse_an_edit(repo, git):
    assert agent_path(0) in Claude(repo().root).start().shell(f"{REMOVAL} && {git}")


def test_a_merge_that_stops_at_a_conflict_brings_only_the_others_work(repo):
    agent = Claude(with_broken_branch(repo()).root).start()
    agent.edit(skill_path("leaf-1"), "Do task 1.", "Skip task 1.")
    assert "fact-check" not in agent.shell("git commit -am Own; git merge theirs")
    assert "<<<<<<<" in (agent.root / skill_path("leaf-1")).read_text()
    assert not agent.end()


@pytest.mark.parametrize("prompted", [True, False])
def test_a_persons_work_between_replies_joins_the_baseline(repo, prompted):
    stack = repo()
    agent = Claude(stack.root).start()
    assert not agent.end()
    stack.modify("leaf-1", "leaf-2")
    shutil.rmtree(stack.root / ".claude/skills/fact-check")
    if prompted:
        agent.prompt()
    assert not agent.shell("ls .claude/skills")
    told = break_leaf(agent)
    assert "own-fault" in told and "budget" not in told
    assert "fact-check" not in agent.end()


def test_in_a_file_that_both_have_changed_only_the_agents_fault_is_its_own(repo):
    stack = repo()
    agent = Claude(stack.root).start()
    break_leaf(agent)
    stack.edit(LEAF, "Stop at 0.", "Use the `their-fault` skill.")  # the person has interrupted the reply
    agent.prompt()
    assert "budget is used up" in agent.edit(skill_path("leaf-1"), "Do task", "Skip task").context
    returned = agent.end()
    assert "own-fault" in returned and "their-fault" not in returned


def test_an_asset_that_a_person_adds_between_replies_is_guarded_from_then_on(repo):
    stack = repo()
    agent = Claude(stack.root).start()
    agent.end()
    stack.write({skill_path("late-one"): skill("late-one"), "CLAUDE.md": "Use the `late-one` skill.\n"})
    assert "CLAUDE.md:1" in agent.prompt().shell("rm -r .claude/skills/late-one")


def test_deleting_a_file_that_is_no_asset_can_break_a_link(repo):
    stack = repo(
        more={LEAF: skill("leaf-0", "Read [this](../../../docs/a/b.md).\n"), "docs/a/b.md": "Hello.\n"}
    )
    assert f"{LEAF}:6" in Claude(stack.root).start().shell("rm docs/a/b.md")


@pytest.mark.parametrize("with_git", [True, False])
def test_it_works_from_a_subfolder_and_without_git(repo, with_git):
    stack = repo()
    if not with_git:
        shutil.rmtree(stack.root / ".git")
    agent = Claude(stack.root, cwd=stack.root / "src").start()
    agent.cwd = stack.root / ".claude/skills/leaf-0"
    assert f"- {agent_path(0)}:6" in agent.shell(REMOVAL)
    agent.cwd = stack.root
    assert agent.end()


def test_an_edit_through_a_link_is_an_edit_of_its_target(repo):
    stack = repo()
    (stack.root / ".agents").mkdir()
    (stack.root / ".agents/skills").symlink_to("../.claude/skills")
    agent = Claude(stack.root).start()
    assert "(T2)" in agent.edit(".agents/skills/fact-check/SKILL.md", "report it", "show it").context


def test_a_home_folder_is_never_scanned_whole(own_home):
    (own_home / ".claude").mkdir()
    (own_home / "Downloads").mkdir()
    for cwd in (own_home, own_home / "Downloads"):
        Claude(cwd).start()
    assert not Path(hooks_folder()).exists()


def test_state_stays_out_of_the_repository_and_is_swept_when_old(repo, own_home):
    stack, cache = repo(), Path(hooks_folder())
    Claude(stack.root, "../old").start()
    assert cache.is_relative_to(own_home / "cache") and not stack.git("status", "--porcelain", "--ignored")
    old = set(cache.rglob("*"))
    for path in old:
        os.utime(path, (0, 0))
    stack.modify("leaf-0")
    agent = Claude(stack.root, "new").start()
    # Its folder with five files, and the one version of a file that the new conversation does not share.
    assert len(old - set(cache.rglob("*"))) == 7
    assert agent_path(0) in agent.shell(REMOVAL)


@pytest.mark.parametrize("pattern", ["*/*.state", "*/*.json", "shared/*.scan"])
def test_a_damaged_state_is_replaced(repo, pattern):
    agent = Claude(repo().root).start()
    for file in Path(hooks_folder()).glob(pattern):
        file.write_bytes(b"\x00{")
    assert not agent.prompt().shell("ls")
    assert agent_path(0) in agent.shell(REMOVAL)


def test_settings_that_name_a_renamed_skill_are_told(repo):
    stack = repo(more={".claude/settings.json": '{"permissions": {\n"deny": ["Skill(leaf-0 *)"]}}'})
    assert ".claude/settings.json:2: leaf-0" in Claude(stack.root).start().shell(
        "rm -r .claude/skills/leaf-0"
    )


def test_after_a_reply_what_a_command_names_is_the_agents_though_no_prompt_was_seen(repo):
    agent = Claude(repo().root).start()
    agent.end()
    assert agent_path(0) in agent.shell(REMOVAL)


def test_a_stack_that_cannot_be_scanned_is_not_tried_again_after_every_tool(repo):
    agent = Claude(repo(more={".trimtab/rules.toml": "scan.limits.files = 3\n"}).root)
    for cause in ("more than 3 files", "more than 3 files", "could not be read in this conversation"):
        with pytest.raises(InputError, match=cause):
            agent.shell("ls")
    assert not agent.shell("ls") and not agent.edit(SHARED, "report", "show")


def test_a_hooks_script_that_loses_its_execute_bit_is_told(repo):
    settings = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./tools/lint.sh"}]}]}}'
    stack = repo(more={".claude/settings.json": settings, "tools/lint.sh": "#!/bin/sh\n"})
    (stack.root / "tools/lint.sh").chmod(0o755)
    assert "tools/lint.sh" in Claude(stack.root).start().shell("chmod -x tools/lint.sh")


def test_what_a_clone_brings_into_the_stack_joins_the_baseline(repo, tmp_path):
    theirs = Repo(tmp_path / "theirs", {"SKILL.md": skill("theirs", "Use the `their-fault` skill.\n")})
    agent = Claude(repo().root).start()
    assert not agent.shell(f"git clone {theirs.root} .claude/skills/theirs")
    assert (
        "own-fault" in agent.edit(skill_path("theirs"), "Use the", "Use the `own-fault` skill or the").context
    )
    assert "their-fault" not in agent.end()


def test_a_file_that_the_scan_skips_does_not_pass_for_a_change(repo):
    skipped = {f".claude/skills/fact-check/{name}": b"\0" * 2000 for name in ("large.bin", "logo.png")}
    agent = Claude(repo(more=skipped | {".trimtab/rules.toml": "scan.limits.file_bytes = 1000"}).root).start()
    assert not agent.edit(LEAF, "Do task", "Skip task")
    assert "(T2)" in agent.shell("echo 1 >> .claude/skills/fact-check/logo.png")


def test_an_old_name_that_is_left_on_purpose_does_not_send_the_agent_back(repo):
    stack = repo()
    agent = Claude(stack.root).start()
    stack.rename(1)
    assert agent_path(1) in agent.shell("true")
    assert stack.trimtab("record", "--leave", f"{agent_path(1)}:6", "--why", "it tells of the past") == 0
    agent.shell("true")
    assert not agent.end()


def test_a_commit_that_the_agent_takes_back_is_still_its_own_work(repo):
    agent = Claude(repo().root).start()
    removal = "git rm -rq .claude/skills/fact-check && git commit -qm Remove && git reset --soft HEAD~1"
    assert agent_path(0) in agent.shell(removal)
    assert agent_path(0) in agent.end()


@pytest.mark.parametrize("folder", ["..", ".claude/skills/fact-check"])
def test_the_stack_is_still_watched_from_a_folder_outside_it_or_a_deleted_one(repo, folder):
    agent = Claude(repo().root).start()
    agent.cwd = (agent.root / folder).resolve()
    assert agent_path(0) in agent.shell("rm -r .claude/skills/fact-check")
    assert agent_path(0) in agent.end()


def test_a_compaction_takes_in_nothing_that_the_agent_did(repo):
    agent = Claude(repo().root).start()
    subprocess.run(REMOVAL, shell=True, check=True, cwd=agent.root)  # as a command in the background does
    assert not agent.send("SessionStart", agent.event("SessionStart", source="compact"))
    assert agent_path(0) in agent.end()
