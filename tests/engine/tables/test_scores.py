"""What a cell means, and the schemes that the headings spell."""

import pytest

from tests.engine.tables.builders import ranked
from trimtab.api.inputs.tables import parse_number


def column(*cells, separator="\t", heading="a"):
    rows = [("gap", heading, "b"), *((f"g{at}", cell, "1") for at, cell in enumerate(cells))]
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("1,200", "300"), [1200, 300]),
        (("1.200,5", "2.000"), [1200.5, 2000]),
        (("1,200", "0,5"), [1.2, 0.5]),
        (("1 200", "1'300", "1,20,000"), [1200, 1300, 120000]),
        (("80%", "7.5 %", "0.5"), [0.8, 0.075, 0.5]),
        (("3x", "×2", "1"), [3, 2, 1]),
        (("4/5", "2 out of 5", "3"), [4, 2, 3]),
        (("**4**", "7 (14.0)", "✅ 9", "~5"), [4, 7, 9, 5]),
        (("4 - good", "High (3)", "2 (low)"), [4, 3, 2]),
        (("★★★☆☆", "⭐⭐", "★★★½"), [3, 2, 3.5]),
        (("$1.5k", "-$20", "$2M"), [1500, -20, 2e6]),
        (("2 weeks", "1 week", "3"), [2, 1, 3]),
        (("−2", "+3", "1e3", ".5"), [-2, 3, 1000, 0.5]),
        (("7 × 0.3 = 2.1", "9 × 0.3 = 2.7"), [7, 9]),
        (("0.3 × 7 = 2.1", "0.3 × 9 = 2.7"), [7, 9]),
        (("low", "🔴 HIGH", "Med"), [1, 3, 2]),
        (("Low", "High", "Very high"), [2, 4, 5]),
        (("S", "L", "XL"), [2, 4, 5]),
        (("L", "M", "H"), [1, 2, 3]),
        (("yes", "No", "✅"), [1, 0, 1]),
        (("+", "0", "-", "--"), [1, 0, -1, -2]),
    ],
    ids=str,
)
def test_forms_of_a_score(read, cells, values):
    assert [gap.scores["a"] for gap in read(column(*cells)).board.gaps] == pytest.approx(values)


@pytest.mark.parametrize(
    "cells",
    [
        *(
            (bad, "3")
            for bad in ("nan", "inf", "-Infinity", "1e999", "4o", "5-3", "4 or 5", "1.2.3", "#REF!")
        ),
        ("3 days", "2 weeks", "1 week"),
        ("50", "80%", "20%"),
        ("7/10", "4/5", "3/5"),
        ("7/5", "4/5"),
        ("High", "4", "3"),
        ("Hihg", "Low", "Medium"),
        ("4l", "4o", "5"),
    ],
    ids=str,
)
def test_a_cell_that_could_be_misread_is_refused(refusal, cells):
    assert f"line 2, column a: the a of g0 is {cells[0]}, which" in refusal(column(*cells))


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        (column("1,200", "3", separator=";"), 1200, 1.2),
        (column("1.200", "300"), 1.2, 1200),
        (column("1,200", "0.5", "0,5"), 1200, 1.2),
    ],
    ids=["semicolons", "beside hundreds", "both marks"],
)
def test_an_ambiguous_number_names_the_flag_that_settles_it(read, refusal, text, point, comma):
    assert "line 2, column a" in refusal(text) and "--decimal" in refusal(text)
    assert read(text, decimal="point").board.gaps[0].scores["a"] == point
    assert read(text, decimal="comma").board.gaps[0].scores["a"] == comma


def test_l_is_low_where_the_table_has_an_h(read):
    assert read("gap,Value,Effort\nx,H,L\ny,M,M\n").board.gaps[0].scores == {"Value": 3, "Effort": 1}
    assert read("gap,Value,Effort\nx,3,L\ny,2,M\n").board.gaps[0].scores == {"Value": 3, "Effort": 4}


def test_a_scale_that_the_scores_break_is_not_used(read):
    assert read(column("1", "3", heading="a (1-3)")).board.criteria[0].scale == (1, 3)
    broken = read(column("1", "33", heading="a (1-3)"))
    assert broken.board.criteria[0].scale is None and "score of 33" in " ".join(broken.notes)


@pytest.mark.parametrize(
    ("text", "value"),
    [("1/3", 1 / 3), ("⅕", 0.2), ("=1/4", 0.25), ("0,4", 0.4), ("40%", 0.4), ("1/0", None), ("nan", None)],
)
def test_a_typed_number(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    ("headings", "cells", "scheme", "total"),
    [
        ("effort,CONFIDENCE (%),Reach / quarter,impact", "4,80,100,2", "RICE", 40),
        ("Reach,Impact,Confidence,Effort", "100,Massive,Medium,2", "RICE", 120),
        ("R,I,C,E,RICE", "100,2,0.5,4,25", "RICE", 25),
        ("Reach,Impact,Confidence,Effort,Votes", "100,2,0.5,4,7", "RICE", 25),
        ("Impact,Confidence,Ease", "2,3,4", "ICE", 24),
        ("Impact,Confidence,Effort,ICE", "2,3,4,1.5", "ICE", 1.5),
        ("Impact,Confidence,Effort,ICE", "2,3,4,24", "ICE", 24),
        ("BV,TC,RR/OE,CoD,Size,WSJF", "8,5,3,16,4,4", "WSJF", 4),
        ("User Value,Time Crit.,Risk/Opp. Reduction,Job Size", "8,5,3,4", "WSJF", 4),
        ("Cost of Delay,Duration", "12,4", "WSJF", 3),
        ("Business Value,Time Criticality,Job Size,WSJF", "8,4,2,6", "WSJF", 6),
        ("Value,Urgency,Risk,Effort", "8,5,3,4", None, 5),
        ("Impact,Confidence,Effort", "2,3,4", None, 3),
        ("Impact,Confidence,Ease,Fun", "2,3,4,3", None, 3),
        ("Impact (50%),Confidence (25%),Ease (25%)", "2,4,4", None, 3),
    ],
)
def test_schemes(read, rules, headings, cells, scheme, total):
    board = read(f"Feature,{headings}\nx,{cells}\ny,{cells}\n").board
    assert (board.customary, ranked(board, rules)[0][1]) == (scheme, total)


def test_a_scheme_never_loses_a_column_to_typos(refusal):
    text = "Feature,Reach,Impact,Confidence,Effort\nx,10,1,1,{}\ny,20,2,1,{}\n"
    assert "Effort of x is 1 or 2 weeks" in refusal(text.format("1 or 2 weeks", "3 or 4 weeks"))
    assert "line 3, column Effort" in refusal(text.format(1, 0))


def test_flags_can_depart_from_a_scheme(read):
    board = read("Feature,Reach,Impact,Confidence,Effort\nx,10,1,1,2\ny,20,2,1,3\n", method="sum").board
    assert (board.method, board.customary, board.criteria[-1].cost) == ("sum", None, True)
