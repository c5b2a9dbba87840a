"""A program's comments are no part of what is compared."""

import pytest

from trimtab.checks.changes.lines import code_lines


@pytest.mark.parametrize(
    ("path", "line", "code"),
    [
        ("a.py", "x = 1  # one", "x = 1"),
        ("a.py", "x = 'a # b'  # it's text", "x = 'a # b'"),
        ("a.py", r'x = "a \" # b"', r'x = "a \" # b"'),
        ("a.py", "x = 7 // 2", "x = 7 // 2"),
        ("a.sh", "echo $# a#b", "echo $# a#b"),
        ("a.sh", 'echo "open # quote', 'echo "open # quote'),
        ("a.js", "go(`a // b`); // why", "go(`a // b`);"),
    ],
)
def test_a_comment_after_code_is_left_out(path, line, code):
    assert code_lines(path, line)[0].tokens == (f"`{code}",)
