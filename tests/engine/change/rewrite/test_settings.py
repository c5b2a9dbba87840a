"""Settings, hook files, lock files, links and copies follow a rename, with no other byte changed."""

import json
import tomllib

import pytest

from tests.engine.change.stacks import (
    NEW,
    OLD,
    agent_at,
    asset,
    finished,
    hub,
    picture,
    read,
    rename,
    saved,
    skill_at,
    step,
    using,
    write,
)
from tests.engine.checks.repositories import Repo
from trimtab.api.plan import Proposal
from trimtab.api.scan import scan
from trimtab.api.undo import undo

SETTINGS = ".claude/settings.json"
POINTING = {
    SETTINGS: """{
\t"permissions": {"allow": ["Bash(.claude/skills/§/run.sh:*)"],
\t  "deny": [ "Skill(§)",
\t            "Skill(§ *)" ]},
\t"skillOverrides": {"other": "on",  "§": "off"},
\t"hooks": {"Stop": [{"hooks": [
\t  {"type": "command", "command": "sh \\"$CLAUDE_PROJECT_DIR\\"/.claude/skills/§/run.sh"}]}]}
}""",
    ".claude/settings.local.json": '{"permissions":{"ask":["Skill(§)"]}}\r\n',
    "skills-lock.json": '{"version": 1, "skills": {\n'
    '  "§": {"source": "./.claude/skills/§", "sourceType": "local"}}}\n',
    ".github/CODEOWNERS": "# Owners\n/.claude/skills/§/  @ana\n* @all\n",
    ".github/workflows/ci.yml": "on:\n  push:\n    paths: ['.claude/skills/§/**']\n",
    "package.json": '{"files": [".claude/skills/§"]}',
    ".claude/skills/§/run.sh": "echo\n",
}


def stack(name, dependents):
    files = {path.replace("§", name): text.replace("§", name) for path, text in POINTING.items()}
    return hub(dependents, name) | files | {".gitignore": "*.local.json\n"}


def texts(root):
    return {path: data.decode() for path, (data, _) in picture(root).items() if isinstance(data, bytes)}


@pytest.mark.parametrize("dependents", [1, 4])
def test_all_that_points_at_a_skill_follows_it_and_is_undone(tmp_path, dependents):
    start = picture(write(tmp_path, stack(OLD, dependents)))
    outcome = finished(tmp_path)
    assert texts(tmp_path) == stack(NEW, dependents)
    total = sum(text.count(OLD) for text in stack(OLD, dependents).values())
    assert outcome.tally == f"Occurrences: {total} rewritten, 0 to ask about, 0 to leave. Nothing is left."
    for _ in outcome.sessions:
        assert undo("p", stack=tmp_path).blocked is None
    assert picture(tmp_path) == start


def test_a_deny_rule_covers_each_name_for_as_long_as_it_exists(tmp_path):
    for _ in saved(write(tmp_path, stack(OLD, 4))).sessions:
        assert step(tmp_path).blocked is None
        settings = json.loads(read(tmp_path, SETTINGS))
        names = [name for name in (OLD, NEW) if (tmp_path / skill_at(name)).exists()]
        assert set(settings["permissions"]["deny"]) == {
            f"Skill({n}{rest})" for n in names for rest in ("", " *")
        }
        assert settings["skillOverrides"] == {"other": "on"} | dict.fromkeys(names, "off")
        assert read(tmp_path, ".github/CODEOWNERS").count("@ana") == len(names)


@pytest.mark.parametrize("matcher", ["§", "^§$", "other-one|§"])
def test_an_agents_rule_and_matcher_follow(tmp_path, matcher):
    def files(name):
        hooks = {"SubagentStop": [{"matcher": matcher, "hooks": [{"type": "command", "command": "true"}]}]}
        settings = {"agent": "§", "permissions": {"deny": ["Agent(§)"]}, "hooks": hooks}
        users = {skill_at(f"user-{n}"): asset(f"user-{n}", f"Ask the `{name}` agent.") for n in range(4)}
        text = json.dumps(settings, ensure_ascii=False, indent=1).replace("§", name)
        return users | {
            agent_at(name): asset(name),
            agent_at("other-one"): asset("other-one"),
            SETTINGS: text,
        }

    saved(write(tmp_path, files("critic")), rename("critic", "judge"))
    step(tmp_path)
    both = json.loads(read(tmp_path, SETTINGS))["hooks"]["SubagentStop"][0]["matcher"]
    assert {"critic", "judge"} <= {choice.strip("^$") for choice in both.split("|")}
    assert step(tmp_path, all=True).blocked is None
    assert texts(tmp_path) == files("judge")


def test_a_remote_skills_lock_keeps_its_source_and_says_what_an_update_does(tmp_path):
    lock = '{"skills": {"%s": {"source": "a/b", "sourceType": "github", "skillPath": "skills/%s/SKILL.md"}}}'
    write(tmp_path, hub(1) | {"skills-lock.json": lock % (OLD, OLD)})
    assert any("an update reinstalls it" in note for note in saved(tmp_path).notes)
    step(tmp_path, mentions=True)
    assert read(tmp_path, "skills-lock.json") == lock % (NEW, OLD)


def test_a_merge_leaves_each_rule_once(tmp_path):
    def denying(*names):
        return json.dumps({"permissions": {"deny": [f"Skill({n}{r})" for n in names for r in ("", " *")]}})

    write(tmp_path, hub(1) | hub(0, NEW) | {SETTINGS: denying(NEW, OLD)})
    finished(tmp_path, Proposal("replace", OLD, successors=(NEW,)))
    assert read(tmp_path, SETTINGS) == denying(NEW)


def test_a_removal_waits_for_a_person_to_take_it_out_of_the_settings(tmp_path):
    write(tmp_path, hub(0) | {SETTINGS: f'{{"permissions": {{"deny": ["Skill({OLD})"]}}}}'})
    saved(tmp_path, Proposal("remove", OLD))
    assert [wait.file for wait in step(tmp_path).waiting] == [SETTINGS]
    assert step(write(tmp_path, {SETTINGS: "{}"})).next_session is None


def with_copy(claude, agents, both):
    return (
        hub(2, claude)
        | {skill_at(agents, ".agents"): asset(agents, "Check it.")}
        | {skill_at("helper-one", ".agents"): asset("helper-one", using(agents)), "AGENTS.md": using(both)}
    )


def test_a_name_takes_in_all_copies_each_with_its_callers(tmp_path):
    outcome = finished(write(tmp_path, with_copy(OLD, OLD, OLD)))
    assert texts(tmp_path) == with_copy(NEW, NEW, NEW)
    assert outcome.tally.startswith("Occurrences: 6 rewritten") and scan(tmp_path).dangling == ()


def test_a_path_names_one_copy(tmp_path):
    finished(write(tmp_path, with_copy(OLD, OLD, OLD)), rename(skill_at(OLD)))
    assert texts(tmp_path) == with_copy(NEW, OLD, OLD)


def test_a_link_keeps_its_spelling(tmp_path):
    def build(root, name):
        write(root, hub(4, name))
        for folder, way in ((".agents", "./../../.claude"), (".cursor", "../../.agents")):
            (root / folder / "skills").mkdir(parents=True)
            (root / folder / "skills" / name).symlink_to(f"{way}/skills/{name}")
        return root

    finished(build(tmp_path / "stack", OLD))
    assert picture(tmp_path / "stack") == picture(build(tmp_path / "expected", NEW))


def test_a_skill_that_codex_has_switched_off_is_off_under_both_names(tmp_path):
    def files(name):
        config = f'[[skills.config]]\npath = ".agents/skills/{name}/SKILL.md"\nenabled = false\n\n[other]\n'
        users = {skill_at(f"user-{n}", ".agents"): asset(f"user-{n}", using(name)) for n in range(4)}
        return users | {skill_at(name, ".agents"): asset(name), ".codex/config.toml": config}

    saved(write(tmp_path, files(OLD)))
    step(tmp_path)
    config = tomllib.loads(read(tmp_path, ".codex/config.toml"))["skills"]["config"]
    assert config == [{"path": skill_at(name, ".agents"), "enabled": False} for name in (OLD, NEW)]
    assert step(tmp_path, all=True).blocked is None
    assert texts(tmp_path) == files(NEW)


def test_each_copy_merges_into_the_successor_in_its_own_tree(tmp_path):
    heirs = {skill_at(NEW, tree): asset(NEW, "Check it.") for tree in (".claude", ".agents")}
    finished(write(tmp_path, with_copy(OLD, OLD, OLD) | heirs), Proposal("replace", OLD, successors=(NEW,)))
    assert texts(tmp_path) == with_copy(NEW, NEW, NEW)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "both"),
    [
        ("Bash, Skill(OLD)", "Bash, Skill(OLD), Skill(NEW)"),
        ("Skill(OLD *), Bash", "Skill(OLD *), Skill(NEW *), Bash"),
        ('"Skill(OLD)"', '"Skill(OLD), Skill(NEW)"'),
        ('["Skill(OLD)", "Bash"]', '["Skill(OLD)", "Skill(NEW)", "Bash"]'),
        ("\n  - Bash\n  - Skill(OLD)", "\n  - Bash\n  - Skill(OLD)\n  - Skill(NEW)"),
        ("Skill(lint, OLD)", "Skill(lint, OLD, NEW)"),
    ],
)
def test_an_assets_denial_covers_both_names_while_both_exist(tmp_path, before, both, ending):
    def guard(denied, body):
        keys = f"disallowedTools: {denied}\n".replace("OLD", OLD).replace("NEW", NEW)
        return asset("guard", using(body), keys).replace("\n", ending)

    write(tmp_path, hub(4) | {agent_at("guard"): guard(before, OLD)})
    for _ in saved(tmp_path).sessions[:-1]:
        assert step(tmp_path).blocked is None
        assert read(tmp_path, agent_at("guard")) in (guard(both, OLD), guard(both, NEW))
    assert step(tmp_path).next_session is None
    assert read(tmp_path, agent_at("guard")) == guard(before.replace("OLD", "NEW"), NEW)


@pytest.mark.parametrize("dependents", [0, 5])
@pytest.mark.parametrize("at", [skill_at, agent_at])
def test_a_link_with_a_name_of_its_own_keeps_it(tmp_path, at, dependents):
    readers = {agent_at(f"user-{n}"): asset(f"user-{n}", "Read docs/guide.md.") for n in range(dependents)}
    write(tmp_path, readers | {at(OLD): asset(OLD), "docs/other.md": ""})
    (tmp_path / "docs/guide.md").symlink_to(f"../{at(OLD)}")
    finished(tmp_path)
    assert (tmp_path / "docs/guide.md").readlink().as_posix() == f"../{at(NEW)}"
    assert {path for path in picture(tmp_path) if ".claude" not in path} == {
        "docs",
        "docs/guide.md",
        "docs/other.md",
    }
    assert {path: read(tmp_path, path) for path in readers} == readers


def test_a_hook_that_goes_by_the_home_folder_follows_its_skill(tmp_path):
    hooks = (
        '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ~/.claude/skills/§/go.sh"}]}]}}'
    )
    write(tmp_path, hub(1, OLD) | {SETTINGS: hooks.replace("§", OLD), f".claude/skills/{OLD}/go.sh": ""})
    finished(tmp_path)
    assert texts(tmp_path)[SETTINGS] == hooks.replace("§", NEW)


@pytest.mark.parametrize("renamed", ["one", "two"])
def test_a_marketplaces_path_is_counted_from_its_own_entry(tmp_path, renamed):
    market = ".claude-plugin/marketplace.json"

    def listing(**names):
        sources = {
            "far": {"source": "url", "url": "https://example.com/far.git"},
            "one": "./one",
            "two": "./two",
        }
        entries = [
            {"name": name, "source": source, "agents": [f"./agents/{names.get(name, 'clerk')}.md"]}
            for name, source in sources.items()
        ]
        return json.dumps({"name": "all", "plugins": entries}, indent=1)

    files = {f"{folder}agents/clerk.md": asset("clerk") for folder in ("", "one/", "two/")}
    repo = Repo(tmp_path, files | {market: listing()})
    repo.git("rm", "-q", f"{renamed}/agents/clerk.md")
    repo.write({f"{renamed}/agents/other.md": asset("other", "Else.")})
    assert not repo.check(level="guard").passed
    repo.git("stash", "-u")
    finished(tmp_path, rename(f"{renamed}/agents/clerk.md", "scribe"))
    assert read(tmp_path, market) == listing(**{renamed: "scribe"})
