"""From what a person proposes to a scored change, with its protocol."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from trimtab.change.budget import takes_dependents
from trimtab.change.impact import Impact, assess_impact
from trimtab.change.occurrences.subject import names_of
from trimtab.change.plan.model import Change, ChangeKind, Protocol, Replacement, Successor
from trimtab.change.plan.new_names import new_successor, refuse_fixed
from trimtab.change.plan.new_places import folders_for_copies, moved_successor, unloaded_note
from trimtab.change.score import (
    changes_interface,
    highest,
    interface_magnitude,
    magnitude_named,
    migration_magnitude,
    score,
)
from trimtab.change.text_changes import assets_to_change, replacements
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.hosts import is_built_in
from trimtab.stack.lookup import find_asset, find_with_copies, path_from_root
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import Tree

_SUMMARIES = {
    "rename": "rename to",
    "move": "move to",
    "replace": "replace with",
    "split": "split into",
    "remove": "remove",
}
AT_ONCE_KINDS = ("rename", "move", "replace", "replace-text")


class Proposal(msgspec.Struct, frozen=True):
    """A change for `plan`, in a person's words.

    Attributes
    ----------
    kind
        `change`, `rename`, `move`, `replace`, `split`, `remove` or `replace-text`.
    asset
        The asset, by name, `kind:name` or path. For `replace-text`, the word to replace in every asset.
    magnitude
        One of the rules' `magnitudes`. A `change` needs it; the other kinds have at least
        `plans.interface_magnitude`.
    successors
        The new name for `rename`, two or more for `split`, an existing asset for `replace`, the new parent
        folder for `move`, or the new word for `replace-text`.
    direction
        One of the rules' `directions`. Default: the rule `plans.default_direction`.
    source
        The guidance that the direction cites. Without one, no discount applies.
    at_once
        Make a `rename`, `move`, `replace` or `replace-text` in one session, without a notice. Where the
        method asks for several, that takes an approval.
    """

    kind: ChangeKind
    asset: str
    magnitude: str = ""
    successors: tuple[str, ...] = ()
    direction: str = ""
    source: str = ""
    at_once: bool = False


def assess_proposal(stack: Stack, proposal: Proposal, rules: Rules, root: Path | None = None) -> Impact:
    """A proposal's impact. An asset that goes away changes its identity, and so at least its interface."""
    asset = find_asset(stack, proposal.asset, root=root)
    magnitude, summary = proposal.magnitude, ""
    if proposal.kind != "change":
        least = interface_magnitude(rules)
        magnitude = highest((magnitude_named(magnitude or least, rules), least), rules)
        summary = f"{_SUMMARIES[proposal.kind]} {', '.join(proposal.successors)}".strip()
    direction, source = proposal.direction, proposal.source
    return assess_impact(stack, asset, magnitude, rules, direction=direction, source=source, summary=summary)


def resolve(
    stack: Stack, tree: Tree | None, proposals: Sequence[Proposal], rules: Rules, root: Path | None = None
) -> tuple[list[Change], list[str]]:
    """The changes, with notes. Proposals that cannot be made, alone or together, are refused."""
    if not proposals:
        remedy = "Give --change, --rename, --move, --replace, --split, --remove, --replace-text or --gap."
        raise InputError("there is no change to plan", remedy=remedy)
    if any(proposal.kind == "replace-text" for proposal in proposals):
        return _replaced_texts(stack, tree, proposals, rules)
    changes: list[Change] = []
    notes: list[str] = []
    for proposal in dict.fromkeys(own for given in proposals for own in _for_each_copy(stack, given, root)):
        impact = assess_proposal(stack, proposal, rules, root)
        asset = stack.by_id[impact.asset]
        notes += impact.notes
        successors = _successors(stack, tree, asset, proposal, rules, root)
        change = _scored(proposal.kind, impact, _protocol(proposal, impact, rules), rules)
        changes.append(
            replace(change, successors=successors, names=names_of(asset) if change.departs else ())
        )
        notes += [
            f"{successor.name} will take the place of its host's own {asset.kind} of that name."
            for successor in changes[-1].successors
            if proposal.kind in ("rename", "split")
            and not asset.namespace
            and is_built_in(successor.name, (asset.kind,), (asset.host,), rules.scan)
        ]
        notes += unloaded_note(asset, changes[-1].successors[0], rules) if proposal.kind == "move" else []
    changes = list(dict.fromkeys(changes))
    _refuse_clashes(changes)
    return changes, list(dict.fromkeys(notes))


def _scored(kind: ChangeKind, impact: Impact, protocol: Protocol, rules: Rules) -> Change:
    scored = impact.score
    return Change(
        kind=kind,
        asset=impact.asset,
        name=impact.name,
        magnitude=scored.magnitude,
        direction=scored.direction or "",
        source=scored.source,
        tier=impact.tier,
        dependents=scored.dependents,
        impact=float(scored.effective_impact),
        arithmetic=scored.arithmetic,
        gate=scored.gate,
        protocol=protocol,
        record=impact.record if rules.tiers[impact.tier].record else (),
    )


def _replaced_texts(
    stack: Stack, tree: Tree | None, proposals: Sequence[Proposal], rules: Rules
) -> tuple[list[Change], list[str]]:
    if tree is None or any(proposal.kind != "replace-text" for proposal in proposals):
        raise InputError(
            "a replaced text is a plan of its own", remedy="Plan the other changes apart from it."
        )
    texts = tuple(replacements(((proposal.asset, proposal.successors) for proposal in proposals), rules))
    first, least = proposals[0], migration_magnitude(rules)
    magnitude = highest((magnitude_named(first.magnitude or least, rules), least), rules)
    protocol: Protocol = "at-once" if any(proposal.at_once for proposal in proposals) else "alone"
    changes = [
        text_change(stack, asset, texts, protocol, (magnitude, first.direction, first.source), rules)
        for asset in assets_to_change(stack, tree, texts, rules)
    ]
    return changes, list(score(0, magnitude, rules, direction=first.direction, source=first.source).notes)


def text_change(
    stack: Stack,
    asset: str,
    texts: tuple[Replacement, ...],
    protocol: Protocol,
    scored_as: tuple[str, str, str],
    rules: Rules,
) -> Change:
    """The replacement of these texts in one asset, scored by a magnitude, a direction and a source."""
    magnitude, direction, source = scored_as
    summary = "replace " + ", ".join(f"{text.old} with {text.new}" for text in texts)
    impact = assess_impact(
        stack, stack.by_id[asset], magnitude, rules, direction=direction, source=source, summary=summary
    )
    change = _scored("replace-text", impact, protocol, rules)
    return replace(change, texts=texts, names=tuple(text.old for text in texts))


def _for_each_copy(stack: Stack, proposal: Proposal, root: Path | None) -> list[Proposal]:
    """A name takes in all of an asset's copies, and in a merge each goes to the successor in its own tree."""
    copies = find_with_copies(stack, proposal.asset, root=root)
    if proposal.kind == "move" and copies[1:] and len(proposal.successors) == 1:
        typed = proposal.successors[0]
        folders = folders_for_copies(copies, path_from_root(typed, root) if root else typed)
        return [replace(proposal, asset=copy, successors=(folder,)) for copy, folder in folders.items()]
    merges = proposal.kind == "replace" and len(proposal.successors) == 1
    heirs = find_with_copies(stack, proposal.successors[0], root=root) if merges else ()
    near = {heir.tree: (heir.id,) for heir in heirs if heirs[1:]}
    return [
        replace(proposal, asset=copy.id, successors=near.get(copy.tree, proposal.successors))
        for copy in copies
    ]


def _protocol(proposal: Proposal, impact: Impact, rules: Rules) -> Protocol:
    kind = proposal.kind
    if proposal.at_once and kind not in AT_ONCE_KINDS:
        cause = f"to {kind} {impact.name} takes a person's edits, so it cannot be done at once"
        raise InputError(cause, remedy="Only a rename, a move, a merge and a replaced text can.")
    if proposal.at_once:
        return "at-once"
    magnitude, deprecates = impact.score.magnitude, rules.tiers[impact.tier].deprecation
    together = takes_dependents(magnitude, impact.gate, rules)
    if kind != "change":
        return "stepwise" if deprecates and not together else "together"
    if not changes_interface(magnitude, rules):
        return "alone"
    if deprecates and rules.gates[impact.gate].stepwise:
        return "stepwise"
    return "together" if together else "follow"


def _successors(
    stack: Stack, tree: Tree | None, asset: Asset, proposal: Proposal, rules: Rules, root: Path | None
) -> tuple[Successor, ...]:
    kind, given = proposal.kind, proposal.successors
    if kind == "split" and len(given) < 2:
        remedy = f"Name two or more, as in --split {asset.name}=A,B. For one, use --rename."
        raise InputError(f"a split of {asset.name} needs at least two successors", remedy=remedy)
    if kind == "move" and len(given) != 1:
        raise InputError(f"to move {asset.name}, name one folder", remedy="Use --move ASSET=FOLDER.")
    if kind in ("rename", "replace") and len(given) != 1:
        raise InputError(f"to {kind} {asset.name}, name one successor", remedy=f"Use --{kind} ASSET=NAME.")
    if kind in ("change", "remove") and given:
        raise InputError(f"to {kind} {asset.name} takes no successor", remedy="Rename or replace it instead.")
    if kind == "change":
        return ()
    refuse_fixed(asset, rules, renamed=kind in ("rename", "move", "split"))
    if asset.successors:
        cause = f"{asset.name} is already deprecated in favour of {stack.by_id[asset.successors[0]].name}"
        if kind != "replace" or find_asset(stack, given[0], root=root).id not in asset.successors:
            remedy = f"Continue that plan, or plan --replace {asset.id}={asset.successors[0]}."
            raise InputError(cause, remedy=remedy)
    if kind == "move":
        folder = path_from_root(given[0], root) if root else given[0]
        return (moved_successor(stack, tree, asset, folder, rules),)
    if kind != "replace":
        return tuple(new_successor(stack, tree, asset, name, rules) for name in given)
    existing = find_asset(stack, given[0], root=root)
    if existing.id == asset.id:
        raise InputError(f"{asset.name} cannot replace itself", remedy="Name another asset.")
    if existing.successors:
        remedy = f"Use its successor, {existing.successors[0]}."
        raise InputError(f"{existing.name} is deprecated itself", remedy=remedy)
    return (Successor(name=existing.name, id=existing.id),)


def _refuse_clashes(changes: Sequence[Change]) -> None:
    by_asset: dict[str, Change] = {}
    for change in changes:
        if by_asset.setdefault(change.asset, change) is not change:
            remedy = "Keep one change for each asset; of two edits, the one of the higher magnitude."
            raise InputError(f"{change.name} is changed twice", remedy=remedy)
    created: set[str] = set()
    for change in changes:
        for successor in change.successors:
            if successor.id in by_asset and by_asset[successor.id].departs:
                remedy = "Name the asset that will remain, or make two plans."
                raise InputError(f"{successor.name} succeeds {change.name}, but goes away too", remedy=remedy)
            if change.kind != "replace" and successor.id.casefold() in created:
                remedy = "Give each its own name. To merge, rename one and then replace the other with it."
                raise InputError(f"the new name {successor.name} is given twice", remedy=remedy)
            created.add(successor.id.casefold())
