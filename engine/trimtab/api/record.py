"""Draft and save the record of a diff."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from trimtab.api.diffs.checkout import SHORT, Checkout, opened
from trimtab.api.diffs.comparer import Progress, TreeComparison
from trimtab.api.inputs.corrections import correct, corrections_in
from trimtab.api.inputs.person import usual_person
from trimtab.api.inputs.root import at_stack_root
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.change.edits import fingerprint
from trimtab.checks.diff import Diff
from trimtab.checks.record_draft import Declaration, cautions, chosen_changes, draft, summary_of, with_record
from trimtab.checks.record_rewrite import at_places, left_by_person, left_by_trimtab, rewriting, to_rewrite
from trimtab.checks.records import ChangeRecord, Hold, RecordEntry
from trimtab.checks.results import CheckResult, Violation
from trimtab.checks.rules.remedies import CheckCall
from trimtab.checks.verdict import verdict
from trimtab.errors import InputError
from trimtab.stack.lookup import path_from_root, place_from_root
from trimtab.stack.trees import Tree, entry_at
from trimtab.storage import files
from trimtab.storage.journal import Journal
from trimtab.storage.kinds import FOLDER, slug
from trimtab.storage.records import RECORDS
from trimtab.storage.stack_writer import rewrites_for, write_all
from trimtab.storage.store import Store

__all__ = ["RECORDS", "Declaration", "RecordDraft", "RecordResult", "drafted", "record"]

_FOLDER = f"{FOLDER}/{RECORDS.folder}"
_TITLE_LENGTH = 28
_MARK_LENGTH = 4


class RecordResult(msgspec.Struct, frozen=True, kw_only=True):
    """The saved record, and what `check` still says. `file` is None if there was nothing to record."""

    file: str | None
    changes: tuple[RecordEntry, ...]
    accepted: tuple[str, ...]
    rewritten: tuple[str, ...]
    passed: bool
    violations: tuple[Violation, ...]
    notes: tuple[str, ...]
    held: tuple[Hold, ...] = ()
    lifted: tuple[Hold, ...] = ()


@dataclass(frozen=True)
class RecordDraft:
    """A record before it is saved: its name, the one it replaces, and the check as it would then be."""

    name: str
    record: ChangeRecord
    replaces: ChangeRecord | None
    outcome: CheckResult
    notes: tuple[str, ...]


@at_stack_root
def record(
    assets: Sequence[str] = (),
    *,
    stack: Location = ".",
    base: str | None = None,
    commit: str | None = None,
    summary: str | None = None,
    magnitude: str | None = None,
    tier: str | None = None,
    direction: str | None = None,
    source: str | None = None,
    internal: bool = False,
    checked: Sequence[str] = (),
    accept: Sequence[str] = (),
    why: str | None = None,
    approve: bool = False,
    by: str | None = None,
    rewrite: bool = False,
    mentions: bool = False,
    leave: Sequence[str] = (),
    hold: bool = False,
    lift: bool = False,
    level: str | None = None,
    staged: bool = False,
    rules: RulesArgument = None,
    progress: Progress | None = None,
) -> RecordResult:
    """Draft the record of the diff that `check` sees, and save it.

    A record that is not yet committed is drafted again rather than doubled.

    Parameters
    ----------
    assets
        The changed assets to record, by name, `kind:name` or path. Default: all that need it.
    stack
        The stack's root, in a git repository.
    base
        As for `check`. Default: HEAD.
    commit
        Record this one commit instead of the work tree.
    summary
        What changes, in a few words.
    magnitude
        A higher one than the diff shows. A lower one needs `why` and `approve`.
    tier
        A higher one than the dependents give.
    direction, source
        The change's direction, and the guidance that it cites. A discount needs a source.
    internal
        It follows no outside signal, on purpose.
    checked
        The dependents that were read and still fit; `["all"]` is every one.
    accept
        The rules whose violation is accepted, from `check.acceptable`. It needs `why`.
    why
        The reason for `accept`, `hold` or `leave`, or for a lower magnitude.
    approve
        Approve the change at its present magnitude.
    by
        Who says so. Default: git's user, else the login name.
    rewrite
        First rewrite each occurrence of an old name that a plan would. Nothing else here edits an asset.
    mentions
        With `rewrite`, also the mentions outside assets, but not history.
    leave
        Places, as `FILE:LINE`, where an old name stays on purpose and must not dangle. It needs `why`.
    hold
        Object to the change, with `why`. `check` fails until the hold is lifted.
    lift
        Lift the holds on these assets. Default: all holds.
    level, staged
        As for `check`.
    rules
        `Rules` to use as they are, or a file to lay over those that the folder had at the base.
    progress
        Called with the files done and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    RecordResult
        The record's `file` (None if none was needed), its `changes`, and the `violations` that remain.

    Raises
    ------
    InputError
        There is no repository or no such revision, no asset differs, a name is unknown, a reason is
        missing, or `commit` comes with `base` or `rewrite`.
    StorageError
        The record or a rewritten file cannot be written.
    """
    if commit is not None and (base is not None or rewrite):
        raise InputError("--commit names the whole diff", remedy="Leave out --base and --rewrite.")
    if staged and (commit is not None or rewrite):
        raise InputError("--staged reads only the index", remedy="Leave out --commit and --rewrite.")
    if leave and (commit is not None or staged):
        raise InputError("--leave names a line of the work tree", remedy="Leave out --commit and --staged.")
    if leave and not (why or "").strip():
        raise InputError("--leave needs a reason", remedy="Add --why, and say what the name means there.")
    if mentions and not rewrite:
        raise InputError("--mentions says what to rewrite", remedy="Add --rewrite.")
    with opened(stack, base, rules, level=level, staged=staged) as checkout:
        said = Declaration(
            assets=[path_from_root(argument, checkout.folder) for argument in _listed(assets)],
            summary=summary or "",
            magnitude=magnitude or "",
            tier=tier or "",
            direction=direction or "",
            source=source or "",
            internal=internal,
            checked=[path_from_root(argument, checkout.folder) for argument in _listed(checked)],
            accept=_listed(accept),
            why=why or "",
            approve=approve,
            hold=hold,
            lift=lift,
            by=usual_person(checkout.folder) if by is None else by,
        )
        found, call = (
            _of_commit(checkout, commit) if commit else (checkout.current(progress), checkout.call())
        )
        if not (found.diff.changes or accept or lift):
            remedy = "Change an asset first, or name an earlier --base, such as origin/main."
            raise InputError(
                "no asset differs from the base, so there is nothing to record", file=stack, remedy=remedy
            )
        now = datetime.now(UTC)
        # Drafting first refuses a wrong flag before any file is rewritten.
        result = drafted(found, said, call, checkout.head_tree, checkout.work_tree(), now)
        rewritten: tuple[str, ...] = ()
        if rewrite or leave:
            places = [place_from_root(place, checkout.folder) for place in _listed(leave)]
            at_places(found.diff, places)
            rewritten = _rewrite(checkout.folder, found, said, places, mentions=mentions) if rewrite else ()
            said = _leave(checkout, checkout.current(progress).diff, said, places, rewrite=rewrite)
            result = drafted(
                checkout.current(progress), said, call, checkout.head_tree, checkout.work_tree(), now
            )
    notes, file = [*found.notes, *result.notes], None
    if result.record.changes or result.record.accepted or result.record.holds or result.record.lifted:
        Store(Path(stack), found.diff.rules).save(RECORDS, result.name, result.record, base=result.replaces)
        file = RECORDS.path(result.name)
    else:
        notes.append("New assets and a plan's steps need no record, so none was written.")
    impacts = {change.asset: change.effective_impact for change in result.outcome.changes}
    return RecordResult(
        file=file,
        changes=tuple(sorted(result.record.changes, key=lambda entry: -impacts[entry.asset])),
        accepted=tuple(result.record.accepted),
        rewritten=rewritten,
        passed=result.outcome.passed,
        violations=result.outcome.violations,
        notes=tuple(notes),
        held=tuple(new for new in result.outcome.holds if new not in found.diff.holds.values()),
        lifted=tuple(old for old in found.diff.holds.values() if old not in result.outcome.holds),
    )


def drafted(
    found: TreeComparison, said: Declaration, call: CheckCall, head: Tree, tree: Tree, now: datetime
) -> RecordDraft:
    """The record that a declaration gives. `head` is what is committed, and `tree` what is on disk."""
    open_ones = [
        name
        for name, record in found.records.items()
        if not entry_at(head, RECORDS.path(name)) and record.commit == call.commit
    ]
    replaces = found.records[open_ones[-1]] if open_ones else None
    start = replaces or ChangeRecord(commit=call.commit)
    stamp = f"{now:%Y-%m-%dT%H:%M:%SZ}"
    new = msgspec.structs.replace(draft(found.diff, said, start), at=stamp, base=call.base_commit)
    diff = with_record(found.diff, new, start)
    if open_ones:
        name = open_ones[-1]
    else:
        title = said.summary or _title(diff, said)
        # Two branches that record the same asset on one day must not add the same file.
        marks = "".join(diff.after.digest(change.pair.file) for change in diff.changes)
        unique = fingerprint(f"{call.base_commit}{marks}{[*new.holds, *new.lifted] or ''}".encode())[
            :_MARK_LENGTH
        ]
        taken = {child.removesuffix(".toml") for side in (head, tree) for child in side.children(_FOLDER)}
        name = slug(f"{now:%Y-%m-%d} {title[:_TITLE_LENGTH]} {unique}", taken)
    outcome = verdict(diff, call)
    return RecordDraft(name, new, replaces, outcome, tuple(cautions(diff, new)))


def _title(diff: Diff, said: Declaration) -> str:
    if said.only_objects:
        return "hold" if said.hold else "lift"
    changes = chosen_changes(diff, said.assets) or diff.changes
    if not changes:
        return " ".join(said.accept)
    first = max(changes, key=lambda change: change.score.effective_impact)
    return f"{first.name} {summary_of(first)}" if first.pair.goes else first.name


def _listed(words: Sequence[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def _of_commit(checkout: Checkout, revision: str) -> tuple[TreeComparison, CheckCall]:
    commit = checkout.revisions.single(revision)
    tree = checkout.work_tree()
    comparer = checkout.comparer(tree, [])
    before = comparer.version(checkout.tree(commit.parent))
    found = comparer.compare(before, comparer.version(checkout.tree(commit.id), before))
    call = replace(checkout.call(commit), base_commit=commit.parent[:SHORT])
    later = comparer.records_added(before.tree, tree, []).items()
    records = {name: record for name, record in found.records.items() if not record.commit}
    records |= {name: record for name, record in later if record.commit == call.commit}
    return replace(found, records=records, diff=replace(found.diff, records=list(records.values()))), call


def _leave(
    checkout: Checkout, diff: Diff, said: Declaration, places: list[str], *, rewrite: bool
) -> Declaration:
    """Store what stays on purpose. A dependent that was read for that counts as checked."""
    chosen = chosen_changes(diff, said.assets)
    left = left_by_trimtab(diff, {change.id for change in chosen}) if rewrite else []
    left += left_by_person(diff, places, said.why, said.by)
    for correction in left:
        correct(checkout.folder, correction, rules=diff.rules)
    read = {diff.after.stack.owners.get(correction.source) for correction in left}
    dependents = {asset for change in chosen for asset in change.pair.asset.dependents if asset in read}
    return replace(said, checked=[*said.checked, *sorted(dependents)])


def _rewrite(
    root: Path, found: TreeComparison, said: Declaration, places: list[str], *, mentions: bool
) -> tuple[str, ...]:
    diff = found.diff
    assets = {change.id for change in chosen_changes(diff, said.assets)}
    edits = rewriting(
        diff, to_rewrite(diff, assets, places, corrections_in(diff.after.tree), mentions=mentions)
    )
    if edits:
        with files.locked(root, diff.rules.workspace.lock_seconds):
            journal = Journal(label="Rewriting an old name", rewrites=tuple(rewrites_for(root, edits)))
            write_all(root, journal)
    return tuple(edit.path for edit in edits if edit.after)
