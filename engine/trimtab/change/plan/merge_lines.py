"""What only the old asset of a merge says, which would be lost with it."""

import re
from collections.abc import Iterator

import msgspec

from trimtab.change.plan.model import Change, Plan
from trimtab.change.plan.progress import Progress
from trimtab.change.rewrite.deprecation_notice import is_notice
from trimtab.rules import Rules
from trimtab.stack import text
from trimtab.stack.model import Asset
from trimtab.stack.trees import Tree, read_or_none
from trimtab.words import listing

_NAMED = 3
_WORD = re.compile(r"\w+")
_LIST_NUMBER = re.compile(r"^\s*\d+[.)]\s", re.MULTILINE)
_HEADING_OR_FENCE = re.compile(r"\ufeff?#+ |\s*(?:```|~~~)")


class OwnLine(msgspec.Struct, frozen=True):
    """A line of the old asset that its successor lacks. A file that is not text has line 0."""

    file: str
    line: int
    text: str


def to_carry_over(progress: Progress, change: Change, rules: Rules) -> tuple[OwnLine, ...]:
    """The lines that a merge's BRIDGE still waits for."""
    if change.kind != "replace":
        return ()
    session = progress.plan.sessions[progress.sessions_of(change)[0]]
    old, new = (progress.stack.by_id.get(asset) for asset in (change.asset, change.successors[0].id))
    checked = any(step.checked_by for step in session.steps if step.asset == change.asset)
    if not (old and new) or checked or session.checkpoint == "passed":
        return ()
    waits = progress.watches_successor(change) or progress.edited_files(old.id)
    return own_lines(old, new, progress.tree, rules) if waits else ()


def lost_lines_note(progress: Progress, change: Change, rules: Rules) -> list[str]:
    """What REMOVE says of the lines that nobody has carried over, where the merge does not wait for them."""
    heir = progress.stack.by_id.get(change.successors[0].id) if change.kind == "replace" else None
    if heir is None or to_carry_over(progress, change, rules):
        return []
    lines = own_lines(progress.stack.by_id[change.asset], heir, progress.tree, rules)
    places = listing([f"{line.file}:{line.line}" for line in lines], most=_NAMED)
    return [f"What only {change.name} says is deleted with it: {places}."] if lines else []


def with_merges_watched(progress: Progress, rules: Rules) -> Plan:
    """A new plan that watches each successor which a person has lines to carry over to."""
    stack, seen = progress.stack, dict(progress.plan.seen)
    for change in (change for change in progress.plan.changes if change.kind == "replace"):
        new = stack.by_id[change.successors[0].id]
        if own_lines(stack.by_id[change.asset], new, progress.tree, rules):
            seen |= {path: progress.fingerprint(path) for path in new.files}
    return msgspec.structs.replace(progress.plan, seen=seen)


def own_lines(old: Asset, new: Asset, tree: Tree, rules: Rules) -> tuple[OwnLine, ...]:
    """Lines are compared by their words, so wrapping, emphasis, numbering and the two names do not count."""
    names = sorted({*old.names, *new.names}, key=len, reverse=True)
    named = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names))})(?![\w-])", re.IGNORECASE)

    def words(content: str) -> str:
        return " ".join(_WORD.findall(named.sub("it", _LIST_NUMBER.sub("", content)).casefold()))

    files = [read_or_none(tree, path) or b"" for path in new.files]
    texts = [text.decode(data) for data in files if not text.is_binary(data)]
    lines = {words(line) for content in texts for line in content.split("\n")}
    whole = f" {' '.join(map(words, texts))} "
    found = []
    for path in old.files:
        data = read_or_none(tree, path) or b""
        if text.is_binary(data):
            found += [] if data in files else [OwnLine(path, 0, "(the whole file, which is not text)")]
            continue
        for number, line in _statements(text.decode(data), path, old, rules):
            if (said := words(line)) and said not in lines and f" {said} " not in whole:
                found.append(OwnLine(path, number, text.valid(line).strip("\ufeff \t\r")))
    return tuple(found)


def _statements(content: str, path: str, asset: Asset, rules: Rules) -> Iterator[tuple[int, str]]:
    """A file's lines, but for headings, the notice, and the keys that only say which asset it is."""
    skipped: set[int] = set()
    for scalar in asset.front_matter.scalars if path == asset.id else ():
        if scalar.keys[0] in rules.plans.unmerged_keys:
            first = content.count("\n", 0, max(0, content.rfind(scalar.keys[0], 0, scalar.start)))
            skipped.update(range(first, content.count("\n", 0, max(scalar.start, scalar.end - 1)) + 1))
    is_prose = path.endswith(rules.plans.prose_endings)
    for index, line in enumerate(content.split("\n")):
        if index not in skipped and not is_notice(line) and not (is_prose and _HEADING_OR_FENCE.match(line)):
            yield index + 1, line
