"""The best next session, against every subset put to the planner."""

import random
from itertools import combinations

import pytest

from tests.engine.stack.health.builders import scanned, skill
from trimtab.api.inputs.boards import load_board
from trimtab.api.plan import cost_of
from trimtab.api.scan import scan
from trimtab.errors import InputError
from trimtab.ranking.board import Board, Criterion, Gap, IntendedChange
from trimtab.ranking.live_ranks import live_ranks
from trimtab.review.costs import gap_costs
from trimtab.review.next_session import best_next_session

TEAMS = {
    "defaults": "",
    "roomy": "magnitudes.modification.budget = 4\nmagnitudes.additive.budget = 2",
    "strict": "magnitudes.modification.budget = 1\ngates.halt.above = 3.5",
}


def stack_of(uses, rules):
    files = {}
    for name, used in uses.items():
        files |= skill(name, body=" ".join(f"Use the `{skill}` skill." for skill in used))
    return scanned(files, rules)[0]


def board_of(*rows):
    gaps = (Gap(f"g{at}", scores={"worth": row[0]}, changes=row[1:]) for at, row in enumerate(rows))
    return Board((Criterion("worth", 1),), tuple(gaps))


def edit(asset, magnitude="modification", direction=""):
    return IntendedChange("change", asset, magnitude, direction=direction)


def best(board, stack, rules):
    return best_next_session(live_ranks(board, rules), gap_costs(board.gaps, stack, {}, rules), stack)


def fits_by_the_planner(gaps, stack, rules):
    changes = {change for gap in gaps for change in gap.changes}

    def weight(change):
        return rules.magnitudes[change.magnitude].value, change.direction == "contradictory"

    edits = {c.asset: c for c in sorted((c for c in changes if c.kind == "change"), key=weight)}
    try:
        cost = cost_of(stack, [*edits.values(), *(c for c in changes if c.kind != "change")], rules)
    except InputError:
        return False
    return cost.sessions == 1 and not cost.approval


def random_case(seed, rules):
    dice = random.Random(seed)
    names = [f"job-{letter}" for letter in "abcdefg"]
    uses = {
        n: [o for o in names if o != n and dice.random() < (0.5 if o == "job-a" else 0.15)] for n in names
    }

    def change(asset):
        if dice.random() < 0.15:
            return dice.choice(
                [IntendedChange("remove", asset), IntendedChange("rename", asset, "", ("fresh",))]
            )
        magnitude = dice.choices(list(rules.magnitudes), [2, 3, 5, 2, 1])[0]
        return edit(asset, magnitude, dice.choice(["", "", "", "contradictory"]))

    rows = [
        (dice.randint(1, 9), *map(change, dice.sample(names, dice.choice([1, 1, 1, 2, 3])))) for _ in range(6)
    ]
    return board_of(*rows), stack_of(uses, rules)


def brute_force(board, stack, rules):
    def needs_approval(gap):
        return any(cost_of(stack, [change], rules).approval for change in gap.changes)

    gaps = [gap for gap in board.gaps if not needs_approval(gap)]
    subsets = [combination for size in range(1, len(gaps) + 1) for combination in combinations(gaps, size)]
    subsets.sort(key=lambda gaps: -sum(gap.scores["worth"] for gap in gaps))
    first = next((subset for subset in subsets if fits_by_the_planner(subset, stack, rules)), ())
    return sum(gap.scores["worth"] for gap in first)


@pytest.mark.parametrize("team", TEAMS)
def test_no_subset_that_the_planner_fits_in_one_session_is_worth_more(rules_with, team):
    rules = rules_with(TEAMS[team])
    for seed in range(20):
        board, stack = random_case(seed, rules)
        session = best(board, stack, rules)
        assert session.exact and session.total == brute_force(board, stack, rules), seed
        assert not session.gaps or cost_of(stack, session.changes, rules).sessions == 1, seed


def test_the_demo_has_the_methods_own_sentence(demo, rules):
    session = best(load_board(demo, rules), scan(demo), rules)
    assert session.gaps == ("routing-evals", "cite-logs") and session.total == pytest.approx(7.6)
    assert session.summary == "First place costs 6 sessions and an approval; second and third both fit today."


def test_three_small_additions_beat_the_leader_that_greed_would_take(rules):
    stack = stack_of(dict.fromkeys(["job-a", "job-b", "job-c", "job-d"], ()), rules)
    rows = [(score, edit(f"job-{name}", "additive")) for score, name in ((4, "b"), (3, "c"), (2.5, "d"))]
    session = best(board_of((5, edit("job-a")), *rows), stack, rules)
    assert (
        session.summary
        == "First place would fill the session for less; second, third and fourth all fit today."
    )


def test_edits_over_budget_fit_beside_the_structural_change_that_they_follow(rules):
    stack = stack_of({"job-a": ()} | dict.fromkeys(["job-b", "job-c", "job-d"], ("job-a",)), rules)
    board = board_of((5, edit("job-b"), edit("job-c"), edit("job-d")), (1, edit("job-a", "structural")))
    assert gap_costs(board.gaps, stack, {}, rules)["g0"].sessions == 2
    assert best(board, stack, rules).gaps == ("g0", "g1")


def test_a_leader_that_is_left_out_frees_no_dependent(rules_with):
    rules = rules_with("magnitudes.structural.budget = 2")
    stack = stack_of({"job-a": (), "job-b": (), "job-c": ("job-b",), "job-d": ()}, rules)
    rival = (2, edit("job-b", "structural"), edit("job-d"))
    board = board_of((9, edit("job-a", "structural")), rival, (3, edit("job-c")), (4, edit("job-d")))
    assert best(board, stack, rules).gaps == ("g0", "g3")


def test_a_thousand_gaps_are_solved_exactly_and_a_limit_is_admitted(rules, rules_with):
    stack = stack_of({f"job-{at}": () for at in range(100)}, rules)
    board = board_of(*((1 + at % 100, edit(f"job-{at % 100}", "additive")) for at in range(1000)))
    session = best(board, stack, rules)
    assert session.exact and session.total == 10 * (100 + 99 + 98) and len(session.changes) == 3
    cut_short = best(board, stack, rules_with("review.search_limit = 2"))
    assert not cut_short.exact and "review.search_limit" in cut_short.summary


@pytest.mark.parametrize(
    ("rows", "summary"),
    [
        ([(5,), (4, edit("job-a"))], "First place has no intended change; second place fits today."),
        ([(5, edit("gone")), (4,)], "First place cannot be planned; no gap fits one session."),
        ([(5, edit("job-a")), (5, edit("job-a", "additive"))], "2 gaps fit today, in first place."),
    ],
)
def test_what_it_says(rules, rows, summary):
    assert best(board_of(*rows), stack_of({"job-a": ()}, rules), rules).summary == summary
