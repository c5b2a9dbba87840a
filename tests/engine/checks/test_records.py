"""What a record declares, and for how long it counts."""

import tomllib
from decimal import Decimal

import pytest

from tests.engine.checks.repositories import agent_path, skill, skill_path
from trimtab.api.record import record
from trimtab.errors import InputError

MAIN = skill_path("fact-check")


def stored(repo):
    return sorted((repo.root / ".trimtab/records").glob("*.toml"))


def test_everything_is_drafted_from_the_diff(repo):
    stack = repo(5).modify("fact-check")
    result = record(stack=stack.root, direction="vendor-aligned", source="https://example.com/naming")
    table = tomllib.loads(stack.read(result.file))
    assert (table["format"], table["by"], result.passed) == (1, "Ada", True)
    assert table["changes"][MAIN]["lines"] == [
        "CHANGE: 1 existing line changed",
        "ASSET:  fact-check (Tier 3)",
        "BASE:   5 × 0.6 = 3.0",
        "DIR:    vendor-aligned (0.7) — https://example.com/naming",
        "EFF:    2.1",
        "GATE:   document",
        "SCOPE:  caller-0, caller-1, caller-2, caller-3, caller-4",
    ]
    assert stack.check().changes[0].effective_impact == Decimal("2.1")


def test_it_counts_only_in_the_diff_that_adds_it(repo):
    stack = repo(8).modify("fact-check")
    file = record(stack=stack.root, internal=True).file
    assert stack.commit().broken(base="HEAD~1") == {}
    stack.edit(MAIN, "show it", "tell it")
    stack.write({".trimtab/records/copy.toml": f"# Again\n{stack.read(file)}", file: stack.read(file) + "\n"})
    assert stack.broken()["missing-record"] == "error"


def test_recording_again_adds_to_the_uncommitted_record(repo):
    stack = repo(11).modify("fact-check")
    assert not record(stack=stack.root, summary="show, not tell", internal=True).passed
    result = record(stack=stack.root, approve=True, by="Bo")
    assert (result.violations, len(stored(stack))) == ((), 1)
    assert (result.changes[0].approved_by, result.changes[0].lines[0]) == ("Bo", "CHANGE: show, not tell")


def test_a_branchs_records_count_together(repo):
    stack = repo(8).modify("fact-check")
    record(stack=stack.root, internal=True)
    stack.commit().edit(MAIN, "show it.\n", "show it.\nThen rest.\n")
    record(stack=stack.root)
    assert (len(stored(stack)), stack.broken(base="HEAD~1")) == (2, {})


def test_a_higher_magnitude_voids_an_approval_even_after_drafting_again(repo):
    stack = repo(11).modify("fact-check")
    record(stack=stack.root, approve=True, internal=True, checked=["all"])
    stack.edit(MAIN, "---\n\n", "allowed-tools: Bash\n---\n\n")
    assert stack.broken().keys() >= {"cosmetic-creep", "stability-theater"}
    left, unchecked = record(stack=stack.root).violations
    assert unchecked.rule == "silent-interface-change"
    assert "outgrown the modification change that Ada approved" in left.message


@pytest.mark.parametrize(
    ("declared", "scored_as"),
    [
        ({"magnitude": "structural"}, "structural"),
        ({"magnitude": "cosmetic", "why": "same sense"}, "modification"),
        ({"magnitude": "cosmetic", "approve": True}, "modification"),
        ({"magnitude": "cosmetic", "why": "same sense", "approve": True}, "cosmetic"),
    ],
)
def test_a_declared_magnitude(declared, scored_as, repo):
    stack = repo(3).modify("fact-check")
    result = record(stack=stack.root, **declared)
    assert stack.check().changes[0].magnitude == scored_as
    assert any(violation.rule == "cosmetic-creep" for violation in result.violations) == (
        scored_as == "modification"
    )


def test_each_dependent_must_be_updated_or_checked(repo):
    stack = repo(3).edit(MAIN, "---\n\n", "allowed-tools: Bash\n---\n\n").edit(agent_path(0), "Use", "Run")
    (left,) = record(["fact-check"], stack=stack.root, checked=["caller-1"]).violations
    assert "but caller-2 is neither updated" in left.message
    assert record(stack=stack.root, checked=[agent_path(2)]).violations == ()


def test_a_complete_rename_is_saved_as_done_and_verified_again(repo):
    stack = repo(3).rename(3)
    result = record(["proof-read"], stack=stack.root)
    assert (result.changes[0].asset, result.changes[0].steps_done, result.violations) == (MAIN, True, ())
    assert stack.edit(agent_path(0), "proof-read", "fact-check").broken()["deprecation-skip"] == "error"


def test_rewriting_finishes_a_rename_and_changes_no_other_byte(repo):
    caller = "\ufeff---\r\nname: caller-0\r\ndescription: x\r\n---\r\n"
    caller += "See [it](../skills/fact-check/SKILL.md), /fact-check, fact-checker."
    stack = repo(2, more={agent_path(0): caller}).rename(0)
    assert record(stack=stack.root, rewrite=True).violations == ()
    expected = caller.replace("fact-check/", "proof-read/").replace("/fact-check,", "/proof-read,")
    assert (stack.root / agent_path(0)).read_bytes() == expected.encode()


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        ({"assets": ["leaf-0"]}, "leaf-0 is not changed in this diff. Name fact-check"),
        ({"assets": ["fact-chek"]}, "Did you mean fact-check"),
        ({"magnitude": "cosmetc"}, "Did you mean cosmetic"),
        ({"tier": "T9"}, "T9 is not a tier"),
        ({"checked": ["leaf-0"]}, "not a dependent .* Use all, caller-0 or caller-1"),
        ({"accept": ["over-budget"]}, "takes a reason"),
        ({"accept": ["deprecation-skip"], "why": "x"}, "Only over-budget, big-bang and"),
        ({"approve": True, "by": " "}, "takes a name"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(declared, message, repo):
    stack = repo(2, 1).modify("fact-check")
    with pytest.raises(InputError, match=message):
        record(stack=stack.root, **declared)
    assert not (stack.root / ".trimtab").exists()


@pytest.fixture
def over_budget(repo):
    return repo(0, 3).modify("leaf-0", "leaf-1", "leaf-2")


@pytest.mark.parametrize("why", ["", " \t\n"])
def test_the_library_accepts_no_rule_without_a_reason(why, over_budget):
    with pytest.raises(InputError, match="takes a reason"):
        record(stack=over_budget.root, accept=["over-budget"], why=why)
    assert (stored(over_budget), over_budget.broken()) == ([], {"over-budget": "error"})


@pytest.mark.parametrize("why", [(), ("--why", ""), ("--why", "  ")])
def test_the_command_accepts_no_rule_without_a_reason(why, over_budget, capsys):
    assert over_budget.trimtab("record", "--accept", "over-budget", *why) == 2
    assert "takes a reason" in capsys.readouterr().err
    assert (stored(over_budget), over_budget.broken()) == ([], {"over-budget": "error"})


def accepted_by_hand(stack, keys):
    return stack.write({".trimtab/records/mine.toml": f"format = 1\n[accepted.over-budget]\n{keys}\n"})


@pytest.mark.parametrize(
    ("by", "why", "severity"),
    [("Bo", "one fix", "warning"), ("Bo", "", "error"), ("Bo", "  ", "error"), (" ", "one fix", "error")],
)
def test_a_record_written_by_hand_accepts_only_with_a_name_and_a_reason(by, why, severity, over_budget):
    assert accepted_by_hand(over_budget, f'by = "{by}"\nwhy = "{why}"').broken() == {"over-budget": severity}


def test_a_record_written_by_hand_cannot_leave_the_reason_out(over_budget):
    with pytest.raises(InputError, match=r"mine\.toml.*why"):
        accepted_by_hand(over_budget, 'by = "Bo"').check()


def test_a_team_can_forbid_accepting(repo, rules_with):
    stack = repo(0, 3).modify("leaf-0", "leaf-1", "leaf-2")
    record(stack=stack.root, accept=["over-budget"], why="one fix")
    assert "(accepted by Ada: one fix)" in stack.check().violations[0].message
    assert stack.broken(rules=rules_with("check.acceptable = []")) == {"over-budget": "error"}


def test_there_may_be_nothing_to_record(repo):
    stack = repo()
    with pytest.raises(InputError, match="--base"):
        record(stack=stack.root)
    assert record(stack=stack.write({skill_path("extra"): skill("extra")}).root).file is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"modification"', '"tiny"', r"changes\..*\.magnitude: 'tiny' is not allowed"),
        ("format = 1", "[", "not valid TOML"),
    ],
)
def test_a_damaged_record_is_named(old, new, message, repo):
    stack = repo().modify("fact-check")
    stack.edit(record(stack=stack.root).file, old, new)
    with pytest.raises(InputError, match=rf"records/.*{message}"):
        stack.check()
