"""Files past the limits, and the rules that steer the reader."""

import struct
import tracemalloc

import pytest

from tests.engine.tables.builders import PLAIN, ROWS, SAMPLES, open_document, workbook, zipped
from trimtab.api.inputs.tables import read_table, read_trials
from trimtab.errors import InputError, RulesError


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("bytes = 100", PLAIN),
        ("line_characters = 20", PLAIN),
        ("rows = 6", PLAIN),
        ("columns = 4", PLAIN),
        ("headings = 4", PLAIN),
        ("cells = 30", PLAIN),
        ("tables = 1", (SAMPLES / "same-in-a-document.md").read_text()),
        ("depth = 2", (SAMPLES / "same-mapping.json").read_text()),
        ("unpacked_bytes = 1000", workbook({"S": ROWS})),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_each_limit_is_a_rule(read, refusal, rules_with, limit, content):
    assert len(read(content, "t.txt").board.gaps) == 5
    message = refusal(content, "t.txt", rules=rules_with(f"tables.limits.{limit}"))
    assert f"tables.limits.{limit.split()[0]}" in message


def test_a_gigabyte_line_is_refused_without_being_read(tmp_path, rules):
    with (path := tmp_path / "line.csv").open("wb") as file:
        file.truncate(10**9)
    tracemalloc.start()
    with pytest.raises(InputError, match="larger than"):
        read_table(path, rules=rules)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


@pytest.mark.parametrize("opening", ["[", '{"a":', '[{"a":'])
def test_deep_json(refusal, opening):
    assert "nested" in refusal(opening * 200_000, "t.json")


def test_an_archive_that_lies_about_its_size(refusal, rules_with):
    data = bytearray(zipped({"xl/worksheets/sheet1.xml": b" " * 5_000_000}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 10)
    rules = rules_with("tables.limits.unpacked_bytes = 2_000_000")
    assert "unpacks to more" in refusal(bytes(data), "t.xlsx", rules=rules)


FAR_ODS = (
    '<table:table-row table:number-rows-repeated="400000"><table:table-cell office:value-type="float"'
    ' office:value="1" table:number-columns-repeated="16000"/></table:table-row>'
)


@pytest.mark.parametrize(
    "content",
    [
        workbook({"S": '<row><c r="A1"><v>1</v></c></row><row><c r="XFD400000"><v>1</v></c></row>'}),
        workbook({"S": "<row>" + '<c t="s"><v>0</v></c>' * 3000 + "</row>"}, shared=["x" * 100_000]),
        open_document(FAR_ODS),
    ],
    ids=["a far cell", "a shared text", "repeated cells"],
)
def test_a_small_workbook_that_would_fill_the_memory(refusal, content):
    assert len(content) < 5000
    assert "tables.limits" in refusal(content, "t.xlsx")


def outcome(read, text, **options):
    try:
        reading = read(text, **options)
    except InputError as error:
        return str(error)
    return reading


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ('separators = [":"]', PLAIN.replace(",", ":")),
        ('encodings = ["cp1251"]', PLAIN.replace("gap_001", "Поиск").encode("cp1251")),
        ("sample_rows = 3", "a\nb\nc\n" + PLAIN),
        ("score_share = 0.9", "gap,a,b\nx,1,2\ny,1,oh\n"),
        ("range_ratio = 2", "gap,a,b\nx,1,1\ny,2,5\n"),
        ("total_tolerance = 0.2", (SAMPLES / "same-wrong-total.csv").read_text()),
        ('headings.total = ["impact"]', "gap,a,b,impact\nx,1,2,9\ny,2,1,7\n"),
        ('headings.fields.domain = ["Squad"]', "gap,Squad,a,b\nx,red,1,2\ny,blue,2,1\n"),
        ('marks.cost = ["bad"]', "gap,a (bad),b\nx,1,2\ny,2,1\n"),
        ("marks.multiples.dozen = 12", "gap,a,b\nx,1 dozen,2\ny,2,1\n"),
        ("score_words.levels.high = 9", (SAMPLES / "words.md").read_text()),
        ("score_words.lights = { red = 1, green = 3 }", "gap,a,b\nx,red,2\ny,green,1\n"),
        ('schemes.RICE.divisor = ["Aufwand"]', (SAMPLES / "rice.md").read_text()),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) and "\n" not in value else "",
)
def test_a_rule_changes_the_reading(read, rules_with, rule, text):
    assert outcome(read, text, rules=rules_with(f"tables.{rule}")) != outcome(read, text)


def test_the_headings_of_trials_are_rules(read, rules_with):
    rules = rules_with('tables.trials.yi = ["Wirkung"]')
    assert read("study,Wirkung,vi\nx,2,1\n", using=read_trials, rules=rules).trials[0].yi == 2


@pytest.mark.parametrize("rule", ['encodings = ["klingon"]', "separators = []", "headings.fields.fun = []"])
def test_rules_that_cannot_work_are_refused(rules_with, rule):
    with pytest.raises(RulesError, match=rule.split()[0]):
        rules_with(f"tables.{rule}")
