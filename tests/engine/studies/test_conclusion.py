import math
from decimal import Decimal

import numpy as np
import pytest
from pytest import approx

from tests.engine.studies.builders import launch, scenarios
from trimtab.api.assess import assess
from trimtab.errors import CancelledError, InputError


def of_x(rules, output, baseline, axis, holds_when="output > 0", **more):
    return launch(
        rules, output=output, holds_when=holds_when, baseline={"x": baseline}, axes={"x": axis}, **more
    )


def test_two_assumptions_that_change_the_conclusion_only_together(rules):
    result = launch(rules)
    report = result.sensitivity_report
    assert (result.stability_verdict, report.robustness) == ("sensitive", "moderate")
    assert report.assumptions == {"users": "moderate", "cost": "moderate"}
    assert result.fragility_index == approx(25 / 55)
    assert report.baseline_output == 300
    assert [(d.axis, d.effect) for d in result.dominant_drivers] == [("users", 400), ("cost", 200)]
    (pair,) = report.interaction_effects
    assert (pair.axes, pair.effect, pair.conclusion_changed, pair.only_together) == (
        ("users", "cost"),
        0,
        True,
        True,
    )
    assert (report.break_even["users"].below, report.break_even["cost"].above) == (70, 1000)
    assert result.instability_regions == ()
    assert all(scenario_result.evidence for scenario_result in result.scenario_results)
    assert "not thereby a cause" in result.uncertainties[-1]


def test_an_axis_without_values_moves_by_the_step(rules, rules_with):
    axes = {"users": {}, "price": {}}
    result = launch(rules, axes=axes)
    assert scenarios(result)["users_-20%"].output == 100
    # (80 − 100) × (8 − 10) is what the two add to their single effects.
    assert result.sensitivity_report.interaction_effects[0].effect == 40
    assert len(result.scenario_results) == 8
    assert scenarios(launch(rules_with("studies.step = 0.5"), axes=axes))["users_-50%"].output == -200


@pytest.mark.parametrize(
    ("low", "cost", "verdict", "robustness", "ratings"),
    [
        (95, 750, "stable", "robust", ["low", "low"]),
        (85, 750, "stable", "robust", ["moderate", "low"]),
        (60, 750, "sensitive", "moderate", ["critical", "low"]),
        (60, 1100, "unstable", "fragile", ["critical", "critical"]),
    ],
)
def test_verdicts_and_ratings(rules, low, cost, verdict, robustness, ratings):
    result = launch(rules, axes={"users": {"low": low}, "cost": {"high": cost}})
    assert (result.stability_verdict, result.sensitivity_report.robustness) == (verdict, robustness)
    assert list(result.sensitivity_report.assumptions.values()) == ratings
    assert (result.fragility_index >= 0.5) == ("critical" in ratings)


def test_verdicts_and_ratings_follow_the_rules(rules_with):
    own = rules_with(
        """[studies]
        margin_used = 0.1
        ratings.near = "watch"
        unchanged = { verdict = "firm", label = "Firm", robustness = "solid" }
        verdicts.shaky = { from = 0.5, robustness = "brittle" }"""
    )
    calm = launch(own, axes={"users": {"low": 95}})
    assert (calm.stability_verdict, calm.verdict_label) == ("firm", "Firm")
    assert (calm.sensitivity_report.robustness, calm.sensitivity_report.assumptions) == (
        "solid",
        {"users": "watch"},
    )
    half = launch(own, axes={"users": {"low": 60}, "cost": {"high": 710}})
    assert (half.stability_verdict, half.sensitivity_report.robustness) == ("shaky", "brittle")


def test_a_region_runs_from_the_bound_to_the_break_even(rules):
    result = launch(rules, axes={"users": {"low": 40, "high": 120, "steps": 5}})
    (region,) = result.instability_regions
    assert (region.axis, region.low, region.high) == ("users", 40, 70)
    assert region.scenario_ids == ("users=40", "users=60")
    assert result.fragility_index == approx(60 / 90)


@pytest.mark.parametrize(("holds_when", "changed"), [("output > 0", True), ("output >= 0", False)])
def test_a_bound_exactly_at_the_break_even(rules, holds_when, changed):
    result = launch(rules, holds_when=holds_when, axes={"users": {"low": 70}})
    assert result.scenario_results[0].conclusion_changed == changed
    assert result.fragility_index == approx(0.5)
    assert (result.fragility_index >= 0.5) == changed


def test_only_the_way_that_the_study_moves_counts(rules):
    assert launch(rules, axes={"users": {"high": 200}}).fragility_index == 0


def test_a_failure_between_two_bounds_that_hold_is_found(rules):
    result = of_x(rules, "(x - 3) * (x - 4)", 1, {"low": 0, "high": 10})
    (region,) = result.instability_regions
    assert (region.low, region.high, region.scenario_ids) == (3, 4, ("x=3.5",))
    assert result.fragility_index == approx(9 / 11)


def test_a_break_even_at_the_brink_of_the_formulas_domain(rules):
    turns = of_x(rules, "log(x) + 7", 10, {}).sensitivity_report.break_even["x"]
    assert (turns.below, turns.above) == (approx(math.exp(-7)), None)


def test_the_search_ends_where_the_rules_say(rules, rules_with):
    assert of_x(rules, "1000 - x", 1, {"high": 2}).fragility_index == approx(1 / 1000)
    assert of_x(rules_with("studies.search.widest = 10"), "1000 - x", 1, {"high": 2}).fragility_index == 0


def test_the_margin_is_measured_to_the_threshold_on_that_side(rules):
    used = launch(
        rules, holds_when="-1000 < output < 400", axes={"users": {"high": 106}, "cost": {"high": 830}}
    )
    assert used.sensitivity_report.margin_used == {"users": approx(0.6), "cost": approx(0.1)}


def test_a_conclusion_that_does_not_hold_can_change_too(rules):
    result = launch(rules, holds_when="output > 500")
    assert not result.sensitivity_report.holds
    assert result.sensitivity_report.assumptions["users"] == "critical"
    assert "does not hold" in result.summary


def test_a_division_by_zero_does_not_sink_the_study(rules):
    result = of_x(rules, "10 / x", 2, {"low": 0, "high": 4})
    zero = scenarios(result)["x=0"]
    assert (zero.output, zero.conclusion_changed, zero.error) == (None, False, "it divides by zero")
    assert (result.stability_verdict, scenarios(result)["x=4"].output) == ("stable", 2.5)
    assert result.fragility_index < 0.5
    assert "x=0: it divides by zero" in result.uncertainties[0]


def test_the_relative_metric_keeps_the_direction_of_a_negative_output(rules):
    result = launch(rules, metric="relative", output="cost - users * price", holds_when="output < 0")
    assert scenarios(result)["cost=900"].effect == approx(2 / 3)
    assert scenarios(result)["cost=900"].output == -100


def test_pairs_can_be_declined_and_scenarios_spelled_out(rules):
    assert launch(rules, interactions=False).stability_verdict == "stable"
    slump = {"slump": {"set": {"users": 80, "cost": 850}, "evidence": "as in 2020"}}
    result = launch(rules, interactions=False, scenarios=slump)
    assert (scenarios(result)["slump"].output, result.stability_verdict) == (-50, "sensitive")
    assert "as in 2020" in scenarios(result)["slump"].evidence


def test_own_bands_and_labels(rules):
    bands = {"good": {"from": 300}, "loss": {"label": "a loss"}, "thin": {"above": 0}}
    result = launch(rules, bands=bands, labels={"sensitive": "amber", "moderate": "watch"})
    assert result.sensitivity_report.baseline_band == "good"
    assert [scenario_result.band for scenario_result in result.scenario_results] == [
        "thin",
        "good",
        "thin",
        "a loss",
        "good",
    ]
    assert (result.stability_verdict, result.verdict_label) == ("sensitive", "amber")
    assert result.sensitivity_report.assumption_labels["users"] == "watch"
    assert launch(rules, bands=bands, holds_when=None).stability_verdict == "unstable"


def test_the_map_agrees_with_the_formula(rules_with):
    (chart,) = launch(rules_with("studies.maps = { columns = 14, rows = 5 }")).charts.maps
    assert (len(chart.x), len(chart.y)) == (14, 5)
    assert chart.cells == tuple("".join("+" if x * 10 > y else "-" for x in chart.x) for y in chart.y)
    assert chart.sentence == "The conclusion fails with users low and cost high."


def test_the_tornado_holds_each_axis_ends(rules):
    chart = launch(rules).charts.tornado
    assert (chart.baseline, chart.thresholds) == (300, (0,))
    assert [(bar.axis, bar.low.output, bar.high.output) for bar in chart.bars] == [
        ("users", 50, 700),
        ("cost", 100, 100),
    ]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"baseline": None}, "baseline: the study has no baseline"),
        ({"axes": {"churn": {}}}, "no baseline: the axis churn"),
        ({"output": "users / (price - 10)"}, "no baseline: it cannot be computed, as it divides by zero"),
        ({"metric": None}, "metric: the study has no metric"),
        ({"metric": "kendall"}, "no metric for a conclusion"),
        ({"scenarios": {"cheap": {"set": {"price": 5}}}}, "it changes price, which is not a declared axis"),
        ({"axes": None}, "a verdict needs scenario results"),
        ({"output": "1 / (users - 5)", "axes": {"users": {"low": 5}}}, "none can be computed"),
        ({"holds_when": None}, "no conclusion to test"),
        ({"holds_when": "output + 1"}, "not a condition"),
        ({"axes": {"users": {"low": 9, "high": 1}}}, "low = 9 is above high = 1"),
        ({"axes": {"users": {"low": math.nan}}}, "axes.users.low: nan and inf"),
        ({"axes": {"users": {"challenged": [10**400]}}}, "too large"),
        ({"baseline": {"users": 10**400, "price": 1, "cost": 1}}, "too large"),
        ({"axes": {"users": {"challenged": ["80"]}}}, "without quotes"),
        ({"axes": {"users": {"steps": 10**9}}}, "over the limit of 50,000"),
        ({"axes": {"users": {"lwo": 1}}}, "Did you mean low?"),
        ({"uncertainty": {"draws": 10**9}}, "uncertainty.draws"),
        ({"subgroups": ["a"]}, "does not use this key"),
        ({"subject": "conclusions"}, "Did you mean conclusion?"),
        ({"bands": {"a": {}, "b": {}}}, "begins where a does"),
        ({"labels": {"stabel": "x"}}, "Did you mean stable?"),
        ({"metric": "relative", "output": "users - 100"}, "the baseline output is 0"),
    ],
)
def test_refusals_name_what_is_missing(rules, changes, said):
    with pytest.raises(InputError) as refusal:
        launch(rules, **changes)
    assert said in str(refusal.value)


def test_a_missing_metric_is_refused_before_anything_is_evaluated(rules):
    calls = []
    with pytest.raises(InputError, match="no metric"):
        assess({"baseline": {"x": 1}, "axes": {"x": {}}}, function=lambda x: calls.append(x), rules=rules)
    assert calls == []


@pytest.mark.parametrize("number", [float, np.float64, Decimal])
def test_a_callable_with_discrete_choices(rules, number):
    def profit(users, growth, audited):
        return number({"flat": users, "falling": users - 60}[growth] - 50 - 5 * audited)

    study = {
        "metric": "difference",
        "holds_when": "output > 0",
        "baseline": {"users": 100, "growth": "flat", "audited": False},
        "axes": {"users": {}, "growth": {"kind": "model", "challenged": ["falling"]}, "audited": {}},
    }
    result = assess(study, function=profit, rules=rules)
    assert result.sensitivity_report.assumptions == {"users": "low", "growth": "critical", "audited": "low"}
    assert result.fragility_index == (1 + 1 / 2) / 2


def test_a_callable_that_fails_in_one_scenario(rules):
    study = {"metric": "difference", "baseline": {"x": 4}, "axes": {"x": {"low": -1, "high": 9}}}
    result = assess(study, function=lambda x: math.sqrt(x) > 1, rules=rules)
    assert "ValueError" in scenarios(result)["x=-1"].error
    assert result.sensitivity_report.break_even["x"].below == 1


def test_a_run_can_be_cancelled(rules):
    def progress(done, total):
        if done:
            raise CancelledError

    study = {"metric": "difference", "output": "x > 0", "baseline": {"x": 1}, "axes": {"x": {}}}
    with pytest.raises(CancelledError):
        assess(study, rules=rules, progress=progress)


STATED = {
    "metric": "difference",
    "holds_when": "output > 0",
    "baseline": {"output": 100},
    "axes": {name: {"kind": "assumption"} for name in ("churn", "audit", "hiring", "rent", "fx")},
    "scenarios": {
        "churn doubles": {"axes": ["churn"], "output": -20, "evidence": "last winter"},
        "late audit": {"axes": ["audit"], "output": 70},
        "no hire": {"axes": ["hiring"], "output": 60},
        "rent rises": {"axes": ["rent"], "output": 50},
        "weak euro": {"axes": ["fx"], "holds": True},
        "both late": {"axes": ["audit", "hiring"], "output": -5},
    },
}


def test_stated_assumptions_are_rated_from_their_outcomes(rules):
    result = assess(STATED, rules=rules)
    report = result.sensitivity_report
    assert list(report.assumptions.values()) == ["critical", "moderate", "moderate", "moderate", "low"]
    assert report.interaction_effects[0].effect == -105 + 30 + 40
    assert (result.stability_verdict, result.fragility_index) == ("sensitive", (1 + 1 / 5) / 2)
    assert result.instability_regions[0].scenario_ids == ("churn doubles",)
    assert "last winter" in result.findings[0]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"scenarios": {}}, "a verdict needs scenario results, but churn has not been challenged"),
        ({"scenarios": {"s": {"axes": ["tax"], "holds": True}}}, "tax, which is not a declared axis"),
        ({"baseline": {}}, "no baseline"),
        ({"baseline": {"output": 5, "holds": False}}, "contradicts"),
        ({"baseline": {"users": 5}}, "no output"),
    ],
)
def test_stated_refusals(rules, changes, said):
    with pytest.raises(InputError, match=said):
        assess(STATED | changes, rules=rules)


@pytest.mark.parametrize(
    ("output", "holds_when", "low", "high"),
    [
        ("(users - 103.333)^2 - 0.0001", "output > 0", 103.323, 103.343),
        ("abs(users / 3 - 34.444) - 0.001", "output > 0", 103.329, 103.335),
        ("-1 if 103.31 < users < 103.32 else 1", "output > 0", 103.31, 103.32),
        ("2 * users", "output < 206.62 or output > 206.64", 103.31, 103.32),
    ],
)
def test_a_failure_narrower_than_a_step_of_the_search_is_found(rules, output, holds_when, low, high):
    result = launch(rules, output=output, holds_when=holds_when, axes={"users": {}})
    (region,) = result.instability_regions
    assert (region.low, region.high) == approx((low, high), abs=1e-8)
    assert region.scenario_ids


def test_how_many_dips_get_a_closer_look_is_a_rule(rules_with):
    dip = {"output": "(users / 3 - 34.444)^2 - 0.00001", "axes": {"users": {}}}
    assert launch(rules_with("studies.search.dips = 0"), **dip).stability_verdict == "stable"


@pytest.mark.parametrize("function", [lambda n: len(range(n)), lambda n: {8: 8, 10: 10, 12: 12}[n]])
def test_a_callable_that_takes_only_whole_numbers(rules, function):
    study = {"metric": "difference", "holds_when": "output > 8", "baseline": {"n": 10}, "axes": {"n": {}}}
    result = assess(study, function=function, rules=rules)
    assert [scenario_result.output for scenario_result in result.scenario_results] == [8, 12]
    assert (result.sensitivity_report.break_even["n"].below, result.fragility_index) == (8, 0.5)


def test_an_index_just_below_a_half_is_not_shown_as_a_half(rules):
    result = launch(rules, holds_when="output >= 0", axes={"users": {"low": 70}})
    assert (result.stability_verdict, result.fragility_shown) == ("stable", "0.49")
