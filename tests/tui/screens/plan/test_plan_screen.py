import os
import shutil
import sys

import pytest
from msgspec.structs import replace

from tests.engine.change.stacks import (
    agent_at,
    append,
    asset,
    picture,
    read,
    rename,
    saved,
    skill_at,
    step,
    write,
)
from tests.tui.driver import after, drive, make_app
from trimtab.api.plan import Proposal, plan
from trimtab.api.status import status
from trimtab.app_model.plan import plan_preview
from trimtab.ranking.board import Gap, IntendedChange
from trimtab.storage.boards import BOARDS
from trimtab.storage.journal import JOURNALS, PENDING, kept_journals

RENAME = rename("verify", "evidence-check")
EDIT = IntendedChange("change", "rollback", "additive")


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def demo(demo):
    """The example without the plan that it comes with."""
    shutil.rmtree(demo / ".trimtab/plans")
    return demo


def planned(root, *proposals, sessions=0):
    plan(proposals, save="p", stack=root)
    for _ in range(sessions):
        step(root)
    return make_app(root, "plan")


def test_no_plan_yet(snap, demo):
    assert snap(make_app(demo, "plan"))


def test_no_stack(snap, tmp_path):
    assert snap(make_app(tmp_path, "plan"))


def test_a_damaged_plan(snap, demo):
    write(demo, {".trimtab/plans/p.toml": "<<<<<<< ours\n"})
    assert snap(make_app(demo, "plan"))


def test_the_wizard(snap, demo):
    steps = (
        "p",
        "type:verify",
        "enter",
        "down",
        "right",
        "down",
        "type:evidence-check",
        "down",
        "left",
        "left",
    )
    assert snap(make_app(demo, "plan"), *steps)


def test_proceed_with_a_persons_change(snap, demo):
    assert snap(planned(demo, Proposal("change", "run-tests", "additive")))


def test_document_in_one_session_on_a_wide_screen(snap, demo):
    assert snap(planned(demo, rename("run-tests", "run-suite")), size=(160, 48))


def test_decompose_at_mark_and_bridge(snap, demo):
    assert snap(planned(demo, RENAME))


def test_migrate(snap, demo):
    assert snap(planned(demo, RENAME, sessions=1))


def test_presenting_shows_each_step_before_its_session_is_applied(snap, demo):
    assert snap(planned(demo, RENAME), "Z", "enter", "enter", "enter")
    assert status("p", stack=demo).next_session == 2


def test_escape_ends_the_presentation(demo):
    def presented(driver):
        assert "enter next" in driver.text and "enter apply" not in driver.text

    assert "enter apply" in after(planned(demo, RENAME), "Z", presented, "escape")


def test_verify_and_remove(snap, demo):
    assert snap(planned(demo, RENAME, sessions=4))


def test_halt_asks_for_an_approval(snap, demo):
    assert snap(planned(demo, rename("repo-map", "code-map")), "enter")


def test_a_failing_checkpoint(snap, demo):
    app = planned(demo, Proposal("change", "verify", "modification"))
    append(demo, skill_at("verify"), "Then use the `lost-cause` skill.\n")
    assert snap(app, "enter", "v")


def test_a_possible_reference_is_offered(snap, demo):
    assert snap(planned(demo, rename("rollback", "roll-back")), "enter")


def test_mentions_are_offered(snap, demo):
    assert snap(planned(demo, RENAME, sessions=4), "enter")


def test_taking_back_is_confirmed(snap, demo):
    assert snap(planned(demo, RENAME, sessions=1), "u")


def test_from_a_proposal_to_the_last_step_and_back(demo):
    async def flow(driver):
        await driver.play("p", "type:verify", "enter", "down", "right", "down", "type:review", "enter")
        assert "taken by the agent" in driver.text
        await driver.play("ctrl+u", "type:evidence-check", "enter")
        assert "Not saved yet" in driver.text and not (demo / ".trimtab/plans").exists()
        await driver.play("enter", "end", "enter")
        assert "Sessions go in order" in driver.text and not (demo / skill_at("evidence-check")).exists()
        for _ in range(4):
            await driver.press("enter")
        before = picture(demo)
        await driver.play("enter", "y")
        assert "Finished" in driver.text and "`evidence-check` skill" in read(demo, "README.md")
        await driver.play("u", "y")
        assert "Session 5 of 5 is next" in driver.text and picture(demo) == before

    drive(make_app(demo, "plan"), flow)


def test_a_halt_goes_on_only_after_its_approval(demo):
    app = planned(demo, rename("repo-map", "code-map"))
    assert "Session 2 of 6" in after(app, "enter", "enter", "enter", "type:Dara", "enter", "enter")
    assert status("p", stack=demo).approved_by == "Dara"


def test_a_persons_step_opens_the_editor_and_waits(demo, tmp_path, monkeypatch):
    (editor := tmp_path / "editor.py").write_text("import sys; open(sys.argv[-1], 'a').write('More.')")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" -S "{editor}"')
    saved(demo, Proposal("change", "rollback", "structural"))

    async def flow(driver):
        await driver.press("enter")
        assert read(demo, skill_at("rollback")).endswith("More.") and "Done; the files show it" in driver.text
        await driver.play("down", "x", "y")
        assert "Finished" in driver.text

    drive(make_app(demo, "plan"), flow)


def test_a_gap_becomes_a_plan_at_once(demo):
    def go(driver):
        driver.app.go("plan", changes=(IntendedChange("remove", "jira-sync"),), gaps=("retire-jira",))

    assert "Remove jira-sync" in after(make_app(demo, "gaps"), go)
    assert status("remove-jira-sync", stack=demo).gaps == ("retire-jira",)


def test_a_persons_step_says_what_its_gap_is_about_and_opens_there(demo, rules):
    steps = ".claude/skills/rollback/steps.md"
    write(demo, {steps: "One.\nTwo.\n"})
    gap = Gap(id="g", title="Rehearse it", description="Say how.", source=f"{steps}:2", changes=(EDIT,))
    path = BOARDS.path("main")
    board = BOARDS.decode((demo / path).read_bytes(), path)
    write(demo, {path: BOARDS.encode(replace(board, gaps=(*board.gaps, gap)))})
    plan(gaps=["g"], save="p", stack=demo)
    shown = after(make_app(demo, "plan"))
    assert "For the gap: Rehearse it" in shown and "Say how." in shown
    (wait,) = plan_preview(demo, "p", rules).outcome.waiting
    assert (wait.file, wait.line) == (steps, 2)


def test_a_follower_cannot_apply_and_a_tiny_pane_does_not_crash(demo):
    saved(demo, RENAME)
    step(demo)
    # As if the writer had been killed at the very end: a follower leaves even that alone.
    kept_journals(demo, "p")[0].rename(demo / JOURNALS / PENDING)
    before = picture(demo)
    after(make_app(demo, "plan", read_only=True), "enter", "v", "Z", "z", "w", size=(20, 5))
    assert picture(demo) == before


DJANGO = {
    skill_at("django"): asset("django", "How we write Django here."),
    agent_at("builder"): asset(
        "builder",
        "Load the `django` skill.\nFollow **Django** conventions.\nThen run django again, with care.",
    ),
    agent_at("pinner"): asset("pinner", "Use `django` first, and pin `django` in requirements.txt."),
    "CHANGELOG.md": "Added the `django` skill.\n",
    "README.md": "Try /django, or see https://example.com/django.\n",
}


def about_django(root):
    return planned(write(root, DJANGO), rename("django", "web-style"))


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80", "120"])
def test_the_occurrences(snap, tmp_path, size):
    assert snap(about_django(tmp_path), "c", "down", size=size)


def test_a_merge_shows_what_only_the_old_asset_says(snap, demo):
    assert snap(planned(demo, Proposal("replace", "write-changelog", successors=("release-notes",))))


def test_the_wizard_moves_at_once(snap, demo):
    steps = ("p", "type:verify", "enter", "down", "left", "left", "down", "type:kit/skills", "up", "up", "up")
    assert snap(make_app(demo, "plan"), *steps, "right")


def test_a_replaced_text(snap, demo):
    assert snap(planned(demo, Proposal("replace-text", "Grep", successors=("Search",))))


def test_one_key_settles_a_line_or_a_group_but_rewrites_none_unread(tmp_path):
    def decided():
        return {
            (one.file, one.line): one.action for one in status("p", stack=tmp_path).occurrences if one.decided
        }

    async def flow(driver):
        first = next(one for one in status("p", stack=tmp_path).occurrences if one.group == 1)
        await driver.play("c", "down", "y")
        assert decided() == {(first.file, first.line): "rewrite"}
        await driver.play("u", "end", "y")
        assert "Read its lines first" in driver.text and decided() == {}
        await driver.play("home", "x")
        group = [one for one in status("p", stack=tmp_path).occurrences if one.group == 1]
        assert decided() == {(one.file, one.line): "leave" for one in group}
        await driver.play("escape")
        assert "VERIFY" in driver.text

    drive(about_django(tmp_path), flow)


def test_from_the_wizard_to_a_text_replaced_at_once(demo):
    steps = (
        "p",
        "down",
        "left",
        "up",
        "type:Grep",
        "down",
        "down",
        "type:Search",
        "down",
        "down",
        "down",
        "right",
    )
    shown = after(make_app(demo, "plan"), *steps, "enter", "enter", "enter", "type:Dara", "enter", "enter")
    assert "Finished: 1 session" in shown and "Grep" not in str(picture(demo))


def test_copies_are_one_change_and_wide_letters_wrap_under_their_sign(snap, tmp_path):
    body = "長い文章がここにあります。`fact-check` スキルを使ってから、結果をまとめて報告してください。"
    for host in (".claude", ".agents"):
        write(
            tmp_path,
            {skill_at("fact-check", host): asset("fact-check"), skill_at("lead", host): asset("lead", body)},
        )
    assert snap(planned(tmp_path, rename("fact-check", "proof-read")), "down")
