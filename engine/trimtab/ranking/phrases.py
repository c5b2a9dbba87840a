"""The numbers and names of a ranking, as they are written for people."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from trimtab.ranking.board import Gap, amount_of, range_of
from trimtab.words import figure, listing, one_line

_LONGEST_NAME = 60
_MOST_NAMES = 4
_TOTALS_TOLD_APART = 10


def shortened(name: str, longest: int = _LONGEST_NAME) -> str:
    name = one_line(name)
    return name if len(name) <= longest else f"{name[: longest - 1].rstrip()}…"


def abridged(name: str, longest: int, others: Iterable[str]) -> str:
    """A name cut for a column. Its end is kept where its beginning would fit another name too."""
    name, kept = one_line(name), longest - 1
    if len(name) <= longest or not any(other != name and other.startswith(name[:kept]) for other in others):
        return shortened(name, longest)
    tail = min(kept // 2, len(name.rpartition(" ")[2]))
    return f"{name[: kept - tail].rstrip()}…{name[len(name) - tail :]}"


def quoted(name: str) -> str:
    """A name inside a sentence. One of several words gets quotation marks."""
    name = shortened(name)
    return f'"{name}"' if " " in name else name


def named(
    ids: Sequence[str],
    titles: Mapping[str, str] | Callable[[str], str],
    *,
    last: str = "and",
    most: int = _MOST_NAMES,
) -> str:
    """`A, B and C`, and a count in place of a long tail."""
    title = titles if callable(titles) else titles.__getitem__
    names = [quoted(title(gap)) for gap in ids[: most + 1]]
    if len(ids) > most + 1:
        names[most] = f"{len(ids) - most:,} more"
    return listing(names, last=last)


def correlation(value: float) -> str:
    """τ or ρ, rounded down: 0.799 is not shown as the 0.80 that it missed."""
    return f"{math.floor(round(value * 100, 9)) / 100:.2f}".replace("-", "−")


def weight(value: float) -> str:
    """Two decimals where they say it all, else three, and more for a very small weight."""
    if 0 < value < 0.005:
        return f"{value:.2g}"
    text = f"{value:.3f}"
    return text.removesuffix("0")


def score_range(low: float, high: float, written: Callable[[float], str] = figure) -> str:
    """`3-5`, and `-2..1` where a hyphen would be taken for a minus."""
    return f"{written(low)}{'..' if low < 0 else '-'}{written(high)}"


def score(gap: Gap, column: str, digits: int | None = None) -> str:
    """A gap's score or size as it was typed, or rounded to some decimals. Nothing if it has none."""

    def rounded(value: float) -> float:
        return value if digits is None else round(value, digits)

    if ends := range_of(gap, column):
        return score_range(rounded(ends[0]), rounded(ends[1]))
    amount = amount_of(gap, column)
    return "" if amount is None else figure(rounded(amount))


def weight_bound(value: float) -> str:
    """An end of a range of weights, where 0 and 1 are the ends of the scale."""
    return figure(value) if value in (0, 1) else weight(value)


def percent(share: float) -> str:
    """The size of a move, without its sign."""
    size = abs(share) * 100
    if size >= 1:
        return f"{size:,.0f}%"
    return f"{size:.1g}%" if size >= 0.01 else f"{size:.0e}%"


def move(share: float) -> str:
    """A relative move of a weight, such as +14%. From a weight of 0 there is no share to give."""
    return f"{'−' if share < 0 else '+'}{percent(share)}" if math.isfinite(share) else "a rise"


def signed(share: float) -> str:
    """A step as the rules give it, such as +20% or −12.5%."""
    return f"{'−' if share < 0 else '+'}{figure(abs(share) * 100)}%"


def total_writer(best_first: Iterable[float]) -> Callable[[float], str]:
    """How all of one ranking's totals are written: with as few decimals as tell its first ones apart."""
    best = list(islice(best_first, _TOTALS_TOLD_APART))
    largest = max(map(abs, best), default=0)
    if largest and not 0.001 <= largest < 1e12:
        return "{:.6g}".format
    distinct = len({f"{total:.9g}" for total in best})
    fewest = 0 if largest >= 100 else 2 if largest >= 1 else 3
    enough = (
        n
        for n in range(fewest, fewest + 3)
        if len({round(float(f"{total:.15g}"), n) for total in best}) >= distinct
    )
    decimals = next(enough, fewest + 3)

    def written(total: float) -> str:
        rounded = round(float(f"{total:.15g}"), decimals) + 0.0
        return f"{rounded:,.{decimals}f}" if rounded or abs(total) <= largest * 1e-9 else f"{total:.2g}"

    return written
