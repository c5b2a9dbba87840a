"""From bytes to text: UTF-8 is never misread, and any other guess is said."""

import random
import subprocess
import sys

import chardet
import pytest

from trimtab.errors import InputError
from trimtab.tables.formats.encodings import decode

TABLE = "gap,a,b\n{},1,2\ny,3,4\n"
ALPHABETS = ["éèüñçøßÅÉ", "€£–’“…°×", "Поискλόγος", "検索改善한국어", "🚀✅🙂", "\x1b\x07\x7f\x0c"]
# Some begin like a binary format, an escape sequence or a declaration of another encoding.
STARTS = ["", "gap,a,b\n", "BM-1,", "MZ,", "ID3,", "OTTO,", "+/v8", "~{", "<meta charset=latin-1>,"]


def decoded(data, rules):
    return decode(data, "t.csv", None, rules.tables.encodings)


def test_valid_utf8_is_never_misread(rules):
    rng = random.Random(7)
    for _ in range(1000):
        letters = rng.choices("abcde XYZ,;12\n", k=rng.choice([0, 1, 3, 10, 40, 400]))
        for letter in rng.choices(rng.choice(ALPHABETS), k=rng.choice([0, 1, 1, 2, 20])):
            letters.insert(rng.randint(0, len(letters)), letter)
        text = rng.choice(STARTS) + "".join(letters)
        assert decoded(text.encode(), rules) == (text, [])


@pytest.mark.parametrize(("letter", "encoding"), [("é", "utf-8"), ("🚀", "utf-8"), ("é", "cp1252")])
def test_one_letter_past_what_the_library_reads_by_default(rules, letter, encoding):
    text = "x,1,2\n" * chardet.DEFAULT_MAX_BYTES + f"Caf{letter},1,2\n"
    found, notes = decoded(text.encode(encoding), rules)
    assert found[-20:] == text[-20:]
    assert bool(notes) == (encoding != "utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_needs_no_note(rules, encoding):
    text = TABLE.format("Café 検索")
    assert decoded(text.encode(encoding), rules) == (text, [])


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("latin-1", "Café"),
        ("cp1250", "Łódź"),
        ("cp1251", "Поиск"),
        ("koi8_r", "Поиск"),
        ("shift_jis", "検索の改善 C:\\tmp"),
        ("euc_jp", "検索の改善"),
        ("gbk", "改进搜索"),
        ("cp949", "검색 개선"),
    ],
)
def test_the_rule_gives_the_code_pages_and_a_note_names_the_one_taken(encoding, name):
    text, notes = decode(TABLE.format(name).encode(encoding), "t.csv", None, (encoding,))
    assert text == TABLE.format(name)
    assert f"read as {encoding};" in notes[0]


def test_without_code_pages_other_text_is_refused_at_its_line():
    with pytest.raises(InputError, match="line 2: it is not UTF-8 text"):
        decode(TABLE.format("Café").encode("cp1252"), "t.csv", None, ())


def test_knowing_the_formats_loads_no_reader():
    code = (
        "import sys; from trimtab.api.inputs.tables import is_table; is_table('a.csv'); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "trimtab.tables.formats.registry" in loaded
    assert not {"chardet", "python_calamine", "trimtab.tables.formats.delimited"} & set(loaded)
