import pytest

from tests.engine.stack.health.builders import call, log_line, skill, skills, write
from tests.tui.driver import TODAY, after, drive, make_app
from trimtab.api.align import ALIGNMENTS, PLANS, align

SIGNAL = ("a", "enter", "type:https://example.com/news")


@pytest.mark.parametrize(
    ("steps", "size"),
    [
        pytest.param([], (80, 24), id="findings"),
        pytest.param(["down", "down"], (160, 48), id="wide"),
        pytest.param(["right", "enter"], (80, 24), id="budget-explained"),
        pytest.param(["left", "down"], (80, 24), id="ecosystem"),
        pytest.param(["a"], (80, 24), id="trigger"),
        pytest.param(["a", "enter", "enter"], (80, 24), id="source-missing"),
        pytest.param([*SIGNAL, "enter"], (80, 24), id="concern"),
        pytest.param([*SIGNAL, "enter", "y", "space"], (80, 24), id="assets"),
        pytest.param([*SIGNAL, "enter", "y", "enter"], (80, 24), id="plan"),
        pytest.param([*SIGNAL, "enter", "y", "enter", "enter"], (80, 24), id="record"),
        pytest.param([*SIGNAL, "enter", "n"], (80, 24), id="no-action"),
    ],
)
def test_look(snap, demo, steps, size):
    assert snap(make_app(demo, "health"), *steps, size=size)


def test_look_without_assets(snap, tmp_path):
    assert snap(make_app(tmp_path, "health"))


def test_look_over_budget(snap, tmp_path):
    write(tmp_path, skills(66) | skills(20, ".agents/skills"))
    assert snap(make_app(tmp_path, "health"), "right")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["narrow", "wide"])
def test_look_of_a_listing_that_is_over(snap, tmp_path, size):
    for at, name in enumerate(
        ["deploy", "review", "triage", "migrate", "profile", "audit", "release", "trace"]
    ):
        write(tmp_path, skill(name, f"Use when asked to {name}. ".ljust(700 + 110 * at, "x")))
    write(tmp_path, skill("ja", "差分をレビューする。") | {"CLAUDE.md": "Be brief.\n" * 90})
    assert snap(make_app(tmp_path, "health"), "right", size=size)


def test_one_key_makes_a_gap_or_a_plan_of_what_was_never_called(tmp_path):
    stack = write(tmp_path / "stack", skills(2))
    write(tmp_path, {"logs/p/s.jsonl": log_line(call("Skill", skill="job-0")), "empty/a.txt": ""})

    async def flow(driver):
        await driver.play("c", "type:../empty", "enter")
        assert "no logs" in driver.text and "Calls from" not in driver.text
        await driver.play("c", "type:../logs", "enter")
        assert "Calls from 2026-02-01 to 2026-02-01" in driver.text
        assert driver.app.view.finding.title == "job-1 was never called"
        await driver.press("p")
        assert driver.app.current == "plan" and "job-1" in driver.text and "remove" in driver.text.lower()

    async def gap_flow(driver):
        await driver.play("c", "type:../logs", "enter", "g")
        (gap,) = driver.state.board.gaps
        assert (gap.title, gap.changes[0].asset) == ("Retire job-1", ".claude/skills/job-1/SKILL.md")

    drive(make_app(stack, "health"), flow)
    drive(make_app(stack, "health"), gap_flow)


def test_the_wizard_leads_into_a_plan_and_going_back_loses_nothing(demo):
    async def flow(driver):
        await driver.play(*SIGNAL, "enter", "y", "a", "a", "space", "enter", "up", "type:-2")
        await driver.press(*["escape"] * 5)
        assert "Alignment, step" not in driver.text
        await driver.press("a", "enter", "enter", "y", "enter", "enter", "enter")
        assert driver.app.current == "plan"
        return driver.state

    state = drive(make_app(demo, "health"), flow)
    [change] = state.get(PLANS, "new-model-2").changes
    assert (change.name, change.direction, change.source) == (
        "review",
        "vendor-aligned",
        "https://example.com/news",
    )
    [event] = [alignment for alignment in state.all(ALIGNMENTS).values() if alignment.plan]
    assert (event.date, event.assets, event.plan) == (TODAY, (change.asset,), "new-model-2")


def test_an_open_signal_is_answered_from_its_finding_and_undone(demo):
    align("new-model", "the news", signal="A smaller model", stack=demo, today=TODAY)

    async def flow(driver):
        await driver.press("down")
        assert driver.app.view.finding.title == "Respond to: A smaller model"
        await driver.play("enter", "enter", "enter", "n", "enter")
        assert "needs a reason" in driver.text
        await driver.play("type:too weak", *["escape"] * 4)
        assert "Alignment, step" not in driver.text
        await driver.play("enter", "enter", "enter", "n", "enter")
        assert [alignment.no_action for alignment in driver.state.all(ALIGNMENTS).values()][1:] == [
            "too weak"
        ]
        assert "Respond to" not in driver.text
        await driver.press("u")
        assert "Respond to: A smaller model" in driver.text

    drive(make_app(demo, "health"), flow)


def test_a_finding_leads_to_its_asset_and_to_its_plan(demo):
    async def flow(driver):
        await driver.play("/", "type:overlap", "enter", "enter")
        assert "Assets › release-notes" in driver.text
        await driver.press("]", "]", "p")
        assert driver.app.current == "plan"
        assert "write-changelog" in driver.text

    drive(make_app(demo, "health"), flow)


def test_a_damaged_record_is_shown_and_a_follower_cannot_align(demo):
    (demo / ".trimtab/alignments/bad.toml").write_text("format = 1\ndate = [")
    text = after(make_app(demo, "health", read_only=True), "left", "down", "a")
    assert "bad cannot be read" in text
    assert "only follows along" in text


def test_a_name_that_dangles_twice_is_one_finding_in_two_places_and_a_click_opens_a_section(demo):
    with (demo / ".claude/agents/rca.md").open("a") as file:
        file.write("\nUse the `logs-search` skill.\n")

    async def flow(driver):
        assert "Dangling references · 1, in 2 places" in driver.text
        y, line = next(line for line in enumerate(driver.text.splitlines()) if "[Findings" in line[1])
        await driver.play(lambda _: driver.pilot.click(offset=(line.index("Budget"), y)))
        assert "[Budget]" in driver.text

    drive(make_app(demo, "health"), flow)


def test_the_wizard_can_replace_a_name_throughout(demo):
    async def flow(driver):
        await driver.play(*SIGNAL, "enter", "r", "type:Grep", "down", "type:Search", "enter", "enter")
        assert driver.app.current == "plan" and "Replace Grep → Search" in driver.text

    drive(make_app(demo, "health"), flow)


def test_what_is_minor_is_listed_last_and_can_become_a_gap(tmp_path):
    write(tmp_path, skill("long", "Use when ".ljust(300, "x")))

    async def flow(driver):
        assert "[Findings 1]" in driver.text and "Probably not worth an edit · 2" in driver.text
        await driver.play("down", "g")
        assert [gap.title for gap in driver.state.board.gaps] == ["Shorten long's description"]

    drive(make_app(tmp_path, "health"), flow)


def test_on_a_home_folder_the_app_scans_only_what_is_installed(tmp_path):
    write(tmp_path, skills(2) | skills(5, "work/app/.claude/skills") | {".claude/statsig/id": ""})

    async def flow(driver):
        assert len(driver.state.stack.assets) == 2 and "2 skills" in driver.text

    drive(make_app(tmp_path, "health"), flow)
