import pytest
from pytest import approx


@pytest.fixture
def square(tmp_path):
    def write(rows, name="table.csv", heading=",a,b,c"):
        (tmp_path / name).write_text("\n".join([heading, *rows.split()]))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "rows", ["a,1,2,4 b,1/2,1,2 c,1/4,1/2,1", "a,,2,4 b,,,2 c,,,", "a,1,, b,0.5,1, c,0.25,0.5,1"]
)
def test_either_half_or_both(cli, square, rows):
    result = cli("ahp", square(rows), "--json").json
    assert result["weights"] == approx({"a": 4 / 7, "b": 2 / 7, "c": 1 / 7})
    assert (result["lambda_max"], result["ci"], result["ri"], result["cr"]) == approx((3, 0, 0.58, 0))
    assert (result["cr_acceptable"], result["revision_suggestions"], result["notes"]) == (True, [], [])


def test_untested_is_null(cli, square):
    result = cli("ahp", square("a,1,2, b,,1,2 c,,,1"), "--json").json
    assert (result["cr"], result["cr_acceptable"]) == (None, None)
    assert "not yet tested" in cli("ahp", square("a,1,2, b,,1,2 c,,,1")).out


@pytest.mark.parametrize("halves", ["3,0.33", "7,0.14", "8,0.13", "8,0.12", "6,0.16", "9,0.11", "0.17,6"])
def test_rounding_is_no_contradiction_and_the_whole_number_counts(cli, square, halves):
    upper, lower = halves.split(",")
    result = cli("ahp", square(f"a,1,{upper} b,{lower},1", heading=",a,b"), "--json").json
    assert min(result["weights"].values()) == approx(1 / (1 + max(float(upper), float(lower))))
    assert result["notes"] == []


@pytest.mark.parametrize("halves", ["3,3", "3,1/2", "3,0.3", "2,0.52", "9,0.12", "8,0.131"])
def test_contradictory_halves_name_both_cells(cli, square, halves):
    upper, lower = halves.split(",")
    outcome = cli("ahp", square(f"a,1,{upper} b,{lower},1", heading=",a,b"))
    assert outcome.code == 2
    assert all(part in outcome.err for part in ("table.csv", "line 2", "line 3", f"b over a is {lower}"))


@pytest.mark.parametrize("cell", ["0", "-3", "nan", "inf", "1/0", "much", "1e13", "1e-320"])
def test_a_cell_that_is_no_ratio_is_named(cli, square, cell):
    outcome = cli("ahp", square(f"a,1,2,4 b,,1,{cell} c,,,1"))
    assert outcome.code == 2 and "line 3" in outcome.err and cell in outcome.err


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ("a,1,2,4 b,,1,2", "c"),
        ("a,1,2,4 b,,1,2 d,,,1", "no row is called c"),
        ("a,1,2,4 b,,2,2 c,,,1", "b over itself"),
        ("a,1,2, b,,1, c,,,1", "(a and b) and (c)"),
    ],
)
def test_a_table_that_gives_no_weights(cli, square, rows, said):
    outcome = cli("ahp", square(rows))
    assert outcome.code == 2 and "table.csv" in outcome.err and said in outcome.err


def test_measured_ratios_pass_with_a_note(cli, square):
    result = cli("ahp", square("a,1,2.5,25 b,,1,10 c,,,1"), "--json").json
    assert result["weights"]["c"] == approx(1 / 36)
    assert "Off the 1-9 scale" in result["notes"][0] and "a over c is 25" in result["notes"][0]


@pytest.mark.parametrize(
    ("rule", "rows", "code"),
    [
        ("contradiction = 0.2", "a,1,3,3 b,0.3,1,1 c,,,1", 0),
        ("rounding_decimals = 1", "a,1,3,3 b,0.3,1,1 c,,,1", 0),
        ("max_items = 2", "a,1,3,3 b,,1,1 c,,,1", 2),
        ("max_ratio = 10", "a,1,30,3 b,,1,1 c,,,1", 2),
    ],
)
def test_what_a_table_may_hold_is_a_rule(cli, square, tmp_path, rule, rows, code):
    (tmp_path / "team.toml").write_text(f"pairwise.{rule}")
    assert cli("ahp", square(rows)).code == 2 - code
    assert cli("ahp", square(rows), "--rules", tmp_path / "team.toml").code == code


def test_the_text_says_what_to_revisit(cli, square):
    out = cli("ahp", square("a,1,3,1/3 b,,1,3 c,,,1")).out
    assert "a over b by 3  →  b over a by 9  inconsistency 0.000" in out
    assert "a > b > c > a" in out and "eigenvector" in out and "saaty-1980" in out


def test_several_people(cli, square):
    ana, bo = (
        square("a,1,2,2 b,,1,1 c,,,1", "ana.csv"),
        square("C,1,1,1/8 B,,1,1/8 A,,,1", "bo.csv", ",C,B,A"),
    )
    assert cli("ahp", ana, bo, "--json").json["weights"] == approx({"a": 4 / 6, "b": 1 / 6, "c": 1 / 6})
    assert "a over b  ana 2, bo 8" in cli("ahp", ana, bo).out
    outcome = cli("ahp", ana, square("a,1,2,2 b,,1,1 d,,,1", "chen.csv", ",a,b,d"))
    assert outcome.code == 2 and "chen.csv" in outcome.err and "has d and lacks c" in outcome.err
