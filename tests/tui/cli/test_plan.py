"""`impact`, `plan`, `approve`, `apply`, `status` and `undo`, as scripts rely on them."""

import io
import sys

import pytest

from tests.engine.change.stacks import hub, picture, read, skill_at, write

CITED = ("--direction", "vendor-aligned", "--source", "https://example.com/naming")


@pytest.fixture(autouse=True)
def in_the_demo(demo, monkeypatch):
    monkeypatch.chdir(demo)


def test_impact_gives_the_worked_example(cli):
    result = cli("impact", "skill:verify", "--magnitude", "structural", *CITED, "--json").json
    assert (result["asset"], result["tier"], len(result["dependents"])) == (skill_at("verify"), "T3", 5)
    figures = [result[key] for key in ("base_impact", "direction", "multiplier", "effective_impact", "gate")]
    assert figures == [4.5, "vendor-aligned", 0.7, 3.15, "decompose"]
    assert result["record"][6] == "SCOPE:  implement, plan, rca, review, test"


def test_a_cosmetic_impact_has_no_direction(cli):
    result = cli("impact", "repo-map", "--magnitude", "cosmetic", "--json").json
    assert (result["direction"], result["multiplier"], result["gate"]) == (None, 1, "proceed")


@pytest.mark.parametrize(
    ("gate", "code"), [("document", 1), ("decompose", 1), ("never", 0), ("halt", 0), ("stop", 2)]
)
def test_fail_on_changes_only_the_exit_code(cli, gate, code):
    impact = cli("impact", "verify", "--magnitude", "structural", "--fail-on", gate)
    assert (impact.code, "GATE:   decompose" in impact.out) == (code, code != 2)
    assert cli("plan", "--remove", "verify", "--fail-on", gate).code == code


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("impact", "verfy", "--magnitude", "additive"), "Did you mean verify"),
        (("impact", "verify", "--magnitude", "huge"), "Use cosmetic, additive"),
        (("plan",), "no change to plan"),
        (("plan", "--rename", "verify"), "--rename ASSET=NEW"),
        (("plan", "--gap", "editor-prompts"), "no intended change"),
        (("plan", "--gap", "nope"), "no gap nope"),
        (("plan", "--remove", "verify", "--save", "../x"), "cannot be the name"),
        (("plan", "--remove", "verify", "--stack", "nowhere"), "no such folder"),
        (("status", "nope"), "no plan nope"),
    ],
)
def test_bad_input_exits_2_with_the_way_out(cli, arguments, said):
    outcome = cli(*arguments)
    assert (outcome.code, said in outcome.err) == (2, True)


def test_plan_writes_nothing_without_save(cli, demo):
    result = cli(
        "plan", "--rename", "verify=evidence-check", "--change", "rca=additive", *CITED, "--json"
    ).json
    assert (result["gate"], result["approved_by"]) == ("decompose", None)
    first = result["sessions"][0]
    assert first["checkpoint"] == "pending"
    step = [first["steps"][0][key] for key in ("action", "asset", "magnitude", "done")]
    assert step == ["change", ".claude/agents/rca.md", "additive", False]
    assert [path.stem for path in (demo / ".trimtab/plans").iterdir()] == ["rename-verify"]
    assert "The unfinished plan rename-verify changes verify too." in result["notes"]


def test_the_examples_plan_is_what_its_gap_gives_today(cli, demo):
    cli("plan", "--gap", "rename-verify", "--save", "again")
    assert read(demo, ".trimtab/plans/again.toml") == read(demo, ".trimtab/plans/rename-verify.toml")


def test_a_halted_plan_from_approval_to_undo(cli, demo):
    before = picture(demo)
    assert "Next: trimtab approve map" in cli("plan", "--rename", "repo-map=code-map", "--save", "map").out
    blocked = cli("apply", "map", "--write", "--json")
    assert (blocked.code, "approval" in blocked.json["blocked"], picture(demo)) == (1, True, before)
    approved = cli("approve", "map", "--json").json
    assert (approved["approved_by"], approved["diff"], approved["blocked"]) == ("Ada", "", None)
    shown = cli("apply", "map")
    assert (shown.code, "+name: code-map" in shown.out, picture(demo)) == (0, True, before)
    assert "Applied session 1." in cli("apply", ".trimtab/plans/map.toml", "--write").out
    assert "✓ Session 1  MARK repo-map · BRIDGE code-map" in cli("status", "map").out
    assert "-name: code-map" in cli("undo", "map", "--json").json["diff"]
    assert (picture(demo), cli("undo", "map").code) == (before, 1)
    assert "Finished: 6 sessions" in cli("apply", "map", "--write", "--all").out


def test_possible_references_are_offered_one_by_one(cli, demo, monkeypatch):
    cli("plan", "--rename", "rollback=roll-back", "--save", "p")
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\nq\n"))
    assert cli("apply", "p", "--write", "--ask").code == 0
    assert "`roll-back`" in read(demo, ".claude/commands/incident.md")
    assert "`rollback`" in read(demo, ".claude/commands/ship.md")


@pytest.mark.parametrize(("script", "code"), [("open(sys.argv[1], 'a').write('Its part.')", 0), ("pass", 1)])
def test_the_parts_of_a_split_open_in_the_editor_as_copies(cli, demo, tmp_path, monkeypatch, script, code):
    (editor := tmp_path / "editor.py").write_text(f"import sys; {script}")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" -S "{editor}"')
    cli("plan", "--split", "jira-sync=jira-read,jira-write", "--save", "p")
    before = picture(demo)
    assert cli("apply", "p", "--write", "--ask").code == code
    if code:
        assert picture(demo) == before
    else:
        assert read(demo, skill_at("jira-write")).startswith("---\nname: jira-write\n")
        assert not (demo / skill_at("jira-sync")).exists()


def test_all_logs_its_progress_where_there_is_no_terminal(cli):
    counts = [
        line for line in cli("apply", "rename-verify", "--write", "--all").err.splitlines() if " of " in line
    ]
    assert counts == [f"Sessions: {done} of 5" for done in range(1, 5)]


def test_a_move_and_a_replaced_text_from_the_command_line(cli, demo):
    made = cli("plan", "--move", f"verify={demo}/.agents/skills", "--at-once", "--json").json
    assert (made["title"], len(made["sessions"])) == ("Move verify → .agents/skills/", 1)
    assert "Replace Grep → Search in 3 assets" in cli("plan", "--replace-text", "Grep=Search").out
    signal = ("--trigger", "new-model", "--source", "https://example.com/news")
    assert (
        cli("align", *signal, "--replace-text", "Grep=Search", "--at-once", "--save", "m", "--json").json[
            "sessions"
        ]
        == 1
    )
    assert cli("plan", "--replace-text", "Grep=").code == cli("plan", "--move", "verify").code == 2


def test_a_merge_shows_the_lines_that_it_waits_for(cli, demo):
    line = read(demo, skill_at("write-changelog")).strip().splitlines()[-1]
    assert line in cli("plan", "--replace", "write-changelog=release-notes", "--save", "m").out
    waiting = cli("apply", "m", "--write")
    assert waiting.code == 1 and line in waiting.out


def test_an_asset_with_copies_is_shown_once(cli, tmp_path):
    copy = skill_at("fact-check", ".agents")
    root = write(tmp_path / "copies", hub(2) | {copy: hub(0)[skill_at("fact-check")]})
    arguments = ("plan", "--rename", "fact-check=vet-it", "--stack", str(root))
    out = " ".join(cli(*arguments).out.split())
    assert out.count("Rename fact-check → vet-it") == 1
    assert "2 dependents) 2 × 0.9" in out
    assert f"{skill_at('fact-check')}, with its copy {copy}" in out
    assert "REMOVE fact-check (the copy in .agents)" in out
    result = cli(*arguments, "--json").json
    assert (result["title"], result["copies"]) == (
        "Rename fact-check → vet-it",
        {skill_at("fact-check"): [copy]},
    )
