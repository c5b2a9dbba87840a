"""People's judgments of two gaps, and what their runs of comparisons come to."""

from collections.abc import Iterator, Sequence

from trimtab.pairwise.stored_judgment import StoredJudgment
from trimtab.pairwise.surveys import Survey
from trimtab.ranking import phrases
from trimtab.ranking.board import Board
from trimtab.reports.document import Aside, Block, Chapter, Chart, Heading, Verdict, listed, rest, table
from trimtab.reports.tracks import Mark, TrackScale
from trimtab.rules import Rules
from trimtab.words import count


def pairwise_chapter(
    stored_judgments: Sequence[StoredJudgment], surveys: Sequence[Survey], board: Board, rules: Rules
) -> Chapter:
    titles = {gap.id: gap.name for gap in board.gaps}
    rows = []
    for stored_judgment in stored_judgments:
        if outcome := stored_judgment.outcome:
            other = stored_judgment.b if outcome.preferred == stored_judgment.a else stored_judgment.a
            band = rules.pairwise.strengths.get(outcome.strength)
            names = (titles.get(gap, gap) for gap in (outcome.preferred, other))
            rows.append(
                (*names, band.label if band else outcome.strength, stored_judgment.person, outcome.rationale)
            )
    blocks: list[Block] = []
    answers = [
        f"From comparing the {survey.subject}: "
        f"{survey.contrast.summary if survey.contrast else survey.advice}"
        for survey in surveys
    ]
    if stored_judgments:
        blocks += [Heading("One gap against another")]
        blocks += listed(("Preferred", "To", "Margin", "By", "Why"), rows, rules.reports.rows)
        if unfinished := len(stored_judgments) - len(rows):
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
    if (priorities := survey.priorities) is None:
        yield f"{asked} {survey.advice}"
        return
    yield " ".join(other.summary for other in (priorities, survey.agreement, survey.contrast) if other)
    people, order = priorities.people[: rules.reports.detailed], survey.order[:most]
    rows = [
        (
            survey.names[place.item],
            phrases.weight(place.weight),
            *(phrases.weight(person.weights[place.item]) if person.weights else "" for person in people),
        )
        for place in order
    ]
    header = ("Criterion" if about_weights else "Gap", "Weight", *(person.name for person in people))
    scale = TrackScale([0, *(place.weight for place in order)])
    tracks = tuple((Mark("bar", 0, scale(place.weight)),) for place in order)
    yield Chart(table(header, rows, "<" + ">" * (len(header) - 1)), tracks, 2)
    yield from rest(len(survey.order), most, "row")
    yield from rest(len(priorities.people), len(people), "person", "people")
    yield Aside(f"{asked} Priorities: {priorities.priorities}. Random index: {priorities.random_index}.")
