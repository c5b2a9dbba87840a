"""A successor's name and path, refused if it is taken or if its host would not accept it."""

import posixpath
import re

import msgspec

from trimtab.change.plan.model import Successor
from trimtab.errors import InputError, RulesError
from trimtab.rules import Rules
from trimtab.stack.formats import Formats
from trimtab.stack.hosts import host_label, is_built_in, name_refusal
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree


def refuse_fixed(asset: Asset, rules: Rules, *, renamed: bool) -> None:
    """Refuse to take away an asset whose place its host dictates."""
    remedy = f"Plan it as a change of its interface: --change {asset.id}={rules.plans.interface_magnitude}."
    if asset.id.endswith(".json"):
        raise InputError(f"{asset.name} is a manifest, which cannot stand beside a successor", remedy=remedy)
    if asset.kind == "skill" and not asset.folder:
        raise InputError(f"{asset.name} is the whole of this folder", remedy=remedy)
    if renamed and posixpath.basename(asset.id) in rules.plans.fixed_files:
        raise InputError(f"its host finds {asset.id} only under that name", remedy=remedy)


def new_successor(stack: Stack, tree: Tree | None, old: Asset, typed: str, rules: Rules) -> Successor:
    """A new asset beside the old one. It is called as typed; with spaces, its file has hyphens."""
    # The prefix of `plugin:name`, or of a command that is named by its folder, stays as it is.
    name = typed.strip().removeprefix(f"{old.namespace}:").removeprefix("".join(old.name.rpartition(":")[:2]))
    _refuse_unfit(name, old, rules)
    stem = "-".join(name.lower().split()) if " " in name else name
    parent, own = posixpath.split(old.folder if old.kind == "skill" else old.id)
    if old.kind == "skill":
        path = posixpath.join(parent, stem, posixpath.basename(old.id))
    else:
        ending = (
            own.removeprefix(old.stem) if old.stem and own.startswith(old.stem) else own[own.find(".", 1) :]
        )
        path = posixpath.join(parent, stem + ending)
        if ending.casefold() in name.casefold():
            raise InputError(f"{name} is a file's name", remedy=f"Give the new name without {ending}.")
    formats = Formats(rules.scan)
    if (fit := formats.fit(path)) is None or fit.row.kind != getattr(
        formats.fit(old.id), "row", fit.row
    ).kind:
        remedy = f"Give a name of the same form as {old.stem}."
        raise InputError(f"a file called {path} would not be found as a {old.kind}", remedy=remedy)
    if old.name == old.id:
        name = path
    elif old.name != old.declared and old.name.endswith(f":{old.stem}"):
        name = old.name.removesuffix(old.stem) + stem
    successor = Successor(name=name, id=path)
    if reason := taken(stack, tree, old, successor):
        raise InputError(reason, remedy=f"Choose another name, or merge with --replace {old.name}=EXISTING.")
    refuse_name(stack, old, as_asset(old, successor), rules)
    return successor


def refuse_name(stack: Stack, old: Asset, new: Asset, rules: Rules) -> None:
    """Refuse a name that a host would not load, or under which a call could reach something else."""
    if reason := name_refusal(new.stem, new, rules.scan) or _shadow(stack, old, new, rules):
        raise InputError(
            f"{new.name} cannot be the name of this {old.kind}: {reason}", remedy="Choose another."
        )


def _shadow(stack: Stack, old: Asset, new: Asset, rules: Rules) -> str:
    slashed = rules.plans.called_with_slash.get(new.host, ())
    if (
        new.kind in slashed
        and not new.namespace
        and is_built_in(new.name, ["command"], [new.host], rules.scan)
    ):
        return f"/{new.name} is a command of {host_label(new.host, rules.scan)} itself"
    home = Formats(rules.scan).home
    for other in stack.assets:
        rivals = other.kind == new.kind or {other.kind, new.kind} <= set(slashed)
        if not rivals or other.name.casefold() != new.name.casefold() or other.name == old.name:
            continue
        # Several hosts load each other's folders, and prefer their own.
        if other.plugin == new.plugin and home(other.tree) == home(new.tree):
            return f"a host that also loads {other.id} would take only one of them"
        for call in stack.references_to(other.id):
            bare = call.certainty == "certain" and call.origin != "path" and not call.namespace
            if bare and stack.by_id[call.source].plugin == new.plugin:
                return f"{call.file}:{call.line} means {other.id} by that name"
    return ""


def taken(stack: Stack, tree: Tree | None, old: Asset, successor: Successor) -> str:
    """Why the successor cannot be created, or nothing. Letter case is no difference on many disks."""
    new = as_asset(old, successor)
    wanted = {name.casefold() for name in new.names}
    moves = successor.tree is not None
    for asset in stack.assets:
        if moves:
            near = (asset.tree, asset.kind) == (new.tree, new.kind) and asset.id != old.id
        else:
            near = asset.tree == old.tree or (asset.kind, asset.host) == (old.kind, old.host)
        clash = asset.kind != "registry" and wanted & {name.casefold() for name in asset.names}
        if clash and near and asset.plugin == new.plugin:
            return f"the name {successor.name} is taken by the {asset.kind} {asset.id}"
    place = new.folder if old.kind == "skill" else new.id
    parent, own = posixpath.split(place)
    if tree is not None and own.casefold() in map(str.casefold, tree.children(parent)):
        return f"the name {successor.name} is taken: {place} already exists"
    return ""


def as_asset(old: Asset, successor: Successor) -> Asset:
    """What a scan will find once the old asset has been copied to the successor's place."""
    if successor.tree is not None:
        declared = old.declared
        if old.namespace and declared.startswith(f"{old.namespace}:"):
            declared = ":".join(filter(None, (successor.namespace, declared.partition(":")[2])))
        return msgspec.structs.replace(old, **msgspec.structs.asdict(successor), declared=declared)
    if old.kind == "skill":
        stem = successor.id.split("/")[-2]
    else:
        ending = posixpath.basename(old.id).removeprefix(old.stem)
        stem = posixpath.basename(successor.id).removesuffix(ending)
    called = stem if successor.name == successor.id else successor.name.rpartition(":")[2]
    prefix = "".join(old.declared.rpartition(":")[:2]) if " " not in old.declared else ""
    declared = prefix + called if old.declared else ""
    return msgspec.structs.replace(old, id=successor.id, name=successor.name, stem=stem, declared=declared)


def _refuse_unfit(name: str, old: Asset, rules: Rules) -> None:
    forms = rules.plans.names
    keys = (old.format if old.declared else "", old.kind, "other")
    key = next(key for key in keys if key in forms)
    try:
        fits = re.fullmatch(forms[key].pattern, name)
    except re.error as error:
        rule = rules.rule(f"plans.names.{key}.pattern")
        remedy = "Give a regular expression."
        raise RulesError(str(error), file=rule.source, place=rule.key, remedy=remedy) from None
    if not fits or re.search(r"[/\\\0]|^\.", name):
        raise InputError(
            f"{name!r} cannot be the name of this {old.kind}", remedy=f"Use {forms[key].meaning}."
        )
    if name.casefold() in rules.plans.reserved_names:
        cause = f"{name} means something else to a host, to YAML or to a file system"
        raise InputError(cause, remedy="Choose another name.")
