"""Lines and words that differ, and what lines cannot show."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.checks.repositories import Repo, skill_path, stack_files
from trimtab.app_model.changes.shown import read_change
from trimtab.checks.changes.edit_script import replacements
from trimtab.checks.patches.file_patch import FilePatch, file_version
from trimtab.stack.trees import MemoryTree

SCRIPT = ".claude/skills/fact-check/run.sh"
letters = st.lists(st.sampled_from("aabbcdefg"), max_size=25)


def patch(old, new, rules):
    sides = (file_version(MemoryTree({"f": data}), "f", 1000) for data in (old, new))
    return FilePatch(*sides, rules.review.patches)


def marked(found):
    return [
        (line.sign, [line.text[a:b] for a, b in found.marks(line)])
        for line in found.lines()
        if line.sign != " "
    ]


@given(letters, letters, st.sampled_from([1, 100]))
def test_the_replacements_turn_the_old_into_the_new(old, new, most):
    made = list(old)
    for went, came in reversed(replacements(old, new, most)):
        made[went.start : went.stop] = new[came.start : came.stop]
    assert made == new


def test_the_example_of_myers_takes_five_edits():
    assert sum(len(went) + len(came) for went, came in replacements("abcabba", "cbabac", 100)) == 5


@pytest.mark.parametrize("line", ["echo {}", "echo same"], ids=["distinct", "repeated"])
@pytest.mark.parametrize(
    ("width", "counts", "reason"), [(1, (2, 2), "2 existing lines changed"), (0, (2, 0), "2 lines added")]
)
def test_two_lines_of_a_long_script_are_two_lines(tmp_path, line, width, counts, reason):
    lines = [line.format(number) for number in range(12_000)]
    repo = Repo(tmp_path, stack_files() | {SCRIPT: "\n".join(lines)})
    lines[11_900 : 11_900 + width], lines[50 : 50 + width] = ["exit 2"], ["exit 1"]
    shown = read_change(repo.write({SCRIPT: "\n".join(lines)}).root, None, None, None)
    (found,) = shown.patches[skill_path("fact-check")]
    assert found.counts == counts
    assert shown.result.changes[0].reasons[0].startswith(reason)


def test_a_line_that_moves_past_repeated_ones_is_the_only_one_that_changed():
    assert replacements(["x", *"a" * 50], [*"a" * 50, "x"], 100) == [
        (range(1), range(0)),
        (range(0), range(50, 51)),
    ]


@pytest.mark.parametrize(
    ("old", "new", "went", "came"),
    [
        ("hint: [--fast] <file> to read", "hint: <file> to read", ["[--fast] "], []),
        ("You must ask first.", "You may ask first.", ["must"], ["may"]),
        ("先检查所有证据再报告", "先检查部分证据再报告", ["所有"], ["部分"]),
        ("Nothing here stays.", "Completely different words!", [], []),
    ],
)
def test_the_changed_words_are_marked(old, new, went, came, rules):
    assert marked(patch(old, new, rules)) == [("-", went), ("+", came)]


def test_lines_have_the_numbers_of_their_own_side(rules):
    old = "".join(f"{n}\n" for n in range(1, 31))
    lines = patch(old, old.replace("\n2\n", "\n", 1).replace("\n25\n", "\nx\n"), rules).lines()
    assert [(line.sign, line.number, line.text) for line in lines if line.sign != " "] == [
        ("-", 2, "2"),
        ("…", 0, "16 unchanged lines"),
        ("-", 25, "25"),
        ("+", 24, "x"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "fact"),
    [
        (b"\0\1\2", b"\0\1\2\3", "binary file of 4 bytes, was 3 bytes"),
        ("a\nb\n", "a\r\nb\r\n", "line ends changed from LF to CRLF"),
        ("a\n", "a", "the last line loses its line end"),
        ("a\n", "a\n".encode("utf-16"), "only its encoding or line ends changed"),
        ("a\n", "a" * 1001, "file replaced by file of 1,001 bytes, too large to show"),
    ],
)
def test_what_lines_cannot_show_is_said(old, new, fact, rules):
    found = patch(old, new, rules)
    assert (found.facts, found.edits) == ((fact,), [])


def test_modes_links_and_moves_of_other_files(tmp_path):
    repo = Repo(tmp_path, stack_files() | {"a.sh": "ls\n", "old.txt": "kept\n", "same.txt": "x"})
    (tmp_path / "link").symlink_to("a.sh")
    repo.commit().git("mv", "old.txt", "new.txt")
    (tmp_path / "a.sh").chmod(0o755)
    (tmp_path / "link").unlink()
    (tmp_path / "link").symlink_to("same.txt")
    repo.write({"same.txt": "x"})
    assert {found.path: found.facts for found in read_change(tmp_path, None, None, None).other_patches} == {
        "a.sh": ("now executable",),
        "link": ("the link leads elsewhere",),
        "new.txt": ("moved from old.txt",),
    }


def test_like_patches_are_one_entry_and_the_riskiest_comes_first(tmp_path):
    repo = Repo(tmp_path, stack_files(3, 4)).rename(2)
    for name, word in (("leaf-0", "Halt"), ("leaf-1", "Halt"), ("leaf-2", "Pause")):
        repo.edit(skill_path(name), "Stop", word)
    entries = read_change(repo.write({"notes.txt": "x"}).root, None, None, None).entries
    names = [(entry.name, entry.words) for entry in entries if entry.kind != "overall"]
    assert (names[0], names[-1]) == (("fact-check", "renamed"), ("1 other file", ""))
    assert sorted(names[1:-1]) == [
        ("2 agents", "same edit"),
        ("2 skills", "same edit"),
        ("leaf-2", "reworded"),
    ]


@pytest.mark.parametrize("word", ["word ", "字"])
@pytest.mark.parametrize(("before", "after"), [(0, 140), (140, 0), (70, 70), (140, 140), (3, 3)])
def test_what_is_left_out_of_a_long_line_is_the_same_on_both_sides(word, before, after, rules):
    head, tail = (word * before)[: 2 * before], (word * after)[: 2 * after]
    found = FilePatch(
        *(file_version(MemoryTree({"f": f"{head}{middle}{tail}".encode()}), "f", 9999) for middle in "XY"),
        rules.review.patches,
    )
    reach = rules.review.patches.context_characters
    for line in found.lines():
        start, end = found.near_change(line)
        assert start <= max(0, len(head) - reach) and end >= min(len(line.text), len(head) + 1 + reach)
        assert end - start <= 4 * reach + 1
