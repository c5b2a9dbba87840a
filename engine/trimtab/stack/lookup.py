"""From what a person typed (a name, `kind:name` or a path) to one asset."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from trimtab.errors import InputError
from trimtab.stack.model import Asset, Stack
from trimtab.words import listing, nearest

_CHOICES_SHOWN = 12


def find_asset(stack: Stack, argument: str, *, root: Path | None = None) -> Asset:
    """The one asset that fits; of copies, the most used. With the `root`, a path may also be from here."""
    return find_with_copies(stack, argument, root=root)[0]


def find_with_copies(stack: Stack, argument: str, *, root: Path | None = None) -> tuple[Asset, ...]:
    """The asset that a path names, or the one that a name does with its copies, the most used first."""
    fitting = matching(stack, argument, root=root)
    if fitting and {asset.id for asset in fitting} <= {fitting[0].id, *fitting[0].copies}:
        # A copy for another host may spell the name otherwise; a namespace picks out a plugin's own.
        by_name = _named(fitting, argument.strip().removeprefix(f"{fitting[0].kind}:").lstrip("/@$"))
        is_bare = by_name and f"{fitting[0].namespace}:" not in argument.removeprefix(f"{fitting[0].kind}:")
        return by_use(stack.with_copies(fitting[0].id) if is_bare else fitting)
    if fitting:
        choices = [shortest_argument(stack, asset) for asset in fitting[:_CHOICES_SHOWN]]
        choices += [f"one of {len(fitting) - len(choices)} more"] if len(fitting) > len(choices) else []
        raise InputError(
            f"{argument} fits {len(fitting)} assets", remedy=f"Use {listing(choices, last='or')}."
        )
    known = [name for asset in stack.assets for name in asset.names]
    close = nearest(argument, stack.by_id) if "/" in argument.strip("/") else None
    close = close or nearest(argument.rpartition(":")[2], known)
    remedy = f"Did you mean {close}?" if close else "See the assets with trimtab scan."
    raise InputError(f"there is no asset {argument}", remedy=remedy)


def by_use(copies: Sequence[Asset]) -> tuple[Asset, ...]:
    """Copies, the most depended on first. It stands for them all, so that no tier is too low."""
    return tuple(sorted(copies, key=lambda copy: (-len(copy.dependents), not copy.raised, copy.id)))


def path_from_root(text: str, root: Path) -> str:
    """A path as a person typed it, counted from the stack's root. Any other text stays as it is."""
    if "\0" in text:
        return text
    here, top = Path(os.path.realpath(text)), Path(os.path.realpath(root))
    is_path = text.startswith(("./", "../")) or ("/" in text and not os.path.lexists(top / text))
    # A bare word is a name, even beside a folder of that name.
    is_here = os.path.lexists(text) and ("/" in text or "." in text)
    is_path = is_path and (here.parent.exists() or not (top / text).parent.exists())
    return here.relative_to(top).as_posix() if (is_path or is_here) and here.is_relative_to(top) else text


def place_from_root(text: str, root: Path) -> str:
    """The same for `FILE:LINE` or `FILE:LINE:COLUMN`."""
    file = re.sub(r"(?::\d+){1,2}\Z", "", text)
    return posixpath.normpath(path_from_root(file, root)) + text[len(file) :]


def matching(stack: Stack, argument: str, *, root: Path | None = None) -> Sequence[Asset]:
    """The assets that fit best: by exact path, by name, by another of their names, then more loosely."""
    text = argument.strip()
    path = posixpath.normpath(text.replace("\\", "/"))
    for exact in (path_from_root(text, root) if root else path, path):
        if exact in stack.by_id:
            return [stack.by_id[exact]]
    kind, _, rest = text.partition(":")
    of_kind = [asset for asset in stack.assets if asset.kind == kind]
    found = (_named(of_kind, rest) if rest else []) or _named(stack.assets, text.lstrip("/@$"))
    found = found or (_at(stack, path_from_root(text, root)) if root else []) or _at(stack, path)
    if not found and root is not None and "\0" not in text:
        real, top = Path(os.path.realpath(text)), Path(os.path.realpath(root))
        found = _at(stack, real.relative_to(top).as_posix()) if real.is_relative_to(top) else []
    return found or [asset for asset in stack.assets if asset.id.endswith(f"/{path}")]


def shortest_argument(stack: Stack, asset: Asset) -> str:
    """What to type for this asset and no other."""
    qualified = f"{asset.namespace}:{asset.name}" if asset.namespace else asset.name
    tries = (asset.name, f"{asset.kind}:{asset.name}", qualified, f"{asset.kind}:{qualified}")
    return next(
        (argument for argument in tries if [a.id for a in matching(stack, argument)] == [asset.id]), asset.id
    )


def _named(assets: Sequence[Asset], text: str) -> list[Asset]:
    folded = text.casefold()
    tests: tuple[Callable[[Asset], bool], ...] = (
        lambda asset: asset.name == text,
        lambda asset: text in asset.names,
        lambda asset: any(text == f"{asset.namespace}:{name}" for name in asset.names),
        lambda asset: any(folded == name.casefold() for name in asset.names),
    )
    for test in tests:
        if found := [asset for asset in assets if test(asset)]:
            # A plugin is often named after its one skill, and nobody means the manifest by that.
            return [asset for asset in found if asset.kind != "registry"] or found
    return []


def _at(stack: Stack, path: str) -> list[Asset]:
    if path in stack.owners:
        return [stack.by_id[stack.owners[path]]]
    return [
        asset
        for asset in stack.assets
        for main in (asset.id, *asset.links)
        if path == main or (asset.kind == "skill" and path == posixpath.dirname(main))
    ]
