"""Finders of the rules about one changed asset: its record, its gate, its interface and its deprecation."""

from collections.abc import Iterator

from trimtab.change.score import changes_interface, default_direction, is_cosmetic, shown
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.levels import severity_of
from trimtab.checks.records import approves
from trimtab.checks.rules.findings import (
    KEPT,
    RecordFlags,
    RuleFinding,
    RunCommand,
    TakeBack,
    about,
    record_with,
)
from trimtab.stack.lookup import shortest_argument
from trimtab.words import count, listing

DEPRECATION_SKIP = "deprecation-skip"
APPROVE = "Have someone approve it (--approve, --by NAME)"
REWRITE_ADVICE = "Have the old name or path rewritten wherever it certainly means this asset (--rewrite)."
_NAMES_SHOWN = 5


def missing_record(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    tier = diff.rules.tiers[change.tier]
    if tier.record and not (change.entry or change.step or is_cosmetic(change.magnitude, diff.rules)):
        dependents = count(len(change.pair.asset.dependents), "dependent")
        standing = f"{change.tier}{' in doubt' if change.pair.asset.raised else ''}, {dependents}"
        message = f"{change.name} ({standing}) is changed ({change.magnitude}) without a record"
        yield about(change, message, mild=not tier.request)


def understated_magnitude(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    if change.understated:
        declared = "declared" if change.entry else "planned as"
        message = (
            f"{change.name} was {declared} {change.understated}, but the change is {change.magnitude}: "
            f"{change.reading.differences[0].text}"
        )
        advice = None if change.entry else "Record the change as it is."
        # A session that passed its checkpoint passes here too.
        yield about(change, message, advice, mild=change.step is not None)


def tier_lowered_by_record(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    tiers, asset = list(diff.rules.tiers), change.pair.asset
    if change.entry and change.entry.tier and tiers.index(change.entry.tier) < tiers.index(asset.tier):
        message = (
            f"the record calls {change.name} {change.entry.tier}, but its dependents make it {asset.tier}"
        )
        yield about(change, message)


def unsourced_discount(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    if not change.step and (direction := change.score.unsourced):
        message = f"{change.name} claims the {direction} discount without a source, so it is not given"
        asset = shortest_argument(diff.before.stack, change.pair.asset)
        yield about(
            change, message, fix=RecordFlags((("--direction", default_direction(diff.rules)),), asset)
        )


def no_outside_signal(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    explained = change.step or change.score.source or (change.entry and change.entry.internal)
    if diff.rules.gates[change.score.gate].stepwise and not explained:
        yield about(change, f"{change.name} scores {change.score.arithmetic} and cites no outside signal")


def unmet_gate(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    gate, entry = diff.rules.gates[change.gate], change.entry
    if change.step and not change.approved_by and change.step.change.needs_approval(diff.rules):
        plan = change.step.planned_session.name
        why = f"is at {change.gate}" if gate.approval else "is made at once"
        lack = (
            f", and has changed since {change.voided} approved it" if change.voided else " and not approved"
        )
        message = f"{change.name} is a step of the plan {plan}, which {why}{lack}"
        yield about(change, message, "Have the plan approved.", RunCommand(("approve", plan)))
    if change.step or change.approved_by or not (gate.approval or gate.stepwise):
        return
    others = [other for other in diff.substantial if other is not change and not other.reading.follows]
    alone = not (gate.approval or others or changes_interface(change.magnitude, diff.rules))
    if alone and entry:
        return
    if entry and entry.approved_by and not approves(entry, [change.magnitude], diff.rules):
        lack = f"has outgrown the {entry.approved} change that {entry.approved_by} approved"
    elif change.voided:
        lack = f"has changed since {change.voided} approved it"
    elif alone:
        lack = "has no record"
    elif gate.approval:
        lack = "is not approved"
    else:
        lack = "is neither planned nor approved"
    message = f"{change.name} is at {change.gate} ({change.score.arithmetic}) and {lack}"
    if alone:
        yield about(change, message, "As the diff's only real change, it needs just a record.", RecordFlags())
    elif gate.approval:
        yield about(change, message)
    else:
        yield about(change, message, f"{APPROVE}, or make it in steps with trimtab plan.")


def unattended(change: ScoredChange, diff: Diff) -> list[str]:
    """The dependents that the diff neither updates, nor records as checked, nor leaves to a later session."""
    attended = {other.id for other in diff.substantial}
    # A manifest only says where an asset is; if that is no longer so, its entry dangles.
    attended |= {dependent for dependent in change.pair.asset.dependents if dependent.endswith(".json")}
    for asset in change.entry.checked if change.entry else ():
        attended |= {asset, diff.predecessors.get(asset, asset)}
    if change.step:
        planned_session = change.step.planned_session
        steps = () if planned_session.passed else planned_session.session.steps
        due = {step.asset for step in steps if step.of == change.id and not step.checked_by}
        attended |= set(change.pair.asset.dependents) - due
    return [dependent for dependent in change.pair.asset.dependents if dependent not in attended]


def unchecked_dependents(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    if changes_interface(change.magnitude, diff.rules) and (left := unattended(change, diff)):
        names = listing(
            [diff.before.label(diff.before.stack.by_id[asset_id]) for asset_id in left], most=_NAMES_SHOWN
        )
        what = (
            change.reading.differences[0].text
            if change.magnitude == change.reading.magnitude
            else "its record declares that"
        )
        message = (
            f"the interface of {change.name} changes, "
            f"but {names} {'is' if len(left) == 1 else 'are'} neither updated nor recorded as checked: {what}"
        )
        rewritable = {
            reference.source
            for reference in diff.leftovers(change)
            if (found := diff.occurrence_at(reference)) and found.action != "ask"
        }
        if change.pair.new and set(left) <= rewritable:
            yield about(change, message, REWRITE_ADVICE, record_with("--rewrite"))
        else:
            yield about(change, message)


def needs_steps(change: ScoredChange, diff: Diff) -> bool:
    return change.pair.goes and diff.rules.tiers[change.tier].deprecation and not change.step


def skipped_deprecation(change: ScoredChange, diff: Diff) -> Iterator[RuleFinding]:
    if not needs_steps(change, diff):
        return
    new, left, fits = change.pair.new, diff.leftovers(change), diff.fits_one_session(change)
    if fits and not left and change.entry and change.entry.steps_done:
        return
    message = f"{change.name} ({change.tier}) was {f'renamed to {new.name}' if new else 'removed'}"
    if not fits:
        impact = shown(change.score.effective_impact)
        message += f" at once, but at an impact of {impact} the five steps take several sessions"
        yield about(change, message, _steps_advice(change), restoring(change, diff))
    elif left:
        message += f", but {count(len(left), 'reference')} to it {'is' if len(left) == 1 else 'are'} left"
        yield about(change, message)
    else:
        message += " by hand, and that is not yet verified"
        yield about(
            change, message, "No reference is left, so a record saves the five steps as done.", RecordFlags()
        )


def must_return(change: ScoredChange, diff: Diff) -> bool:
    """Whether no record can make an asset's going right."""
    if change.step or not change.pair.goes:
        return False
    rewritable = all(map(diff.occurrence_at, diff.leftovers(change)))
    return _fails_without_steps(change, diff) or not rewritable


def _fails_without_steps(change: ScoredChange, diff: Diff) -> bool:
    enforced = severity_of(DEPRECATION_SKIP, diff.rules) == "error"
    return enforced and needs_steps(change, diff) and not diff.fits_one_session(change)


def _steps_advice(change: ScoredChange) -> str:
    return (
        f"Nothing excuses the five steps. The command brings back {change.name} and its dependents, "
        f"and shows the plan that takes the steps. {KEPT}"
    )


def return_advice(change: ScoredChange, diff: Diff) -> str:
    if _fails_without_steps(change, diff):
        return _steps_advice(change)
    return (
        f"Replace each reference to {change.name}. As a last resort, the command brings it back "
        f"with a plan for its going. {KEPT}"
    )


def restoring(change: ScoredChange, diff: Diff) -> TakeBack:
    """Bring back an asset that went, and plan its going.

    The files that named it come back too: planned without its dependents, it would pass as a leaf.
    """
    old, new = change.pair.asset, change.pair.new
    paths = (old.folder,) if old.kind == "skill" and old.folder and new is None else old.files
    naming = {
        reference.file
        for reference in diff.before.stack.references_to(old.id)
        if reference.certainty == "certain"
    }
    edited = sorted(file for file in naming if diff.after.digest(file) not in ("", diff.before.digest(file)))
    if old.successors:
        # It is already on its way out, and the plan for that only has to go on.
        going = [
            name
            for name, plan in diff.plans.items()
            if any(planned.departs and planned.asset == old.id for planned in plan.changes)
        ]
        if going:
            return TakeBack(paths, ("status", going[-1]))
        request, verb = ("--replace", f"{old.id}={old.successors[0]}"), "replace"
    elif new is None:
        request, verb = ("--remove", old.id), "remove"
    elif change.pair.moved and old.name != new.name:
        request, verb = ("--replace", f"{old.id}={new.id}"), "replace"
    else:
        paths, request, verb = (old.id,), ("--rename", f"{old.id}={new.name}"), "rename"
    stem = (
        "".join(character if character.isalnum() else "-" for character in old.stem or old.name)
        .strip("-")
        .lower()
    )
    names = (f"{verb}-{stem}{f'-{number}' if number > 1 else ''}" for number in range(1, len(diff.plans) + 2))
    return TakeBack(
        (*paths, *edited),
        ("plan", *request, "--save", next(name for name in names if name not in diff.plans)),
    )
