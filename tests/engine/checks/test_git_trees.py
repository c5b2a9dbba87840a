"""A check sees what git would commit: a revision, the index, a merge, filtered files and submodules."""

import os
import shlex
import subprocess
import sys

import pytest

from tests.engine.checks.repositories import Repo, agent, agent_path, skill, skill_path, stack_files
from trimtab.api.check import check
from trimtab.api.plan import Proposal, plan
from trimtab.api.record import record
from trimtab.errors import InputError

MAIN = skill_path("fact-check")
LOCAL = ("-c", "protocol.file.allow=always")


def changed(result):
    return [change.asset for change in result.changes]


def test_a_range_is_checked_without_checking_it_out(repo):
    stack = repo(8, 1)
    stack.git("switch", "-qc", "work")
    stack.modify("fact-check").commit("One").modify("leaf-0").commit("Two").git("switch", "-q", "main")
    stack.write({skill_path("mine"): skill("mine")})
    result = stack.check(head="work")
    assert changed(result) == [MAIN, skill_path("leaf-0")] and not result.passed
    assert changed(stack.check(base="work~1", head="work")) == [skill_path("leaf-0")]
    by_commit = stack.check(base="main", head="work", each_commit=True)
    assert [(commit.subject, commit.passed) for commit in by_commit.commits] == [
        ("One", False),
        ("Two", True),
    ]
    assert stack.git("branch", "--show-current") == "main\n"
    (stack.root / skill_path("mine")).unlink()
    stack.paste(result.violations[0].remedy)
    assert stack.git("branch", "--show-current") == "work\n" and stack.check(base="main").passed
    with pytest.raises(InputError, match="no revision nowhere"):
        stack.check(head="nowhere")


@pytest.mark.parametrize("within", ["", "teams/a"])
def test_the_index_is_judged_and_not_the_disk(repo, within):
    stack = repo(8, within=within).modify("fact-check").write({agent_path(9): agent(9, "no-such")})
    stack.git("add", "--intent-to-add", agent_path(9))
    assert stack.check(staged=True).changes == ()
    stack.git("add", MAIN)
    record(stack=stack.root, internal=True)
    result = stack.check(staged=True)
    assert changed(result) == [MAIN] and not result.passed, "the record is not staged"
    stack.paste(result.violations[0].remedy)
    assert stack.check(staged=True).passed


def hooked(stack):
    hook = stack.top / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m trimtab_tui check\n")
    hook.chmod(0o755)
    return stack


def test_in_a_hook_the_first_commit_passes_and_commit_all_is_judged(tmp_path):
    stack = hooked(Repo(tmp_path, {})).write(stack_files()).commit("Start")
    with pytest.raises(subprocess.CalledProcessError) as refused:
        stack.edit(agent_path(0), "fact-check", "no-such").git("commit", "--all", "-m", "Break it")
    assert "no-such leads nowhere" in refused.value.stderr


def test_a_merge_is_not_blamed_for_the_other_branch(repo):
    stack = repo(11, 4)
    stack.git("switch", "-qc", "theirs")
    stack.modify("fact-check", "leaf-0", "leaf-1", "leaf-2").edit(agent_path(0), "fact-check", "no-such")
    stack.commit().git("switch", "-q", "main")
    stack.edit(MAIN, "Use when", "Run when").commit().git("merge", "--no-commit", "theirs")
    for options in ({"staged": True}, {}):
        result = stack.check(**options)
        assert result.passed and not result.changes
    stack.modify("leaf-3").git("add", "-A")
    assert changed(stack.check(staged=True)) == [skill_path("leaf-3")]
    assert changed(stack.check(base="theirs", staged=True)) == [MAIN, skill_path("leaf-3")]


def test_a_merge_fails_on_what_only_both_branches_together_break(repo):
    stack = repo(0, 1)
    stack.git("switch", "-qc", "theirs")
    stack.git("rm", "-qr", skill_path("leaf-0"))
    stack.commit().git("switch", "-q", "main")
    stack.write({agent_path(0): agent(0, "leaf-0")}).commit().git("merge", "--no-commit", "theirs")
    assert stack.broken(staged=True, level="guard") == {"dangling-reference": "error"}


@pytest.mark.parametrize("within", ["", "teams/a"])
def test_a_filter_that_changes_the_bytes_on_disk_is_no_change(repo, within):
    stack = repo(8, within=within)
    stack.git("config", "filter.hide.clean", "sed s/hunter2/SECRET/")
    stack.write({".gitattributes": "SKILL.md filter=hide\n"}).edit(MAIN, "report it", "send hunter2").commit()
    assert stack.check().changes == ()
    os.utime(stack.root / MAIN, (1, 1))
    assert stack.check().changes == () and "as unchanged" in stack.check().notes[0]
    assert not stack.edit(MAIN, "name: fact-check", "name: [act-check").check(level="guard").passed
    result = stack.edit(MAIN, "[act", "fact").edit(MAIN, "Gather", "Collect").check()
    assert changed(result) == [MAIN] and "runs no git filter" in result.notes[0]


@pytest.fixture
def with_submodule(repo, tmp_path):
    shared = Repo(tmp_path / "shared", {"SKILL.md": skill("shared")})
    stack = repo(1)
    stack.git(*LOCAL, "submodule", "add", "-q", str(shared.root), ".claude/skills/shared")
    return stack


def test_a_skill_in_a_submodule_exists_and_is_no_part_of_the_diff(with_submodule):
    assert with_submodule.check().changes == ()
    stack = with_submodule.commit().edit(agent_path(0), "fact-check", "shared")
    assert stack.broken() == {} and stack.commit().broken(base="HEAD~1", head="HEAD") == {}
    inner = stack.root / ".claude/skills/shared"
    stack.git("-C", str(inner), "rm", "-q", "SKILL.md")
    stack.git("-C", str(inner), "commit", "-qm", "Drop it")
    assert stack.broken() == {"dangling-reference": "error"}


def test_a_plan_says_when_it_writes_in_a_submodule(with_submodule):
    def notes(name):
        return " ".join(
            plan([Proposal("rename", name, successors=("other",))], stack=with_submodule.root).notes
        )

    assert ".claude/skills/shared is a repository of its own" in notes("shared")
    assert "repository of its own" not in notes("fact-check")


def test_a_submodule_that_is_not_checked_out_fails_nothing(with_submodule):
    stack = with_submodule.commit().edit(agent_path(0), "fact-check", "shared")
    stack.git("submodule", "deinit", "-q", "--all")
    (violation,) = stack.check().violations
    assert violation.severity == "warning" and "not checked out" in violation.message


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
def test_a_partial_clone_is_refused_and_nothing_is_fetched(repo, tmp_path, monkeypatch, kind):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    stack, clone = repo().modify("fact-check").commit(), tmp_path / "partial"
    stack.git("config", "uploadpack.allowFilter", "true")
    stack.git(*LOCAL, "clone", "-q", f"--filter={kind}", stack.top.as_uri(), str(clone))
    packs = sorted((clone / ".git/objects/pack").iterdir())
    assert check(clone).passed
    with pytest.raises(InputError, match=r"blobless.*never fetches") as refused:
        check(clone, base="HEAD~1")
    assert sorted((clone / ".git/objects/pack").iterdir()) == packs
    stack.git("-C", str(clone), *LOCAL, *refused.value.remedy.split(";")[0].split()[2:])
    assert changed(check(clone, base="HEAD~1")) == [MAIN]


def test_what_clears_a_refused_commit_all_needs_nothing_staged(repo, monkeypatch):
    stack = hooked(repo(8)).modify("fact-check")
    with pytest.raises(subprocess.CalledProcessError) as refused:
        stack.git("commit", "--all", "-m", "Reword")
    monkeypatch.chdir(stack.root)
    stack.paste(refused.value.stderr.partition("To clear these 3:  ")[2].partition("\n")[0])
    stack.git("commit", "--all", "-m", "Reword")
    assert stack.check(base="HEAD~1").changes[0].recorded
