"""`trimtab pick`, on tables as people have them."""

import subprocess
import sys

import pytest

import trimtab
from trimtab.api.export import export_board
from trimtab.api.inputs.tables import read_table
from trimtab.ranking.board import Size
from trimtab.storage.boards import BOARDS

BACKLOG = """Feature,Impact,Fit,Estimate,Must,Depends on,One of
weight,0.6,0.4,,,,
Single sign-on,5,4,2w,yes,,
Audit log,4,4,8d,,single sign-on,
"Search, faster",4,5,6d,,-,search
Search rewrite,5,5,3w,,None,Search
Dark mode,2,3,3d,,,
Bulk export,3,3,4d,no,"Search, faster, Dark mode",
Offline,4,2,,,,
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(text=BACKLOG, name="backlog.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return call


def test_a_tables_columns_say_what_binds_the_set(cli, write):
    found = cli("pick", write(), "--budget", "estimate=5w", "--json").json
    assert found["picked"] == ["Single sign-on", "Search, faster", "Dark mode", "Bulk export"]
    assert (found["value"], found["spent"], found["optimal"]) == (14.4, {"Estimate": 23}, True)
    assert found["by_rank"]["picked"] == ["Single sign-on", "Search rewrite"]
    assert {"budget": 25, "value": 14.4, "optimal": True} in found["curve"]
    assert "Left out, since it has no Estimate: Offline." in found["notes"]


def test_flags_add_to_the_table(cli, write):
    flags = ("--out", "dark mode", "--needs", "Audit log=Search, faster", "--one-of", "Audit log,Bulk export")
    run = cli("pick", write(), "--budget", "Estimate=25", *flags, "--why", "Bulk export")
    assert "has 3 gaps, is worth 13.00 and takes 24 of 25d." in run.out
    assert '"Bulk export" cannot be taken: it needs "Dark mode", which is ruled out.' in run.out


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        ("gap,value,Days\nA,9,6\nB,6,3\nC,5,3\n", ()),
        ("gap,value,Days\nA,9,6\nB,6,3\nC,5,3\nD,9,\n", ()),
        ("gap,value,Days\nA,9,6d\nB,6,3d\nC,5,24h\nD,9,TBD\n", ()),
        ("gap,value,Days\nA,9,6\nB,6,3\nC,5,3\nD,9,\n", ("--cost", "Days")),
        ("gap,value,Days\nA,9,6\nB,6,3\nC,5,3\n", ("--per", "Days")),
        ("gap,value,Days\nA,9,6\nB,6,3\nC,5,3\nD,9,\n", ("--per", "Days")),
        ("gap,value,Days\nA,9,6\nB,6,3\nC,5,3\n", ("--weights", "value=1")),
        ("gap,value,Days\nA,9,6\nB,6,3\nC,5,3\n", ("--weights", "value=0.8,days=0.2")),
        ("gap,value,Days (cost)\nweight,0.7,0.3\nA,9,6\nB,6,3\nC,5,3\nD,9,?\n", ()),
        ("gap,value,fit,Days\nweight,0.7,0.3,\nA,9,9,6\nB,6,6,3\nC,5,5,3\nD,9,9,\n", ()),
        ("gap,value,fit,Days\nweight,3,2,\nA,9,9,6\nB,6,6,3\nC,5,5,3\n", ("--normalize",)),
        ("gap,value (70%),fit (30%),Days\nA,9,9,6 days\nB,6,6,3 days\nC,5,5,3 days\n", ()),
        ("gap;value;Days\nA;9;5,5\nB;6;2,5\nC;5;3,5\nD;9;\n", ()),
        ("gap,A,B,C,weight\nvalue,9,6,5,0.5\nfit,9,6,5,0.5\nDays,6,3,3,\n", ()),
        ("#,gap,value,Days,needs\n1,A,9,3,4\n2,B,6,3,3\n3,C,5,3,\n4,D,1,3,\n", ()),
        ("gap,value,Days\nA,9,5-7\nB,6,2–4 days\nC,5,3\n", ()),
        ("Rank,gap,value,Days,needs\n1,A,9,3,4 (for its API)\n2,B,6,3,none (yet)\n3,C,5,3,\n4,D,1,3,\n", ()),
        ("gap,value,Days,needs\nA,9,3,D; Legal\nB,6,3,a new server\nC,5,3,\nD,1,3,\n", ("--met", "all")),
        ("gap,value,Days,needs\nA,9,6,Legal\nB,6,3,\nC,5,3,\n", ("--met", "legal")),
        ("gap,value,Days,one of\nA,5.5,3,B\nB,6,3,\nC,5,3,\n", ()),
        ("gap,value,Days,one of\nA,5.5,3,ui.\nB,6,3,UI\nC,5,3,\n", ()),
        ("gap,value,Days,must\nA,19,6,0\nB,6,3,1\nC,5,3,0\n", ()),
        ("gap,value,Days,Dependencies\nA,9,3,D\nB,6,3,\nC,5,3,\nD,1,3,\n", ()),
        ("gap,value,Days,Dependencies\nA,9,6,Legal team\nB,6,3,\nC,5,3,\n", ()),
    ],
)
def test_a_budgets_column_as_people_have_it(cli, write, table, flags):
    run = cli("pick", write(table), "--budget", "days=6", *flags, "--json")
    assert run.code == 0, run.err
    assert (run.json["picked"], run.json["value"], run.json["spent"]) == (["B", "C"], 11, {"Days": 6})


def test_a_budget_may_name_its_column_by_one_word(write):
    table = write("gap,value,Effort (days),Head count\nA,9,6,1\nB,6,3,7\nC,5,3,7\n")
    assert trimtab.pick(table, budget={"days": "1w", "count": 1}).spent == {"Effort (days)": 3, "count": 1}


def test_rice_and_wsjf_have_their_own_values(write):
    rice = write(
        "Feature,Reach,Impact,Confidence,Effort\nA,1200,1,80%,4\nB,300,3,100%,2\nC,2000,0.25,50%,1\n"
    )
    result = trimtab.pick(rice, budget={"effort": 5})
    assert (result.picked, result.value, result.by_rank.value) == (["A", "C"], 960 + 250, 900 + 250)
    assert trimtab.pick(rice, budget={"count": 2}).picked == ["B", "C"]
    wsjf = write(
        "Job,Business Value,Time Criticality,Risk Reduction,Job Size\nA,8,8,8,8\nB,5,8,2,3\nC,5,2,1,2\n"
    )
    result = trimtab.pick(wsjf, budget={"job size": 11})
    assert (result.picked, result.value, result.by_rank.picked) == (["A", "B"], 24 + 15, ["B", "C"])


def test_a_budget_on_a_score_warns(cli, write):
    table = "gap,value,{}\nA,9,5\nB,6,3\nC,5,1\n"
    assert "scores are not amounts" in cli("pick", write(table.format("effort")), "--budget", "effort=6").err
    assert "scores are not amounts" not in cli("pick", write(table.format("days")), "--budget", "days=6").err


def test_peoples_sizes_are_merged_by_the_mean(write):
    files = (write(f"gap,a,b,Days\nweight,0.5,0.5,\nA,9,9,{n}\nB,1,1,9\n", f"{n}.csv") for n in (2, 4))
    assert trimtab.pick(*files, budget={"days": 5}).spent == {"Days": 3}


@pytest.mark.parametrize(
    ("change", "flags", "said"),
    [
        (("", ""), (), "there is no budget. Give one, such as --budget Estimate=30"),
        (("", ""), ("--budget", "Estimat=3"), "Did you mean Estimate?"),
        (("", ""), ("--budget", "Estimate"), "is not COLUMN=N"),
        (("", ""), ("--budget", "Estimate=-1"), "-1 is not an amount"),
        (("", ""), ("--budget", "Estimate=nan"), "nan is not an amount"),
        (("", ""), ("--budget", "Estimate=3kg"), "in the unit d"),
        (("", ""), ("--budget", "count=1.5"), "whole number"),
        (("", ""), ("--budget", "Estimate=9"), "cost 10 of 9d"),
        (("", ""), ("--budget", "impact=9", "--budget", "fit=9"), "no weight is left"),
        (
            ("8d", "8o"),
            ("--budget", "Estimate=30"),
            "line 4, column Estimate: the Estimate of Audit log is 8o",
        ),
        (("8d", "8"), ("--budget", "Estimate=30"), "has no unit, where the others have several"),
        (("8d", "-8d"), ("--budget", "Estimate=30"), 'the Estimate of "Audit log" is -8'),
        (("single sign-on", "Single signon"), ("--budget", "count=3"), "Did you mean Single sign-on?"),
    ],
)
def test_bad_input_is_refused_by_its_cause(cli, write, change, flags, said):
    run = cli("pick", write(BACKLOG.replace(*change)), *flags)
    assert run.code == 2
    assert said in run.err


def test_sizes_and_conditions_never_stop_a_ranking(cli, write):
    table = write(BACKLOG.replace("8d", "8o").replace("single sign-on", "nobody").replace("no,", "maybe,"))
    run = cli("perturb", table, "--json")
    assert list(run.json["weights"]) == ["Impact", "Fit"]
    assert "In Must, maybe was read as no. Write yes for yes." in run.json["notes"]


@pytest.mark.parametrize("name", ["out.csv", "out.md"])
def test_sizes_conditions_and_budgets_are_stored_and_exported(write, tmp_path, rules, name):
    board = trimtab.pick(write(), budget={"Estimate": 25}, out=["Offline"]).board
    assert board.sizes == (Size("Estimate", "d"),)
    assert BOARDS.decode(BOARDS.encode(board), "main.toml") == board
    assert not export_board(board, tmp_path / name, rules).notes
    assert read_table(name).board == board
    assert trimtab.pick(name).value == 14.4


def test_a_board_without_them_is_stored_as_before(write):
    stored = BOARDS.encode(read_table(write("gap,a,b\nA,1,2\n")).board).decode()
    assert stored.split() == [
        *("format", "=", "1", "[criteria.a]", "weight", "=", "0.5", "[criteria.b]", "weight", "=", "0.5"),
        *("[gaps.A]", "title", "=", '"A"', "[gaps.A.scores]", "a", "=", "1", "b", "=", "2"),
    ]


NOISY = """
import ctypes, sys, trimtab
from trimtab.ranking.pick import solver
c, milp = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None), solver.milp
def noisy(*args, **options):
    c.puts(b"a line from C")
    return milp(*args, **options)
solver.milp = noisy
print("before")
print(trimtab.pick("backlog.csv", budget={"Estimate": 25}).value)
"""


def test_what_the_solver_prints_from_c_goes_nowhere(write):
    write()
    run = subprocess.run([sys.executable, "-c", NOISY], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("before\n14.4\n", "")
