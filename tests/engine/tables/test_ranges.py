"""Ranges in cells, blank ballots and abstentions."""

import pytest

import trimtab


def table(cell, other="2"):
    return f'gap,value,fit\nweight,0.5,0.5\nA,"{cell}",3\nB,"{other}",4\n'


@pytest.mark.parametrize(
    ("cell", "ends"),
    [
        *(
            (cell, (3, 5))
            for cell in ("3-5", "3..5", "3 - 5", "3–5", "3—5", "3 to 5", "'3-5", "３－５", "3...5")
        ),
        *((cell, (3, 5)) for cell in ("3-5 days", "3d-5d", "~3-5", "3-5 (unsure)", "**3-5**", "3-5/5")),
        ("1.5-2.5", (1.5, 2.5)),
        ("1,5..2,5", (1.5, 2.5)),
        ("-2..1", (-2, 1)),
        ("-2-1", (-2, 1)),
        ("-3--1", (-3, -1)),
        ("-3 to -1", (-3, -1)),
        ("$10-20k", (10_000, 20_000)),
        ("500-2k", (500, 2_000)),
        ("1000-2000", (1_000, 2_000)),
        ("2000-2500", (2_000, 2_500)),
    ],
)
def test_a_range_ranks_by_its_middle(read, cell, ends):
    gap = read(table(cell)).board.gaps[0]
    assert (gap.ranges, gap.scores["value"]) == ({"value": ends}, sum(ends) / 2)


def test_percentages_and_lone_numbers(read):
    assert read(table("50-80%", "90%")).board.gaps[0].ranges == {"value": (0.5, 0.8)}
    for cell, score in (("3-3", 3), ("-3", -3), ("1e-2", 0.01), ("3 - a guess", 3)):
        gap = read(table(cell)).board.gaps[0]
        assert (gap.ranges, gap.scores["value"]) == ({}, score)


@pytest.mark.parametrize("cell", ["5-3", "03-05", "2024-05", "2024-2025", "1-2-3", "3d-2w", "3-"])
def test_what_only_looks_like_a_range_is_refused(refusal, cell):
    assert f"the value of A is {cell}, which is not a number" in refusal(table(cell))


@pytest.mark.parametrize("cell", ["5-Mar", "03-May", "Mar-05", "5 Mar", "05. Mär", "2026-03-05", "3/5/2026"])
def test_a_spreadsheets_date_is_refused_with_the_form_that_it_leaves_alone(refusal, cell):
    assert "3..5" in refusal(f"gap,value,fit\nA,{cell},3\nB,{cell},4\nC,2,2\n")


def test_outline_numbers_are_no_ranges(read):
    assert read("Req,gap,value,fit\n1-1,A,1,3\n1-2,B,2,4\n2-1,C,2,2\n").board.columns == ("value", "fit")


def test_a_nameless_row_of_scales_is_no_gap(read):
    assert [gap.id for gap in read("gap,value,fit\n,1-5,1-5\nA,1,3\nB,2,4\n").board.gaps] == ["A", "B"]


@pytest.mark.parametrize("name", ["out.csv", "out.md"])
def test_ranges_are_exported_with_dots_and_read_back(read, tmp_path, name):
    text = "gap,value,fit,days\nweight,0.5,0.5,\nA,3-5,-2..1,1-2w\nB,0.1-0.2,4,3d\nC,1,1,4d\n"
    board = read(text, "in.csv").board
    assert board.gaps[0].ranges == {"value": (3, 5), "fit": (-2, 1), "days": (5, 10)}
    written = trimtab.export(tmp_path / "in.csv", output=tmp_path / name)
    assert "3..5" in written.text
    assert not any("read back" in note for note in written.notes)
    assert read((tmp_path / name).read_text(), name).board == board


def test_a_blank_table_replaces_a_blank_one_but_nobodys_scores(cli, tmp_path):
    (tmp_path / "all.csv").write_text("gap,value,fit\nA,5,1\nB,2,4\n")
    ana = tmp_path / "ana.csv"
    command = "export", tmp_path / "all.csv", "--blank", "--output", ana
    assert [cli(*command).code, cli(*command).code] == [0, 0]
    ana.write_text(filled := ana.read_text().replace("A,A,,", "A,A,4,"))
    assert "someone has filled this in" in cli(*command).err
    assert ana.read_text() == filled


def test_a_blank_table_hides_the_scores_and_reads_back_filled_in(cli, tmp_path):
    (tmp_path / "all.csv").write_text(
        "gap,value,effort (cost),closed because\nweight,0.6,0.4,\nA,5 (big),1-3,\nB,2,4,\nC,1,1,done\n"
    )
    blank = cli("export", tmp_path / "all.csv", "--blank", "--output", "-").out
    assert blank.endswith("A,A,,\nB,B,,\n")
    for person, a, b in (("ana", "4,2", "1..3,"), ("bo", "2,?", "3,5")):
        (tmp_path / f"{person}.csv").write_text(
            blank.replace("A,A,,", f"A,A,{a}").replace("B,B,,", f"B,B,{b}")
        )
    result = trimtab.perturb_files(tmp_path / "ana.csv", tmp_path / "bo.csv")
    assert result.totals == pytest.approx({"A": 0.6 * 3 + 0.4 * 4, "B": 0.6 * 2.5 + 0.4 * 1})
    assert (result.matrix.ranges.low[1, 0], result.matrix.ranges.high[1, 0]) == (2, 3)
    assert "bo abstains on the effort of A; the others' mean stands in." in result.notes


def test_abstaining_on_a_whole_column_or_row_but_not_everyone(cli, tmp_path):
    files = [tmp_path / "ana.csv", tmp_path / "bo.csv"]
    files[0].write_text("gap,value,fit,ease\nA,4,,1\nB,,,\nC,1,,1\n")
    files[1].write_text("gap,value,fit,ease\nA,2,5,1\nB,3,3,6\nC,1,1,1\n")
    assert trimtab.perturb_files(*files).totals == pytest.approx({"A": 3, "B": 4, "C": 1})
    files[1].write_text("gap,value,fit,ease\nA,2,,1\nB,3,3,6\nC,1,1,1\n")
    assert "A, fit: the score is missing" in cli("perturb", *files).err
    files[1].write_text("gap,value,fit,ease\nA,2,4o,1\nB,3,3,6\nC,1,1,1\n")
    assert "4o" in cli("perturb", *files).err
