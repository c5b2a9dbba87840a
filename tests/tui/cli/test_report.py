import shlex

TABLE = "name;value;team effort\nA;5;4,5\nB;3;1\nC;1;2\n"


def test_the_stated_command_makes_the_same_report(cli, tmp_path, monkeypatch):
    (tmp_path / "my gaps.csv").write_text(TABLE)
    (tmp_path / "strict.toml").write_text("perturbation.top = 1")
    flags = ["--weights", "value=2,team effort=1", "--normalize", "--cost", "team effort", "--separator", ";"]
    flags += ["--rules", tmp_path / "strict.toml"]
    first = cli("report", tmp_path / "my gaps.csv", *flags, "--output", tmp_path / "a.html", "--json")
    assert (first.code, first.json["format"]) == (0, "html")
    assert [source["name"] for source in first.json["inputs"]] == ["my gaps.csv", "strict.toml"]
    monkeypatch.chdir(tmp_path)
    again = cli(*shlex.split(first.json["command"])[1:])
    assert "Wrote report.html: Ranking, Studies" in again.out
    assert (tmp_path / "report.html").read_bytes() == (tmp_path / "a.html").read_bytes()


def test_markdown_goes_to_standard_output_and_notes_do_not(cli, tmp_path):
    (tmp_path / "gaps.csv").write_text(TABLE)
    outcome = cli("report", tmp_path / "gaps.csv", "--output", "-")
    assert outcome.out.startswith("# gaps.csv\n\n> **")
    assert "note: " in outcome.err
    assert "note: " not in outcome.out


def test_an_unknown_review_is_bad_input(cli, demo):
    outcome = cli("report", demo, "--review", "friday", "--output", demo / "report.md")
    assert outcome.code == 2
    assert "there is no review friday" in outcome.err
    assert not (demo / "report.md").exists()
