import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trimtab.stack.health.overlaps import closest_pairs

WORDS = ["alpha", "bravo", "delta", "echo", "golf", "hotel", "india"]


def cosine(texts, one, other):
    def weight(word):
        return math.log(1 + len(texts) / max(2, sum(word in text for text in texts))) ** 2

    shared = sum(map(weight, texts[one] & texts[other]))
    return shared / math.sqrt(sum(map(weight, texts[one])) * sum(map(weight, texts[other])))


@given(st.lists(st.sets(st.sampled_from(WORDS), min_size=1), max_size=8))
def test_each_text_is_paired_with_its_closest_as_by_trying_all(rules, texts):
    pairs = closest_pairs([" ".join(sorted(text)) for text in texts], rules.health.overlaps)
    for one, text in enumerate(texts):
        others = [at for at, other in enumerate(texts) if at != one and len(text & other) >= 3]
        best = round(max((cosine(texts, one, other) for other in others), default=0), 3)
        found = max((pair.similarity for pair in pairs if one in pair[:2]), default=0)
        assert found == pytest.approx(best if best >= 0.6 else 0, abs=0.001)


def test_endings_and_common_words_do_not_tell_skills_apart(rules):
    texts = ["Merges reviewed branches", "Use when the user asks for merging a review branch", "Draws maps"]
    assert [pair[:3] for pair in closest_pairs(texts, rules.health.overlaps)] == [(0, 1, 1.0)]


def test_copies_give_a_pair_each_and_not_every_pair(rules):
    assert len(closest_pairs(["alpha bravo delta"] * 200, rules.health.overlaps)) == 199


@pytest.mark.parametrize(
    "change",
    [
        "similarity = 0.76",
        "shared_words = 4",
        'common_words = ["alpha"]',
        "endings = []",
        "shortest_stem = 6",
    ],
)
def test_each_rule_can_part_a_pair(rules, rules_with, change):
    texts = ["alpha bravo delta echo", "alpha bravo deltas golf"]
    assert [pair.similarity for pair in closest_pairs(texts, rules.health.overlaps)] == [0.75]
    assert closest_pairs(texts, rules_with(f"health.overlaps.{change}").health.overlaps) == []


def test_a_pair_far_apart_is_found_with_its_common_words_counted(rules_with):
    texts = [{"alpha", "bravo", f"own{at}"} for at in range(30)]
    texts[0] = texts[-1] = {"alpha", "bravo", "delta", "echo", "golf"}
    texts[0] = texts[0] | {"hotel"}
    near = rules_with("health.overlaps.compared = 2").health.overlaps
    pairs = closest_pairs([" ".join(sorted(text)) for text in texts], near)
    assert [pair[:3] for pair in pairs] == [(0, 29, round(cosine(texts, 0, 29), 3))]
