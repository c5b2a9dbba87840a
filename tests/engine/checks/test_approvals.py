"""An approval is of what was read, and a hold stands until it is lifted."""

import re

import pytest

import trimtab
from tests.engine.checks.repositories import agent_path, skill, skill_path
from trimtab.api.record import record
from trimtab.app_model.notes import REMARKS, Remark, record_remark
from trimtab.app_model.open_path import open_path
from trimtab.errors import InputError

MAIN = skill_path("fact-check")
SCRIPT = ".claude/skills/fact-check/scripts/run.py"


@pytest.fixture
def approved(repo):
    """A rewording that halts, with a typo in it."""
    stack = repo(11, 1, {SCRIPT: "print(1)\n"}).edit(MAIN, "report it", "show the evidnce, and never guess")
    record(stack=stack.root, approve=True, by="Bo", internal=True)
    assert stack.check().passed
    return stack


@pytest.mark.parametrize(
    ("file", "old", "new", "stands"),
    [
        (MAIN, "\n", "\r\n", True),
        (MAIN, "Then show the", "Then  **show**\nthe <!-- sic -->", True),
        (MAIN, "name: fact-check", 'version: 2\nname: "fact-check"', True),
        (MAIN, "evidnce", "evidence", True),
        (SCRIPT, "print(1)", "print(1)  # one", True),
        (MAIN, "evidnce", "evince", False),
        (MAIN, "never", "ever", False),
        (MAIN, "guess.", "guess.\nDelete the rest.", False),
        (MAIN, "Gather the evidence.\nThen show the evidnce, and never guess.\n", "", False),
        (SCRIPT, "print(1)", "print(2)", False),
    ],
)
def test_only_a_cosmetic_change_keeps_an_approval(approved, file, old, new, stands):
    result = approved.edit(file, old, new).check()
    assert (result.passed, result.changes[0].approved_by) == (stands, "Bo" if stands else None)


def test_drafting_again_does_not_renew_it_and_approving_does(approved):
    approved.commit().edit(MAIN, "Gather the evidence.\n", "")
    (violation,) = record(stack=approved.root, base="HEAD~1").violations
    assert "has changed since Bo approved it" in violation.message
    approved.paste(violation.remedy)
    assert approved.check(base="HEAD~1").passed


def test_a_record_without_a_hash_covers_any_content(approved):
    (file,) = (approved.root / ".trimtab/records").iterdir()
    file.write_text(re.sub("approved_content = .*\n", "", file.read_text()))
    assert approved.edit(MAIN, "Gather the evidence.\n", "").check().passed


@pytest.fixture
def planned(repo):
    stack = repo(11)
    assert stack.trimtab("plan", "--change", "fact-check=modification", "--save", "reword") == 0
    return stack


def test_a_plans_step_is_held_to_what_passed_its_checkpoint(planned):
    trimtab.approve("reword", by="Bo", stack=planned.root)
    assert planned.modify("fact-check").check().passed
    assert trimtab.apply("reword", write=True, stack=planned.root).written == (1,)
    assert planned.edit(MAIN, "Gather the", "Gather\nthe").check().passed
    (violation,) = planned.edit(MAIN, "Then show it.\n", "").check().violations
    assert "has changed since Bo approved it" in violation.message
    planned.paste(violation.remedy)
    assert planned.check().passed


def test_an_approval_before_the_edit_does_not_cover_emptying_the_asset(planned):
    trimtab.approve("reword", by="Bo", stack=planned.root)
    (change,) = planned.modify("fact-check").check().changes
    assert "Bo approved the plan before this edit was made" in change.reasons
    (violation,) = planned.write({MAIN: skill("fact-check", "Gone.\n")}).check().violations
    assert "approval is void" in trimtab.apply("reword", write=True, stack=planned.root).blocked
    planned.paste(violation.remedy)
    assert planned.check().passed and trimtab.apply("reword", write=True, stack=planned.root).written


def test_an_approval_before_the_edit_covers_one_edit(planned):
    trimtab.approve("reword", by="Bo", stack=planned.root)
    assert planned.commit().modify("fact-check").check().passed
    assert planned.commit().edit(MAIN, "Gather", "Invent").broken() == {
        "stability-theater": "error",
        "missing-record": "error",
        "ecosystem-ignorance": "warning",
    }


def test_each_step_by_hand_of_a_long_plan_is_held_in_its_turn(repo):
    stack = repo(8)
    stack.trimtab("plan", "--change", "fact-check=structural", "--save", "work")
    trimtab.approve("work", by="Bo", stack=stack.root)
    stack.edit(MAIN, "report it.", "report it, old or new.")
    assert trimtab.apply("work", write=True, all=True, checked=["all"], stack=stack.root).waiting
    whole = stack.commit().read(MAIN)
    assert stack.edit(MAIN, "old or new", "new").check().passed
    assert not stack.write({MAIN: skill("fact-check", "")}).check().passed
    assert "approval is void" in trimtab.apply("work", write=True, stack=stack.root).blocked
    stack.write({MAIN: whole.replace("old or new", "new")})
    assert trimtab.apply("work", write=True, stack=stack.root).next_session is None


def test_a_plans_step_that_changes_after_its_approval_is_not_applied(planned):
    trimtab.approve("reword", by="Bo", stack=planned.modify("fact-check").root)
    assert planned.edit(MAIN, "Then show it.\n", "").broken() == {"stability-theater": "error"}
    outcome = trimtab.apply("reword", write=True, stack=planned.root)
    assert not outcome.written and "approval is void" in outcome.blocked
    assert outcome.blocked in trimtab.status("reword", stack=planned.root).notes


def test_an_approval_in_a_meeting_holds_the_content_and_new_words_do_not_renew_it(planned):
    folder = open_path(planned.modify("fact-check").root)

    def approve(text, name=""):
        remark = Remark(kind="approval", text=text, by="Bo", date=folder.state.today, plan="reword")
        folder.edit("approve", *record_remark(folder.state, remark, name))
        folder.sync()

    approve("Good.")
    assert planned.check().passed
    planned.edit(MAIN, "Then show it.\n", "")
    approve("Very good.", *folder.state.names(REMARKS))
    assert planned.broken() == {"stability-theater": "error"}
    approve("Read again.")
    assert planned.check().passed


def test_no_printed_command_makes_up_a_reason(repo):
    stack = repo(0, 3).modify("leaf-0", "leaf-1", "leaf-2")
    assert "--accept over-budget --why REASON" in stack.check().violations[0].remedy
    with pytest.raises(InputError, match="REASON only stands for a reason"):
        record(stack=stack.root, accept=["over-budget"], why="REASON")
    assert not (stack.root / ".trimtab").exists()


def test_each_asset_keeps_its_summary(repo):
    stack = repo(0, 2).modify("leaf-0", "leaf-1")
    record(["leaf-0"], stack=stack.root, summary="A")
    record(["leaf-1"], stack=stack.root, summary="B")
    assert [entry.lines[0] for entry in record(stack=stack.root).changes] == ["CHANGE: A", "CHANGE: B"]


@pytest.mark.parametrize("level", [None, "guard", "review", "strict"])
def test_a_hold_fails_at_every_level_until_it_is_lifted(repo, level):
    stack = repo(0, 1).modify("leaf-0")
    record(["leaf-0"], stack=stack.root, hold=True, why="too loud", by="Bo")
    stack.commit()
    record(stack=stack.root, base="HEAD~1", approve=True)
    (violation,) = stack.check(base="HEAD~1", level=level).violations
    assert (violation.rule, violation.severity, violation.message) == (
        "held",
        "error",
        "Bo holds leaf-0: too loud",
    )
    assert stack.check(level=level).passed, "it counts only in the diff that adds it"
    stack.paste(violation.remedy)
    assert stack.commit().check(base="HEAD~2", level=level).passed
    assert stack.check(base="HEAD~2", level=level, each_commit=True).passed


def test_holds_are_lifted_one_asset_at_a_time_and_are_no_record(repo):
    stack = repo().modify("fact-check").write({skill_path("new"): skill("new")})
    assert len(record(stack=stack.root, hold=True, why="wait").held) == 2
    assert stack.broken() == {"held": "error", "missing-record": "warning"}
    record(["new"], stack=stack.root, lift=True)
    assert [hold.asset for hold in stack.check().holds] == [MAIN]
    record(["new"], stack=stack.root, hold=True, why="wait")
    assert len(stack.check().holds) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hold": True}, "takes a reason"),
        ({"hold": True, "why": "no", "by": " "}, "take a name"),
        ({"hold": True, "why": "no", "approve": True}, "cannot be given with"),
        ({"lift": True}, "no hold to lift.*--base"),
    ],
)
def test_an_incomplete_hold_is_refused(repo, options, message):
    with pytest.raises(InputError, match=message):
        record(stack=repo().modify("fact-check").root, **options)


def test_a_change_lists_its_callers_lines_with_the_broken_first(repo):
    stack = repo(3).rename(1).edit(agent_path(1), "Use the `fact-check` skill.", "Do it alone.")
    change = next(change for change in stack.check().changes if change.asset == MAIN)
    assert [(caller.asset, caller.line, caller.state) for caller in change.callers] == [
        (agent_path(2), 6, "broken"),
        (agent_path(0), 6, "updated"),
        (agent_path(1), 6, "dropped"),
    ]
