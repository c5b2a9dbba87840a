import pytest
from pytest import approx

from tests.engine.studies.builders import WORKED_TABLE
from trimtab.api.compare import compare
from trimtab.errors import InputError


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.csv").write_text(WORKED_TABLE)
    (tmp_path / "bo.csv").write_text("gap,rank\ngap_001,1\ngap_002,2\ngap_003,5\ngap_004,4\ngap_005,3\n")


def test_a_board_against_a_ranking(cli):
    found = cli("compare", "plain.csv", "bo.csv", "--json").json
    (pair,) = found["comparisons"]
    assert (pair["a"], pair["b"], pair["kendall_tau"], pair["spearman_rho"]) == (
        "plain",
        "bo",
        approx(0.4),
        approx(0.6),
    )
    assert pair["large_moves"] == [
        {"id": "gap_003", "from": 3, "to": 5},
        {"id": "gap_005", "from": 5, "to": 3},
    ]
    assert found["converged"] == ["gap_001 leads"]
    assert (found["diverged"][0]["variants"], found["always_shortlisted"]) == (["bo"], ["gap_001", "gap_002"])


def test_the_text_and_the_size_of_the_pick(cli):
    out = cli("compare", "plain.csv", "bo.csv", "--top", "2").out
    assert out.startswith(
        "Both rankings agree that gap_001 leads and that the top 2 are gap_001 and gap_002."
    )
    assert "plain against bo: the order shifts (τ 0.40, ρ 0.60), 2 large moves" in out


def test_every_two_are_compared_and_a_file_may_come_twice(cli):
    found = cli("compare", "plain.csv", "bo.csv", "plain.csv", "--json").json
    assert [pair["kendall_tau"] for pair in found["comparisons"]] == approx([0.4, 1, 0.4])


def test_rankings_with_other_gaps_are_compared_on_those_they_share(cli, tmp_path):
    (tmp_path / "now.csv").write_text("gap,rank\ngap_009,1\nGAP_002,2\ngap_001,3\ngap_003,4\n")
    (pair,) = cli("compare", "plain.csv", "now.csv", "--json").json["comparisons"]
    # Of the three pairs of shared gaps, one has swapped.
    assert (pair["kendall_tau"], pair["came"], pair["went"]) == (
        approx(1 / 3),
        ["gap_009"],
        ["gap_004", "gap_005"],
    )
    out = cli("compare", "plain.csv", "now.csv").out
    assert out.startswith("On the 3 gaps that they share:") and "gap_009 (rank 1) came" in out
    assert "Went: gap_004 and gap_005." in out


def test_each_pair_is_compared_on_all_that_it_shares(rules):
    found = compare(list("abcd"), list("abdc"), list("abx"), rules=rules)
    assert [pair.kendall_tau for pair in found.comparisons] == approx([2 / 3, 1, 1])


def test_one_shared_gap_or_one_file_is_refused(cli, tmp_path):
    (tmp_path / "few.csv").write_text("gap,rank\ngap_001,1\ngap_008,2\ngap_009,3\n")
    assert "few.csv: it shares only one gap with plain" in cli("compare", "plain.csv", "few.csv").err
    assert cli("compare", "plain.csv").code == 2


def test_lists_and_ranks_as_a_library(rules):
    assert compare(list("abcd"), list("dcba"), rules=rules).converged == ()
    tied = compare({"a": 1, "b": 2.5, "c": 2.5}, {"c": 20, "a": 10, "b": 20}, rules=rules)
    assert tied.converged == ("a leads", "the whole order is the same")
    with pytest.raises(InputError, match="a is listed twice"):
        compare(list("aab"), list("ab"), rules=rules)
