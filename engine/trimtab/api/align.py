"""Respond to a signal from the ecosystem: map what it touches, plan the changes, and record it."""

import datetime
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from trimtab.api.inputs.person import usual_person
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.plan import make_plan
from trimtab.api.scan import scan
from trimtab.change.plan.model import Plan
from trimtab.change.plan.planner import gate_of
from trimtab.change.proposals import Proposal
from trimtab.change.score import Score, direction_named, magnitude_named, score
from trimtab.errors import InputError, RulesError
from trimtab.rules import Rules
from trimtab.stack.health.alignment import Alignment, Touched, checked, due_on, reason_for_no_action, touched
from trimtab.stack.lookup import find_asset
from trimtab.stack.model import Asset, Stack
from trimtab.stack.trees import FolderTree
from trimtab.storage.alignments import ALIGNMENTS
from trimtab.storage.kinds import slug
from trimtab.storage.plans import PLANS
from trimtab.storage.store import Store

__all__ = [
    "ALIGNMENTS",
    "PLANS",
    "Aligned",
    "Alignment",
    "align",
    "check_plan_name",
    "checked",
    "due_on",
    "gate_of",
    "heaviest",
    "name_for",
    "plan_for",
    "proposed",
    "reason_for_no_action",
    "starting_change",
    "text_plan_for",
]


class Aligned(msgspec.Struct, frozen=True, kw_only=True):
    """What `trimtab align` found and recorded."""

    date: datetime.date
    trigger: str
    label: str
    priority: str
    review: str
    source: str
    direction: str
    proposed: tuple[Touched, ...]
    assets: tuple[str, ...]
    no_action: str | None
    plan: str | None
    gate: str | None
    sessions: int
    command: str | None
    """What to run next, once there is a plan."""
    file: str | None
    """Where it is recorded, from the stack's root; None after a dry run."""
    next_due: datetime.date | None
    notes: tuple[str, ...]


@at_stack_root
def align(
    trigger: str,
    source: str,
    *,
    signal: str = "",
    assets: Sequence[str] = (),
    no_action: str | None = None,
    save: str | None = None,
    magnitude: str | None = None,
    replace_text: Sequence[tuple[str, str]] = (),
    at_once: bool = False,
    dry_run: bool = False,
    stack: Location = ".",
    rules: RulesArgument = None,
    today: datetime.date | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Aligned:
    """Record a signal from the ecosystem, the assets that it touches, and the response.

    With neither `save` nor `no_action` the signal stays open, and a later call with the same trigger and
    source answers it.

    Parameters
    ----------
    trigger
        One of the rules' `alignment.triggers`, such as `new-model`.
    source
        Where the signal comes from.
    signal
        What happened, in a few words.
    assets
        Those that it touches, by name, `kind:name` or path. Default: the open signal's, else those that the
        trigger proposes; none with `no_action`.
    no_action
        Why nothing needs to change.
    save
        Plan a change to each asset, and save the plan under this name.
    magnitude
        That of the planned changes. Default: the rule `alignment.magnitude`.
    replace_text
        Pairs of an old and a new word, such as a model's name. The signal then touches the assets that have
        an old one, and the plan replaces it there.
    at_once
        With `replace_text`, plan one session, which takes an approval.
    dry_run
        Record and save nothing.
    stack
        The stack's root.
    rules
        `Rules` to use as they are, or a file to lay over the folder's own.
    today
        The day to record. Default: the clock's.
    progress
        Called with the files done and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    Aligned
        The `assets`, the plan's `gate` and `sessions`, the record's `file`, and when the next alignment is
        due.

    Raises
    ------
    InputError
        A name is unknown, the source or the reason is blank, both responses are given, the stack has no
        assets, or the plan has no asset or its name is taken.
    StorageError
        The record or the plan cannot be written.
    """
    root, in_force = Path(stack), rules_for(stack, rules)
    day = today or datetime.date.today()
    event = checked(Alignment(date=day, trigger=trigger, source=source, signal=signal), in_force)
    if no_action is not None:
        if save is not None:
            raise InputError("a response is either a plan or no action", remedy="Drop --save or --no-action.")
        event = replace(event, no_action=reason_for_no_action(no_action))
    usual, direction = starting_change(event.trigger, in_force)
    magnitude = magnitude_named(magnitude or usual, in_force)
    scanned = scan(root, rules=in_force, progress=progress)
    store = Store(root, in_force)
    log, damaged = store.load_all(ALIGNMENTS)
    name = name_for(event, log, store.names(ALIGNMENTS))
    earlier = log.get(name)

    suggested = proposed(root, scanned, event.trigger, in_force)
    chosen = [find_asset(scanned, asset, root=root).id for asset in assets]
    plan = None
    if replace_text:
        if assets or event.no_action:
            cause = "a replaced text touches every asset that has it"
            raise InputError(cause, remedy="Drop --asset and --no-action, or --replace-text.")
        plan = text_plan_for(root, scanned, event, replace_text, direction, in_force, at_once=at_once)
        chosen = [change.asset for change in plan.changes]
    elif at_once:
        raise InputError("--at-once does not fit a change that a person writes", remedy="Add --replace-text.")
    if not chosen and not event.no_action:
        mapped = [asset for asset in (earlier.assets if earlier else ()) if asset in scanned.by_id]
        chosen = mapped or [touched.asset for touched in suggested]
    event = replace(event, assets=tuple(sorted(set(chosen))), plan=save or "", by=usual_person(root))
    if earlier:
        event = replace(event, signal=event.signal or earlier.signal)

    if save is None:
        plan = None
    else:
        check_plan_name(save, store.names(PLANS))
        plan = plan or plan_for(root, scanned, event, magnitude, direction, in_force)
    if not dry_run:
        with store.locked():
            if plan:
                store.save(PLANS, event.plan, plan, base=None)
            store.save(ALIGNMENTS, name, event, base=earlier)
    entry = in_force.alignment.triggers[event.trigger]
    where = [] if root == Path() else ["--stack", str(root)]
    return Aligned(
        date=day,
        trigger=event.trigger,
        label=entry.label,
        priority=entry.priority,
        review=entry.review,
        source=event.source,
        direction=direction,
        proposed=suggested,
        assets=event.assets,
        no_action=event.no_action or None,
        plan=save,
        gate=gate_of(plan, in_force) if plan else None,
        sessions=len(plan.sessions) if plan else 0,
        command=shlex.join(["trimtab", "status", event.plan, *where]) if plan and not dry_run else None,
        file=None if dry_run else ALIGNMENTS.path(name),
        next_due=None if dry_run else due_on(day, in_force),
        notes=(*scanned.notes, *damaged),
    )


def proposed(root: Path, stack: Stack, trigger: str, rules: Rules) -> tuple[Touched, ...]:
    """The assets that a trigger points at."""
    return touched(stack, FolderTree(root), trigger, rules)


def starting_change(trigger: str, rules: Rules) -> tuple[str, str]:
    """The magnitude and the direction that a trigger's plan starts from."""
    key = "alignment.magnitude"
    try:
        magnitude = magnitude_named(rules.alignment.magnitude, rules)
        key = f"alignment.triggers.{trigger}.direction"
        return magnitude, direction_named(rules.alignment.triggers[trigger].direction, rules)
    except InputError as error:
        raise RulesError(error.cause, file=rules.rule(key).source, place=key, remedy=error.remedy) from None


def heaviest(
    stack: Stack, alignment: Alignment, magnitude: str, direction: str, rules: Rules
) -> tuple[Asset, Score]:
    """The asset whose change would score highest, and so set the plan's gate."""
    asset = max((stack.by_id[asset] for asset in alignment.assets), key=lambda asset: len(asset.dependents))
    return asset, score(len(asset.dependents), magnitude, rules, direction=direction, source=alignment.source)


def plan_for(
    root: Path, stack: Stack, alignment: Alignment, magnitude: str, direction: str, rules: Rules
) -> Plan:
    """The plan that changes each of its assets, citing its source. Nothing is written."""
    if not alignment.assets:
        remedy = "Name them with --asset, or give --no-action."
        raise InputError(
            f"{alignment.trigger} points at no asset by itself, so there is nothing to plan", remedy=remedy
        )
    changes = [
        Proposal("change", asset, magnitude, (), direction, alignment.source) for asset in alignment.assets
    ]
    return make_plan(root, stack, changes, rules)


def text_plan_for(
    root: Path,
    stack: Stack,
    alignment: Alignment,
    texts: Sequence[tuple[str, str]],
    direction: str,
    rules: Rules,
    *,
    at_once: bool = False,
) -> Plan:
    """The plan that replaces each old word with its new one, citing the source. Nothing is written."""
    changes = [
        Proposal("replace-text", old, "", (new,), direction, alignment.source, at_once) for old, new in texts
    ]
    return make_plan(root, stack, changes, rules)


def check_plan_name(name: str, taken: Collection[str]) -> None:
    PLANS.path(name)
    if name in taken:
        raise InputError(
            f"there is a plan {name} already", remedy=f"Choose another name, such as {slug(name, taken)}."
        )


def name_for(alignment: Alignment, log: Mapping[str, Alignment], taken: Collection[str]) -> str:
    """The open record of the same signal, or else a new name that two branches are unlikely to share."""
    for name, earlier in log.items():
        if earlier.is_open and (earlier.trigger, earlier.source) == (alignment.trigger, alignment.source):
            return name
    about = alignment.signal or alignment.source.rpartition("://")[2]
    return slug(f"{alignment.date} {alignment.trigger} {about}", taken)
