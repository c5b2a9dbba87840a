"""Why each number of the matrix is what it is."""

from trimtab.app_model.explanation import Explanation
from trimtab.ranking import phrases
from trimtab.ranking.board import range_of
from trimtab.ranking.formula import method_of, scaling_of
from trimtab.ranking.live_ranks import LiveRanks
from trimtab.words import count, figure


def _short(value: float) -> str:
    return f"{value + 0.0:.6g}"


def explain_total(ranked: LiveRanks, index: int) -> Explanation:
    """A gap's total, term by term, and its rank."""
    board, rules = ranked.board, ranked.rules
    gap, total = board.gaps[index], ranked.totals[index]
    title = f"The total of {phrases.shortened(gap.name)}"
    if total is None:
        return Explanation(title, (f"It has no total and no rank: {ranked.why_unranked(index)}.",))
    width = max(len(phrases.shortened(name, 24)) for name in board.columns)
    lines = [
        f"It ranks {ranked.ranks[index]:,} of {count(len(ranked.order), 'ranked gap')}.",
        "",
        _formula(ranked),
    ]
    for column, criterion in enumerate(board.criteria):
        lines.append(f"  {phrases.shortened(criterion.name, 24):{width}}  {_term(ranked, index, column)}")
    if board.per:
        lines.append(f"  {phrases.shortened(board.per, 24):{width}}  ÷ {figure(gap.scores[board.per])}")
    lines.append(f"  {'total':{width}}  {ranked.total_text(index)}")
    if index in ranked.tied:
        tied = [board.gaps[i] for i in ranked.order if i != index and ranked.ranks[i] == ranked.ranks[index]]
        others = phrases.named([g.id for g in tied], {g.id: g.name for g in tied})
        lines += ["", f"It ties with {others}; tied gaps share the better rank."]
    if (rival := ranked.dominated.get(index)) is not None:
        name = phrases.quoted(board.gaps[rival].name)
        lines += [
            "",
            f"It is dominated: {name} is at least as good on every criterion, so no weights put it ahead.",
        ]
    set_by_board = {"scoring.method": board.method, "scoring.scaling": board.scaling}
    keys = [key for key, value in set_by_board.items() if value is None]
    return Explanation(title, tuple(lines), tuple(map(rules.rule, [*keys, "scoring.tie_tolerance"])))


def total_in_a_line(ranked: LiveRanks, index: int) -> str:
    """`0.40 × 3 + 0.60 × 4 = 3.60`, or nothing for a gap without a total."""
    board, total = ranked.board, ranked.totals[index]
    if total is None:
        return ""
    joint = " × " if method_of(board, ranked.rules) == "product" else " + "
    terms = joint.join(_term(ranked, index, at).partition(" = ")[0] for at in range(len(board.criteria)))
    if board.per:
        terms = f"({terms}) ÷ {figure(board.gaps[index].scores[board.per])}"
    return f"{terms} = {ranked.total_text(index)}"


def explain_score(ranked: LiveRanks, index: int, column: int) -> Explanation:
    """One score: its scale and rationale, and then the total that it is part of."""
    board = ranked.board
    gap, name = board.gaps[index], board.columns[column]
    whole = explain_total(ranked, index)
    lines = [f"{name} is {phrases.score(gap, name)}" if name in gap.scores else f"{name} has no score yet"]
    rules = whole.rules
    if column < len(board.criteria):
        criterion, (low, high) = board.criteria[column], ranked.scale(column)
        lines[0] += f", on a scale of {figure(low)} to {figure(high)}"
        lines[0] += " where lower is better" if criterion.cost else ""
        if criterion.scale is None:
            lines[0] += " (inferred from the scores)"
            rules += (ranked.rules.rule("board.inferred_scales"),)
    lines[0] += "."
    if range_of(gap, name):
        lines.append(
            f"It ranks by its middle, {figure(gap.scores[name])}, and the shortlist tries all of it."
        )
    if why := gap.rationales.get(name):
        lines.append(f"Why: {why}")
    return Explanation(phrases.shortened(gap.name), (*lines, "", *whole.lines), rules)


def explain_weights(ranked: LiveRanks, column: int | None) -> Explanation:
    """One weight, or the sum of them all."""
    criteria, rule = ranked.board.criteria, ranked.rules.rule("scoring.weight_tolerance")
    total = _short(sum(criterion.weight for criterion in criteria))
    lines = [
        f"{' + '.join(phrases.weight(criterion.weight) for criterion in criteria)} = {total}",
        f"A command needs them to sum to 1, give or take {rule.shown}"
        + (f", but {ranked.problem.cause}." if ranked.problem else ", and they do."),
        "Weights stay as they are typed. While they miss 1, the ranking uses their shares.",
    ]
    if column is None or not 0 <= column < len(criteria):
        return Explanation("The weights", tuple(lines), (rule,))
    criterion = criteria[column]
    share = phrases.percent(ranked.weights[column]) if ranked.weights and criterion.weight else "none"
    opening = [f"{criterion.name} has {share} of the say."]
    opening += [criterion.description] if criterion.description else []
    return Explanation(f"The weight of {phrases.shortened(criterion.name)}", (*opening, "", *lines), (rule,))


def _formula(ranked: LiveRanks) -> str:
    board = ranked.board
    per = f", divided by {board.per}" if board.per else ""
    if method_of(board, ranked.rules) == "product":
        terms = "scores, a cost dividing" if board.customary else "each score to the power of its weight"
        return f"The {board.customary or 'total'} is the product of {terms}{per}:"
    terms = "the scores" if board.customary else "weight × score"
    return f"The {board.customary or 'total'} is the sum of {terms}{per}:"


def _term(ranked: LiveRanks, index: int, column: int) -> str:
    board = ranked.board
    gap, criterion = board.gaps[index], board.criteria[column]
    score = gap.scores[criterion.name]
    weight = ranked.weights[column] * (len(board.criteria) if board.customary else 1)
    if method_of(board, ranked.rules) == "product":
        power = -weight if criterion.cost else weight
        base = {1.0: figure(score), -1.0: f"1/{figure(score)}"}.get(
            power, f"{figure(score)} ^ {_short(power)}"
        )
        return f"{base} = {_short(score**power)}"
    counted = (ranked.terms[index] or ())[column] * (gap.scores[board.per] if board.per else 1)
    term = f"{phrases.weight(weight)} × {_short(counted)} = {_short(weight * counted)}"
    if board.customary and len(set(ranked.weights)) == 1:
        term = _short(counted)
    if scaling_of(board, ranked.rules) == "minmax":
        return f"{term}   ({figure(score)}, scaled from worst 0 to best 1)"
    return f"{term}   (a cost: {figure(score)}, mirrored in its scale)" if criterion.cost else term
