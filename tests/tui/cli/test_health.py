from tests.engine.stack.health.builders import skill, skills, write


def names(paths):
    return [path.split("/")[2] for path in paths]


def test_the_json_has_the_demo_s_faults(cli, demo):
    result = cli("health", demo, "--json").json
    assert (result["skills"], result["status"], result["tokens"]) == (10, "within-budget", [300, 500])
    assert [(g["skills"], g["status"]) for g in result["groups"]] == [(10, "within-budget")]
    assert [
        (*names([description["asset"]]), description["problem"]) for description in result["descriptions"]
    ] == [
        ("api-contracts", "too-long"),
        ("api-contracts", "no-trigger"),
        ("jira-sync", "no-trigger"),
    ]
    assert [names(overlap["assets"]) for overlap in result["overlaps"]] == [
        ["release-notes", "write-changelog"]
    ]
    assert names(result["unreferenced"]) == ["jira-sync", "release-notes"]
    assert (result["last_alignment"], result["alignment_due_on"]) == ("2025-10-06", "2026-01-04")


def test_the_text_leads_with_the_status_and_gives_the_line_to_fix(cli, demo):
    out = cli("health", demo).out
    assert out.startswith("WITHIN BUDGET  10 skills (up to 50).")
    assert ".claude/skills/api-contracts/SKILL.md:3" in out


def test_fail_on_changes_only_the_exit_code(cli, tmp_path):
    write(tmp_path, skills(51))
    plain, failing = cli("health", tmp_path), cli("health", tmp_path, "--fail-on", "review")
    assert (plain.code, failing.code, cli("health", tmp_path, "--fail-on", "halt").code) == (0, 1, 0)
    assert plain.out == failing.out
    assert "51 unreferenced" in plain.out and "SKILL.md" not in plain.out
    assert cli("health", tmp_path, "--all").out.count("SKILL.md") == 51


def test_a_listing_that_is_over_leads_though_the_count_is_within_budget(cli, tmp_path):
    for at in range(12):
        write(tmp_path, skill(f"s{at:02}", "Use when ".ljust(993, "x")))
    out, result = cli("health", tmp_path).out, cli("health", tmp_path, "--json").json
    assert out.startswith("OVER BUDGET  The listing of Claude Code has 12,011 of 8,000 characters")
    assert "Cutting the 5 longest" in out and "and 2 more; --all" in out
    wanted = {"host": "claude", "entries": 12, "characters": 12011, "budget": 8000, "over": True}
    assert result["status"] == "within-budget" and wanted.items() <= result["listings"][0].items()


def test_bad_input_exits_2_with_the_way_out(cli, demo, tmp_path):
    (tmp_path / "empty").mkdir()
    empty, unknown = cli("health", tmp_path / "empty"), cli("health", demo, "--fail-on", "hlt")
    assert (empty.code, unknown.code, cli("health", tmp_path / "nowhere").code) == (2, 2, 2)
    assert "no assets" in empty.err
    assert "Did you mean halt?" in unknown.err


def test_a_damaged_alignment_is_a_note(cli, demo):
    (demo / ".trimtab/alignments/bad.toml").write_text(
        'format = 1\ndate = "soon"\ntrigger = "a"\nsource = "b"'
    )
    result = cli("health", demo, "--json")
    assert result.code == 0
    assert "bad.toml" in result.json["notes"][0]


def test_never_is_a_bound_that_no_status_meets(cli, demo):
    assert [cli("health", demo, "--fail-on", bound).code for bound in ("within-budget", "never")] == [1, 0]
