"""Settle a file's doubtful references by its certain ones."""

from collections.abc import Iterator

from trimtab.stack.matches.match import Match
from trimtab.stack.resolve.resolution import Resolution

Judged = list[tuple[Match, Resolution]]

# A list may have a blank line between its entries.
_LINES_APART = 2
_APART = ("path", "link", "import")
_BARE = ("name", "phrase", "aside", "argument")


def supported(judged: Judged, company: int) -> Judged:
    """The references that stand, with those made certain that the rest of the file vouches for."""
    if all(verdict.certainty not in ("possible", "latent") for _, verdict in judged):
        return judged
    for block in _blocks(judged):
        targets = {verdict.target.id for _, verdict in block if verdict.target}
        # Commands are named like kinds of commit and much else, but a list of agents' names lists agents.
        vouched = any(
            v.certainty == "certain"
            or ((s.marked or s.form == "aside") and v.target and v.target.kind == "agent")
            for s, v in block
        )
        if len(targets) >= company and vouched:
            for _, verdict in block:
                if verdict.certainty != "certain":
                    verdict.certainty, verdict.reason = "certain", "it is listed among other assets"
    sure = {verdict.target.id for _, verdict in judged if verdict.target and verdict.certainty == "certain"}
    backed: dict[int, list[Resolution]] = {}
    for match, verdict in judged:
        if (
            verdict.by_repetition
            and verdict.certainty != "certain"
            and verdict.target
            and verdict.target.id in sure
        ):
            backed.setdefault(match.start, []).append(verdict)
    for verdict in (verdicts[0] for verdicts in backed.values() if len(verdicts) == 1):
        verdict.certainty, verdict.reason = "certain", "the same file certainly refers to it elsewhere"
    taken = {match.start for match, verdict in judged if verdict.certainty == "certain"}
    return [
        (s, v)
        for s, v in judged
        if v.certainty == "certain" or (v.certainty != "latent" and s.start not in taken)
    ]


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
