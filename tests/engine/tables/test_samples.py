"""Small made-up files in the shapes that people save."""

import io
import subprocess
import sys

import pytest

from tests.engine.tables.builders import PLAIN, SAMPLES, assert_worked_example, ranked
from trimtab.api.inputs.tables import read_table, table_kind


def sample(read, name, **options):
    return read((SAMPLES / name).read_bytes(), name, **options)


@pytest.mark.parametrize("name", ["plain.csv", *sorted(path.name for path in SAMPLES.glob("same-*"))])
def test_each_shape_gives_the_worked_example(read, name):
    reading = sample(read, name)
    assert_worked_example(reading.board)
    assert not reading.choices.doubtful
    assert any("does not follow" in note for note in reading.notes) == (name == "same-wrong-total.csv")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("same-wrong-total.csv", ["gap_002 totals 3.4, not 3.9"]),
        ("same-european-excel.csv", ["cp1252", "line 1 above the headings (Priorités été)", "decimal marks"]),
        ("same-in-a-document.md", ["table 2 of 2", "Total (a total)", "from the headings"]),
        ("same-second-sheet.xlsx", ["Scores", "Read me"]),
        ("same-transposed.csv", ["criteria as rows", "Category", "Weighted score", "percentages"]),
        ("same-weights-last-row.tsv", ["# (numbering)", "Rank"]),
        ("same-weights-in-header.csv", ["Notes"]),
        (
            "words.md",
            ["equal", "Effort holds levels", "--benefit Effort", "Low is 1, Medium is 2 and High is 3"],
        ),
        ("mixed-units.csv", ["tenfold", "--scale minmax", "--cost"]),
    ],
)
def test_what_was_decided_is_in_the_notes(read, name, said):
    notes = " ".join(sample(read, name).notes)
    assert [words for words in said if words not in notes] == []


def test_records_keep_their_title_and_status(read):
    gaps = sample(read, "same-records.json").board.gaps
    assert gaps[1].title == "Split the review skill"
    assert [gap.id for gap in gaps if gap.incomplete] == ["gap_005"]


def test_a_remark_in_a_cell_is_its_rationale(read):
    assert sample(read, "same-in-a-document.md").board.gaps[0].rationales == {"feasibility": "about a week"}


def test_effort_in_words_is_a_cost_with_or_without_the_flag(read, rules):
    assert sample(read, "words.md").board == sample(read, "words.md", cost=("effort",)).board
    order = [gap for gap, _ in ranked(sample(read, "words.md", cost=("effort",)).board, rules)]
    assert order == ["Cache lookups", "New icons", "Rewrite the parser"]


def test_rice_and_wsjf_show_their_customary_totals(read, rules):
    rice, wsjf = sample(read, "rice.md"), sample(read, "wsjf.csv")
    assert ranked(rice.board, rules) == [("Bulk export", 450), ("Dark theme", 250), ("Saved filters", 240)]
    assert ranked(wsjf.board, rules) == [("Single sign-on", 5), ("Search", 4), ("Audit log", 3)]
    assert not any("like a cost" in note for note in rice.notes + wsjf.notes)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("bad-weights-sum.csv", ["line 2", "0.9", "--normalize"]),
        ("bad-missing-score.csv", ["line 5", "gap_003 has no feasibility"]),
        ("bad-typo.csv", ["line 6", "4o", "gap_004", "novelty"]),
        ("bad-duplicate-id.csv", ["gap_002 is on lines 4 and 7"]),
    ],
)
def test_a_fault_is_refused_with_its_place(refusal, name, said):
    message = sample(refusal, name)
    assert [words for words in [name, *said] if words not in message] == []


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("bad-missing-score.csv", ("gap_003", "feasibility", "", 5)),
        ("bad-typo.csv", ("gap_004", "novelty", "4o", 6)),
        ("bad-weights-sum.csv", ("", "", "", 2)),
    ],
)
def test_the_app_gets_the_board_with_that_cell_marked(read, name, marked):
    reading = sample(read, name, strict=False)
    assert [(p.gap, p.criterion, p.text, p.line) for p in reading.problems] == [marked]
    assert sum(len(gap.scores) for gap in reading.board.gaps) == 20 - bool(marked[0])


def test_standard_input_can_be_asked_its_kind_and_then_read(monkeypatch, rules):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PLAIN.encode("utf-16"))))
    assert table_kind("-", rules=rules) == "board"
    assert_worked_example(read_table("-", rules=rules).board)


def test_a_csv_file_loads_no_heavy_library():
    code = (
        "import sys; from trimtab.api.inputs.tables import read_table; read_table(sys.argv[1]);"
        "print(*{'numpy', 'scipy', 'python_calamine'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, SAMPLES / "same-wrong-total.csv"], capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"")
