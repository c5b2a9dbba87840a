"""A session is whole or absent, and undo restores every byte."""

import errno
import os
import signal
from pathlib import Path

import pytest

from tests.engine.change.stacks import (
    NEW,
    OLD,
    agent_at,
    append,
    hub,
    picture,
    read,
    saved,
    skill_at,
    step,
    write,
)
from trimtab.api.approve import approve
from trimtab.api.plan import Proposal
from trimtab.api.status import status
from trimtab.api.undo import undo
from trimtab.change.edits import Content, Edit
from trimtab.errors import StorageError
from trimtab.storage.journal import kept_journals
from trimtab.storage.stack_writer import rewrites_for

PLAN = ".trimtab/plans/p.toml"


def whole(root):
    return picture(root), read(root, PLAN)


def test_undo_walks_back_through_every_session(tmp_path):
    saved(write(tmp_path, hub(4) | {f".claude/skills/{OLD}/own/key": b"\0"}))
    (tmp_path / f".claude/skills/{OLD}/own").chmod(0o700)
    history = []
    for _ in range(4):
        history.append(whole(tmp_path))
        step(tmp_path)
    while history:
        assert undo("p", stack=tmp_path).written == (len(history),)
        assert whole(tmp_path) == history.pop()
    assert "nothing to undo" in undo("p", stack=tmp_path).blocked


@pytest.mark.parametrize("path", [agent_at("user-1"), skill_at(NEW), skill_at(OLD)])
def test_undo_refuses_when_a_file_has_changed_since(tmp_path, path):
    saved(write(tmp_path, hub(2)))
    step(tmp_path)
    before = whole(write(tmp_path, {path: "Someone's work."}))
    assert path in undo("p", stack=tmp_path).blocked
    assert whole(tmp_path) == before


def test_undo_keeps_a_later_approval(tmp_path):
    saved(write(tmp_path, hub(4)))
    step(tmp_path)
    approve("p", by="Bo", stack=tmp_path)
    assert undo("p", stack=tmp_path).approved_by == "Bo"


def at_change(number, monkeypatch, event):
    """Let something happen just before the disk's next-but-`number` rename or deletion."""
    left = iter(range(number, -1000, -1))
    for name in ("replace", "unlink"):
        real = getattr(Path, name)
        monkeypatch.setattr(Path, name, lambda *a, real=real, **k: real(*a, **k) if next(left) else event())


def killed_at(number, work):
    """Whether a child was killed before its work was done."""
    if (child := os.fork()) == 0:
        try:
            at_change(number, pytest.MonkeyPatch(), lambda: os.kill(os.getpid(), signal.SIGKILL))
            work()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("undoing", [False, True])
def test_a_kill_at_any_moment_leaves_all_or_nothing(tmp_path, undoing):
    saved(write(tmp_path, hub(2)))
    unmade = whole(tmp_path)
    step(tmp_path)
    made = whole(tmp_path)
    if not undoing:
        undo("p", stack=tmp_path)
    work = (lambda: undo("p", stack=tmp_path)) if undoing else (lambda: step(tmp_path))
    number = halfway = 0
    while killed_at(number, work):
        halfway += whole(tmp_path) not in (made, unmade)
        status("p", stack=tmp_path)
        if whole(tmp_path) != (made if undoing else unmade):
            break  # It was killed after its last write.
        number += 1
    assert halfway > 3
    assert whole(tmp_path) == (unmade if undoing else made)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_what_was_edited_after_a_kill_is_left_alone(tmp_path):
    saved(write(tmp_path, hub(2)))
    assert killed_at(9, lambda: step(tmp_path))
    append(tmp_path, agent_at("user-0"), "Mine.\n")
    assert agent_at("user-0") in status("p", stack=tmp_path).notes[0]
    assert read(tmp_path, agent_at("user-0")).endswith("Mine.\n")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_request_to_end_waits_for_the_last_file(tmp_path):
    def asked_to_end():
        real = Path.replace

        def replace(draft, target):
            if Path(target).name == "user-0.md":
                signal.raise_signal(signal.SIGTERM)
            return real(draft, target)

        Path.replace = replace
        step(tmp_path)

    saved(write(tmp_path, hub(2)))
    assert killed_at(-1, asked_to_end)
    assert NEW in read(tmp_path, agent_at("user-1")) and not (tmp_path / skill_at(OLD)).exists()


def test_a_full_disk_takes_the_session_back(tmp_path, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    saved(write(tmp_path, hub(2)))
    before = whole(tmp_path)
    at_change(9, monkeypatch, full)
    with pytest.raises(StorageError, match="disk is full"):
        step(tmp_path)
    assert whole(tmp_path) == before


@pytest.mark.parametrize("path", ["../x.md", "out/x.md", ".git/config", "a/../../x.md"])
def test_nothing_is_written_outside_the_stack(tmp_path, path):
    (root := tmp_path / "stack").mkdir()
    (root / "out").symlink_to(tmp_path)
    with pytest.raises(StorageError, match="side the"):
        rewrites_for(root, [Edit(path, None, Content(b"x"))])


def test_a_file_that_changed_after_it_was_read_is_not_overwritten(tmp_path):
    with pytest.raises(StorageError, match="has changed since"):
        rewrites_for(write(tmp_path, {"a.md": "theirs"}), [Edit("a.md", Content(b"old"), Content(b"mine"))])


def test_a_journal_is_deleted_once_it_is_older_than_the_rules_allow(tmp_path, rules_with):
    saved(write(tmp_path, hub(4)))
    step(tmp_path)
    (first,) = kept_journals(tmp_path, "p")
    os.utime(first, (ten_days_ago := first.stat().st_mtime - 10 * 24 * 3600, ten_days_ago))
    step(tmp_path)
    assert first.exists()
    step(tmp_path, rules=rules_with("plans.undo_days = 9"))
    assert [undo("p", stack=tmp_path).written for _ in range(2)] == [(3,), (2,)]
    assert "Session 1 has no journal here" in undo("p", stack=tmp_path).blocked


def test_undo_says_that_a_persons_edit_stays(tmp_path):
    saved(write(tmp_path, hub(1)), Proposal("change", OLD, "additive"))
    append(tmp_path, skill_at(OLD), "More.")
    step(tmp_path)
    assert skill_at(OLD) in undo("p", stack=tmp_path).notes[0]
    assert read(tmp_path, skill_at(OLD)).endswith("More.")
