import numpy as np
import pytest

from tests.engine.pairwise.builders import simulated_judge, upper, wizard_pairs
from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.questions import next_pair, settledness

WORTH, JUDGE = simulated_judge(np.random.default_rng(4))
ORDER = np.argsort(-WORTH).tolist()


def test_the_first_questions_link_everything(rules):
    assert wizard_pairs(JUDGE, rules, 11).connected


def test_every_pair_is_asked_once_and_then_none(rules):
    everything = wizard_pairs(JUDGE, rules, 66)
    assert everything.ratios == JUDGE.ratios
    assert next_pair(everything, rules) is None


def test_a_skipped_pair_is_not_asked(rules):
    three = upper("abc", [2, None, None])
    assert next_pair(three, rules, skipped=[(2, 0)]) == (1, 2)
    assert next_pair(three, rules, skipped=[(0, 2), (1, 2)]) is None


def test_a_close_pair_is_asked_before_a_foregone_one(rules):
    star = Comparisons.of("hxyz", [("h", "x", 1 / 9), ("h", "y", 8), ("h", "z", 9)])
    assert next_pair(star, rules) == (2, 3)


def test_questions_gather_at_the_cut(rules):
    def share_at_cut(top):
        asked = list(wizard_pairs(JUDGE, rules, 25, top).ratios)[11:]
        return np.mean([bool(set(pair) & set(ORDER[2:4])) for pair in asked])

    assert share_at_cut(3) > 0.6 > share_at_cut(None)


def test_more_answers_settle_more_and_a_wrong_order_is_not_settled(rules):
    few, all_pairs = (settledness(c, ORDER, rules, top=3) for c in (wizard_pairs(JUDGE, rules, 11), JUDGE))
    assert few.overall < 0.9 < all_pairs.overall
    assert settledness(JUDGE, ORDER[::-1], rules, top=3).overall == 0


def test_two_items_are_as_settled_as_the_normal_distribution_says(rules_with):
    from scipy.stats import norm

    rules = rules_with("[pairwise.questions]\nnoise=1\nspread=1\nclose_enough=0\ndraws=50000")
    # The difference has prior variance 2 and one reading of variance 1, so its mean is 2/3 of the reading,
    # and its variance 2/3.
    expected = norm.cdf(2 / 3 * np.log(3) / np.sqrt(2 / 3))
    assert settledness(upper("ab", [3]), [0, 1], rules).overall == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "rule",
    ["noise=1", "spread=0.2", "noise_weight=99", "close_enough=0", "draws=9", "seed=2", "weight_drift=0.3"],
)
def test_each_rule_moves_the_settledness(rule, rules, rules_with):
    asked = wizard_pairs(JUDGE, rules, 18)
    assert settledness(asked, ORDER, rules) != settledness(
        asked, ORDER, rules_with(f"pairwise.questions.{rule}")
    )


def test_the_weight_of_the_rest_moves_the_questions(rules, rules_with):
    even = rules_with("pairwise.questions.rest_of_order = 1")
    assert (
        wizard_pairs(JUDGE, even, 20)
        == wizard_pairs(JUDGE, rules, 20, None)
        != wizard_pairs(JUDGE, rules, 20)
    )
