"""What a host loads into every conversation beside its listing: instructions, their imports, subagents."""

import posixpath
import re
from collections import deque
from collections.abc import Container, Iterator
from typing import Literal

import msgspec

from trimtab.rules import Rules
from trimtab.rules.schema.health import ListingRules
from trimtab.stack.formats import ancestors, match_any
from trimtab.stack.health.scopes import Scope, Scopes
from trimtab.stack.model import Stack
from trimtab.stack.plugins import joined
from trimtab.stack.text import decode
from trimtab.stack.trees import Tree, read_or_none, real_path
from trimtab.stack.walk import PRIVATE

LoadedKind = Literal["instructions", "rule", "import", "agent"]

_FIELD = re.compile(r"\{(\w+)\}")
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`", re.MULTILINE | re.DOTALL)
_COMMENT = re.compile(r"^<!--.*?(?:-->\n?|\Z)", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r"(?<!\S)@([^\s#]+)")


class LoadedFile(msgspec.Struct, frozen=True):
    """A file that is in every conversation; of a subagent, only its name and description are."""

    file: str
    kind: LoadedKind
    characters: int


def filled(entry: str, **fields: str) -> str:
    """An entry of the rules with its fields put in. Any other braces are text."""
    return _FIELD.sub(lambda field: fields.get(field[1], field[0]), entry)


def subagents(scope: Scope, skipped: Container[str], row: ListingRules) -> Iterator[LoadedFile]:
    seen = set()
    for asset, name, _, _ in scope.members:
        if asset.kind == "agent" and asset.id not in skipped and name not in seen:
            seen.add(name)
            entry = filled(
                row.agent_entry,
                name=name,
                text=asset.description,
                tools=_words(asset.front_matter.data.get("tools")) or "*",
            )
            yield LoadedFile(asset.id, "agent", len(entry))


def instructions(scope: Scope, paths: Scopes, stack: Stack, tree: Tree, rules: Rules) -> Iterator[LoadedFile]:
    """A project's instructions and rules with their imports, each file once. A plugin brings none."""
    if not scope.is_project:
        return
    row = rules.health.listings[scope.host]
    private = tuple(f"{skip.path}/" for skip in stack.skipped if skip.reason == PRIVATE)
    ahead = deque((path, kind, 0) for path, kind in _first_files(scope, paths, stack, tree, row))
    seen, room = set(), row.instructions_limit
    while ahead:
        path, kind, hops = ahead.popleft()
        file = real_path(tree, paths.file(path))
        if not file or file in seen or f"{file}/".startswith(private):
            continue
        seen.add(file)
        text = decode(read_or_none(tree, file, rules.scan.limits.file_bytes) or b"")
        if kind == "rule" and file in stack.by_id:
            text = text[stack.by_id[file].front_matter.body :]
        if row.import_hops:
            text = _COMMENT.sub("", text)
        if text := text[:room]:
            room = room and room - len(text)
            yield LoadedFile(file, kind, len(text))
        for written in _IMPORT.findall(_CODE.sub("", text)) if hops < row.import_hops else ():
            written = written.rstrip(".,;:)")
            at_home = written.startswith("~/") and paths.is_home
            target = joined("", written[2:]) if at_home else joined(posixpath.dirname(path), written)
            if written.startswith("~/") and not (at_home and target and real_path(tree, paths.file(target))):
                paths.notes.append(f"{file} imports {written}, which was not read and is not counted.")
            elif target:
                ahead.append((target, "import", hops + 1))


def _first_files(
    scope: Scope, paths: Scopes, stack: Stack, tree: Tree, row: ListingRules
) -> Iterator[tuple[str, LoadedKind]]:
    chain = [scope.folder, *ancestors(scope.folder)]
    for project in reversed(chain):
        for choices in row.instructions:
            ways = (posixpath.join(project, choice) for choice in choices)
            if path := next((way for way in ways if real_path(tree, paths.file(way))), ""):
                yield path, "instructions"
    for asset in stack.assets:
        if asset.kind in ("instructions", "registry"):
            applies = _words(asset.front_matter.data.get(row.rule_key)) in row.rule_always
            for path in paths.paths(asset) if applies else ():
                if (match := match_any(row.rule_paths, path)) and path[: match.start()] in chain:
                    yield path, "rule"


def _words(value: object) -> str:
    """A key that may be a list or one line."""
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value or "").strip()
