"""Weights and rankings from many comparisons: in square tables, or on stored sheets."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from trimtab.errors import InputError
from trimtab.pairwise.comparisons import Comparisons
from trimtab.pairwise.scale import preference_text, ratio_text, strength_words
from trimtab.pairwise.sheets import Preference, Sheet, Subject, items_of
from trimtab.project import tabular
from trimtab.project.explanation import Explanation
from trimtab.project.perturbation import short_names
from trimtab.project.rules import Location, RulesArgument, rules_for
from trimtab.ranking.board import Board
from trimtab.ranking.phrases import correlation
from trimtab.rules import Rules
from trimtab.wording import listing
from trimtab.workspace.judgments import SHEETS, file_name

if TYPE_CHECKING:
    from trimtab.pairwise.surveys import Survey
    from trimtab.pairwise.weighing import Weighing

__all__ = [
    "SHEETS",
    "Preference",
    "Sheet",
    "ahp",
    "correlation",
    "explain_survey",
    "items_of",
    "preference_text",
    "ratio_text",
    "sheet_for",
    "sheets_on",
    "strength_words",
    "survey",
    "with_weights",
]


def ahp(
    *tables: Location, options: tabular.TableOptions | None = None, rules: RulesArgument = None
) -> "Weighing":
    """Weights from labelled square tables, one for each person, with how consistent they are.

    A cell is the ratio of its row's item over its column's, and a blank is unasked. Judgments that
    contradict each other, or do not connect all items, raise `InputError`.
    """
    from trimtab.pairwise.squares import comparisons_of
    from trimtab.pairwise.weighing import weigh_together

    if not tables:
        raise InputError("there is no table", remedy="Name at least one.")
    in_force = rules_for(tables[0], rules)
    people: dict[str, Comparisons] = {}
    notes: list[str] = []
    for person, path in zip(short_names(tables), tables, strict=True):
        square = tabular.read_square(path, options=options, rules=in_force)
        comparisons, own = comparisons_of(square.items, square.cells, in_force, square.file)
        people[person] = _with_items_of(
            next(iter(people.values()), comparisons), comparisons, tables[0], path
        )
        notes += [f"{square.file}: {note}" if len(tables) > 1 else note for note in (*square.notes, *own)]
    try:
        weighing = weigh_together(people, in_force)
    except InputError as error:
        error.file = listing([str(path) for path in tables])
        raise
    return replace(weighing, notes=(*notes, *weighing.notes))


def _with_items_of(
    first: Comparisons, other: Comparisons, first_file: Location, file: Location
) -> Comparisons:
    """A person's judgments under the first table's spelling of the labels, which may differ in case."""
    if set(other.items) == set(first.items):
        return other
    known = {item.casefold(): item for item in first.items}
    renamed = tuple(item if item in first.items else known.get(item.casefold(), item) for item in other.items)
    if sorted(renamed) == sorted(first.items):
        return Comparisons(renamed, other.ratios)
    extra = [item for item in renamed if item not in first.items]
    lacking = [item for item in first.items if item not in renamed]
    faults = [
        f"{verb} {listing(items, most=5)}" for verb, items in (("has", extra), ("lacks", lacking)) if items
    ]
    raise InputError(
        f"its labels do not match those of {first_file}: it {listing(faults) or 'repeats one'}",
        file=file,
        place="the headings",
        remedy="Give every table the same items, and leave unasked cells blank.",
    )


def sheets_on(stored: Mapping[str, Sheet], board: str, subject: Subject) -> list[Sheet]:
    """Everyone's sheets on a board's criteria or gaps, by person."""
    found = (
        each for each in stored.values() if (each.board, each.subject) == (board, subject) and each.answers
    )
    return sorted(found, key=lambda sheet: sheet.person)


def sheet_for(stored: Mapping[str, Sheet], board: str, subject: Subject, person: str) -> tuple[str, Sheet]:
    """A person's stored sheet, or else a new one; with its document's name."""
    for name, sheet in stored.items():
        if (sheet.board, sheet.subject, sheet.person) == (board, subject, person):
            return name, sheet
    return file_name(board, subject, person), Sheet(board, subject, person)


def survey(
    board: Board,
    subject: Subject,
    sheets: Sequence[Sheet],
    rules: Rules,
    *,
    skipped: Collection[tuple[str, str]] = (),
) -> "Survey":
    """The order so far from these sheets, how settled it is, and the next question."""
    from trimtab.pairwise import surveys

    return surveys.survey(board, subject, sheets, rules, skipped=skipped)


def with_weights(board: Board, weights: Mapping[str, float]) -> Board:
    """The board with a weight for each of its criteria replaced."""
    from trimtab.pairwise import contrast

    return contrast.with_weights(board, weights)


def explain_survey(result: "Survey", rules: Rules) -> Explanation:
    """Where the weights, the consistency and the settledness come from."""
    weighing, size = result.weighing, len(result.names)
    if weighing is None:
        return Explanation("No order yet", (result.advice,))
    lines = [
        f"The answers fill a table of ratios. Unasked pairs get the values that fit best (the least λmax). "
        f"The weights are that table's {weighing.priorities.replace('-', ' ')}.",
        "",
    ]
    if weighing.cr is None:
        lines.append("An answer tests the others only when they already imply it, and none does yet.")
    else:
        ci, ri = f"{weighing.ci:.3f}", f"{weighing.ri:.4g} ({weighing.random_index})"
        lines += [
            f"λmax is {size} when all answers fit, and grows as they conflict. RI is the CI of random ones.",
            f"  CI = (λmax − n) ÷ (n − 1) = ({weighing.lambda_max:.3f} − {size}) ÷ {size - 1} = {ci}",
            f"  CR = CI ÷ RI = {ci} ÷ {ri} = {weighing.cr:.3f}",
        ]
    margin = "weight_drift" if result.subject == "criteria" else "close_enough"
    lines += [
        "",
        f"Settled: if each answer is somewhat off, many results fit them. In {result.settled:.0%} of those "
        f"{result.aim} stays about as it is.",
    ]
    keys = ("priorities", "random_index", "max_cr", "questions.stop_at", f"questions.{margin}")
    return Explanation(
        "How this is worked out", tuple(lines), tuple(rules.rule(f"pairwise.{k}") for k in keys)
    )
