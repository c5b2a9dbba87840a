"""`trimtab init`, from nothing to guarded."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml

import trimtab
from tests.engine.checks.repositories import Repo, agent_path, skill_path, stack_files
from tests.engine.hooks.agents import Claude, Codex, Copilot, Cursor, Gemini
from trimtab.api.init import PARTS
from trimtab.setup.recommendation import LevelCount, recommend

EVERYTHING = [word for part in PARTS for word in ("--with", part)]
SOURCE = "https://example.com/team/trimtab@v1.1.0"
RULES, JOB = ".trimtab/rules.toml", ".github/workflows/trimtab.yml"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setattr("trimtab.api.init.installed_source", lambda: None)
    return Repo(tmp_path / "our stack", stack_files(2, 3))


def files_in(root):
    return {
        path: path.read_bytes() for path in root.rglob("*") if path.is_file() and ".git" not in path.parts
    }


@pytest.mark.parametrize(
    ("commits", "failed", "level"),
    [
        (20, (0, 0, 2), "strict"),
        (20, (0, 0, 0), "strict"),
        (20, (0, 2, 3), "review"),
        (29, (0, 3, 3), "guard"),
        (30, (3, 3, 4), "review"),
        (19, (0, 0, 0), "guard"),
        (20, (3, 3, 3), "guard"),
    ],
)
def test_the_strictest_level_that_fails_at_most_one_in_ten_is_recommended(rules, commits, failed, level):
    counts = zip(("guard", "review", "strict"), failed, strict=True)
    assert (
        recommend(tuple(LevelCount(level=a, commits=commits, failed=b) for a, b in counts), rules)[0] == level
    )


def test_the_history_is_replayed_once_and_what_broke_is_shown(repo, cli, rules_with):
    repo.modify("leaf-0", "leaf-1", "leaf-2").commit("Over the budget")
    repo.write({"app.py": ""}).commit("No asset")
    repo.edit(skill_path("fact-check"), "description", "argument-hint: --x\ndescription").commit("Interface")
    repo.edit(agent_path(0), "fact-check", "proof-read").commit("Call what is not there")
    steps, before = [], files_in(repo.root)
    rules = rules_with("[init]\ncommits = 4\nfewest_commits = 3\nmost_failing = 0.7")
    result = trimtab.init(repo.root, rules=rules, progress=lambda *step: steps.append(step))
    assert steps == [(done, 4) for done in range(4)]
    counts = [(row.level, row.commits, row.failed) for row in result.levels]
    assert counts == [("guard", 3, 1), ("review", 3, 2), ("strict", 3, 3)] and result.level == "review"
    code, out, _ = cli("init", repo.root)
    assert code == 0 and "Call what is not there" in out and f"{agent_path(0)}:6" in out
    assert "guard, because only 4 commits changed an asset" in out and '+level = "guard"' in out
    assert files_in(repo.root) == before


@pytest.mark.parametrize("case", ["shallow", "no commits", "not in a git repository"])
def test_without_a_history_it_recommends_guard_and_says_why(repo, cli, tmp_path, case):
    repo.modify("leaf-0").commit()
    root = tmp_path / "copy"
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(root))
    if case != "shallow":
        shutil.rmtree(root / ".git")
    if case == "no commits":
        Repo(root, {})
    result = cli("init", root, "--with", "claude", "--write", "--json").json
    assert result["level"] == "guard" and case in result["reason"]
    assert result["levels"][0] == {"level": "guard", "commits": 0, "failed": 0}
    assert trimtab.load_rules(root).check.level == "guard"


def test_what_it_writes_passes_the_check_and_a_second_run_changes_nothing(repo, cli):
    first = cli("init", repo.root, *EVERYTHING, "--from", SOURCE, "--write", "--json").json
    assert [file["action"] for file in first["files"]] == ["create"] * 8
    assert all((repo.root / file["path"]).is_file() for file in first["files"])
    assert any("committed" in note for note in first["notes"])
    assert repo.broken(level="strict") == {} and trimtab.scan(repo.root).dangling == ()
    written = files_in(repo.commit().root)
    again = cli("init", repo.root, *EVERYTHING, "--write", "--json").json
    assert [file["action"] for file in again["files"]] == ["keep"] * 8 and files_in(repo.root) == written


def test_it_suggests_what_the_repository_has_a_use_for_and_lacks(repo):
    assert trimtab.init(repo.root).suggested == ("ci", "claude")
    trimtab.init(repo.root, with_=["ci"], write=True)
    assert trimtab.init(repo.root).suggested == ("claude",)


def test_a_teams_level_stays_unless_another_is_given(repo):
    assert trimtab.init(repo.root, level="strict", write=True).level == "strict"
    assert trimtab.init(repo.root, write=True).files[0].action == "keep"
    assert trimtab.init(repo.root, level="review", write=True).files[0].action == "update"
    assert trimtab.load_rules(repo.root).check.level == "review"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# ours\r\n[severity]\r\n\tbig-bang = 'off'  # why\r\n",
        "check.big_bang_from = 3  # why\n[severity]\n# ours\nbig-bang = 'off'",
        "[check.typos]  # ours\nmost = 2  # why\n[tiers.T2]\nfrom = 3\n[check.reads]\nform = 'additive'\n",
        "check = { big_bang_from = 3 }  # why\n# ours\n",
        "[check]\n# ours\nlevel = 'strict'  # why\n",
    ],
)
def test_the_rules_keep_every_key_and_comment(repo, text):
    trimtab.init(repo.write({RULES: text}).root, level="review", write=True)
    new, old = (repo.root / RULES).read_bytes().decode(), tomllib.loads(text.lstrip("\ufeff"))
    assert tomllib.loads(new.lstrip("\ufeff")) == old | {"check": old.get("check", {}) | {"level": "review"}}
    assert "# ours" in new and "# why" in new and new.startswith("\ufeff") == text.startswith("\ufeff")
    assert new.count("\r\n") == (new.count("\n") if "\r" in text else 0)


def installs(repo):
    return re.findall(r"install (.*)", "\n".join(step.get("run", "") for step in steps_of(repo.top)))


def steps_of(top):
    return yaml.safe_load((top / JOB).read_text())["jobs"]["trimtab"]["steps"]


def test_the_job_installs_from_a_marked_placeholder_until_it_is_given_a_source(repo):
    assert "placeholder" in trimtab.init(repo.root, with_=["ci"], write=True).notes[0]
    assert installs(repo) == ['"git+FILL-IN-THE-GIT-URL@FILL-IN-A-REVISION"']
    repo.edit(JOB, "ubuntu-latest", "self-hosted  # ours")
    for source in (SOURCE, f"{SOURCE}1"):
        trimtab.init(repo.root, with_=["ci"], from_=source, write=True)
        assert installs(repo) == [f'"git+{source}"'] and "# ours" in repo.read(JOB)


def test_a_workflow_that_already_checks_is_enough(repo):
    repo.write({".github/workflows/all.yaml": "jobs:\n  a:\n    steps:\n      - run: trimtab check\n"})
    result = trimtab.init(repo.root, with_=["ci"], from_=SOURCE, write=True)
    file = result.files[1]
    assert "from elsewhere" in result.notes[0]
    assert (file.path, file.action) == (".github/workflows/all.yaml", "keep")


def test_for_a_stack_in_a_subfolder_ci_and_pre_commit_go_to_the_top(tmp_path):
    repo = Repo(tmp_path, stack_files(), "our agents")
    result = trimtab.init(repo.root, with_=["ci", "pre-commit", "claude"], from_=SOURCE, write=True)
    paths = [RULES, f"../{JOB}", "../.pre-commit-config.yaml", ".claude/settings.json"]
    assert [file.path for file in result.files] == paths
    assert steps_of(repo.top)[-1]["working-directory"] == "our agents"
    assert yaml.safe_load(repo.read(paths[2]))["repos"][0]["hooks"][0]["args"] == ["./our agents"]


def test_a_linked_file_stays_a_link_and_keeps_its_mode(repo):
    repo.write({"config/claude.json": '{"model": "x"}'})
    target, link = repo.root / "config/claude.json", repo.root / ".claude/settings.json"
    target.chmod(0o600)
    link.symlink_to("../config/claude.json")
    trimtab.init(repo.root, with_=["claude"], write=True)
    assert link.is_symlink() and list(json.loads(target.read_text())) == ["model", "hooks"]
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".gemini/settings.json", "{"),
        (".cursor/hooks.json/x", ""),
        (".codex", "a file, where a folder must be"),
        (".pre-commit-config.yaml", "repos: ["),
        (JOB, "name: Another job\n"),
        (RULES, "[check"),
    ],
)
def test_one_file_that_cannot_be_merged_into_leaves_all_as_they_were(repo, cli, path, text):
    before = files_in(repo.write({path: text}).root)
    code, _, message = cli("init", repo.root, *EVERYTHING, "--write")
    assert code == 2 and path.removesuffix("/x") in message and files_in(repo.root) == before


def test_a_link_out_of_the_repository_is_refused(repo, cli, tmp_path):
    (repo.root / ".claude/settings.json").symlink_to(tmp_path / "personal.json")
    code, _, message = cli("init", repo.root, "--with", "claude", "--write")
    assert code == 2 and "outside" in message and not (tmp_path / "personal.json").exists()


def test_a_file_that_git_ignores_gets_a_note(repo):
    notes = trimtab.init(repo.write({".gitignore": ".cursor/\n"}).root, with_=["cursor"]).notes
    assert "git ignores .cursor/hooks.json" in notes[-1]


def test_a_folder_without_assets_or_an_unknown_name_is_refused(repo, cli, own_home):
    assert "no assets" in cli("init", own_home, "--write").err
    assert "Did you mean guard?" in cli("init", repo.root, "--level", "gaurd").err
    with pytest.raises(trimtab.InputError, match="Did you mean claude"):
        trimtab.init(repo.root, with_=["claud"])


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini, Cursor, Copilot])
def test_the_written_line_guards_a_conversation_and_does_nothing_without_trimtab(repo, tmp_path, kind):
    path = trimtab.init(repo.root, with_=[kind.host], write=True).files[1].path
    settings, agent = json.loads(repo.read(path)), kind(repo.root)
    assert settings.get("version") == (1 if kind in (Cursor, Copilot) else None)
    assert (kind.names[2] in settings["hooks"]) == (kind is not Cursor)

    def run(name, event):
        [entry] = settings["hooks"][name]
        handler = entry["hooks"][0] if kind in (Claude, Codex, Gemini) else entry
        line = handler["bash" if kind is Copilot else "command"]
        shell = ["/bin/sh", "-c", f"PATH={shlex.quote(str(tmp_path))}; {line}"]
        done = subprocess.run(shell, input=json.dumps(event), capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return agent.understood(json.loads(done.stdout or "{}"), name)

    agent.start().shell("rm -r .claude/skills/fact-check")
    assert not run(kind.names[4], agent.end_event(False))
    (tmp_path / "trimtab").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m trimtab_tui "$@"\n')
    (tmp_path / "trimtab").chmod(0o755)
    assert agent_path(0) in run(kind.names[4], agent.end_event(False)).send_back
