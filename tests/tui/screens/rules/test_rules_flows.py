from tests.tui.driver import after, make_app
from trimtab.rules import load_rules

CHANGE = ("type:/tiers.T3.from\n", "enter")


def test_a_threshold_is_changed_after_seeing_what_it_moves_and_put_back(demo):
    def asked(driver):
        assert "Tier T3 → T2: verify" in driver.text and load_rules(demo).tiers["T3"].start == 5

    def saved(driver):
        assert "the default is 5" in driver.text and load_rules(demo).tiers["T3"].start == 6

    after(make_app(demo, "rules"), *CHANGE, "type:6\n", asked, "y", saved, "d", "y")
    assert load_rules(demo).tiers["T3"].start == 5


def test_a_rule_of_the_teams_own_reaches_the_other_screens_and_is_undone(demo):
    def shown(driver):
        assert "solid (agreement τ 0.91)" in driver.text

    text = after(make_app(demo, "rules"), "type:averdicts.solid.from\t0.9\n", "y", "]", shown, "u")
    assert "stable (agreement τ 0.91)" in text


def test_looks(snap, demo):
    assert snap(make_app(demo, "rules"), "type:/gates\n")


def test_looks_with_a_refused_value(snap, demo):
    assert snap(make_app(demo, "rules"), *CHANGE, "type:1\n")


def test_looks_with_what_a_change_moves(snap, demo):
    assert snap(make_app(demo, "rules"), "type:/gates.halt.above\n\n4\n")


def test_looks_with_broken_rules(snap, demo):
    (demo / ".trimtab/rules.toml").write_text("perturbation.stepp = 0.1")
    assert snap(make_app(demo, "rules"), "escape", "type:/perturbation.\n")
