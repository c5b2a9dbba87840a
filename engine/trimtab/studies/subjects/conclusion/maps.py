"""Where a conclusion holds when two axes move together."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

from trimtab.rules.schema.studies import MapRules
from trimtab.studies.figures import evenly
from trimtab.studies.results import HoldsMap
from trimtab.studies.subject import StudyRun, Sweep
from trimtab.studies.subjects.conclusion.assumptions import Interaction
from trimtab.studies.subjects.conclusion.model import Model


def holds_maps(
    model: Model, sweeps: Mapping[str, Sweep], run: StudyRun, pairs: Sequence[Interaction], rules: MapRules
) -> Iterator[HoldsMap]:
    """The pairs that change the conclusion only together come first, then the strongest axes."""
    axes = [d.axis for d in run.drivers if d.axis in sweeps and sweeps[d.axis].low < sweeps[d.axis].high]
    telling = (pair.axes for pair in pairs if pair.only_together and set(pair.axes) <= set(axes))
    drawn: set[frozenset[str]] = set()
    for x_axis, y_axis in chain(telling, combinations(axes, 2)):
        if len(drawn) == rules.pairs:
            return
        if frozenset((x_axis, y_axis)) not in drawn:
            run.progress(len(drawn), rules.pairs)
            drawn.add(frozenset((x_axis, y_axis)))
            yield _map(model, x_axis, y_axis, sweeps, rules)


def _map(model: Model, x_axis: str, y_axis: str, sweeps: Mapping[str, Sweep], rules: MapRules) -> HoldsMap:
    across, up = sweeps[x_axis], sweeps[y_axis]
    xs, ys = evenly(across.low, across.high, rules.columns), evenly(up.low, up.high, rules.rows)
    same, other = "-+" if model.concluded is False else "+-"
    marks = {False: same, True: other, None: "?"}
    cells = tuple("".join(marks[model.differs({x_axis: x, y_axis: y})] for x in xs) for y in ys)
    sentence = _sentence(cells, x_axis, y_axis)
    return HoldsMap(sentence, x_axis, y_axis, tuple(xs), tuple(ys), (across.baseline, up.baseline), cells)


def _sentence(cells: Sequence[str], x_axis: str, y_axis: str) -> str:
    marks = "".join(cells)
    over = f"{x_axis} and {y_axis}"
    if "-" not in marks:
        return (
            f"The conclusion holds wherever {over} were tried{' and gave an output' if '?' in marks else ''}."
        )
    if "+" not in marks:
        return f"The conclusion holds nowhere that {over} were tried."
    columns = ["".join(column) for column in zip(*cells, strict=True)]
    sides = [
        f"{axis} {side}" for axis, lines in ((x_axis, columns), (y_axis, cells)) if (side := _side(lines))
    ]
    return (
        f"The conclusion fails with {' and '.join(sides)}." if sides else f"It fails in patches over {over}."
    )


def _side(lines: Sequence[str]) -> str:
    """Which end of an axis the failures gather at, if they do."""
    failing = [line.count("-") for line in lines]
    if failing[0] > failing[-1] and failing == sorted(failing, reverse=True):
        return "low"
    return "high" if failing[0] < failing[-1] and failing == sorted(failing) else ""
