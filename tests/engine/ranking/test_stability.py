"""What the Stability screen asks for: what-ifs, close calls and explanations."""

import pytest
from hypothesis import given
from msgspec.structs import replace

from tests.engine.ranking import oracle
from tests.engine.ranking.builders import board_of, boards, example
from trimtab.app_model import stability, stability_explanations
from trimtab.ranking import phrases


def test_a_what_if_on_either_side_of_a_flip_point(rules):
    result = stability.examined(example(), rules)
    before, at, after = (stability.what_if(result, "importance", w, 2) for w in (0.45, 5 / 11, 0.75))
    assert (before.summary, before.changes_the_top) == ("gap_001 stays first; the top 3 is the same.", False)
    assert at.summary.startswith("gap_001 and gap_002 tie for first")
    assert after.summary == "gap_002 takes first place; the top 3 gains gap_005 and loses gap_003."
    assert [(p.gap, p.gained) for p in after.best] == [("gap_002", 1), ("gap_001", -1)]
    assert after.best[0].total == pytest.approx(0.75 * 5 + 0.25 * 7 / 3)


def test_the_chart_changes_hands_at_the_flip_point(rules):
    path = stability.rank_path(stability.examined(example(), rules), "importance")
    assert path.weights[4:6] == [0.4, 0.5]  # the leader changes at 0.455
    assert [rank == 1 for rank in path.ranks_of("gap_001")] == [True] * 5 + [False] * 6
    assert [rank == 1 for rank in path.ranks_of("gap_002")] == [False] * 5 + [True] * 6
    assert path.leaders == ["gap_001", "gap_002"]


def test_steps_follow_the_rules_and_stop_at_the_ends(rules, rules_with):
    assert [stability.stepped(0.4, steps, rules) for steps in (3, -50, 70)] == [0.43, 0, 1]
    assert stability.stepped(0.4, 1, rules_with("perturbation.what_if_step = 0.05")) == 0.45


def test_the_pair_to_judge_is_the_most_pressing_that_is_not_judged(rules):
    result = stability.examined(board_of([[5, 5], [5, 5], [2, 4], [4, 2], [1, 1]], [0.5, 0.5]), rules)
    calls = stability.close_calls(result, [], "main")
    assert [call.pair for call in calls] == [("g0", "g1"), ("g2", "g3")]
    pairs = [stability.pair_to_judge(result, calls, gap) for gap in ("", "g3", "g4")]
    assert pairs == [("g0", "g1"), ("g2", "g3"), ("g3", "g4")]
    assert stability.pair_to_judge(result, [calls[0]._replace(judged="yes"), calls[1]]) == ("g2", "g3")


def test_explanations_give_the_inputs_the_formula_and_the_rule(rules):
    result = stability.examined(example(), rules)
    scenario = stability_explanations.explain_scenario(result, result.perturbation_scenarios[0])
    assert "(9 pairs keep their order − 1 turn over) ÷ √(10 × 10" in " ".join(scenario.lines)
    assert scenario.rules[0].key == "verdicts.stable.from"
    flips = stability_explanations.explain_flips(result, result.leader_flips["importance"], of_leader=True)
    assert "  w × 3 + (1 − w) × 4   gap_001" in flips.lines
    assert "  2 at importance +20%" in stability_explanations.explain_gap(result, "gap_001").lines


@given(board=boards())
def test_any_board_can_be_put_into_words(board, rules):
    weights = zip(board.criteria, oracle.weights_of(board), strict=True)
    result = stability.examined(
        replace(board, criteria=tuple(replace(c, weight=float(w)) for c, w in weights)), rules
    )
    explanations = [
        stability_explanations.explain_verdict(result),
        stability_explanations.explain_gap(result, "g1"),
        stability_explanations.explain_scenario(result, result.telling_first[0]),
        *(
            stability_explanations.explain_flips(result, s, of_leader=False)
            for s in (result.shortlist_flips or {}).values()
        ),
    ]
    lines = [line for explanation in explanations for line in explanation.lines]
    words = " ".join([*lines, result.summary, result.headline, *result.notes]).replace("%", " ").split()
    assert not {"nan", "inf", "+inf", "None"} & set(words)
    assert "  " not in result.summary
    a, b = stability.pair_to_judge(result, stability.close_calls(result, [], "main"))
    assert a != b


def test_a_tau_that_misses_a_band_is_not_rounded_into_it():
    assert [phrases.correlation(tau) for tau in (0.7999, 0.8, 0.29, -1)] == ["0.79", "0.80", "0.29", "−1.00"]


def test_totals_get_the_decimals_that_tell_them_apart():
    assert list(map(phrases.total_writer([3.601, 3.6]), [3.601, 3.6, 2])) == ["3.601", "3.600", "2.000"]
    assert list(map(phrases.total_writer([1450, 240]), [1450, 240, 0.3])) == ["1,450", "240", "0.3"]


def test_a_cut_name_keeps_its_end_where_its_beginning_is_shared():
    assert phrases.abridged("Backlog item 196", 12, ["Backlog item 196", "Other"]) == "Backlog ite…"
    assert phrases.abridged("Backlog item 196", 12, ["Backlog item 7"]) == "Backlog…196"


def test_the_parts_of_a_customary_total_give_that_total(rules):
    board = board_of([[300, 2], [100, 4]], [0.5, 0.5], cost=["c1"], method="product", customary="RICE")
    lines = stability_explanations.explain_gap(stability.examined(board, rules), "g0").lines
    assert (
        " ".join(" ".join(lines[2:5]).split())
        == "Its RICE is 150, the product of these: 300 ^ 1.00 c0 2 ^ −1.00 c1"
    )
