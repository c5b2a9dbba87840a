"""The BCG trials are from Colditz et al. 1994, and their results from metafor; see bcg_results.toml."""

import math
import tomllib
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar

from tests.engine.studies.builders import scenarios
from trimtab.api.assess import assess
from trimtab.errors import InputError
from trimtab.studies.runner import run_study
from trimtab.studies.study import Study
from trimtab.studies.subjects.meta_analysis.pool import Pool
from trimtab.studies.subjects.meta_analysis.trials import Trial

BCG = Path(__file__).with_name("bcg.csv")
METAFOR = tomllib.loads(BCG.with_name("bcg_results.toml").read_text())
TOLERANCE = 1e-5


def fit(pooled):
    return [pooled.estimate, pooled.se, pooled.low, pooled.high, pooled.tau2, pooled.q, pooled.i2, pooled.h2]


def pooled(rules, effects, variance=0.01, **keys):
    trials = [Trial(f"s{at}", effect, variance) for at, effect in enumerate(effects, 1)]
    return run_study(Study("meta-analysis", **keys), trials, rules)


@pytest.mark.parametrize("estimator", ["REML", "DL", "fixed"])
def test_bcg_agrees_with_metafor(rules_with, estimator):
    rules = rules_with(f'studies.meta.estimator = "{estimator}"')
    report, expected = assess(BCG, subgroups=["alloc"], rules=rules).sensitivity_report, METAFOR[estimator]
    assert fit(report.pooled) == approx(expected["pooled"], abs=TOLERANCE)
    for without, published in zip(report.leave_one_out.values(), expected["leave_one_out"], strict=True):
        assert fit(without) == approx(published, abs=TOLERANCE)
    for level, published in expected["subgroups"].items():
        assert fit(report.subgroups["alloc"].levels[level]) == approx(published, abs=TOLERANCE)


def test_bcg_is_stable_although_two_subgroups_are_not(rules):
    result = assess(BCG, subgroups=["alloc"], rules=rules)
    report = result.sensitivity_report
    assert [row.own.estimate for row in result.charts.forest.rows] == approx(METAFOR["yi"], abs=TOLERANCE)
    assert list(report.residuals.values()) == approx(METAFOR["rstudent"], abs=TOLERANCE)
    assert report.prediction_interval == approx(METAFOR["prediction"], abs=TOLERANCE)
    assert (result.stability_verdict, report.outliers, len(result.scenario_results)) == ("stable", (), 15)
    assert [driver.axis for driver in result.dominant_drivers[:2]] == ["estimator", "Hart & Sutherland 1977"]
    assert "alternate and systematic alone would conclude otherwise" in result.findings[-1]
    assert sum(row.weight for row in result.charts.forest.rows) == approx(1)


def test_several_studies_left_out_are_whole_steps(rules):
    # With equal effects z = 0.1 × √k ÷ 0.1, which falls below 1.96 at k = 3.
    result = pooled(rules, [0.1] * 6)
    assert (result.stability_verdict, result.fragility_index) == ("stable", 1 / (1 + 3))


def test_one_study_that_is_enough_counts_as_a_discrete_challenge(rules):
    # z is 2.0 with all four; without s1 or s2 it is 1.39, and without s3 or s4 2.08.
    result = pooled(rules, [0.16, 0.16, 0.04, 0.04])
    assert [region.axis for region in result.instability_regions] == ["s1", "s2"]
    assert (result.stability_verdict, result.fragility_index) == ("sensitive", (1 + 2 / 5) / 2)


def test_outliers_are_found_by_their_residual_unless_named(rules, rules_with):
    effects = [0.2, 0.25, 0.15, 0.2, 1.5]
    found = pooled(rules, effects)
    assert found.sensitivity_report.outliers == ("s5",)
    assert scenarios(found)["without outliers"].output == approx(0.2)
    assert pooled(rules, effects, outliers=("s1", "s2")).sensitivity_report.outliers == ("s1", "s2")
    assert pooled(rules_with("studies.meta.outlier_residual = 20"), effects).sensitivity_report.outliers == ()
    assert len(pooled(rules, effects, leave_one_out=False).scenario_results) == 3


def test_the_confidence_is_a_rule(rules_with):
    assert pooled(rules_with("studies.confidence = 0.99"), [0.1] * 4).sensitivity_report.pooled.low == approx(
        0.1 - 2.5758293 * 0.05
    )


@pytest.mark.parametrize(
    ("counts", "measure", "effect", "variance"),
    [
        ((10, 90, 20, 80), None, math.log(0.5), 1 / 10 - 1 / 100 + 1 / 20 - 1 / 100),
        ((10, 90, 20, 80), "or", math.log(800 / 1800), 1 / 10 + 1 / 90 + 1 / 20 + 1 / 80),
        ((0, 10, 4, 6), None, math.log(0.5 / 4.5), 1 / 0.5 - 1 / 11 + 1 / 4.5 - 1 / 11),
    ],
)
def test_counts_become_log_ratios(rules, counts, measure, effect, variance):
    trials = [Trial(name, counts=counts) for name in "ab"]
    found = run_study(Study("meta-analysis", measure=measure), trials, rules).sensitivity_report.pooled
    assert (found.estimate, 2 * found.se**2) == approx((effect, variance))


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_reml_finds_the_peak_in_any_unit(unit):
    rng = np.random.default_rng(5)
    for _ in range(10):
        y, v = rng.normal(0, rng.uniform(0.1, 3), 6), rng.uniform(0.2, 1, 6)

        def deviance(tau2, y=y, v=v):
            w = 1 / (v + tau2)
            return np.log(v + tau2).sum() + np.log(w.sum()) + (w * (y - w @ y / w.sum()) ** 2).sum()

        best = minimize_scalar(deviance, bounds=(0, 100), options={"xatol": 1e-9}).x
        found = Pool(list(zip(y * unit, v * unit**2, strict=True)), 0.95).of([True] * 6, "REML")
        assert found.tau2 / unit**2 == approx(best, abs=1e-5)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("study,yi,vi\nA,0.1,0.2\nB,0.3,0\n", "line 3"),
        ("study,yi,vi\nA,0.1,-0.2\nB,0.3,1\n", "line 2"),
        ("study,effect,se\nA,0.1,0.2\nB,0.3,-1\n", "line 3"),
        ("study,yi,vi\nA,0.1,0.2\n", "two"),
        ("study,tpos,tneg,cpos,cneg\nA,1,2,3,4\nB,0,0,3,4\n", "line 3"),
    ],
)
def test_a_bad_trial_is_refused_by_row(rules, tmp_path, table, said):
    (tmp_path / "trials.csv").write_text(table)
    with pytest.raises(InputError, match=f"trials.csv.*{said}"):
        assess(tmp_path / "trials.csv", rules=rules)


def test_unknown_outliers_and_subgroups_get_the_nearest(rules):
    with pytest.raises(InputError, match="Did you mean Aronson 1948"):
        assess(BCG, outliers=["Aronson"], rules=rules)
    with pytest.raises(InputError, match="Did you mean alloc"):
        assess(BCG, subgroups=["aloc"], rules=rules)


def test_the_lidocaine_trials_agree_with_metafor(rules):
    """The counts are from Hine et al. 1989, and the pooled log odds ratio from metafor 4.8."""
    counts = [
        (2, 37, 1, 42),
        (4, 40, 4, 40),
        (6, 101, 4, 106),
        (7, 96, 5, 95),
        (7, 103, 3, 103),
        (11, 143, 4, 142),
    ]
    trials = [Trial(f"s{at}", counts=cells) for at, cells in enumerate(counts)]
    found = run_study(Study("meta-analysis", measure="or"), trials, rules).sensitivity_report.pooled
    assert [found.estimate, found.se, found.q] == approx([0.567683, 0.284666, 1.512798], abs=TOLERANCE)


def test_studies_that_are_not_enough_alone_do_not_dilute_the_discrete_axes(rules):
    # The fixed effect is 0.6 ± 0.08, but the studies differ so much that the random effect spans zero.
    result = pooled(rules, [-1.5, -1.4, -1.3, 2.5, 2.6, 2.7])
    assert [region.axis for region in result.instability_regions] == ["estimator"]
    assert result.fragility_index == (1 + 1 / 1) / 2
