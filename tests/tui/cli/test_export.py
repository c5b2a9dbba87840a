import shutil

import pytest

from tests.engine.tables.builders import PLAIN, SAMPLES
from trimtab.api.inputs.demo import copy_demo


def ranks(outcome):
    return outcome.json["baseline_ranks"], outcome.json["perturbation_scenarios"]


@pytest.mark.parametrize("name", ["out.csv", "out.md"])
def test_flags_are_carried_into_the_file(cli, tmp_path, name):
    flags = ["--cost", "Latency", "--cost", "size", "--scale", "minmax"]
    flags += ["--weights", "accuracy=0,5;Latency (ms)=25%, Size=1/4"]
    done = cli("export", SAMPLES / "mixed-units.csv", "--output", tmp_path / name, *flags)
    assert done.out.startswith("Wrote 3 gaps and 3 criteria")
    original = cli("perturb", SAMPLES / "mixed-units.csv", "--json", *flags)
    assert ranks(cli("perturb", tmp_path / name, "--json")) == ranks(original)
    assert original.json["baseline_ranking"][0] == "medium"


def test_a_folder_gives_its_board(cli, tmp_path):
    demo = copy_demo(tmp_path / "demo")
    assert cli("export", demo, "--output", tmp_path / "out.md", "--json").json["notes"] == []
    assert ranks(cli("perturb", tmp_path / "out.md", "--json")) == ranks(cli("perturb", demo, "--json"))


def test_standard_output(cli):
    lines = cli("export", SAMPLES / "same-transposed.csv", "--output", "-").out.splitlines()
    assert [",".join(line.split(",")[:5]) for line in lines] == PLAIN.splitlines()


def test_a_missing_score_is_exported_but_a_typo_is_not_lost(cli):
    assert "gap_003,2,,5,3" in cli("export", SAMPLES / "bad-missing-score.csv", "-o", "-").out
    refused = cli("export", SAMPLES / "bad-typo.csv", "-o", "-")
    assert refused.code == 2 and "4o" in refused.err


def test_the_table_is_never_written(cli, tmp_path):
    table = shutil.copy(SAMPLES / "plain.csv", tmp_path / "plain.csv")
    assert cli("export", table, "--output", table).code == 2
    assert table.read_text() == PLAIN


@pytest.mark.parametrize(
    ("flags", "said"),
    [(["-o", "out.pdf"], ".csv or .md"), (["-o", "-", "--weights", "a"], "NAME=NUMBER")],
)
def test_bad_arguments(cli, flags, said):
    refused = cli("export", SAMPLES / "plain.csv", *flags)
    assert refused.code == 2 and said in refused.err
