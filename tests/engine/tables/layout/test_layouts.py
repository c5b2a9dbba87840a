"""Where things stand in a table: headings, weights, rows and columns that are not scores."""

import pytest

from tests.engine.tables.builders import PLAIN, ROWS, WEIGHTS, assert_worked_example, joined, ranked, turned

HEAD, SHARES, *GAPS = ROWS
TOTALS = ["3.6", "3.4", "3", "2.4", "2"]


def beside(heading, cells, weight="", *, left=False):
    pairs = zip(ROWS, [heading, weight, *cells], strict=True)
    return joined([[cell, *row] if left else [*row, cell] for row, cell in pairs])


def headed(form, weights=("40", "20", "20", "20")):
    return joined([["gap", *map(form.format, WEIGHTS, weights)], *GAPS])


# Each with the words by which the notes must mention what was left out.
LAYOUTS = {
    "titles": ("Backlog\nOwner,Ada\nYear,2026\n\n" + PLAIN, "lines 1-3"),
    "a legend above": ("Score,Meaning\n1,weak\n5,strong\n\n" + PLAIN, "Skipped"),
    "a legend below": (PLAIN + "\nLevel,Points\nweak,1\nstrong,5\n", "Skipped"),
    "a footnote": (PLAIN + "Source: the March survey\n", "Source"),
    "notes set apart": (PLAIN + "\nAda\nExported,last week\n", "Ada"),
    "comments": (PLAIN.replace("gap_003", "# later\ngap_003"), "# later"),
    "sections": (PLAIN.replace("gap_001", "Now\ngap_001").replace("gap_004", "Later\ngap_004"), "Later"),
    "repeated headings": (PLAIN.replace("gap_003", f"\n{','.join(HEAD)}\ngap_003"), "repeated"),
    "units": (joined([HEAD, ["", "pts", "pts", "pts", "pts"], SHARES, *GAPS]), "line 2"),
    "column sums": (PLAIN + "Total,15,16,16,10\nAverage,3,3.2,3.2,2\n", "Average"),
    "nameless sums": (PLAIN + ",15,16,16,10\n", "line 8"),
    "a subtotal": (PLAIN.replace("gap_003", "Subtotal,8,9,6,4\ngap_003"), "Subtotal"),
    "groups above": (",Value,,Other,\n" + PLAIN, "line 1"),
    "numbering": (beside("No.", "12345", left=True), "No."),
    "an index": (beside("", "01234", left=True), "numbering"),
    "a year": (beside("Year", ["2024"] * 5), "Year"),
    "dates": (beside("Target", ["2026-01-05"] * 5), "Target"),
    "a team first": (beside("Team", "AABBC", left=True), "Team"),
    "no weight": (beside("Votes", "79312"), "Votes (it has no weight)"),
    "a total with the weights' sum": (beside("Weighted total", TOTALS, "1"), "Weighted total"),
    "a total out of 100": (beside("Score", ["72", "68", "60", "48", "40"]), "Score"),
    "a weighted copy": (beside("impact weighted", "32123"), "impact weighted"),
    "weights above": (joined([SHARES, HEAD, *GAPS]), "line 1"),
    "nameless weights": (PLAIN.replace("weight", ""), "add up like weights"),
    "weights by another name": (PLAIN.replace("weight", "Vekt"), "Vekt"),
    "weights in percent": (PLAIN.replace("weight,0.4,0.2,0.2,0.2", "WEIGHT (%),40%,20 %,20%,1/5"), "line 2"),
    "weights in a table of their own": (
        joined([["Criterion", "Weight"], *turned([HEAD, SHARES])[1:], [], HEAD, *GAPS]),
        "another table",
    ),
    "names last": (joined(row[::-1] for row in ROWS), "gap"),
    "turned": (joined(turned(ROWS)), "criteria as rows"),
    "turned without a corner": (joined(turned(ROWS)).removeprefix("gap"), "criteria as rows"),
    "turned with weights last": (joined(turned([HEAD, *GAPS, SHARES])), "criteria as rows"),
    "turned with weights in the names": (
        joined(turned(x.split(",") for x in headed("{} ({}%)").splitlines())),
        "rows",
    ),
    "a row for each score": (
        joined(
            [["gap", "criterion", "weight", "score"]]
            + [[gap, *cell] for gap, *row in GAPS for cell in zip(HEAD[1:], SHARES[1:], row, strict=True)]
        ),
        "one score",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_does_not_change_the_board_and_is_noted(read, layout):
    text, said = LAYOUTS[layout]
    reading = read(text)
    assert_worked_example(reading.board)
    assert said in " ".join(reading.notes)
    assert "does not follow" not in " ".join(reading.notes)


@pytest.mark.parametrize(
    "form",
    [
        "{} [{}%]",
        "{} {}%",
        "{}: {}%",
        "{} ({})",
        "{} (w=0.{})",
        "{} (weight {}%)",
        "{} x0.{}",
        "{} (1-5; {}%)",
    ],
)
def test_weights_in_headings(read, form):
    assert_worked_example(read(headed(form)).board)


def test_a_number_in_every_heading_is_not_always_a_weight(read):
    assert read(headed("{} ({})", "5555")).board.columns[0] == "importance (5)"
    assert read(headed("{} ({})", ["2024", "2025", "2026", "2027"])).board.columns[0] == "importance (2024)"


def test_points_need_normalize(read, refusal):
    for text in (PLAIN.replace("0.4,0.2,0.2,0.2", "2,1,1,1"), headed("{}{}", [" ×2", "", "", ""])):
        assert "sum to 5" in refusal(text)
        assert_worked_example(read(text, normalize=True).board)


def test_thirds_pass_the_gate_but_not_at_two_places(read, refusal):
    table = "gap,a,b,c\nweight,{0},{0},{0}\nx,1,2,3\ny,3,2,2\n"
    assert read(table.format("33.3%")).board.criteria[0].weight == pytest.approx(0.333)
    assert "--normalize" in refusal(table.format(".33"))


def test_the_flag_outranks_the_table_and_must_name_every_criterion(read, refusal):
    given = {"Importance": 10, "feasibility": 20, "novelty": 30, "impact": 40}
    assert [c.weight for c in read(PLAIN, weights=given).board.criteria] == [0.1, 0.2, 0.3, 0.4]
    assert "no weight for novelty and impact" in refusal(
        PLAIN, weights={"importance": 0.5, "feasibility": 0.5}
    )


def test_a_size_hands_its_weight_to_the_others(read):
    board = read(PLAIN, per="impact").board
    assert (board.per, [c.weight for c in board.criteria]) == ("impact", pytest.approx([0.5, 0.25, 0.25]))


@pytest.mark.parametrize(
    ("heading", "name", "cost"),
    [
        ("Effort (cost)", "Effort", True),
        ("Effort ↓", "Effort", True),
        ("Time (ms; lower is better)", "Time (ms)", True),
        ("Effort (higher = better)", "Effort", False),
        ("Cost control", "Cost control", False),
        ("Total cost", "Total cost", False),
        ("Impact score", "Impact score", False),
        ("Evidence", "Evidence", False),
        ("Weight (kg)", "Weight (kg)", False),
    ],
)
def test_what_a_heading_says(read, heading, name, cost):
    criterion = read(f"gap,{heading},value\nx,1,2\ny,5,4\n").board.criteria[0]
    assert (criterion.name, criterion.cost) == (name, cost)


def test_scores_that_happen_to_count_up_are_not_numbering(read):
    assert read("gap,a,b\nx,1,5\ny,2,4\nz,3,1\n").board.columns == ("a", "b")


def test_a_total_under_another_name_is_not_counted_twice(read):
    text = "gap,a,b,Wow\nx,1,5,6\ny,2,2,4\nz,4,5,9\n"
    assert read(text).board.columns == ("a", "b")
    assert read(text, keep=("wow",)).board.columns == ("a", "b", "Wow")


def test_a_gap_may_have_a_name_like_a_label(read):
    text = "gap,a,b\nWeight tracking,1,2\nMax,2,3\nTotal recall,3,4\nRice,5,1\n"
    assert len(read(text).board.gaps) == 4
    assert read(PLAIN + "Max,1,1,1,1\n", keep=("Max",)).board.gaps[-1].id == "Max"


@pytest.mark.parametrize("names", [("1", "2", "3"), ("small", "medium", "large"), ("2024", "2025", "2026")])
@pytest.mark.parametrize("heading", ["gap", "id", "", "Variant"])
def test_names_may_look_like_scores(read, heading, names):
    board = read("{},a,b\nweight,.5,.5\n{},1,2\n{},2,3\n{},5,1\n".format(heading, *names)).board
    assert (tuple(gap.id for gap in board.gaps), board.columns) == (names, ("a", "b"))


def test_the_names_come_before_the_scores(read):
    board = read("Framework,a,b,Summary\nx,1,2,good for now\ny,2,5,heavy\n").board
    assert [gap.id for gap in board.gaps] == ["x", "y"]


def test_worked_cells_give_the_weights(read, rules):
    text = "Option,a,b\nx,4×3 = 12,2×1 = 2\ny,1×3 = 3,5×1 = 5\n"
    assert ranked(read(text, normalize=True).board, rules) == [("x", 3.5), ("y", 2)]


def test_merged_headings_over_scores_and_their_weighted_copies(read, rules):
    text = "Criterion,Weight,Buy,,Build,\n,,Score,Weighted,Score,Weighted\n"
    text += "fit,0.75,4,3,2,1.5\nspeed,0.25,1,.25,5,1.25\n"
    assert ranked(read(text).board, rules) == [("Buy", 3.25), ("Build", 2.75)]


def test_without_weights_the_names_tell_the_orientation(read):
    assert read("Criteria,Buy,Build\nfit,1,2\nspeed,3,4\n").board.columns == ("fit", "speed")
    assert read(joined(turned([HEAD, *GAPS]))).board.columns == tuple(WEIGHTS)
    unclear = read(",p,q\nr,1,2\ns,3,4\n")
    assert unclear.choices.doubtful and "--criteria-in rows" in " ".join(unclear.notes)
    assert read(",p,q\nr,1,2\ns,3,4\n", criteria_in="rows").board.columns == ("r", "s")


def test_two_boards_in_one_file_are_a_noted_guess(read):
    text = PLAIN + "\n" + PLAIN.replace("novelty", "fun").replace("gap_", "idea_")
    assert read(text).choices.doubtful and "--table" in read(text).notes[0]
    assert read(text, table="2").board.gaps[0].id == "idea_001"


def test_a_typo_does_not_make_another_table_the_likelier(refusal):
    assert "4o" in refusal("name,a,b\nx,1,2\ny,3,4\n\n" + PLAIN.replace("3,4,1", "3,4o,1"))


def test_a_sheet_that_nobody_has_scored_opens_in_the_app(read):
    reading = read("gap,value,ease\nx,,\ny,,\n", strict=False)
    assert (reading.board.columns, len(reading.board.gaps), len(reading.problems)) == (
        ("value", "ease"),
        2,
        4,
    )


def test_ignore_takes_columns_and_rows(read):
    board = read(PLAIN + "gap_006,,,,\n", ignore=("gap_006", "Impact"), normalize=True).board
    assert (len(board.gaps), board.columns) == (5, ("importance", "feasibility", "novelty"))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (joined(GAPS), "has no headings"),
        (PLAIN + "gap_006,,,,\n", "gap_006 has no importance"),
        (PLAIN.replace("gap_003,2,3,5,3", "gap_003"), "gap_003 has no importance"),
        (PLAIN.replace("gap_003", ""), "line 5, column gap: these scores have no name"),
        (PLAIN.replace("gap_003,2", "gap_003,2,5"), "line 5: this row has more cells"),
        (PLAIN.replace("novelty", "Impact"), "two columns are called"),
        (PLAIN.replace("0.4,0.2", "0.4,"), "line 2, column feasibility: feasibility has no weight"),
        (PLAIN.replace("0.4,0.2", "0.8,-0.2"), "negative"),
        (PLAIN.replace("importance", "importance (30%)"), "30% in its heading"),
        (PLAIN + "Weights,.1,.2,.3,.4\n", "two sets of weights"),
        ("Laptop,Weight,Battery\nx,2,9\ny,3,7\n", "--criteria-in"),
        ("gap,owner\nx,Ada\ny,Bo\n", "no column holds scores"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_what_cannot_be_settled_is_refused(refusal, text, said):
    assert said in refusal(text)
