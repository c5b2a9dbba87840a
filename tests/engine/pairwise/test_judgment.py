import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pytest import approx

from tests.engine.pairwise.builders import CRITERIA, board
from trimtab.errors import InputError
from trimtab.pairwise.answers import Answer, IncompleteGapError, parse_answer, suggested_answer
from trimtab.pairwise.judgment import TieError, judge_gaps
from trimtab.ranking.board import Board, Criterion, Gap

A, B = "gap_001", "gap_002"


def answers(*signed):
    """Positive for A, negative for B."""
    return [Answer(name, A if n > 0 else B, abs(n)) for name, n in zip(CRITERIA, signed, strict=False)]


def test_the_worked_example(rules):
    result = judge_gaps(board(), A, B, answers(5, -3, 3, 7), rules)
    assert result.ratio == approx(2.81, abs=0.005)
    assert (result.preferred_gap, result.preference_strength, result.saaty_value) == (A, "moderate", 3)
    assert "leads on importance, impact and novelty, and trails on feasibility" in result.overall_rationale
    swapped = judge_gaps(board(), B, A, answers(5, -3, 3, 7), rules)
    assert (swapped.preferred_gap, swapped.preference_strength, swapped.saaty_value) == (A, "moderate", "1/3")


@given(st.lists(st.integers(-9, 9).filter(bool), min_size=4, max_size=4), st.permutations(range(4)))
def test_swapping_the_gaps_or_reordering_criteria_changes_nothing(rules, signed, order):
    shuffled = replace(board(), criteria=tuple(board().criteria[k] for k in order))
    one = judge_gaps(board(), A, B, answers(*signed), rules, lean=B)
    other = judge_gaps(shuffled, B, A, answers(*signed), rules, lean=B)
    assert (one.preferred_gap, one.preference_strength) == (other.preferred_gap, other.preference_strength)
    assert str(one.saaty_value)[-1] == str(other.saaty_value)[-1]
    assert len(re.findall(r"\.(?: |$)", one.overall_rationale)) in (2, 3)


def test_every_strength_has_its_name(rules):
    named = [
        judge_gaps(board(), A, B, answers(n, n, n, n), rules, lean=A).preference_strength
        for n in range(1, 10)
    ]
    assert named == ["equal", *["moderate"] * 2, *["strong"] * 2, *["very_strong"] * 2, *["extreme"] * 2]


def test_exactly_one_and_a_half_rounds_up(rules):
    assert judge_gaps(board(weights=[0.333] * 3), A, B, answers(9, 3, -8), rules).saaty_value == 2


def test_strength_one_is_1_for_either_gap(rules):
    result = judge_gaps(board(), A, B, answers(1, -2, 1, 1), rules)
    assert (result.preferred_gap, result.saaty_value, result.preference_strength) == (B, 1, "equal")
    assert [criteria_comparison.preferred for criteria_comparison in result.criteria_comparisons] == [
        None,
        B,
        None,
        None,
    ]


def test_the_heaviest_criterion_breaks_a_tie_whatever_the_lean(rules):
    result = judge_gaps(board(), A, B, answers(-3, 3, 3, 1), rules, lean=A)
    assert result.preferred_gap == B
    assert any("lean" in note for note in result.notes)


@pytest.mark.parametrize("signed", [(1, 1, 1, 1), (1, 3, -3, 1), (1, 9, -3, -3)])
def test_otherwise_a_tie_takes_a_lean(signed, rules):
    with pytest.raises(TieError, match="--lean"):
        judge_gaps(board(), A, B, answers(*signed), rules)
    assert [judge_gaps(board(), A, B, answers(*signed), rules, lean=g).preferred_gap for g in (A, B)] == [
        A,
        B,
    ]


@pytest.mark.parametrize(
    ("scores", "criterion", "expected"),
    [
        ((5, 1), {}, ("a", 9)),
        ((3, 4), {}, ("b", 3)),
        ((3, 4), {"cost": True}, ("a", 3)),
        ((3, 3), {}, (None, 1)),
        ((3.01, 3), {}, ("a", 2)),
        ((7, 4), {}, ("a", 3)),
        ((0.7, 0.4), {"scale": (0, 1.6)}, ("a", 3)),
        ((40, 40), {}, (None, 1)),
        ((9, 1), {"scale": (1, 5)}, ("a", 9)),
    ],
)
def test_what_the_scores_suggest(scores, criterion, expected, rules):
    two = board({"a": scores[:1], "b": scores[1:]}, [1], **criterion)
    hint = suggested_answer(two, two.criteria[0], *two.gaps, rules)
    assert (hint.preferred, hint.strength) == expected


def test_going_against_the_board_is_said(rules):
    assert not judge_gaps(board(), A, B, answers(3, 3, 3, 3), rules).against_board
    result = judge_gaps(board(), A, B, answers(-3, -3, -3, -3), rules)
    assert result.against_board
    assert "3.60 to 3.40" in result.notes[0]


def test_the_scale_the_hint_and_the_strengths_are_rules(rules_with):
    rules = rules_with(
        '[pairwise]\nscale = ["same", "a bit", "much"]\nleast_hint = 3\nstrengths.plain = {from = 3}'
    )
    result = judge_gaps(board(), "gap_003", "gap_004", [], rules)
    assert [criteria_comparison.strength for criteria_comparison in result.criteria_comparisons] == [
        1,
        1,
        3,
        3,
    ]
    assert judge_gaps(board(), A, B, answers(3, 3, 3, 3), rules).preference_strength == "plain"
    with pytest.raises(TieError):
        judge_gaps(board(), A, B, answers(1, 3, -2, 1), rules_with("pairwise.tie_tolerance = 0.1"))


def test_an_incomplete_gap_is_refused_with_what_it_lacks(rules_with):
    rules = rules_with('board.required_fields = ["id", "title", "evidence"]')
    gaps = (Gap("a", "A", evidence="seen"), Gap("b", incomplete=True))
    with pytest.raises(IncompleteGapError, match="lacks its title and evidence and is marked") as refusal:
        judge_gaps(replace(board(), gaps=gaps), "a", "b", [], rules)
    assert refusal.value.gap_id == "b"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"b": A}, "against itself"),
        ({"b": "gap_02"}, "Did you mean gap_002"),
        ({"board": replace(board(), criteria=())}, "no criterion"),
        ({"board": board(weights=(0.5, 0.2, 0.2, 0.2))}, "sum to 1.1"),
        ({"board": board({A: (1, 2, 3), B: (1, 2, 3, 4)})}, "impact: there is no answer"),
        ({"answers": [Answer("impakt", A, 3)]}, "Did you mean impact"),
        ({"answers": [Answer("impact", "gap_003", 3)]}, "not one of the two"),
        ({"answers": [Answer("impact", None, 3)]}, "no gap is named"),
        ({"answers": [Answer("impact", A, 10)]}, "off the scale"),
        ({"answers": [Answer("impact", A, 3), Answer("impact", B, 3)]}, "two different answers"),
        ({"lean": "gap_003"}, "not one of the two"),
    ],
)
def test_gates(given, message, rules):
    with pytest.raises(InputError, match=message):
        judge_gaps(**{"board": board(), "a": A, "b": B, "answers": [], "rules": rules} | given)


def test_names_in_an_answer_may_hold_the_separators(rules):
    odd = Board((Criterion("a=b", 0.5), Criterion("a", 0.5)))
    assert parse_answer("a=b=fix: x=1:7", odd, rules) == Answer("a=b", "fix: x=1", 7)
    assert parse_answer("a=equal", odd, rules) == Answer("a")


@pytest.mark.parametrize(
    "text", ["impact", "impact=gap_001", "impact=gap_001:x", "=a:3", "impact=a:2.5", "impact=:3"]
)
def test_a_malformed_answer_shows_the_form(text, rules):
    with pytest.raises(InputError, match="CRITERION=GAP:N"):
        parse_answer(text, board(), rules)
