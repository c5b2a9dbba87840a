"""The shortlist over scores that are ranges, against trying every end of every range."""

import random
from itertools import product

import pytest

from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.ranking.board_edits import with_score
from trimtab.ranking.live_ranks import live_ranks
from trimtab.ranking.perturbation import perturb_board


def board_of(rows, weights, **options):
    names = ["a", "b", "size"][: len(rows[0])]
    costs = options.pop("costs", ())
    criteria = tuple(Criterion(n, w, n in costs, (-5, 9)) for n, w in zip(names, weights, strict=False))
    board = Board(criteria, tuple(Gap(f"g{at}") for at in range(len(rows))), **options)
    for at, row in enumerate(rows):
        for name, score in zip(names, row, strict=True):
            board = with_score(board, at, name, score)
    return board


@pytest.mark.parametrize("seed", range(60))
def test_safe_and_out_are_what_every_combination_of_ends_gives(rules, seed):
    draw = random.Random(seed)
    options = draw.choice([{}, {"method": "product"}, {"per": "size"}]) | {"costs": draw.choice([(), "b"])}
    lowest, width, top = 1 if "method" in options else -4, 3 if "per" in options else 2, draw.randint(1, 4)
    rows = [[draw.randint(1 if at == 2 else lowest, 5) for at in range(width)] for _ in range(5)]
    for row, at in draw.sample(list(product(range(5), range(width))), 4):
        rows[row][at] = (rows[row][at], rows[row][at] + draw.randint(1, 4))
    board = board_of(rows, [0.6, 0.4], top=top, **options)
    cells = [(at, name, ends) for at, gap in enumerate(board.gaps) for name, ends in gap.ranges.items()]
    rankings = []
    for values in product(*(ends for *_, ends in cells)):
        settled = board
        for (at, name, _), value in zip(cells, values, strict=True):
            settled = with_score(settled, at, name, value)
        rankings.append(live_ranks(settled, rules).ranks)
    safe = {
        f"g{at}" for at in range(5) if all(sum(r <= ranks[at] for r in ranks) <= top for ranks in rankings)
    }
    out = {f"g{at}" for at in range(5) if all(ranks[at] > top for ranks in rankings)}
    result = perturb_board(board, rules)
    assert (set(result.score_ranges.safe), set(result.score_ranges.out)) == (safe, out)
    assert set(result.shortlist.safe) <= safe
    assert set(result.shortlist.out) <= out


def test_the_estimate_to_find_out_is_the_one_that_can_change_the_pick_not_the_widest(rules):
    rows = [[(5, 9), 9], [4, 4], [(2, 5), 4], [(-5, 1), 1]]
    result = perturb_board(board_of(rows, [0.5, 0.5], top=2), rules)
    assert (result.shortlist.safe, result.shortlist.contested) == (["g0"], ["g1", "g2"])
    assert "most worth finding out is the a of g2 (2-5)" in result.summary
    assert result.rank_ranges["g2"] == [2, 3]


def test_ranges_that_change_nothing_are_said_to(rules):
    result = perturb_board(board_of([[(8, 9), 9], [4, 4], [1, 1]], [0.5, 0.5], top=1), rules)
    assert result.score_ranges.find_out is None
    assert (
        result.sentences[0] == "The top 1 is safe: g0. That holds for any value of the score that is a range."
    )


def test_a_range_down_to_zero_in_a_product_puts_its_gap_last(rules):
    result = perturb_board(
        board_of([[(0, 8), 9], [2, 2], [1, 1]], [0.5, 0.5], top=1, method="product"), rules
    )
    assert result.rank_ranges["g0"] == [1, 3]
    assert "g0 may not be first" in result.summary
