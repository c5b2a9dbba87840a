"""Settle a file's doubtful references by its certain ones."""

from collections.abc import Iterator

from trimtab.stack.judging.verdict import Verdict
from trimtab.stack.sightings.sighting import Sighting

Judged = list[tuple[Sighting, Verdict]]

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
    backed: dict[int, list[Verdict]] = {}
    for sighting, verdict in judged:
        if (
            verdict.by_repetition
            and verdict.certainty != "certain"
            and verdict.target
            and verdict.target.id in sure
        ):
            backed.setdefault(sighting.start, []).append(verdict)
    for verdict in (verdicts[0] for verdicts in backed.values() if len(verdicts) == 1):
        verdict.certainty, verdict.reason = "certain", "the same file certainly refers to it elsewhere"
    taken = {sighting.start for sighting, verdict in judged if verdict.certainty == "certain"}
    return [
        (s, v)
        for s, v in judged
        if v.certainty == "certain" or (v.certainty != "latent" and s.start not in taken)
    ]


def _blocks(judged: Judged) -> Iterator[Judged]:
    """Names of one kind that are written alike on neighbouring lines."""
    open_blocks: dict[tuple[str, str, bool], Judged] = {}
    for sighting, verdict in judged:
        if (
            verdict.target
            and sighting.form not in _APART
            and (verdict.certainty == "certain" or verdict.by_company)
        ):
            form = "name" if sighting.form in _BARE else sighting.form
            block = open_blocks.setdefault((verdict.target.kind, form, sighting.in_code), [])
            if block and sighting.line - block[-1][0].line > _LINES_APART:
                yield block[:]
                block.clear()
            block.append((sighting, verdict))
    yield from open_blocks.values()
