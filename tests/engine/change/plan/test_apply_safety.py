"""Applies that meet each other, what cannot be read, and what a killed process leaves."""

import errno
import os
import threading

import pytest

from tests.engine.change.stacks import (
    NEW,
    OLD,
    agent_at,
    append,
    asset,
    hub,
    picture,
    read,
    saved,
    skill_at,
    step,
    using,
    write,
)
from trimtab.api.apply import apply
from trimtab.api.plan import Proposal
from trimtab.api.plans import context
from trimtab.api.scan import scan
from trimtab.api.status import status
from trimtab.api.undo import undo
from trimtab.errors import CancelledError, StorageError
from trimtab.stack.trees import FolderTree
from trimtab.storage.files import replace_file
from trimtab.storage.journal import only_writer
from trimtab.storage.scan_cache import cache_file

PLAN = ".trimtab/plans/p.toml"


def twice_at_once(monkeypatch, work):
    """Both have read the plan before either takes the lock."""
    both, results = threading.Barrier(2), []

    def after_both(root, seconds):
        both.wait()
        return only_writer(root, 60)

    monkeypatch.setattr(context, "only_writer", after_both)
    threads = [threading.Thread(target=lambda: results.append(work())) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return sorted(result.written for result in results)


@pytest.mark.parametrize(("every", "written"), [(False, (1,)), (True, (1, 2, 3, 4, 5))])
def test_two_applies_at_once_give_the_result_of_one(tmp_path, monkeypatch, every, written):
    one, two = (write(tmp_path / name, hub(6)) for name in ("one", "two"))
    saved(one), saved(two)
    step(one, all=every)
    assert twice_at_once(monkeypatch, lambda: step(two, all=every)) == [(), written]
    assert (picture(two), read(two, PLAN)) == (picture(one), read(one, PLAN))


def test_two_undos_at_once_take_back_one_session(tmp_path, monkeypatch):
    saved(write(tmp_path, hub(4)))
    step(tmp_path, all=True)
    assert twice_at_once(monkeypatch, lambda: undo("p", stack=tmp_path)) == [(), (4,)]


def test_an_apply_that_does_not_get_its_turn_says_so(tmp_path, rules_with):
    saved(write(tmp_path, hub(2)))
    errors, rules = [], rules_with("workspace.lock_seconds = 0.01")

    def other():
        with pytest.raises(StorageError) as error:
            step(tmp_path, rules=rules)
        errors.append(error.value.cause)

    with only_writer(tmp_path, 1):
        (thread := threading.Thread(target=other)).start()
        thread.join()
    assert errors == ["another apply or undo is under way"]


def refuse(monkeypatch, method, refused):
    real = getattr(FolderTree, method)

    def guarded(tree, path, *more):
        if path == refused:
            raise OSError(errno.EACCES, os.strerror(errno.EACCES), path)
        return real(tree, path, *more)

    monkeypatch.setattr(FolderTree, method, guarded)


@pytest.mark.parametrize("sessions_before", [0, 1, 3])
@pytest.mark.parametrize(
    ("method", "path"), [("children", ".claude/skills/caller"), ("read", skill_at("caller"))]
)
def test_what_cannot_be_read_stops_the_apply(tmp_path, monkeypatch, sessions_before, method, path):
    saved(write(tmp_path, hub(3) | {skill_at("caller"): asset("caller", using(OLD))}))
    for _ in range(sessions_before):
        step(tmp_path)
    before = picture(tmp_path), read(tmp_path, PLAN)
    refuse(monkeypatch, method, path)
    outcome = step(tmp_path, all=True)
    assert path in outcome.blocked and "Permission denied" in outcome.blocked
    assert (picture(tmp_path), read(tmp_path, PLAN)) == before
    shown = status("p", stack=tmp_path)
    assert shown.next_session == sessions_before + 1
    assert not any("Gone since" in note for note in (*outcome.notes, *shown.notes))
    done = [one.done for s in shown.sessions for one in s.steps if one.asset == skill_at("caller")]
    assert done == [sessions_before == 3]


def test_the_next_save_sweeps_what_a_killed_one_left(tmp_path):
    saved(write(tmp_path, hub(2)))
    left = [".trimtab/plans/.q.toml.0123abcd.tmp", ".trimtab/journal/.pending.json.gz.89abcdef.tmp"]
    left += ["out/.r[1].md.0123abcd.tmp"]
    kept = ["out/.r[1].md.mine.tmp", "out/.other.md.0123abcd.tmp"]
    left += [cache_file(tmp_path).with_suffix(".0123abcd.tmp")]
    write(tmp_path, dict.fromkeys(left + kept, "half"))
    append(tmp_path, agent_at("user-0"), "So that the cache is saved.\n")
    step(tmp_path)
    replace_file(tmp_path / "out/r[1].md", b"whole")
    assert [path for path in left + kept if (tmp_path / path).exists()] == kept


def test_all_gives_what_one_session_at_a_time_gives_and_is_undone_the_same_way(tmp_path, monkeypatch):
    monkeypatch.setattr("trimtab.api.plans.batch_writes._PARTS", 2)
    single, whole = (write(tmp_path / name, hub(9)) for name in ("single", "whole"))
    saved(single), saved(whole)
    history, left = [], []
    while status("p", stack=single).next_session:
        history.append((picture(single), read(single, PLAN)))
        left += [checkpoint.references_left for checkpoint in step(single).checkpoints]
    shown, counted = apply("p", all=True, stack=whole), []
    made = step(whole, all=True, progress=lambda *count: counted.append(count))
    assert counted == [(done, 7) for done in range(1, 7)]
    assert made.diff == shown.diff
    assert [checkpoint.references_left for checkpoint in made.checkpoints] == left
    assert (picture(whole), read(whole, PLAN)) == (picture(single), read(single, PLAN))
    while history:
        assert undo("p", stack=whole).written == (len(history),)
        assert (picture(whole), read(whole, PLAN)) == history.pop()


def test_all_scans_as_often_however_many_sessions_there_are(tmp_path, monkeypatch):
    scans, real = [], context.scan_tree
    monkeypatch.setattr(context, "scan_tree", lambda *a, **k: scans.append(1) or real(*a, **k))
    counts = []
    for dependents in (6, 24):
        saved(root := write(tmp_path / str(dependents), hub(dependents)))
        scans.clear()
        assert step(root, all=True).next_session is None
        counts.append(len(scans))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("kind", ["change", "remove"])
def test_all_takes_peoples_steps_together_as_it_would_one_by_one(tmp_path, monkeypatch, kind):
    scans, real = [], context.scan_tree
    monkeypatch.setattr(context, "scan_tree", lambda *a, **k: scans.append(1) or real(*a, **k))

    def begun(name, dependents):
        root = write(tmp_path / name, hub(dependents))
        saved(root, Proposal(kind, OLD, "structural"))
        write(root, {skill_at(OLD): read(root, skill_at(OLD)) + "There is a new way too.\n"})
        assert step(root).written == (1,)
        callers = scan(root).by_id[skill_at(OLD)].dependents
        for caller in callers[:: 1 if kind == "remove" else 2]:
            write(root, {caller: read(root, caller).replace(f"the `{OLD}` skill", "your head")})
        scans.clear()
        return root

    single, history = begun("single", 12), []
    while not history or history[-1] != read(single, PLAN):
        history.append(read(single, PLAN))
        step(single, checked=["all"])
    counts = []
    for dependents in (24, 12):
        step(whole := begun(str(dependents), dependents), all=True, checked=["all"])
        counts.append(len(scans))
    assert counts[0] == counts[1] and read(whole, PLAN) == history.pop()
    while history:
        undo("p", stack=whole)
        assert read(whole, PLAN) == history.pop()


def test_all_keeps_the_sessions_before_it_was_cancelled(tmp_path, monkeypatch):
    def cancel(done, total):
        if done == 3:
            raise CancelledError

    monkeypatch.setattr("trimtab.api.plans.batch_writes._PARTS", 1)
    saved(write(tmp_path, hub(9)))
    with pytest.raises(CancelledError):
        step(tmp_path, all=True, progress=cancel)
    assert status("p", stack=tmp_path).next_session == 4


def test_all_takes_in_what_is_edited_meanwhile(tmp_path):
    def edit(done, total):
        if done == 2 and not (tmp_path / agent_at("late")).exists():
            append(tmp_path, agent_at("user-7"), using(OLD))
            write(tmp_path, {agent_at("late"): asset("late", using(OLD))})

    saved(write(tmp_path, hub(8)))
    assert step(tmp_path, all=True, progress=edit).next_session is None
    assert read(tmp_path, agent_at("user-7")).count(NEW) == 2
    assert NEW in read(tmp_path, agent_at("late"))
