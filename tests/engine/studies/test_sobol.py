import math

import pytest
from pytest import approx

from tests.engine.studies.builders import launch

UNIT = {"low": 0, "high": 1}


@pytest.fixture(scope="module")
def quick(rules_with):
    return rules_with("studies.uncertainty = { resamples = 20, sobol_draws = 1024 }\nstudies.maps.pairs = 0")


def indices(rules, output, axes, baseline=0.5, **uncertainty):
    baselines = dict.fromkeys(axes, baseline)
    return launch(
        rules,
        output=output,
        holds_when="output > -99",
        baseline=baselines,
        axes=axes,
        uncertainty=uncertainty,
    )


def test_the_ishigami_function_has_its_closed_form_indices(quick):
    axes = {name: {"low": -math.pi, "high": math.pi} for name in ("x1", "x2", "x3")}
    sobol = indices(
        quick, "sin(x1) + 7*sin(x2)^2 + 0.1*x3^4*sin(x1)", axes, draws=8192
    ).sensitivity_report.sobol
    for index, first, total in zip(
        sobol.values(), (0.313905, 0.442411, 0), (0.557589, 0.442411, 0.243684), strict=True
    ):
        assert (index.first, index.total) == approx((first, total), abs=0.01)
        assert index.first_interval[0] < first < index.first_interval[1]
        assert index.total_interval[0] < total < index.total_interval[1]
        assert 0 < index.total_standard_error < 0.03


@pytest.mark.parametrize(
    ("axis", "variance"),
    [
        ({"low": 0, "high": 2}, 1 / 3),
        ({"distribution": "normal", "sd": 0.5}, 1 / 4),
        ({"distribution": "triangular", **UNIT}, 1 / 24),
        ({"distribution": "loguniform", "low": 1, "high": math.e}, (math.e**2 - 1) / 2 - (math.e - 1) ** 2),
    ],
)
def test_a_sum_shares_its_variance_by_distribution(quick, axis, variance):
    sobol = indices(quick, "a + b", {"a": axis, "b": UNIT}).sensitivity_report.sobol
    assert sobol["a"].first == approx(variance / (variance + 1 / 12), abs=0.02)


def test_the_seed_decides_the_draws(quick):
    first, again, other = (
        indices(quick, "a * b", {"a": UNIT, "b": UNIT}, draws=100, seed=s) for s in (3, 3, 4)
    )
    assert first == again != other
    assert "100 draws became 128" in first.notes[0]


def test_one_axis_and_a_constant_output(quick):
    assert indices(quick, "2 * a", {"a": UNIT}).sensitivity_report.sobol["a"].total == approx(1, abs=0.02)
    assert indices(quick, "0 * a", {"a": UNIT}).sensitivity_report.sobol["a"].total == 0


def test_draws_without_an_output_give_no_indices_but_leave_the_study(quick):
    result = indices(quick, "sqrt(a)", {"a": {"low": -1, "high": 1}})
    assert result.sensitivity_report.sobol is None
    assert any("no Sobol indices" in line for line in result.uncertainties)
