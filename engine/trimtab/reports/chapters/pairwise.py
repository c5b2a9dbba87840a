"""People's judgments of two gaps, and what their runs of comparisons come to."""

from collections.abc import Iterator, Sequence

from trimtab.pairwise.sittings import Sitting
from trimtab.pairwise.surveys import Survey
from trimtab.ranking.board import Board
from trimtab.reports.document import Aside, Block, Chapter, Chart, Heading, Verdict, listed, rest, table
from trimtab.reports.tracks import Mark, Scale
from trimtab.rules import Rules
from trimtab.wording import count


def pairwise_chapter(
    sittings: Sequence[Sitting], surveys: Sequence[Survey], board: Board, rules: Rules
) -> Chapter:
    titles = {gap.id: gap.name for gap in board.gaps}
    rows = []
    for sitting in sittings:
        if outcome := sitting.outcome:
            other = sitting.b if outcome.preferred == sitting.a else sitting.a
            band = rules.pairwise.strengths.get(outcome.strength)
            names = (titles.get(gap, gap) for gap in (outcome.preferred, other))
            rows.append((*names, band.label if band else outcome.strength, sitting.person, outcome.rationale))
    blocks: list[Block] = []
    answers = [
        f"From comparing the {each.subject}: {each.contrast.summary if each.contrast else each.advice}"
        for each in surveys
    ]
    if sittings:
        blocks += [Heading("One gap against another")]
        blocks += listed(("Preferred", "To", "Margin", "By", "Why"), rows, rules.reports.rows)
        if unfinished := len(sittings) - len(rows):
            blocks.append(f"{count(unfinished, 'judgment is', 'judgments are')} not finished.")
        answers.append(f"{count(len(rows), 'judgment')} of one gap against another.")
    for survey in surveys:
        blocks += _survey(survey, rules)
    return Chapter("Pairwise judgments", tuple(blocks), Verdict(" ".join(answers)))


def _survey(survey: Survey, rules: Rules) -> Iterator[Block]:
    about_weights, most = survey.subject == "criteria", rules.reports.rows
    yield Heading(
        "Weights from comparing the criteria" if about_weights else "An order from comparing the gaps"
    )
    asked = f"{survey.asked:,} of {count(survey.pairs, 'pair')} compared."
    if (weighing := survey.weighing) is None:
        yield f"{asked} {survey.advice}"
        return
    yield " ".join(each.summary for each in (weighing, survey.agreement, survey.contrast) if each)
    people, order = weighing.people[: rules.reports.detailed], survey.order[:most]
    rows = [
        (
            survey.names[place.item],
            f"{place.weight:.3f}",
            *(f"{each.weights[place.item]:.3f}" if each.weights else "" for each in people),
        )
        for place in order
    ]
    header = ("Criterion" if about_weights else "Gap", "Weight", *(each.name for each in people))
    scale = Scale([0, *(place.weight for place in order)])
    tracks = tuple((Mark("bar", 0, scale(place.weight)),) for place in order)
    yield Chart(table(header, rows, "<" + ">" * (len(header) - 1)), tracks, 2)
    yield from rest(len(survey.order), most, "row")
    yield from rest(len(weighing.people), len(people), "person", "people")
    yield Aside(f"{asked} Priorities: {weighing.priorities}. Random index: {weighing.random_index}.")
