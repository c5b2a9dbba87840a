"""The standings of a board that is being edited, its scales, and its gaps' status."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.engine.ranking.builders import board_of, boards
from trimtab.errors import InputError
from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.ranking.completeness import lacking_fields, status
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.perturbation import perturb_board
from trimtab.ranking.scales import inferred_scale, starting_criteria


@pytest.mark.parametrize(
    ("scores", "scale"),
    [
        ([2, 3], (1, 5)),
        ([0, 3], (0, 10)),
        ([2, 5.5], (0, 10)),
        ([-1, 3], (-1, 3)),
        ([40, 40], (40, 40)),
        ([], (1, 5)),
    ],
)
def test_an_undeclared_scale(rules, scores, scale):
    assert inferred_scale(scores, rules) == scale


def test_a_new_board_and_the_usual_scales_follow_the_rules(rules, rules_with):
    assert [(c.name, c.weight, c.scale) for c in starting_criteria(rules)] == [
        ("importance", 0.4, (1, 5)),
        *((name, 0.2, (1, 5)) for name in ("feasibility", "novelty", "impact")),
    ]
    own = rules_with(
        "[board]\ncriteria = [{name = 'effort', weight = 1, cost = true}]\n"
        "scale = [0, 3]\ninferred_scales = [[0, 100]]"
    )
    assert starting_criteria(own) == (Criterion("effort", 1, True, (0, 3)),)
    assert inferred_scale([2, 3], own) == (0, 100)


def test_status(rules, rules_with):
    gaps = Gap("a", "A"), Gap("a", " "), Gap("a", "A", incomplete=True)
    assert [status(gap, rules) for gap in gaps] == ["complete", "incomplete", "incomplete"]
    assert lacking_fields(gaps[0], rules_with("board.required_fields = ['id', 'evidence', 'assets']")) == (
        "evidence",
        "assets",
    )


def test_unfinished_and_closed_gaps_do_not_block_the_rest(rules):
    board = board_of([[5, None], [1, 2], [9, 9], [4, 4]], [0.5, 0.5], cost=["c1"])
    board = replace(board, gaps=tuple(replace(g, closed="done") if g.id == "g2" else g for g in board.gaps))
    table = live_ranks(board, rules)
    assert (table.ranks, table.totals) == ([None, 2, None, 1], [None, 4.5, None, 5])
    assert [table.why_unranked(at) for at in range(3)] == ["no score for c1", "", "closed: done"]

    result = perturb_board(board, rules, skip_unranked=True)
    assert result.totals == {"g3": 5, "g1": 4.5}
    assert result.notes[:2] == ["1 closed gap is not ranked.", "Not ranked: g0 (no score for c1)."]
    with pytest.raises(InputError, match="g0, c1: the score is missing"):
        perturb_board(board, rules)


def test_bad_weights_are_a_problem_and_not_a_refusal(rules):
    short, zero = (live_ranks(board_of([[1, 3], [5, 5]], weights), rules) for weights in ([0.4, 0.4], [0, 0]))
    assert (short.totals, "sum to 0.8" in short.problem.cause) == ([2, 5], True)
    assert (zero.ranks, zero.why_unranked(0)) == ([None, None], "every weight is 0")
    assert live_ranks(Board(gaps=(Gap("a"),)), rules).why_unranked(0) == "there is no criterion"


def test_rice_and_wsjf_show_their_customary_totals(rules):
    rice = board_of(
        [[1200, 1, 0.8, 4], [300, 3, 1, 2]], [0.25] * 4, cost=["c3"], method="product", customary="RICE"
    )
    wsjf = board_of([[8, 8, 8], [5, 8, 2]], [1 / 3] * 3, sizes=[8, 3], customary="WSJF")
    for board, totals in ((rice, [240, 450]), (wsjf, [3, 5])):
        assert live_ranks(board, rules).totals == pytest.approx(totals)
        assert perturb_board(board, rules).totals == pytest.approx({"g0": totals[0], "g1": totals[1]})


@given(board=boards(), data=st.data())
def test_updating_gives_what_starting_afresh_does(board, data, rules):
    table = live_ranks(board, rules)
    for _ in range(5):
        for column in range(len(board.criteria)):
            table.scale(column)
        at, score = (
            data.draw(st.integers(0, len(board.gaps) - 1)),
            data.draw(st.sampled_from([0.0, 3.0, 8.0, 99.0])),
        )
        gap, first = board.gaps[at], board.criteria[0]
        rows = [[replace(gap, scores=gap.scores | {"c0": score})], [replace(gap, scores={})], [gap, gap], []]
        edits = [replace(board, gaps=(*board.gaps[:at], *new, *board.gaps[at + 1 :])) for new in rows]
        for changed in (replace(first, weight=score), replace(first, cost=not first.cost)):
            edits.append(replace(board, criteria=(changed, *board.criteria[1:])))
        board = data.draw(st.sampled_from([edit for edit in edits if edit.gaps]))
        table, fresh = live_ranks(board, rules, table), live_ranks(board, rules)
        assert (table.totals, table.ranks, table.order, table.scale(0)) == (
            fresh.totals,
            fresh.ranks,
            fresh.order,
            fresh.scale(0),
        )


def test_the_first_frame_needs_no_numpy():
    modules = "trimtab.ranking.live_ranks, trimtab.app_model.stability"
    code = f"import sys, {modules}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
