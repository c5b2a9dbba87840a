import pytest

from tests.tui.driver import after, make_app
from trimtab.app_model.open_path import open_path

PLAIN = """gap,importance,feasibility,novelty,impact
weight,0.4,0.2,0.2,0.2
gap_001,3,4,5,3
gap_002,5,5,1,1
gap_003,2,3,5,3
gap_004,2,3,4,1
gap_005,3,1,1,2
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "plain.csv").write_text(PLAIN)
    return tmp_path / "plain.csv"


def stored(path):
    return open_path(path).state.board


def names_in(text):
    return [word for word in text.partition("┏")[2].partition("┗")[0].split() if word.startswith("gap_")]


def test_the_worked_example_leads_with_its_verdict(table):
    text = after(make_app(table))
    assert "[ 3]" in text and "3.60" in text
    assert "stable (agreement τ 0.80)" in text and "the leader changes if importance rises 14%" in text
    assert "Total: 0.40 × 3 + 0.20 × 4 + 0.20 × 5 + 0.20 × 3 = 3.6" in text
    assert "saved" not in text and not (table.parent / ".trimtab").exists()


def test_digits_score_and_advance_and_rows_hold_until_sorted(table):
    def held(driver):
        assert names_in(driver.text)[0] == "gap_001" and "saved" in driver.text
        assert list(stored(table).gaps[0].scores.values()) == [1, 1, 1, 1]

    text = after(make_app(table), "type:11114", held, "s")
    assert names_in(text) == ["gap_002", "gap_003", "gap_004", "gap_005", "gap_001"]
    assert stored(table).gaps[1].scores["importance"] == 4


def test_an_empty_folder_leads_to_a_first_board_even_when_typed_ahead(tmp_path):
    text = after(make_app(tmp_path), "type:aFix the docs\n5432aShip it\n1234")
    assert "3.80" in text and "2.20" in text and "stable" in text
    assert [gap.id for gap in stored(tmp_path).gaps] == ["fix-the-docs", "ship-it"]


def test_pasted_lines_become_gaps_that_wait_unranked(table):
    text = after(make_app(table), "paste:- Cost [usd]\n- a[/]b \x1b[31m\n", "down")
    assert "Cost [usd]" in text and "a[/]b" in text and "\x1b" not in text
    assert "2 gaps are unranked" in text and "stable" in text


def test_undo_and_redo(table):
    def undone(driver):
        assert "Undone: delete gap_001" in driver.text and len(stored(table).gaps) == 5

    after(make_app(table), "5", "d", "u", undone, "U")
    assert len(stored(table).gaps) == 4


def test_a_weight_leaves_the_others_and_a_bad_one_stays_in_its_cell(table):
    def refused(driver):
        assert "0.6x is not a number" in driver.text and "[0.6x" in driver.text

    after(make_app(table), "w", "l", "type:0.6x\n", refused, "backspace", "enter", "+", "-")
    assert [c.weight for c in stored(table).criteria] == pytest.approx([0.4, 0.6, 0.2, 0.2])


def test_a_scale_with_more_digits_takes_enter_and_a_declared_scale_holds(demo):
    def refused(driver):
        assert "7 is outside this scale, 1 to 5" in driver.text

    after(make_app(demo), "7", refused, "type:AWeeks\t10%\t", "right", "type:\t0-100\n42\n7\n")
    board = stored(demo)
    assert (board.criteria[-1].cost, board.criteria[-1].weight, board.gaps[0].scores["Weeks"]) == (
        True,
        0.1,
        42,
    )
    assert board.gaps[1].scores["Weeks"] == 7


def test_a_stray_escape_loses_nothing(table):
    after(make_app(table), "type:=2.5", "escape", "enter", "e", "type:Small change", "escape", "enter")
    gap = stored(table).gaps[0]
    assert (gap.scores["importance"], gap.rationales) == (2.5, {"feasibility": "Small change"})


def test_a_filter_narrows_and_escape_clears_it(table):
    def narrowed(driver):
        assert names_in(driver.text) == ["gap_004"] and "1 of 5 gaps match" in driver.text

    text = after(make_app(table), "type:/004\n", narrowed, "5", "escape")
    assert len(names_in(text)) == 5 and stored(table).gaps[3].scores["importance"] == 5


def test_a_table_with_faults_opens_with_them_marked_and_can_be_mended(table):
    table.write_text(PLAIN.replace("2,3,4,1", "2,3,4o,1").replace("0.2\n", "0.1\n"))

    def marked(driver):
        assert (
            "4o?" in driver.text
            and "line 6" in driver.text
            and "0.90 0.10 short" in " ".join(driver.text.split())
        )

    text = after(make_app(table), "G", "l", "l", marked, "4", "w", "%")
    assert "1.00" in text and "4o?" not in text and "(agreement τ " in text


def test_a_doubtful_reading_opens_its_preview_and_is_still_said_afterwards(table):
    table.write_text("gap,a,b,total\nx,1,2,9\ny,3,1,2\nz,2,2,7\n")

    def previewed(driver):
        assert driver.app.dialog

    assert "Reading this table took a guess" in after(make_app(table), previewed, "escape")


def test_a_wide_board_scrolls_sideways_and_keeps_names_and_totals(tmp_path):
    columns = [f"criterion_{number}" for number in range(12)]
    rows = [
        f"gap_{row}," + ",".join(str(1 + (row + column) % 5) for column in range(12)) for row in range(40)
    ]
    (tmp_path / "wide.csv").write_text("\n".join([",".join(["gap", *columns]), *rows]))
    text = after(make_app(tmp_path / "wide.csv"), "type:" + "l" * 11 + "G")
    heading = next(line for line in text.splitlines() if "total" in line and "Gap" in line)
    assert heading.split()[-3] == "11" and "0" not in heading.split() and "more to the left" in text
    assert len(names_in(text)) > 8


def test_a_click_moves_the_cursor_and_a_second_explains(table):
    async def click(driver):
        y, heading = next(line for line in enumerate(driver.text.splitlines()) if "novelty" in line[1])
        await driver.pilot.click(offset=(heading.index("novelty") + 5, y + 3))

    assert "novelty is 1, on a scale of 1 to 5" in after(make_app(table), click, click)


def test_another_board_and_export(demo):
    after(make_app(demo), "x", "ctrl+u", "type:out.md\n", "B", "down", "enter", "type:Next year\naOne\n")
    assert "Split the repo map" in (demo / "out.md").read_text()
    assert [gap.id for gap in stored(demo / ".trimtab/boards/next-year.toml").gaps] == ["one"]
    assert len(stored(demo).gaps) == 10


@pytest.mark.parametrize(
    ("steps", "size"),
    [
        ((), (80, 24)),
        ((), (120, 36)),
        (("enter",), (80, 24)),
        (("E",), (80, 24)),
        (("e",), (80, 24)),
        (("w", "e"), (80, 24)),
        (("o",), (80, 24)),
        (("type:/review",), (80, 24)),
        (("B",), (80, 24)),
    ],
    ids=[
        "board",
        "wide",
        "explained",
        "gap-form",
        "score-form",
        "criterion-form",
        "options",
        "filter",
        "boards",
    ],
)
def test_looks(snap, demo, steps, size):
    assert snap(make_app(demo), *steps, size=size)


def test_looks_empty(snap, tmp_path):
    assert snap(make_app(tmp_path))


def test_looks_with_faults(snap, table):
    table.write_text(
        PLAIN.replace("2,3,4,1", "2,3,4o,1").replace("2,3,5", "2,,5").replace("gap_005", "日本語の課題")
    )
    assert snap(make_app(table), "G")


def test_looks_with_a_form_that_is_refused(snap, demo):
    assert snap(make_app(demo), "type:AImpact\n")


def test_looks_with_a_damaged_board(snap, demo):
    (demo / ".trimtab/boards/main.toml").write_text("<<<<<<< HEAD\n")
    assert "main.toml" in after(make_app(demo))
    assert snap(make_app(demo))


def test_on_a_large_board_totals_and_ranks_follow_the_scores(tmp_path):
    rows = [f"gap_{row},3,3" for row in range(1200)]
    (tmp_path / "large.csv").write_text("\n".join(["gap,value,ease", *rows]))
    lines = after(make_app(tmp_path / "large.csv"), "type:1255").splitlines()
    assert [line.split()[1:6] for line in lines[6:8]] == [
        ["1200", "gap_0", "1", "2", "1.50"],
        ["1", "gap_1", "5", "5", "5.00"],
    ]
