import shlex
import tomllib

import pytest

SOURCE = "https://example.com/news"


@pytest.fixture
def align(cli, demo):
    return lambda trigger, *more: cli(
        "align", "--stack", demo, "--trigger", trigger, "--source", SOURCE, *more
    )


def stored(demo, folder):
    return {path.name: tomllib.loads(path.read_text()) for path in demo.glob(f".trimtab/{folder}/*.toml")}


def test_a_new_model_lists_every_asset_that_names_one_and_ends_the_reminder(align, cli, demo):
    result = align("new-model", "--json").json
    assert result["assets"] == [
        f".claude/agents/{name}.md" for name in ("implement", "plan", "rca", "review", "test")
    ]
    assert (result["priority"], result["direction"]) == ("HIGH", "vendor-aligned")
    record = tomllib.loads((demo / result["file"]).read_text())
    assert (record["trigger"], record["source"], record["by"]) == ("new-model", SOURCE, "Ada")
    assert cli("health", demo, "--json").json["alignment_due"] is False


@pytest.mark.parametrize(
    ("trigger", "direction", "impact"),
    [("new-model", "vendor-aligned", 2.1), ("postmortem", "community-validated", 2.4)],
)
def test_it_leads_into_a_plan_with_the_right_direction_and_source(
    align, cli, demo, trigger, direction, impact
):
    result = align(trigger, "--asset", "verify", "--save", "follow", "--json").json
    [change] = stored(demo, "plans")["follow.toml"]["changes"]
    assert (change["direction"], change["source"], change["impact"]) == (direction, SOURCE, impact)
    assert cli(*shlex.split(result["command"])[1:], "--json").json["gate"] == "document"


def test_an_open_signal_is_answered_rather_than_recorded_twice(align, demo):
    first = align("new-model", "--asset", "review", "--signal", "A smaller model", "--json").json
    second = align("new-model", "--save", "smaller", "--json").json
    assert (second["file"], second["assets"]) == (first["file"], [".claude/agents/review.md"])
    assert tomllib.loads((demo / first["file"]).read_text())["signal"] == "A smaller model"
    assert align("new-model", "--no-action", "seen", "--json").json["file"] != first["file"]


def test_no_action_is_a_response(align, demo):
    assert "No action: nothing has drifted" in align("quarterly", "--no-action", "nothing has drifted").out
    assert "nothing has drifted" in [record["no_action"] for record in stored(demo, "alignments").values()]


def test_a_dry_run_writes_nothing(align, demo):
    before = sorted(demo.rglob("*"))
    assert "5 assets" in align("new-model", "--save", "trial", "--dry-run").out
    assert sorted(demo.rglob("*")) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["gossip"], "Use new-model, platform-update, standard-revision, postmortem or quarterly"),
        (["new-model", "--source", " "], "needs a source"),
        (["new-model", "--asset", "verfy"], "Did you mean verify?"),
        (["new-model", "--no-action", ""], "needs a reason"),
        (["new-model", "--no-action", "x", "--save", "y"], "either a plan or no action"),
        (["new-model", "--save", "../y"], "cannot be the name"),
        (["postmortem", "--save", "y"], "Name them with --asset"),
    ],
)
def test_bad_input_records_nothing(align, demo, arguments, message):
    before = sorted(demo.rglob("*"))
    result = align(*arguments)
    assert (result.code, sorted(demo.rglob("*"))) == (2, before)
    assert message in result.err


def test_the_plan_s_start_is_a_rule(align, demo, tmp_path):
    team = tmp_path / "team.toml"
    team.write_text('alignment.magnitude = "additive"\nalignment.triggers.new-model.direction = "neutral"')
    align("new-model", "--asset", "verify", "--save", "follow", "--rules", team)
    assert stored(demo, "plans")["follow.toml"]["changes"][0]["impact"] == 1.5
    team.write_text('alignment.magnitude = "huge"')
    assert "team.toml, alignment.magnitude" in align("new-model", "--rules", team).err
