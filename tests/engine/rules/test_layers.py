from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trimtab.errors import RulesError
from trimtab.rules import load_rules
from trimtab.rules.comments import comments_on
from trimtab.rules.layers import PACKAGED, layer_rules, parse_layer


def test_the_documented_keys_have_the_documented_defaults(rules):
    expected = {
        "perturbation.step": 0.20,
        "verdicts.stable.from": 0.8,
        "tiers.T3.from": 5,
        "magnitudes.structural.value": 0.9,
        "magnitudes.modification.budget": 2,
        "directions.divergent.multiplier": 1.5,
        "gates.document.from": 1.0,
        "gates.halt.above": 6.0,
        "registry.halt.above": 65,
        "pairwise.max_cr": 0.1,
        "severity.over-budget": "error",
    }
    assert {key: rules.rule(key).value for key in expected} == expected


def test_each_layer_holds_only_what_it_changes_and_is_named_as_the_source(tmp_path):
    (tmp_path / ".trimtab").mkdir()
    (tmp_path / ".trimtab/rules.toml").write_text("perturbation.step = 0.1\ntiers.T3.from = 4\n")
    (tmp_path / "mine.toml").write_text("[perturbation]\nstep = 0.3\n")
    rules = load_rules(tmp_path, tmp_path / "mine.toml")
    assert (rules.perturbation.step, rules.tiers["T3"].start, rules.tiers["T3"].label) == (
        0.3,
        4,
        "Structural",
    )
    assert rules.rule("perturbation.step").source.endswith("mine.toml")
    assert rules.rule("tiers.T3.from").source.endswith(".trimtab/rules.toml")
    assert rules.rule("tiers.T4.from").source == PACKAGED


def test_the_packaged_rules_pass_every_check_of_a_layer(rules, rules_with):
    assert rules_with("") == rules


def test_a_list_replaces_and_the_defaults_stay_as_they_were(rules_with):
    assert rules_with('board.required_fields = ["id"]').board.required_fields == ("id",)
    assert load_rules().board.required_fields == ("id", "title")


@pytest.mark.parametrize(
    ("family", "value", "band"),
    [
        ("gates", Decimal("0.99"), "proceed"),
        ("gates", Decimal("1.0"), "document"),
        ("gates", Decimal("3.0"), "document"),
        ("gates", Decimal("3.01"), "decompose"),
        ("gates", 6, "decompose"),
        ("gates", 6.01, "halt"),
        ("verdicts", Fraction(4, 5), "stable"),
        ("verdicts", 0.8, "stable"),
        ("verdicts", 0.7999999999999999, "sensitive"),
        ("verdicts", -1, "unstable"),
        ("tiers", 1, "T1"),
        ("tiers", 8, "T4"),
        ("registry", 65, "review"),
    ],
)
def test_a_value_finds_its_band(rules, family, value, band):
    assert rules.band(family, value).name == band


def test_a_band_says_which_rules_bound_it_and_where_they_come_from(rules_with):
    match = rules_with("gates.halt.above = 5").band("gates", 4)
    assert [str(rule) for rule in match.rules] == [
        f"gates.decompose.above = 3.0 ({PACKAGED})",
        "gates.halt.above = 5 (team.toml)",
    ]
    assert match.span == "above 3, up to 5"


def test_from_withdraws_above(rules_with):
    assert rules_with("gates.halt.from = 6").band("gates", 6).name == "halt"


def test_a_team_adds_a_band_a_magnitude_and_a_direction(rules_with):
    rules = rules_with(
        "tiers.T5.from = 20\ngates.review.above = 2\nmagnitudes.tweak.value = 0.45\n"
        "directions.experimental.multiplier = 1.2"
    )
    assert list(rules.gates) == ["proceed", "document", "review", "decompose", "halt"]
    assert rules.band("tiers", 20).label == "T5"
    assert rules.tiers["T5"].protocol == rules.tiers["T4"].protocol
    assert rules.magnitudes["tweak"].budget == rules.magnitudes["additive"].budget
    assert rules.directions["experimental"].multiplier == 1.2


@pytest.mark.parametrize(
    ("text", "key", "says"),
    [
        ("perturbation.stepp = 0.1", "perturbation.stepp", "Did you mean step?"),
        ("[perturbaton]\nstep = 0.1", "perturbaton", "Did you mean perturbation?"),
        ('perturbation.step = "big"', "perturbation.step", "a number"),
        ("perturbation.step = true", "perturbation.step", "a number"),
        ("perturbation.step = -0.2", "perturbation.step", "above 0"),
        ("perturbation.step = nan", "perturbation.step", "finite"),
        ("perturbation = 3", "perturbation", "a table"),
        ("tiers.T3.from = 1", "tiers.T3.from", "out of order"),
        ("tiers.T3.from = 9", "tiers.T3.from", "out of order"),
        ("tiers.T3.from = 8", "tiers.T3.from", "out of order"),
        ("tiers.T9.from = 5", "tiers.T9.from", "out of order"),
        ("tiers.T1.from = 1", "tiers.T1.from", "lowest band"),
        ('tiers.T3.from = "five"', "tiers.T3.from", "a number"),
        ("tiers.T3 = 5", "tiers.T3", "a table"),
        ("tiers.T3.form = 5", "tiers.T3.form", "Did you mean from?"),
        ("tiers.T2.from = -1", "tiers.T2.from", "at least 0"),
        ("verdicts.stable.from = 1.5", "verdicts.stable.from", "1"),
        ('verdicts.stabel.label = "x"', "verdicts.stabel", "stable"),
        ("gates.halt.from = 6\ngates.halt.above = 7", "gates.halt.above", "both"),
        ("gates.halt.above = 2", "gates.halt.above", "out of order"),
        ("magnitudes.structural.value = -1", "magnitudes.structural.value", ""),
        ("magnitudes.modification.budget = -1", "magnitudes.modification.budget", ""),
        ("directions.divergent.multiplier = -1", "directions.divergent.multiplier", "above 0"),
        ('severity.over-budgt = "off"', "severity.over-budgt", "Did you mean over-budget?"),
        ('severity.over-budget = "eror"', "severity.over-budget", "Did you mean error?"),
        ("perturbation.step = 0,2", "line 1, column 22", "decimal point"),
        ("<<<<<<< HEAD\n", "line 1", "merge markers"),
    ],
)
def test_a_broken_layer_is_refused_by_file_and_key(rules_with, text, key, says):
    with pytest.raises(RulesError) as refusal:
        rules_with(text)
    assert (refusal.value.file, refusal.value.place) == ("team.toml", key)
    assert says in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(encoding):
    layer = parse_layer("team.toml", "# Équipe\r\nperturbation.step = 0.1\r\n".encode(encoding))
    assert layer_rules([layer]).perturbation.step == 0.1


def test_deep_nesting_is_refused(rules_with):
    for text in ("a = " + "[" * 5000 + "]" * 5000, ".".join("a" * 5000) + " = 1"):
        with pytest.raises(RulesError, match="nested too deeply"):
            rules_with(text)


VALUES = st.sampled_from(
    [
        "0",
        "1",
        "-3",
        "0.5",
        "1e308",
        "inf",
        '""',
        '"x"',
        "true",
        "[]",
        "[1]",
        '["("]',
        "{}",
        "{a=1}",
        "2026-01-01",
    ]
)


@given(st.data())
def test_any_layer_gives_rules_or_a_refusal_that_names_it(rules, rules_with, data):
    for key in data.draw(st.lists(st.sampled_from(sorted(rules.listed)), min_size=3, max_size=3)):
        parts = rules.path_of(key)[: data.draw(st.integers(1, 4))]
        text = ".".join(f'"{part}"' for part in parts) + f" = {data.draw(VALUES)}"
        try:
            assert rules_with(text).band("tiers", 0).name
        except RulesError as error:
            assert error.file == "team.toml" and error.place and error.remedy


@given(st.binary(max_size=60) | st.text("a.=[]{}\"' \n1#", max_size=40).map(str.encode))
def test_any_bytes_give_rules_or_a_refusal(data):
    try:
        assert layer_rules([parse_layer("team.toml", data)]).perturbation.step == 0.2
    except RulesError as error:
        assert error.file == "team.toml" and error.remedy


def test_every_rule_has_a_comment_on_it_or_its_table(rules):
    assert [key for key in rules.listed if not comments_on(key)] == []
