"""The best set, against brute force in exact fractions and against published cases."""

import itertools
import random
from fractions import Fraction

import pytest
from msgspec.structs import replace

from trimtab.errors import CancelledError, InputError
from trimtab.ranking.board import Board, Criterion, Gap, Size
from trimtab.ranking.pick import sentences
from trimtab.ranking.pick.conditions import with_conditions
from trimtab.ranking.pick.result import BestSet


def board_of(values, days, limit, **conditions):
    gaps = tuple(
        Gap(name, scores={"value": value}, sizes={} if size is None else {"days": size})
        for name, value, size in zip("ABCDEFGHIJ", values, days, strict=False)
    )
    board = Board((Criterion("value", 1),), gaps, sizes=(Size("days"),), budgets={"days": limit})
    return with_conditions(board, **conditions)


def test_martello_and_toths_knapsack(rules):
    result = BestSet(board_of([70, 20, 39, 37, 7, 5, 10], [31, 10, 20, 19, 4, 3, 6], 50), rules)
    assert (result.picked, result.value, result.spent, result.optimal) == (
        ["A", "D"],
        107,
        {"days": 50},
        True,
    )


def test_hillier_and_liebermans_factories_and_warehouses(rules):
    case = [9, 5, 6, 4], [6, 3, 5, 2], 10
    bound = BestSet(board_of(*case, needs=[("C", "A"), ("D", "B")], one_of=["C,D"]), rules)
    assert (bound.picked, bound.value) == (["A", "B"], 14)
    assert BestSet(board_of(*case), rules).value == 15


def exact(number):
    return Fraction(str(number))


AMOUNTS = {
    "whole": lambda rng: rng.randint(0, 9),
    "tenths": lambda rng: rng.randint(1, 9) / 10,
    "tiny": lambda rng: float(f"{rng.randint(1, 99)}e-11"),
    "huge": lambda rng: float(f"{rng.randint(1, 99)}e14"),
    "close": lambda rng: rng.randint(1, 3) * 10**7 + rng.randint(0, 3),
    "mixed": lambda rng: float(f"{rng.randint(1, 9)}e{rng.choice((-2, 0, 5))}"),
}


def random_board(seed):
    rng = random.Random(seed)
    ids = list("ABCDEFGH"[: rng.randint(1, 8)])
    score, size = (AMOUNTS[rng.choice(list(AMOUNTS))] for _ in range(2))
    signs = rng.choice(((1,), (1, 1, -1)))
    gaps = tuple(
        Gap(
            gap,
            scores={name: score(rng) * rng.choice(signs) for name in "ab"},
            sizes={name: size(rng) for name in ("days", "money") if rng.random() > 0.03 or gap == "A"},
            must=rng.random() < 0.08,
            out=rng.random() < 0.05,
            needs=tuple(rng.choices(ids, k=rng.choice((0, 0, 0, 1, 2)))),
            one_of=tuple(group for group in "xy" if rng.random() < 0.2),
        )
        for gap in ids
    )
    budgets = {
        name: rng.randint(0, len(ids))
        if name == "count"
        else float(sum(exact(gap.sizes.get(name, 0)) for gap in gaps if rng.random() < 0.6))
        for name in rng.sample(["days", "money", "count"], rng.choice((1, 1, 2)))
    }
    criteria = Criterion("a", 0.7), Criterion("b", 0.3)
    return Board(criteria, gaps, sizes=(Size("days"), Size("money")), budgets=budgets)


def spent(gaps, column):
    return sum(1 if column == "count" else exact(gap.sizes[column]) for gap in gaps)


def every_set(board, limits, weight=Fraction(7, 10)):
    """The value of each set that is allowed."""
    usable = [g for g in board.gaps if not g.out and all(c == "count" or c in g.sizes for c in limits)]
    found = {}
    for size in range(len(usable) + 1):
        for gaps in itertools.combinations(usable, size):
            ids, groups = {gap.id for gap in gaps}, [group for gap in gaps for group in gap.one_of]
            if (
                all(gap.id in ids for gap in board.gaps if gap.must)
                and all(set(gap.needs) <= ids for gap in gaps)
                and len(groups) == len(set(groups))
                and all(spent(gaps, column) <= limit for column, limit in limits.items())
            ):
                found[tuple(sorted(ids))] = sum(
                    weight * exact(gap.scores["a"]) + (1 - weight) * exact(gap.scores["b"]) for gap in gaps
                )
    return found


@pytest.mark.parametrize("seed", range(48))
def test_it_agrees_with_brute_force(seed, rules):
    board = random_board(seed)
    limits = {column: exact(limit) for column, limit in board.budgets.items()}
    sets = every_set(board, limits)
    if not sets:
        with pytest.raises(InputError, match="must"):
            BestSet(board, rules)
        return
    result = BestSet(board, rules)
    margin = exact(max(abs(score) for gap in board.gaps for score in gap.scores.values())) / 10**9

    def is_best(picked, among):
        return among[tuple(picked)] >= max(among.values()) - margin

    def cost(ids):
        gaps = [gap for gap in board.gaps if gap.id in ids]
        return sum(Fraction(spent(gaps, column)) / (limit or 1) for column, limit in limits.items())

    assert result.optimal
    assert is_best(result.picked, sets)
    assert result.value == pytest.approx(float(sets[tuple(result.picked)]), abs=float(margin))
    assert tuple(result.by_rank.picked) in sets
    best = [ids for ids, value in sets.items() if value == max(sets.values())]
    assert cost(result.picked) <= min(map(cost, best)) + Fraction(1, 10**9)
    assert is_best(result.tie.picked, sets) if result.tie else len(best) == 1

    moved = [every_set(board, limits, Fraction(weight, 100)) for weight in (84, 56, 64, 76)]
    for column, factor in itertools.product(limits, (Fraction(6, 5), Fraction(4, 5))):
        moved.append(every_set(board, limits | {column: limits[column] * factor}))
    for scenario, among in zip(result.scenarios, moved, strict=True):
        assert is_best(scenario.picked, among) if among else scenario.picked is None
        if among and among.get(tuple(result.picked)) == max(among.values()):
            assert scenario.picked == result.picked
    chosen = [set(result.picked), *(set(s.picked) for s in result.scenarios if s.picked is not None)]
    assert set(result.core) == set.intersection(*chosen)
    assert set(result.borderline) == set.union(*chosen) - set(result.core)

    for gap in board.gaps:
        why, having = result.why_out(gap.id), [value for ids, value in sets.items() if gap.id in ids]
        loss = float(max(sets.values()) - max(having)) if having else None
        assert why.loss == (loss if loss is None else pytest.approx(loss, abs=3 * float(margin)))
    if seed % 4 == 0:
        for point in result.curve:
            among = every_set(board, limits | {next(iter(limits)): exact(point.budget)})
            assert point.value == pytest.approx(float(max(among.values())), abs=2 * float(margin))
    assert result.summary.endswith(".")
    assert all(note.endswith(".") for note in result.notes)


def test_a_tie_goes_to_the_cheaper_and_is_said(rules):
    result = BestSet(board_of([6, 3, 3], [5, 2, 2], 5), rules)
    assert (result.picked, result.tie.picked) == (["B", "C"], ["A"])
    assert "A tie: A in place of B and C is worth as much, and the cheaper was taken." in result.notes


def test_it_leads_with_the_core(rules):
    result = BestSet(board_of([30, 5, 30, 4, 1, 30], [4, 4, 4, 1, 9, 4], 16), rules)
    assert sentences.advice(result) == "Do A, C and F whatever happens; the last 4 days go to B or D."
    assert list(sentences.more_budget(result)) == ["Another 1 day would add 4: D as well."]


def test_going_down_the_ranking_skips_what_does_not_fit(rules):
    result = BestSet(board_of([10, 8, 7, 1], [8, 5, 5, 2], 10), rules)
    assert (result.by_rank.picked, result.by_rank.value, result.value) == (["A", "D"], 11, 15)


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        ({"must": ["A"], "needs": [("A", "B")]}, "the musts and what they need cost 34 of 30 days"),
        ({"must": ["A"], "out": ["A"]}, "A is a must, but it is ruled out"),
        ({"must": ["A"], "needs": [("A", "B"), ("B", "C")], "out": ["C"]}, "it needs C, which is ruled out"),
        ({"must": ["D"]}, "D is a must, but it has no days"),
        ({"must": ["C"], "needs": [("C", "B")], "one_of": ["B,C"]}, "B and C, of which at most one"),
        ({"must": ["Z"]}, "there is no gap Z"),
        ({"one_of": ["A"]}, "a group needs two gaps"),
    ],
)
def test_what_cannot_be_met_is_refused_by_cause(conditions, cause, rules):
    with pytest.raises(InputError, match=cause):
        BestSet(board_of([1, 1, 1, 1], [20, 14, 1, None], 30, **conditions), rules)


def test_a_gap_without_a_figure_is_never_free(rules):
    result = BestSet(board_of([1, 9, 9], [1, None, 1], 5, needs=[("C", "B")]), rules)
    assert result.picked == ["A"]
    assert result.left_out == {"B": "has no days", "C": "needs B, which has no days"}
    assert "Left out, since it has no days: B." in result.notes


def test_a_scenario_in_which_the_musts_do_not_fit_is_named(rules):
    result = BestSet(board_of([1, 1], [9, 1], 10, must=["A"]), rules)
    assert result.core == ["A", "B"]
    assert "Skipped, since the musts do not fit: days_-20%." in result.notes


def test_measuring_from_the_bottom_of_the_scale_is_said_where_it_matters(rules):
    result = BestSet(board_of([5, 2, 2, 2], [6, 2, 2, 2], 6), rules)
    assert (result.picked, result.from_bottom.picked) == (["B", "C", "D"], ["A"])
    assert any(note.startswith("Not doing a gap is worth 0.") for note in result.notes)
    assert BestSet(board_of([5, 2], [6, 2], 6), rules).from_bottom is None


def test_why_a_gap_is_out(rules):
    result = BestSet(board_of([10, 8, 7, 1, 1], [8, 5, 5, 2, 11], 10), rules)
    assert (
        result.why_out("A").summary
        == "Taking A would push out B and C and make room for D, at a loss of 4 (27%)."
    )
    assert result.why_out("E").summary == "E cannot be taken: it costs 11 of 10 days."


def test_a_stopped_search_says_how_far_off_it_may_be(rules):
    hurried = replace(rules, pick=replace(rules.pick, seconds=0.0))
    result = BestSet(board_of([10, 8, 7, 1], [8, 5, 5, 2], 10), hurried)
    assert (result.optimal, result.value) == (False, 11)
    assert result.value + result.shortfall >= 15
    assert any("may be worth up to 15 (136%) more" in note for note in result.notes)


def test_the_scenarios_can_be_cancelled(rules):
    def cancel(done, total):
        raise CancelledError

    result = BestSet(board_of([2, 1], [1, 1], 1), rules, progress=cancel)
    with pytest.raises(CancelledError):
        _ = result.core


@pytest.mark.parametrize("seed", range(6))
def test_a_large_board_agrees_with_a_table_of_every_budget(seed, rules):
    """Most gaps are settled before the search. Values follow the sizes here, which leaves many close."""
    rng = random.Random(seed)
    days = [rng.randint(1, 30) for _ in range(120)]
    values = [size * (seed % 3) + rng.randint(1, 40) for size in days]
    limit = sum(days) // (2 + seed)
    best = [0] * (limit + 1)
    for value, size in zip(values, days, strict=True):
        best = [
            max(best[room], best[room - size] + value) if room >= size else best[room]
            for room in range(limit + 1)
        ]
    gaps = tuple(Gap(f"g{at}", scores={"value": values[at]}, sizes={"days": days[at]}) for at in range(120))
    result = BestSet(
        Board((Criterion("value", 1),), gaps, sizes=(Size("days"),), budgets={"days": limit}), rules
    )
    assert (result.value, result.spent["days"]) == (best[-1], best.index(best[-1]))


def ranged(board, gap, column, low, high):
    gaps = (
        replace(other, ranges={column: (low, high)}) if other.id == gap else other for other in board.gaps
    )
    return replace(board, gaps=tuple(gaps))


@pytest.mark.parametrize(
    ("gap", "column", "ends", "said"),
    [
        ("A", "days", (2, 6), "At the top of its ranges the set would not fit: it takes 10 of 9 days."),
        ("A", "days", (3, 5), "At the top of its ranges the set still fits: it takes 9 of 9 days."),
        ("C", "value", (1, 5), "the best set may have C in place of B. Firm up the scores of C."),
        ("B", "value", (2, 6), "the best set may have C in place of B. Firm up the scores of B."),
        ("C", "value", (2, 4), "It is the best set for every value of the scores' ranges."),
    ],
)
def test_it_says_what_the_ends_of_a_range_do_to_the_set(gap, column, ends, said, rules):
    result = BestSet(ranged(board_of([9, 4, 3], [4, 4, 4], 9), gap, column, *ends), rules)
    assert result.picked == ["A", "B"]
    assert result.summary.endswith(said)


def test_scores_that_cancel_are_worth_nothing(rules):
    gaps = Gap("A", scores={"a": 3, "b": -7}), Gap("B", scores={"a": 1, "b": 1})
    board = Board((Criterion("a", 0.7), Criterion("b", 0.3)), gaps, budgets={"count": 2})
    assert BestSet(board, rules).picked == ["B"]
