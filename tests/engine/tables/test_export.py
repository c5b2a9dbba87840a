import csv
import io
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.tables.builders import SAMPLES
from trimtab.api.export import WRITTEN_FORMATS, Format, export_board
from trimtab.api.inputs.tables import read_table
from trimtab.ranking.board import Board, Criterion, Gap, IntendedChange

SUFFIXES = pytest.mark.parametrize("suffix", [".csv", ".md"])
NAMES = (
    *(
        "=1+1",
        "+x",
        "-y",
        "@z",
        "'=q",
        "a|b",
        "**c**",
        "_d_",
        "[e](f)",
        "<br>",
        "&amp;",
        "g, h",
        'i"j',
        "k;l",
        "\\",
    ),
    *(
        "weight",
        "Total",
        "Max",
        "id",
        "title",
        "description",
        "Rank",
        "Notes",
        "scale",
        "Criterion",
        "Effort (cost)",
    ),
    *(
        "x (50%)",
        "Reach",
        "High",
        "3",
        "1,200",
        "# one",
        "日本語",
        "two words",
        "status",
        "gap",
        "a ↓",
        "---",
        "?",
    ),
)
FULL = Board(
    (
        Criterion("value", 1 / 3, scale=(0, 10), description="What it is worth"),
        Criterion("sessions", 2 / 3, cost=True, computed="sessions"),
    ),
    (
        Gap(
            "a",
            "First",
            description="Two\nlines",
            domain="Evals",
            source="s",
            evidence="7",
            context="c",
            assets=("skills/x, y/SKILL.md",),
            incomplete=True,
            scores={"value": 1.234, "sessions": -2, "size": 1e-7},
            rationales={"value": "Because"},
            changes=(IntendedChange("rename", "x", successors=("y",)),),
            finding="long:x",
        ),
        Gap("b", closed="Done"),
        Gap("c", "c", scores={"value": 3}),
    ),
    title="Plans -->",
    scaling="minmax",
    per="size",
    renormalize="rescale-all",
    top=2,
)


def back(board, path, rules):
    assert export_board(board, path, rules).notes == ()
    return read_table(path, strict=False, rules=rules).board


@SUFFIXES
@pytest.mark.parametrize("name", ["plain.csv", "rice.md", "wsjf.csv", "words.md", "same-records.json"])
def test_a_table_reads_back_the_same(tmp_path, rules, name, suffix):
    board = read_table(SAMPLES / name, rules=rules).board
    assert back(board, tmp_path / f"out{suffix}", rules) == board


@SUFFIXES
def test_every_field_reads_back(tmp_path, rules, suffix):
    assert back(FULL, tmp_path / f"out{suffix}", rules) == FULL


@SUFFIXES
@given(
    gaps=st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True),
    criteria=st.lists(st.sampled_from(NAMES), min_size=1, max_size=3, unique=True),
    data=st.data(),
)
def test_awkward_names_read_back(tmp_path, rules, suffix, gaps, criteria, data):
    scores = st.dictionaries(st.sampled_from(criteria), st.sampled_from([1, 2.5, -3, 1.125, 1200]))
    board = Board(
        tuple(Criterion(name, 1 / len(criteria)) for name in criteria),
        tuple(Gap(name, name, scores=data.draw(scores)) for name in gaps),
    )
    assert back(board, tmp_path / f"out{suffix}", rules) == board


def test_no_text_is_a_formula_and_no_number_is_text(rules):
    gaps = tuple(Gap(name, name, description=name, scores={"=a": -1, "b": 1}) for name in NAMES[:4])
    text = export_board(Board((Criterion("=a", 0.5), Criterion("b", 0.5)), gaps), None, rules).text
    cells = {cell for row in csv.reader(io.StringIO(text)) for cell in row}
    assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} == {"-1"}
    assert {"'=1+1", "'=a"} <= cells


def test_what_cannot_read_back_is_said(rules):
    board = Board((Criterion("a", 1),), (Gap("x\x1b[2J", "x", scores={"a": 1}),))
    written = export_board(board, None, rules)
    assert "\x1b" not in written.text and "not read back exactly" in written.notes[0]


def test_the_type_of_format_lists_the_formats_that_are_written():
    assert get_args(Format) == tuple(WRITTEN_FORMATS)
