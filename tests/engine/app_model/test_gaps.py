import pytest
from hypothesis import given
from hypothesis import strategies as st

from trimtab.app_model import gaps
from trimtab.app_model.gap_explanations import explain_total
from trimtab.errors import InputError
from trimtab.ranking import board_edits
from trimtab.ranking.board import Board, Criterion, Gap

NAMES = ("importance", "feasibility", "novelty", "impact")
BOARD = Board(
    tuple(
        Criterion(name, weight, scale=(1, 5))
        for name, weight in zip(NAMES, (0.4, 0.2, 0.2, 0.2), strict=True)
    ),
    tuple(
        Gap(name, name, scores=dict(zip(NAMES, row, strict=True)), rationales={"novelty": "new"})
        for name, row in (("a", (3, 4, 5, 3)), ("b", (5, 5, 1, 1)))
    ),
)
FORM = {"name": "cost", "weight": "", "better": "lower", "scale": "0-10", "description": ""}


def weights(board):
    return [criterion.weight for criterion in board.criteria]


def test_typed_weights_are_kept_and_their_miss_is_told(rules):
    board = gaps.described_criterion(BOARD, None, FORM | {"weight": "0.25"}, rules)
    for column, typed in enumerate(("0.3", "0.1", "0.1")):
        board = board_edits.with_weight(board, column, gaps.typed_weight(typed))
    assert weights(board) == [0.3, 0.1, 0.1, 0.2, 0.25]
    assert gaps.weight_miss(gaps.live_ranks(board, rules)) == "0.05 short"
    assert weights(gaps.nudged_weight(board, 3, 1, rules)) == [0.3, 0.1, 0.1, 0.21, 0.25]


@pytest.mark.parametrize(
    ("typed", "score"), [("3-5", (3, 5)), ("2..4", (2, 4)), ("-3--1", (-3, -1)), ("-2", -2), ("1e-1", 0.1)]
)
def test_a_score_may_be_typed_as_a_range(typed, score):
    assert gaps.typed_score(typed) == score


def test_a_range_keeps_to_the_scale_follows_a_new_name_and_gives_way_to_a_score(rules):
    with pytest.raises(InputError, match="6 is outside"):
        gaps.scored(BOARD, 0, "novelty", (3, 6))
    board = gaps.described_criterion(gaps.scored(BOARD, 0, "novelty", (2, 5)), 2, FORM, rules)
    assert (board.gaps[0].scores["cost"], gaps.cell_text(board.gaps[0], "cost")) == (3.5, "2-5")
    assert gaps.scored(board, 0, "cost", 3.5).gaps[0].ranges == {}


def test_one_digit_still_scores_among_means(rules):
    assert gaps.one_digit_scale(gaps.live_ranks(gaps.scored(BOARD, 0, "novelty", 10 / 3), rules), 2) == (1, 5)


def test_a_what_if_rescales_the_others_in_proportion():
    assert weights(board_edits.with_share(BOARD, 1, 0.6)) == [0.2, 0.6, 0.1, 0.1]


def test_weights_that_are_all_zero_share_the_remainder():
    assert weights(board_edits.with_share(board_edits.with_share(BOARD, 0, 1), 0, 0.4)) == [
        0.4,
        0.2,
        0.2,
        0.2,
    ]


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(0, 1)), max_size=20))
def test_what_ifs_always_sum_to_one(edits):
    board = BOARD
    for column, weight in edits:
        board = board_edits.with_share(board, column, weight)
    assert sum(weights(board)) == pytest.approx(1, abs=1e-11)


@pytest.mark.parametrize(
    ("typed", "weight"), [("0.3", 0.3), ("0,3", 0.3), ("30%", 0.3), ("30", 30), ("1/4", 0.25), ("1", 1)]
)
def test_a_weight_is_read_as_people_type_it(typed, weight):
    assert gaps.typed_weight(typed) == pytest.approx(weight)


@pytest.mark.parametrize("typed", ["-0.1", "lots", "nan"])
def test_an_impossible_weight_is_refused(typed):
    with pytest.raises(InputError, match="Type"):
        gaps.typed_weight(typed)


def test_a_new_criterion_gets_an_equal_share(rules):
    board = gaps.described_criterion(BOARD, None, FORM, rules)
    assert weights(board) == [0.4, 0.2, 0.2, 0.2, 0.25]
    assert board.criteria[-1] == Criterion("cost", 0.25, cost=True, scale=(0, 10))


def test_a_renamed_criterion_keeps_its_scores_and_rationales(rules):
    gap = gaps.described_criterion(BOARD, 2, FORM | {"name": "newness", "scale": "-5 to 5"}, rules).gaps[0]
    assert (gap.scores["newness"], gap.rationales, "novelty" in gap.scores) == (5, {"newness": "new"}, False)


@pytest.mark.parametrize(
    ("change", "place", "says"),
    [
        ({"name": "Impact"}, "name", "already"),
        ({"name": ""}, "name", "needs a name"),
        ({"scale": "5-1"}, "scale", "does not rise"),
        ({"scale": "1-3"}, "scale", "a has 5"),
        ({"scale": "wide"}, "scale", "not a scale"),
    ],
)
def test_a_bad_criterion_is_refused_at_its_field(rules, change, place, says):
    with pytest.raises(InputError, match=says) as refusal:
        gaps.described_criterion(BOARD, 2, FORM | change, rules)
    assert refusal.value.place == place


def test_a_deleted_criterion_leaves_the_other_weights_as_typed():
    board = board_edits.without_criterion(BOARD, 2)
    assert weights(board) == [0.4, 0.2, 0.2]
    assert (list(board.gaps[0].scores), board.gaps[0].rationales) == (
        ["importance", "feasibility", "impact"],
        {},
    )


def test_a_total_is_explained_term_by_term(rules):
    lines = explain_total(gaps.live_ranks(BOARD, rules), 0).lines
    assert [" ".join(line.split()) for line in lines[3:]] == [
        "importance 0.40 × 3 = 1.2",
        "feasibility 0.20 × 4 = 0.8",
        "novelty 0.20 × 5 = 1",
        "impact 0.20 × 3 = 0.6",
        "total 3.60",
    ]


def test_a_cost_is_explained_as_mirrored(rules):
    board = gaps.described_criterion(BOARD, 1, FORM | {"name": "effort", "scale": "1-5"}, rules)
    assert "0.20 × 2 = 0.4   (a cost: 4, mirrored" in explain_total(gaps.live_ranks(board, rules), 0).lines[4]


def test_a_rice_total_is_explained_as_the_plain_product(rules):
    criteria = tuple(Criterion(name, 0.25, cost=name == "e") for name in "rice")
    board = Board(
        criteria, (Gap("a", scores={"r": 300, "i": 3, "c": 1, "e": 2}),), method="product", customary="RICE"
    )
    lines = [" ".join(line.split()) for line in explain_total(gaps.live_ranks(board, rules), 0).lines]
    assert lines[-2:] == ["e 1/2 = 0.5", "total 450"]
