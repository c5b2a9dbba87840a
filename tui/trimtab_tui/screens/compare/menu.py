"""The lines of the Compare screen: what can be started, and what has been judged."""

from typing import TYPE_CHECKING, NamedTuple

from trimtab.api.perturb import phrases
from trimtab.app_model.comparisons import SHEETS, items_of, sheets_on
from trimtab.app_model.judgments import JUDGMENTS, closest_call, tie_break
from trimtab.words import count, listing
from trimtab_tui import tones

if TYPE_CHECKING:
    from trimtab.app_model.judgments import StoredJudgment
    from trimtab.app_model.state import State
    from trimtab.pairwise.sheets import Subject

_MOST_NAMED = 3


class MenuLine(NamedTuple):
    """It leads to a `pair` of gaps, to the comparisons of a `subject`, or else to picking two gaps."""

    label: str
    words: str
    tone: str = ""
    about: str = ""
    pair: tuple[str, str] | None = None
    subject: "Subject | None" = None
    document: str | None = None
    """The name of the stored judgment that it shows."""
    damaged: bool = False


def lines(state: "State") -> list[MenuLine]:
    names = {gap.id: gap.name for gap in state.board.gaps}
    found = []
    if call := closest_call(state.board, state.rules):
        words = f"{names[call.a]} against {names[call.b]}"
        kept = tie_break(state.all(JUDGMENTS).values(), state.board_name, call.a, call.b, state.rules)
        about = f"{call.summary} Settle it one criterion at a time."
        if kept and kept.preferred:
            by = listing(kept.people, most=_MOST_NAMED)
            about = f"{call.summary} Judged by {by}: {phrases.quoted(names[kept.preferred])} is preferred."
        found.append(MenuLine("Closest call", words, about=about, pair=(call.a, call.b)))
    found += [
        MenuLine(
            "Two gaps",
            "Pick any two, and settle them",
            about="See both records side by side, and say for each criterion which is better, how much and "
            "why. It never ends on a tie.",
        ),
        _comparisons(
            state,
            "criteria",
            "Weights",
            "Say which of two criteria matters more, a few times. You get weights, see how they would change "
            "the ranking, and can put them on the board.",
        ),
        _comparisons(
            state,
            "gaps",
            "Ranking",
            "For when you do not trust the scores: say which of two gaps is more worth doing. Each question "
            "is the most telling one, and you are told when to stop.",
        ),
    ]
    stored = state.all(JUDGMENTS).items()
    found += [
        _judged(name, judgment, names, state)
        for name, judgment in stored
        if judgment.board == state.board_name
    ]
    for error in (*state.damaged(JUDGMENTS).values(), *state.damaged(SHEETS).values()):
        found.append(MenuLine("✗ Damaged", error.file, tones.BAD, str(error), damaged=True))
    return found


def _comparisons(state: "State", subject: "Subject", label: str, about: str) -> MenuLine:
    sheets = sheets_on(state.all(SHEETS), state.board_name, subject)
    if subject == "criteria":
        now = (
            f"  {phrases.weight(criterion.weight):5} {criterion.name}" for criterion in state.board.criteria
        )
        about = "\n".join([about, "", "The board's weights now:", *now])
    if sheets:
        words = listing(
            [f"{count(len(s.answers), 'answer')} by {s.person}" for s in sheets], most=_MOST_NAMED
        )
    else:
        size = len(items_of(state.board, subject, state.rules))
        items = count(size, "criterion", "criteria") if subject == "criteria" else count(size, "gap")
        words = f"Compare the {items}, two at a time" if size > 1 else f"It takes two {subject}"
    return MenuLine(label, words, about=about, subject=subject)


def _judged(name: str, stored_judgment: "StoredJudgment", names: dict[str, str], state: "State") -> MenuLine:
    pair, outcome = (stored_judgment.a, stored_judgment.b), stored_judgment.outcome
    first, second = (
        names.get(gap, gap)
        for gap in (pair[::-1] if outcome and outcome.preferred == stored_judgment.b else pair)
    )
    if outcome:
        reasons = [f"{answer.criterion}: {answer.why}" for answer in stored_judgment.answers if answer.why]
        about = "\n".join([outcome.rationale, *reasons])
        return MenuLine(
            f"✓ {stored_judgment.person}", f"{first} over {second}", tones.GOOD, about, pair, document=name
        )
    about = (
        f"Not finished: {len(stored_judgment.answers)} of {len(state.board.criteria)} criteria are answered."
    )
    return MenuLine(
        f"… {stored_judgment.person}", f"{first} against {second}", tones.WARN, about, pair, document=name
    )
