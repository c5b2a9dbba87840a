"""`trimtab perturb`."""

import random

import pytest

import trimtab
from trimtab.api.inputs.demo import copy_demo

PLAIN = """gap,importance,feasibility,novelty,impact
weight,0.4,0.2,0.2,0.2
gap_001,3,4,5,3
gap_002,5,5,1,1
gap_003,2,3,5,3
gap_004,2,3,4,1
gap_005,3,1,1,2
"""
IDS = [f"gap_00{number}" for number in range(1, 6)]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(text=PLAIN, name="plain.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return call


def test_the_json_of_the_worked_example(cli, write):
    result = cli("perturb", write(), "--json").json
    assert result["baseline_ranking"] == IDS
    assert result["perturbation_scenarios"][0] == {
        "scenario_id": "importance_+20%",
        "perturbed_weights": pytest.approx(
            {"importance": 0.48} | dict.fromkeys(["feasibility", "novelty", "impact"], 0.52 / 3)
        ),
        "ranking": ["gap_002", "gap_001", *IDS[2:]],
        "kendall_tau": 0.8,
        "rank_changes": 2,
        "spearman_rho": 0.9,
        "large_moves": [],
        "leaders": ["gap_002"],
    }
    assert (result["min_kendall_tau"], result["stability_verdict"]) == (0.8, "stable")
    assert (result["sensitive_dimensions"], result["leader_changes"]) == ([], ["importance_+20%"])
    assert (result["baseline_ranks"]["gap_002"], result["rank_ranges"]["gap_002"]) == (2, [1, 2])
    assert result["leader_intervals"]["novelty"] == pytest.approx([3 / 19, 1])
    assert result["shortlist"] == {"safe": IDS[:3], "contested": [], "out": IDS[3:]}
    assert result["summary"].startswith("The top 3 is safe")


def test_a_tie_for_first_has_no_intervals_and_large_moves_have_from_and_to(cli, write):
    result = cli("perturb", write("gap,x,y\nweight,.5,.5\na,1,5\nb,3,3\nc,5,1\n"), "--json").json
    assert result["leader_intervals"] is None
    assert result["perturbation_scenarios"][0]["large_moves"] == [{"id": "a", "from": 1, "to": 3}]


def test_the_text_leads_with_the_answer(cli, write):
    outcome = cli("perturb", write(), "--top", 1)
    lines = [" ".join(line.split()) for line in outcome.out.splitlines()]
    assert lines[0] == "No gap is safe in the top 1; argue about gap_001 against gap_002."
    assert "3 gap_003 3.00 3 out dominated by #1" in lines
    assert "importance 0.40 0.00 0.455 +14%: gap_002 takes over" in lines
    assert "importance_+20% 0.80 0.90 2 gap_002" in lines
    assert lines[-1].endswith("(hold).")
    assert "note:" in outcome.err and "note:" not in outcome.out


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    ("flags", "total"),
    [
        (["--weights", "x=0.25,y=0.75"], 0.25 * 4 + 0.75 * 2),
        (["--weights", "x=1,y=3", "--normalize"], 0.25 * 4 + 0.75 * 2),
        (["--cost", "Y"], 0.5 * 4 + 0.5 * (6 - 2)),
        (["--scale", "minmax"], 0.5 * 3 / 4 + 0),
        (["--method", "product"], 8**0.5),
        (["--method", "product", "--cost", "y"], 2**0.5),
    ],
)
def test_flags_on_a_table_and_on_a_stored_board(cli, write, stored, flags, total):
    rows = {"a": (4, 2), "b": (1, 3), "c": (5, 5)}
    text = "gap,x,y\nweight,.5,.5\n" + "".join(f"{gap},{x},{y}\n" for gap, (x, y) in rows.items())
    file = write(text)
    if stored:
        gaps = "".join(f"[gaps.{gap}]\nscores = {{x = {x}, y = {y}}}\n" for gap, (x, y) in rows.items())
        file = write(
            f"format = 1\n[criteria.x]\nweight = 0.5\n[criteria.y]\nweight = 0.5\n{gaps}", "board.toml"
        )
    assert cli("perturb", file, "--json", *flags).json["totals"]["a"] == pytest.approx(total)


def test_per_divides_by_a_column_that_is_no_criterion(cli, write):
    result = cli("perturb", write("gap,x,y,days\na,4,2,6\nb,1,3,2\n"), "--per", "days", "--json").json
    assert (result["baseline_ranking"], list(result["weights"])) == (["b", "a"], ["x", "y"])
    assert result["totals"]["b"] == 2 * result["totals"]["a"]


def test_the_reading_and_the_rules(cli, write):
    assert cli("perturb", write(), "--renormalize", "rescale-all", "--json").json["leader_changes"] == []
    write("verdicts.stable.from = 0.9", ".trimtab/rules.toml")
    assert cli("perturb", "plain.csv", "--json").json["stability_verdict"] == "sensitive"
    assert (
        "in all 8"
        in cli(
            "perturb",
            "plain.csv",
            "--rules",
            write("perturbation.step = 0.2\nverdicts.stable.from = 0.7", "own.toml"),
        ).out
    )


@pytest.mark.parametrize(
    ("verdict", "code"), [("never", 0), ("unstable", 0), ("sensitive", 1), ("stable", 1)]
)
def test_fail_on_changes_only_the_exit_code(cli, write, verdict, code):
    sensitive = write(PLAIN.rpartition("gap_005")[0])
    outcome = cli("perturb", sensitive, "--fail-on", verdict)
    assert (outcome.code, outcome.out) == (code, cli("perturb", sensitive).out)


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        (PLAIN.replace("0.4", "0.3"), [], ["plain.csv", "0.9", "--normalize"]),
        (PLAIN.partition("gap_002")[0], [], ["plain.csv", "at least 2 gaps"]),
        ("gap,x\na,1\nb,2\n", [], ["plain.csv", "2 criteria"]),
        (
            PLAIN.replace("5,5,1", "5,5,0"),
            ["--method", "product"],
            ["plain.csv", "gap_002", "novelty", "above 0"],
        ),
        (PLAIN, ["--fail-on", "stble"], ["--fail-on", "Did you mean stable?"]),
        (PLAIN, ["--top", "0"], ["--top"]),
        (PLAIN, ["plain.csv"], ["named twice"]),
    ],
)
def test_bad_input_exits_2_with_the_way_out(cli, write, text, flags, words):
    outcome = cli("perturb", write(text), *flags)
    assert (outcome.code, outcome.out) == (2, "")
    assert [word for word in words if word not in outcome.err] == []


def test_a_folder_and_its_stored_board_follow_that_folders_rules(cli, write, tmp_path):
    demo = copy_demo(tmp_path / "demo")
    write("perturbation.top = 2", "demo/.trimtab/rules.toml")
    for path in (demo, demo / ".trimtab/boards/main.toml"):
        assert cli("perturb", path, "--json").json["shortlist"]["safe"] == ["split-map", "routing-evals"]
    assert cli("perturb", demo, "--json").json["top"] == cli("perturb", path, "--json").json["top"] == 2
    assert "there is no board" in cli("perturb", ".").err


def test_several_files_are_one_for_each_person(cli, write):
    files = write(name="ana.csv"), write(PLAIN.replace("gap_005,3,1,1,2", "GAP_005,5,5,2,2"), "bo.csv")
    result = cli("perturb", *files, "--json").json
    assert result["totals"]["gap_005"] == pytest.approx(0.4 * 4 + 0.2 * (3 + 1.5 + 2))
    assert [cell["criterion"] for cell in result["people"]["disagreements"]] == ["feasibility", "importance"]
    text = cli("perturb", *files).out
    assert "they differ on gap_003 and gap_005" in text and "ana 1, bo 5" in text
    assert "bo.csv: " in cli("perturb", files[0], write(PLAIN.replace("novelty", "fun"), "bo.csv")).err


def test_a_large_board_stays_short_unless_asked(cli, write):
    draw = random.Random(1)
    rows = [f"item {row}," + ",".join(str(draw.randint(1, 5)) for _ in range(14)) for row in range(400)]
    file = write("\n".join(["gap," + ",".join(f"c{column}" for column in range(14)), *rows]))
    short, full = cli("perturb", file).out, cli("perturb", file, "--all").out
    assert len(short.splitlines()) < 65 and "and 385 more" in short
    assert all(f"item {row} " in full for row in range(400)) and "c13_-20%" in full


def test_json_printed_in_pieces_is_the_library_s(cli, demo):
    assert cli("perturb", demo, "--json").out == trimtab.to_json(trimtab.perturb_files(demo)) + "\n"
