"""Any input gives a result or a refusal, and no row or column goes missing unmentioned."""

import json
import math
import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.tables.builders import ROWS, SAMPLES, SCORES, WEIGHTS, joined, turned
from trimtab.api.inputs.tables import (
    read_pasted,
    read_ranking,
    read_square,
    read_table,
    read_trials,
    table_kind,
)
from trimtab.errors import InputError
from trimtab.ranking.board import Board, Criterion

ROUNDS = 150
CELLS = (
    *(
        "",
        "",
        "",
        "1",
        "2",
        "0",
        "-1",
        "0.5",
        "0,5",
        "1,200",
        "1.200",
        "50%",
        "4/5",
        "1/0",
        "4o",
        "1e308",
        "nan",
    ),
    *(
        "High",
        "L",
        "-",
        "?",
        "★★",
        "a",
        "b",
        "x y",
        "gap",
        "id",
        "title",
        "#",
        "weight",
        "Total",
        "Rank",
        "Score",
    ),
    *(
        "Criterion",
        "Reach",
        "Effort",
        "ICE",
        "Ease",
        "Job Size",
        "CoD",
        "yi",
        "vi",
        "se",
        "cost",
        "scale",
        "1-5",
    ),
    *(
        "direction",
        "a (50%)",
        "b ×2",
        "a weighted",
        "a why",
        "status",
        "description",
        '"',
        "|",
        "()",
        "²",
        "٣",
    ),
)
TABLES = (
    ROWS,
    turned(ROWS),
    [["", "a", "b"], ["a", "1", "3"], ["b", "1/3", "1"]],
    [["study", "yi", "vi"], ["a", "1", "3"], ["b", "2", "1"]],
    [["gap", "Reach", "Impact", "Confidence", "Effort", "RICE"], ["a", *"91122"], ["b", *"42124"]],
)
OPTIONS = (
    *({}, {}, {}, {"criteria_in": "rows"}, {"normalize": True}, {"cost": ("a",)}, {"per": "impact"}),
    *(
        {"ignore": ("gap",)},
        {"ignore": ("a", "b")},
        {"keep": ("Total",)},
        {"keep": ("gap",)},
        {"header_line": 2},
    ),
    *({"name_column": "a"}, {"method": "product"}, {"weights": {"a": 1}}, {"decimal": "comma"}),
)
BOARD = Board((Criterion("a", 0.5), Criterion("b", 0.5)))
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(CELLS),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from(["weights", "criteria", "scores", *CELLS[20:40]]), inner, max_size=4
        )
    ),
)


def read_every_way(read, content, name="t.txt", **options):
    for using in (read_square, read_trials, read_ranking, table_kind):
        with suppress(InputError):
            read(content, name, using=using, **options)
    with suppress(InputError):
        board = read(content, name, using=read_table, strict=False, **options).board
        assert all(math.isfinite(score) for gap in board.gaps for score in gap.scores.values())
        assert len({gap.id for gap in board.gaps}) == len(board.gaps)
        assert all(set(gap.scores) <= set(board.columns) and gap.id for gap in board.gaps)


def mangled(rng):
    rows = [list(row) for row in rng.choice(TABLES)]
    for _ in range(rng.choice((1, 2, 4, 12))):
        row, move = rng.choice(rows), rng.random()
        if move < 0.6 and row:
            row[rng.randrange(len(row))] = rng.choice(CELLS)
        elif move < 0.75:
            rows.insert(rng.randint(0, len(rows)), rng.choices(CELLS, k=rng.randint(0, 6)))
        elif move < 0.9:
            at = rng.randint(0, 5)
            for cells in rows:
                cells.insert(at, rng.choice(CELLS))
        else:
            del row[rng.randint(0, len(row)) :]
    return rows


def test_mangled_tables(read, rules):
    rng = random.Random(1)
    for _ in range(ROUNDS):
        text = joined(mangled(rng), rng.choice([",", ";", "\t", " | "]))
        read_every_way(read, text, **rng.choice(OPTIONS))
        with suppress(InputError):
            read_pasted(text, BOARD, rules)


@pytest.mark.parametrize("name", ["same-second-sheet.xlsx", "same-in-a-document.md", "same-records.json"])
def test_damaged_bytes(read, name):
    rng = random.Random(2)
    for _ in range(ROUNDS // 10):
        data = bytearray((SAMPLES / name).read_bytes())
        for _ in range(3):
            at = rng.randrange(len(data))
            data[at : at + rng.randint(0, 3)] = rng.randbytes(rng.randint(0, 2))
        read_every_way(read, bytes(data), name)


@given(JSON.map(json.dumps) | st.text() | st.binary())
def test_any_content(read, content):
    read_every_way(read, content)


def test_every_row_and_column_is_read_or_mentioned(read):
    rng, checked = random.Random(3), 0
    for _ in range(ROUNDS):
        rows = [list(row) for row in ROWS]
        at = rng.randint(0, 5)
        for row, cell in zip(rows, ["Marker", *rng.choices(CELLS[:-5], k=6)], strict=True):
            row.insert(at, cell)
        extra = [*([""] if at == 0 else []), "Beacon", *rng.choices(CELLS[:-5], k=rng.randint(0, 4))]
        rows.insert(rng.randint(1, 7), extra)
        with suppress(InputError):
            reading = read(joined(rows, "\t"), strict=False)
            told = " ".join([*reading.notes, *(gap.id for gap in reading.board.gaps)])
            assert [name for name in ("Marker", "Beacon", *WEIGHTS, *SCORES) if name not in told] == []
            checked += 1
    assert checked > ROUNDS / 4
