"""The Pick screen, and its decision in the minutes and the report."""

import threading

import pytest
from msgspec.structs import replace

import trimtab
from tests.limits import HANG_SECONDS
from tests.tui.driver import TODAY, after, drive, make_app
from trimtab.api.inputs.demo import copy_demo
from trimtab.app_model.minutes import minutes_of
from trimtab.ranking.pick import solver
from trimtab.review.records import Review
from trimtab.storage.reviews import REMARKS, REVIEWS

SIZED = "gap,a,b,Days\nweight,0.5,0.5,\nAlpha,5,5,8\nBeta,4,4,5\nGamma,3,4,5\nDelta,1,1,2\n"
UNSIZED = "gap,a,b\nAlpha,5,5\nBeta,4,4\nGamma,3,4\nDelta,1,1\n"


@pytest.fixture
def opened(tmp_path):
    def call(text=SIZED, **options):
        (tmp_path / "plan.csv").write_text(text, encoding="utf-8")
        app = make_app(tmp_path / "plan.csv", "pick", **options)
        app.open_folder.set(named_person="Ana")
        return app

    return call


def picked(text):
    return [line.split()[line.split().index("pick") + 1] for line in text.splitlines() if "✓ pick" in line]


@pytest.mark.parametrize(
    ("steps", "size"),
    [
        pytest.param((), (80, 24), id="narrow"),
        pytest.param(("v",), (120, 36), id="curve"),
        pytest.param(("enter",), (80, 24), id="why"),
        pytest.param(("v", "v", "tab", "z"), (80, 24), id="enlarged"),
        pytest.param(("H", "H", "H"), (80, 24), id="refused"),
    ],
)
def test_the_demo(snap, tmp_path, steps, size):
    assert snap(make_app(copy_demo(tmp_path), "pick"), *steps, size=size)


def test_it_starts_with_half_of_the_sizes_and_writes_nothing(opened, tmp_path):
    text = after(opened())
    assert picked(text) == ["Beta", "Gamma"]
    assert "This budget is only a start" in text
    assert not (tmp_path / ".trimtab").exists()


def test_arrows_change_the_budget_and_the_set_follows(opened):
    app = opened()
    assert picked(after(app, "right", "right", "right", "right", "left")) == ["Alpha", "Beta"]
    assert app.open_folder.state.board.budgets == {"Days": 13}


def test_a_follower_cannot_change_the_budget(opened):
    app = opened(read_only=True)
    assert picked(after(app, "right", "right", "right")) == ["Beta", "Gamma"]


@pytest.mark.parametrize(
    ("steps", "gaps"),
    [
        (("m",), ["Alpha", "Delta"]),
        (("m", "m"), ["Beta", "Gamma"]),
        (("down", "x"), ["Alpha", "Delta"]),
        (("down", "x", "u"), ["Beta", "Gamma"]),
        (("down", "e", "type:\tdelta\n"), ["Alpha", "Delta"]),
        (("down", "e", "type:\t\tui\n", "down", "e", "type:\t\tUI\n"), ["Alpha", "Delta"]),
        (("e", "type:4\n"), ["Alpha", "Beta"]),
        (("$", "type:2w\t\t\t1\n"), ["Alpha"]),
        (("$", "type:20\t\t\t1\n", "B", "right"), ["Alpha", "Beta"]),
        (("/", "type:gam\n"), ["Gamma"]),
    ],
)
def test_keys_set_the_conditions(opened, steps, gaps):
    assert picked(after(opened(), "right", "left", *steps)) == gaps


def test_musts_that_do_not_fit_are_refused(opened):
    assert "cost 13 of 10 days" in after(opened(), "m", "down", "m")


def test_enter_says_what_a_gap_would_push_out(opened):
    assert "Taking Alpha would push out Beta and Gamma" in after(opened(), "enter")


def test_a_board_without_sizes_is_offered_a_column(opened):
    text = after(opened(UNSIZED))
    assert "add a column of them: A" in text
    assert picked(text) == ["Alpha", "Beta", "Gamma"]
    text = after(opened(UNSIZED), "A", "enter", "type:2w\t5\t5\n")
    assert picked(text) == ["Beta", "Gamma"]
    assert "has no Days" in text


def test_needs_from_outside_the_board_are_refused_until_they_count_as_met(opened):
    table = "gap,a,b,Days,needs\nAlpha,5,5,2,Legal\nBeta,1,1,2,\n"
    assert "count such needs as met with D" in " ".join(after(opened(table)).split())
    assert picked(after(opened(table), "D")) == ["Alpha"]


def test_an_empty_board_says_what_to_do(tmp_path):
    assert "Add and score some gaps first" in after(make_app(tmp_path, "pick"))


def test_a_large_board_shows_the_set_and_then_its_core(opened):
    rows = "".join(f"G{n},{n % 5 + 1},{n % 3 + 1},{n % 7 + 1}\n" for n in range(24))
    text = after(opened(f"gap,a,b,Days\nweight,0.5,0.5,\n{rows}"), "v", size=(120, 36))
    assert "whatever happens" in text
    assert "↑ 45 days" in text


def test_keys_are_answered_while_the_solver_works(opened, monkeypatch):
    began, may_end, milp = threading.Event(), threading.Event(), solver.milp

    def slow(*args, **options):
        began.set()
        may_end.wait(HANG_SECONDS)
        return milp(*args, **options)

    async def flow(driver):
        monkeypatch.setattr(solver, "milp", slow)
        driver.send("right")
        await driver.until(began.is_set)
        for key in ("down", "right", "right"):
            driver.send(key)
        await driver.until(lambda: "2 of 4" in driver.text and driver.state.board.budgets == {"Days": 13})
        may_end.set()
        await driver.settle()
        return driver.text

    assert picked(drive(opened(), flow)) == ["Alpha", "Beta"]


def test_pick_these_goes_into_the_minutes_and_the_report(opened, tmp_path):
    app = opened()
    after(app, "p", "enter", "p", "type:Bo\tChen\n")
    folder = app.open_folder
    (remark,) = folder.state.all(REMARKS).values()
    said = "Do Beta (Bo) and Gamma (Chen). That takes 10 of 10 days, and is worth 7.50."
    assert (remark.kind, remark.text, remark.owner, remark.by) == ("decision", said, "Bo and Chen", "Ana")
    folder.edit("review", REVIEWS.put("today", Review(board=folder.state.board_name, date=TODAY)))
    assert minutes_of(folder.state, "today").decisions == (remark,)
    folder.edit("review", REVIEWS.put("today", replace(folder.state.get(REVIEWS, "today"), board="other")))
    assert minutes_of(folder.state, "today").decisions == ()
    folder.sync()
    trimtab.report(tmp_path / ".trimtab/boards/plan.csv.toml", output=tmp_path / "report.md")
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "The best set has 2 gaps" in report
    assert "Gamma (Chen)" in report


def test_a_size_can_be_typed_as_a_range_and_stays_one(opened):
    text = after(
        opened(SIZED.replace("Delta,1,1,2\n", "") + '# trimtab: {"budgets": {"Days": 8}}\n'),
        "e",
        "type:6-10\n",
        "e",
        "enter",
    )
    assert "6-10" in text
    assert picked(text) == ["Alpha"]
    assert "would not fit: it takes 10 of 8 days" in text
