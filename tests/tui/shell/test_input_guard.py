import pytest

from trimtab_tui.shell.input_guard import InputGuard


def passed(*timed):
    guard = InputGuard()
    return [out for at, data in timed if (out := guard.feed(data, 100 + at))]


@pytest.mark.parametrize("sequence", [b"\x1b[A", b"\x1bOB", b"\x1b[5~", b"\x1b[<0;12;5M", b"\x1b[200~"])
def test_a_sequence_split_anywhere_arrives_whole(sequence):
    for cut in range(1, len(sequence)):
        assert passed((0, sequence[:cut]), (0.01, b""), (0.02, sequence[cut:])) == [sequence]


def test_the_rest_of_a_sequence_is_no_text_even_after_its_escape_was_taken_for_a_key():
    assert passed((0, b"\x1b"), (0.2, b""), (0.5, b"[B")) == [b"\x1b", b"\x1b[B"]


def test_escape_then_a_bracket_are_two_keys():
    assert passed((0, b"\x1b"), (0.2, b""), (0.5, b"[")) == [b"\x1b", b"["]


def test_an_old_style_mouse_report_is_dropped():
    assert b"".join(passed((0, b"1\x1b[M \xc8"), (0.5, b"\x2a2"))) == b"12"


def test_a_sequence_that_never_ends_is_dropped():
    assert passed((0, b"\x1b[1;"), (3, b""), (4, b"5")) == [b"5"]


def test_a_paste_waits_for_its_end():
    assert passed((0, b"\x1b[200~a\x1b"), (0.5, b""), (0.6, b"[201~")) == [b"\x1b[200~a", b"\x1b[201~"]
