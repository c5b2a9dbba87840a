import pytest

from tests.engine.stack.builders import agent, named, plugin, scanned, skill
from trimtab.errors import InputError
from trimtab.stack.graph import cycles, cycles_through, dependency_graph, indirect_dependents
from trimtab.stack.lookup import find_asset


def with_dependents(certain, possible=0):
    files = skill("verify")
    for number in range(certain + possible):
        files |= skill(f"s{number}", "Run /verify, /verify." if number < certain else "Keep `verify` near.")
    return files


@pytest.mark.parametrize(
    ("certain", "possible", "tier"),
    [
        (0, 0, "T1"),
        (1, 0, "T1"),
        (2, 0, "T2"),
        (4, 0, "T2"),
        (5, 0, "T3"),
        (7, 0, "T3"),
        (8, 0, "T4"),
        (2, 2, "T2"),
        (1, 1, "T2"),
        (1, 9, "T2"),
        (8, 3, "T4"),
    ],
)
def test_tiers_follow_the_dependents_and_doubt_raises_by_one_at_most(certain, possible, tier):
    asset = named(scanned(with_dependents(certain, possible)), "verify")
    assert (asset.tier, len(asset.dependents), len(asset.possible_dependents)) == (tier, certain, possible)


@pytest.mark.parametrize(("dependents", "tier"), [(1, "T1"), (4, "T2"), (7, "T3")])
def test_a_dependent_that_is_both_certain_and_possible_counts_once(dependents, tier):
    """Each count is one short of the next tier."""
    # In the same file as the call, the doubtful line would be certain too.
    stack = scanned(with_dependents(dependents) | {".claude/skills/s0/notes.md": "Keep `verify` near."})
    asset, both = named(stack, "verify"), named(stack, "s0")
    references = [reference for reference in stack.references_to(asset.id) if reference.source == both.id]
    assert {reference.certainty for reference in references} == {"certain", "possible"}
    assert (asset.tier, len(asset.dependents), asset.possible_dependents) == (tier, dependents, ())


def test_a_raised_tier_says_why():
    reason = named(scanned(with_dependents(4, 1)), "verify").tier_reason
    assert reason == "4 dependents would be T2; one tier higher because 1 possible dependent would make it T3"


def test_a_team_can_move_and_add_tiers(rules_with):
    rules = rules_with("tiers.T3.from = 3\ntiers.T5.from = 9")
    assert [named(scanned(with_dependents(n), rules=rules), "verify").tier for n in (3, 9)] == ["T3", "T5"]


def test_an_asset_and_its_successor_count_once():
    notice = "Use `new-way`. <!-- trimtab:successor .claude/skills/new-way/SKILL.md -->"
    stack = scanned(
        skill("verify") | skill("old-way", f"{notice}\nRun /verify.") | skill("new-way", "Run /verify.")
    )
    assert (
        named(stack, "old-way").successors
        == named(stack, "verify").dependents
        == (named(stack, "new-way").id,)
    )
    assert named(stack, "new-way").dependents == ()


def test_reach_and_cycles():
    stack = scanned({f"commands/{a}.md": f"Run /{b}." for a, b in ("ab", "bc", "cb", "da")})
    graph = dependency_graph(stack)
    assert indirect_dependents(graph, "commands/c.md") == {"commands/a.md": 2, "commands/d.md": 3}
    assert cycles(graph) == cycles_through(graph, "commands/b.md") == (("commands/b.md", "commands/c.md"),)
    assert cycles_through(graph, "commands/a.md") == ()


SHARED = (
    skill("scout")
    | agent("scout")
    | plugin("kit")
    | skill("kit", at="plugins/kit/skills")
    | {".claude/skills/scout/more.md": ""}
)


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("agent:scout", ".claude/agents/scout.md"),
        ("./.claude/skills/scout/", ".claude/skills/scout/SKILL.md"),
        (".claude\\skills\\scout\\more.md", ".claude/skills/scout/SKILL.md"),
        ("kit", "plugins/kit/skills/kit/SKILL.md"),
        ("/kit:kit", "plugins/kit/skills/kit/SKILL.md"),
        ("registry:kit", "plugins/kit/.claude-plugin/plugin.json"),
    ],
)
def test_an_asset_is_found_by_name_kind_or_path(argument, expected):
    assert find_asset(scanned(SHARED), argument).id == expected


@pytest.mark.parametrize(
    ("argument", "way_out"),
    [("scout", "Use agent:scout or skill:scout"), ("scuot", "Did you mean scout"), ("", "trimtab scan")],
)
def test_an_unclear_argument_is_refused_with_the_way_out(argument, way_out):
    with pytest.raises(InputError, match=way_out):
        find_asset(scanned(SHARED), argument)
