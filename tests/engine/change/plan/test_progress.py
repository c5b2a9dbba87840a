"""Gates, people's steps, checkpoints, and a plan that lives while the stack moves."""

import shutil
import sys

import pytest

from tests.engine.change.stacks import (
    NEW,
    OLD,
    actions,
    agent_at,
    append,
    asset,
    edges,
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
from trimtab.api.apply import apply
from trimtab.api.approve import approve
from trimtab.api.inputs.boards import load_board
from trimtab.api.inputs.demo import copy_demo
from trimtab.api.plan import Proposal, plan
from trimtab.api.status import status
from trimtab.api.undo import undo
from trimtab.errors import InputError

PLAN = ".trimtab/plans/p.toml"


def done(root):
    return [[step.done for step in session.steps] for session in status("p", stack=root).sessions]


@pytest.fixture
def bridged(tmp_path):
    """A rename with four dependents, after its first session."""
    root = write(tmp_path / "stack", hub(4))
    saved(root)
    step(root)
    return root


def test_a_halt_is_not_applied_before_an_approval(tmp_path):
    before = picture(write(tmp_path, hub(7)))
    assert plan([rename()], save="p", stack=tmp_path).gate == "halt"
    assert "approve" in step(tmp_path, all=True).blocked
    assert picture(tmp_path) == before
    assert approve("p", stack=tmp_path).approved_by == "Ada"
    assert step(tmp_path).written == (1,)


def test_a_team_can_ask_for_an_approval_at_another_gate(tmp_path, rules_with):
    saved(write(tmp_path, hub(4)))
    assert "approve" in step(tmp_path, rules=rules_with("gates.decompose.approval = true")).blocked


def test_without_write_nothing_is_written(tmp_path):
    saved(write(tmp_path, hub(4)))
    before, stored = picture(tmp_path), read(tmp_path, PLAN)
    outcome = apply("p", all=True, stack=tmp_path)
    assert f"+Use the `{NEW}` skill." in outcome.diff
    assert (len(outcome.checkpoints), outcome.next_session) == (4, 1)
    assert (picture(tmp_path), read(tmp_path, PLAN)) == (before, stored)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('action = "mark"', 'action = "bridge"', "in that order"),
        ('action = "verify"', 'action = "remove"', "in that order"),
        (f'id = "{skill_at(NEW)}"', 'id = "../out/SKILL.md"', "not a path inside"),
        ('gate = "decompose"', 'gate = "whatever"', "no gate whatever"),
        ("format = 1", "<<<<<<< ours", "merge markers"),
    ],
)
def test_a_damaged_plan_is_refused(bridged, old, new, message):
    write(bridged, {PLAN: read(bridged, PLAN).replace(old, new)})
    with pytest.raises(InputError, match=message):
        step(bridged)


def test_a_saved_plan_is_never_overwritten(bridged):
    with pytest.raises(InputError, match="already a plan p"):
        saved(bridged, rename("user-0", "other-one"))


def test_progress_is_read_from_the_tree(bridged):
    write(bridged, {agent_at("user-3"): asset("user-3", using(NEW))})
    assert done(bridged) == [[True, True], [False, False], [False, True], [False, False]]
    step(bridged)
    write(bridged, {agent_at("user-0"): asset("user-0", using(OLD))})
    reverted = status("p", stack=bridged)
    assert [session.checkpoint for session in reverted.sessions] == [
        "passed",
        "pending",
        "pending",
        "pending",
    ]
    assert step(bridged, all=True).written == (2, 3, 4)


def test_another_clone_with_other_line_ends_continues(bridged, tmp_path):
    clone = shutil.copytree(bridged, tmp_path / "clone", ignore=shutil.ignore_patterns("journal"))
    write(clone, {p: data.replace(b"\n", b"\r\n") for p, (data, _) in picture(clone).items() if data})
    assert "another clone" in undo("p", stack=clone).blocked
    outcome = step(clone, all=True)
    assert (outcome.written, outcome.notes) == ((2, 3, 4), ())


def test_a_new_dependent_gets_its_own_migration(bridged):
    step(bridged)
    write(bridged, {agent_at("late"): asset("late", using(OLD))})
    now = status("p", stack=bridged)
    assert actions(now)[3:] == [["migrate"], ["verify", "remove"]]
    assert "late also depends" in now.notes[0]
    step(bridged, all=True)
    assert read(bridged, agent_at("late")) == asset("late", using(NEW))


def test_a_changed_or_deleted_dependent_is_said_and_kept(bridged):
    write(bridged, {agent_at("user-0"): asset("user-0", f"New first line.\n{using(OLD)}")})
    (bridged / agent_at("user-1")).unlink()
    changed, gone = step(bridged).notes
    assert "user-0" in changed and "user-1" in gone
    assert read(bridged, agent_at("user-0")) == asset("user-0", f"New first line.\n{using(NEW)}")


@pytest.mark.parametrize("sessions_before", [0, 2])
def test_an_edit_of_the_marked_asset_reaches_its_untouched_copy(bridged, sessions_before):
    for _ in range(sessions_before):
        step(bridged)
    append(bridged, skill_at(OLD), f"Then run /{OLD} again.\n")
    write(bridged, {f".claude/skills/{OLD}/extra.md": "More.\n"})
    assert step(bridged, all=True).blocked is None
    assert read(bridged, skill_at(NEW)) == asset(NEW, f"Check it.\nThen run /{NEW} again.")
    assert read(bridged, f".claude/skills/{NEW}/extra.md") == "More.\n"


def test_edits_of_both_are_never_overwritten(bridged):
    append(bridged, skill_at(OLD), "Theirs.\n")
    append(bridged, skill_at(NEW), "Mine.\n")
    assert "carry the edit over" in step(bridged, all=True).blocked
    assert "Theirs." in read(bridged, skill_at(OLD))
    append(bridged, skill_at(NEW), "Theirs.\n")
    assert step(bridged, checked=[OLD]).next_session is None
    assert read(bridged, skill_at(NEW)).endswith("Mine.\nTheirs.\n")


def test_an_edit_of_the_successor_alone_is_fine(bridged):
    append(bridged, skill_at(NEW), "Mine.\n")
    assert step(bridged, all=True).next_session is None
    assert read(bridged, skill_at(NEW)).endswith("Mine.\n")


@pytest.mark.parametrize("path", [skill_at(NEW), agent_at(NEW)])
def test_a_name_that_was_taken_since_planning_blocks(tmp_path, path):
    saved(write(tmp_path, hub(4)))
    before = picture(write(tmp_path, {path: asset(NEW, "Someone else's.")}))
    assert NEW in step(tmp_path).blocked
    assert picture(tmp_path) == before


def test_deleting_the_old_asset_early_skips_no_step(bridged):
    shutil.rmtree((bridged / skill_at(OLD)).parent)
    assert "no step can be skipped" in step(bridged, all=True).blocked
    assert done(bridged)[1] == [False, False]


def test_a_change_of_content_waits_until_the_file_has_changed(tmp_path):
    saved(write(tmp_path, hub(2)), Proposal("change", OLD, "modification"))
    assert [wait.file for wait in step(tmp_path).waiting] == [skill_at(OLD)]
    append(tmp_path, skill_at(OLD), "Differently.\n")
    assert (step(tmp_path).next_session, done(tmp_path)) == (None, [[True]])
    write(tmp_path, hub(2))
    assert done(tmp_path) == [[False]]


def test_a_split_waits_for_its_parts_and_for_each_dependent(tmp_path):
    before = picture(write(tmp_path, hub(4)))
    saved(tmp_path, Proposal("split", OLD, successors=("part-a", "part-b")))
    assert [wait.file for wait in step(tmp_path).waiting] == [skill_at("part-a"), skill_at("part-b")]
    assert picture(tmp_path) == before
    write(tmp_path, hub(0, "part-a") | hub(0, "part-b"))
    outcome = step(tmp_path, all=True, checked=["all"])
    assert (outcome.written, len(outcome.waiting)) == ((1,), 2)
    assert "use `part-a` or `part-b` instead" in read(tmp_path, skill_at(OLD))
    write(tmp_path, {path: text for path, text in hub(4, "part-b").items() if "agents" in path})
    assert step(tmp_path, all=True).written == (2, 3, 4)
    assert {target for _, target in edges(tmp_path)} == {skill_at("part-b")}


def test_a_removal_has_nothing_to_bridge_and_keeps_a_late_edit_until_told(tmp_path):
    saved(write(tmp_path, hub(4)), Proposal("remove", OLD))
    assert "nothing to bridge" in step(tmp_path).notes[0]
    write(tmp_path, {agent_at(f"user-{n}"): asset(f"user-{n}") for n in range(4)})
    append(tmp_path, skill_at(OLD), "Late.\n")
    assert "would be deleted" in step(tmp_path, all=True).blocked
    assert step(tmp_path, checked=[OLD]).next_session is None


def test_a_new_interface_goes_beside_the_old_one(tmp_path):
    saved(write(tmp_path, hub(4)), Proposal("change", OLD, "structural"))
    assert "beside the old one" in step(tmp_path).blocked
    append(tmp_path, skill_at(OLD), "New way.\n")
    assert step(tmp_path, all=True).written == (1,)
    assert "Deprecated" in read(tmp_path, skill_at(OLD))
    append(tmp_path, agent_at("user-0"), "The new way.\n")
    assert step(tmp_path, all=True, checked=["all"]).written == (2, 3)
    write(tmp_path, {skill_at(OLD): read(tmp_path, skill_at(OLD)).replace("Check it.\n", "")})
    assert step(tmp_path).next_session is None
    assert read(tmp_path, skill_at(OLD)) == asset(OLD, "New way.")


@pytest.mark.parametrize(
    ("edited", "check", "said"),
    [
        (asset(OLD, using("no-such-thing"), "argument-hint: '[--deep]'\n"), "references", "no-such-thing"),
        (asset(OLD, keys="argument-hint: '[--fast]'\n"), "interface", "passes --deep"),
        (f"---\nname: {OLD}\n---\n", "quality", "no description"),
        (f"---\nname: {OLD}\ndescription: [broken\n---\n", "quality", skill_at(OLD)),
    ],
)
def test_only_new_faults_fail_a_checkpoint(tmp_path, edited, check, said):
    good = asset(OLD, keys="argument-hint: '[--deep]'\n")
    caller = asset("caller", f"Run `/{OLD} --deep`.\n{using('long-gone')}")
    saved(
        write(tmp_path, hub(1) | {skill_at(OLD): good, agent_at("caller"): caller}),
        Proposal("change", OLD, "additive"),
    )
    outcome = step(write(tmp_path, {skill_at(OLD): edited}))
    (failing,) = (finding for finding in outcome.checkpoints[0].checks if finding.faults)
    assert (failing.check, said in failing.faults[0]) == (check, True)
    assert status("p", stack=tmp_path).sessions[0].checkpoint == "failed"
    (checkpoint,) = step(write(tmp_path, {skill_at(OLD): good + "More.\n"})).checkpoints
    assert (checkpoint.passed, checkpoint.old_faults) == (True, 1)


def test_a_registry_must_list_what_exists(tmp_path):
    listed = '{"name": "kit", "skills": ["./.claude/skills/%s"]}'
    saved(
        write(tmp_path, hub(0) | {"plugin.json": listed % OLD}),
        Proposal("change", "plugin.json", "modification"),
    )
    (checkpoint,) = step(write(tmp_path, {"plugin.json": listed % "not-there"})).checkpoints
    assert [finding.check for finding in checkpoint.checks if finding.faults] == ["registries"]


@pytest.mark.parametrize(("dependents", "checked"), [(1, 1), (2, 3), (5, 6 + 5), (8, 9 + 7 + 1)])
def test_the_tier_sets_the_scope(tmp_path, dependents, checked):
    far = {skill_at(f"far-{n}"): asset(f"far-{n}", "Ask the `user-0` agent.") for n in range(7)}
    saved(write(tmp_path, hub(dependents) | far | hub(0, "un-related")), Proposal("change", OLD, "additive"))
    append(tmp_path, skill_at(OLD), "More.\n")
    assert len(step(tmp_path).checkpoints[0].scope) == checked


def test_the_teams_commands_run_only_when_asked_and_hold_the_plan(bridged, rules_with):
    check = f"import sys; open('ran', 'w'); sys.exit('{NEW}' in open(sys.argv[1]).read())"
    rules = rules_with(f"""plans.commands = ['''"{sys.executable}" -S -c "{check}" {{file}}''']""")
    assert "skipped" in step(bridged, rules=rules).notes[0]
    assert not (bridged / "ran").exists()
    failed = step(bridged, all=True, run_commands=True, rules=rules)
    assert (failed.sessions[2].checkpoint, len(failed.sessions[2].faults)) == ("failed", 2)
    assert "--run-commands" in step(bridged, rules=rules).blocked
    assert step(bridged, run_commands=True, rules=rules_with('plans.commands = ["exit 0"]')).next_session == 4
    assert undo("p", stack=bridged).next_session == 3
    assert read(bridged, agent_at("user-2")) == asset("user-2", using(OLD))


def test_a_command_that_hangs_is_stopped(tmp_path, rules_with):
    saved(write(tmp_path, hub(1)), Proposal("change", OLD, "additive"))
    append(tmp_path, skill_at(OLD), "More.\n")
    rules = rules_with('plans.commands = ["sleep 60"]\nplans.command_seconds = 0.05')
    assert "did not end" in step(tmp_path, run_commands=True, rules=rules).blocked


def test_the_last_checkpoint_closes_the_gap_and_undo_opens_it(tmp_path, rules):
    def closed():
        return [gap.id for gap in load_board(tmp_path, rules).gaps if gap.closed]

    made = plan(gaps=["rename-verify"], save="p", stack=copy_demo(tmp_path))
    assert made.changes[0].record[4] == "EFF:    3.15"
    step(tmp_path)
    assert closed() == []
    step(tmp_path, all=True)
    assert closed() == ["rename-verify"]
    undo("p", stack=tmp_path)
    assert closed() == []
