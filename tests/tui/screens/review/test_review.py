"""A whole review on the demo, and the ways in and out of one."""

import shutil

import pytest

from tests.tui.driver import after, drive, make_app
from trimtab.api.status import status
from trimtab.app_model.minutes import minutes
from trimtab.app_model.open_path import open_path
from trimtab.app_model.review_steps import Meeting, under_way

STEPS = {
    "people": ("a", "type:Ana, Bo, Chen\n"),
    "score": ("space", "f", "4"),
    "weights": ("space", "type:4 2 2 2 3 3 2 2 6 1 1 2 "),
    "shortlist": ("space", "N", "type:Evals first\tBo\t2w\n"),
    "plans": ("space", "type:/clear name\n", "p", "P", "type:Chen\n", "enter"),
    "changes": ("space",),
    "minutes": (">",),
}
TWELVE_GAPS = "review.first_board.gaps = 2\n"
HEADER = "gap,importance,feasibility,novelty,impact\n"


@pytest.fixture
def review(demo):
    (demo / ".trimtab/rules.toml").write_text(TWELVE_GAPS)
    shutil.rmtree(demo / ".trimtab/plans")
    return make_app(demo, "review")


def up_to(step):
    names = list(STEPS)
    return [key for name in names[: names.index(step) + 1] for key in STEPS[name]]


def shows(*texts):
    def check(driver):
        assert all(text in driver.text for text in texts), driver.text

    return check


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_whole_review(review, demo):
    after(review, *up_to("minutes"), "q")
    taken = minutes(demo)
    assert taken.finished and taken.people == ("Ana", "Bo", "Chen") and len(taken.board.gaps) == 12
    assert list(taken.weights.values()) == pytest.approx([1.3 / 3, 0.6 / 3, 0.5 / 3, 0.6 / 3])
    assert [(decision.text, decision.owner, str(decision.due)) for decision in taken.decisions] == [
        ("Evals first", "Bo", "2026-03-16")
    ]
    assert [approval.by for approval in taken.approvals] == ["Chen"]
    plan = status("rename-verify", stack=demo)
    assert (plan.next_session, plan.approved_by, plan.gaps) == (2, "Chen", ("rename-verify",))
    for text in (review.parting_words, (demo / ".trimtab/reviews/2026-03-02.md").read_text()):
        assert "Present: Ana, Bo and Chen." in text and "1 of 5" in text


@pytest.mark.parametrize("step", STEPS)
def test_looks_at_each_step(snap, review, step):
    assert snap(review, *up_to(step))


def test_looks_before_it_begins(snap, review):
    assert snap(review)


def test_looking_writes_and_prints_nothing(review, demo):
    before = files_in(demo)
    after(review, "b", shows("This is the first step"), "q")
    assert files_in(demo) == before and not review.parting_words


def test_an_interrupted_review_resumes_and_a_finished_one_can_be_reopened(review, demo):
    after(review, *STEPS["people"], "space", "space", "type:4\n3\n", "q")
    assert "To go on: trimtab --screen review" in review.parting_words
    resumed = ("M", shows("[WEIGHTS]", "abstains so far"), "b", shows("[SCORE]", "Split the repo map"))
    ended = ("type:    > ", shows("The review is finished"), "M", shows("The last review was on 2026-03-02"))
    text = after(make_app(demo), shows("A review is under way"), *resumed, *ended, "b")
    assert "[MINUTES]" in text and not minutes(demo).finished


def test_a_follower_keeps_up_with_the_steps_and_the_plan_and_writes_nothing(demo, cli):
    driver_folder = open_path(demo)

    async def flow(follower):
        async def arrives(*texts):
            follower.app.open_folder.sync()
            await follower.play(shows(*texts))

        for expected in ("[SCORE]", "[WEIGHTS]", "[SHORTLIST]", "[PLANS]"):
            driver_folder.edit("go on", *Meeting(driver_folder.state, under_way(driver_folder.state)).go_on())
            driver_folder.sync()
            await arrives(expected, "following")
        cli("plan", "--gap", "split-map", "--save", "mine", "--stack", demo)
        await arrives("MARK repo-map")
        before = files_in(demo)
        await follower.play("space", shows("only follows along"), "n", "b", "q")
        return before

    app = make_app(demo, read_only=True)
    assert drive(app, flow) == files_in(demo) and "# Review of" in app.parting_words


def test_bad_points_stay_in_their_cell_and_a_chosen_row_is_kept(review, demo):
    typed = ("type:4x\n", shows("4x is not a number", "[4x"), "backspace", "enter", "paste:2, 2, 0")
    after(
        review,
        "space",
        "space",
        "1",
        shows("Points go in a person's row"),
        "a",
        "type:Ana\n",
        *typed,
        *("enter", shows("Ana: 0 of 8 points = 0.00"), "escape"),
        "G",
        "w",
        "space",
    )
    assert (
        minutes(demo).people_weights["Ana"]["importance"] == 0.5
        and minutes(demo).weights["importance"] == 0.4
    )


@pytest.fixture
def tables(demo):
    (demo / "Ana.csv").write_text(f"{HEADER}split-map,5,2,4,5\nrouting-evals,1,5,5,4\ncite-logs,3,5,3,4\n")
    (demo / "Bo.csv").write_text(f"{HEADER}split-map,4,2,4,3\nrouting-evals,4,5,5,4\ncite-logs,3,3,3,4\n")
    return "t", "type:*.csv\n", "space"


def test_disputed_cells_are_settled_one_key_each(review, demo, tables):
    after(
        review,
        *tables,
        shows("Ana 1, Bo 4"),
        "9",
        shows("outside the scale"),
        "2",
        "enter",
        shows("1 to settle"),
    )
    scores = [gap.scores for gap in open_path(demo).state.board.gaps]
    assert (scores[1]["importance"], scores[0]["impact"]) == (2, 4)


def test_looks_with_disputed_cells(snap, review, tables):
    assert snap(review, *tables, "2")


def test_a_note_stays_with_its_gap_and_can_be_edited_and_deleted(demo):
    noted = (
        "n",
        "type:Ask [/]Dara\n",
        "E",
        "ctrl+u",
        "type:Renamed\n",
        shows("✎ Ask [/]Dara. (Ada, 2026-03-02)"),
    )
    edited = ("#", "enter", "e", "type: today\n", shows("Dara today."), "#", "enter", "d", "#")
    assert "There are no notes yet" in after(make_app(demo), *noted, *edited)


def test_the_report_key_takes_in_the_review(review, demo):
    after(review, *STEPS["people"], "R", "enter")
    (page,) = demo.glob("*.html")
    assert "Ana, Bo and Chen" in page.read_text()


def test_looks_with_a_decision_that_is_refused(snap, demo):
    assert snap(make_app(demo), "n", "type:Too big\n", "N", "type:Wait\tBo\tsoon\n")


def test_every_step_survives_an_empty_folder_in_a_tiny_pane(tmp_path):
    after(make_app(tmp_path, "review"), *["space"] * 6, size=(20, 5))
    assert minutes(tmp_path).finished
