"""Folders as release 1.0.0 stored them. Never edit them: every later release must open them.

`format_1/` is the example after some work. `format_1_every_field/` uses each field that the first does not,
and has a plan of each kind with its journals.
"""

import base64
import gzip
import json
import tomllib
from importlib import import_module
from pkgutil import iter_modules

import pytest

import trimtab
from tests.saved_folders import SAMPLES, copy_saved
from trimtab import storage
from trimtab.app_model.open_path import open_path
from trimtab.ranking.board_edits import with_score
from trimtab.storage.kinds import Kind
from trimtab.storage.store import Store

MODULES = [import_module(f"trimtab.storage.{module.name}") for module in iter_modules(storage.__path__)]
KINDS = {kind.folder: kind for module in MODULES for kind in vars(module).values() if type(kind) is Kind}
STORED = sorted(
    (path.parts[-3], path.name)
    for path in SAMPLES.glob("format_1*/dot-trimtab/*")
    if path.is_dir() and path.name != "journal"
)


@pytest.fixture
def folder(tmp_path):
    return copy_saved("format_1", tmp_path)


@pytest.fixture
def every_field(tmp_path):
    return copy_saved("format_1_every_field", tmp_path)


def values(data):
    return {key: value for key, value in tomllib.loads(data.decode()).items() if key != "format"}


def holds(whole, part):
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(holds(whole.get(key), value) for key, value in part.items())
    if isinstance(part, list):
        return isinstance(whole, list) and len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def stack_files(folder):
    files = (path for path in (folder / ".claude").rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize(("sample", "name"), STORED)
def test_each_document_opens_whole(tmp_path, rules, sample, name):
    kind, store = KINDS[name], Store(copy_saved(sample, tmp_path), rules)
    records, damaged = store.load_all(kind)
    assert records and not damaged
    for document, record in records.items():
        assert holds(values(kind.encode(record)), values(store.read(kind.path(document)))), document


def test_the_samples_have_every_kind_of_document():
    assert {name for _, name in STORED} == set(KINDS) - {""}


@pytest.mark.parametrize("sample", ["format_1", "format_1_every_field"])
def test_a_board_that_is_edited_and_put_back_is_saved_byte_for_byte(tmp_path, sample):
    file = copy_saved(sample, tmp_path) / ".trimtab/boards/main.toml"
    released, opened = file.read_bytes(), open_path(tmp_path)
    board = opened.state.board
    opened.edit("score", *opened.state.put_board(with_score(board, 0, board.criteria[0].name, 1)))
    opened.sync()
    assert file.read_bytes() != released
    opened.undo()
    opened.sync()
    assert file.read_bytes() == released


@pytest.mark.parametrize("name", ["margin", "observed", "order", "trials", "counted"])
def test_each_study_runs(every_field, name):
    file = every_field / f".trimtab/studies/{name}.toml"
    result = trimtab.assess(file)
    assert result.subject == values(file.read_bytes())["subject"] and result.scenario_results


@pytest.mark.parametrize(
    ("plan", "applied"),
    [("rename", 2), ("replace", 1), ("split", 1), ("remove", 1), ("change", 1), ("failed", 1)],
)
def test_each_applied_session_is_undone_from_its_journal(every_field, plan, applied):
    expected = stack_files(every_field)
    for session in range(applied, 0, -1):
        journal = every_field / f".trimtab/journal/{plan}.{session:06}.json.gz"
        for rewrite in json.loads(gzip.decompress(journal.read_bytes()))["rewrites"]:
            if rewrite["path"].startswith(".claude/"):
                expected[rewrite["path"]] = rewrite["before"] and base64.b64decode(rewrite["before"]["data"])
        undone = trimtab.undo(plan, stack=every_field)
        assert (undone.blocked, undone.written, undone.next_session) == (None, (session,), session)
        assert stack_files(every_field) == {path: data for path, data in expected.items() if data}


@pytest.mark.parametrize(
    ("plan", "old", "by_hand", "new"),
    [
        ("rename", "lint-code", False, "`check-style`"),
        ("replace", "old-search", False, "`new-search`"),
        ("split", "ship-it", True, "`build-it`"),
        ("remove", "fax-report", True, "usual"),
    ],
)
def test_each_half_applied_plan_goes_on_to_its_end(every_field, plan, old, by_hand, new):
    users = sorted(every_field.glob(f".claude/agents/{old.partition('-')[2]}-user-*.md"))
    assert len(users) == 5 and trimtab.status(plan, stack=every_field).next_session > 1
    for user in users if by_hand else ():
        user.write_text(user.read_text().replace(f"`{old}`", new))
    outcome = trimtab.apply(plan, write=True, all=True, stack=every_field)
    assert (outcome.blocked, outcome.next_session) == (None, None)
    assert not (every_field / ".claude/skills" / old).exists()
    assert all(f"Use the {new} skill." in user.read_text() for user in users)


def test_the_work_goes_on_where_it_was_left(folder):
    assert trimtab.perturb_files(folder).baseline_ranking[:2] == ["split-map", "routing-evals"]
    assert open_path(folder / "ideas.csv").state.board.gaps[0].scores["value"] == 5
    assert trimtab.status("rename-verify", stack=folder).approved_by == "Chen"
    trimtab.undo("rename-verify", stack=folder)
    assert not (folder / ".claude/skills/evidence-check").exists()
    assert trimtab.apply("rename-verify", write=True, all=True, stack=folder).blocked is None
    assert not (folder / ".claude/skills/verify").exists()
