"""Order and packing, against the method's figures and against trying every order."""

import math
from itertools import permutations

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.change.stacks import OLD, actions, asset, hub, rename, skill_at, using
from trimtab.api.plan import cost_of
from trimtab.change.plan.planner import lay_out
from trimtab.change.proposals import Proposal, resolve
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import MemoryTree

BUDGETS = {"additive": 3, "modification": 2, "structural": 1}


def laid(files, rules, *proposals):
    stack = scan_tree(MemoryTree(files), rules)
    return lay_out(stack, resolve(stack, None, proposals, rules)[0], rules)


def skills(uses):
    return {skill_at(name): asset(name, using(*used)) for name, used in uses.items()}


def names(plan):
    return [[step.asset.split("/")[-2] for step in session.steps] for session in plan.sessions]


@pytest.mark.parametrize("dependents", [4, 5, 8, 365])
def test_above_the_gate_n_dependents_take_two_plus_half_n_sessions(rules, dependents):
    steps = actions(laid(hub(dependents), rules, rename())[0])
    assert len(steps) == 2 + math.ceil(dependents / 2)
    assert (steps[0], steps[-1]) == (["mark", "bridge"], ["verify", "remove"])
    assert sum(steps[1:-1], []) == ["migrate"] * dependents  # noqa: RUF017


@pytest.mark.parametrize(
    ("dependents", "proposal", "expected"),
    [
        (3, rename(), [["mark", "bridge", "migrate", "migrate", "migrate", "verify", "remove"]]),
        (1, rename(), [["bridge", "migrate", "verify", "remove"]]),
        (0, Proposal("remove", OLD), [["verify", "remove"]]),
        (2, Proposal("remove", OLD), [["mark", "bridge", "migrate", "migrate", "verify", "remove"]]),
        (9, Proposal("change", OLD, "modification"), [["change"]]),
        (3, Proposal("change", OLD, "structural"), [["change", "migrate", "migrate", "migrate"]]),
        (3, Proposal("change", OLD, "systemic"), [["change"], ["migrate", "migrate"], ["migrate"]]),
        (
            4,
            Proposal("change", OLD, "structural"),
            [["mark", "bridge"], ["migrate", "migrate"], ["migrate", "migrate"], ["verify", "remove"]],
        ),
    ],
)
def test_the_protocols(rules, dependents, proposal, expected):
    assert actions(laid(hub(dependents), rules, proposal)[0]) == expected


def test_a_cited_direction_can_bring_a_rename_into_one_session(rules):
    cited = Proposal("rename", OLD, successors=("audit-it",), direction="vendor-aligned", source="a guide")
    stack = scan_tree(MemoryTree(hub(4)), rules)
    assert (cost_of(stack, [cited], rules).sessions, cost_of(stack, [rename()], rules).sessions) == (1, 4)


def test_migrations_follow_a_teams_budget(rules_with):
    plan, _ = laid(hub(8), rules_with("magnitudes.modification.budget = 4"), rename())
    assert [len(session.steps) for session in plan.sessions] == [2, 4, 4, 2]
    plan, _ = laid(hub(8), rules_with('plans.migration_magnitude = "additive"'), rename())
    assert [len(session.steps) for session in plan.sessions] == [2, 3, 3, 2, 2]


def test_an_odd_migration_shares_its_session_with_another_change(rules):
    files = hub(5) | skills({"lone-one": []})
    assert len(laid(files, rules, rename(), Proposal("change", "lone-one", "modification"))[0].sessions) == 5


def test_two_merges_move_a_shared_dependent_at_once(rules):
    files = skills(
        {"old-a": [], "old-b": [], "the-one": []} | {f"u-{n}": ["old-a", "old-b"] for n in range(6)}
    )
    merges = [Proposal("replace", old, successors=("the-one",)) for old in ("old-a", "old-b")]
    assert len(laid(files, rules, *merges)[0].sessions) == 4 + 3


def test_leaves_come_first_and_a_cycle_is_named_and_adjacent(rules):
    uses = {"a-base": [], "b-ping": ["c-pong", "a-base"], "c-pong": ["b-ping"], "d-leaf": ["b-ping"]}
    plan, _ = laid(skills(uses), rules, *(Proposal("change", name, "modification") for name in uses))
    assert names(plan) == [["d-leaf", "c-pong"], ["b-ping", "a-base"]]
    assert [set(cycle) for cycle in plan.cycles] == [{skill_at("b-ping"), skill_at("c-pong")}]


def test_a_search_that_is_cut_short_says_so(rules, rules_with):
    # In this one order no three additions are adjacent, so the bound of three sessions cannot be met.
    uses = {f"s-{n}": [f"s-{n + 1}"] if n < 6 else [] for n in range(7)}
    proposals = [Proposal("change", f"s-{n}", ("additive", "modification")[n % 3 == 1]) for n in range(7)]
    plan, notes = laid(skills(uses), rules, *proposals)
    assert (len(plan.sessions), notes) == (4, [])
    assert "search_limit" in laid(skills(uses), rules_with("plans.search_limit = 1"), *proposals)[1][0]


def fits(session, magnitudes, graph):
    """The method's budget, written out."""
    if any(magnitudes[name] == "systemic" for name in session):
        return len(session) == 1
    real = [name for name in session if magnitudes[name] != "cosmetic"]
    leaders = [name for name in real if magnitudes[name] == "structural"]
    if leaders:
        return len(leaders) == 1 and all(
            name == leaders[0] or graph.has_edge(name, leaders[0]) for name in real
        )
    return not real or len(real) <= min(BUDGETS[magnitudes[name]] for name in real)


def in_order(order, graph):
    place = {name: index for index, name in enumerate(order)}
    cycles = list(networkx.strongly_connected_components(graph))
    adjacent = all(max(map(place.get, c)) - min(map(place.get, c)) == len(c) - 1 for c in cycles)
    return adjacent and all(place[a] < place[b] or any({a, b} <= c for c in cycles) for a, b in graph.edges)


def fewest_by_brute_force(magnitudes, graph):
    best = len(magnitudes)
    for order in (order for order in permutations(magnitudes) if in_order(order, graph)):
        least = [0]
        for end in range(1, len(order) + 1):
            least.append(1 + min(least[at] for at in range(end) if fits(order[at:end], magnitudes, graph)))
        best = min(best, least[-1])
    return best


@settings(max_examples=80)
@given(st.data())
def test_no_order_gives_fewer_sessions(rules, data):
    every = [f"s-{n}" for n in range(data.draw(st.integers(2, 5)))]
    pairs = data.draw(st.lists(st.sampled_from(list(permutations(every, 2))), max_size=6))
    graph = networkx.DiGraph(pairs)
    graph.add_nodes_from(every)
    cyclic = {name for c in networkx.strongly_connected_components(graph) if len(c) > 1 for name in c}
    likely = ["additive", "modification", "additive", "cosmetic", "structural", "systemic"]
    magnitudes = {name: data.draw(st.sampled_from(likely)) for name in every}
    for name in every:  # These would take more than one step, which the figures above cover.
        most = {"structural": 3, "systemic": 0}.get(magnitudes[name])
        if most is not None and (name in cyclic or graph.in_degree(name) > most):
            magnitudes[name] = "modification"
    files = skills({name: list(graph.successors(name)) for name in every})
    plan, notes = laid(files, rules, *(Proposal("change", *magnitude) for magnitude in magnitudes.items()))
    sessions = [
        [s.asset.split("/")[-2] for s in session.steps if s.action == "change"] for session in plan.sessions
    ]
    order = [name for session in sessions for name in session]
    assert (sorted(order), notes) == (every, [])
    assert in_order(order, graph)
    assert all(fits(session, magnitudes, graph) for session in sessions)
    assert len(sessions) == fewest_by_brute_force(magnitudes, graph)


def test_migrations_go_from_dependents_to_what_they_depend_on_and_name_their_cycle(rules):
    # More assets rest directly on a-hub than on b-base, but a-hub rests on b-base.
    uses = {OLD: [], "a-hub": [OLD, "b-base"], "b-base": [OLD], "x-1": ["a-hub"], "x-2": ["a-hub"]}
    uses |= {"a-ping": [OLD, "z-pong"], "z-pong": [OLD, "a-ping"]}
    plan, _ = laid(skills(uses), rules, rename())
    assert names(plan)[1:-1] == [["a-ping", "z-pong"], ["a-hub", "b-base"]]
    assert plan.cycles == ((skill_at("a-ping"), skill_at("z-pong")),)


@pytest.mark.parametrize(
    ("changed", "magnitudes", "sessions"),
    [
        ("", ["systemic", "cosmetic"], 2),
        ("", ["cosmetic", "systemic", "modification", "cosmetic"], 2),
        ("plans.alone = []", ["systemic", "cosmetic"], 1),
        ("magnitudes.systemic.budget = 2", ["systemic", "systemic", "additive"], 2),
        ("magnitudes.cosmetic.budget = 2", ["cosmetic", "cosmetic", "modification", "modification"], 1),
        ("magnitudes.cosmetic.budget = 2", ["cosmetic", "cosmetic", "cosmetic", "modification"], 2),
    ],
)
def test_what_shares_a_session_with_a_cosmetic_change(rules_with, changed, magnitudes, sessions):
    proposals = [Proposal("change", f"s-{n}", magnitude) for n, magnitude in enumerate(magnitudes)]
    files = skills({proposal.asset: [] for proposal in proposals})
    assert len(laid(files, rules_with(changed), *proposals)[0].sessions) == sessions


def test_each_of_two_structural_changes_brings_its_dependents(rules_with):
    files = skills({"s-a": [], "s-b": [], "u-a": ["s-a"], "u-b": ["s-b"]})
    proposals = [Proposal("change", name, "structural") for name in ("s-a", "s-b")]
    proposals += [Proposal("change", name, "modification") for name in ("u-a", "u-b")]
    assert len(laid(files, rules_with("magnitudes.structural.budget = 2"), *proposals)[0].sessions) == 1
