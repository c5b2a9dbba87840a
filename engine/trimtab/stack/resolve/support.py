"""Settle a file's doubtful references by its certain ones."""

from collections.abc import Iterable, Iterator
from itertools import starmap

from trimtab.stack.matches.match import Match
from trimtab.stack.resolve.resolution import Resolution

Judged = list[tuple[Match, Resolution]]

# A list may have a blank line between its entries.
_LINES_APART = 2
_APART = ("path", "link", "import")
_BARE = ("name", "phrase", "aside", "argument")


def supported(judged: Judged, company: int) -> Judged:
    """The verdicts, made certain where the rest of the file vouches for them. That rules out the others."""
    if all(verdict.certainty not in ("possible", "latent") for _, verdict in judged):
        return judged
    taken = {match.start for match, verdict in judged if verdict.certainty == "certain"}
    # Where an agent and a skill share a name, the longer list has it; of equal ones, the agents'.
    lists = [block for block in (*_series(judged), *_blocks(judged)) if len(block) >= company]
    for block in sorted(lists, key=lambda block: (len(block), _is_agent(block[0][1])), reverse=True):
        entries = [(s, v) for s, v in block if v.certainty == "certain" or s.start not in taken]
        targets = {verdict.target.id for _, verdict in entries if verdict.target}
        is_long_series = (
            len(targets) > company and len({match.series or match.start for match, _ in entries}) == 1
        )
        if len(targets) >= company and (is_long_series or any(starmap(_vouches, entries))):
            for match, verdict in entries:
                if verdict.certainty != "certain":
                    verdict.certainty, verdict.reason = "certain", "it is listed among other assets"
                    taken.add(match.start)
    sure = {verdict.target.id for _, verdict in judged if verdict.target and verdict.certainty == "certain"}
    backed: dict[int, list[Resolution]] = {}
    for match, verdict in judged:
        if (
            verdict.by_repetition
            and match.start not in taken
            and verdict.target
            and verdict.target.id in sure
        ):
            backed.setdefault(match.start, []).append(verdict)
    for verdict in (verdicts[0] for verdicts in backed.values() if len(verdicts) == 1):
        verdict.certainty, verdict.reason = "certain", "the same file certainly refers to it elsewhere"
    taken = {match.start for match, verdict in judged if verdict.certainty == "certain"}
    return [(s, v) for s, v in judged if v.certainty == "certain" or s.start not in taken]


def _is_agent(verdict: Resolution) -> bool:
    return verdict.target is not None and verdict.target.kind == "agent"


def _vouches(match: Match, verdict: Resolution) -> bool:
    """Commands are named like kinds of commit and much else, but a list of agents' names lists agents."""
    stands_out = (match.marked or match.form == "aside") and _is_agent(verdict)
    return (
        verdict.certainty == "certain"
        or verdict.is_role
        or stands_out
        or bool(match.series and match.set_apart)
    )


def _series(judged: Judged) -> Iterable[Judged]:
    """Names of one kind that follow each other in a sentence."""
    series: dict[tuple[int, str], Judged] = {}
    for match, verdict in judged:
        if match.series and verdict.target and (verdict.certainty == "certain" or verdict.by_convention):
            series.setdefault((match.series, verdict.target.kind), []).append((match, verdict))
    return series.values()


def _blocks(judged: Judged) -> Iterator[Judged]:
    """Names of one kind that are written alike on neighbouring lines."""
    open_blocks: dict[tuple[str, str, bool], Judged] = {}
    for match, verdict in judged:
        if (
            verdict.target
            and match.form not in _APART
            and (verdict.certainty == "certain" or verdict.by_company)
        ):
            form = "name" if match.form in _BARE else match.form
            block = open_blocks.setdefault((verdict.target.kind, form, match.in_code), [])
            if block and match.line - block[-1][0].line > _LINES_APART:
                yield block[:]
                block.clear()
            block.append((match, verdict))
    yield from open_blocks.values()
