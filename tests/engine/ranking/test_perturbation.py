"""The worked example, the edge cases, and the rules that steer them."""

import json
from itertools import product

import numpy as np
import pytest
from scipy import stats

from tests.engine.ranking.builders import EXAMPLE_SCORES, EXAMPLE_WEIGHTS, example
from trimtab.api.perturb import perturb
from trimtab.api.to_json import to_json
from trimtab.errors import InputError, RulesError
from trimtab.ranking.correlation import RankMove, compare_rankings
from trimtab.ranking.perturbation import perturb_board

ROWS = list(EXAMPLE_SCORES.values())
WEIGHTS = list(EXAMPLE_WEIGHTS.values())


def worked(**options):
    return perturb(EXAMPLE_SCORES, EXAMPLE_WEIGHTS, **options)


def test_the_worked_example():
    result = worked()
    first, *others = result.perturbation_scenarios
    assert result.totals == dict(zip(EXAMPLE_SCORES, [3.6, 3.4, 3.0, 2.4, 2.0], strict=True))
    assert (first.scenario_id, others[0].scenario_id) == ("importance_+20%", "importance_-20%")
    assert list(first.perturbed_weights.values()) == pytest.approx([0.48, 0.52 / 3, 0.52 / 3, 0.52 / 3])
    assert (first.ranking[:2], first.rank_changes, first.spearman_rho) == (["gap_002", "gap_001"], 2, 0.9)
    assert [scenario.kendall_tau for scenario in others] == [1] * 7
    assert (result.min_kendall_tau, result.stability_verdict, result.sensitive_dimensions) == (
        0.8,
        "stable",
        [],
    )
    assert result.leader_changes == ["importance_+20%"]
    ends = [end for span in result.leader_intervals.values() for end in span]
    assert ends == pytest.approx([0, 5 / 11, 0, 1 / 3, 3 / 19, 1, 1 / 9, 1], abs=1e-14)
    assert result.summary == (
        "The top 3 is safe: gap_001, gap_002 and gap_003. gap_001 leads, but first place is close: gap_002 "
        "takes over once importance passes 0.455 (+14%). The order as a whole is stable: ranks barely move "
        "(τ ≥ 0.80 in all 8 scenarios)."
    )
    assert result.headline == "✓ stable (agreement τ 0.80)   ! the leader changes if importance rises 14%"
    assert result.notes == []


def test_rescale_all_divides_the_whole_vector():
    result = worked(renormalize="rescale-all")
    assert result.perturbation_scenarios[0].perturbed_weights["importance"] == pytest.approx(0.48 / 1.08)
    assert (result.leader_changes, result.min_kendall_tau) == ([], 1)
    assert "(rescale-all)" in result.recipe


def test_it_says_when_the_other_reading_gives_another_verdict():
    # Among four gaps, the one swap that only `hold` reaches is τ = 4/6.
    result = perturb(ROWS[:4], WEIGHTS)
    assert (result.stability_verdict, result.sensitive_dimensions) == ("sensitive", ["criterion_1"])
    assert "sensitive under hold, and would be stable under rescale-all" in result.notes[0]


def test_625_rows_have_41_ranks():
    result = perturb(list(product(range(1, 6), repeat=4)), [0.4, 0.3, 0.2, 0.1])
    assert len(set(result.baseline_ranks.values())) == 41


def test_tied_gaps_share_the_better_rank_in_input_order():
    result = perturb({"d": [1, 1], "c": [2, 4], "a": [5, 5], "b": [4, 2]}, [0.5, 0.5], top=2)
    assert list(result.baseline_ranks.items()) == [("a", 1), ("c", 2), ("b", 2), ("d", 4)]
    assert (result.shortlist.safe, result.shortlist.contested, result.tied_at_cut) == (
        ["a"],
        ["c", "b"],
        ["c", "b"],
    )
    assert result.shortlist_flips is None
    assert "c and b tie at the cut of the top 2. A pairwise judgment" in result.notes[-1]


def test_all_ties_before_and_after_is_tau_1_and_only_before_is_0():
    same, split = perturb([[3, 3]] * 4, [0.5, 0.5]), perturb([[1, 5], [5, 1]], [0.5, 0.5])
    assert (same.min_kendall_tau, same.rhos, same.stability_verdict) == (1, [1] * 4, "stable")
    assert (split.min_kendall_tau, split.rhos, split.stability_verdict) == (0, [0] * 4, "unstable")
    assert same.leader_intervals is split.leader_intervals is None
    assert (same.shortlist.safe, len(same.shortlist.contested)) == ([], 4)


def test_totals_that_cancel_to_rounding_noise_tie():
    assert set(perturb([[0, 0, 0], [7, 7, -3], [-7, -7, 3]], [0.1, 0.2, 0.7]).baseline_ranks.values()) == {1}


@pytest.mark.parametrize("factor", [1e-300, 1e-12, 1e12, 3e307])
@pytest.mark.parametrize("options", [{}, {"method": "product"}, {"scale": "minmax"}])
def test_the_unit_of_the_scores_does_not_matter(factor, options):
    plain, scaled = (perturb(np.array(ROWS) * by, WEIGHTS, **options) for by in (1, factor))
    assert (scaled.rank_ranges, scaled.taus) == (plain.rank_ranges, plain.taus)
    assert np.allclose(list(scaled.leader_intervals.values()), list(plain.leader_intervals.values()))
    assert json.loads(to_json(scaled))["stability_verdict"] == plain.stability_verdict


def test_scores_at_both_ends_of_the_floats():
    result = perturb([[1.5e308, -1.5e308], [-1.5e308, 1.5e308]], [0.7, 0.3])
    assert result.leader_intervals["criterion_1"] == pytest.approx([0.5, 1])


def test_a_weight_of_1_stops_and_the_zeros_share_the_remainder():
    result = perturb(ROWS, [1, 0, 0, 0])
    up, down, *zeros = (list(s.perturbed_weights.values()) for s in result.perturbation_scenarios)
    assert [up, *zeros] == [[1, 0, 0, 0]] * 7
    assert down == pytest.approx([0.8, 0.2 / 3, 0.2 / 3, 0.2 / 3])
    notes = " ".join(result.notes)
    assert all(
        words in notes for words in ("stops at 1", "share the remainder equally", "zero weight does not move")
    )


@pytest.mark.parametrize("top", [5, 6, 10**30])
def test_a_pick_of_everything_is_safe(top):
    result = worked(top=top)
    assert result.shortlist.safe == list(EXAMPLE_SCORES)
    assert result.summary.startswith("All 5 gaps fit in the top")
    assert not any(span.ends for span in result.shortlist_flips.values())


def test_100000_gaps():
    scores = np.random.default_rng(1).integers(1, 1000, (100_000, 2))
    result = perturb(scores, [0.75, 0.25], top=50_000)
    expected = stats.kendalltau(scores @ [3, 1], scores @ [9, 1]).statistic
    assert result.perturbation_scenarios[0].kendall_tau == pytest.approx(expected, abs=1e-12)
    assert len(result.summary) < 500


def test_a_published_weighted_sum():
    """Triantaphyllou and Mann 1989, Decision Support Systems, example 1."""
    result = perturb([[1, 9, 9], [5, 2, 2], [1, 5, 9]], [8, 2, 3], normalize=True)
    assert list(result.totals.values()) == pytest.approx([53 / 13, 50 / 13, 45 / 13])


@pytest.mark.parametrize("weights", [[0.333] * 3, [0.334, 0.334, 0.333]])
def test_weights_at_the_edge_of_the_tolerance_are_scaled_to_1(weights):
    result = perturb([[1, 2, 3], [3, 2, 2]], weights)
    assert sum(result.weights.values()) == pytest.approx(1, abs=1e-15)
    assert "were scaled to 1" in result.notes[0]


@pytest.mark.parametrize(
    ("scores", "weights", "options", "message"),
    [
        (ROWS, [0.4, 0.2, 0.2, 0.1], {}, "sum to 0.9, .* normalize=True"),
        (ROWS, [0.4, 0.2, 0.2, 0.2011], {}, "sum to 1.0011"),
        (ROWS, [0.8, -0.2, 0.2, 0.2], {}, "criterion_2: the weight -0.2 is negative"),
        (ROWS, [np.nan, 0.2, 0.2, 0.2], {}, "not a finite number"),
        (ROWS, [np.inf, 0, 0, 0], {"normalize": True}, "not a finite number"),
        (ROWS, [0, 0, 0, 0], {"normalize": True}, "every weight is 0"),
        (ROWS, [[0.5, 0.5]], {}, r"weights\[0\]"),
        (ROWS, [0.5, 0.5], {}, "gap_1: it has 4 scores for 2 weights"),
        (ROWS[:1], WEIGHTS, {}, "at least 2 gaps"),
        ([], WEIGHTS, {}, "at least 2 gaps"),
        ([[1], [2]], [1], {}, "at least 4 scenarios, hence 2 criteria"),
        ([[1, 2], [3]], [0.5, 0.5], {}, "gap_2: it has 1 score"),
        ([[1, 2], [3, None]], [0.5, 0.5], {}, "gap_2, criterion_2: .* missing"),
        ([[1, 2], ["4o", 1]], [0.5, 0.5], {}, "gap_2, criterion_1: '4o'"),
        ([[1, np.inf], [3, 1]], [0.5, 0.5], {}, "gap_1, criterion_2: .* not a finite"),
        ([[1, 10**400], [3, 1]], [0.5, 0.5], {}, "gap_1, criterion_2"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 4), [0.5, 0.5], {}, "gap_2, criterion_2: .* missing"),
        ([1, 2], [0.5, 0.5], {}, "not a list"),
        (None, [0.5, 0.5], {}, "scores: None is not a list"),
        ([[1, 0], [3, 1]], [0.5, 0.5], {"method": "product"}, "gap_1, criterion_2: .* above 0"),
        ([[1, 2], [3, 1]], [0.5, 0.5], {"per": [1, 0]}, "gap_2, size: the size is 0"),
        ([[1, 2], [3, 1]], [0.5, 0.5], {"per": [1]}, "per: .*1 size"),
        ([[1e300, 2], [3, 1]], [0.5, 0.5], {"per": [1e-300, 1]}, "too large"),
        (ROWS, WEIGHTS, {"method": "product", "scale": "minmax"}, "Leave the scaling out"),
        (ROWS, WEIGHTS, {"method": "prodcut"}, "Did you mean product"),
        (ROWS, WEIGHTS, {"top": 0}, "top: 0 is not allowed"),
        (ROWS, WEIGHTS, {"cost": [4]}, "from 0 to 3"),
        (ROWS, EXAMPLE_WEIGHTS, {"cost": ["novlty"]}, "Did you mean novelty"),
        (ROWS, WEIGHTS, {"ids": list("abcda")}, "the gap a is used 2 times"),
        (ROWS, WEIGHTS, {"criteria": ["a"]}, "1 name cannot label 4 weights"),
    ],
)
def test_each_gate_gives_its_reason(scores, weights, options, message):
    with pytest.raises(InputError, match=message):
        perturb(scores, weights, **options)


def test_every_shape_of_input_gives_the_same_result():
    names = {"ids": list(EXAMPLE_SCORES), "criteria": list(EXAMPLE_WEIGHTS)}
    records = {gap: dict(zip(EXAMPLE_WEIGHTS, row, strict=True)) for gap, row in EXAMPLE_SCORES.items()}

    class Frame:
        index, columns = names.values()

        def __array__(self, dtype=None, copy=None):
            return np.array(ROWS)

    array = np.array(ROWS, float)
    results = [
        perturb(array, np.array(WEIGHTS), **names),
        perturb(map(tuple, ROWS), tuple(WEIGHTS), **names),
        perturb(records, WEIGHTS),
        perturb(Frame(), dict(reversed(EXAMPLE_WEIGHTS.items()))),
    ]
    array[:] = 0
    assert {to_json(result) for result in results} == {to_json(worked())}


def test_comparing_two_rankings(rules):
    found = compare_rankings({"a": 1, "b": 2, "c": 3, "d": 4}, {"d": 40, "c": 10, "b": 30, "a": 20}, rules)
    assert (found.kendall_tau, found.spearman_rho) == pytest.approx((2 / 6, 1 - 6 * 6 / 60))
    assert (found.rank_changes, found.large_moves) == (3, (RankMove("c", 3, 1),))
    with pytest.raises(InputError, match="only one of the two rankings has b and c"):
        compare_rankings({"a": 1, "b": 2}, {"a": 1, "c": 2}, rules)


@pytest.mark.parametrize(
    ("rule", "read", "expected"),
    [
        ("perturbation.step = 0.125", lambda r: r.perturbation_scenarios[1].scenario_id, "importance_-12.5%"),
        ("perturbation.step = 0.1", lambda r: r.leader_changes, []),
        ("perturbation.renormalize = 'rescale-all'", lambda r: r.min_kendall_tau, 1),
        ("perturbation.top = 1", lambda r: r.shortlist.contested, ["gap_001", "gap_002"]),
        ("perturbation.large_move = 1", lambda r: len(r.perturbation_scenarios[0].large_moves), 2),
        (
            "verdicts.stable.above = 0.8",
            lambda r: (r.stability_verdict, r.sensitive_dimensions),
            ("sensitive", ["importance"]),
        ),
        (
            "verdicts.solid.from = 0.9",
            lambda r: (r.stability_verdict, r.sensitive_dimensions),
            ("stable", []),
        ),
        ("verdicts.stable = {label = 'firm', mark = '+'}", lambda r: r.headline[:6], "+ firm"),
        ("verdicts.stable.steady = false", lambda r: len(r.sensitive_dimensions), 4),
        ("scoring.tie_tolerance = 0.06", lambda r: r.leaders, ["gap_001", "gap_002"]),
        ("scoring.method = 'product'", lambda r: round(r.totals["gap_002"], 9), round(5**0.6, 9)),
        ("scoring.scaling = 'minmax'", lambda r: r.totals["gap_002"], 0.6),
        ("scoring.dominance_top = 3", lambda r: r.dominated, {"gap_003": "gap_001"}),
    ],
)
def test_a_rule_changes_the_result(rules_with, rule, read, expected):
    assert read(perturb_board(example(), rules_with(rule))) == expected


@pytest.mark.parametrize(
    "rule", ["board.min_gaps = 6", "board.max_criteria = 3", "perturbation.min_scenarios = 9"]
)
def test_a_rule_closes_a_gate(rules_with, rule):
    with pytest.raises(InputError, match=r"at (least|most) [369]"):
        worked(rules=rules_with(rule))


def test_a_rule_opens_the_gate_on_weights(rules_with):
    result = perturb(ROWS, [0.36, 0.18, 0.18, 0.18], rules=rules_with("scoring.weight_tolerance = 0.1"))
    assert result.min_kendall_tau == 0.8


@pytest.mark.parametrize(
    "rule",
    [
        "verdicts.stable.from = 1.5",
        "perturbation.step = 0",
        "perturbation.step = 20",
        "board.scale = [5, 1]",
        "board.required_fields = ['owner']",
        "board.criteria = [{name = 'a', weight = 0.5}]",
    ],
)
def test_a_rule_out_of_range_is_refused(rules_with, rule):
    with pytest.raises(RulesError, match=f"team.toml, {rule.partition(' ')[0]}"):
        rules_with(rule)
