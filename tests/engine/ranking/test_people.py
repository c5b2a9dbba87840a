"""Several people's tables and weights."""

import pytest

from tests.engine.ranking.builders import EXAMPLE_WEIGHTS, board_of, example
from trimtab.errors import InputError
from trimtab.ranking.matrix import matrix_of
from trimtab.ranking.people import Disagreement, compare_boards, compare_weights, mean_weights, merge_boards
from trimtab.ranking.same_gaps import spelled_alike

ANA = board_of({"a": [5, 5], "b": [4, 3], "c": [1, 2]}, {"x": 0.5, "y": 0.5}, top=2)
BO = board_of({"c": [5, 4], "b": [2, 3], "a": [5, 5]}, {"y": 0.3, "x": 0.7}, top=2)


def compared(boards, rules):
    merged = merge_boards(boards, rules)
    return compare_boards(boards, merged, matrix_of(merged.board, rules), rules)


def test_tables_merge_by_name_and_by_the_mean(rules):
    merged = merge_boards({"Ana": ANA, "Bo": BO}, rules)
    assert [c.weight for c in merged.board.criteria] == pytest.approx([0.6, 0.4])
    assert [list(gap.scores.values()) for gap in merged.board.gaps] == [[5, 5], [3.5, 2.5], [2.5, 3.5]]
    assert merged.disagreements == [
        Disagreement("c", "x", {"Ana": 1, "Bo": 4}, 3),
        Disagreement("c", "y", {"Ana": 2, "Bo": 5}, 3),
    ]


def test_how_far_apart_is_a_rule_and_includes_its_bound(rules_with):
    assert (
        len(merge_boards({"Ana": ANA, "Bo": BO}, rules_with("scoring.disagreement = 1")).disagreements) == 4
    )
    boards = {
        "Ana": board_of([[1.3, 1], [1, 1]], [0.5, 0.5]),
        "Bo": board_of([[3.3, 1], [1, 2.9]], [0.5, 0.5]),
    }
    assert [cell.spread for cell in merge_boards(boards, rules_with("")).disagreements] == [2]


def test_whether_the_differences_change_the_shortlist(rules):
    people = compared({"Ana": ANA, "Bo": BO}, rules)
    assert [opinion.top for opinion in people.opinions] == [["a", "b"], ["a", "c"]]
    assert (people.same_shortlist, people.same_leader) == (False, True)
    assert people.summary == "The differences change the top 2: both pick a; they differ on b and c."
    assert (
        compared(dict.fromkeys("PQR", ANA), rules).summary
        == "All 3 give the same top 2, and the same leader."
    )


def test_a_gap_that_one_person_left_out_takes_the_mean_of_the_others(rules):
    boards = {"Ana": ANA, "Bo": board_of({"a": [3, 3], "b": [4, 3]}, {"x": 0.5, "y": 0.5})}
    merged = merge_boards(boards, rules)
    assert (merged.board.gaps[2].scores, "Bo does not score c" in merged.notes[1]) == ({"x": 1, "y": 2}, True)
    assert compared(boards, rules).opinions[1].top == ["b", "a"]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (board_of([[1, 2]], {"x": 0.5, "z": 0.5}), "only one has z and y"),
        (board_of([[1, 2]], {"x": 0.5, "y": 0.5}, cost=["y"]), "marks this as a cost"),
        (board_of([[1, 2]], {"x": 0.5, "y": 0.5}, method="product"), "not scored in the same way"),
        (board_of([[1, 2]], {"x": 0.5, "y": 0.5}), "none of its gaps is in another table"),
        (board_of([[1, 2]], {"x": 0.5, "y": 0.4}), "sum to 0.9"),
    ],
)
def test_tables_that_do_not_fit_together(rules, other, message):
    with pytest.raises(InputError, match=f"^Bo.*{message}"):
        merge_boards({"Ana": ANA, "Bo": other}, rules)


def test_names_match_whatever_their_case_unless_one_table_tells_them_apart():
    ana, bo = (
        board_of({"Dark theme": [1], "a": [2], "A": [3]}, {"Value": 1}),
        board_of({"dark  THEME": [4], "A": [5]}, {"value": 1}),
    )
    alike = spelled_alike({"Ana": ana, "Bo": bo})
    assert alike["Ana"] == ana
    assert [(gap.id, gap.scores) for gap in alike["Bo"].gaps] == [
        ("Dark theme", {"Value": 4}),
        ("A", {"Value": 5}),
    ]


def test_weights_are_points_with_any_total(rules):
    assert mean_weights({"Ana": {"x": 100}, "Bo": {"x": 1, "y": 1}}, ["x", "y"], rules) == [0.75, 0.25]
    points = {"Ana": EXAMPLE_WEIGHTS, "Bo": dict(zip(EXAMPLE_WEIGHTS, [30, 10, 10, 10], strict=True))}
    people = compare_weights(matrix_of(example(), rules), points, rules)
    assert people.summary == "Both give the same top 3, though not the same leader."
    assert [opinion.kendall_tau for opinion in people.opinions] == [1, 0.8]
