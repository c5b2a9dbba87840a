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
            yield (*match.span(group), _from(new_base, own or target, written))
            break


def _from(folder: str, target: str, written: str) -> str:
    """The path from a folder to the target, spelled like the written one."""
    if posixpath.normpath(posixpath.join(folder, unquote(written))) == target or not written.strip("./"):
        return written
    path = posixpath.relpath(f"/{target}", f"/{folder}")
    path = f"./{path}" if written.startswith(".") and not path.startswith(".") else path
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
