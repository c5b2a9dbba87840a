"""`format_1/` is a folder as format 1 stores it. Never edit it: every later release must open it."""

import tomllib
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

import trimtab
from trimtab import storage
from trimtab.app_model.open_path import open_path
from trimtab.storage.kinds import Kind
from trimtab.storage.store import Store

SAMPLE = Path(__file__).with_name("format_1")
MODULES = [import_module(f"trimtab.storage.{module.name}") for module in iter_modules(storage.__path__)]
KINDS = {kind.folder: kind for module in MODULES for kind in vars(module).values() if type(kind) is Kind}


@pytest.fixture
def folder(tmp_path):
    for file in filter(Path.is_file, SAMPLE.rglob("*")):
        target = tmp_path / file.relative_to(SAMPLE).as_posix().replace("dot-", ".")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(file.read_bytes())
    return tmp_path


def values(data):
    return {key: value for key, value in tomllib.loads(data.decode()).items() if key != "format"}


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole.get(key), value) for key, value in part.items())
    return whole == part


@pytest.mark.parametrize(
    "name", sorted(path.name for path in (SAMPLE / "dot-trimtab").iterdir() if path.name in KINDS)
)
def test_each_document_opens_whole(folder, rules, name):
    kind, store = KINDS[name], Store(folder, rules)
    records, damaged = store.load_all(kind)
    assert records and not damaged
    for document, record in records.items():
        assert holds(values(kind.encode(record)), values(store.read(kind.path(document)))), document


def test_the_sample_has_every_kind_of_document():
    assert [name for name in KINDS if not (SAMPLE / "dot-trimtab" / name).is_dir()] == []


def test_the_work_goes_on_where_it_was_left(folder):
    assert trimtab.perturb_files(folder).baseline_ranking[:2] == ["split-map", "routing-evals"]
    assert open_path(folder / "ideas.csv").state.board.gaps[0].scores["value"] == 5
    assert trimtab.status("rename-verify", stack=folder).approved_by == "Chen"
    trimtab.undo("rename-verify", stack=folder)
    assert not (folder / ".claude/skills/evidence-check").exists()
    assert trimtab.apply("rename-verify", write=True, all=True, stack=folder).blocked is None
    assert not (folder / ".claude/skills/verify").exists()
