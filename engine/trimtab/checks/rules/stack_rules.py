"""Finders of the rules about the stack that a diff leaves. Only what the diff introduces breaks them."""

import posixpath
import re
from collections.abc import Iterator

from trimtab.change.coherence import Fault, new_faults, new_load_faults, scope_of
from trimtab.change.score import is_cosmetic
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.levels import severity_of
from trimtab.checks.rules import doubts
from trimtab.checks.rules.asset_rules import must_return, restoring, return_advice
from trimtab.checks.rules.findings import (
    KEPT,
    REASON,
    SET_ASIDE,
    Fix,
    MakeExecutable,
    RecordFlags,
    RuleFinding,
    TakeBack,
)
from trimtab.checks.rules.lost_links import lost_links
from trimtab.stack.health.descriptions import not_judged, not_judged_note, unwrapped, weaknesses
from trimtab.stack.health.overhead import counted_skills, groups
from trimtab.stack.model import Asset, Reference, Stack
from trimtab.stack.trees import entry_at
from trimtab.words import listing

_NAMES_SHOWN = 5


def _broken(stack: Stack) -> list[Reference]:
    """What dangles, and the paths that reach an asset but none of its files."""
    return [
        *stack.dangling,
        *(reference for reference in stack.references if reference.warning and reference.origin == "path"),
    ]


def newly_dangling(diff: Diff) -> list[Reference]:
    """A fault that moved with its asset, that a successor inherited, or that took a new name, is not new."""
    old = _broken(diff.before.stack)
    known = {(reference.source, reference.name) for reference in old}
    known |= {
        (source, "/".join(diff.renames.get(part, part) for part in name.split("/")))
        for source, name in known
        if "/" in name
    }
    carried = {(reference.name, reference.quote) for reference in old}
    placed = {(reference.file, reference.name) for reference in old}
    return [
        reference
        for reference in _broken(diff.after.stack)
        if (
            known.isdisjoint(
                (source, reference.name)
                for source in (reference.source, diff.predecessors.get(reference.source))
            )
            # The same relative path may have led nowhere from one file of a skill, and somewhere from this.
            or (reference.former and (reference.file, reference.name) not in placed)
        )
        and (
            reference.former
            or reference.file in diff.before.stack.digests
            or (reference.name, reference.quote) not in carried
        )
    ]


def older_faults(diff: Diff) -> int:
    """How many dangling references and other faults were there before the diff, and still are."""
    known = {(problem.asset, problem.code) for problem in diff.before.stack.problems}
    problems = (
        problem
        for problem in diff.after.stack.problems
        if (diff.predecessors.get(problem.asset, problem.asset), problem.code) in known
    )
    return len(set(diff.after.stack.dangling) - set(newly_dangling(diff))) + len(list(problems))


def doubtful_leftovers(diff: Diff) -> Iterator[str]:
    """A note for each gone asset that lines may still mean. A plain word is too weak to fail a diff."""
    for change in diff.changes:
        places = []
        for reference in (
            diff.before.stack.references_to(change.id) if change.pair.goes and not change.step else ()
        ):
            if reference.certainty == "possible":
                rows = enumerate(diff.after.text(reference.file).split("\n"), 1)
                places += [f"{reference.file}:{number}" for number, row in rows if reference.quote in row]
        if places:
            where = listing(list(dict.fromkeys(places)), most=_NAMES_SHOWN)
            yield f"{change.name} is gone, and may still be meant at {where}."


def dangling_references(diff: Diff) -> Iterator[RuleFinding]:
    seen, plugins = set(), doubts.OtherPlugins(diff)
    for reference in (*newly_dangling(diff), *diff.stale_mentions()):
        gone = diff.former_target(reference)
        is_mention = not reference.source
        key = reference.file, reference.line, reference.former or reference.name
        # A plan's VERIFY step has already listed the mentions.
        if key in seen or (is_mention and gone and gone.step) or doubts.is_called_as_before(reference, diff):
            continue
        seen.add(key)
        message, advice, fix = _stale(reference, gone, diff) if gone else _unresolved(reference, diff)
        asset = diff.predecessors.get(reference.source, reference.source) or reference.former
        place = reference.file, reference.line
        if unread := _unread_submodule(reference, diff):
            message = f"{reference.written} may be in the submodule {unread}, which is not checked out"
            advice = f"Check it out (git submodule update --init), or correct the line. {SET_ASIDE}"
        in_doubt = (
            doubts.warns_in_doubt(diff)
            and not _deleted_target(reference, diff)
            and (
                plugins.may_hold(reference)
                or doubts.may_be_a_word(reference)
                or doubts.may_be_an_example(reference, diff)
            )
        )
        mild = is_mention or bool(unread) or in_doubt
        yield RuleFinding(asset, place, message, advice, fix, mild=mild)


def _unread_submodule(reference: Reference, diff: Diff) -> str:
    """A submodule that could hold what a reference names, but whose files are not here."""
    scan = diff.rules.scan
    for path, present in diff.submodules.items():
        hosted = not {*scan.host_folders, *scan.asset_folders}.isdisjoint(path.split("/"))
        within = f"/{posixpath.basename(path)}/" in f"/{reference.name}/"
        if not (present or reference.former) and (within or (hosted and reference.origin != "path")):
            return path
    return ""


def _stale(reference: Reference, gone: ScoredChange, diff: Diff) -> tuple[str, str | None, Fix | None]:
    new, fate = gone.pair.new, "removed"
    if new:
        renamed = new.name not in (gone.pair.asset.name, new.id)
        fate = f"renamed to {new.name}" if renamed else f"moved to {new.id}"
    message = f"{reference.written} is still named here, but was {fate}"
    if new is None or must_return(gone, diff):
        return message, return_advice(gone, diff), restoring(gone, diff)
    found = diff.occurrence_at(reference)
    if reference.form == "symlink":
        if found and found.action == "rewrite":
            return message, None, None
        return message, f"Point the link at the new place. {SET_ASIDE}", _undoing(new.id, new.id, diff)
    if found is None:
        return message, f"Correct the line. {SET_ASIDE}", _undoing(new.id, new.id, diff)
    if found.mention and not found.history:
        return message, None, RecordFlags((("--rewrite",), ("--mentions",)))
    if found.action == "ask" or (found.action == "leave" and not reference.source):
        advice = "Nothing proves that the asset is meant. Correct the line, or say why it stays."
        flags = ("--leave", f"{reference.file}:{reference.line}"), ("--why", REASON)
        return message, advice, RecordFlags(flags, asset=gone.id)
    return message, None, None


def _unresolved(reference: Reference, diff: Diff) -> tuple[str, str, Fix]:
    hint = f" (did you mean {reference.nearest}?)" if reference.nearest else ""
    message = f"{reference.written} leads nowhere{hint}"
    if reference.pointer and reference.origin != "path":
        message = f"{reference.written} in {reference.key} fits no asset, so the entry has no effect{hint}"
    if target := _deleted_target(reference, diff):
        advice = f"Correct the line. As a last resort, the command brings back {target}."
        return f"{reference.written} leads nowhere, since {target} is gone", advice, TakeBack((target,))
    return (
        message,
        f"Correct the line, or add what it names. {SET_ASIDE}",
        _undoing(reference.source, reference.file, diff),
    )


def _deleted_target(reference: Reference, diff: Diff) -> str:
    """The file or folder that a path led to at the base, if the diff deleted it."""
    earlier = [
        other.target_file
        for other in diff.before.references_in(reference.file)
        if other.name == reference.name
    ]
    folders = posixpath.dirname(reference.file), posixpath.dirname(reference.source), ""
    tries = [
        *earlier,
        reference.target_file,
        *(posixpath.normpath(posixpath.join(folder, reference.name)) for folder in folders),
    ]
    return next(
        (
            path
            for path in tries
            if path and entry_at(diff.before.tree, path) and not entry_at(diff.after.tree, path)
        ),
        "",
    )


def _undoing(asset: str, file: str, diff: Diff) -> TakeBack:
    """Take back what put a fault into a file: its own edit, or else that of what its asset depends on."""
    if not asset and diff.before.digest(file) != diff.after.digest(file):
        return TakeBack((file,))
    own = next((change for change in diff.changes if change.pair.file == asset), None)
    if asset == file and asset not in diff.after.stack.by_id:
        return TakeBack((file,))  # a settings file or a link
    if own and not own.pair.moved and diff.before.digest(file) != diff.after.digest(file):
        return TakeBack((file,))
    causes = [own] if own else [change for change in diff.changes if asset in change.pair.asset.dependents]
    sides = (side for change in causes or diff.changes for side in (change.pair.old, change.pair.new) if side)
    files = {path for side in sides for path in side.files}
    return TakeBack(
        tuple(sorted(path for path in files if diff.before.digest(path) != diff.after.digest(path)))
        or (file,)
    )


def checked_scope(diff: Diff) -> set[str]:
    """The assets that are checked after the diff's changes, each by its tier, under their new ids."""
    now = {old: new for new, old in diff.predecessors.items() if old not in diff.after.stack.by_id}
    scope: set[str] = set()
    for change in diff.changes:
        if (
            change.pair.old
            and len(scope) < len(diff.before.stack.assets)
            and not is_cosmetic(change.magnitude, diff.rules)
        ):
            scope |= scope_of(diff.before.stack, change.pair.old, diff.rules, change.tier)
    return {now.get(asset, asset) for asset in scope} & diff.after.stack.by_id.keys()


def coherence_faults(diff: Diff) -> Iterator[RuleFinding]:
    before, after = diff.before.stack, diff.after.stack
    faults = new_faults(before, after, checked_scope(diff), diff.rules, diff.predecessors)
    others = (fault for fault in faults if fault.about != "loading")
    faults = sorted({*others, *new_load_faults(before, after, diff.predecessors)})
    dead = {(reference.file, reference.line) for reference in _broken(diff.after.stack) if reference.warning}
    for fault in (*faults, *diff.failed_commands):
        if fault.callee and _is_no_wrong_argument(fault, diff):
            continue
        if fault.check == "quality" or (fault.check == "interface" and (fault.file, fault.line) not in dead):
            asset = diff.after.stack.by_id.get(fault.asset)
            yield RuleFinding(
                diff.predecessors.get(fault.asset, fault.asset),
                (fault.file, fault.line),
                f"{asset.name}: {fault.message}" if asset else fault.message,
                "Make it executable, or put its interpreter before it." if fault.script else None,
                MakeExecutable(fault.script) if fault.script else _undoing(fault.asset, fault.file, diff),
                mild=doubts.warns_in_doubt(diff) and doubts.is_only_misworded(fault, diff),
            )
    yield from lost_links(diff)


def _is_no_wrong_argument(fault: Fault, diff: Diff) -> bool:
    """Whether a call works although its argument is not declared: a hint need not list every one."""
    argument = re.compile(rf"(?<![\w-]){re.escape(fault.about.rstrip('='))}(?![\w-])")
    old = diff.before.stack.by_id.get(diff.predecessors.get(fault.callee, fault.callee))
    declared = (
        (scalar for scalar in old.front_matter.scalars if scalar.keys[0] in diff.rules.plans.argument_keys)
        if old
        else ()
    )
    if any(argument.search(scalar.value) for scalar in declared):
        return False
    # A usage line such as `/save [--flag]` passes nothing, and NAME=value in capitals is a variable.
    line = diff.after.text(fault.file).split("\n")[fault.line - 1]
    if f"[{fault.about}" in line or (fault.about.endswith("=") and fault.about.isupper()):
        return True
    files = (file for file in diff.after.stack.by_id[fault.callee].files if file in diff.after.stack.digests)
    return any(argument.search(diff.after.text(file)) for file in files)


def tier_lowered_by_correction(diff: Diff) -> Iterator[RuleFinding]:
    tiers, files = list(diff.rules.tiers), diff.correction_files
    for change in diff.changes if diff.corrected else ():
        old, now = change.pair.old, diff.corrected.by_id.get(change.id) if diff.corrected else None
        if old and not change.step and tiers.index(now.tier if now else tiers[0]) < tiers.index(old.tier):
            effect = (
                f"lowers {old.name} from {old.tier} to {now.tier}"
                if now
                else f"hides {old.name} ({old.tier})"
            )
            message = f"a new correction {effect} in the diff that changes it"
            advice = f"Send the correction in a diff of its own. The command takes it out of this one. {KEPT}"
            yield RuleFinding(old.id, (files[0], 1), message, advice, TakeBack(files))


def too_many_skills(diff: Diff) -> Iterator[RuleFinding]:
    added = {change.id: change for change in diff.changes if not change.pair.old and not change.step}
    if not added:
        return
    was = counted_skills(diff.before.stack, diff.listings_before.for_people)
    now = counted_skills(diff.after.stack, diff.listings_after.for_people)
    for group in groups(diff.after.stack, diff.rules, diff.listings_after.for_people):
        skills = now.get(group.folder, [])
        new = [skill for skill in skills if skill.id in added and skill.id not in diff.predecessors]
        # Skills that came with a moved folder were loaded together before, too.
        carried = sum(
            diff.predecessors.get(skill.id, skill.id) in diff.before.stack.by_id for skill in skills
        )
        before = max(len(was.get(group.folder, ())), carried)
        if new and group.listed > before and diff.rules.registry[group.status].full:
            status = diff.rules.band_named("registry", group.status)
            message = (
                f"{listing([asset.name for asset in new], most=_NAMES_SHOWN)} "
                f"{'takes' if len(new) == 1 else 'take'} "
                f"{group.name} from {before:,} to {group.listed:,} skills ({group.status}: {status.span})"
            )
            fix = TakeBack(tuple(asset.folder or asset.id for asset in new))
            yield RuleFinding(new[0].id, (new[0].id, 1), message, fix=fix)


def _newly_described(diff: Diff) -> Iterator[tuple[ScoredChange, Asset]]:
    for change in diff.changes:
        new = change.pair.new
        old = change.pair.old or diff.before.stack.by_id.get(diff.predecessors.get(change.id, ""))
        if not new or new.kind != "skill" or (change.step and change.step.action != "change"):
            continue
        if not old or unwrapped(old.description) != unwrapped(new.description):
            yield change, new


def weak_descriptions(diff: Diff) -> Iterator[RuleFinding]:
    for change, new in _newly_described(diff):
        for weak in weaknesses(new, diff.after.tree, diff.rules, diff.listings_after.for_people):
            message = f"{new.name}: {weak.message} ({weak.problem})"
            yield RuleFinding(change.id, (new.id, weak.line), message, fix=_undoing(new.id, new.id, diff))


def descriptions_not_judged(diff: Diff) -> list[str]:
    """A note, if the `description` rule had to abstain."""
    skills = [new for _, new in _newly_described(diff)]
    if not skills or severity_of("description", diff.rules) == "off":
        return []
    found = not_judged(skills, diff.after.tree, diff.rules, diff.listings_after.for_people)
    return [not_judged_note(len(found))] if found else []
