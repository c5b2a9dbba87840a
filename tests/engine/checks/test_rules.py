"""Each of the fourteen rules is found where the method says, and its remedy clears it."""

import os
import shutil
import subprocess
import sys
from decimal import Decimal

import pytest

from tests.engine.checks.repositories import agent_path, skill, skill_path
from trimtab.api.inputs.corrections import correct
from trimtab.api.record import record
from trimtab.api.status import status
from trimtab.stack.model import Correction

MAIN = skill_path("fact-check")
LEAVES = [f"leaf-{n}" for n in range(5)]
TIGHT = {".trimtab/rules.toml": "registry.review.above = 1\nregistry.halt.above = 2\n"}


def new_tool(repo):
    return repo.edit(MAIN, "---\n\n", "allowed-tools: Bash\n---\n\n")


def recorded(repo, **declared):
    record(stack=repo.root, **declared)
    return repo


def removed(repo):
    shutil.rmtree(repo.root / ".claude/skills/fact-check")
    return repo


def with_rejection(repo):
    correct(repo.root, Correction(action="reject", source=agent_path(0), target=MAIN, reason="no"))
    return repo


def without_guide(repo):
    repo.git("rm", "-q", "docs/guide.md")
    return repo


GUIDED = {
    "docs/guide.md": "Read.\n",
    skill_path("reader"): skill("reader", "See [it](../../../docs/guide.md).\n"),
}
CASES = {
    "big-bang": ("error", skill_path("leaf-0"), 3, lambda r: r(0, 5).modify(*LEAVES)),
    "importance-tier record": ("error", MAIN, 7, lambda r: recorded(r(5).modify("fact-check"), tier="T2")),
    "importance-tier correction": ("error", None, 1, lambda r: with_rejection(r(2).modify("fact-check"))),
    "silent-interface-change": ("error", MAIN, 4, lambda r: new_tool(r(1))),
    "ecosystem-ignorance": ("warning", MAIN, 7, lambda r: r(6).modify("fact-check")),
    "cosmetic-creep": ("error", MAIN, 7, lambda r: recorded(r().modify("fact-check"), magnitude="cosmetic")),
    "deprecation-skip complete": ("error", skill_path("proof-read"), 1, lambda r: r(3).rename(3)),
    "deprecation-skip unfinished": ("error", skill_path("proof-read"), 1, lambda r: r(3).rename(2)),
    "deprecation-skip too large": ("error", skill_path("proof-read"), 1, lambda r: r(4).rename(4)),
    "deprecation-skip removed": ("error", MAIN, 1, lambda r: removed(r(2))),
    "direction-inflation": (
        "warning",
        MAIN,
        7,
        lambda r: recorded(r().modify("fact-check"), direction="vendor-aligned"),
    ),
    "stability-theater halt": ("error", MAIN, 7, lambda r: recorded(r(11).modify("fact-check"))),
    "stability-theater decompose": ("error", MAIN, 4, lambda r: recorded(new_tool(r(4)))),
    "over-budget": ("error", skill_path("leaf-0"), 3, lambda r: r(0, 3).modify(*LEAVES[:3])),
    "dangling-reference old name": ("error", agent_path(0), 6, lambda r: r(1).rename(0)),
    "dangling-reference removed": ("error", agent_path(0), 6, lambda r: removed(r(1))),
    "dangling-reference misspelled": (
        "error",
        agent_path(0),
        6,
        lambda r: r().edit(agent_path(0), "fact-check", "fact-chek"),
    ),
    "dangling-reference file": ("error", skill_path("reader"), 6, lambda r: without_guide(r(more=GUIDED))),
    "dangling-reference mention": (
        "warning",
        "README.md",
        1,
        lambda r: r(0, more={"README.md": "Try the `fact-check` skill.\n"}).rename(0),
    ),
    "incoherent": ("error", MAIN, 3, lambda r: r().edit(MAIN, "description: Use", "description: a: [Use")),
    "missing-record T4": ("error", MAIN, 7, lambda r: r(8).modify("fact-check")),
    "missing-record T2": ("warning", MAIN, 7, lambda r: r(2).modify("fact-check")),
    "skill-sprawl": (
        "error",
        skill_path("extra"),
        1,
        lambda r: r(0, 1, TIGHT).write({skill_path("extra"): skill("extra")}),
    ),
    "description": ("warning", MAIN, 3, lambda r: r(0).edit(MAIN, "Use when", "Covers")),
}


@pytest.mark.parametrize("case", CASES)
def test_a_rule_is_found_and_its_remedy_clears_it(case, repo):
    (severity, file, line, make), rule = CASES[case], case.split()[0]
    stack = make(repo)
    found = next(violation for violation in stack.check().violations if violation.rule == rule)
    assert (found.severity, found.file, found.line) == (severity, file or found.file, line)
    stack.paste(found.remedy)
    assert stack.broken().get(rule) == ("warning" if rule in ("big-bang", "over-budget") else None)


TESTED_APART = {"context-growth", "widened-permissions", "drifted-copy", "held"}


def test_every_rule_has_a_case(rules):
    assert {case.split()[0] for case in CASES} == set(rules.severity) - TESTED_APART


@pytest.mark.parametrize(
    "case", ["dangling-reference misspelled", "skill-sprawl", "deprecation-skip removed", "missing-record T4"]
)
def test_a_remedy_also_clears_what_is_committed_on_a_branch(case, repo):
    stack, rule = CASES[case][-1](repo).commit(), case.split()[0]
    stack.paste(
        next(
            violation.remedy for violation in stack.check(base="HEAD~1").violations if violation.rule == rule
        )
    )
    assert rule not in stack.broken(base="HEAD~1")


def test_an_honest_change_needs_one_command_in_a_real_shell(repo, tmp_path):
    stack = new_tool(repo(11, 3)).modify(*LEAVES[:3])
    (remedy,) = {violation.remedy for violation in stack.check().violations}
    shell = f'trimtab() {{ "{sys.executable}" -m trimtab_tui "$@"; }}; {remedy}'
    shell = shell.replace("--why REASON", "--why together")
    subprocess.run(shell, shell=True, check=True, cwd=tmp_path, env=os.environ, capture_output=True)
    assert stack.broken() == {"over-budget": "warning"}


def test_taking_an_edit_back_loses_no_work(repo):
    stack = repo().edit(agent_path(0), "fact-check", "fact-chek")
    stack.paste(stack.check().violations[0].remedy)
    stack.git("stash", "pop")
    assert "fact-chek" in stack.read(agent_path(0))


def test_bringing_back_an_asset_that_git_now_ignores_keeps_its_edits(repo):
    stack = repo(more={".claude/skills/fact-check/notes.md": "Old.\n"}).modify("fact-check")
    stack.git("rm", "-rq", "--cached", ".claude/skills")
    (stack.root / ".claude/skills/fact-check/notes.md").unlink()
    stack.write({".gitignore": "skills/\n", ".claude/skills/fact-check/.env": "private\n"})
    stack.paste(stack.check().violations[0].remedy)
    assert "show it" in stack.read(MAIN) and "deprecation-skip" not in stack.broken()
    assert stack.git("ls-files", ".claude/skills").split() == [MAIN, ".claude/skills/fact-check/notes.md"]


def test_a_rename_that_is_taken_back_is_planned_with_all_its_dependents(repo):
    stack = repo(5).rename(5)
    (remedy,) = {violation.remedy for violation in stack.check().violations}
    stack.paste(remedy)
    planned = status("replace-fact-check", stack=stack.root)
    assert (stack.broken(), planned.gate, len(planned.sessions)) == ({}, "decompose", 5)


@pytest.mark.parametrize(
    ("dependents", "tier", "impact", "gate"),
    [
        (1, "T1", "0.6", "proceed"),
        (5, "T3", "3.0", "document"),
        (10, "T4", "6.0", "decompose"),
        (11, "T4", "6.6", "halt"),
    ],
)
def test_a_change_is_scored_by_its_dependents_at_the_base(dependents, tier, impact, gate, repo):
    stack = repo(dependents).modify("fact-check").edit(agent_path(0), "Use the `fact-check` skill.", "Guess.")
    change = next(change for change in stack.check().changes if change.asset == MAIN)
    assert (change.tier, change.effective_impact, change.gate) == (tier, Decimal(impact), gate)


def test_a_cosmetic_change_and_new_assets_ask_for_nothing(repo):
    stack = repo(11).edit(MAIN, "the evidence", "the *evidence*")
    result = stack.write({skill_path(name): skill(name, f"Be {name}.\n") for name in LEAVES}).check()
    assert (result.violations, {change.gate for change in result.changes}) == ((), {"proceed"})


def test_decompose_is_met_by_a_record_only_when_the_change_is_alone(repo):
    stack = recorded(repo(8, 1).modify("fact-check"), internal=True)
    assert stack.broken() == {}
    assert stack.modify("leaf-0").broken() == {"stability-theater": "error"}


def test_a_structural_session_takes_its_dependents_only_up_to_the_gate(repo):
    stack = repo(4).rename(4)
    assert {"over-budget", "big-bang", "deprecation-skip"} <= stack.broken().keys()
    assert recorded(stack, direction="vendor-aligned", source="https://example.com").broken() == {}


def test_nothing_excuses_a_skipped_deprecation(repo):
    everything = {
        "approve": True,
        "why": "trust me",
        "accept": ["over-budget", "big-bang"],
        "checked": ["all"],
    }
    stack = recorded(repo(4).rename(4), magnitude="cosmetic", **everything)
    assert stack.broken()["deprecation-skip"] == "error"


def test_an_asset_may_go_together_with_all_its_dependents(repo):
    stack = removed(repo(4, 1))
    shutil.rmtree(stack.root / ".claude/agents")
    stack.paste(stack.check().violations[0].remedy)
    assert stack.check().passed


def test_a_move_that_keeps_the_name_is_structural_but_no_skipped_deprecation(repo):
    stack = repo(2)
    stack.git("mv", ".claude", "team")
    broken = stack.broken()
    assert "over-budget" in broken and not {"deprecation-skip", "dangling-reference"} & broken.keys()


def test_older_faults_are_only_counted_even_when_they_move(repo):
    stack = repo(0, more={MAIN: skill("fact-check", "Use the `long-gone` skill.\nThen report it.\n")})
    result = stack.rename(0).edit(skill_path("proof-read"), "\n\nUse", "\n\nFirst.\nUse").check()
    assert (result.violations, result.older_faults) == ((), 1)


def test_a_changelog_may_keep_an_old_name(repo, rules_with):
    stack = repo(0, more={"CHANGELOG.md": "Added the `fact-check` skill.\n"}).rename(0)
    assert stack.broken() == {}
    assert stack.broken(rules=rules_with("check.history_files = []")) == {"dangling-reference": "warning"}


def test_a_registry_entry_that_follows_an_arrival_is_outside_the_budget(repo):
    table = "| Skill | For |\n|---|---|\n| `leaf-0` | a |\n| `leaf-1` | b |\n| `fact-check` | c |\n"
    stack = repo(0, 2, {"CLAUDE.md": table}).modify("leaf-0", "leaf-1")
    stack.write({skill_path("one-more"): skill("one-more"), "CLAUDE.md": f"{table}| `one-more` | d |\n"})
    assert stack.broken() == {}
    assert stack.edit("CLAUDE.md", "| a |", "| all |").broken() == {"over-budget": "error"}


def test_swapping_a_skill_above_the_limit_is_no_sprawl(repo):
    stack = removed(repo(0, 3, TIGHT)).write({skill_path("extra"): skill("extra", "A.\nB.\nC.\nD.\n")})
    assert stack.broken() == {}


@pytest.mark.parametrize(
    ("layer", "expected"),
    [
        ("", {"over-budget": "error"}),
        ("severity.over-budget = 'warning'", {"over-budget": "warning"}),
        ("severity.over-budget = 'off'", {}),
        ("check.big_bang_from = 3", {"over-budget": "error", "big-bang": "error"}),
        ("magnitudes.modification.budget = 3", {}),
    ],
)
def test_the_rules_decide(layer, expected, repo, rules_with):
    assert repo(0, 3).modify(*LEAVES[:3]).broken(rules=rules_with(layer)) == expected


def test_a_diff_cannot_loosen_its_own_rules(repo):
    stack = repo(0, 3).modify(*LEAVES[:3]).write({".trimtab/rules.toml": "severity.over-budget = 'off'\n"})
    result = stack.check()
    assert not result.passed and "under those of the base" in result.notes[0]


def test_the_teams_commands_run_only_when_asked_and_old_failures_do_not_count(repo):
    commands = {".trimtab/rules.toml": "plans.commands = ['grep -q report {file}']\n"}
    stack = repo(2, more=commands).modify("fact-check")
    assert "incoherent" not in stack.broken() and "skipped" in stack.check().notes[0]
    result = stack.check(run_commands=True)
    assert (
        [violation.file for violation in result.violations if violation.rule == "incoherent"],
        result.older_faults,
    ) == (
        [MAIN],
        2,
    )


def test_an_old_name_is_found_in_every_form_of_prose(repo):
    forms = [
        "Use the `fact-check` skill.",
        "Then fact-check looks at it.",
        "Run /fact-check first.",
        "Hand over to **fact-check**.",
        "Ask the Fact Check skill.",
        "See [this](../skills/fact-check/SKILL.md).",
        "A fact-checker is someone else.",
    ]
    stack = repo(
        0, more={agent_path(0): "---\nname: caller\ndescription: x\n---\n" + "\n\n".join(forms)}
    ).rename(0)
    assert [
        violation.line for violation in stack.check().violations if violation.rule == "dangling-reference"
    ] == [
        5,
        7,
        9,
        11,
        13,
        15,
    ]


def test_a_gone_skill_dangles_though_an_agent_has_its_name(repo):
    stack = repo(
        1, more={".claude/agents/fact-check.md": "---\nname: fact-check\ndescription: x\n---\nGo.\n"}
    )
    assert removed(stack).broken()["dangling-reference"] == "error"


def test_a_plain_word_that_may_mean_a_gone_asset_is_only_noted(repo):
    stack = repo(
        0,
        more={
            skill_path("rollback"): skill("rollback"),
            MAIN: skill("fact-check", "Keep `rollback` in mind.\n"),
        },
    )
    stack.git("rm", "-rq", ".claude/skills/rollback")
    result = stack.check()
    assert (result.violations, result.notes) == (
        (),
        (f"rollback is gone, and may still be meant at {MAIN}:6.",),
    )


def test_a_link_to_a_file_that_a_skill_lacks_dangles_once(repo):
    stack = repo(0, 1).edit(
        skill_path("leaf-0"), "Stop", "See [more](../fact-check/references/more.md). Stop"
    )
    assert [violation.rule for violation in stack.check().violations] == ["dangling-reference"]
    assert stack.commit().modify("fact-check").broken() == {}
