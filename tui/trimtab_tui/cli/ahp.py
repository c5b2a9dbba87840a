"""`trimtab ahp`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trimtab.api.ahp import ahp, ratio_text
from trimtab.api.inputs.tables import TableOptions
from trimtab.api.perturb import phrases
from trimtab.app_model.comparisons import preference_text
from trimtab.words import listing
from trimtab_tui.cli.options import shared_options
from trimtab_tui.cli.output import emit, table, wrapped
from trimtab_tui.cli.table_options import file_options

if TYPE_CHECKING:
    from trimtab.pairwise.priorities import Priorities

_BAR = 24
_MOST_ESTIMATES = 6


@click.command("ahp")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(path_type=Path, allow_dash=True), metavar="FILE..."
)
@file_options
@shared_options
def ahp_command(files: tuple[Path, ...], options: TableOptions, as_json: bool, rules: Path | None) -> None:
    """Get weights from a square table of comparisons, and see how consistent they are.

    A cell says how many times its row outweighs its column. One half is enough, 1/3 is a number,
    and a blank is unasked. Several files are one for each person.

    \b
    A table:
      ,speed,cost,risk
      speed,1,3,5
      cost,,1,2
      risk,,,1

    \b
    Examples:
      trimtab ahp criteria.csv
      trimtab ahp ana.csv bo.csv chen.csv --json
    """
    emit(ahp(*files, options=options, rules=rules), as_json, _as_text)


def _as_text(priorities: "Priorities") -> Iterator[str]:
    first = [item for item, rank in priorities.ranks.items() if rank == 1]
    lead = f"{listing(first, most=4)} {'weighs' if len(first) == 1 else 'weigh'} most"
    yield wrapped(
        f"{'All weigh the same' if len(first) == len(priorities.ranks) else lead}. {priorities.summary}"
    )
    yield ""
    yield from _weights(priorities)
    yield ""
    method = f"Priorities by {priorities.priorities.replace('-', ' ')}"
    if priorities.cr is None:
        yield f"{method}."
    else:
        yield wrapped(
            f"{method}. The inconsistency is {priorities.cr:.3f} times that of random answers (CR): "
            f"CI {priorities.ci:.3f} ÷ RI {priorities.ri:.4g} ({priorities.random_index}), "
            f"from the largest eigenvalue (λmax) {priorities.lambda_max:.3f}."
        )
    yield from _section(
        "Revisit one of these:",
        [
            (
                preference_text(r.a, r.b, r.current),
                "→",
                preference_text(r.a, r.b, r.value),
                f"inconsistency {r.cr:.3f}",
            )
            for r in priorities.revision_suggestions
        ],
    )
    yield from _section("Preference cycles:", [(" > ".join((*ring, ring[0])),) for ring in priorities.cycles])
    if len(priorities.completed) <= _MOST_ESTIMATES:
        yield from _section(
            "Completed:", [(preference_text(e.a, e.b, e.value),) for e in priorities.completed]
        )
    if priorities.agreement:
        yield ""
        yield wrapped(priorities.agreement.summary)
        yield from _section(
            "They differ most on:",
            [
                (f"{d.a} over {d.b}", ", ".join(f"{who} {ratio_text(v)}" for who, v in d.answers.items()))
                for d in priorities.agreement.differences
            ],
        )


def _weights(priorities: "Priorities") -> list[str]:
    people, most = priorities.people, max(priorities.weights.values())
    rows = [("#", "Item", "weight", *(person.name for person in people))]
    for item in sorted(priorities.ranks, key=priorities.ranks.__getitem__):
        weight = priorities.weights[item]
        own = (phrases.weight(person.weights[item]) if person.weights else "-" for person in people)
        rows.append(
            (
                str(priorities.ranks[item]),
                item,
                phrases.weight(weight).ljust(len("0.000")),
                *own,
                "█" * round(_BAR * weight / most),
            )
        )
    if people:
        crs = (priorities.cr, *(person.cr for person in people))
        rows.append(("", "inconsistency", *("untested" if cr is None else f"{cr:.3f}" for cr in crs)))
    return table(rows, "><>" + ">" * len(people))


def _section(heading: str, rows: list[tuple[str, ...]]) -> list[str]:
    return ["", heading, *table(rows, indent="  ")] if rows else []
