import errno
import os
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.engine.stack.builders import skill, write
from tests.engine.stack.test_cache import some_file
from trimtab.api.inputs import corrections
from trimtab.api.scan import scan, scan_folder
from trimtab.rules import load_rules
from trimtab.stack import last_scan
from trimtab.stack.cache import ScanCache
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import FolderTree
from trimtab.storage.scan_cache import cache_file

pytestmark = pytest.mark.skipif(os.name == "nt", reason="files have no stamps there")
CALLER, SECOND = ".claude/skills/caller/SKILL.md", 10**9
FILES = (
    skill("repo-map")
    | skill("caller", "Use repo-map.\n\n```sh\n./run.sh\n```")
    | skill("other")
    | {".gitignore": "drafts/\n", "drafts/a.md": "", "README.md": "", "data.bin": b"\0" * 99}
)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It is long after every write, and each write has a time of its own, however coarse the real clock."""
    monkeypatch.setattr(last_scan, "time_ns", lambda: time.time_ns() + 3600 * SECOND)


def changed(root, files):
    """Write the files, until the file system shows another time of change for each."""
    for path, text in files.items():
        before = (root / path).exists() and (root / path).stat()
        write(root, {path: text})
        while before and (root / path).stat().st_ctime_ns == before.st_ctime_ns:
            write(root, {path: text})


@pytest.fixture
def root(tmp_path):
    scan(write(tmp_path, FILES))
    return tmp_path


def uncached(root):
    tree = FolderTree(root)
    return scan_tree(tree, load_rules(root), corrections=corrections.corrections_in(tree))


class Listed:
    """A folder's entry whose `stat` is watched."""

    def __init__(self, entry, stat):
        self._entry, self.stat = entry, lambda **options: stat(entry.path, **options)

    def __getattr__(self, name):
        return getattr(self._entry, name)


def with_stat(monkeypatch, stat):
    real = os.scandir
    monkeypatch.setattr(FolderTree, "_items", lambda tree, folder: _listed(real, tree.root / folder, stat))
    monkeypatch.setattr(os, "lstat", lambda path, **options: stat(path, follow_symlinks=False, **options))
    monkeypatch.setattr(os, "stat", stat)


def _listed(scandir, folder, stat):
    return [Listed(entry, stat) for entry in scandir(folder)] if folder.is_dir() else []


def opens_and_stats(monkeypatch, root):
    """How often a scan opens each file of the stack, and how often it asks for its status."""
    opens, stats = Counter(), Counter()

    def counted(function, counts):
        return lambda path, *args, **options: counts.update([str(path)]) or function(path, *args, **options)

    with monkeypatch.context() as patch:
        with_stat(patch, counted(os.stat, stats))
        patch.setattr(os, "open", counted(os.open, opens))
        stack = scan(root)
    assert stack == uncached(root)
    return [{path: n for path in FILES if (n := found[str(root / path)])} for found in (opens, stats)]


def test_a_rescan_reads_only_the_edited_file_and_costs_a_stat_for_each_other(root, monkeypatch):
    once = dict.fromkeys(FILES.keys() - {"drafts/a.md"}, 1)
    assert opens_and_stats(monkeypatch, root) == [{}, once]
    for path in (CALLER, "README.md"):
        changed(root, {path: f"{FILES[path]}\nUse the `other` skill."})
        assert opens_and_stats(monkeypatch, root) == [{path: 1}, once | {path: 2}]
    assert opens_and_stats(monkeypatch, root) == [{}, once]


def test_another_process_takes_over_the_result_without_loading_the_scanner(root):
    code = "import sys, trimtab.stack.last_scan as s; s.time_ns = lambda: 2**63; import trimtab;"
    code += "print(len(trimtab.scan(sys.argv[1]).references), 'trimtab.stack.scanner' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, root], text=True).split() == ["1", "False"]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(root):
    before = (root / CALLER).stat()
    changed(root, {CALLER: FILES[CALLER].replace("repo-map", "repo-mop")})
    os.utime(root / CALLER, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert scan(root).references == ()


@pytest.mark.parametrize(("written", "later"), [(7 * SECOND + 1, SECOND // 64), (8 * SECOND, 2 * SECOND)])
def test_a_second_edit_within_one_tick_of_the_clock_is_seen(tmp_path, monkeypatch, written, later):
    real, times = os.stat, {"st_mtime_ns": written, "st_ctime_ns": written}
    with_stat(monkeypatch, lambda *args, **options: os.stat_result(real(*args, **options), times))
    monkeypatch.setattr(last_scan, "time_ns", lambda: written + later)
    assert len(scan(write(tmp_path, FILES)).references) == 1
    write(tmp_path, {CALLER: FILES[CALLER].replace("repo-map", "repo-mop")})
    monkeypatch.setattr(last_scan, "time_ns", lambda: written + 60 * SECOND)
    assert scan(tmp_path).references == ()


@pytest.mark.parametrize("before_the_read", [True, False])
def test_a_file_written_during_a_scan_is_read_again(tmp_path, monkeypatch, before_the_read):
    real, edit = FolderTree.read, {CALLER: FILES[CALLER].replace("repo-map", "repo-mop")}

    def read(tree, path, most=None):
        changed(tmp_path, edit if path == CALLER and before_the_read else {})
        data = real(tree, path, most)
        changed(tmp_path, edit if path == CALLER else {})
        return data

    with monkeypatch.context() as patch:
        patch.setattr(FolderTree, "read", read)
        scan(write(tmp_path, FILES))
    assert scan(tmp_path).references == ()


def test_a_folder_that_is_swapped_during_a_scan_and_put_back_is_read_again(tmp_path):
    root = write(tmp_path / "stack", FILES)
    own, spare = root / ".claude", write(tmp_path / "spare", FILES | skill("caller")) / ".claude"

    def swap():
        own.rename(tmp_path / "aside")
        spare.rename(own)
        (tmp_path / "aside").rename(spare)

    swaps = [swap]
    during = scan(root, progress=lambda _, total: total == len(FILES) - 1 and swaps and swaps.pop()())
    swap()
    assert (len(during.references), len(scan(root).references)) == (0, 1)


def test_a_file_that_could_not_be_read_is_tried_again(tmp_path, monkeypatch):
    def read(tree, path, most=None, real=FolderTree.read):
        if path == CALLER:
            raise OSError(errno.EIO, "Input/output error")
        return real(tree, path, most)

    with monkeypatch.context() as patch:
        patch.setattr(FolderTree, "read", read)
        assert scan(write(tmp_path, FILES)).references == ()
    assert len(scan(tmp_path).references) == 1


def relink(root, target):
    (root / ".agents").unlink(missing_ok=True)
    (root / ".agents").symlink_to(target)


def test_each_other_kind_of_change_is_seen(root):
    script = ".claude/skills/caller/run.sh"
    steps = [
        lambda: changed(root, {script: "#!/bin/sh\n"}),
        lambda: (root / script).chmod(0o755),
        lambda: relink(root, ".claude"),
        lambda: relink(root, "nowhere"),
        lambda: changed(root, {".gitignore": "#rafts/\n"}),
        lambda: changed(root, {"data.bin": "Use repo-map."}),
        lambda: corrections.correct(root, corrections.Correction(action="doubt", target=CALLER)),
        lambda: changed(root, {".trimtab/rules.toml": "tiers.T2.from = 1"}),
        lambda: changed(root, {".trimtab/rules.toml": "scan.limits.file_bytes = 60"}),
        lambda: (root / ".claude/skills/other").rename(root / ".claude/skills/moved"),
        lambda: (root / "README.md").unlink(),
        lambda: (root / "node_modules").mkdir(),
    ]
    for step in steps:
        before = scan(root)
        step()
        assert before != scan(root) == scan(root) == uncached(root)


def test_corrections_that_are_not_saved_yet_count_only_for_their_scan(root):
    excluded = [corrections.Correction(action="exclude", target="caller/")]
    assert scan_folder(root, corrections=excluded).references == ()
    assert len(scan(root).references) == 1


def test_other_code_reads_everything_again(root, monkeypatch):
    monkeypatch.setattr("trimtab.stack.cache_format._source", lambda: "edited")
    assert {CALLER, "README.md"} <= opens_and_stats(monkeypatch, root)[0].keys()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8_are_no_obstacle(root):
    odd = Path(os.fsdecode(b"caf\xe9"))
    write(root / odd, {".gitignore": "a"})
    relink(root, odd / ".gitignore")
    assert scan(root) == scan(root) == uncached(root)


def test_damage_to_the_work_on_single_files_gives_a_note_when_it_is_needed(root):
    cache_file(root, ScanCache).write_bytes(b"half")
    changed(root, {"README.md": "More."})
    assert "damaged" in scan(root).notes[-1]
    assert scan(root) == uncached(root)


def test_no_run_of_edits_makes_a_scan_differ_from_one_without_a_cache(tmp_path):
    draw, paths = random.Random(2), set()
    for _ in range(60):
        if len(paths) > draw.randint(4, 14):
            paths.remove(gone := draw.choice(sorted(paths)))
            (tmp_path / gone).unlink()
        else:
            changed(tmp_path, files := some_file(draw))
            paths.update(files)
        assert scan_folder(tmp_path) == scan_folder(tmp_path) == uncached(tmp_path)
