"""The minutes of a review, as a result that a screen, a terminal and a report all show."""

import datetime
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from trimtab.errors import InputError
from trimtab.ranking import phrases
from trimtab.ranking.board import Board
from trimtab.ranking.perturbation import Perturbation, perturb_board
from trimtab.review import opinions
from trimtab.review.differences import differences
from trimtab.review.records import PICK_SUBJECT, Ending, PlanState, Remark, Review, ReviewedChange, Step
from trimtab.rules import Rule, Rules
from trimtab.rules.layers import PACKAGED
from trimtab.words import count, figure


class Pick(msgspec.Struct, frozen=True, kw_only=True):
    """A gap that is `safe` in the shortlist, or `contested`."""

    id: str
    title: str
    rank: int
    total: float
    total_text: str
    place: str


class Minutes(msgspec.Struct, frozen=True, kw_only=True):
    """Every text is as people typed it: whoever shows it makes it harmless."""

    name: str
    title: str
    date: datetime.date
    step: Step
    finished: bool
    people: tuple[str, ...]
    changes: tuple[str, ...]
    weights: dict[str, float]
    people_weights: dict[str, dict[str, float]]
    """Each person's points, scaled to 1."""
    agreement: tuple[str, ...]
    """Whether people's tables, and their weights, change the shortlist."""
    shortlist: tuple[Pick, ...]
    stability_verdict: str | None
    stability: tuple[str, ...]
    """On the shortlist, the leader and the verdict; or why there is no ranking."""
    next_session: str
    plans: dict[str, PlanState]
    """Those that were made or moved on in the review, or are unfinished."""
    approvals: tuple[Remark, ...]
    decisions: tuple[Remark, ...]
    remarks: tuple[Remark, ...]
    open_points: tuple[str, ...]
    board_name: str
    board: Board
    """As it was when the review ended, or is now: the input of the shortlist."""
    recipe: str
    changed_rules: tuple[Rule, ...]
    warnings: tuple[str, ...] = ()
    """What may overturn the shortlist, and so is said before it."""
    notes: tuple[str, ...] = ()
    change: ReviewedChange | None = None


def take_minutes(
    name: str,
    review: Review,
    start: Board | None,
    board: Board,
    now: Ending,
    remarks: Sequence[Remark],
    rules: Rules,
) -> Minutes:
    """`start` and `board` are the board at the two ends. `now` is the review's ending, or stands for it."""
    result = None
    agreement = [f"Their tables: {review.tables}"] if review.tables else []
    try:
        result = perturb_board(board, rules, normalize=True, skip_unranked=True)
        stability = tuple(result.sentences)
        if people := opinions.agreement(review, board, rules):
            agreement.append(f"Their weights: {people.summary}" if agreement else people.summary)
    except InputError as error:
        stability = (f"There is no ranking yet: {error.cause}.",)
    plans = {
        plan: state
        for plan, state in now.plans.items()
        if state.done < state.sessions or state != review.plans_before.get(plan)
    }
    # A question stays open from one review to the next.
    own = [r for r in remarks if r.review == name or (r.kind == "question" and r.date <= now.date)]
    # A set that was picked on the day, before the review was opened, is its decision too.
    own += [
        r
        for r in remarks
        if (r.subject, r.board, r.date, r.review) == (PICK_SUBJECT, review.board, review.date, "")
        and all(other.subject != PICK_SUBJECT for other in own)
    ]
    own += _approvals_in(review, plans, own)
    changes = differences(start, board, rules) if start else ["The board at the start is no longer there."]
    return Minutes(
        name=name,
        title=board.title,
        date=review.date,
        step=review.step,
        finished=review.end is not None,
        people=review.names,
        changes=_cut(changes, "change", rules),
        weights={criterion.name: criterion.weight for criterion in board.criteria},
        people_weights=opinions.given_weights(review, board),
        agreement=tuple(agreement),
        shortlist=tuple(_picks(result)) if result else (),
        stability_verdict=result.stability_verdict if result else None,
        stability=stability,
        next_session=now.next_session,
        plans=plans,
        approvals=tuple(remark for remark in own if remark.kind == "approval"),
        decisions=tuple(remark for remark in own if remark.kind == "decision"),
        remarks=tuple(remark for remark in own if remark.kind == "note"),
        open_points=tuple(_open_points(review, board, result, plans, own, rules)),
        change=review.change,
        board_name=review.board,
        board=board,
        warnings=tuple(result.warnings) if result else (),
        recipe=result.recipe if result else "",
        changed_rules=tuple(rule for rule in rules.listed.values() if rule.source != PACKAGED),
    )


def _cut(lines: Sequence[str], noun: str, rules: Rules) -> tuple[str, ...]:
    most = rules.review.listed
    rest = [f"And {count(len(lines) - most, f'more {noun}')}."] if len(lines) > most else []
    return *lines[:most], *rest


def _picks(result: Perturbation) -> Iterator[Pick]:
    written = phrases.total_writer(result.totals.values())
    for gap in result.baseline_ranking:
        if (place := result.place_of(gap)) != "out":
            rank, total = result.baseline_ranks[gap], result.totals[gap]
            yield Pick(
                id=gap,
                title=result.titles[gap],
                rank=rank,
                total=total,
                total_text=written(total),
                place=place,
            )


def _approvals_in(review: Review, plans: Mapping[str, PlanState], made: Sequence[Remark]) -> list[Remark]:
    """The approvals that went into the plans' own files meanwhile."""
    recorded = {(remark.plan, remark.by) for remark in made if remark.kind == "approval"}
    found = []
    for name, state in plans.items():
        before, subject = review.plans_before.get(name), f"plan {state.title}"
        by = state.approved_by
        if by and by != (before and before.approved_by) and (name, by) not in recorded:
            found.append(
                Remark(kind="approval", text="", by=by, date=review.date, subject=subject, plan=name)
            )
    return found


def _is_decided(result: Perturbation, remarks: Sequence[Remark]) -> bool:
    """Whether a decision was made on one of the contested gaps, or on the whole set."""
    decisions = [remark for remark in remarks if remark.kind == "decision"]
    if any(decision.subject == PICK_SUBJECT for decision in decisions):
        return True
    return any(d.is_on(gap, result.titles[gap]) for gap in result.shortlist.contested for d in decisions)


def _open_points(
    review: Review,
    board: Board,
    result: Perturbation | None,
    plans: Mapping[str, PlanState],
    remarks: Sequence[Remark],
    rules: Rules,
) -> Iterator[str]:
    for remark in remarks:
        if remark.kind == "question":
            about = f" (on {remark.subject})" if remark.subject else ""
            yield f"{remark.by} asks{about}: {remark.text}"
    if result and result.shortlist.contested and not _is_decided(result, remarks):
        yield f"The top {result.top:,} is still contested by {result.naming(result.shortlist.contested)}."
    if opinions.given_weights(review, board) and not review.weighed:
        yield "People gave weights that the board has not taken."
    disputed = [
        f"The {cell.criterion} of {phrases.quoted(gap.name)} is disputed: "
        + ", ".join(f"{person} {figure(score)}" for person, score in cell.scores.items())
        + "."
        for cell, gap in opinions.live_disputes(review, board)
        if not cell.settled
    ]
    yield from _cut(disputed, "disputed cell", rules)
    if unscored := {
        g.id: g.name for g in board.gaps if not g.closed and set(board.columns) - g.scores.keys()
    }:
        yield f"Not fully scored, and so not ranked: {phrases.named(list(unscored), unscored)}."
    for name, state in plans.items():
        if state.needs_approval:
            yield f"The plan {name} waits for an approval."
        if state.failed:
            yield f"A checkpoint of the plan {name} has failed."
