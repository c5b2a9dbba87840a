"""Published results. Each case names its source and its tolerances."""

import pytest
from pytest import approx

from tests.engine.pairwise.builders import case, published
from trimtab.pairwise.consistency import random_index
from trimtab.pairwise.priorities import weigh


def check_computed(comparisons, expected, tolerance, rules_with):
    result = weigh(comparisons, rules_with(""))
    assert list(result.weights.values()) == approx(expected["eigenvector"], abs=tolerance)
    assert (result.lambda_max, result.ci) == approx((expected["lambda_max"], expected["CI"]), abs=tolerance)
    assert result.cr == approx(expected["CR"]["saaty_1980"], abs=tolerance)
    assert (result.priorities, result.random_index) == ("eigenvector", "saaty-1980")
    other = weigh(
        comparisons, rules_with('[pairwise]\npriorities="geometric-mean"\nrandom_index="alonso-lamata"')
    )
    assert list(other.weights.values()) == approx(expected["geometric_mean"], abs=tolerance)
    assert other.cr == approx(expected["CR"]["alonso_lamata"], abs=tolerance)
    assert (other.priorities, other.random_index) == ("geometric-mean", "alonso-lamata")


@pytest.mark.parametrize(("name", "acceptable"), [("drinks", True), ("house", False)])
def test_saatys_examples(name, acceptable, rules, rules_with):
    expected, tolerance = case(name)["expected"], case(name)["tolerance"]
    result = weigh(published(name), rules)
    assert list(result.weights.values()) == approx(
        expected["published"]["eigenvector"], abs=tolerance["published"]
    )
    assert result.cr == approx(expected["published"]["CR"], abs=tolerance["published"])
    assert result.cr_acceptable is acceptable
    assert len(result.revision_suggestions) == (0 if acceptable else 3)
    check_computed(published(name), expected["computed"], tolerance["computed"], rules_with)


def test_the_house_is_repaired_at_its_worst_pair(rules, rules_with):
    house, expected = published("house"), case("house_repair")["expected"]["computed"]
    i, j = (place - 1 for place in expected["worst_pair_1_based"])
    result = weigh(house, rules)
    first = result.revision_suggestions[0]
    assert (first.a, first.b, first.current) == (house.items[i], house.items[j], 6)
    assert 6 * result.weights[first.b] / result.weights[first.a] == approx(expected["error_ratio"])
    assert first.cr <= expected["after"]["CR"]["saaty_1980"] + 1e-6
    check_computed(house.answered(i, j, 1 / 2), expected["after"], 1e-6, rules_with)


def test_the_completion_of_bozoki_fulop_and_ronyai(rules):
    expected = case("incomplete_4x4")["expected"]
    result = weigh(published("incomplete_4x4"), rules)
    [entry] = result.completed
    assert (entry.a, entry.b) == ("3", "4")
    assert entry.value == approx(expected["published"]["optimal_missing_entries_1_based"]["3,4"], abs=1e-6)
    assert result.lambda_max == approx(expected["computed"]["lambda_max"], abs=1e-6)
    assert list(result.weights.values()) == approx(expected["computed"]["eigenvector"], abs=1e-6)


@pytest.mark.parametrize("table", ["saaty_1980", "alonso_lamata"])
def test_random_indices(table, rules_with):
    rules = rules_with(f'pairwise.random_index = "{table.replace("_", "-")}"')
    expected = case("random_index")["expected"]["published"][table]
    assert {size: random_index(int(size), rules) for size in expected} == expected
    assert random_index(16, rules) == approx((1.7699 * 16 - 4.3513) / 15)
