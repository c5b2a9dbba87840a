"""Point a reference at the successor, in the form in which it was written."""

import posixpath
import re
from collections.abc import Callable, Container
from urllib.parse import quote, unquote

import msgspec

from trimtab.change.edits import Splice
from trimtab.stack.model import Asset, Reference

_PLUGIN_ROOT = re.compile(r"PLUGIN_ROOT\}?[\\\"]*\Z")
_VARIABLE_REACH = 16
_SETTINGS = ("permission", "setting", "matcher")
_SEPARATOR = re.compile(r"([/\\])")


class AssetMove(msgspec.Struct, frozen=True):
    """An asset and its successor, which need not exist yet. `files` are those that the successor has."""

    old: Asset
    new: Asset
    files: Container[str]
    relocates: bool = False
    """Whether the successor is the same asset in another folder."""
    kept_links: tuple[str, ...] = ()
    """The symbolic links to a relocated asset, which keep their paths."""

    @property
    def changes_plugin(self) -> bool:
        return self.relocates and self.old.plugin != self.new.plugin

    def counterpart(self, path: str) -> str | None:
        """The successor's file or folder in place of one of the old asset's."""
        if path == self.old.id:
            return self.new.id
        if path == self.old.folder:
            return self.new.folder if self.new.kind == "skill" else self.new.id
        if {self.old.kind, self.new.kind} != {"skill"} or not path.startswith(f"{self.old.folder}/"):
            return None
        twin = self.new.folder + path.removeprefix(self.old.folder)
        return twin if twin in self.files else None


def named_links(asset: Asset) -> list[str]:
    """Its paths by way of links that take its new name. One such as `docs/guide.md` keeps its own."""
    if asset.kind == "skill":
        return [way for way in asset.links if way.casefold().endswith("/skill.md")]
    return [way for way in asset.links if way.startswith(".") or asset.stem in posixpath.basename(way)]


def rewrite(
    text: str, reference: Reference, move: AssetMove, caller: Asset | None = None
) -> list[Splice] | None:
    """The splices for one reference in its file's text; None if only a person can move it."""
    start, end = reference.start, reference.end
    if not reference.line or text[start:end] != reference.name:
        return None
    if reference.origin == "path":
        if move.changes_plugin and _PLUGIN_ROOT.search(text, max(0, start - _VARIABLE_REACH), start):
            return None  # An installed plugin cannot reach another's files.
        if move.relocates:
            linked = not start or text.endswith(("](", "](<", "]: ", "@", "#file:"), 0, start)
            path = _in_new_folder(reference, move, caller, linked=linked)
        else:
            path = _path(reference, move)
        return None if path is None else [(start, end, path)]
    name = _name(reference.name, reference.origin, move)
    old, new = move.old, move.new
    if reference.namespace and reference.namespace == old.namespace != new.namespace:
        at = text.rfind(reference.namespace, 0, start)
        joint = text[at + len(reference.namespace) : start]
        return [(at, end, f"{new.namespace}{joint}{name}" if new.namespace else name)]
    crosses = new.namespace and new.plugin not in (old.plugin, caller.plugin if caller else None)
    if move.relocates:
        # Its name stays, so only a call needs the namespace, and none that the asset makes to itself.
        called = reference.cue in ("call", "word") or reference.key or reference.form in _SETTINGS
        crosses = crosses and called and reference.source != old.id
    if crosses and not reference.namespace and reference.origin != "title":
        name = f"{new.namespace}:{name}"
    return [(start, end, name)]


def _name(written: str, origin: str, move: AssetMove) -> str:
    old, new = move.old, move.new
    if written == old.stem and origin == "stem":
        return new.stem
    if written == old.name:
        return new.name
    if written == old.declared:
        return new.declared or new.name
    if written == old.stem:
        return new.stem
    if origin != "title" and " " not in written:
        name = new.stem if origin == "stem" else new.name
        if written.isupper():
            return name.upper()
        return name.title() if written[0].isupper() else name
    if " " in new.name:
        return new.name
    words = re.sub(r"[-_]+", " ", new.name)
    style: Callable[[str], str] = str.title
    if written.isupper() or written.islower():
        style = str.upper if written.isupper() else str.lower
    elif written == written.capitalize() and " " in written:
        style = str.capitalize
    return style(words)


def _path(reference: Reference, move: AssetMove) -> str | None:
    written, target = reference.name, reference.target_file or move.old.id
    wanted = move.counterpart(target)
    if wanted is None:
        return None
    before, after = target.split("/"), wanted.split("/")
    differing = [n for n in range(len(before)) if before[n : n + 1] != after[n : n + 1]]
    if len(before) == len(after) and len(differing) == 1 and _is_own_part(differing[0], move):
        return _with_part(
            written, len(before) - differing[0], before[differing[0]], after[differing[0]], move
        )
    return _rebuilt(written, reference.file, before, wanted)


def _in_new_folder(
    reference: Reference, move: AssetMove, caller: Asset | None, *, linked: bool
) -> str | None:
    """A path with the folders above the asset changed. One that does not spell them stays as it is."""
    old, new = (asset.folder if asset.kind == "skill" else asset.id for asset in (move.old, move.new))
    written = reference.name
    parts = _SEPARATOR.split(written.rstrip("/\\"))
    own = 2 * (reference.target_file or old).removeprefix(old).count("/") + 1
    head = "".join(parts[:-own])
    folders = [unquote(part) for part in parts[:-own:2]]
    through = posixpath.join("", *folders, *parts[-own:][:1])
    if not (folders or linked) or any(f"/{through}".endswith(f"/{link}") for link in move.kept_links):
        return written
    was, now = old.split("/")[:-1], new.split("/")[:-1]
    bases = [posixpath.dirname(reference.file), *([caller.folder] if caller else [])]
    found = _from_base(folders, bases, was, now) if folders[:1] != [""] else None
    found = _by_tail(folders, was, now) if found is None else found
    if found is None:
        return None
    slash = "\\" if "\\" in head and "/" not in head else "/"
    return "".join(f"{quote(part) if '%' in head else part}{slash}" for part in found) + written[len(head) :]


def _from_base(folders: list[str], bases: list[str], was: list[str], now: list[str]) -> list[str] | None:
    """The new folders of a path that is counted from its file, or from its skill."""
    for base in bases:
        if posixpath.normpath(posixpath.join("/", base, *folders)) == f"/{'/'.join(was)}":
            steps = posixpath.relpath(f"/{'/'.join(now)}", f"/{base}").split("/")
            steps = [step for step in steps if step != "."]
            return [".", *steps] if folders[:1] == ["."] and steps[:1] != [".."] else steps
    return None


def _by_tail(folders: list[str], was: list[str], now: list[str]) -> list[str] | None:
    """The new folders of a path that ends like the old ones: from the same place, else from the root."""
    shared, fits = (len(posixpath.commonprefix([folders[::-1], side[::-1]])) for side in (was, now))
    lead, base = folders[: len(folders) - shared], was[: len(was) - shared]
    if fits > shared or not folders:
        return folders
    if shared and now[: len(base)] == base:
        return [*lead, *now[len(base) :]]
    if shared and lead in ([], ["."]):
        return now
    return folders if fits else None


def path_to(wanted: str, *, like: Reference) -> str:
    """A path to a file or folder, counted from the same place as this reference's."""
    return _rebuilt(like.name, like.file, like.target_file.split("/"), wanted)


def _is_own_part(index: int, move: AssetMove) -> bool:
    """Whether this part of a path is the asset's own name: a skill's folder, else its file."""
    return index == (move.old.folder if move.old.kind == "skill" else move.old.id).count("/")


def _with_part(written: str, from_end: int, old: str, new: str, move: AssetMove) -> str:
    """A path with one part renamed, and all else as it was spelled. It may not reach that part at all."""
    body = written.rstrip("/\\")
    parts = _SEPARATOR.split(body)
    linked = [
        link.split("/")[-2 if move.old.kind == "skill" else -1]
        for link in named_links(move.old)
        if "/" in link
    ]
    spellings = dict.fromkeys(linked, new) | {old: new}
    if move.old.kind != "skill":
        # A file is also written without its ending, or with only the last part of it.
        endings = ("", posixpath.splitext(old)[1], posixpath.splitext(old)[0].removeprefix(move.old.stem))
        spellings = {move.old.stem + ending: move.new.stem + ending for ending in endings} | spellings
    folded = {key.casefold(): value for key, value in spellings.items()}
    for index in (len(parts) - 2 * from_end + 1, *range(len(parts) - 1, -1, -2)):
        if index >= 0 and (part := unquote(parts[index]).casefold()) in folded:
            parts[index] = quote(folded[part]) if "%" in parts[index] else folded[part]
            break
    return "".join(parts) + written[len(body) :]


def _rebuilt(written: str, file: str, target: list[str], wanted: str) -> str:
    """A path to a file elsewhere, counted from the same place as the written one."""
    plain = unquote(written).replace("\\", "/")
    folder, slash = posixpath.dirname(file), "/" if plain.endswith("/") and "." not in wanted[-5:] else ""
    parts, shared = plain.rstrip("/").split("/"), 0
    while shared < min(len(parts), len(target)) and parts[-1 - shared] == target[-1 - shared]:
        shared += 1
    base = "/".join(target[: len(target) - shared])
    if posixpath.normpath(posixpath.join(folder, plain)) == "/".join(target):
        path = posixpath.relpath(f"/{wanted}", f"/{folder}")
        path = f"./{path}" if plain.startswith("./") and not path.startswith("..") else path
    elif shared < len(parts) or not base or wanted.startswith(f"{base}/"):
        path = "/".join([*parts[: len(parts) - shared], posixpath.relpath(f"/{wanted}", f"/{base}")])
    else:
        path = wanted
    path = path.replace("/", "\\") if "\\" in written else path
    return (quote(path, safe="/${}") if "%" in written else path) + slash
