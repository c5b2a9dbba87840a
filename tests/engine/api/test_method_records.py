"""The method's JSON records for perturb, judge and assess."""

import io
import json

import pytest

import trimtab

NAMES = ["importance", "feasibility", "novelty", "impact"]
WEIGHTS = [0.4, 0.2, 0.2, 0.2]
IDS = ["gap_001", "gap_002", "gap_003"]
ROWS = [[3, 4, 5, 3], [5, 5, 1, 1], [2, 3, 5, 3]]
TOTALS = [3.6, 3.4, 3.0]
BY_NAME = dict(zip(NAMES, WEIGHTS, strict=True))
MAPPINGS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
COLUMNS = dict(zip(NAMES, zip(*ROWS, strict=True), strict=True))
NUMBERED = ["gap_1", "gap_2", "gap_3"]


def by_id(rows):
    return dict(zip(IDS, rows, strict=True))


def matrix(weights, scores, **more):
    return {"weights": weights, "scoring_matrix": scores, **more}


SHAPES = {
    "rows by id": (matrix(BY_NAME, by_id(ROWS)), IDS),
    "listed weights": (matrix(WEIGHTS, by_id(ROWS)), IDS),
    "listed rows": (matrix(BY_NAME, ROWS), NUMBERED),
    "bare lists": ({"weights": WEIGHTS, "matrix": ROWS}, NUMBERED),
    "names beside": (matrix(WEIGHTS, ROWS, criteria=NAMES, gaps=IDS), IDS),
    "the order of the names": (matrix(dict(sorted(BY_NAME.items())), by_id(ROWS), criteria=NAMES), IDS),
    "records beside": (matrix(BY_NAME, ROWS, gaps=[{"id": gap, "title": gap.upper()} for gap in IDS]), IDS),
    "named rows": (matrix(WEIGHTS, [[gap, *row] for gap, row in by_id(ROWS).items()]), IDS),
    "mappings by id": (matrix(BY_NAME, by_id(MAPPINGS)), IDS),
    "mappings in another order": (matrix(dict(reversed(BY_NAME.items())), by_id(MAPPINGS)), IDS),
    "mappings, listed weights": (matrix(WEIGHTS, by_id(MAPPINGS)), IDS),
    "listed mappings": (matrix(BY_NAME, MAPPINGS), NUMBERED),
    "listed mappings and weights": (matrix(WEIGHTS, MAPPINGS), NUMBERED),
    "columns": (matrix(BY_NAME, COLUMNS), NUMBERED),
    "columns by id": (matrix(BY_NAME, {name: by_id(cells) for name, cells in COLUMNS.items()}), IDS),
    "alternatives": (
        {
            "criteria": NAMES,
            "weights": WEIGHTS,
            "alternatives": [{"name": gap, "scores": row} for gap, row in by_id(ROWS).items()],
        },
        IDS,
    ),
}
STUDY = {
    "baseline_input": {"users": 100, "price": 10, "cost": 700},
    "perturbation_axes": {"users": {"low": 75, "high": 140}, "cost": {"challenged": [900]}},
    "output": "users * price - cost",
    "holds_when": "output > 0",
    "comparison_metric": "difference",
}


@pytest.fixture(params=["file", "pipe"])
def run(request, cli, tmp_path, monkeypatch):
    def call(command, record, *flags):
        path = tmp_path / "record.json"
        path.write_text(json.dumps(record))
        monkeypatch.setattr("sys.stdin", io.StringIO(path.read_text()))
        return cli(command, path if request.param == "file" else "-", *flags)

    return call


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_a_matrix_gives_the_worked_totals(run, shape):
    record, ids = SHAPES[shape]
    expected = pytest.approx(dict(zip(ids, TOTALS, strict=True)))
    assert run("perturb", record, "--json").json["totals"] == expected
    assert trimtab.perturb(record).totals == expected


def test_the_library_takes_a_matrix_by_criterion_beside_its_weights():
    assert list(trimtab.perturb(COLUMNS, BY_NAME).totals.values()) == pytest.approx(TOTALS)


@pytest.mark.parametrize("scores", [ROWS, by_id(ROWS), by_id(MAPPINGS), MAPPINGS])
@pytest.mark.parametrize("weights", [[0.5, 0.3, 0.2], {"importance": 0.5, "novelty": 0.3, "impact": 0.2}])
def test_another_count_of_weights_than_of_columns_is_refused(scores, weights):
    with pytest.raises(trimtab.InputError, match="4 scores for 3 weights"):
        trimtab.perturb(matrix(weights, scores))


def test_a_short_row_is_named(run):
    refused = run("perturb", matrix(BY_NAME, by_id([ROWS[0], [5, 5, 1], ROWS[2]])))
    assert refused.code == 2
    assert "scoring_matrix, gap_002: it has 3 scores for 4 weights" in refused.err


def pair(status):
    return [
        {"id": "a", "title": "Evals", "status": "complete", "value": 5, "ease": 2},
        {"id": "b", "title": "Search", "status": status, "value": 2, "ease": 3},
    ]


@pytest.mark.parametrize("status", ["partial", "draft", "Partial", "incomplete"])
def test_only_complete_records_are_judged(run, status):
    refused = run("judge", pair(status), "a", "b")
    assert refused.code == 2
    assert "gap b" in refused.err
    assert "set its status to complete" in refused.err


def test_because_gives_an_answer_its_rationale(run):
    flags = ["--answer", "value=a:5", "--because", "Value=Users ask: a=b", "--because", "ease=No new API."]
    judged = run("judge", pair("complete"), "a", "b", *flags, "--json").json
    value, ease = (comparison["rationale"] for comparison in judged["criteria_comparisons"])
    assert value == "Users ask: a=b"
    assert ease == "From the scores: 3 against 2, on 1 to 5. No new API."


def test_the_library_judges_records():
    judged = trimtab.judge(pair("complete"), "a", "b", answers=["ease=b:9"], because={"ease": "Small."})
    assert (judged.preferred_gap, judged.criteria_comparisons[1].rationale) == ("b", "Small.")
    with pytest.raises(trimtab.InputError, match="no criterion speed"):
        trimtab.judge(pair("complete"), "a", "b", because=["speed=Fast."])
    with pytest.raises(trimtab.InputError, match="CRITERION=TEXT"):
        trimtab.judge(pair("complete"), "a", "b", because=["ease"])


def test_a_study_in_the_methods_names(run):
    result = run("assess", STUDY, "--json").json
    assert (result["subject"], result["stability_verdict"]) == ("conclusion", "sensitive")
    assert result["fragility_index"] == pytest.approx(25 / 55)
    assert trimtab.assess(STUDY).fragility_index == pytest.approx(25 / 55)


def test_a_refusal_names_the_methods_key(run):
    without = {key: value for key, value in STUDY.items() if key != "comparison_metric"}
    assert "comparison_metric: the study has no metric" in run("assess", without).err
    assert "perturbation_axes.user: " in run("assess", STUDY | {"perturbation_axes": ["user"]}).err
    unknown = STUDY | {"baseline_input": STUDY["baseline_input"] | {"users": None}}
    assert "users has no value to start from. Add it under baseline_input" in run("assess", unknown).err
    assert "the same as baseline" in run("assess", STUDY | {"baseline": {}}).err


def test_a_design_gives_bounds_steps_and_scenarios():
    design = {
        "bounds": {"users": [60, 120]},
        "steps": {"users": 4},
        "interactions": False,
        "scenarios": [{"name": "slump", "users": 50}],
    }
    study = STUDY | {"perturbation_axes": ["users"], "perturbation_design": design}
    outputs = {row.scenario_id: row.output for row in trimtab.assess(study).scenario_results}
    assert outputs == {"users=60": -100, "users=80": 100, "users=100": 300, "users=120": 500, "slump": -200}


def test_assumptions_are_challenged_or_named_as_untried():
    study = STUDY | {"assumptions": [{"name": "price", "challenged": 6}, "No rival appears"]}
    result = trimtab.assess(study | {"uncertainty_model": {"draws": 256, "seed": 1}})
    assert result.sensitivity_report.assumptions["price"] == "critical"
    assert set(result.sensitivity_report.sobol) >= {"users"}
    assert any("Not tried" in note and "No rival appears" in note for note in result.notes)


def test_stated_assumptions_carry_their_outcomes():
    assumptions = {"churn": {"statement": "Churn stays low", "holds": False}, "tax": {"holds": True}}
    study = {"baseline_input": {"holds": True}, "assumptions": assumptions, "comparison_metric": "difference"}
    assert trimtab.assess(study).sensitivity_report.assumptions == {"churn": "critical", "tax": "low"}


@pytest.mark.parametrize(
    ("baseline", "subject"),
    [
        (matrix(BY_NAME, by_id(ROWS)), "ranking"),
        (
            [{"study": name, "yi": 0.3 + at / 10, "vi": 0.01} for at, name in enumerate("ABCD")],
            "meta-analysis",
        ),
        ({"magnitude": "structural", "dependents": 5}, "change"),
    ],
)
def test_the_subject_follows_from_the_baseline(run, baseline, subject):
    metric = "kendall_tau" if subject == "ranking" else "difference"
    result = run("assess", {"baseline_input": baseline, "comparison_metric": metric}, "--json").json
    assert result["subject"] == subject


def test_a_baseline_ranking_is_held_against_the_matrix():
    study = {"baseline_input": matrix(BY_NAME, by_id(ROWS)), "baseline_ranking": IDS[::-1]}
    assert trimtab.assess(study).sensitivity_report.given_ranking.kendall_tau == -1


@pytest.mark.parametrize(
    "criteria", [["value", "ease"], [{"name": "value", "weight": 0.5}, {"name": "ease", "weight": 0.5}]]
)
@pytest.mark.parametrize("scores", [{}, {"scores": {"value": 1, "ease": 1}}])
@pytest.mark.parametrize("listed", [False, True])
def test_two_records_beside_their_criteria_are_judged_by_the_answers(criteria, scores, listed):
    a, b = ({"id": gap, "title": gap.upper(), "status": "complete", **scores} for gap in "ab")
    record = ({"gaps": [a, b]} if listed else {"gap_a": a, "gap_b": b}) | {"criteria": criteria}
    judged = trimtab.judge(record, "a", "b", answers=["value=b:9", "ease=equal"])
    assert (judged.preferred_gap, judged.saaty_value) == ("b", "1/3")


def test_records_without_criteria_are_judged_on_those_of_a_new_board():
    records = [{"id": gap, "title": gap.upper(), "description": "So.", "status": "complete"} for gap in "ab"]
    answers = ["importance=a:5", "feasibility=b:3", "novelty=a:3", "impact=a:7"]
    assert trimtab.judge(records, "a", "b", answers=answers).ratio == pytest.approx(2.81, abs=0.005)
    with pytest.raises(trimtab.InputError, match="Only complete gaps"):
        trimtab.judge([records[0], records[1] | {"status": "draft"}], "a", "b", answers=answers)
