"""A first scan shared among processes."""

import os
from pathlib import Path

import pytest

from tests.engine.stack.builders import agent, commit, skill, write
from trimtab.errors import CancelledError
from trimtab.stack import scanner
from trimtab.stack.git import GitTree, Repository
from trimtab.stack.matches.finder import MatchFinder
from trimtab.stack.parallel import processes_for
from trimtab.stack.reader import Reader
from trimtab.stack.trees import FolderTree

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="only Linux forks"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]
FILES = agent("scout") | {"README.md": "Use step-1.", "a.bin": b"\0" * 99}
for number in range(9):
    FILES |= skill(f"step-{number}", f"Use the `step-{number + 1}` skill.", "agent: scout")


@pytest.fixture
def scan(tmp_path, rules, monkeypatch):
    def run(processes, **options):
        monkeypatch.setattr(scanner, "processes_for", lambda files, limits: processes)
        return scanner.scan_tree(FolderTree(write(tmp_path, FILES)), rules, **options)

    return run


def test_helpers_take_work_over_and_change_no_result(scan, monkeypatch):
    alone, searched, real = scan(1), [], MatchFinder.search
    monkeypatch.setattr(MatchFinder, "search", lambda *arguments: searched.append(1) or real(*arguments))
    assert scan(3) == alone
    searched.clear()
    own, read = os.getpid(), os.read
    monkeypatch.setattr(os, "read", lambda fd, n: b"" if n == 1 and os.getpid() == own else read(fd, n))
    assert scan(3) == alone
    assert len(searched) == 1  # it took no share, and so has searched only the first file
    assert (len(alone.references), len(alone.dangling), len(alone.skipped)) == (17, 1, 1)


def test_the_work_of_a_helper_that_fails_is_done_anyway(scan, monkeypatch):
    alone, own, real = scan(1), os.getpid(), Reader._read
    monkeypatch.setattr(Reader, "_read", lambda *arguments: real(*arguments) if os.getpid() == own else 1 / 0)
    assert scan(2) == alone


def test_cancelling_ends_the_helpers(scan, monkeypatch):
    helpers, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: helpers.append(fork()) or helpers[-1])

    def cancel(done, total):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        scan(2, progress=cancel)
    assert helpers
    assert not any(Path(f"/proc/{helper}").exists() for helper in helpers)


@pytest.mark.parametrize(
    ("threads", "files", "rule", "expected"),
    [
        (1, 5000, "", 4),
        (1, 599, "", 1),
        (2, 5000, "", 1),
        (1, 5000, "scan.limits.processes = 20", 8),
        (1, 5000, "scan.limits.files_per_process = 2000", 2),
    ],
)
def test_the_number_of_processes(threads, files, rule, expected, rules_with, monkeypatch):
    limits = rules_with(rule).scan.limits
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8))
    monkeypatch.setattr(Path, "iterdir", lambda _: range(threads))
    assert processes_for(files, limits) == expected


def test_a_revision_is_shared_too(scan, tmp_path, rules):
    alone = scan(1)
    scan(3)  # which leaves three processes in force
    commit(tmp_path)
    with Repository(tmp_path) as repository:
        assert scanner.scan_tree(GitTree(repository, "HEAD"), rules).references == alone.references
