"""Open a wizard from any screen."""

from typing import TYPE_CHECKING

from trimtab.app_model.comparisons import SHEETS, sheet_for, survey
from trimtab.app_model.judgments import (
    JUDGMENTS,
    IncompleteGapError,
    gaps_to_pick,
    judgment_for,
    judgment_state_of,
)
from trimtab.errors import InputError
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.screens.compare.many_pairs import ManyPairs
from trimtab_tui.screens.compare.two_gaps import TwoGaps
from trimtab_tui.shell.part import Part

if TYPE_CHECKING:
    from trimtab.pairwise.sheets import Subject


def open_judgment(part: Part, a: str, b: str) -> None:
    """Start or resume this person's judgment of two gaps, or say what one of them lacks."""
    state = part.state
    name, stored_judgment = judgment_for(state.all(JUDGMENTS), state.board_name, a, b, state.person)
    state.require(JUDGMENTS, JUDGMENTS.path(name))
    try:
        part.ask(TwoGaps(judgment_state_of(stored_judgment, state.board, state.rules)))
    except IncompleteGapError as refusal:
        gap = refusal.gap_id
        why = [tones.text((f"✗ {refusal.cause}.", tones.BAD)), tones.text(refusal.remedy)]
        choice = Choice("This gap is incomplete", [Option(gap, "Go and fill it in", key="e")], intro=why)
        part.ask(choice, lambda gap: part.go("gaps", gap=gap, edit=True))
    except InputError as error:
        # The engine's way out is a flag of the command, which is of no use here.
        raise InputError(error.cause, remedy="Put that right on the Gaps screen.") from error


def pick_two_gaps(part: Part) -> None:
    """Ask for one gap, and then for another, those nearest to it first."""

    def options(against: str | None) -> list[Option[str]]:
        return [Option(*candidate) for candidate in gaps_to_pick(part.state.board, part.state.rules, against)]

    def pick_second(a: str) -> None:
        part.ask(Choice("Against which gap?", options(a), search=True), lambda b: open_judgment(part, a, b))

    if len(first := options(None)) < 2:
        raise InputError("It takes two gaps", remedy="Add them on the Gaps screen.")
    part.ask(Choice("Settle which gap?", first, search=True), pick_second)


def open_comparisons(part: Part, subject: "Subject") -> None:
    """Start or resume this person's comparisons of the criteria or the gaps."""
    state = part.state
    name, sheet = sheet_for(state.all(SHEETS), state.board_name, subject, state.person)
    state.require(SHEETS, SHEETS.path(name))
    part.ask(ManyPairs(sheet, survey(state.board, subject, [sheet], state.rules)))
