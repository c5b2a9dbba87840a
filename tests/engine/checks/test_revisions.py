"""The git side: what the diff is, what is refused, and that nothing is touched."""

import hashlib
import shutil

import pytest

from tests.engine.checks.repositories import Repo, agent_path, skill, skill_path, stack_files
from trimtab.api.check import as_annotations, check
from trimtab.errors import InputError

MAIN = skill_path("fact-check")


def changed(result):
    return [(change.asset, change.magnitude) for change in result.changes]


def test_an_empty_diff_passes_with_a_note(repo):
    result = repo().check()
    assert result.passed and not result.changes and "--base" in result.notes[0]


def test_the_base_is_where_the_branch_left(repo):
    stack = repo(0, 2)
    stack.git("branch", "work")
    stack.modify("leaf-0").commit().git("switch", "-q", "work")
    stack.modify("leaf-1").commit().write({skill_path("untracked"): skill("untracked")})
    assert changed(stack.check(base="main")) == [
        (skill_path("leaf-1"), "modification"),
        (skill_path("untracked"), "additive"),
    ]


def test_ignored_files_and_nested_repositories_are_no_part_of_it(repo):
    stack = repo(more={".gitignore": "*.log\n.claude/skills/mine/\n"})
    stack.write({".claude/skills/fact-check/run.log": "x", skill_path("mine"): skill("mine")})
    Repo(stack.root / "other", stack_files())
    assert stack.check().changes == ()


def test_what_git_itself_does_to_a_checkout_is_no_change(repo):
    image = b"\x89PNG\0"
    pointer = "version https://git-lfs.github.com/spec/v1\n"
    pointer += f"oid sha256:{hashlib.sha256(image).hexdigest()}\nsize 5\n"
    stack = repo(2, 1, {".claude/skills/fact-check/a.png": pointer})
    stack.git("sparse-checkout", "set", "--no-cone", "/*", "!/.claude/skills/leaf-0/")
    stack.write({".claude/skills/fact-check/a.png": image}).edit(agent_path(0), "\n", "\r\n")
    assert changed(stack.check()) == [(agent_path(0), "cosmetic")]
    stack.git("config", "core.autocrlf", "true")
    assert stack.check().changes == ()


def test_a_stack_in_a_subfolder(repo):
    stack = repo(8, within="teams/a").modify("fact-check").write({f"../b/{MAIN}": "Another stack."})
    result = stack.check()
    assert changed(result) == [(MAIN, "modification")]
    assert f"::error file=teams/a/{MAIN},line=7," in as_annotations(result)
    stack.paste(result.violations[0].remedy)
    assert stack.check().passed and (stack.root / ".trimtab/records").is_dir()


def test_it_touches_nothing_and_runs_nothing_of_the_repositorys(repo, tmp_path):
    stack = repo(3, more={".gitattributes": "* filter=spy diff=spy\n"}).rename(2).commit().modify()
    stack.edit(agent_path(2), "Use", "Run")
    for key in ("filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "core.fsmonitor"):
        stack.git("config", key, f"touch {tmp_path}/ran #")

    def state():
        return {
            path: (path.stat().st_mtime_ns, path.read_bytes())
            for path in stack.top.rglob("*")
            if path.is_file()
        }

    before = state()
    for options in ({}, {"base": "HEAD~1"}, {"base": "HEAD~1", "each_commit": True}, {"history": 2}):
        assert stack.check(**options).changes
    assert state() == before and not (tmp_path / "ran").exists()


def test_each_refusal_gives_the_way_out(repo, tmp_path):
    stack = repo().modify("fact-check").commit()
    stack.git("clone", "-q", "--depth=1", stack.top.as_uri(), str(tmp_path / "shallow"))
    fresh = Repo(tmp_path / "fresh", {}).write(stack_files())
    shutil.copytree(fresh.root / ".claude", tmp_path / "plain/.claude")
    unrelated = stack.git("commit-tree", "HEAD^{tree}", "-m", "Alone").strip()
    for folder, options, message in [
        (tmp_path / "shallow", {"base": "HEAD~1"}, "shallow clone.*fetch-depth: 0"),
        (tmp_path / "shallow", {"history": 5}, "shallow clone.*git fetch --unshallow"),
        (tmp_path / "shallow", {}, "shallow clone.*--base"),
        (stack.root, {"base": "nowhere"}, "no revision nowhere.*git branch"),
        (stack.root, {"base": "--output=x"}, "no revision --output=x"),
        (stack.root, {"base": unrelated}, "no commit in common"),
        (stack.root, {"history": 0}, "from 1 to 10,000"),
        (stack.root, {"history": 1, "base": "HEAD"}, "has no base"),
        (fresh.root, {}, "no commits yet.*git commit"),
        (tmp_path / "plain", {}, "not in a git repository.*git init"),
        (tmp_path / "missing", {}, "no such folder"),
        (Repo(tmp_path / "empty", {"a.txt": "a"}).root, {}, "no agents, skills or prompts"),
    ]:
        with pytest.raises(InputError, match=message):
            check(folder, **options)


def test_each_commit_is_a_session_of_its_own(repo, rules_with):
    stack = repo(0, 3).modify("leaf-0", "leaf-1").commit("Two").modify("leaf-2").commit("One")
    stack.modify("fact-check")
    assert stack.broken(base="HEAD~2") == {"over-budget": "error"}
    result = stack.check(base="HEAD~2", each_commit=True)
    assert result.passed
    assert [(commit.subject, commit.changes) for commit in result.commits] == [
        ("Two", 2),
        ("One", 1),
        ("not yet committed", 1),
    ]
    with pytest.raises(InputError, match="more than 1 commits"):
        stack.check(base="HEAD~2", each_commit=True, rules=rules_with("check.max_commits = 1"))


def test_an_earlier_commit_can_be_recorded_afterwards(repo):
    stack = repo(8).modify("fact-check").commit().edit(MAIN, "show it", "tell it").commit()
    first, second = dict.fromkeys(
        violation.remedy for violation in stack.check(base="HEAD~2", each_commit=True).violations
    )
    stack.paste(first)
    assert [commit.passed for commit in stack.check(base="HEAD~2", each_commit=True).commits] == [True, False]
    stack.paste(second)
    assert stack.commit().broken(base="HEAD~3", each_commit=True) == {}


def test_history_counts_what_would_have_failed_by_rule(repo):
    stack = (
        repo(2, 3)
        .modify("leaf-0", "leaf-1", "leaf-2")
        .commit("Three")
        .write({"notes.txt": "x"})
        .commit("None")
    )
    result = stack.modify("fact-check").commit("Shared").check(history=10)
    assert [(commit.subject, commit.passed) for commit in result.commits] == [
        ("Start", True),
        ("Three", False),
        ("None", True),
        ("Shared", True),
    ]
    assert [(count.rule, count.failed, count.warned) for count in result.by_rule] == [
        ("over-budget", 1, 0),
        ("missing-record", 0, 1),
    ]
    assert (
        result.summary == "Of the last 4 commits, 3 changed an asset, and 1 of those would have failed (33%)."
        " One trimtab record would have cleared it."
    )
    assert stack.write({".trimtab/rules.toml": "severity.over-budget = 'off'\n"}).check(history=10).passed
