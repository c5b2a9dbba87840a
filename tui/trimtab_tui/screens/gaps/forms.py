"""The forms of the Gaps screen. Each answers with the edited board."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from trimtab.app_model import gaps
from trimtab.app_model.gaps import phrases
from trimtab.errors import InputError
from trimtab.gap_fields import FORM_FIELDS, GapField
from trimtab.words import figure
from trimtab_tui.dialogs.form import Field, Form, Values

if TYPE_CHECKING:
    from trimtab.app_model.state import State
    from trimtab.ranking.board import Board, Gap

Current = Callable[[], "State"]
"""The state when the form is saved: someone else's edit may have arrived while it was open."""

_METHODS = {"sum": "Weight × score, added up.", "product": "Score to the power of weight, multiplied."}
_SCALINGS = {"none": "Scores count as entered.", "minmax": "Each column runs from 0 to 1: for mixed units."}
_READINGS = {
    "hold": "In a scenario the moved weight keeps its new value, and the others make room.",
    "rescale-all": "In a scenario all weights are divided by their new sum.",
}
_WORDS = {
    "none": "as entered",
    "minmax": "worst 0, best 1",
    "hold": "the others make room",
    "rescale-all": "all are rescaled",
}


def index_of(board: "Board", gap_id: str) -> int:
    for index, gap in enumerate(board.gaps):
        if gap.id == gap_id:
            return index
    raise InputError("someone has just deleted this gap", remedy="Add it again.")


def _form_field(field: GapField, gap: "Gap | None") -> Field:
    text = field.text(gap) if gap else ""
    if field.kind == "flag":
        return Field(field.name, field.label, text or "no", field.hint, ("no", "yes"))
    return Field(field.name, field.label, text, field.hint)


def gap_form(current: Current, index: int | None) -> "Form[Board]":
    gap = None if index is None else current().board.gaps[index]
    lacking = gaps.lacking_fields(gap, current().rules) if gap else ()
    status = "closed" if gap and gap.closed else "incomplete" if gap and gap.incomplete else "open"
    fields = [_form_field(field, gap) for field in FORM_FIELDS]
    fields += [
        Field(
            "status",
            "Status",
            status,
            "An incomplete gap ranks but cannot be compared.",
            ("open", "incomplete", "closed"),
        ),
        Field(
            "closed",
            "Because",
            gap.closed if gap else "",
            "It stays on the board, unranked.",
            when=lambda v: v["status"] == "closed",
        ),
    ]

    def submit(values: Values) -> "Board":
        board = current().board
        return gaps.described_gap(board, index_of(board, gap.id) if gap else None, values)

    start = next(iter(lacking), "status" if status == "incomplete" else "")
    return Form(f"Gap {gap.id}" if gap else "New gap", fields, submit, start=start)


def score_form(current: Current, index: int, column: str) -> "Form[Board]":
    gap = current().board.gaps[index]
    score = phrases.score(gap, column)
    fields = [
        Field(
            "score", "Score", score, "A range such as 3-5 if you are unsure; empty for none.", replace=True
        ),
        Field("why", "Why", gap.rationales.get(column, ""), "The reason, for whoever reads this later."),
    ]

    def submit(values: Values) -> "Board":
        board, typed = current().board, gaps.typed_score(values["score"], "score")
        return gaps.scored(board, index_of(board, gap.id), column, typed, values["why"])

    return Form(f"{column} of {gap.name}", fields, submit, start="why" if score else "score")


def criterion_form(current: Current, column: int | None) -> "Form[Board]":
    old = None if column is None else current().board.criteria[column]
    scale = old.scale if old else current().rules.board.scale
    fields = [
        Field("name", "Name", old.name if old else "", "What gaps are scored on."),
        Field(
            "weight",
            "Weight",
            phrases.weight(old.weight) if old else "",
            "0.3 or 30%; empty for an equal share. The others stay.",
            replace=True,
        ),
        Field(
            "better",
            "Better is",
            "lower" if old and old.cost else "higher",
            "Lower is better for a cost, such as effort.",
            ("higher", "lower"),
        ),
        Field(
            "scale",
            "Scale",
            " to ".join(map(figure, scale or ())),
            "Such as 1-5; empty to infer it from the scores.",
            replace=True,
        ),
        Field(
            "description", "Description", old.description if old else "", "What a low and a high score mean."
        ),
    ]

    def submit(values: Values) -> "Board":
        state = current()
        if old and old.name not in state.board.columns:
            raise InputError("someone has just deleted this criterion", remedy="Add it again.")
        at = state.board.columns.index(old.name) if old else None
        return gaps.described_criterion(state.board, at, values, state.rules)

    return Form(f"Criterion {old.name}" if old else "New criterion", fields, submit)


def options_form(current: Current) -> "Form[Board]":
    board = current().board
    now = {name: str(value) for name, value in gaps.board_options(board, current().rules).items()}
    fields = [
        Field("title", "Title", board.title, "For reports."),
        Field("top", "Shortlist", now["top"], "How many gaps you will pick.", replace=True),
        Field("method", "Total", now["method"], lambda v: _METHODS[v["method"]], tuple(_METHODS)),
        Field(
            "scaling",
            "Scaling",
            now["scaling"],
            lambda v: _SCALINGS[v["scaling"]],
            tuple(_SCALINGS),
            words=_WORDS,
        ),
        Field(
            "renormalize",
            "Moved weights",
            now["renormalize"],
            lambda v: _READINGS[v["renormalize"]],
            tuple(_READINGS),
            words=_WORDS,
        ),
    ]
    return Form("This board", fields, lambda v: gaps.described_board(current().board, v, current().rules))
