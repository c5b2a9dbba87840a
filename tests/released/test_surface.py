"""A program written against release 1.0.0 keeps working.

`1.0.0/` is what `names` and `results` gave when run on that release. Never edit it. Adding to the product
needs no change here. If a corrected result empties a list, add a run to `results` that fills it again.
"""

from pathlib import Path

import pytest

from tests.released import names
from tests.released.results import fields_and_attributes


def released(part):
    """Each line is an owner, a colon and its words. An indented line goes on from the one above."""
    text = (Path(__file__).with_name("1.0.0") / f"{part}.txt").read_text(encoding="utf-8")
    lines = (line.partition(": ") for line in text.replace("\n  ", " ").splitlines())
    pairs = {(owner, word) for owner, _, words in lines for word in words.split()}
    assert pairs
    return pairs


@pytest.mark.parametrize("part", ["library", "commands", "rules", "app"])
def test_every_released_name_is_still_there(part):
    assert sorted(released(part) - set(getattr(names, part)())) == []


def test_no_released_function_or_command_asks_for_more():
    old = {word for owner, word in released("library") | released("commands") if owner == "trimtab"}
    assert [pair for pair in set(names.required()) - released("required") if pair[0] in old] == []


def test_results_keep_their_json_fields_and_attributes(tmp_path):
    fields, attributes = fields_and_attributes(tmp_path)
    assert sorted(released("json") - set(fields)) == []
    assert sorted(released("attributes") - set(attributes)) == []
