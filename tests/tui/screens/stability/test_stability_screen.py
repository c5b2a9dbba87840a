"""The Stability screen."""

import pytest

from tests.tui.driver import after, drive, make_app

TIED = "gap,value,ease\nweight,.5,.5\nSearch,5,3\nExport,3,5\nIcons,2,2\nThemes,1,2\n"


@pytest.fixture
def table(tmp_path):
    def opened(text, **options):
        (tmp_path / "backlog.csv").write_text(text, encoding="utf-8")
        return make_app(tmp_path / "backlog.csv", "stability", **options)

    return opened


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("steps", "size"),
    [
        ((), (80, 24)),
        (("H",), (80, 24)),
        (("H",), (120, 36)),
        (("v",), (80, 24)),
        (("V", "V"), (80, 24)),
        (("enter",), (80, 24)),
        (("v", "enter"), (80, 24)),
        (("v", "v", "v", "enter"), (80, 24)),
        (("V", "enter"), (80, 24)),
    ],
    ids=[
        "answer",
        "what-if",
        "wide",
        "first-place",
        "scenarios",
        "why-gap",
        "why-flip",
        "why-scenario",
        "why-verdict",
    ],
)
def test_looks(snap, demo, steps, size):
    assert snap(make_app(demo, "stability"), *steps, size=size)


def test_looks_with_a_tie(snap, table):
    assert snap(table(TIED))


def test_looks_empty(snap, tmp_path):
    assert snap(make_app(tmp_path, "stability"))


def test_looks_with_weights_that_miss_1(snap, table):
    assert snap(table(TIED.replace(".5,.5", ".5,.4")))


def test_a_what_if_changes_nothing_until_it_is_kept(demo):
    async def flow(driver):
        def weights():
            return [criterion.weight for criterion in driver.state.board.criteria]

        assert "takes over once importance falls below 0.333" in words(driver.text)
        await driver.press(*["left"] * 6)
        assert "were 0.34?" in driver.text and '"Split the repo map" stays first' in driver.text
        await driver.press("left")
        assert '"Evals for routing" takes first place' in driver.text
        await driver.press("escape")
        assert ("What if" in driver.text, weights()) == (False, [0.4, 0.2, 0.2, 0.2])

        await driver.press("v", "down", "L", "L", "w")
        assert weights() == pytest.approx([0.3, 0.4, 0.15, 0.15])
        assert '"Evals for routing" leads' in words(driver.text)
        await driver.press("u")
        assert '"Split the repo map" leads' in words(driver.text)

    drive(make_app(demo, "stability"), flow)


def test_one_key_leads_from_a_tie_to_a_judgment_and_its_tie_break_is_shown(table):
    async def flow(driver):
        assert "Press c to break the tie" in driver.text
        await driver.press("c")
        assert "Which is better on value?" in driver.text
        await driver.press("a", "3", "enter", "b", "9", "enter", "enter")
        return driver.text

    text = drive(table(TIED), flow)
    assert "Judged by Ada: Export over Search (moderate)." in text
    assert "break the tie" not in text


def test_the_size_of_the_pick_is_set_here(demo):
    assert "The top 2 is safe" in after(make_app(demo, "stability"), "o", "tab", "2", "enter")


def test_a_click_on_the_chart_tries_that_weight(demo):
    async def flow(driver):
        await driver.press("V")
        axis = next(line for line in driver.text.splitlines() if "0.8" in line and "0.9" in line)
        await driver.pilot.click(offset=(axis.index("0.9"), 12))
        await driver.settle()
        return driver.text

    assert "What if importance were 0.90?" in drive(make_app(demo, "stability"), flow, size=(160, 48))


def test_following_read_only_can_try_weights_but_not_keep_them(demo):
    app = make_app(demo, "stability", read_only=True)
    assert "What if importance were 0.41?" in after(app, "right", "w")
    assert app.open_folder.state.board.criteria[0].weight == 0.4


def test_an_empty_screen_leads_to_the_gaps(tmp_path):
    app = make_app(tmp_path, "stability")
    assert "no ranking to test" not in after(app, "right", "c", "down", "enter")


@pytest.mark.parametrize("size", [(80, 24), (20, 5)])
def test_odd_names_an_unscored_gap_and_a_zero_weight(table, size):
    app = table("gap,Cost [usd],a[/]b,影響\nweight,.6,.4,0\n[b]日本語,1,5,2\nx\x1b[31m,5,1,2\nopen,3,,5\n")

    async def flow(driver):
        first = driver.text
        for _ in range(7):
            await driver.press("v", "down", "enter", "escape", "L", "down")
        return first

    text = drive(app, flow, size)
    assert "STABLE" in text and "\x1b" not in text
    assert size[0] < 80 or all(part in text for part in ("[b]日本語", "1 gap not ranked"))
