"""What `change` hands to `storage`: edits, each with what must be there before it is made."""

import hashlib
from collections.abc import Iterable, Iterator
from difflib import unified_diff

import msgspec

from trimtab.change.plan.model import ABSENT
from trimtab.stack import text
from trimtab.stack.trees import EditedTree, Tree, read_or_none

_FINGERPRINT_LENGTH = 12

Splice = tuple[int, int, str]
"""From where to where a text is replaced, and with what."""


class Content(msgspec.Struct, frozen=True, omit_defaults=True):
    """A file's bytes, or where a link points."""

    data: bytes
    link: bool = False


class Edit(msgspec.Struct, frozen=True):
    """A path's content before and after; None where there is no file. A copy takes the mode of `like`."""

    path: str
    before: Content | None
    after: Content | None
    like: str = ""


def fingerprint(data: bytes | None) -> str:
    """A short hash that is the same in a clone with other line ends."""
    if data is None:
        return ABSENT
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:_FINGERPRINT_LENGTH]


def fingerprint_at(tree: Tree, path: str) -> str:
    return fingerprint(read_or_none(tree, path))


def overlaid(tree: Tree, edits: Iterable[Edit]) -> Tree:
    """The tree as these edits would leave it."""
    after = {edit.path: edit.after for edit in edits}
    files = {path: new.data if new and not new.link else None for path, new in after.items()}
    return EditedTree(
        tree, files, {path: text.decode(new.data) for path, new in after.items() if new and new.link}
    )


def combined(edits: Iterable[Edit]) -> list[Edit]:
    """One edit for each path, from what was there first to what is there last."""
    merged: dict[str, Edit] = {}
    for edit in edits:
        merged[edit.path] = msgspec.structs.replace(merged.get(edit.path, edit), after=edit.after)
    return [edit for edit in merged.values() if edit.before != edit.after]


def spliced(original: str, splices: Iterable[Splice]) -> str:
    """The text with the splices made. One that lies within an earlier, wider one is dropped."""
    parts, at = [], 0
    for start, end, new in sorted(set(splices), key=lambda s: (s[0], s[1] > s[0], -s[1], s[2])):
        if start >= at:
            parts += [original[at:start], new]
            at = end
    return "".join([*parts, original[at:]])


def line_end(content: str) -> str:
    """The line end that a text uses."""
    first = content.find("\n")
    return "\r\n" if first > 0 and content[first - 1] == "\r" else "\n"


def as_diff(edits: Iterable[Edit]) -> str:
    """The edits as a unified diff."""
    return text.valid("".join(line for edit in edits for line in _diff_lines(edit)))


def _diff_lines(edit: Edit) -> Iterator[str]:
    old = f"a/{edit.path}" if edit.before else "/dev/null"
    new = f"b/{edit.path}" if edit.after else "/dev/null"
    sides = [side.data if side else b"" for side in (edit.before, edit.after)]
    if any(map(text.is_binary, sides)):
        yield f"Binary files {old} and {new} differ\n"
    elif not any(sides):
        yield f"--- {old}\n+++ {new}\n"
    else:
        before, after = (_lines(text.decode(side)) for side in sides)
        for line in unified_diff(before, after, old, new):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(content: str) -> list[str]:
    """Lines as git counts them: `splitlines` would also break at a form feed."""
    *whole, rest = content.split("\n")
    return [f"{line}\n" for line in whole] + ([rest] if rest else [])
