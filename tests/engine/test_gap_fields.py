"""The table of a gap's fields agrees with the record and the rules."""

import msgspec
import pytest

from trimtab.api.export import export_board
from trimtab.api.inputs.tables import read_table
from trimtab.gap_fields import COLUMN_FIELDS, GAP_FIELDS
from trimtab.ranking.board import Board, Criterion, Gap, IntendedChange
from trimtab.tables.formats.registry import WRITTEN_FORMATS

VALUES = {
    "text": "Some words",
    "flag": True,
    "list": ("one", "two"),
    "records": (IntendedChange("remove", "one"),),
}
FULL = Gap(**{field.name: VALUES[field.kind] for field in GAP_FIELDS}, scores={"a": 1, "b": 2})


def test_each_field_has_a_row_and_each_column_has_headings(rules):
    stored = {field.name for field in msgspec.structs.fields(Gap)}
    assert {field.name for field in GAP_FIELDS} == stored - {"scores", "rationales", "sizes", "ranges"}
    assert set(COLUMN_FIELDS) == set(rules.tables.headings.fields)


@pytest.mark.parametrize("form", WRITTEN_FORMATS.values(), ids=WRITTEN_FORMATS)
def test_every_field_reads_back_from_every_written_format(tmp_path, rules, form):
    board = Board((Criterion("a", 0.5), Criterion("b", 0.5)), (FULL, Gap("y", "Y", scores={"a": 2, "b": 1})))
    path = tmp_path / f"board{form.suffixes[0]}"
    assert export_board(board, path, rules).format == form.name
    assert read_table(path, rules=rules).board.gaps == board.gaps


@pytest.mark.parametrize(
    "field", [f for f in GAP_FIELDS if f.kind != "records"], ids=lambda field: field.name
)
def test_what_a_form_shows_is_saved_unchanged(field):
    for gap in (FULL, Gap("")):
        assert field.value(field.text(gap)) == getattr(gap, field.name)
