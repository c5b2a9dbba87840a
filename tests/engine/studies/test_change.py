import pytest

from trimtab.api.assess import assess
from trimtab.app_model.nearest_gate import gate_nearness
from trimtab.change.score import score
from trimtab.errors import InputError


def change(rules, dependents, magnitude, **more):
    return assess({"change": {"dependents": dependents, "magnitude": magnitude, **more}}, rules=rules)


def test_every_axis_of_a_change(rules):
    result = change(
        rules, 5, "structural", direction="vendor-aligned", source="a guide", possible_dependents=5
    )
    assert result.sensitivity_report.baseline_output == 3.15
    assert [scenario_result.output for scenario_result in result.scenario_results] == [
        3.78,
        2.52,
        3.5,
        2.1,
        4.5,
        6.3,
    ]
    assert list(result.sensitivity_report.gates.values()) == [
        *("decompose", "document", "decompose", "document", "decompose", "halt")
    ]
    assert (result.stability_verdict, result.fragility_index) == ("unstable", (1 + 2 / 3) / 2)
    assert (result.instability_regions[-1].axis, result.instability_regions[-1].high) == ("dependents", 4)


def test_dependents_move_in_whole_steps(rules):
    # 11 × 0.9 halts, as do 6.6 and 11.0; at 6 dependents, 5.4 does not.
    result = change(rules, 11, "structural")
    assert (result.stability_verdict, result.fragility_index) == ("stable", 1 / (1 + 5))


@pytest.mark.parametrize(
    ("dependents", "magnitude", "line"),
    [
        (5, "modification", "One more dependent makes it Decompose; 4 fewer dependents make it Proceed."),
        (0, "additive", "4 more dependents make it Document."),
        (9, "cosmetic", "Scoring it as additive makes it Document."),
        (1, "cosmetic", "No other gate is within reach."),
    ],
)
def test_the_line_for_a_plan(rules, dependents, magnitude, line):
    assert gate_nearness(score(dependents, magnitude, rules), rules) == line


def test_a_rename_is_not_offered_a_lower_magnitude(rules):
    scored = score(5, "structural", rules)
    assert gate_nearness(scored, rules).startswith("Scoring it as modification makes it Document")
    assert "2 fewer dependents make it Document" in gate_nearness(scored, rules, fixed_magnitude=True)


def test_the_line_follows_the_gates_in_force(rules_with):
    own = rules_with("gates.document.from = 0.2")
    assert gate_nearness(score(0, "additive", own), own) == "One more dependent makes it Document."


def test_a_change_needs_an_asset_or_a_count(rules):
    with pytest.raises(InputError, match="no baseline"):
        assess({"change": {"magnitude": "additive"}}, rules=rules)
