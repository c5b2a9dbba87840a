"""The example tells one story, which the docs and the snapshots rely on."""

import pytest

from trimtab.api.inputs.demo import copy_demo
from trimtab.api.scan import scan
from trimtab.errors import InputError


def test_the_stack_has_every_tier_and_kind_and_one_dangling_reference(tmp_path):
    stack = scan(copy_demo(tmp_path))
    named = {asset.name: asset for asset in stack.assets}
    assert {asset.tier for asset in stack.assets} == {"T1", "T2", "T3", "T4"}
    assert len({asset.kind for asset in stack.assets}) == 7
    assert [stack.by_id[dependent].name for dependent in named["verify"].dependents] == [
        "implement",
        "plan",
        "rca",
        "review",
        "test",
    ]
    assert len(named["repo-map"].dependents) == 8
    assert named["rollback"].raised
    assert len(named["rollback"].possible_dependents) == 2
    assert [(reference.name, reference.nearest) for reference in stack.dangling] == [
        ("logs-search", "log-search")
    ]


def test_first_place_is_a_close_call_and_third_is_contested(tmp_path, cli):
    result = cli("perturb", copy_demo(tmp_path), "--json").json
    assert result["leader_changes"] == ["importance_-20%"]
    assert result["shortlist"]["contested"] == ["cite-logs", "ledger-proof"]


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        copy_demo(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
