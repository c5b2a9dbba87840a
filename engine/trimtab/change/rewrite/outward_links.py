"""The links out of a moved asset, which must lead from its new place to what they led to."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from trimtab.change.edits import Splice
from trimtab.change.rewrite.references import AssetMove
from trimtab.stack.model import Stack
from trimtab.stack.trees import Tree, real_path

_PATH = re.compile(
    r"\]\([ \t]*<(?P<spaced>[^<>\n#?]+)"
    r"|(?:\]\([ \t]*|^ {0,3}\[[^\]\n]+\]:[ \t]+|\b(?:href|src)=[\"']|#file:|(?<![\w`])@)"
    r"(?P<linked>[^\s()<>#?\"'`]*[^\s()<>#?\"'`.,;:])"
    # A path that begins with dots, also after a variable for the file's or the skill's own folder.
    r"|(?:(?<![\w./\\~-])|(?<=[})\"]/)|(?<=DIR/))(?P<dotted>\.\.?/(?:[\w.@+%/-]*[\w/])?)",
    re.MULTILINE,
)
_IN_PLUGIN = re.compile(r'PLUGIN_ROOT\}?"?/([\w.@+/-]*\w)')


def outward_paths(content: str, file: str, move: AssetMove, tree: Tree) -> Iterator[Splice]:
    """The relative paths in one of the asset's files that lead somewhere, as they must be after the move.

    One that needs no edit comes back unchanged, so that no other rewrite takes it.
    """
    twin = move.counterpart(file)
    bases = {posixpath.dirname(file): posixpath.dirname(twin or file)}
    bases |= {move.old.folder: move.new.folder}
    for match in _PATH.finditer(content):
        group = match.lastgroup or ""
        written = match[group]
        plain = unquote(written)
        for base, new_base in () if plain.startswith("/") else bases.items():
            target = posixpath.normpath(posixpath.join(base, plain))
            if target.startswith("..") or real_path(tree, target) is None:
                continue
            own = move.counterpart(target) if move.old.kind == "skill" or target == move.old.id else None
            yield (*match.span(group), _from(new_base, own or target, written, was=(base, target)))
            break
    for match, target in _from_plugin_root(content, move):
        if (own := move.counterpart(target)) and move.new.plugin is not None:
            yield (*match.span(1), posixpath.relpath(f"/{own}", f"/{move.new.plugin}"))


def relocated_link(written: str, link: str, move: AssetMove) -> str:
    """Where a symbolic link in the asset's folder must point from its new place."""
    target = posixpath.normpath(posixpath.join(posixpath.dirname(link), written))
    if written.startswith("/") or target.startswith(".."):
        return written
    folder = posixpath.dirname(move.counterpart(link) or link)
    return _from(folder, move.counterpart(target) or target, written, was=(posixpath.dirname(link), target))


def left_behind(content: str, move: AssetMove, tree: Tree) -> Iterator[tuple[int, str]]:
    """The lines with a path from the plugin's root that the new plugin lacks, each with that path."""
    for match, target in _from_plugin_root(content, move):
        there = move.new.plugin is not None and (
            move.counterpart(target) or real_path(tree, posixpath.join(move.new.plugin, match[1])) is not None
        )
        if not there and real_path(tree, target) is not None:
            yield content.count("\n", 0, match.start()) + 1, match[1]


def _from_plugin_root(content: str, move: AssetMove) -> Iterator[tuple[re.Match[str], str]]:
    if move.changes_plugin and move.old.plugin is not None:
        for match in _IN_PLUGIN.finditer(content):
            yield match, posixpath.normpath(posixpath.join(move.old.plugin, match[1]))


def _from(folder: str, target: str, written: str, *, was: tuple[str, str]) -> str:
    """The path from a folder to the target, spelled like the written one, whose folder and target it `was`.

    A shortest path stays a shortest one. Any other is kept for as long as it leads there.
    """
    plain = posixpath.normpath(unquote(written))
    is_shortest = plain == posixpath.relpath(f"/{was[1]}", f"/{was[0]}")
    if not written.strip("./") or (
        not is_shortest and posixpath.normpath(posixpath.join(folder, plain)) == target
    ):
        return written
    path = posixpath.relpath(f"/{target}", f"/{folder}")
    if path == plain:
        return written
    path = f"./{path}" if written.startswith("./") and not path.startswith("../") else path
    return (quote(path) if "%" in written else path) + ("/" if written.endswith("/") else "")


def outward_names(stack: Stack, file: str, move: AssetMove) -> Iterator[Splice]:
    """The asset's bare calls to those of the plugin that it leaves, which gain their namespace."""
    for reference in stack.references_from(move.old.id) if move.new.plugin != move.old.plugin else ():
        target = stack.by_id[reference.target]
        bare = reference.origin in ("declared", "stem") and not reference.namespace
        called = reference.certainty == "certain" and reference.cue in ("call", "word")
        stays_behind = target.namespace and target.plugin == move.old.plugin and target.kind != "registry"
        if reference.file == file and bare and called and stays_behind and reference.name == target.name:
            yield reference.start, reference.end, f"{target.namespace}:{reference.name}"
