"""The forms for budgets, sizes, a gap's conditions and the owners. Each works on the board of that moment."""

from __future__ import annotations

from typing import TYPE_CHECKING

from trimtab.api.perturb import phrases
from trimtab.api.pick import is_count, sentences
from trimtab.app_model import pick, review_steps
from trimtab.words import figure, listing
from trimtab_tui.dialogs.form import Field, Form, Values

if TYPE_CHECKING:
    from trimtab.app_model.state import DocumentEdit
    from trimtab.ranking.board import Board, Gap
    from trimtab.ranking.pick.result import BestSet
    from trimtab_tui.shell.part import Part

_LABEL = 36


def _figure(amount: float | None) -> str:
    return "" if amount is None else figure(amount)


def _size(part: Part, gap: Gap, column: str) -> str:
    return sentences.size_text(part.state.board, gap, column, figure)


def budgets_form(part: Part, shown: Board) -> Form[Board]:
    def hint(column: str) -> str:
        about = "How many gaps at most" if is_count(shown, column) else "It is then spending, not value"
        return f"{about}. Leave it empty for no limit."

    fields = [
        Field(
            column,
            phrases.shortened(column, _LABEL),
            _figure(shown.budgets.get(column)),
            hint(column),
            replace=True,
        )
        for column in pick.budget_columns(shown)
    ]
    return Form(
        "Budgets",
        fields,
        lambda values: pick.with_budgets(part.state.board, values, part.state.rules),
        start=next(iter(shown.budgets)),
    )


def column_form(part: Part) -> Form[str]:
    def submit(values: Values) -> str:
        pick.with_size_column(part.state.board, values["name"])
        return values["name"]

    name = "" if part.state.board.sizes else "Days"
    hint = "An amount that adds up: days, money, story points."
    return Form("Add a column of sizes", [Field("name", "Name", name, hint, replace=True)], submit)


def sizes_form(part: Part, column: str, gaps: list[Gap], start: str) -> Form[Board]:
    def submit(values: Values) -> Board:
        board = part.state.board
        if all(size.name != column for size in board.sizes):
            board = pick.with_size_column(board, column)
        return pick.with_sizes(board, column, values, part.state.rules)

    hint = "Such as 3, or 2-5 if unsure. A gap without a size is left out, never taken as free."
    fields = [
        Field(gap.id, phrases.shortened(gap.name, _LABEL), _size(part, gap, column), hint, replace=True)
        for gap in gaps
    ]
    return Form(f"{column} for each gap", fields, submit, start=start)


def gap_form(part: Part, gap: Gap) -> Form[Board]:
    board = part.state.board
    columns, titles = [size.name for size in board.sizes], {other.id: other.name for other in board.gaps}
    groups = sorted({group for other in board.gaps for group in other.one_of})
    known = f" So far: {listing(groups, most=6)}." if groups else ""
    fields = [
        *(
            Field(
                f"size {c}",
                c,
                _size(part, gap, c),
                "Such as 3, or 2-5 if unsure. Empty leaves it out.",
                replace=True,
            )
            for c in columns
        ),
        Field(
            "needs",
            "Needs",
            ", ".join(titles.get(n, n) for n in gap.needs),
            "Other gaps, by title or id, with commas.",
        ),
        Field(
            "one_of",
            "One of",
            ", ".join(gap.one_of),
            f"A group's name; at most one of a group is picked.{known}",
        ),
    ]

    def submit(values: Values) -> Board:
        state, sizes = part.state, {column: values[f"size {column}"] for column in columns}
        return pick.with_gap_conditions(
            state.board, gap.id, sizes, values["needs"], values["one_of"], state.rules
        )

    return Form(gap.name, fields, submit)


def owners_form(part: Part, result: BestSet) -> Form[tuple[DocumentEdit, ...]]:
    guide, person = part.shell.review_guide, part.state.person
    present = guide.meeting.review.names if guide.active else ()
    hint = "Who sees to it." + (f" Here: {listing(present, most=8)}." if present else "")
    fields = [
        Field(f"gap {gap}", phrases.shortened(result.titles[gap], _LABEL), person, hint, replace=True)
        for gap in result.by_value(result.picked)
    ]

    def submit(values: Values) -> tuple[DocumentEdit, ...]:
        state, meeting = part.state, guide.meeting if guide.active else None
        owners = {gap: values[f"gap {gap}"] for gap in result.picked}
        review = meeting.name if meeting else review_steps.under_way(state)
        begin = meeting.put(meeting.review) if meeting and not meeting.begun else ()
        # The report works the set out from the board, so a budget that was only tried is stored too.
        budgets = () if state.board.budgets else state.put_board(pick.budgeted(state.board, state.rules))
        return *begin, *budgets, *pick.recorded(state, result, owners, values["by"], review)

    by = Field("by", "Decided by", person, "Whose name goes on the decision.", replace=True)
    return Form("Pick these", [*fields, by], submit, intro=[f"{sentences.outcome(result)} Who owns each?"])
