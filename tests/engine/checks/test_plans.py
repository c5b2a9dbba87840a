"""A saved plan's steps are not scored again, and every session that Trimtab applies passes."""

import tempfile
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.engine.checks.repositories import Repo, agent, agent_path, skill, skill_path, stack_files
from trimtab.api.apply import apply
from trimtab.api.approve import approve
from trimtab.api.plan import plan
from trimtab.api.status import status
from trimtab.change.proposals import Proposal

MAIN = skill_path("fact-check")
CALLS = (
    "Use the `fact-check` skill.\n",
    "Run /fact-check first.\r\n",
    "## Output\n\nWhat [fact-check](../skills/fact-check/SKILL.md) gives.\n",
    "Use the `fact-check` skill, then the `long-gone` skill, then the `caller-0` agent.\n",
)
CATALOGUE = "| Skill | For |\n|---|---|\n| `fact-check` | a |\n| `leaf-0` | b |\n| `leaf-1` | c |\n"
PROPOSALS = {
    "rename": Proposal("rename", "fact-check", successors=("proof-read",)),
    "replace": Proposal("replace", "fact-check", successors=("leaf-0",)),
    "split": Proposal("split", "fact-check", successors=("first-half", "second-half")),
    "remove": Proposal("remove", "fact-check"),
    "structural": Proposal("change", "fact-check", "structural"),
    "modification": Proposal("change", "fact-check", "modification"),
}


def do_the_persons_part(repo, kind, file):
    if not (repo.root / file).exists():
        repo.write({file: skill(Path(file).parent.name, f"Do what {len(file)} others do not.\n")})
    elif kind == "replace":
        repo.write({file: repo.read(file) + repo.read(MAIN).rpartition("---\n")[2]})
    elif file == MAIN and kind == "modification":
        repo.modify("fact-check")
    elif file == MAIN:
        tools = "allowed-tools: Bash"
        repo.edit(
            MAIN,
            *((tools, f"{tools}, Read") if tools in repo.read(MAIN) else ("---\n\n", f"{tools}\n---\n\n")),
        )
    else:
        callee, text = {"split": "first-half", "remove": "leaf-1"}.get(kind), repo.read(file)
        repo.write(
            {
                file: text.replace("fact-check", callee)
                if callee
                else f"Mind its tools.\n{text}"
                if file == "CLAUDE.md"
                else text.replace("---\n\n", "---\n\nMind its tools.\n")
            }
        )


@settings(max_examples=4)
@given(
    st.sampled_from(sorted(PROPOSALS)),
    st.lists(st.sampled_from(CALLS), max_size=8),
    st.booleans(),
    st.booleans(),
)
@example("rename", list(CALLS * 2), True, True)
@example("rename", list(CALLS[:2]), True, False)
@example("replace", list(CALLS), True, False)
@example("split", list(CALLS[:2]), False, True)
@example("remove", list(CALLS[:3]), True, True)
@example("structural", list(CALLS), False, True)
def test_every_applied_session_passes(kind, calls, listed, commits):
    files = stack_files(0, 2) | {"README.md": "Try the `fact-check` skill.\n"}
    files |= {agent_path(n): agent(n).rpartition("Use")[0] + call for n, call in enumerate(calls)}
    files |= {"CLAUDE.md": CATALOGUE} if listed else {}
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo(Path(folder), files)
        start = repo.git("rev-parse", "HEAD").strip()
        sessions = plan([PROPOSALS[kind]], save="work", stack=repo.root).sessions
        approve("work", stack=repo.root)
        for _ in sessions:
            for _ in range(len(calls) + 4):
                outcome = apply("work", write=True, stack=repo.root)
                if not outcome.waiting:
                    break
                for part in outcome.waiting:
                    do_the_persons_part(repo, kind, part.file)
            assert outcome.blocked is None
            assert repo.check().violations == ()
            if commits:
                repo.commit()
        assert {session.checkpoint for session in status("work", stack=repo.root).sessions} == {"passed"}
        assert repo.check(base=start).violations == ()


def test_a_hand_made_step_takes_the_plans_direction_gate_and_approval(repo):
    stack = repo(15)
    proposal = PROPOSALS["modification"]
    plan([proposal], direction="vendor-aligned", source="https://example.com", save="work", stack=stack.root)
    result = stack.modify("fact-check").check()
    (change,), (violation,) = result.changes, result.violations
    assert (change.effective_impact, change.gate, change.plan) == (Decimal("6.3"), "halt", "work")
    assert violation.rule == "stability-theater"
    stack.paste(violation.remedy)
    assert stack.broken() == {}


def test_a_step_that_outgrows_its_plan_is_scored_by_itself(repo):
    stack = repo(8)
    plan([Proposal("change", "fact-check", "additive")], save="work", stack=stack.root)
    result = stack.modify("fact-check").check()
    assert (result.changes[0].plan, result.changes[0].effective_impact) == (None, Decimal("4.8"))
    assert "cosmetic-creep" in stack.broken()


@pytest.mark.parametrize(
    ("dependents", "plan_name", "broken"),
    [(8, "work", {"cosmetic-creep": "warning"}), (11, None, {"stability-theater": "error"})],
)
def test_an_applied_step_that_outgrew_its_plan_passes_unless_it_halts(dependents, plan_name, broken, repo):
    stack = repo(dependents)
    plan([Proposal("change", "fact-check", "cosmetic")], save="work", stack=stack.root)
    assert apply("work", write=True, stack=stack.modify("fact-check").root).blocked is None
    result = stack.check()
    assert (result.changes[0].plan, result.passed) == (plan_name, bool(plan_name))
    assert broken.items() <= {(violation.rule, violation.severity) for violation in result.violations}
    stack.paste(result.violations[0].remedy)
    assert stack.broken() == {}


def test_saving_a_plan_does_not_excuse_skipping_its_steps(repo):
    stack = repo(5)
    plan([PROPOSALS["rename"]], save="work", stack=stack.root)
    assert stack.rename(5).broken()["deprecation-skip"] == "error"


def test_dependents_that_were_moved_before_planning_get_no_allowance(repo):
    stack = repo(5).rename(5).write({MAIN: skill("fact-check")})
    plan([Proposal("replace", "fact-check", successors=("proof-read",))], save="work", stack=stack.root)
    assert apply("work", write=True, stack=stack.root).blocked is None
    assert stack.broken() == {"over-budget": "error", "big-bang": "error"}


def test_an_asset_deleted_halfway_through_its_plan_is_brought_back_to_that_plan(repo):
    stack = repo(5)
    plan([PROPOSALS["rename"]], save="work", stack=stack.root)
    apply("work", write=True, stack=stack.root)
    stack.commit().git("rm", "-q", MAIN)
    (remedy,) = {violation.remedy for violation in stack.check().violations}
    stack.paste(remedy)
    assert "trimtab status work" in remedy and stack.broken() == {}


def test_a_finished_plan_covers_no_later_edit_and_a_session_no_other(repo):
    stack = repo(8, 2)
    plan([PROPOSALS["modification"]], save="work", stack=stack.root)
    apply("work", write=True, stack=stack.modify("fact-check").root)
    assert stack.modify("leaf-0", "leaf-1").broken() == {"over-budget": "error"}
    assert stack.commit().edit(MAIN, "show it", "tell it").broken()["missing-record"] == "error"


def test_a_step_that_was_merged_without_its_checkpoint_covers_no_later_edit(repo):
    stack = repo(8)
    plan([PROPOSALS["modification"]], save="work", stack=stack.root)
    assert stack.commit().modify("fact-check").broken() == {}
    assert stack.commit().edit(MAIN, "show it", "tell it").broken()["missing-record"] == "error"
    apply("work", write=True, stack=stack.root)
    assert stack.broken() == {}


def test_an_unrelated_edit_to_a_planned_asset_is_no_step(repo):
    stack = repo(5)
    plan([PROPOSALS["rename"]], save="work", stack=stack.root)
    assert stack.edit(MAIN, "it.\n", "it.\nThen rest.\n").check().changes[0].plan is None
    apply("work", write=True, stack=stack.root)
    stack.commit().edit(agent_path(0), "Use", "Run").edit(agent_path(1), "fact-check", "proof-read")
    assert [change.plan for change in stack.check().changes] == [None, "work"]
