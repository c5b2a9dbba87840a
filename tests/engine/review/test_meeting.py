"""People's weights and tables, remarks, and the minutes."""

import re
from datetime import date

import pytest
from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.project import gaps
from trimtab.project.judging import answers_renamed
from trimtab.project.minuting import finishing, minutes, minutes_markdown, printed_minutes
from trimtab.project.opening import open_desk
from trimtab.project.remarking import Remark, recording, typed_remark, withdrawing
from trimtab.project.reviewing import Meeting, under_way
from trimtab.workspace.plans import PLANS

TODAY = date(2026, 3, 2)
CRITERIA = ("importance", "feasibility", "novelty", "impact")
HEADER = "gap,Importance,feasibility,novelty,impact\n"


def meeting(desk):
    return Meeting(desk.state, under_way(desk.state))


def do(desk, *puts):
    desk.edit("edit", *puts)
    desk.sync()


def give(desk, **points):
    do(desk, *meeting(desk).with_names(", ".join(points)))
    for person in meeting(desk).review.people:
        for criterion, text in zip(CRITERIA, points.get(person.name, "").split(), strict=False):
            now = next(each for each in meeting(desk).review.people if each.name == person.name)
            do(desk, *meeting(desk).with_points(now, criterion, text))


def go_to(desk, step):
    while meeting(desk).review.step != step:
        do(desk, *meeting(desk).going_on())


def remark(desk, kind, text, **more):
    made = Remark(kind=kind, text=text, by="Ana", date=TODAY, review=under_way(desk.state), **more)
    do(desk, *recording(desk.state, made))


def weights(desk):
    return [criterion.weight for criterion in desk.state.board.criteria]


def test_a_larger_total_buys_no_larger_say_and_a_half_filled_row_abstains(desk, demo):
    give(desk, Ana="4 2 2 2", Bo="200 400 200 200", Chen="9 1")
    assert "People gave weights that the board has not taken." in minutes(demo).open_points
    go_to(desk, "shortlist")
    assert weights(desk) == pytest.approx([0.3, 0.3, 0.2, 0.2])
    taken = minutes(demo)
    assert taken.people == ("Ana", "Bo", "Chen") and list(taken.people_weights) == ["Ana", "Bo"]
    assert taken.agreement == ("Both give the same top 3, though not the same leader.",)
    assert taken.changes == (
        'First place went from "Split the repo map" to "Evals for routing".',
        "Weights: importance 0.40 → 0.30, feasibility 0.20 → 0.30.",
    )


def test_weights_that_were_chosen_outlast_going_on(desk):
    give(desk, Ana="1 1 1 1")
    do(desk, *meeting(desk).with_weights([0.7, 0.1, 0.1, 0.1]))
    go_to(desk, "shortlist")
    assert weights(desk) == [0.7, 0.1, 0.1, 0.1]


def test_names_are_not_listed_twice_and_are_limited(desk, rules_with):
    do(desk, *meeting(desk).with_names("Ana, ana,  Bo Li ,,"))
    assert meeting(desk).review.names == ("Ana", "Bo Li")
    desk.set(rules=rules_with("review.max_people = 2"))
    with pytest.raises(InputError, match="at most 2 people"):
        meeting(desk).with_names("Chen")


def test_tables_merge_by_the_mean_and_only_distant_cells_come_up(desk, demo):
    (demo / "ana.csv").write_text(f"{HEADER}split-map,5,2,4,5\nEvals for routing,1,5,5,4\nNew idea,1,1,1,1\n")
    (demo / "bo.csv").write_text(f"{HEADER}Split the repo map,4,2,4,3\nrouting-evals,4,5,5,4\n")
    do(desk, *meeting(desk).with_names("Ana"))
    do(desk, *meeting(desk).with_tables("*.csv"))
    review, board = meeting(desk).review, desk.state.board
    assert [(p.name, p.table, p.points) for p in review.people] == [
        ("Ana", "ana.csv", {}),
        ("bo", "bo.csv", {}),
    ]
    assert [(d.gap, d.criterion) for d in review.disputes] == [
        ("routing-evals", "importance"),
        ("split-map", "impact"),
    ]
    assert list(board.gaps[0].scores.values()) == [4.5, 2, 4, 4] and board.gaps[0].changes
    assert len(board.gaps) == 11 and weights(desk) == [0.4, 0.2, 0.2, 0.2]
    do(desk, *meeting(desk).settling(review.disputes[0], 3))
    assert desk.state.board.gaps[1].scores["importance"] == 3
    assert [point for point in minutes(demo).open_points if "disputed" in point] == [
        'The impact of "Split the repo map" is disputed: Ana 5, bo 3.'
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (f"{HEADER}split-map,9,2,4,5\ncite-logs,1,1,1,1\n", r"bo\.csv, split-map, importance: 9 is outside"),
        ("gap,importance,fun\nsplit-map,1,2\ncite-logs,1,1\n", r"bo\.csv: the board has no criterion fun"),
        ("gap,importance,impact\nsplit-map,1,2\ncite-logs,1,1\n", "no column for feasibility or novelty"),
    ],
)
def test_a_table_that_does_not_fit_the_board_is_refused_by_name(desk, demo, table, message):
    (demo / "ana.csv").write_text(f"{HEADER}split-map,5,2,4,5\ncite-logs,1,5,5,4\n")
    (demo / "bo.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        meeting(desk).with_tables("ana.csv, bo.csv")


def test_a_finished_review_keeps_its_minutes_and_its_questions_carry_over(desk, demo):
    remark(desk, "note", "Before any review")
    go_to(desk, "minutes")
    remark(desk, "question", "Who owns evals?")
    remark(desk, "decision", "Logs first", gap="cite-logs", owner="Bo")
    do(desk, *finishing(desk.state, "2026-03-02"))
    first = minutes(demo)
    assert first.finished and not first.remarks and first.open_points == ("Ana asks: Who owns evals?",)
    do(desk, *desk.state.put_board(gaps.scored(desk.state.board, 0, "importance", 1)))
    (demo / ".claude/skills/run-tests/SKILL.md").unlink()
    go_to(desk, "score")
    second = minutes(demo)
    assert minutes(demo, review="2026-03-02") == first
    assert (
        second.name == "2026-03-02-2" and not second.decisions and first.open_points[0] in second.open_points
    )
    with pytest.raises(InputError, match=r"Did you mean 2026-03-02\?"):
        minutes(demo, review="2026-03-20")


def test_an_approval_lets_a_halted_plan_go_on_until_it_is_withdrawn(desk, demo, cli):
    go_to(desk, "plans")
    cli("plan", "--gap", "split-map", "--save", "split", "--stack", demo)
    desk.sync()
    assert "The plan split waits for an approval." in minutes(demo).open_points
    remark(desk, "approval", "", plan="split")
    assert not cli("status", "split", "--stack", demo, "--json").json["needs_approval"]
    assert [each.by for each in minutes(demo).approvals] == ["Ana"]
    do(desk, *withdrawing(desk.state, "2026-03-02-001-approval"))
    assert desk.state.get(PLANS, "split").approved_by is None
    cli("approve", "split", "--by", "Dara", "--stack", demo)
    assert [each.by for each in minutes(demo).approvals] == ["Dara"]


@pytest.mark.parametrize(
    ("typed", "due"), [("", None), ("3", 5), ("2w", 16), ("+1 day", 3), ("2026-03-20", 20)]
)
def test_a_due_date(typed, due):
    values = {"kind": "decision", "text": "Do it", "by": "Ana", "owner": "Bo", "due": typed}
    draft = Remark(kind="note", text="", by="", date=TODAY)
    assert typed_remark(draft, values, TODAY).due == (due and date(2026, 3, due))
    with pytest.raises(InputError, match="2026-02-30 is not a date"):
        typed_remark(draft, values | {"due": "2026-02-30"}, TODAY)


def test_names_stay_text_in_the_markdown(desk, demo):
    hostile = "<b>a|b</b> `c` \x1b[31m\n# d"
    do(desk, *meeting(desk).with_names(hostile))
    board = desk.state.board
    do(desk, *desk.state.put_board(gaps.editing.with_gap(board, 0, replace(board.gaps[0], title=hostile))))
    remark(desk, "decision", hostile, owner=hostile, subject=hostile)
    for text in (minutes_markdown(minutes(demo)), printed_minutes(minutes(demo), 80)):
        assert (
            text.count(r"\<b\>a\|b\</b\>") >= 5 and "\x1b" not in text and not re.search(r"(?<!\\)[<`]", text)
        )
    assert "\n# d" not in minutes_markdown(minutes(demo))


def test_long_lists_are_counted_and_the_rules_in_force_are_stated(desk, demo):
    go_to(desk, "score")
    for index in range(5, 10):
        do(desk, *desk.state.put_board(gaps.scored(desk.state.board, index, "novelty", 5)))
    (demo / ".trimtab/rules.toml").write_text("review.listed = 2\n")
    taken = minutes(demo)
    assert taken.changes[0] == '"Rehearse rollbacks": novelty 2 → 5.' and taken.changes[2:] == (
        "And 3 more changes.",
    )
    assert "- review.listed = 2 (.trimtab/rules.toml)" in minutes_markdown(taken)


def test_an_empty_folder_has_minutes_too_and_a_damaged_review_is_named(tmp_path):
    with pytest.raises(InputError, match="--screen review"):
        minutes(tmp_path)
    go_to(open_desk(tmp_path, clock=lambda: TODAY), "minutes")
    assert minutes(tmp_path).stability[0].startswith("There is no ranking yet")
    (tmp_path / ".trimtab/reviews/2026-03-02.toml").write_text('format = 1\nboard = "main"\n')
    with pytest.raises(InputError, match=r"reviews/2026-03-02\.toml"):
        minutes(tmp_path)


def test_points_follow_a_criterion_to_its_new_name(desk, demo):
    give(desk, Ana="4 2 2 2")
    state = desk.state
    renamed = replace(state.board.criteria[0], name="value")
    board = gaps.editing.with_criterion(state.board, 0, renamed, state.rules)
    do(desk, *state.put_board(board), *answers_renamed(state, "importance", "value"))
    assert minutes(demo).people_weights["Ana"]["value"] == pytest.approx(0.4)
