"""The words around the matrix: about the cell in focus, and about the board as a whole."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.app_model.gap_explanations import total_in_a_line
from trimtab.app_model.gaps import change_words, lacking_fields, phrases
from trimtab.gap_fields import SHOWN_FIELDS
from trimtab.words import capitalized, figure, listing
from trimtab_tui import tones
from trimtab_tui.screens.gaps.cost_column import gate_tone

if TYPE_CHECKING:
    from trimtab.api.inputs.costs import GapCost
    from trimtab.ranking.board import Gap
    from trimtab.ranking.live_ranks import LiveRanks
    from trimtab.ranking.perturbation import Perturbation
    from trimtab.rules import Rules
    from trimtab.tables.result import CellProblem


def about_gap(
    ranked: "LiveRanks",
    index: int,
    column: int,
    problem: "CellProblem | None",
    extras: Sequence[Text],
) -> Iterator[Text]:
    """What matters most comes first, since a small screen shows only three lines."""
    board = ranked.board
    gap = board.gaps[index]
    name = board.columns[column] if 0 <= column < len(board.columns) else None
    if problem:
        yield tones.text((f"✗ {problem.place}: {problem.cause}. Type the score here.", tones.BAD))
    elif reason := ranked.why_unranked(index):
        yield tones.text((f"Not ranked: {reason}.", tones.MUTED if gap.closed else tones.WARN))
    if name in gap.rationales:
        yield _labelled(f"* {name}", gap.rationales[name])
    yield from extras
    if gap.description:
        yield tones.text(gap.description)
    if arithmetic := total_in_a_line(ranked, index):
        yield _labelled("Total", arithmetic)
    if gap.incomplete or lacking_fields(gap, ranked.rules):
        lacks = listing(lacking_fields(gap, ranked.rules), last="or")
        yield tones.text((f"? Incomplete: {f'it has no {lacks}' if lacks else 'marked so'}.", tones.WARN))
    if (rival := ranked.dominated.get(index)) is not None:
        better = phrases.quoted(board.gaps[rival].name)
        yield tones.text((f"Dominated: {better} is at least as good on every criterion.", tones.MUTED))
    facts = {field.label: field.text(gap) for field in SHOWN_FIELDS}
    facts |= {f"* {other}": why for other, why in gap.rationales.items() if other != name}
    yield from (_labelled(label, text) for label, text in facts.items() if text)


def about_change(gap: "Gap", cost: "GapCost | None", rules: "Rules") -> Text:
    if cost is None or cost.problem:
        what = listing([change_words(change) for change in gap.changes], most=2)
        return tones.text(_labelled("Change", f"{what}. "), about_cost(cost, rules) if cost else "")
    what = listing([change.title for change in cost.changes], most=2)
    return tones.text(f"{what}. ", about_cost(cost, rules))


def about_cost(cost: "GapCost", rules: "Rules") -> Text:
    if cost.problem or cost.gate not in rules.gates:
        return tones.text((f"✗ {capitalized(cost.problem)}", tones.BAD))
    planned = f", in the plan {cost.plan}" if cost.plan else ""
    return tones.text(
        (rules.gates[cost.gate].label, gate_tone(cost.gate, rules)), f": {cost.price}{planned}."
    )


def about_criterion(ranked: "LiveRanks", column: int) -> Iterator[Text]:
    if 0 <= column < len(ranked.board.criteria):
        criterion, (low, high) = ranked.board.criteria[column], ranked.scale(column)
        better = "lower" if criterion.cost else "higher"
        yield _labelled(criterion.name, f"{figure(low)} to {figure(high)}, and {better} is better.")
        if criterion.description:
            yield tones.text(criterion.description)
    yield tones.text(("Weights stay as you type them, and count by their shares.", tones.MUTED))


def verdict_line(result: "Perturbation") -> Text:
    count = len(result.rules.verdicts)
    verdict, space, rest = result.headline.partition("   ")
    tone = tones.grade(count - 1 - result.verdict.index, count)
    return tones.text((verdict, f"bold {tone}"), space, (rest, tones.WARN if rest.startswith("!") else ""))


def _labelled(label: str, text: str) -> Text:
    return tones.text((f"{label}: ", tones.MUTED), text)
