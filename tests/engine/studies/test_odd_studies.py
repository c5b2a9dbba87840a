"""Whatever a study declares, it is refused with a reason or gives a result that agrees with itself."""

import json
import random

import pytest

from tests.engine.studies.builders import board
from trimtab.api.assess import assess
from trimtab.api.to_json import to_json
from trimtab.errors import InputError
from trimtab.studies.runner import run_study
from trimtab.studies.study import Study, Uncertainty
from trimtab.studies.subjects.meta_analysis.trials import Trial

pytestmark = pytest.mark.filterwarnings("error")

NUMBERS = (0, 0, 1, 1, -1, 2, 0.5, 3, 100, -7.5, 1e-300, 1e99, -1e99, 1e-9, 1e12)
FORMULAS = ("a * b", "a / b", "a - b", "log(a) + b", "a ** b", "a > b", "floor(a) % b", "a if b else -a", "1")
ROUNDS = 50


@pytest.fixture(scope="module")
def quick(rules_with):
    return rules_with(
        "[studies]\nsearch.steps = 5\nmaps = { rows = 2, columns = 3 }\n"
        "uncertainty = { weight_draws = 20, sobol_draws = 8, resamples = 2 }"
    )


def conclusion(rng, rules):
    def axis():
        keys = {"low": rng.choice(NUMBERS), "high": rng.choice(NUMBERS), "challenged": rng.sample(NUMBERS, 2)}
        return dict(rng.sample(sorted((keys | {"steps": 3}).items()), rng.randint(0, 3)))

    study = {
        "output": rng.choice(FORMULAS),
        "holds_when": rng.choice(("output > 0", "output >= 1", "1 / output < a", "0 < output < 2")),
        "metric": rng.choice(("difference", "relative")),
        "baseline": {"a": rng.choice(NUMBERS), "b": rng.choice((*NUMBERS, True))},
        "axes": {"a": axis(), "b": axis()},
    }
    return assess(study | rng.choice(({}, {}, {"uncertainty": {}})), rules=rules)


def ranking(rng, rules):
    values = rng.choice(((1, 2), (1, 2, 3, 4, 5), (0, 1), (-3, 0, 0.5, 900), (1e-9, 1e12)))
    weights = rng.choice(([0.5, 0.5], [1, 0], [0.9, 0.1], [0.2, 0.3, 0.5]))
    scores = [rng.choices(values, k=4) for _ in range(rng.randint(2, 5))]
    options = rng.choice(
        ({}, {"method": "product"}, {"scaling": "minmax"}, {"per": "d"}, {"renormalize": "rescale-all"})
    )
    drawn = rng.choice((None, Uncertainty(score_spread=2, weights=("ordered", "near"))))
    return run_study(
        Study("ranking", uncertainty=drawn), board(scores, weights, costs=rng.choice("az"), **options), rules
    )


def trials(rng, rules):
    rows = [
        Trial(f"s{at}", rng.choice((0, 0.1, -0.1, 5, 1e9)), rng.choice((1, 1, 0.01, 1e-20, 1e20)))
        for at in range(rng.randint(2, 5))
    ]
    return run_study(Study("meta-analysis"), rows, rules)


@pytest.mark.parametrize("make", [conclusion, ranking, trials])
def test_odd_studies(quick, make):
    assessed = 0
    for seed in range(ROUNDS):
        try:
            result = make(random.Random(seed), quick)
        except InputError as refusal:
            assert refusal.remedy, seed
            continue
        assessed += 1
        assert json.loads(to_json(result))["fragility_index"] <= 1, seed
        alone = [driver for driver in result.dominant_drivers if driver.conclusion_changed]
        if result.subject == "ranking":
            alone = [driver for driver in alone if driver.kind == "weight"]
        assert (result.fragility_index >= 0.5) == bool(alone) or "tie" in result.summary, seed
        assert all(region.scenario_ids for region in result.instability_regions), seed
    assert assessed > ROUNDS / 4
