"""`--at-once`: one session, no notice, and an approval where the gate asks for steps."""

import tomllib

import pytest
from msgspec.structs import replace

from tests.engine.change.stacks import (
    NEW,
    OLD,
    actions,
    asset,
    hub,
    picture,
    read,
    rename,
    skill_at,
    step,
    using,
    write,
)
from tests.engine.checks.repositories import Repo
from trimtab.api.approve import approve
from trimtab.api.plan import PLANS, Proposal, plan
from trimtab.api.undo import undo
from trimtab.errors import InputError
from trimtab.rules import load_rules
from trimtab.storage.store import Store

PLAN = ".trimtab/plans/p.toml"


@pytest.mark.parametrize("merges", [False, True])
@pytest.mark.parametrize(("dependents", "gate"), [(3, "document"), (4, "decompose"), (8, "halt")])
def test_one_session_under_the_same_gate(tmp_path, merges, dependents, gate):
    repo = Repo(tmp_path, hub(dependents) | ({skill_at(NEW): asset(NEW, "Check it.")} if merges else {}))
    before = picture(tmp_path)
    proposal = Proposal("replace", OLD, successors=(NEW,)) if merges else rename()
    made = plan([proposal], at_once=True, save="p", stack=tmp_path)
    assert actions(made) == [["bridge", *["migrate"] * dependents, "verify", "remove"]]
    assert (made.gate, made.needs_approval) == (gate, gate != "document")
    if made.needs_approval:
        assert "trimtab approve p" in step(tmp_path).blocked
        assert picture(tmp_path) == before
        approve("p", by="Ada", stack=tmp_path)
    outcome = step(tmp_path)
    assert outcome.next_session is None and "Deprecated" not in outcome.diff
    assert OLD not in str(picture(tmp_path))
    assert repo.check().violations == ()
    undo("p", stack=tmp_path)
    assert picture(tmp_path) == before


def test_check_fails_it_without_the_approval(tmp_path):
    repo = Repo(tmp_path, hub(4))
    plan([rename()], at_once=True, save="p", stack=tmp_path)
    approve("p", by="Ada", stack=tmp_path)
    step(tmp_path)
    write(tmp_path, {PLAN: read(tmp_path, PLAN).replace('approved_by = "Ada"\n', "")})
    assert {violation.rule for violation in repo.check().violations} == {"stability-theater"}


def test_a_persons_change_cannot_be_made_at_once(tmp_path):
    with pytest.raises(InputError, match="a person writes"):
        plan([Proposal("remove", OLD)], at_once=True, stack=write(tmp_path, hub(4)))


@pytest.mark.parametrize(("at_once", "first"), [(False, "format = 1"), (True, "format = 2")])
def test_only_a_plan_that_needs_it_has_the_newer_format(tmp_path, at_once, first):
    plan([rename()], at_once=at_once, save="p", stack=write(tmp_path, hub(4)))
    assert read(tmp_path, PLAN).splitlines()[0] == first


def test_a_plain_rename_keeps_to_the_keys_of_format_1(tmp_path):
    made = plan([rename()], save="p", stack=write(tmp_path, hub(4)))
    step(tmp_path), step(tmp_path)
    stored = tomllib.loads(read(tmp_path, PLAN))
    assert stored["format"] == 1
    assert "names" not in stored["changes"][0] and "rewritten" not in stored["sessions"][1]
    loaded = PLANS.decode((tmp_path / PLAN).read_bytes().replace(b"\n", b"\r\n"), PLAN)
    assert (loaded.changes, loaded.sessions[1].rewritten) == (made.changes, 2)


def test_all_copies_go_in_the_one_session(tmp_path):
    copy = {
        skill_at(OLD, ".agents"): hub(0)[skill_at(OLD)],
        skill_at("near", ".agents"): asset("near", using(OLD)),
    }
    repo = Repo(tmp_path, hub(4) | copy)
    assert len(plan([rename()], at_once=True, save="p", stack=tmp_path).sessions) == 1
    approve("p", by="Ada", stack=tmp_path)
    assert step(tmp_path).next_session is None
    assert OLD not in str(picture(tmp_path))
    assert repo.check().passed


def test_a_plans_names_and_counts_survive_a_merged_save_over_crlf(tmp_path):
    plan([rename()], save="p", stack=write(tmp_path, hub(4)))
    store = Store(tmp_path, load_rules())
    base = store.load(PLANS, "p")
    step(tmp_path), step(tmp_path)
    write(tmp_path, {PLAN: read(tmp_path, PLAN).replace("\n", "\r\n") + "# A person's remark.\r\n"})
    store.save(PLANS, "p", replace(base, approved_by="Ada"), base=base)
    merged = store.load(PLANS, "p")
    assert (merged.approved_by, merged.changes[0].names, merged.sessions[1].rewritten) == ("Ada", (OLD,), 2)
