import pytest

from tests.engine.studies.builders import LAUNCH, WORKED_TABLE

FIELDS = {
    *(
        "sensitivity_report",
        "scenario_results",
        "instability_regions",
        "dominant_drivers",
        "stability_verdict",
    ),
    *("fragility_index", "findings", "evidence_updates", "decisions", "uncertainties", "notes"),
}
TRIALS = "study,tpos,tneg,cpos,cneg,site\nA,10,90,20,80,north\nB,12,88,25,75,north\nC,9,91,15,85,south\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"launch.toml": LAUNCH, "plain.csv": WORKED_TABLE, "trials.csv": TRIALS}.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    ("file", "subject"),
    [("launch.toml", "conclusion"), ("plain.csv", "ranking"), ("trials.csv", "meta-analysis")],
)
def test_it_works_out_what_the_file_is(cli, tmp_path, file, subject):
    found = cli("assess", file, "--json").json
    assert found["subject"] == subject
    assert found.keys() >= FIELDS
    assert found["scenario_results"][0].keys() >= {
        "scenario_id",
        "axes",
        "output",
        "conclusion_changed",
        "evidence",
    }
    assert not (tmp_path / ".trimtab").exists()


def test_the_text_leads_with_the_answer(cli):
    lines = cli("assess", "launch.toml").out.splitlines()
    assert lines[0].startswith("SENSITIVE")
    assert "users and cost together" in lines[0]
    assert lines[1].startswith("Fragility 0.45 ")
    assert "users=140 " in cli("assess", "launch.toml", "--all").out


@pytest.mark.parametrize(("verdict", "code"), [("sensitive", 1), ("unstable", 0), ("never", 0), ("shaky", 2)])
def test_fail_on(cli, verdict, code):
    assert cli("assess", "launch.toml", "--fail-on", verdict).code == code


def test_the_flags_for_trials(cli):
    flags = ("--subgroup", "site", "--outlier", "A", "--measure", "or")
    report = cli("assess", "trials.csv", *flags, "--json").json["sensitivity_report"]
    assert (report["measure"], report["outliers"]) == ("or", ["A"])
    assert list(report["subgroups"]["site"]["levels"]) == ["north", "south"]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (("plain.csv", "--subgroup", "site"), "--subgroup: a study of a ranking does not use it"),
        (("plain.csv", "--subject", "conclusion"), "Give a study file"),
        (("launch.toml", "--subject", "ranking"), "a study of a conclusion"),
        (("launch.toml", "--subject", "rankng"), "Did you mean ranking?"),
        (("absent.toml",), "absent.toml: there is no such file"),
    ],
)
def test_what_does_not_fit_is_refused(cli, args, said):
    outcome = cli("assess", *args)
    assert (outcome.code, outcome.out) == (2, "")
    assert said in outcome.err


def test_a_refusal_names_the_file_and_the_key(cli, tmp_path):
    (tmp_path / "launch.toml").write_text(LAUNCH.replace("price -", "prize -"))
    assert "launch.toml, output, character 9: the name prize is unknown" in cli("assess", "launch.toml").err


def test_a_saved_study_says_what_differs(cli, tmp_path):
    assert cli("assess", "launch.toml", "--save", "--json").json["evidence_updates"] == []
    assert "Nothing differs" in cli("assess", "launch.toml").out
    (tmp_path / "launch.toml").write_text(LAUNCH.replace("users = 100", "users = 80").replace("75", "60"))
    updates = cli("assess", "launch.toml", "--json").json["evidence_updates"]
    assert updates[:2] == [
        "The verdict went from sensitive to unstable.",
        "The baseline output went from 300 to 100.",
    ]
    assert "users went from moderate to critical." in updates


def test_a_damaged_run_is_left_alone(cli, tmp_path):
    cli("assess", "launch.toml", "--save")
    (run,) = (tmp_path / ".trimtab/runs").iterdir()
    run.write_text("<<<<<<< ours\n")
    assert "The last run is left aside" in cli("assess", "launch.toml").err
    assert (cli("assess", "launch.toml", "--save").code, run.read_text()) == (2, "<<<<<<< ours\n")


def test_a_study_finds_its_table_beside_it(cli, tmp_path, monkeypatch):
    (tmp_path / "lead.toml").write_text('board = "plain.csv"\nvary = ["weights"]\n')
    monkeypatch.chdir(tmp_path.parent)
    assert cli("assess", tmp_path / "lead.toml", "--json").json["fragility_index"] == pytest.approx(22 / 37)


def test_the_demo_has_a_study_of_each_subject(cli, demo):
    results = [cli("assess", path, "--json").json for path in sorted(demo.glob(".trimtab/studies/*.toml"))]
    assert [result["subject"] for result in results] == ["conclusion", "ranking", "meta-analysis", "change"]
    assert results[3]["sensitivity_report"]["baseline_output"] == 3.15
    assert "New axes: Fraud." in results[2]["evidence_updates"]
    assert cli("assess", demo, "--json").json["fragility_index"] == results[1]["fragility_index"]
