import os

import pytest

from trimtab.errors import InputError
from trimtab_tui.editor import editor_command

pytestmark = pytest.mark.skipif(os.name == "nt", reason="a POSIX shell's quoting")


@pytest.mark.parametrize(
    ("folder", "written", "arguments"),
    [
        ("My Editor", "{}", []),
        ("My Editor", "{} -n --title 'a b'", ["-n", "--title", "a b"]),
        ("My Editor", '"{}" -n', ["-n"]),
        ("My Editor", "'{}'", []),
        ("Ana's tools", "{} -n", ["-n"]),
        ("My Editor", r"~/My\ Editor/edit", []),
        ("My Editor", '"$HOME/My Editor/edit" -n', ["-n"]),
    ],
)
def test_an_editor_with_spaces_or_quotes(tmp_path, monkeypatch, folder, written, arguments):
    program = tmp_path / folder / "edit"
    program.parent.mkdir()
    program.touch(0o755)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("EDITOR", written.format(program))
    assert editor_command(tmp_path / "a b.md", 3) == [
        str(program),
        *arguments,
        "+3",
        str(tmp_path / "a b.md"),
    ]


@pytest.mark.parametrize("written", ["no-such-editor -w", '"unclosed'])
def test_an_editor_that_is_not_there_is_named(tmp_path, monkeypatch, written):
    monkeypatch.setenv("EDITOR", written)
    with pytest.raises(InputError, match="cannot be run"):
        editor_command(tmp_path / "a.md")
