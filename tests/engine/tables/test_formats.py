"""The worked example in each format, encoding and dialect."""

import json

import pytest

from tests.engine.tables.builders import (
    PLAIN,
    ROWS,
    SAMPLES,
    SCORES,
    WEIGHTS,
    assert_worked_example,
    joined,
    open_document,
    workbook,
    zipped,
)
from trimtab.api.inputs.tables import read_table

NAMED = {gap: dict(zip(WEIGHTS, row, strict=True)) for gap, row in SCORES.items()}
RECORDS = [{"id": gap, **scores} for gap, scores in NAMED.items()]
RULE = ["---"] * 5
BARRED = "".join(f"| {' | '.join(row)} |\n" for row in [ROWS[0], RULE, *ROWS[1:]])

TEXTS = {
    "semicolons": joined(ROWS, ";").replace("0.", "0,"),
    "tabs": joined(ROWS, "\t").replace("0.", "0,"),
    "bars": joined(ROWS, "|"),
    "spaces": joined(ROWS, " "),
    "lined up": joined([[cell.ljust(14) for cell in row] for row in ROWS], ""),
    "quoted decimal commas": joined([[f'"{cell.replace(".", ",")}"' for cell in row] for row in ROWS], ", "),
    "declared": "sep=:\n" + joined(ROWS, ":"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "doubled returns": PLAIN.replace("\n", "\r\r\n"),
    "double-spaced": PLAIN.replace("\n", "\n\n"),
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "stray spaces": PLAIN.replace(",", " \u00a0,  "),
    "fenced": f"```csv\n{PLAIN}```\n",
    "full-width": PLAIN.replace("0.4", "０．４").replace("5,5,", "５,5,"),
    "Markdown": BARRED,
    "Markdown without outer bars": joined([ROWS[0], RULE, *ROWS[1:]], " | "),
    "quoted Markdown": "".join(f"> {line}\n" for line in BARRED.splitlines()),
    "styled Markdown": BARRED.replace("gap_001", "[`gap_001`](x.md)").replace("| 4 |", "| ~~2~~ _4_ |"),
    "a commented table": "<!--\n| a | b | c |\n|-|-|-|\n| weight | .5 | .5 |\n|x|1|2|\n|y|1|2|\n-->\n"
    + BARRED,
    "boxes": "┌──┬──┐\n" + BARRED.replace("|", "│").replace("---", "───") + "└──┴──┘\n",
}
DOCUMENTS = {
    "flat records": {"weights": WEIGHTS, "gaps": RECORDS},
    "an envelope": {"version": 2, "data": {"weights": WEIGHTS, "items": RECORDS}},
    "rows": ROWS,
    "records with the weights first": [{"id": "weight", **WEIGHTS}, *RECORDS],
    "lists by name": {"weights": WEIGHTS, "score_matrix": SCORES},
    "parallel lists": {
        "criteria": list(WEIGHTS),
        "weights": list(WEIGHTS.values()),
        "alternatives": list(SCORES),
        "matrix": list(SCORES.values()),
    },
    "criteria as records": {
        "criteria": [{"name": name, "weight": weight * 100} for name, weight in WEIGHTS.items()],
        "options": [{"name": gap, "scores": scores} for gap, scores in NAMED.items()],
    },
    "cells with reasons": {
        "weights": WEIGHTS,
        "scores": {g: {n: {"score": s, "why": "so"} for n, s in row.items()} for g, row in NAMED.items()},
    },
    "a list of cells": {
        "weights": WEIGHTS,
        "gaps": [
            {"id": gap, "scores": [{"criterion": name, "score": s} for name, s in row.items()]}
            for gap, row in NAMED.items()
        ],
    },
    "columns": {"weights": WEIGHTS, "table": {key: [r[key] for r in RECORDS] for key in RECORDS[0]}},
    "keys in another case": {"Weights": {k.upper(): v for k, v in WEIGHTS.items()}, "records": RECORDS},
    "records beside a matrix": {
        "weights": WEIGHTS,
        "records": [{"id": gap, "title": gap.upper()} for gap in SCORES],
        "score_matrix": NAMED,
    },
}


@pytest.mark.parametrize("form", TEXTS)
def test_text_is_recognised_by_its_content(read, form):
    assert_worked_example(read(TEXTS[form], "table.txt").board)


@pytest.mark.parametrize("form", DOCUMENTS)
def test_json(read, form):
    assert_worked_example(read(json.dumps(DOCUMENTS[form]), "table.json").board)


def test_records_are_joined_to_the_matrix_beside_them(read):
    assert read(json.dumps(DOCUMENTS["records beside a matrix"]), "t.json").board.gaps[0].title == "GAP_001"


def test_json_lines(read):
    assert_worked_example(read("\n".join(map(json.dumps, RECORDS)), "t.jsonl", weights=WEIGHTS).board)


def test_json_says_which_criteria_are_costs(read):
    criteria = [{"name": "a", "weight": 0.5, "cost": True}, {"name": "b", "weight": 0.5, "scale": [0, 9]}]
    document = {"criteria": criteria, "gaps": {"x": {"a": 1, "b": 2}, "y": {"a": 2, "b": 1}}}
    board = read(json.dumps(document), "t.json").board
    assert [(c.cost, c.scale) for c in board.criteria] == [(True, None), (False, (0, 9))]


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
)
def test_encodings(read, encoding):
    text = PLAIN.replace("gap_001", "Qualité générale")
    assert read(text.encode(encoding)).board.gaps[0].id == "Qualité générale"


def test_another_code_page_is_a_noted_guess_that_a_flag_settles(read):
    data = PLAIN.replace("gap_001", "Поиск").encode("cp1251")
    assert "--encoding" in read(data).notes[0]
    assert read(data, encoding="cp1251").board.gaps[0].id == "Поиск"


def test_names_that_look_the_same_are_the_same(read):
    assert read(PLAIN.replace("gap_001", "Cafe\u0301\u00a0list")).board.gaps[0].id == "Café list"


def test_lines_are_counted_past_a_cell_with_a_line_break(refusal):
    assert "line 7" in refusal(PLAIN.replace("gap_001", '"two\nlines"').replace("3,4,1", "3,x,1"))


def test_the_real_sheet_wins_over_an_empty_one_a_legend_and_a_hidden_copy(read):
    old = [["1" if cell == "5" else cell for cell in row] for row in ROWS]
    sheets = {"Old": old, "Empty": [], "Legend": [["Score", "Meaning"], [1, "weak"]], "Board": ROWS}
    assert_worked_example(read(workbook(sheets, hidden=["Old"]), "t.xlsx").board)
    assert read(workbook(sheets), "t.xlsx", table="old").board.gaps[1].scores["importance"] == 1


def test_a_stored_number_has_no_thousands_mark(read):
    rows = [["gap", "a", "b"], ["x", 1.234, "0,5"], ["y", 300, 2]]
    assert read(workbook({"S": rows}), "t.xlsx").board.gaps[0].scores == {"a": 1.234, "b": 0.5}


def test_open_document_with_its_million_empty_rows(read):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    empty = '<table:table-cell table:number-columns-repeated="1000"/>'
    rows = [f"<table:table-row>{''.join(map(cell.format, row))}{empty}</table:table-row>" for row in ROWS]
    rows.append(f'<table:table-row table:number-rows-repeated="1048000">{empty}</table:table-row>')
    assert_worked_example(read(open_document("".join(rows)), "t.ods").board)


@pytest.mark.parametrize(
    ("content", "name", "said"),
    [
        ("", "t.csv", "holds no table"),
        (PLAIN.replace("gap_002", '"gap_002'), "t.csv", "line 4: a quote is opened and never closed"),
        (PLAIN + "<<<<<<< HEAD\n", "t.csv", "line 8: it has merge markers"),
        (b"\x89PNG\r\n\x00\x00\x00\r", "t.csv", "not text"),
        ('{"a": [1,\n?]}', "t.json", "line 2"),
        ('{"gaps": {"x": {"a": 1}, "x": {"a": 2}}}', "t.json", "x stands twice"),
        ('[{"id": "x", "a": NaN, "b": 1}, {"id": "y", "a": 1, "b": 1}]', "t.json", "record 1, column a"),
        (zipped({"word/document.xml": "<a/>"}), "t.xlsx", "not a workbook"),
        (workbook({"S": ROWS})[:200], "t.xlsx", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_broken_file_is_refused(refusal, content, name, said):
    assert said in refusal(content, name)


def test_a_flag_that_makes_no_sense_is_refused(refusal):
    assert "no text encoding" in refusal(PLAIN, encoding="klingon")
    assert "not a separator" in refusal(PLAIN, separator="dash")
    assert "no table 7" in refusal(PLAIN, table="7")
    assert "Did you mean novelty?" in refusal(PLAIN, cost=("novelti",))
    assert "not in the table" in refusal(PLAIN, ignore=("zzz",))
    assert "not in the table" in refusal(PLAIN, keep=("zzz",))


def test_a_workbook_of_the_old_binary_format(rules):
    board = read_table(SAMPLES.with_name("old.xls"), rules=rules).board
    assert {criterion.name: criterion.weight for criterion in board.criteria} == {
        "importance": 0.6,
        "feasibility": 0.4,
    }
    assert [(gap.id, *gap.scores.values()) for gap in board.gaps] == [("a", 3, 4), ("b", 5, 1), ("c", 2, 2)]
