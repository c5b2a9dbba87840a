import pytest

TABLE = "gap,importance,feasibility,novelty,impact\nweight,.4,.2,.2,.2\na,3,4,5,3\nb,5,5,1,1\nc,3,4,5,3\n"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "board.csv"
    path.write_text(TABLE)
    return path


def test_the_json_fields(cli, file):
    answers = ["importance=a:5", "feasibility=b:3", "novelty=a:3", "impact=a:7"]
    result = cli("judge", file, "b", "a", *(f"--answer={answer}" for answer in answers), "--json").json
    assert (result["gap_a_id"], result["gap_b_id"], result["preferred_gap"]) == ("b", "a", "a")
    assert (result["preference_strength"], result["saaty_value"]) == ("moderate", "1/3")
    assert [(c["criterion"], c["weight"], c["preferred"]) for c in result["criteria_comparisons"]][:2] == [
        ("importance", 0.4, "a"),
        ("feasibility", 0.2, "b"),
    ]
    assert not any("scores" in c["rationale"] for c in result["criteria_comparisons"])


def test_the_rest_is_answered_from_the_scores_and_says_so(cli, file):
    outcome = cli("judge", file, "a", "b", "--answer", "novelty=equal")
    assert outcome.out.startswith("b is preferred to a")
    assert outcome.out.count("From the scores") == 3
    assert "against the board's totals" in outcome.err


def test_a_tie_exits_2_without_a_lean(cli, file):
    outcome = cli("judge", file, "a", "c")
    assert outcome.code == 2 and "board.csv" in outcome.err and "--lean a" in outcome.err
    assert cli("judge", file, "a", "c", "--lean", "c", "--json").json["preferred_gap"] == "c"


def test_an_answer_stands_in_for_a_blank_score_but_not_for_a_typo(cli, file):
    file.write_text(TABLE.replace("b,5,5", "b,,5"))
    assert cli("judge", file, "a", "b").code == 2
    assert cli("judge", file, "a", "b", "--answer", "importance=b:9", "--json").json["preferred_gap"] == "b"
    file.write_text(TABLE.replace("b,5,5", "b,5o,5"))
    assert "5o" in cli("judge", file, "a", "b", "--answer", "importance=b:9").err
