import sys
import threading

import pytest

from tests.engine.stack.health.builders import skill, write
from tests.tui.driver import after, drive, make_app
from trimtab.api.inputs.corrections import load_corrections


def find(name):
    return "/", f"type:{name}", "enter"


def tiers(driver):
    return {asset.name: asset.tier for asset in driver.state.stack.assets}


@pytest.mark.parametrize(
    ("steps", "size"),
    [
        pytest.param(["down"], (80, 24), id="list"),
        pytest.param(["down", "enter", "down"], (160, 48), id="wide"),
        pytest.param([*find("incident"), "enter", "right", "end"], (80, 24), id="walk"),
        pytest.param(["f", "down"], (80, 24), id="settle"),
        pytest.param(["down", "i", "right", "down", "right"], (80, 24), id="impact"),
        pytest.param(["down", "w"], (80, 24), id="why"),
        pytest.param(["down", "enter", "x", "enter"], (80, 24), id="reject"),
        pytest.param(["a"], (80, 24), id="add"),
        pytest.param(["!"], (80, 24), id="doubt"),
        pytest.param(["X"], (80, 24), id="exclude"),
        pytest.param(["f", "x", "y", "C"], (80, 24), id="corrections"),
        pytest.param(["o"], (80, 24), id="coverage"),
    ],
)
def test_look(snap, demo, steps, size):
    assert snap(make_app(demo, "stack"), *steps, size=size)


def test_look_without_assets(snap, tmp_path):
    assert snap(make_app(tmp_path, "stack"))


def test_the_impact_follows_the_magnitude_the_direction_and_the_source(demo):
    async def flow(driver):
        await driver.press("down", "m")
        assert "5 × 0.9 structural × 1.0 neutral = 4.5" in driver.text
        await driver.press("v", "v", "v")
        assert "= 4.5  ! vendor-aligned needs a source" in driver.text
        await driver.play("i", "up", "type:the guide", "enter")
        assert "5 × 0.9 structural × 0.7 vendor-aligned = 3.15" in driver.text
        assert "DECOMPOSE" in driver.text

    drive(make_app(demo, "stack"), flow)


def test_enter_walks_and_escape_walks_back_to_the_same_neighbour(demo):
    async def flow(driver):
        await driver.press("down", "enter", "down", "down", "enter")
        assert "Assets › verify › plan" in driver.text
        await driver.press("escape")
        assert "plan → verify  .claude/agents/plan.md:14" in driver.text
        assert "4 more through its dependents" in driver.text
        await driver.play("escape", *find("cycle"))
        assert "2 of 23 assets" in driver.text
        await driver.press("enter")
        assert "db-migration → rollback → db-migration" in driver.text
        await driver.play("escape", *find("zzz"), "enter", "m", "w")
        assert "No asset passes the filter" in driver.text
        await driver.press("escape", "s", "home")
        assert driver.app.view.subject == "asset api-contracts"

    drive(make_app(demo, "stack"), flow)


def test_references_are_settled_one_after_another_even_when_typing_ahead(demo):
    async def flow(driver):
        await driver.press("f")
        assert driver.app.view.finding.key == "dangling:logs-search"
        await driver.press("y")
        assert "Only a possible reference can be confirmed" in driver.text
        await driver.type("xxx")
        assert "Nothing is left to settle" in driver.text
        assert (tiers(driver)["rollback"], driver.state.stack.dangling) == ("T1", ())
        await driver.press("u", "y")
        [rollback] = [asset for asset in driver.state.stack.assets if asset.name == "rollback"]
        assert (len(rollback.dependents), rollback.raised) == (2, False)

    drive(make_app(demo, "stack"), flow)
    assert sorted(correction.action for correction in load_corrections(demo)) == [
        "confirm",
        "reject",
        "reject",
    ]


def test_each_correction_changes_the_scan(demo):
    async def flow(driver):
        await driver.play("down", "enter", "x", "enter")
        assert "needs a reason" in driver.text
        await driver.play("type:an old line", "enter")
        assert tiers(driver)["verify"] == "T2"
        await driver.play("a", "type:ship", "enter", "enter")
        assert tiers(driver)["verify"] == "T3"
        await driver.play("!", "enter")
        assert tiers(driver)["verify"] == "T4"
        await driver.play("!", "y")
        assert tiers(driver)["verify"] == "T3"
        await driver.play("X", "enter")
        assert "verify" not in tiers(driver)
        assert "22 assets" in driver.text

    drive(make_app(demo, "stack"), flow)


def test_the_editor_opens_at_the_line_and_the_stack_is_scanned_again(demo, tmp_path, monkeypatch):
    editor = tmp_path / "editor.py"
    editor.write_text(
        "import sys, pathlib\n"
        "at, file = int(sys.argv[1]) - 1, pathlib.Path(sys.argv[2])\n"
        "lines = file.read_text().splitlines(True)\n"
        "lines[at] = lines[at].replace('logs-search', 'log-search')\n"
        "file.write_text(''.join(lines))\n"
    )
    monkeypatch.setenv("EDITOR", f"{sys.executable} {editor}")
    text = after(make_app(demo, "stack"), "f", "e")
    assert "dangling" not in text
    assert "1 of 2" in text


def test_a_long_scan_shows_its_count_and_can_be_cancelled(demo, monkeypatch):
    from trimtab.api import scan

    def endless(*args, progress, **options):
        while True:
            progress(7, 2000)
            threading.Event().wait(0.01)

    async def flow(driver):
        with monkeypatch.context() as patch:
            patch.setattr(scan, "scan", endless)
            driver.app.shared_scan.rescan()
            await driver.until(lambda: "7/2,000" in driver.text)
            assert "scanning 7/2,000" in driver.text
            await driver.press("escape")
        assert "The scan was cancelled" in driver.text
        await driver.press("r", "down")
        assert driver.app.view.subject == "asset verify"

    drive(make_app(demo, "stack"), flow)


def test_odd_names_stay_text_and_a_tiny_pane_survives(tmp_path):
    files = skill("hub", "'[/b] \x1b[31m Use when x.'") | {
        ".claude/agents/a.md": '---\nname: "[red]a[/]"\n---\nUse the `hub` skill \x1b[2J[/].\n'
    }
    write(tmp_path, files)
    text = after(make_app(tmp_path, "stack"), "enter")
    assert "[red]a[/] → hub" in text
    assert "\x1b" not in text
    assert "Assets" in after(make_app(tmp_path, "stack"), "f", "escape", "enter", "enter", size=(20, 5))
