"""Stepping through a change."""

import re
from pathlib import Path

import pytest

from tests.engine.checks.repositories import Repo, agent_path, skill, skill_path, stack_files
from tests.tui.driver import after, drive, make_app
from trimtab.app_model.changes.shown import RECORDS
from trimtab.app_model.minutes import minutes, minutes_markdown
from trimtab.app_model.preferences import Preferences

FACT_CHECK = skill_path("fact-check")
SMALL, WIDE = (80, 24), (120, 36)


@pytest.fixture
def repo(tmp_path):
    """The branch topic rewords fact-check, which two agents call, and then a leaf."""
    repo = Repo(tmp_path / "stack", stack_files(2, 2))
    repo.git("switch", "-qc", "topic")
    repo.modify("fact-check").commit("Show it")
    return repo.edit(skill_path("leaf-0"), "Stop at", "Pause at").commit("Pause")


def opened(repo, head="", screen="changes", **options):
    app = make_app(repo.root, screen, **options)
    app.open_folder.set(base="main", head=head)
    return app


def shows(*texts, without=()):
    def check(driver):
        assert all(text in driver.text for text in texts), driver.text
        assert not any(text in driver.text for text in without), driver.text

    return check


def sync(driver):
    driver.app.open_folder.sync()
    driver.app.publish()


@pytest.mark.parametrize(
    ("steps", "size"),
    [
        pytest.param((), SMALL, id="first"),
        pytest.param(("j",), WIDE, id="wide"),
        pytest.param(("space", "enter", "n", "type:Why Bash?\n", "z"), SMALL, id="noted-and-enlarged"),
        pytest.param(("x", "type:Mend incident first\n"), SMALL, id="held"),
        pytest.param(("c", "j", "j", "enter"), SMALL, id="one-commit"),
        pytest.param(("m",), WIDE, id="summary"),
        pytest.param(("A", "type:One writer"), SMALL, id="record-form"),
    ],
)
def test_looks_of_the_demos_branch(steps, size, demo, snap):
    assert snap(make_app(demo, "changes"), *steps, size=size)


def test_looks_of_odd_files(tmp_path, snap):
    folder, long = ".claude/skills/fact-check", "word " * 400
    before = {f"{folder}/a.png": b"\0\1\2", f"{folder}/b.js": f"{long}old {long}", f"{folder}/c.sh": "ls\n"}
    repo = Repo(tmp_path, stack_files(0) | before)
    repo.write({f"{folder}/a.png": b"\0\1\2\3", f"{folder}/b.js": f"{long}new {long}"})
    repo.edit(FACT_CHECK, "Then report it.", "先检查所有证据再报告。" * 5 + "\t[/]\x1b[2J a\u200bb")
    (tmp_path / folder / "c.sh").chmod(0o755)
    assert snap(make_app(tmp_path, "changes"), size=WIDE)


def test_looks_in_the_next_round_of_a_branch_that_is_not_checked_out(repo, snap):
    after(opened(repo), "space", "space")
    repo.edit(FACT_CHECK, "Gather", "Collect").commit().git("switch", "-q", "main")
    assert snap(opened(repo, "topic"), "x", "type:Too vague\n")


def test_looks_with_nothing_changed(tmp_path, snap):
    assert snap(make_app(Repo(tmp_path, stack_files()).root, "changes"), "a")


def test_looks_outside_git(tmp_path, snap):
    assert snap(make_app(tmp_path, "changes"))


def test_the_demos_branch_needs_no_git(demo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    after(make_app(demo, "diff"), shows("main..tidy-agents", "1 breaks a caller", "2 agents", "typo"))


def test_a_mark_lasts_until_the_content_changes_and_then_only_the_news_show(repo):
    after(opened(repo), "space", "space", shows("2 of 2 read"))
    assert repo.git("status", "--porcelain") == ""
    after(opened(repo), shows("2 of 2 read"))
    repo.edit(FACT_CHECK, "Gather", "Collect").commit()
    news = shows("1 of 2 read", "edited again", "+ Collect", without=["+ Then show it"])
    after(opened(repo), news, "i", shows("+ Collect", "+ Then show it"), "space", shows("2 of 2 read"))


def test_an_edit_that_was_read_and_taken_back_is_news(repo):
    extra = ".claude/skills/fact-check/extra.md"
    after(opened(repo.write({extra: "Be careful.\n"})), "space")
    (repo.root / extra).unlink()
    after(opened(repo), shows("edited again", "- Be careful."))


def test_a_mark_is_the_same_on_disk_and_in_a_commit_but_one_commit_is_not_the_whole(repo):
    repo.edit(FACT_CHECK, "Gather", "Collect").commit()
    after(opened(repo), ",", ",", shows("Commit 3 of 3"), "space", "escape", shows("0 of 2 read"), "space")
    after(opened(repo, "topic"), shows("1 of 2 read"))


def test_a_note_follows_its_line_into_the_summary_and_can_be_deleted(repo, cli):
    after(opened(repo), "enter", "j", "n", "type:Show it to @whom?\n", shows("» Your note: Show it"))
    repo.edit(FACT_CHECK, "Gather", "Begin.\nGather")
    out = cli(repo.root, "--base", "main").out
    assert f"- Ada notes ({FACT_CHECK}:8): Show it to @<!-- -->whom?" in out
    after(opened(repo), "enter", "}", "j", "j", "n", "ctrl+u", "enter", shows(without=["Your note"]))


def test_without_a_terminal_it_prints_what_check_does(repo, cli, monkeypatch):
    monkeypatch.chdir(repo.root)
    printed = cli("--base", "main")
    assert (printed.code, printed.out) == (0, cli("check", "--base", "main", "--format", "markdown").out)
    assert "no revision nowhere" in cli("--base", "nowhere").err


def test_the_summary_is_copied_and_written(repo, cli):
    async def flow(driver):
        await driver.play("m", "c", "w")
        file = Path(re.search(r"Written to (\S+)", driver.app.message.plain)[1])
        written = file.read_text()
        file.unlink()
        return f"{driver.app.clipboard}\n", written

    assert drive(opened(repo), flow) == (cli(repo.root, "--base", "main").out,) * 2


def test_approving_and_checking_callers_write_one_record(repo):
    after(opened(repo), "a", "type:Bo\n", shows("Approved by Bo", "committed and pushed"), "v", "enter")
    change = next(change for change in repo.check(base="main").changes if change.asset == FACT_CHECK)
    assert (change.approved_by, {caller.state for caller in change.callers}) == ("Bo", {"checked"})
    assert len(list(repo.root.glob(".trimtab/records/*.toml"))) == 1
    after(opened(repo.commit().edit(FACT_CHECK, "Gather", "Invent")), shows("since Bo approved it"))


def test_one_caller_is_checked_from_its_own_panel(repo):
    after(opened(repo), "tab", "tab", "j", "enter", shows("description: Does job 1."), "escape", "v", "enter")
    callers = next(c.callers for c in repo.check(base="main").changes if c.asset == FACT_CHECK)
    assert [(c.asset, c.state) for c in callers] == [(agent_path(0), "unchanged"), (agent_path(1), "checked")]


def test_a_hold_fails_the_check_until_it_is_lifted(repo):
    after(
        opened(repo),
        "x",
        "enter",
        shows("takes a reason"),
        "type:Too vague\n",
        shows("Held by Ada: Too vague"),
    )
    assert repo.commit().broken(base="main", level="guard") == {"held": "error"}
    after(opened(repo), "X", "enter", shows(without=["Held by"]))
    assert repo.broken(base="main", level="guard") == {}


def test_a_branch_that_is_not_checked_out_takes_only_an_objection(repo, cli):
    repo.git("switch", "-q", "main")
    refused = shows("needs the branch checked out: git switch topic")
    after(
        opened(repo, "topic"),
        "a",
        refused,
        "e",
        refused,
        "x",
        "type:Too vague\n",
        ".",
        shows("Commit 1 of 2"),
    )
    assert not (repo.root / ".trimtab").exists()
    out = cli(repo.root, "--base", "main", "--head", "topic").out
    assert f"### Holds\n\n- Ada objects ({FACT_CHECK}): Too vague" in out


def test_commit_by_commit(repo):
    first, second = shows("Show it", "1 asset", without=["leaf-0"]), shows("Pause", without=["fact-check"])
    after(
        opened(repo), ".", first, ".", second, "a", shows("of the whole change"), "escape", shows("2 assets")
    )


def test_editing_opens_the_line_and_shows_the_result(repo, monkeypatch):
    def edit(app, path, line):
        assert (path, line) == (repo.root / FACT_CHECK, 7)
        repo.edit(FACT_CHECK, "show it", "prove it")

    monkeypatch.setattr("trimtab_tui.app.open_editor", edit)
    after(opened(repo), "enter", "e", shows("+ Then prove it"))


def test_a_follower_sees_the_same_and_writes_nothing(repo):
    def drive_on(_):
        repo.edit(FACT_CHECK, "show it", "prove it")
        assert repo.trimtab("record", "fact-check", "--base", "main", "--hold", "--why", "Not yet") == 0

    refused, seen = shows("only follows along"), shows("+ Then prove it", "Held by Ada: Not yet")
    after(opened(repo, read_only=True), "a", refused, "space", refused, drive_on, sync, seen)


def test_it_is_a_step_of_the_meeting_and_of_its_minutes(repo):
    to_the_step = ("a", "type:Ana\n", *["space"] * 5, shows("[CHANGES]", "main..topic"))
    after(opened(repo, screen="review"), *to_the_step, "n", "type:Say why\n")
    after(make_app(repo.root, read_only=True), shows("[CHANGES]", "main..topic"))
    meanwhile = ("b", lambda _: repo.modify("leaf-1"), "space", shows("3 assets"))
    after(
        make_app(repo.root, "review"),
        *meanwhile,
        *["space"] * 3,
        shows("[CHANGES]"),
        "space",
        shows("[MINUTES]"),
    )
    written = minutes_markdown(minutes(repo.root))
    assert re.search(
        r"## Changes: main\.\.topic.*3 assets changed.*fact-check.*leaf-0.*Say why", written, re.S
    )


def test_a_record_from_the_plan_screen_can_be_undone(demo):
    async def flow(driver):
        await driver.play("D", "A", "enter")
        assert len(driver.state.names(RECORDS)) == 1
        await driver.play("u", "escape")
        return driver.app.current, driver.state.names(RECORDS)

    assert drive(make_app(demo, "plan"), flow) == ("plan", [])


def test_the_form_asks_what_the_diff_needs_and_its_record_passes_in_ci(tmp_path):
    repo = Repo(tmp_path, stack_files(8, 1)).modify("leaf-0")
    repo.edit(FACT_CHECK, "---\n\n", "allowed-tools: Bash\n---\n\n").commit()
    filled = ("B", "type:HEAD~1", "enter", "A", *["tab"] * 5, *["right", "tab"] * 4, "enter")
    after(make_app(repo.root, "diff"), *filled, shows("takes a reason"), "type:one fix\n", shows("! PASSES"))
    (left,) = repo.check(base="HEAD~1").violations
    assert "accepted by Ada: one fix" in left.message


def test_a_key_bound_under_the_older_name_wins(demo):
    app = make_app(demo, "diff", preferences=Preferences(keys={"diff": {"record": "a"}}))
    after(app, "a", shows("Record the change"))


def test_a_panel_is_enlarged_and_restored(demo):
    only_diff = shows("2 callers", without=["Callers ", "2 agents"])
    after(make_app(demo, "changes"), "z", "tab", only_diff, "z", shows("Callers ", "2 agents"), size=WIDE)


def test_other_files_are_counted_and_can_be_read(repo):
    repo.write({name: "".join(f"{name} {n}\n" for n in range(40)) for name in ("a.txt", "b.txt")})
    to_the_second = ("G", shows("2 other files", "b.txt  +40"), "enter", "j", "j", "enter")
    after(opened(repo), *to_the_second, shows("+ b.txt 0"), "(", shows("+ a.txt 0", without=["+ b.txt"]))


def test_one_new_word_in_a_paragraph_is_in_view_and_the_rest_is_a_key_away(tmp_path):
    first, last = (" ".join(f"{word}{n}" for n in range(80)) for word in ("head", "tail"))
    repo = Repo(tmp_path, {FACT_CHECK: skill("fact-check", f"{first} {last}\n")})
    repo.edit(FACT_CHECK, "head79", "head79 never")

    def is_marked(driver):
        lines = driver.app.view._patch._strips
        assert [part.text.strip() for line in lines for part in line if part.style.reverse] == ["never"]

    near = shows("head79 never", "- … head", without=["head40", "tail40"])
    after(make_app(tmp_path, "changes"), near, is_marked, "f", shows("head40"), size=WIDE)


def test_two_changed_lines_in_a_long_script_are_two_lines(tmp_path):
    script = ".claude/skills/fact-check/run.sh"
    lines = ["if true; then", "  echo step", "fi", ""] * 2000
    repo = Repo(tmp_path, stack_files(0) | {script: "\n".join(lines)})
    lines[1001], lines[7001] = "  echo one", "  echo two"
    repo.write({script: "\n".join(lines)})
    after(make_app(tmp_path, "changes"), shows("+2 -2", "1002 +   echo one", "7002 +   echo two"), size=WIDE)


def test_a_deleted_file_among_others_is_named_and_opens_on_request(tmp_path):
    extra = ".claude/skills/fact-check/extra.md"
    repo = Repo(tmp_path, stack_files(0) | {extra: "Be careful.\n"}).modify("fact-check")
    (repo.root / extra).unlink()
    folded = shows("extra.md  -1", "Deleted file.", without=["Be careful."])
    after(make_app(tmp_path, "changes"), folded, "f", shows("- Be careful."), size=WIDE)


def listed(driver):
    return re.findall(r"^[┃│][▸ ] [✗! ] (fact-check|leaf-\d|aaa)", driver.text, re.M)


def test_a_finding_about_the_whole_diff_moves_no_asset_to_the_top(tmp_path, cli):
    repo = Repo(tmp_path, stack_files(2, 2) | {skill_path("aaa"): skill("aaa", "Stop at once.\n")})
    repo.modify("fact-check").edit(skill_path("aaa"), "Stop", "Halt").edit(
        skill_path("leaf-0"), "Stop", "End"
    )
    assert [v.asset for v in repo.check().violations if v.rule == "over-budget"] != [FACT_CHECK]

    async def flow(driver):
        return listed(driver)

    assert drive(make_app(tmp_path, "changes"), flow)[0] == "fact-check"
    assert re.search(r"^\| (\S+\.md)", cli(tmp_path, "--base", "HEAD").out, re.M)[1] == FACT_CHECK


def test_a_hold_moves_no_row_from_under_the_reader(repo):
    async def flow(driver):
        await driver.play("j", "x", "type:Why pause?\n", shows("Held by Ada"))
        return listed(driver)

    assert drive(opened(repo), flow) == ["fact-check", "leaf-0"]
    after(opened(repo), shows("▸ ✗ leaf-0"))


def test_a_commit_shows_its_own_lines_after_the_whole_was_read(repo):
    repo.edit(FACT_CHECK, "Gather", "Collect").commit()
    own_lines = shows("Commit 1 of 3", "+ Then show it", without=["edited again", "Collect"])
    after(opened(repo), "space", ".", own_lines, "space", "space", "escape", shows("1 of 2 read"))


def test_at_80_columns_the_footer_has_the_reviewers_keys_and_the_diff_can_have_the_width(demo):
    keys = shows("space read  n note  a approve  x hold  c commits  e edit  m summary  ? help")
    wide = shows("┏━ logs-search", without=["2 agents"])
    after(make_app(demo, "changes"), keys, "enter", wide, "escape", shows("2 agents"), "tab", wide)


def test_moving_between_assets_lays_nothing_out_again(demo):
    async def flow(driver):
        seen = set()
        for _ in range(6):
            seen.add(tuple(panel.region for panel in driver.app.view.query("Panel")))
            await driver.press("j")
        await driver.press("home", "j", "tab", "tab", "z")
        return len(seen), driver.app.screen.maximized.region.height

    assert drive(make_app(demo, "changes"), flow) == (1, 22)


@pytest.mark.parametrize("keys", [("tab", "end"), ("}", "}", "}"), ("J",) * 60])
def test_the_end_of_a_long_diff_is_reached(keys, tmp_path):
    repo = Repo(tmp_path, {FACT_CHECK: skill("fact-check", "".join(f"Keep {n}.\n" for n in range(20)))})
    repo.edit(FACT_CHECK, "Keep 1.\n", "".join(f"Step {n}.\n" for n in range(400)))
    repo.edit(FACT_CHECK, "Keep 19.", "The end.")
    after(make_app(tmp_path, "changes"), shows("over "), *keys, shows("+ The end."))


def test_a_tiny_pane_survives(demo):
    assert "FAILS" in after(make_app(demo, "changes"), "down", "enter", "J", "a", "escape", size=(20, 5))


def first_screen(path, *keys):
    app = make_app(path, None)
    after(app, *keys)
    return app.current


def test_the_app_opens_on_what_the_folder_has(repo, demo, tmp_path):
    (tmp_path / "empty/commands").mkdir(parents=True)
    bare = Repo(tmp_path / "bare", {"tidy/SKILL.md": skill("tidy")})
    assert [first_screen(path) for path in (tmp_path / "empty", bare.root, demo)] == ["gaps", "stack", "gaps"]
    assert first_screen(repo.write({"notes.txt": "no asset"}).root) == "stack"
    assert first_screen(repo.modify("leaf-1").root) == "changes"
    with_board = Repo(demo, {"x": "x"})
    assert first_screen(demo) == "gaps"
    assert first_screen(with_board.edit(skill_path("verify"), "Drop", "Keep").root) == "changes"


def test_a_key_keeps_the_first_screen(repo):
    app = make_app(repo.modify("leaf-1").root, None)
    app.key_pressed = True
    after(app)
    assert app.current == "stack"
