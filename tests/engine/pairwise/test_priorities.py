import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize

from tests.engine.pairwise.builders import (
    full_matrix,
    lambda_max,
    published,
    random_pairs,
    simulated_judge,
    upper,
)
from trimtab.errors import InputError, RulesError
from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.priorities import consistency_words, weigh, weigh_together
from trimtab.pairwise.scale import scale_values


def noisy(seed, size, count):
    rng = np.random.default_rng(seed)
    return random_pairs(simulated_judge(rng, size, noise=1.2)[1], rng, count)


@given(st.lists(st.floats(0.001, 1000), min_size=2, max_size=8), st.integers(0, 99), st.booleans())
def test_a_consistent_matrix_gives_back_its_weights(rules, worths, seed, whole):
    size = len(worths)
    ratios = {(i, j): worths[i] / worths[j] for j in range(size) for i in range(j)}
    comparisons = Comparisons(tuple("abcdefgh"[:size]), ratios)
    if not whole:
        comparisons = random_pairs(comparisons, np.random.default_rng(seed), size + 1)
    result = weigh(comparisons, rules)
    assert list(result.weights.values()) == approx([worth / sum(worths) for worth in worths], rel=1e-9)
    assert result.cr == (None if size == 2 else 0)
    assert not result.cycles


@given(st.integers(0, 999), st.permutations(range(6)), st.integers(5, 15))
def test_reordering_the_items_changes_nothing(rules, seed, order, count):
    comparisons = noisy(seed, 6, count)
    one = weigh(comparisons, rules)
    other = weigh(Comparisons.of([comparisons.items[k] for k in order], comparisons.judgments()), rules)
    assert other.weights == approx(one.weights, abs=1e-9)
    assert (other.ranks, other.cycles, other.cr) == (one.ranks, one.cycles, approx(one.cr))
    assert [(r.a, r.b, r.value) for r in other.revision_suggestions] == [
        (r.a, r.b, r.value) for r in one.revision_suggestions
    ]


@pytest.mark.parametrize("seed", range(4))
def test_no_general_optimiser_finds_a_better_completion(seed, rules):
    comparisons = noisy(seed, 6, 9)
    result = weigh(comparisons, rules)
    best = minimize(lambda logs: lambda_max(full_matrix(comparisons, np.exp(logs))), np.zeros(6), tol=1e-9)
    assert result.lambda_max == approx(best.fun, abs=1e-8)
    assert [entry.value for entry in result.completed] == approx(np.exp(best.x), rel=1e-4)


@pytest.mark.parametrize("comparisons", [published("house"), noisy(4, 6, 11), noisy(5, 6, 11)])
def test_each_suggestion_is_the_best_value_on_the_scale(comparisons, rules, rules_with):
    quiet = rules_with("pairwise.suggestions = 0")
    result = weigh(comparisons, rules)
    errors = [r.current * result.weights[r.b] / result.weights[r.a] for r in result.revision_suggestions]
    assert errors and errors == approx(sorted(errors, reverse=True))
    for revision_suggestion in result.revision_suggestions:
        i, j = map(comparisons.items.index, (revision_suggestion.a, revision_suggestion.b))
        tried = {value: weigh(comparisons.answered(i, j, value), quiet).cr for value in scale_values(rules)}
        assert (
            revision_suggestion.cr == approx(min(tried.values())) == approx(tried[revision_suggestion.value])
        )
        assert revision_suggestion.cr < result.cr


def test_the_only_link_to_an_item_is_never_suggested(rules):
    result = weigh(upper("abcd", [9, "1/9", None, 9, None, 9]), rules)
    assert {frozenset((r.a, r.b)) for r in result.revision_suggestions} == set(
        map(frozenset, ["ab", "bc", "ac"])
    )


@pytest.mark.parametrize("comparisons", [upper("ab", [3]), upper("abc", [3, None, 5])])
def test_without_a_redundant_judgment_consistency_is_untested(comparisons, rules):
    result = weigh(comparisons, rules)
    assert (result.cr, result.cr_acceptable) == (None, None)
    assert "not yet tested" in result.summary


def test_disconnected_groups_are_named(rules):
    with pytest.raises(InputError, match=r"\(a and c\) and \(b and d\).*a with b"):
        weigh(upper("abcd", [None, 2, None, None, 3, None]), rules)


def test_cycles_of_any_length_are_named_but_equals_make_none(rules, rules_with):
    ring = upper("abcd", [2, None, "1/2", 2, None, 2])
    assert weigh(ring, rules).cycles == (("a", "b", "c", "d"),)
    assert weigh(ring, rules_with("pairwise.cycles = 0")).cycles == ()
    assert weigh(upper("abc", ["1/3", 3, "1/3"]), rules).cycles == (("a", "c", "b"),)
    assert weigh(upper("abc", [3, 1, 3]), rules).cycles == ()


def test_a_chain_of_huge_ratios_does_not_overflow(rules):
    chain = Comparisons(tuple(map(str, range(40))), {(i, i + 1): 1e12 for i in range(39)})
    weights = list(weigh(chain, rules).weights.values())
    assert weights[:2] == approx([1, 1e-12], rel=1e-9, abs=0)


def test_the_limit_and_the_fit_are_rules(rules_with):
    lenient = weigh(published("house"), rules_with("pairwise.max_cr = 0.2"))
    assert lenient.cr_acceptable and not lenient.revision_suggestions
    own = rules_with(
        '[pairwise]\nrandom_index="ours"\nrandom_indices.ours=[1]\nrandom_fit={slope=2, offset=2}'
    )
    result = weigh(published("house"), own)
    assert (result.ri, result.random_index) == (2, "fitted")


@pytest.mark.parametrize("text", ['random_index = "none"', "least_hint = 10", "random_fit.offset = 9"])
def test_rules_that_disagree_are_refused(text, rules_with):
    with pytest.raises(RulesError, match=text.split()[0]):
        rules_with(f"pairwise.{text}")


def test_a_cr_just_over_the_limit_does_not_read_as_the_limit(rules):
    assert "(CR) 0.1002, above 0.1" in consistency_words(0.10021, rules)


def test_people_combine_by_geometric_mean(rules, rules_with):
    people = {"Ana": upper("abc", [2, 4, 2]), "Bo": upper("cba", ["1/2", None, "1/8"])}
    result = weigh_together(people, rules)
    assert result.weights == approx(weigh(upper("abc", [4, 4, 2]), rules).weights)
    assert [(p.name, p.cr) for p in result.people] == [("Ana", 0), ("Bo", None)]
    agreement = result.agreement
    assert (agreement.level, agreement.shared_pairs, agreement.opposed_pairs) == ("partial", 2, 0)
    assert agreement.factor == approx(math.sqrt(4 * 1))
    assert [(d.a, d.b, d.answers) for d in agreement.differences] == [("a", "b", {"Ana": 2, "Bo": 8})]
    other = weigh_together(
        people, rules_with("[pairwise]\ndifferences=0\nagreement.partial.above=2")
    ).agreement
    assert (other.level, other.differences) == ("close", ())


def test_people_may_connect_the_items_only_together(rules):
    result = weigh_together(
        {"Ana": upper("abc", [2, None, None]), "Bo": upper("abc", [None, None, 2])}, rules
    )
    assert result.weights == approx({"a": 4 / 7, "b": 2 / 7, "c": 1 / 7})
    assert result.agreement is None
    assert [person.weights for person in result.people] == [None, None]


def test_opposite_cycles_cancel_out_but_are_noted(rules):
    result = weigh_together(
        {"Ana": upper("abc", [5, "1/5", 5]), "Bo": upper("abc", ["1/5", 5, "1/5"])}, rules
    )
    assert (result.cr, result.agreement.level, result.agreement.opposed_pairs) == (0, "low", 3)
    assert [note.split("'")[0] for note in result.notes] == ["Ana", "Bo"]
