"""What holds on every screen: its panels, and words before symbols."""

import re

import pytest
from textual import events
from textual.widget import Widget

from tests.tui.driver import after, drive, make_app
from trimtab.app_model.preferences import Preferences
from trimtab_tui.screens import TABS
from trimtab_tui.widgets.panel import Panel

# Each symbol or id, and the words of which one must come before it.
WORDS_FOR = {
    "τ": "agreement|ranks (barely move|shift)|variance",
    "ρ": "correlation",
    "λmax": "eigenvalue",
    r"\bCR\b": "inconsistency",
    r"\(hold\)|[Uu]nder hold|rescale-all": "room|divided by their sum|other way",
    r"\brr\b": "risk",
    r"\bT\d\b": "dependent|used by|tier",
}
# Keys that lead on from each screen's first look. The screen is read after each of them.
WALKS = {
    "stability": "v v v enter escape v enter escape left",
    "compare": "down down enter s w escape escape",
    "studies": "down right right right down e escape right right",
    "stack": "w escape enter",
    "plan": "w",
    "changes": "w escape down",
    "health": "right right",
}


def unexplained(text):
    """The lines in which a symbol first comes with no words before it."""
    for symbol, words in WORDS_FOR.items():
        for line in text.splitlines():
            if found := re.search(symbol, line):
                before = text[: text.index(line) + found.start()].splitlines()[-2:]
                if not re.search(words, " ".join(before), re.IGNORECASE):
                    yield line
                break


def test_a_symbol_on_its_own_is_noticed():
    assert list(unexplained("✓ STABLE τ ≥ 0.91\nT3 verify\nthe inconsistency (CR) is low")) == [
        "✓ STABLE τ ≥ 0.91",
        "T3 verify",
    ]


@pytest.mark.parametrize("screen", [*TABS, "review"])
def test_words_come_before_symbols_and_panels_say_where_you_are(demo, screen):
    async def flow(driver):
        lines, app = driver.text.splitlines(), driver.app
        panels = [panel.region for panel in app.view.query(Panel) if panel.region]
        assert panels and driver.text.count("┏") == 1
        for x, y, width, height in panels:
            assert re.match(r"[┏╭]. +\[?[\w.]", lines[y][x:])
            assert re.search(
                r"\d (of [\d,]+|lines?( below)?|neighbours?) .[┛╯]$", lines[y + height - 1][x : x + width]
            )
        assert not list(unexplained(driver.text))

        before = driver.text
        await driver.press("z")
        enlarged = driver.text.splitlines()
        assert (enlarged[1][::79], enlarged[22][::79]) == ("┏┓", "┗┛") and "╭─ " not in driver.text
        await driver.press("escape")
        assert driver.text == before

        for key in WALKS.get(screen, "").split():
            await driver.press(key)
            dialog = app.dialog.query_one(".box").region if app.dialog else app.screen.region
            shown = [
                line[dialog.x : dialog.right] for line in driver.text.splitlines()[dialog.y : dialog.bottom]
            ]
            assert not list(unexplained("\n".join(shown))), key

    drive(make_app(demo, screen), flow)


def test_the_focus_shows_in_ascii_and_tab_keeps_a_panel_enlarged(demo):
    async def flow(driver):
        assert "+= Gaps ==" in driver.text and "+- Split the repo map --" in driver.text
        await driver.press("down", "down")
        assert " 3 of 10 " in driver.text
        await driver.press("z", "tab")
        assert driver.text.splitlines()[1].startswith("+= Cite logs in postmortems ==")

    drive(make_app(demo, preferences=Preferences(ascii=True)), flow)


def test_five_criteria_and_their_names_fit_at_120_columns(tmp_path):
    criteria = "Customer value,Revenue impact,Strategic fit,Risk reduction,Time criticality"
    name = "Single sign-on for our enterprise customers"
    (tmp_path / "five.csv").write_text(f"Gap,{criteria}\n{name},5,4,3,2,1\nDark mode,2,2,1,4,5\n")
    matrix = after(make_app(tmp_path / "five.csv"), size=(120, 36)).partition("┏")[2].partition("┗")[0]
    assert all(word in matrix for word in (name, *re.split("[, ]", criteria))) and "…" not in matrix


def test_the_stack_screen_cuts_no_name_at_120_columns(demo):
    text = after(make_app(demo, "stack"), size=(120, 36))
    assert "▸ repo-map " in text and "pull-request-template " in text and not re.search(r"\w…", text)


@pytest.mark.parametrize("screen", ["gaps", "changes"])
def test_a_move_is_painted_in_one_frame(demo, screen):
    async def flow(driver):
        shown = driver.app.screen
        await driver.app.on_event(events.Key("j", "j"))
        # All that the key changed is with the screen, and none still waits in a widget's own queue.
        return [w for w in shown.walk_children(Widget) if w._repaint_required or getattr(w, "_due", False)]

    assert drive(make_app(demo, screen), flow) == []


def test_a_wide_stability_screen_explains_the_row_under_the_cursor(demo):
    text = after(make_app(demo, "stability"), "down", size=(120, 36))
    assert "╭─ Evals for routing" in text and "Its total is 4.00" in text
    assert "Its total is" not in after(make_app(demo, "stability"), "down")


def test_help_that_wraps_stays_out_of_the_column_of_keys(demo):
    text = after(make_app(demo, "stack"), "?")
    assert re.search(r"│ {12,}dangling ", text) and not re.search(r"│ {1,4}dangling ", text)


def test_choices_are_shown_in_words(demo):
    text = after(make_app(demo, "stability"), "o")
    assert "● the others make room" in text and not re.search("hold|rescale-all|minmax", text)
    text = after(make_app(demo, "studies"), "a", "t")
    assert "● risk ratio" in text and not re.search(r"\brr\b", text)


def test_the_brackets_pass_through_every_tab(demo):
    async def flow(driver):
        seen = []
        for _ in TABS:
            seen.append(driver.app.current)
            await driver.press("]")
        return seen

    assert {"gaps", "changes", "pick", "rules"} < set(drive(make_app(demo), flow)) == set(TABS)


def test_a_total_and_a_weight_are_rounded_the_same_on_every_screen(tmp_path):
    # 0.125 × 5 + 0.875 × 3.001 = 3.250875, which two decimals do not tell from the next gap's 3.25.
    (tmp_path / "t.csv").write_text("gap,a,b\nweight,.125,.875\nx,5,3.001\ny,5,3.0\nz,1,1.0\n")

    async def flow(driver):
        for keys in ((), ("]",), ("]",)):
            await driver.press(*keys)
            assert "3.251" in driver.text and "1.000" in driver.text
        await driver.press("v")
        assert "0.125" in driver.text

    drive(make_app(tmp_path / "t.csv"), flow, size=(120, 36))
