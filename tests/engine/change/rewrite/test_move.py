"""`--move`: links out of the asset and into it, manifests and namespaces follow."""

import json

import pytest

from tests.engine.change.stacks import (
    OLD,
    actions,
    agent_at,
    asset,
    edges,
    finished,
    hub,
    picture,
    read,
    saved,
    skill_at,
    step,
    using,
    write,
)
from tests.engine.checks.repositories import Repo
from trimtab.api.plan import Proposal, plan
from trimtab.api.scan import scan
from trimtab.api.undo import undo
from trimtab.app_model.intended_changes import typed_change
from trimtab.errors import InputError
from trimtab.review.costs import cost_of_changes
from trimtab.review.next_session import together
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import MemoryTree

FROM, TO = "plugins/kit", "extra/more/box"
OWN = """# fact-check

Read [the rules](references/rules.md), [style](../style-guide/SKILL.md#tone) and [more](<../../docs/a b.md>).
Run `${{CLAUDE_PLUGIN_ROOT}}/skills/fact-check/run.sh`, then use the `{prefix}style-guide` skill.
See [me](../fact-check/references/rules.md) and [nothing](https://example.com/../x).
"""
CALLS = {
    "by-link": (
        "See [it](../skills/fact-check/SKILL.md).",
        f"See [it](../../../{TO}/skills/fact-check/SKILL.md).",
    ),
    "by-root": (
        f"Read {FROM}/skills/fact-check/references/rules.md.",
        f"Read {TO}/skills/fact-check/references/rules.md.",
    ),
    "by-namespace": ("Run /kit:fact-check now.", "Run /box:fact-check now."),
    "by-name": ("Use the `fact-check` skill.", "Use the `box:fact-check` skill."),
}


def move(name=OLD, folder=f"{TO}/skills", **options):
    return Proposal("move", name, successors=(folder,), **options)


def manifest(name, *skills):
    return json.dumps({"name": name, "skills": [f"./skills/{skill}" for skill in skills]}, indent=2)


def plugins():
    return {
        f"{FROM}/.claude-plugin/plugin.json": manifest("kit", OLD, "style-guide"),
        f"{TO}/.claude-plugin/plugin.json": manifest("box", "pack-up"),
        f"{FROM}/docs/a b.md": "More.\n",
        skill_at(OLD, FROM): asset(OLD, OWN.format(prefix="")),
        f"{FROM}/skills/{OLD}/references/rules.md": "[It](../SKILL.md) [on](../../style-guide/)",
        f"{FROM}/skills/{OLD}/run.sh": 'cat "$(dirname "$0")/../../docs"\n',
        skill_at("style-guide", FROM): asset("style-guide"),
        skill_at("pack-up", TO): asset("pack-up"),
        agent_at("outside", "plugins/third"): asset("outside", using(f"kit:{OLD}")),
        "plugins/third/.claude-plugin/plugin.json": '{"name": "third"}',
        ".claude/settings.json": '{"permissions": {"deny": ["Skill(kit:fact-check)"]}}',
        **{agent_at(name, FROM): asset(name, before) for name, (before, _) in CALLS.items()},
    }


def each_session_passes(repo, proposal):
    """Apply it, check each session, and undo it all. Gives the stack as the plan left it."""
    start, sessions = picture(repo.root), saved(repo.root, proposal).sessions
    for _ in sessions:
        assert step(repo.root).blocked is None
        assert repo.check().violations == ()
        repo.git("add", "-A")
        repo.git("commit", "-qm", "A session")
    assert scan(repo.root).dangling == ()
    end = {path: content for path, (content, _) in picture(repo.root).items() if content}
    for _ in sessions:
        undo("p", stack=repo.root)
    assert picture(repo.root) == start
    return {
        path: content.decode() if isinstance(content, bytes) else content for path, content in end.items()
    }


@pytest.mark.parametrize("at_once", [False, True])
def test_to_another_plugin(tmp_path, at_once):
    files = each_session_passes(Repo(tmp_path, plugins()), move(at_once=at_once))
    kit = f"../../../../../{FROM}"
    own = (
        OWN.format(prefix="kit:")
        .replace("../../docs", f"{kit}/docs")
        .replace("../style", f"{kit}/skills/style")
    )
    expected = {path: text for path, text in plugins().items() if f"/{OLD}/" not in path} | {
        f"{FROM}/.claude-plugin/plugin.json": manifest("kit", "style-guide"),
        f"{TO}/.claude-plugin/plugin.json": manifest("box", "pack-up", OLD),
        skill_at(OLD, TO): asset(OLD, own),
        f"{TO}/skills/{OLD}/references/rules.md": f"[It](../SKILL.md) [on](../{kit}/skills/style-guide/)",
        f"{TO}/skills/{OLD}/run.sh": f'cat "$(dirname "$0")/{kit}/docs"\n',
        agent_at("outside", "plugins/third"): asset("outside", using(f"box:{OLD}")),
        ".claude/settings.json": '{"permissions": {"deny": ["Skill(box:fact-check)"]}}',
        **{agent_at(name, FROM): asset(name, after) for name, (_, after) in CALLS.items()},
    }
    assert files == expected


@pytest.mark.parametrize("dependents", [1, 5])
def test_an_agent_into_a_subfolder_migrates_only_those_with_a_path(tmp_path, dependents):
    users = {
        skill_at(f"user-{n}"): asset(f"user-{n}", "Use the `code-scout` agent.")
        for n in range(dependents - 1)
    }
    files = users | {
        agent_at("code-scout"): asset("code-scout", "Ask [it](pathed.md)."),
        agent_at("pathed"): asset("pathed", "Ask [code-scout](code-scout.md)."),
    }
    repo, proposal = Repo(tmp_path, files), move("code-scout", ".claude/agents/team/")
    assert sum(steps.count("migrate") for steps in actions(plan([proposal], stack=tmp_path))) == 1
    assert each_session_passes(repo, proposal) == users | {
        agent_at("team/code-scout"): asset("code-scout", "Ask [it](../pathed.md)."),
        agent_at("pathed"): asset("pathed", "Ask [code-scout](team/code-scout.md)."),
    }


@pytest.mark.parametrize("dependents", [1, 5])
def test_symbolic_links_into_it_and_out_of_it_follow(tmp_path, dependents):
    files = hub(dependents)
    files[skill_at(OLD, ".agents")] = files.pop(skill_at(OLD))
    write(
        tmp_path,
        files
        | {"CLAUDE.md": f"Read {skill_at(OLD)}.\n", "common.md": "Shared.\n", ".claude/skills/.keep": ""},
    )
    (tmp_path / f".claude/skills/{OLD}").symlink_to(f"../../.agents/skills/{OLD}")
    (tmp_path / f".agents/skills/{OLD}/common.md").symlink_to("../../../common.md")
    before = edges(tmp_path, {skill_at(OLD, ".agents"): f".agents/skills/checks/{OLD}/SKILL.md"})
    finished(tmp_path, move(folder=".agents/skills/checks"))
    assert str((tmp_path / f".claude/skills/{OLD}").readlink()) == f"../../.agents/skills/checks/{OLD}"
    assert read(tmp_path, f".claude/skills/{OLD}/common.md") == "Shared.\n"
    assert (edges(tmp_path), read(tmp_path, "CLAUDE.md")) == (before, f"Read {skill_at(OLD)}.\n")


def test_what_cannot_reach_across_plugins_waits_for_a_person(tmp_path):
    own = asset(OLD, "Run ${CLAUDE_PLUGIN_ROOT}/bin/tool.sh first.")
    caller = asset("by-link", "Read ${CLAUDE_PLUGIN_ROOT}/skills/fact-check/SKILL.md first.")
    more = {skill_at(OLD, FROM): own, f"{FROM}/bin/tool.sh": "", agent_at("by-link", FROM): caller}
    saved(write(tmp_path, plugins() | more), move(at_once=True))
    assert {wait.file for wait in step(tmp_path).waiting} == {skill_at(OLD, FROM), agent_at("by-link", FROM)}


@pytest.mark.parametrize(
    ("name", "folder", "why"),
    [
        ("style-guide", f"{FROM}/skills", "already"),
        ("style-guide", "../out", "not a folder inside"),
        ("style-guide", f"{FROM}/docs/a b.md/x", "not a folder inside"),
        ("style-guide", f"{FROM}/skills/{OLD}/more", "belongs to the skill"),
        ("style-guide", "build/skills", "would not be found"),
        ("by-link", "notes", "would not be found"),
        ("outside", f"{FROM}/agents", "taken by the agent"),
    ],
)
def test_refused(tmp_path, name, folder, why):
    write(tmp_path, plugins() | {".gitignore": "build/\n", agent_at("other", FROM): asset("outside")})
    with pytest.raises(InputError, match=why):
        plan([move(agent_at(name, "plugins/third") if name == "outside" else name, folder)], stack=tmp_path)


def test_a_gap_can_intend_one_at_once(rules):
    values = {"kind": "move", "asset": OLD, "successors": "", "folder": "kit/skills", "pace": "at once"}
    intended = typed_change(values | {"direction": rules.plans.default_direction}, rules)
    cost = cost_of_changes([intended], scan_tree(MemoryTree(hub(4)), rules), rules)
    assert (cost.gate, cost.price) == ("decompose", "1 session and an approval")
    assert [change.successors for change in together(cost.changes, rules)] == [("kit/skills",)]


@pytest.mark.parametrize("at_once", [False, True])
def test_only_the_folders_that_a_path_spells_change(tmp_path, at_once):
    lines = [
        "Its file is `code-scout.agent.md`.",
        "Install agents/core/code-scout.md first.",
        "Read ./.github/agents/core/code-scout.agent.md.",
        r"Read .github\agents\core\code-scout.agent.md.",
        "Read ${root}/.github/agents/core/code-scout.agent.md.",
    ]
    files = {skill_at(f"user-{n}"): asset(f"user-{n}", line) for n, line in enumerate(lines)}
    write(tmp_path, files | {".github/agents/core/code-scout.agent.md": asset("code-scout")})
    finished(tmp_path, move("code-scout", ".github/agents/new/deep", at_once=at_once))
    expected = [line.replace("core/", "new/deep/").replace("core\\", "new\\deep\\") for line in lines]
    assert [read(tmp_path, file).splitlines()[-1] for file in files] == expected


def test_a_name_that_stays_is_no_leftover(tmp_path):
    write(tmp_path, hub(1) | {"tests/names.py": f'SKILL = "/{OLD}"\n'})
    assert finished(tmp_path, move(folder=".agents/skills")).leftovers == ()


@pytest.mark.parametrize("folder", [f"{FROM}/skills/a/b", f"{FROM}/more"])
def test_there_and_back_gives_the_same_bytes(tmp_path, folder):
    start = picture(write(tmp_path, plugins()))
    finished(tmp_path, move(folder=folder))
    (tmp_path / ".trimtab/plans/p.toml").unlink()
    finished(tmp_path, move(folder=f"{FROM}/skills", at_once=True))
    assert picture(tmp_path) == start


def test_each_copy_moves_within_its_own_tree(tmp_path):
    hosts = (".claude", ".agents")
    for host in hosts:
        write(
            tmp_path,
            {
                skill_at(OLD, host): asset(OLD),
                skill_at("lead", host): asset("lead", f"Read {skill_at(OLD, host)}"),
            },
        )
    with pytest.raises(InputError, match="in the tree of no copy"):
        plan([Proposal("move", OLD, successors=("kit/skills",))], stack=tmp_path)
    move = Proposal("move", OLD, successors=("web/.claude/skills",))
    assert len(plan([move], stack=tmp_path).shown_changes) == 1
    finished(tmp_path, move)
    for host in hosts:
        assert f"Read web/{skill_at(OLD, host)}" in read(tmp_path, skill_at("lead", host))
        assert (tmp_path / "web" / skill_at(OLD, host)).exists() and not (
            tmp_path / skill_at(OLD, host)
        ).exists()
