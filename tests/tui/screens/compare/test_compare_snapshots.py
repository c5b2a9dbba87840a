"""Every step of the wizards, as it looks."""

import pytest

from tests.tui.driver import make_app

JUDGED = "type:\na5wEvery wrong turn starts here.\nb3\n \na4\n"
CONFLICT = "type:w3\n5\nb4\n7\n9\n"
LINKED = "type:r3\nb\n5\n2\nb3\n4\n1\n2\nb\n3\n2\n"

STEPS = {
    "overview": (),
    "pick_gap": ("c",),
    "criterion": ("enter",),
    "reason": ("type:\na5wEvery wrong turn",),
    "unfinished": ("type:\na5s",),
    "tie": ("type:\n1\n1\n1\n1\n",),
    "judgment": (JUDGED,),
    "rationale": (JUDGED, "type:e We agreed."),
    "judgment_explained": (JUDGED, "w"),
    "overview_judged": (JUDGED, "enter", "G"),
    "person": ("@",),
    "weights_question": ("type:w3\n5\nb4\nb6",),
    "weights_to_revisit": (CONFLICT, "s"),
    "weights_explained": (CONFLICT, "s", "w"),
    "change_answer": (CONFLICT, "s", "c"),
    "ranking_unlinked": ("type:r3\nb\n5\ns",),
    "ranking_question": (LINKED,),
    "ranking_result": (LINKED, "s"),
}


@pytest.mark.parametrize("step", STEPS)
def test_step(snap, demo, step):
    assert snap(make_app(demo, "compare"), *STEPS[step])


def test_people_on_a_wide_terminal(snap, demo):
    assert snap(make_app(demo, "compare"), "type:w3\n5\nb4\n2\nq@Chen\nwb3\n4\n2\ns@", size=(160, 48))


def test_incomplete_gap(snap, demo):
    board = demo / ".trimtab/boards/main.toml"
    board.write_text(board.read_text().replace("[gaps.split-map]", "[gaps.split-map]\nincomplete = true"))
    assert snap(make_app(demo, "compare"), "enter")


def test_empty_board_with_a_damaged_file(snap, tmp_path):
    (tmp_path / ".trimtab/judgments").mkdir(parents=True)
    (tmp_path / ".trimtab/judgments/old.toml").write_text("format = 1\nboard = 3\n")
    assert snap(make_app(tmp_path, "compare"), "G")
