import os
import subprocess

import pytest

from tests.engine.stack.builders import commit, named, scanned, skill, write
from trimtab.errors import CancelledError, InputError
from trimtab.stack.git import Repository
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import EditedTree, FolderTree, MemoryTree

FILES = skill("repo-map") | skill("a", "Use repo-map.") | {"CLAUDE.md": "Run /a.", "é b.md": "`repo-map`"}
LINKS = {"AGENTS.md": "CLAUDE.md"}


def test_a_folder_a_revision_and_memory_give_the_same_scan(tmp_path, rules):
    stack = write(tmp_path / "repo" / "sub", FILES)
    (stack / "AGENTS.md").symlink_to("CLAUDE.md")
    commit(write(tmp_path / "repo", skill("outside")))
    (tmp_path / "alias").symlink_to(stack)
    expected = scanned(FILES, LINKS)
    assert len(expected.references) == 2
    with Repository(stack) as repository:
        trees = [
            repository.tree("HEAD"),
            *map(FolderTree, (stack, tmp_path / "alias", stack / ".claude" / "..")),
        ]
        assert [scan_tree(tree, rules) for tree in trees] == [expected] * 4


def test_pending_edits_scan_like_the_edited_files(rules):
    edits = {".claude/skills/repo-map/SKILL.md": None, "CLAUDE.md": b"Run /b.", "new/b/SKILL.md": b"B"}
    edited = {path: data for path, data in (FILES | edits).items() if data is not None}
    tree = EditedTree(MemoryTree(FILES), edits)
    assert scan_tree(tree, rules) == scanned(edited)
    assert set(tree.children(".claude/skills")) == {"a"}


def test_an_absolute_link_counts_only_inside_the_root(tmp_path, rules):
    root = write(tmp_path / "root", {"shared/scout.md": ""})
    (root / ".claude").mkdir()
    (root / ".claude" / "agents").symlink_to(root / "shared")
    (root / ".claude" / "skills").symlink_to(write(tmp_path / "other", skill("far", at=".")))
    assert [asset.id for asset in scan_tree(FolderTree(root), rules).assets] == ["shared/scout.md"]


def test_a_bad_revision_or_no_repository_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="not a git repository"):
        Repository(write(tmp_path, FILES)).tree("HEAD")
    commit(tmp_path)
    with pytest.raises(InputError, match="there is no revision --all"):
        Repository(tmp_path).tree("--all")


def test_git_runs_no_program_of_the_repositorys_configuration(tmp_path):
    commit(write(tmp_path, FILES))
    subprocess.run(["git", "-C", tmp_path, "config", "core.fsmonitor", "touch ran; false"], check=True)
    assert b"CLAUDE.md" in Repository(tmp_path).run("ls-files")
    assert not (tmp_path / "ran").exists()


def test_files_that_cannot_be_read_give_notes_and_keep_their_asset(tmp_path, rules_with, monkeypatch):
    odd = {"s/huge/SKILL.md": "x" * 2000, "s/binary/SKILL.md": b"\0\1", "s/locked/SKILL.md": ""}
    os.mkfifo(write(tmp_path, FILES | odd) / "pipe.md")
    (tmp_path / os.fsdecode(b"bad\xff.md")).touch()
    opening = os.open

    def refusing(path, *rest):
        if "locked/" in str(path):
            raise PermissionError(13, "Permission denied")
        return opening(path, *rest)

    monkeypatch.setattr(os, "open", refusing)
    stack = scan_tree(FolderTree(tmp_path), rules_with("scan.limits.file_bytes = 1000"))
    assert {skip.path: skip.reason for skip in stack.skipped} == {
        "bad\ufffd.md": "its name is not UTF-8",
        "pipe.md": "not a regular file",
        "s/binary/SKILL.md": "binary",
        "s/huge/SKILL.md": "larger than 1,000 bytes",
        "s/locked/SKILL.md": "unreadable (Permission denied)",
    }
    assert all(skip.path in " ".join(stack.notes) for skip in stack.skipped)
    assert (len(stack.assets), len(named(stack, "repo-map").dependents)) == (6, 1)


def test_progress_counts_the_files_and_can_cancel():
    seen = []
    scanned(FILES, progress=lambda *counts: seen.append(counts))
    assert seen[-1] == (4, 4)
    assert [done for done, _ in seen] == sorted(done for done, _ in seen)

    def cancel(done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        scanned(FILES, progress=cancel)
