"""People's weights and tables, remarks, and the minutes."""

import re
from datetime import date

import pytest
from msgspec.structs import replace

from trimtab.app_model import gaps
from trimtab.app_model.judgments import answers_renamed
from trimtab.app_model.minutes import finish_review, minutes, minutes_markdown, printed_minutes
from trimtab.app_model.notes import Remark, delete_remark, record_remark, typed_remark
from trimtab.app_model.open_path import open_path
from trimtab.app_model.review_steps import Meeting, under_way
from trimtab.errors import InputError
from trimtab.ranking import board_edits
from trimtab.storage.plans import PLANS

TODAY = date(2026, 3, 2)
CRITERIA = ("importance", "feasibility", "novelty", "impact")
HEADER = "gap,Importance,feasibility,novelty,impact\n"


def meeting(open_folder):
    return Meeting(open_folder.state, under_way(open_folder.state))


def do(open_folder, *edits):
    open_folder.edit("edit", *edits)
    open_folder.sync()


def give(open_folder, **points):
    do(open_folder, *meeting(open_folder).with_names(", ".join(points)))
    for person in meeting(open_folder).review.people:
        for criterion, text in zip(CRITERIA, points.get(person.name, "").split(), strict=False):
            now = next(other for other in meeting(open_folder).review.people if other.name == person.name)
            do(open_folder, *meeting(open_folder).with_points(now, criterion, text))


def go_to(open_folder, step):
    while meeting(open_folder).review.step != step:
        do(open_folder, *meeting(open_folder).go_on())


def remark(open_folder, kind, text, **more):
    made = Remark(kind=kind, text=text, by="Ana", date=TODAY, review=under_way(open_folder.state), **more)
    do(open_folder, *record_remark(open_folder.state, made))


def weights(open_folder):
    return [criterion.weight for criterion in open_folder.state.board.criteria]


def test_a_larger_total_buys_no_larger_say_and_a_half_filled_row_abstains(open_folder, demo):
    give(open_folder, Ana="4 2 2 2", Bo="200 400 200 200", Chen="9 1")
    assert "People gave weights that the board has not taken." in minutes(demo).open_points
    go_to(open_folder, "shortlist")
    assert weights(open_folder) == pytest.approx([0.3, 0.3, 0.2, 0.2])
    taken = minutes(demo)
    assert taken.people == ("Ana", "Bo", "Chen") and list(taken.people_weights) == ["Ana", "Bo"]
    assert taken.agreement == ("Both give the same top 3, though not the same leader.",)
    assert taken.changes == (
        'First place went from "Split the repo map" to "Evals for routing".',
        "Weights: importance 0.40 → 0.30, feasibility 0.20 → 0.30.",
    )


def test_weights_that_were_chosen_outlast_going_on(open_folder):
    give(open_folder, Ana="1 1 1 1")
    do(open_folder, *meeting(open_folder).with_weights([0.7, 0.1, 0.1, 0.1]))
    go_to(open_folder, "shortlist")
    assert weights(open_folder) == [0.7, 0.1, 0.1, 0.1]


def test_names_are_not_listed_twice_and_are_limited(open_folder, rules_with):
    do(open_folder, *meeting(open_folder).with_names("Ana, ana,  Bo Li ,,"))
    assert meeting(open_folder).review.names == ("Ana", "Bo Li")
    open_folder.set(rules=rules_with("review.max_people = 2"))
    with pytest.raises(InputError, match="at most 2 people"):
        meeting(open_folder).with_names("Chen")


def test_tables_merge_by_the_mean_and_only_distant_cells_come_up(open_folder, demo):
    (demo / "ana.csv").write_text(f"{HEADER}split-map,5,2,4,5\nEvals for routing,1,5,5,4\nNew idea,1,1,1,1\n")
    (demo / "bo.csv").write_text(f"{HEADER}Split the repo map,4,2,4,3\nrouting-evals,4,5,5,4\n")
    do(open_folder, *meeting(open_folder).with_names("Ana"))
    do(open_folder, *meeting(open_folder).with_tables("*.csv"))
    review, board = meeting(open_folder).review, open_folder.state.board
    assert [(p.name, p.table, p.points) for p in review.people] == [
        ("Ana", "ana.csv", {}),
        ("bo", "bo.csv", {}),
    ]
    assert [(d.gap, d.criterion) for d in review.disputes] == [
        ("routing-evals", "importance"),
        ("split-map", "impact"),
    ]
    assert list(board.gaps[0].scores.values()) == [4.5, 2, 4, 4] and board.gaps[0].changes
    assert len(board.gaps) == 11 and weights(open_folder) == [0.4, 0.2, 0.2, 0.2]
    do(open_folder, *meeting(open_folder).settle(review.disputes[0], 3))
    assert open_folder.state.board.gaps[1].scores["importance"] == 3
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
def test_a_table_that_does_not_fit_the_board_is_refused_by_name(open_folder, demo, table, message):
    (demo / "ana.csv").write_text(f"{HEADER}split-map,5,2,4,5\ncite-logs,1,5,5,4\n")
    (demo / "bo.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        meeting(open_folder).with_tables("ana.csv, bo.csv")


def test_a_forms_responses_are_a_table_for_each_person(open_folder, demo):
    headings = [f"{name} [{gap}]" for name in CRITERIA for gap in ("split-map", "cite-logs")]
    (demo / "form.csv").write_text(f"Name,{','.join(headings)}\nAna,5,1,2,2,4,4,5,5\nBo,2,,2,2,4,4,5,5\n")
    do(open_folder, *meeting(open_folder).with_tables("form.csv"))
    review = meeting(open_folder).review
    assert [(p.name, p.table) for p in review.people] == [("Ana", "form.csv"), ("Bo", "form.csv")]
    assert [(d.gap, d.scores) for d in review.disputes] == [("split-map", {"Ana": 5, "Bo": 2})]
    importance = {gap.id: gap.scores.get("importance") for gap in open_folder.state.board.gaps}
    assert (importance["split-map"], importance["cite-logs"]) == (3.5, 1)


def test_a_finished_review_keeps_its_minutes_and_its_questions_carry_over(open_folder, demo):
    remark(open_folder, "note", "Before any review")
    go_to(open_folder, "minutes")
    remark(open_folder, "question", "Who owns evals?")
    remark(open_folder, "decision", "Logs first", gap="cite-logs", owner="Bo")
    do(open_folder, *finish_review(open_folder.state, "2026-03-02"))
    first = minutes(demo)
    assert first.finished and not first.remarks and first.open_points == ("Ana asks: Who owns evals?",)
    do(open_folder, *open_folder.state.put_board(gaps.scored(open_folder.state.board, 0, "importance", 1)))
    (demo / ".claude/skills/run-tests/SKILL.md").unlink()
    go_to(open_folder, "score")
    second = minutes(demo)
    assert minutes(demo, review="2026-03-02") == first
    assert (
        second.name == "2026-03-02-2" and not second.decisions and first.open_points[0] in second.open_points
    )
    with pytest.raises(InputError, match=r"Did you mean 2026-03-02\?"):
        minutes(demo, review="2026-03-20")


def test_an_approval_lets_a_halted_plan_go_on_until_it_is_withdrawn(open_folder, demo, cli):
    go_to(open_folder, "plans")
    cli("plan", "--gap", "split-map", "--save", "split", "--stack", demo)
    open_folder.sync()
    assert "The plan split waits for an approval." in minutes(demo).open_points
    remark(open_folder, "approval", "", plan="split")
    assert not cli("status", "split", "--stack", demo, "--json").json["needs_approval"]
    assert [approval.by for approval in minutes(demo).approvals] == ["Ana"]
    do(open_folder, *delete_remark(open_folder.state, "2026-03-02-001-approval"))
    assert open_folder.state.get(PLANS, "split").approved_by is None
    cli("approve", "split", "--by", "Dara", "--stack", demo)
    assert [approval.by for approval in minutes(demo).approvals] == ["Dara"]


@pytest.mark.parametrize(
    ("typed", "due"), [("", None), ("3", 5), ("2w", 16), ("+1 day", 3), ("2026-03-20", 20)]
)
def test_a_due_date(typed, due):
    values = {"kind": "decision", "text": "Do it", "by": "Ana", "owner": "Bo", "due": typed}
    draft = Remark(kind="note", text="", by="", date=TODAY)
    assert typed_remark(draft, values, TODAY).due == (due and date(2026, 3, due))
    with pytest.raises(InputError, match="2026-02-30 is not a date"):
        typed_remark(draft, values | {"due": "2026-02-30"}, TODAY)


def test_names_stay_text_in_the_markdown(open_folder, demo):
    hostile = "<b>a|b</b> `c` \x1b[31m\n# d"
    do(open_folder, *meeting(open_folder).with_names(hostile))
    board = open_folder.state.board
    do(
        open_folder,
        *open_folder.state.put_board(board_edits.with_gap(board, 0, replace(board.gaps[0], title=hostile))),
    )
    remark(open_folder, "decision", hostile, owner=hostile, subject=hostile)
    for text in (minutes_markdown(minutes(demo)), printed_minutes(minutes(demo), 80)):
        assert (
            text.count(r"\<b\>a\|b\</b\>") >= 5 and "\x1b" not in text and not re.search(r"(?<!\\)[<`]", text)
        )
    assert "\n# d" not in minutes_markdown(minutes(demo))


def test_long_lists_are_counted_and_the_rules_in_force_are_stated(open_folder, demo):
    go_to(open_folder, "score")
    for index in range(5, 10):
        do(
            open_folder,
            *open_folder.state.put_board(gaps.scored(open_folder.state.board, index, "novelty", 5)),
        )
    (demo / ".trimtab/rules.toml").write_text("review.listed = 2\n")
    taken = minutes(demo)
    assert taken.changes[0] == '"Rehearse rollbacks": novelty 2 → 5.' and taken.changes[2:] == (
        "And 3 more changes.",
    )
    assert "- review.listed = 2 (.trimtab/rules.toml)" in minutes_markdown(taken)


def test_an_empty_folder_has_minutes_too_and_a_damaged_review_is_named(tmp_path):
    with pytest.raises(InputError, match="--screen review"):
        minutes(tmp_path)
    go_to(open_path(tmp_path, clock=lambda: TODAY), "minutes")
    assert minutes(tmp_path).stability[0].startswith("There is no ranking yet")
    (tmp_path / ".trimtab/reviews/2026-03-02.toml").write_text('format = 1\nboard = "main"\n')
    with pytest.raises(InputError, match=r"reviews/2026-03-02\.toml"):
        minutes(tmp_path)


def test_points_follow_a_criterion_to_its_new_name(open_folder, demo):
    give(open_folder, Ana="4 2 2 2")
    state = open_folder.state
    renamed = replace(state.board.criteria[0], name="value")
    board = board_edits.with_criterion(state.board, 0, renamed, state.rules)
    do(open_folder, *state.put_board(board), *answers_renamed(state, "importance", "value"))
    assert minutes(demo).people_weights["Ana"]["value"] == pytest.approx(0.4)
