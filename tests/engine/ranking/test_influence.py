"""Mixed scales: who decides, and that every view says so first."""

import datetime

import pytest

import trimtab
from trimtab.api.inputs.tables import read_table
from trimtab.ranking.board_edits import with_weights
from trimtab.review.minutes import take_minutes
from trimtab.review.outline import outline
from trimtab.review.records import Ending, Review

TABLE = "gap,value,fit,days (cost)\nweight,0.5,0.35,0.15\nA,5,5,40\nB,1,1,1\nC,3,4,8\nD,4,2,20\nE,2,3,12\n"
DECIDES = "days decides 63% of the result with 15% of the weight"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    return tmp_path / "t.csv"


def test_influence_is_weight_times_spread(cli, table):
    result = cli("perturb", table, "--json").json
    assert result["influence"] == pytest.approx({"value": 2 / 9.25, "fit": 1.4 / 9.25, "days": 5.85 / 9.25})
    assert result["dominating"] == ["days"]
    assert result["summary"].startswith(DECIDES)
    assert "safe" not in result["summary"]


@pytest.mark.parametrize("command", [["perturb"], ["assess"], ["pick", "--budget", "count=2"], []])
def test_every_command_says_so_first_and_its_flag_mends_it(cli, table, command):
    words = [*command[:1], table, *command[1:]]
    first = cli(*words).out.splitlines()[0]
    assert first.startswith(DECIDES)
    assert "--scale minmax" in first
    assert "decides" not in cli(*words, "--scale", "minmax").out


def test_a_report_says_so_first(cli, table, tmp_path):
    cli("report", table, "--output", tmp_path / "r.md")
    assert DECIDES in next(line for line in (tmp_path / "r.md").read_text().splitlines() if line[:1] == ">")


@pytest.mark.parametrize(
    ("scores", "options", "dominating"),
    [
        ([[1, 3], [5, 3.5]], {}, []),  # one scale, on which people happen to agree about the second
        ([[1, 1], [13, 5]], {}, []),  # exactly three times
        ([[1, 1], [13.1, 5]], {}, ["criterion_1"]),
        ([[1, 3], [400, 3]], {}, []),  # the other decides nothing on any scale
        ([[1, 1], [400, 5]], {"method": "product"}, []),
        ([[-1e308, 1], [1e308, 5]], {}, ["criterion_1"]),
    ],
)
def test_only_a_wider_scale_dominates(scores, options, dominating):
    result = trimtab.perturb(scores, [0.3, 0.7], **options)
    assert result.dominating == dominating
    assert sum(result.influence.values()) == pytest.approx(1)


def test_minutes_say_so_first_also_while_the_weights_miss_one(table, rules):
    board, day = with_weights(read_table(table).board, [10, 7, 3]), datetime.date(2026, 3, 2)
    minutes = take_minutes("r", Review(board="main", date=day), board, board, Ending(date=day), (), rules)
    assert outline(minutes)[1].paragraphs[0].startswith(DECIDES)
