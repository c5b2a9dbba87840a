from decimal import Decimal

import pytest

from trimtab.change.budget import SessionChange, fit_session
from trimtab.change.impact_record import record_lines
from trimtab.change.score import gates_from, rules_behind, score
from trimtab.errors import InputError, RulesError

SOURCE = "https://example.com/naming"


@pytest.mark.parametrize(
    ("dependents", "magnitude", "direction", "impact", "gate"),
    [
        (5, "structural", "vendor-aligned", "3.15", "decompose"),
        (3, "additive", None, "0.9", "proceed"),
        (1, "systemic", None, "1.0", "document"),
        (10, "additive", None, "3.0", "document"),
        (5, "modification", None, "3.0", "document"),
        (10, "modification", None, "6.0", "decompose"),
        (5, "modification", "contradictory", "6.0", "decompose"),
        (7, "structural", None, "6.3", "halt"),
        (2, "structural", "divergent", "2.7", "document"),
        (5, "systemic", "community-validated", "4.0", "decompose"),
        (0, "systemic", "contradictory", "0", "proceed"),
        (365, "cosmetic", "contradictory", "36.5", "proceed"),
    ],
)
def test_impact_and_gate(rules, dependents, magnitude, direction, impact, gate):
    scored = score(dependents, magnitude, rules, direction=direction, source=SOURCE)
    assert (scored.effective_impact, scored.gate) == (Decimal(impact), gate)


@pytest.mark.parametrize("source", [None, "", "  ", "Internal"])
def test_a_discount_without_a_source_is_neutral_with_a_note(rules, source):
    scored = score(5, "structural", rules, direction="vendor-aligned", source=source)
    assert (scored.direction, scored.effective_impact) == ("neutral", Decimal("4.5"))
    assert scored.unsourced == "vendor-aligned"
    assert "needs a cited source" in scored.notes[0]


def test_a_cosmetic_change_has_no_direction(rules):
    scored = score(4, "cosmetic", rules, direction="divergent")
    assert (scored.direction, scored.multiplier) == (None, 1)
    assert [rule.key for rule in rules_behind(scored, rules)] == [
        "magnitudes.cosmetic.value",
        "plans.cosmetic",
    ]


def test_the_record_has_the_methods_seven_lines(rules):
    scored = score(5, "structural", rules, direction="vendor-aligned", source=SOURCE)
    scope = ["test", "plan", "implement", "review", "rca"]
    assert record_lines("rename to evidence-check", "verify", "T3", scored, scope, rules) == (
        "CHANGE: rename to evidence-check",
        "ASSET:  verify (Tier 3)",
        "BASE:   5 × 0.9 = 4.5",
        "DIR:    vendor-aligned (0.7) — https://example.com/naming",
        "EFF:    3.15",
        "GATE:   decompose",
        "SCOPE:  implement, plan, rca, review, test",
    )


def test_unknown_names_are_refused_with_the_nearest(rules, rules_with):
    with pytest.raises(InputError, match="Did you mean structural"):
        score(1, "structual", rules)
    with pytest.raises(InputError, match="Did you mean divergent"):
        score(1, "additive", rules, direction="divergnt")
    with pytest.raises(RulesError, match=r"team\.toml, plans\.default_direction"):
        score(1, "additive", rules_with('plans.default_direction = "nowhere"'))


@pytest.mark.parametrize(
    ("layer", "magnitude", "direction", "impact", "gate"),
    [
        ("magnitudes.structural.value = 0.7", "structural", None, "3.5", "decompose"),
        ("directions.divergent.multiplier = 1.1", "structural", "divergent", "4.95", "decompose"),
        ("gates.halt.above = 4.0", "structural", None, "4.5", "halt"),
        ("magnitudes.tweak.value = 0.2", "tweak", "contradictory", "2.0", "document"),
        ("directions.legal.multiplier = 3", "additive", "legal", "4.5", "decompose"),
        ("gates.board.from = 9", "structural", "contradictory", "9.0", "board"),
        ('plans.cosmetic = ["additive"]', "additive", None, "1.5", "proceed"),
    ],
)
def test_a_teams_rules_change_the_score(rules_with, layer, magnitude, direction, impact, gate):
    scored = score(5, magnitude, rules_with(layer), direction=direction)
    assert (scored.effective_impact, scored.gate) == (Decimal(impact), gate)


def test_fail_on_is_met_by_that_gate_and_stricter_ones(rules):
    assert gates_from("decompose", rules) == ["decompose", "halt"]


def session(*magnitudes):
    return [SessionChange(f"a{index}", name, "proceed") for index, name in enumerate(magnitudes)]


@pytest.mark.parametrize(
    ("magnitudes", "fits"),
    [
        ([], True),
        (["cosmetic"] * 40, True),
        (["additive"] * 3 + ["cosmetic"] * 5, True),
        (["additive"] * 4, False),
        (["modification", "additive"], True),
        (["modification", "additive", "additive"], False),
        (["structural", "additive"], False),
        (["systemic", "cosmetic"], False),
    ],
)
def test_the_highest_magnitude_sets_the_limit(rules, magnitudes, fits):
    fit = fit_session(session(*magnitudes), rules)
    assert (fit.fits, bool(fit.reason)) == (fits, not fits)


@pytest.mark.parametrize(
    ("magnitude", "gate", "follower", "fits"),
    [
        ("structural", "document", "modification", True),
        ("structural", "decompose", "modification", False),
        ("structural", "document", "structural", False),
        ("systemic", "document", "modification", False),
    ],
)
def test_dependents_follow_a_structural_change_only_up_to_the_gate(rules, magnitude, gate, follower, fits):
    leader = SessionChange("core", magnitude, gate, frozenset({"a0", "a1"}))
    assert fit_session([leader, *session(follower, "additive")], rules).fits is fits


def test_a_team_can_widen_a_budget(rules_with):
    assert fit_session(session(*["modification"] * 3), rules_with("magnitudes.modification.budget = 3")).fits
