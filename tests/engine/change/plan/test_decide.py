"""Asks, what people decide on them, and what becomes of all that is left."""

import re

import pytest

from tests.engine.change.stacks import (
    NEW,
    OLD,
    agent_at,
    asset,
    hub,
    picture,
    read,
    rename,
    saved,
    skill_at,
    step,
    using,
    write,
)
from trimtab.api.decide import decide
from trimtab.api.scan import scan
from trimtab.api.status import status
from trimtab.api.undo import undo
from trimtab.errors import InputError

CALLER, PLAN = agent_at("caller"), ".trimtab/plans/p.toml"
UNSURE = (
    "Use `inspect` for this.\nUse `inspect` for this.\nAnd use `inspect` on that, then the `inspect` skill."
)


def planned(root, body=UNSURE, dependents=4):
    write(root, hub(dependents, "inspect") | {CALLER: asset("caller", body)})
    return saved(root, rename("inspect"))


def decided(root, action, *places, **options):
    return decide("p", action, [f"{CALLER}:{place}" for place in places], stack=root, **options)


def actions(result):
    return [found.action for found in result.occurrences if found.file == CALLER]


def test_an_ask_that_is_a_certain_reference_blocks_before_the_first_session(tmp_path):
    assert "a decision on 3 occurrences" in planned(tmp_path).summary
    before = picture(tmp_path)
    outcome = step(tmp_path, all=True)
    assert f"{CALLER}:6:6" in outcome.blocked and "trimtab decide p" in outcome.blocked
    assert (outcome.written, picture(tmp_path)) == ((), before)


def test_any_other_ask_is_listed_and_left(tmp_path):
    planned(tmp_path, "Then `inspect` it.")
    outcome = step(tmp_path, all=True)
    assert outcome.tally == "Occurrences: 5 rewritten, 1 to ask about, 0 to leave."
    assert actions(status("p", stack=tmp_path)) == ["ask"]


def test_decisions_survive_edits_elsewhere_and_the_rewriting_of_their_line(tmp_path):
    planned(tmp_path)
    decided(tmp_path, "rewrite", 7)
    assert actions(decided(tmp_path, "leave")) == ["leave", "rewrite", "leave", "rewrite"]
    write(tmp_path, {CALLER: asset("caller", f"A new first line.\n\n{UNSURE}")})
    outcome = step(tmp_path, all=True)
    body = (
        f"Use `inspect` for this.\nUse `{NEW}` for this.\nAnd use `inspect` on that, then the `{NEW}` skill."
    )
    assert read(tmp_path, CALLER) == asset("caller", f"A new first line.\n\n{body}")
    assert outcome.tally == "Occurrences: 7 rewritten, 0 to ask about, 2 to leave."


def test_an_edit_of_the_line_itself_asks_again(tmp_path):
    planned(tmp_path, "Use `inspect` for this.")
    decided(tmp_path, "rewrite", 6)
    write(tmp_path, {CALLER: asset("caller", "Use `inspect` from Python for this.")})
    assert actions(status("p", stack=tmp_path)) == ["ask"]


def test_a_group_is_decided_as_it_was_read(tmp_path):
    groups = {found.group for found in planned(tmp_path).occurrences if found.action == "ask"}
    result = decided(tmp_path, "rewrite", groups=sorted(groups))
    assert actions(result) == ["rewrite"] * 4
    assert {found.group for found in result.occurrences if found.decided} == groups
    write(tmp_path, {CALLER: asset("caller", f"{UNSURE}\nOr use `inspect` later.")})
    assert actions(status("p", stack=tmp_path))[-1] == "ask"


def test_any_action_can_be_overruled_and_what_is_left_does_not_dangle(tmp_path):
    kept = f"Once we had the `{OLD}` skill, at [this](../skills/{OLD}/SKILL.md)."
    start = picture(write(tmp_path, hub(4) | {CALLER: asset("caller", kept), "README.md": using(OLD)}))
    sessions = saved(tmp_path).sessions
    decided(tmp_path, "leave", 6)
    decide("p", "rewrite", ["README.md:1"], stack=tmp_path)
    assert step(tmp_path, all=True).blocked is None
    assert (read(tmp_path, CALLER), read(tmp_path, "README.md")) == (asset("caller", kept), using(NEW))
    assert (scan(tmp_path).dangling, scan(tmp_path).notes) == ((), ())
    write(tmp_path, {agent_at("late"): asset("late", kept)})
    assert {reference.file for reference in scan(tmp_path).dangling} == {agent_at("late")}
    (tmp_path / agent_at("late")).unlink()
    for _ in sessions:
        undo("p", stack=tmp_path)
    assert picture(tmp_path) == start and not list(tmp_path.glob(".trimtab/corrections/*"))


@pytest.mark.parametrize("sessions_before", [0, 1])
def test_a_decision_in_the_assets_own_file_holds_for_its_copy(tmp_path, sessions_before):
    write(tmp_path, hub(4, "inspect") | {skill_at("inspect"): asset("inspect", "Then `inspect` again.")})
    saved(tmp_path, rename("inspect"))
    for _ in range(sessions_before):
        step(tmp_path)
    (ask,) = (found for found in status("p", stack=tmp_path).occurrences if found.action == "ask")
    decide("p", "rewrite", [f"{ask.file}:{ask.line}"], stack=tmp_path)
    assert step(tmp_path, all=True).tally.endswith("Nothing is left.")
    assert read(tmp_path, skill_at(NEW)) == asset(NEW, f"Then `{NEW}` again.")


def test_undo_keeps_a_decision_that_came_after_the_session(tmp_path):
    planned(tmp_path, "Then `inspect` it.")
    step(tmp_path)
    decided(tmp_path, "rewrite", 6)
    assert actions(undo("p", stack=tmp_path)) == ["rewrite"]


@pytest.mark.parametrize(
    ("action", "places", "groups", "message"),
    [
        ("rewrite", [], [], "nothing rewrites every ask unread"),
        ("rewrite", [CALLER], [], "is no place"),
        ("leave", [f"{CALLER}:1"], [], "does not occur at"),
        ("leave", [f"{CALLER}:6:40"], [], "does not occur at"),
        ("leave", [f"{skill_at('inspect')}:2"], [], "own name cannot be left"),
        ("leave", [], [16], "no group 16"),
        ("keep", [], [], "no decision"),
    ],
)
def test_a_wrong_decision_is_refused(tmp_path, action, places, groups, message):
    planned(tmp_path)
    before = read(tmp_path, PLAN)
    with pytest.raises(InputError, match=message):
        decide("p", action, places, groups=groups, stack=tmp_path)
    assert read(tmp_path, PLAN) == before


def test_a_plan_from_before_occurrences_has_no_asks(tmp_path):
    planned(tmp_path, "Use `inspect` for this.")
    write(tmp_path, {PLAN: re.sub(r"# names, .*", "", read(tmp_path, PLAN))})
    assert actions(status("p", stack=tmp_path)) == ["rewrite"]
    assert step(tmp_path, all=True).next_session is None
    assert read(tmp_path, CALLER) == asset("caller", f"Use `{NEW}` for this.")


def test_a_finished_plan_says_that_a_script_still_has_the_old_name(tmp_path):
    script = {"tests/run.sh": "cat .claude/skills/inspect/SKILL.md\n", "README.md": "The `inspect` skill.\n"}
    write(tmp_path, script)
    planned(tmp_path, "Nothing.")
    step(tmp_path, all=True)
    summary = status("p", stack=tmp_path).summary
    assert summary.endswith("But code, tests or configuration still use the old name: tests/run.sh.")
    assert any("trimtab undo p" in note for note in step(tmp_path, mentions=True).notes)


def test_verify_searches_the_files_again(tmp_path):
    saved(write(tmp_path, hub(4)))
    owners = ".github/CODEOWNERS"

    def meanwhile(number, total):
        if not (tmp_path / owners).exists():
            write(tmp_path, {owners: f"/.claude/skills/{OLD}/ @ana\n"})

    assert step(tmp_path, all=True, progress=meanwhile).blocked is None
    assert read(tmp_path, owners) == f"/.claude/skills/{NEW}/ @ana\n"


def test_a_file_that_cannot_be_searched_stops_the_apply(tmp_path, rules_with):
    before = picture(write(tmp_path, hub(1) | {"notes.txt": "x" * 500}))
    saved(tmp_path)
    outcome = step(tmp_path, rules=rules_with("occurrences.file_bytes = 400"))
    assert "notes.txt" in outcome.blocked and "Nothing is left" not in outcome.tally
    assert picture(tmp_path) == before


def test_what_was_left_stays_quiet_when_its_file_is_renamed_later(tmp_path):
    notes = ".claude/skills/keeper-one/notes.md"
    saved(write(tmp_path, hub(1) | hub(0, "keeper-one") | {notes: using(OLD)}))
    decide("p", "leave", [f"{notes}:1"], stack=tmp_path)
    assert step(tmp_path).next_session is None
    (tmp_path / PLAN).unlink()
    saved(tmp_path, rename("keeper-one", "keeper-two"))
    assert (step(tmp_path).blocked, scan(tmp_path).dangling) == (None, ())


def test_a_new_dependent_with_nothing_to_rewrite_gains_no_migration(tmp_path):
    sessions = planned(tmp_path, "Nothing here.").sessions
    write(tmp_path, {CALLER: asset("caller", "Use `inspect` for this.")})
    assert decided(tmp_path, "leave", 6).sessions == sessions
    assert len(decided(tmp_path, "rewrite", 6).sessions) == len(sessions) + 1


def test_every_place_that_is_left_in_a_long_line_stays_out_of_the_checkpoint(tmp_path):
    planned(tmp_path, ("Use the `inspect` skill. " + "Then think it over. " * 20) * 3)
    decided(tmp_path, "leave", 6)
    assert step(tmp_path, all=True).next_session is None
    assert not scan(tmp_path).dangling
