"""Sittings and sheets: what is stored, and what comes of it."""

import pytest
from msgspec.structs import replace
from pytest import approx

from tests.engine.pairwise.builders import CRITERIA, board
from trimtab.api.judge import Answer
from trimtab.app_model.comparisons import SHEETS, Preference, Sheet, survey, with_weights
from trimtab.app_model.judgments import JUDGMENTS, StoredJudgment, judgment_for, judgment_state_of, tie_break
from trimtab.errors import InputError

A, B = "gap_001", "gap_002"


def stored_judgment(person, gap, strength):
    return StoredJudgment(
        "main", A, B, person, answers=tuple(Answer(name, gap, strength) for name in CRITERIA)
    )


def sheet(subject, *answers, person="Ana"):
    result = Sheet("main", subject, person)
    for answer in answers:
        result = result.answered(Preference(*answer))
    return result


def test_a_hint_is_no_answer(rules):
    judgment_state = judgment_state_of(
        StoredJudgment("main", A, B, "Ana").answered(Answer("novelty", A, 3)), board(), rules
    )
    assert (judgment_state.unanswered, judgment_state.judgment, judgment_state.stored_judgment.outcome) == (
        [0, 1, 3],
        None,
        None,
    )


def test_a_tie_has_no_outcome_until_a_lean(rules):
    tied = judgment_state_of(stored_judgment("Ana", None, 1), board(), rules)
    assert tied.tied and tied.stored_judgment.outcome is None
    assert (
        judgment_state_of(tied.stored_judgment.leaning(B), board(), rules).stored_judgment.outcome.preferred
        == B
    )


def test_own_words_are_shown_only_for_the_gap_they_argue_for(rules):
    mine = stored_judgment("Ana", A, 2).reasoned(A, "Because.")
    assert judgment_state_of(mine, board(), rules).stored_judgment.outcome.rationale == "Because."
    turned = judgment_state_of(mine.answered(Answer("importance", B, 9)), board(), rules)
    assert turned.judgment.overall_rationale.startswith(f"{B} is preferred")
    assert turned.stored_judgment.rationales == {A: "Because."}


def test_a_sitting_survives_its_file_and_is_found_from_either_side(rules):
    stored = judgment_state_of(
        stored_judgment("Ana", A, 3).reasoned(A, 'Say "so".\nTwice.'), board(), rules
    ).stored_judgment
    assert JUDGMENTS.decode(JUDGMENTS.encode(stored), "file") == stored
    assert judgment_for({"x": stored}, "main", B, A, "Ana") == ("x", stored)
    assert judgment_for({"x": stored}, "main", B, A, "Bo")[1].answers == ()
    names = [judgment_for({}, "main", *pair, "Ana")[0] for pair in (("c", "C++"), ("C++", "c"), ("c", "C#"))]
    assert names[0] == names[1] != names[2]


def test_the_tie_break_combines_people(rules):
    def broken(*people):
        return tie_break(
            [
                judgment_state_of(stored_judgment(*person), board(), rules).stored_judgment
                for person in people
            ],
            "main",
            B,
            A,
            rules,
        )

    assert broken() is None
    assert broken(("Ana", None, 1)) is None
    result = broken(("Ana", A, 9), ("Bo", B, 2))
    assert (result.preferred, result.other, result.people, result.label) == (A, B, ("Ana", "Bo"), "moderate")
    assert broken(("Ana", A, 3), ("Bo", B, 3)).preferred is None
    assert broken(("Ana", A, 9), ("Bo", B, 3), ("Chen", B, 3)).preferred == B


def test_a_changed_answer_keeps_the_one_before():
    changed = sheet("gaps", (A, B, 3, "Cheaper"), (A, B, 3, "Much cheaper"), (B, A, 5))
    assert list(changed.answers.values()) == [
        Preference(B, A, 5, earlier=(f"{A} over {B} by 3: Much cheaper",))
    ]
    assert SHEETS.decode(SHEETS.encode(changed), "file") == changed


def test_damaged_files_are_refused_by_key():
    twice = Sheet("main", "gaps", "Ana", {"one": Preference(A, B, 3), "two": Preference(B, A, 3)})
    with pytest.raises(InputError, match=r"file, answers\.two: it contradicts answers\.one"):
        SHEETS.decode(SHEETS.encode(twice), "file")
    with pytest.raises(InputError, match=r"file, answers\.importance\.preferred"):
        JUDGMENTS.decode(JUDGMENTS.encode(stored_judgment("Ana", "other", 3)), "file")


def test_unlinked_groups_give_no_order(rules):
    result = survey(board(), "gaps", [sheet("gaps", (B, A, 3), ("gone", A, 2))], rules)
    assert (result.asked, result.order, result.priorities) == (1, (), None)
    assert result.groups == ((B, A), ("gap_003",), ("gap_004",), ("gap_005",))
    assert result.advice.startswith("3 more answers")


def test_weights_show_how_they_would_change_the_ranking(rules):
    answers = [("importance", other, 3) for other in CRITERIA[1:]]
    result = survey(board(), "criteria", [sheet("criteria", *answers)], rules)
    weights = [c.weight for c in with_weights(board(), result.priorities.weights).criteria]
    assert weights == approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])
    assert [(s.id, s.on_board, s.compared) for s in result.contrast.shifts[:2]] == [(B, 2, 1), (A, 1, 2)]
    assert result.contrast.kendall_tau == approx(0.8)
    assert result.contrast.summary == f"{B} would lead, and 2 gaps would move."
    assert not result.may_stop


def test_a_ranking_is_held_against_the_boards_among_the_gaps_in_both(rules):
    gaps = board().gaps
    partly = replace(board(), gaps=(replace(gaps[0], incomplete=True), *gaps[1:]))
    chain = sheet("gaps", ("gap_004", B, 2), (B, "gap_003", 2), ("gap_003", "gap_005", 2))
    result = survey(partly, "gaps", [chain], rules)
    assert result.notes == (f"Left out as incomplete: {A}.",)
    assert [(s.id, s.on_board, s.compared) for s in result.contrast.shifts if s.large] == [("gap_004", 3, 1)]
    assert (result.contrast.kendall_tau, result.contrast.spearman_rho) == approx((1 / 3, 0.4))


def test_it_says_when_to_stop(rules, rules_with):
    clear = [(gap, low, 7) for gap in (A, B) for low in ("gap_004", "gap_005")] + [("gap_003", "gap_004", 7)]
    result = survey(board(), "gaps", [sheet("gaps", *clear)], rules)
    assert result.may_stop and result.advice == "You can stop: the top 3 is settled."
    assert not survey(replace(board(), top=1), "gaps", [sheet("gaps", *clear)], rules).may_stop
    lax = rules_with("pairwise.questions.stop_at = 0.1")
    assert survey(replace(board(), top=1), "gaps", [sheet("gaps", *clear)], lax).may_stop
    muddled = survey(board(), "gaps", [sheet("gaps", *clear, ("gap_005", "gap_003", 9))], rules)
    assert not muddled.may_stop and muddled.advice.startswith("Revisit")


def test_a_mean_of_people_who_disagree_is_not_called_settled(rules, rules_with):
    two = board(weights=(0.5, 0.5))
    sheets = [
        sheet("criteria", ("importance", "feasibility", 5)),
        sheet("criteria", ("feasibility", "importance", 5), person="Bo"),
    ]
    result = survey(two, "criteria", sheets, rules)
    assert not result.may_stop and result.advice.startswith("Talk through")
    assert survey(two, "criteria", sheets, rules_with("pairwise.agreement.low.discuss = false")).may_stop


def test_answers_follow_a_renamed_criterion_and_displace_a_deleted_one_s():
    before = sheet("criteria", ("cost", "fit", 3, "Cash is short."), ("fit", "price", 5), ("risk", "fit", 2))
    assert before.renamed("cost", "price") == sheet(
        "criteria", ("price", "fit", 3, "Cash is short."), ("risk", "fit", 2)
    )
    judged = StoredJudgment("main", A, B, "Ana", answers=(Answer("price", B, 9), Answer("cost", A, 3)))
    assert judged.renamed("cost", "price").answers == (Answer("price", A, 3),)
