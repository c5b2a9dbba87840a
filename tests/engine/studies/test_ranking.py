import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from tests.engine.studies.builders import WORKED, board, ranking, scenarios
from trimtab.errors import InputError
from trimtab.ranking.matrix import matrix_of
from trimtab.ranking.ranks import ranks_of
from trimtab.studies.study import Axis, DeclaredScenario, OwnBand, Uncertainty
from trimtab.studies.subjects.ranking.methods import METHODS, SCALINGS, Scorer
from trimtab.studies.subjects.ranking.tally import Tally

WEIGHTS_ONLY = {"vary": ("weights",)}


def totals(of, variant, rules):
    scorer = Scorer(of, matrix_of(of, rules), rules)
    return scorer.totals(variant, scorer.table[None])[0]


def shares(of, rules, **model):
    chart = ranking(of, rules, uncertainty=Uncertainty(**model), **WEIGHTS_ONLY).charts.rank_shares[-1]
    return {row.id: row.shares for row in chart.rows}


def test_the_worked_example(rules):
    result = ranking(WORKED, rules)
    assert (result.stability_verdict, result.fragility_index) == ("stable", approx(22 / 37))
    region = next(region for region in result.instability_regions if region.axis == "a")
    assert (region.low, region.high, region.scenario_ids) == (approx(5 / 11), approx(0.48), ("a_+20%",))
    effects = {driver.axis: driver.effect for driver in result.dominant_drivers}
    assert (effects["a"], effects["b"]) == (approx(0.2), 0)
    assert scenarios(result)["without criterion c"].conclusion_changed
    assert not scenarios(result)["without gap g1"].conclusion_changed


def test_a_tie_for_first_is_as_fragile_as_can_be(rules):
    assert ranking(board([[1, 2], [2, 1], [1, 1]], [0.5, 0.5]), rules).fragility_index == 1


def test_a_dominant_leader_is_not_fragile(rules):
    result = ranking(board([[5, 5], [2, 1], [1, 2]], [0.6, 0.4]), rules)
    assert (result.fragility_index, result.instability_regions) == (0, ())


def test_the_methods_disagree_as_triantaphyllou_and_mann_found(rules):
    """Decision Support Systems, 1989, example 1."""
    example = board([[1, 9, 9], [5, 2, 2], [1, 5, 9]], [8 / 13, 2 / 13, 3 / 13])
    assert totals(example, SCALINGS[0], rules) == approx([4.076923077, 3.846153846, 3.461538462], abs=1e-6)
    assert totals(example, SCALINGS[2], rules) == approx([0.278296703, 0.481868132, 0.239835165], abs=1e-6)
    methods = ranking(example, rules).sensitivity_report.methods
    assert (methods.leaders["weighted sum"], methods.leaders["column shares"]) == (("g1",), ("g2",))
    assert "column shares" in methods.diverged[0].variants
    assert methods.converged == ()


def test_topsis_by_hand(rules):
    # The columns have length 5, so the weighted rows are (0.45, 0.15) and (0.6, 0.2); b is a cost.
    found = totals(board([[3, 3], [4, 4]], [0.75, 0.25], costs="b"), METHODS[2], rules)
    assert found == approx([0.05 / 0.2, 0.15 / 0.2])


@pytest.mark.parametrize("options", [{}, {"scaling": "minmax"}, {"method": "product"}, {"per": "c"}])
def test_each_rescored_and_dropped_board_ranks_as_that_board_would(rules, options):
    scores = np.random.default_rng(3).integers(1, 6, (6, 3)).tolist()
    whole = board(scores, [0.6, 0.4], costs="b", **options)
    report = ranking(whole, rules).sensitivity_report

    def shortlist(rows):
        ranks = matrix_of(board(rows, [0.6, 0.4], costs="b", **options), rules).ranks()
        return (ranks <= 3).tolist(), (ranks == 1).tolist()

    expected = set()
    for row in range(6):
        for column, name in enumerate(whole.columns):
            for value in {scores[row][column] - 1, scores[row][column] + 1} & {1, 2, 3, 4, 5}:
                moved = [list(score) for score in scores]
                moved[row][column] = value
                if shortlist(moved) != shortlist(scores):
                    expected.add((f"g{row + 1}", name, value))
    assert {(s.gap, s.criterion, s.moved_to) for s in report.decisive_scores} == expected != set()


def test_dropping_a_gap_reverses_others_under_min_max_only(rules):
    # With g3, a spans 1 to 5 and g2 leads 0.85 to 0.6. Without it, a spans 4 to 5 and g1 leads 0.6 to 0.4.
    example = board([[5, 1], [4, 2], [1, 1]], [0.6, 0.4], scaling="minmax")
    result = ranking(example, rules)
    assert scenarios(result)["without gap g3"].conclusion_changed
    reversals = {(r.variant, r.dropped, r.passes, r.passed) for r in result.sensitivity_report.rank_reversals}
    assert ("min-max scaling", "g3", "g1", "g2") in reversals
    assert not any(variant.startswith("weighted") for variant, *_ in reversals)


def test_a_product_is_not_tried_on_a_zero(rules):
    result = ranking(board([[0, 3], [2, 1], [1, 1]], [0.5, 0.5]), rules)
    assert "weighted product" not in scenarios(result)
    assert "Not tried: weighted product, as it needs scores above 0." in result.notes


def test_only_declared_axes_move(rules):
    declared = {"a": Axis("weight", low=0.3, high=0.45)}
    explicit = {"all on a": DeclaredScenario({"a": 1})}
    result = ranking(WORKED, rules, axes=declared)
    assert list(scenarios(result)) == ["a=0.3", "a=0.45"]
    assert result.fragility_index == approx(0.05 / (0.05 + 3 / 55))
    assert scenarios(ranking(WORKED, rules, axes=declared, scenarios=explicit))["all on a"].conclusion_changed


def test_people_and_a_given_ranking(rules):
    people = {"Ana": {"a": 4, "b": 2, "c": 2, "d": 2}, "Bo": {"a": 1}}
    given = ("g5", "g2", "g3", "g4", "g1")
    report = ranking(WORKED, rules, people=people, baseline_ranking=given).sensitivity_report
    assert (report.people.diverged[0].conclusion, report.people.diverged[0].variants) == (
        "g1 leads",
        ("Bo's weights",),
    )
    assert (report.given_ranking.kendall_tau, report.given_ranking.spearman_rho) == approx((-0.4, -0.6))
    assert [(m.id, m.from_, m.to) for m in report.given_ranking.large_moves] == [("g5", 1, 5), ("g1", 5, 1)]


def test_the_metric_and_own_bands(rules):
    bands = {"weak": OwnBand(), "tight": OwnBand(start=0.95)}
    result = ranking(WORKED, rules, metric="spearman", bands=bands, **WEIGHTS_ONLY)
    assert (result.dominant_drivers[0].axis, result.dominant_drivers[0].effect) == ("a", approx(0.1))
    assert (result.stability_verdict, result.verdict_label) == ("stable", "weak")


def test_the_rules_limit_what_is_tried(rules_with):
    own = rules_with(
        '[studies.ranking]\nvary = ["weights", "scores"]\ngaps_tried = 1\nscore_step = 0.5\nmax_shares = 20'
    )
    result = ranking(WORKED, own)
    assert len(result.scenario_results) == 8 + 7
    assert "score g1.a=3.5" in scenarios(result)
    assert len(result.charts.rank_shares[0].rows[0].shares) == 4
    assert "score g1.a=110" in scenarios(ranking(board([[100, 1], [200, 2]], [0.5, 0.5]), rules_with("")))


def test_first_rank_shares_match_the_exact_polytope_volumes(rules):
    example = board([[1, 2, 3], [3, 3, 1], [2, 1, 5], [3, 2, 1]], [0.4, 0.3, 0.3])
    result = ranking(example, rules, **WEIGHTS_ONLY)
    report = result.sensitivity_report
    assert report.first_rank_share == approx({"g1": 0, "g2": 7 / 15, "g3": 8 / 15, "g4": 0}, abs=0.015)
    assert report.first_rank_standard_error["g2"] == approx(0.005, abs=0.0001)
    table = np.array([row.shares for row in result.charts.rank_shares[0].rows])
    assert [*table.sum(axis=0), *table.sum(axis=1)] == approx([1] * 8)
    assert result == ranking(example, rules, **WEIGHTS_ONLY)
    assert shares(example, rules, seed=2)["g2"][0] != report.first_rank_share["g2"]


@pytest.mark.parametrize("scores", [np.linspace(-3, 3, 50), np.arange(3.0)])
@pytest.mark.parametrize("groups", [[0, 1, 2, 3, 4, 5], [1, 0, 1, 2, 1, 0], [0] * 6])
def test_the_tally_agrees_with_counting_ranks_one_by_one(scores, groups):
    distinct = np.random.default_rng(4).choice(scores, (300, max(groups) + 1))
    totals, tally = distinct[:, groups], Tally(np.array(groups), 4)
    if (left := tally.add_untied(distinct, 1e-9, 0)).any():
        tally.add(ranks_of(totals[left], 1e-9))
    expected = np.zeros((6, 6))
    for row in totals:
        for gap, total in enumerate(row):
            better, equal = (row > total).sum(), (row == total).sum()
            expected[gap, better : better + equal] += 1 / equal / 300
    assert tally.shares(300) == approx(expected[:, :4])


def test_tied_gaps_split_their_ranks(rules):
    assert shares(board([[5, 5], [3, 2], [3, 2], [1, 1]], [0.5, 0.5]), rules)["g2"] == (0, 0.5, 0.5, 0)


def test_weights_near_the_baseline_or_in_order(rules):
    # g1 leads when a weighs more than 2/3, which is two thirds of the weights in which a is the heavier.
    pair = board([[2, 1], [1, 3]], [0.8, 0.2])
    assert shares(pair, rules)["g1"][0] == approx(1 / 3, abs=0.015)
    assert shares(pair, rules, weights=("near",))["g1"][0] == 1
    assert shares(pair, rules, near=0.9)["g1"][0] < 0.9
    assert shares(pair, rules, weights=("ordered",))["g1"][0] == approx(2 / 3, abs=0.015)
    assert shares(pair, rules, order=("b",))["g1"][0] == 0


def test_scores_as_ranges(rules):
    pair = board([[3, 3], [4, 3]], [0.5, 0.5])
    assert shares(pair, rules, scores={"g1": {"a": (1, 5)}})["g1"][0] == approx(1 / 4, abs=0.015)
    # Two uniform scores, 2 wide and 1 apart, trade places one time in eight.
    assert shares(replace(pair, criteria=board([], [1, 0]).criteria), rules, score_spread=1)["g1"][
        0
    ] == approx(1 / 8, abs=0.015)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"vary": ("methods",)}, "a verdict needs scenario results"),
        ({"axes": {"z": Axis()}}, "no criterion z"),
        ({"axes": {"a": Axis(high=2)}}, "not a weight"),
        ({"scenarios": {"s": DeclaredScenario({"a": 0.5})}}, "not a declared axis"),
        ({"people": {"Bo": {"z": 1}}}, "people.Bo.z"),
        ({"people": {"Bo": {"a": -1}}}, "people.Bo"),
        ({"baseline_ranking": ("g1", "g9")}, "g9 is not a ranked gap"),
        ({"uncertainty": Uncertainty(order=("z",))}, "z is not a criterion"),
        ({"uncertainty": Uncertainty(scores={"g1": {"a": (3, 1)}})}, "does not rise"),
        ({"metric": "difference"}, "no metric for a ranking"),
    ],
)
def test_refusals(rules, keys, said):
    with pytest.raises(InputError, match=said):
        ranking(WORKED, rules, **keys)
