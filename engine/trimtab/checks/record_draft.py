"""Draft a diff's record: all that the diff shows, and what a person declares on top."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec

from trimtab.change.edits import fingerprint
from trimtab.change.impact_record import record_lines
from trimtab.change.score import changes_interface, direction_named, height, magnitude_named
from trimtab.checks.changes.content_hash import content_hash
from trimtab.checks.diff import Diff, ScoredChange
from trimtab.checks.records import Acceptance, ChangeRecord, Hold, RecordEntry
from trimtab.checks.rules.asset_rules import needs_steps
from trimtab.checks.rules.findings import REASON
from trimtab.checks.rules.table import CHECK_RULES
from trimtab.errors import InputError
from trimtab.stack.lookup import find_asset, matching
from trimtab.stack.model import Asset
from trimtab.words import listing, one_line, suggestion

ALL = "all"
_NAMES_SHOWN = 6


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a person says about the diff. Whatever is left out is drafted, or kept from an earlier draft."""

    assets: Sequence[str] = ()
    summary: str = ""
    magnitude: str = ""
    tier: str = ""
    direction: str = ""
    source: str = ""
    internal: bool = False
    checked: Sequence[str] = ()
    accept: Sequence[str] = ()
    why: str = ""
    approve: bool = False
    by: str = ""
    hold: bool = False
    lift: bool = False

    @property
    def only_objects(self) -> bool:
        """Whether it holds or lifts and says nothing else, and so must not pass as the change's record."""
        facts = self.summary, self.magnitude, self.tier, self.direction, self.source, self.internal
        return (self.hold or self.lift) and not any((*facts, self.checked, self.accept, self.approve))


def draft(diff: Diff, said: Declaration, start: ChangeRecord) -> ChangeRecord:
    """`start` with an entry for each chosen asset. The diff's records must not include `start` twice."""
    said = _validated(said, diff)
    chosen = [] if said.only_objects else chosen_changes(diff, said.assets)
    checked = _checked(diff, said.checked, chosen)
    entries = {entry.asset: entry for entry in start.changes if entry.asset in diff.by_id}
    if not any(entry.summary for entry in entries.values()):
        entries = {key: msgspec.structs.replace(old, summary=start.summary) for key, old in entries.items()}
    # Where an interface changes, it is that asset's dependents that a person has looked at.
    looked = {
        change.id for change in chosen if changes_interface(said.magnitude or change.magnitude, diff.rules)
    }
    for change in chosen:
        about_it = change.id in looked or not looked or bool(said.assets)
        entry = _entry(change, said, checked if about_it else set(), diff)
        kept = entries.get(change.id, entry).summary
        entries[change.id] = msgspec.structs.replace(entry, summary=said.summary or kept)
    summaries = {entry.summary for entry in entries.values()} or {said.summary}
    record = msgspec.structs.replace(
        start,
        summary=summaries.pop() if len(summaries) == 1 else "",
        holds=start.holds | (_holds(diff, said) if said.hold else {}),
        lifted=start.lifted | dict.fromkeys(_lifted(diff, said.assets) if said.lift else (), said.by),
        by=said.by or start.by,
        accepted=start.accepted | dict.fromkeys(said.accept, Acceptance(by=said.by, why=said.why)),
        changes=tuple(entries[asset] for asset in sorted(entries)),
    )
    scored = with_record(diff, record, start)
    finished = (_finished(entry, scored.by_id[entry.asset], scored) for entry in record.changes)
    if record.summary:
        finished = (msgspec.structs.replace(entry, summary="") for entry in finished)
    return msgspec.structs.replace(record, changes=tuple(finished))


def with_record(diff: Diff, record: ChangeRecord, instead_of: ChangeRecord) -> Diff:
    """The diff as it is once the record is saved."""
    return replace(diff, records=[*(other for other in diff.records if other != instead_of), record])


def chosen_changes(diff: Diff, arguments: Sequence[str]) -> list[ScoredChange]:
    """The changes that are named, by an old name or a new one; or all that a record has a say on."""
    if not arguments:
        return [
            change for change in diff.changes if change.pair.old and (change.understated or not change.step)
        ]
    return [change for change in _named_changes(diff, arguments) if change.pair.old]


def _named_changes(diff: Diff, arguments: Sequence[str]) -> list[ScoredChange]:
    chosen = {}
    for argument in arguments:
        change = diff.by_id.get(_asset_id(diff, argument, set(diff.by_id)))
        if change is None:
            names = listing([change.name for change in diff.changes], last="or", most=_NAMES_SHOWN)
            raise InputError(
                f"{argument} is not changed in this diff", remedy=f"Name {names}, or give --base."
            )
        chosen[change.id] = change
    return list(chosen.values())


def _holds(diff: Diff, said: Declaration) -> dict[str, Hold]:
    changes = _named_changes(diff, said.assets) or diff.changes
    holds = (Hold(asset=change.id, by=said.by, why=said.why) for change in changes)
    # A hold that is made again after it was lifted is a new one.
    lifted = sorted(key for record in diff.records for key in record.lifted)
    return {
        fingerprint(repr((hold, lifted)).encode()): hold for hold in holds if hold not in diff.holds.values()
    }


def _lifted(diff: Diff, arguments: Sequence[str]) -> list[str]:
    held = {hold.asset for hold in diff.holds.values()}
    remedy = "trimtab check lists the holds. For one that is committed, give the same --base as there."
    if not held:
        raise InputError("this diff has no hold to lift", place="lift", remedy=remedy)
    assets = {argument if argument in held else _asset_id(diff, argument, held) for argument in arguments}
    if stray := assets - held:
        raise InputError(f"{min(stray)} is not held in this diff", place="lift", remedy=remedy)
    return [key for key, hold in diff.holds.items() if hold.asset in (assets or held)]


def _asset_id(diff: Diff, argument: str, likely: set[str]) -> str:
    """An asset's id at the base. Of several with one name, the only likely one is meant."""
    fitting: list[Asset] = [*matching(diff.before.stack, argument), *matching(diff.after.stack, argument)]
    moved = {change.pair.file: change.id for change in diff.changes}
    if len(meant := {moved.get(asset.id, asset.id) for asset in fitting} & likely) == 1:
        return meant.pop()
    side = diff.before if matching(diff.before.stack, argument) else diff.after
    found = find_asset(side.stack, argument).id
    return moved.get(found, found)


def _checked(diff: Diff, arguments: Sequence[str], chosen: Sequence[ScoredChange]) -> set[str]:
    dependents = {dependent for change in chosen for dependent in change.pair.asset.dependents}
    possible = dependents.union(*(change.pair.asset.possible_dependents for change in chosen))
    checked: set[str] = set()
    for argument in arguments:
        found = dependents if argument == ALL else {_asset_id(diff, argument, possible)}
        if not found <= possible:
            names = sorted(diff.before.stack.by_id[dependent].name for dependent in dependents)
            remedy = f"Use {listing([ALL, *names], last='or', most=_NAMES_SHOWN)}."
            raise InputError(
                f"{argument} is not a dependent of what is recorded", place="checked", remedy=remedy
            )
        checked |= found
    return checked


def _validated(said: Declaration, diff: Diff) -> Declaration:
    rules = diff.rules
    summary, source, why, by = (
        one_line(text).strip() for text in (said.summary, said.source, said.why, said.by)
    )
    said = replace(said, summary=summary, source=source, why=why, by=by)
    for rule in said.accept:
        if rule not in rules.check.acceptable:
            remedy = suggestion(rule, rules.check.acceptable)
            if rule in CHECK_RULES:
                remedy = f"Only {listing(rules.check.acceptable) or 'no rule'} can be; see trimtab check."
            raise InputError(f"{rule} cannot be accepted", place="accept", remedy=remedy)
    if said.accept and not said.why:
        raise InputError("accepting a violation takes a reason", place="why", remedy="Say why (--why).")
    if said.why.strip("<>").casefold() == REASON.casefold():
        remedy = 'Put your own in its place: --why "...".'
        raise InputError(f"{said.why} only stands for a reason", place="why", remedy=remedy)
    if said.hold and not said.why:
        raise InputError("a hold takes a reason", place="why", remedy="Say why (--why).")
    if said.hold and (said.lift or said.approve):
        raise InputError("a hold cannot be given with a lift or an approval", remedy="Give one of them.")
    if (said.accept or said.approve) and not said.by:
        remedy = "Give one (--by)."
        raise InputError("an approval or an acceptance takes a name", place="by", remedy=remedy)
    if (said.hold or said.lift) and not said.by:
        raise InputError("holding and lifting take a name", place="by", remedy="Give one (--by).")
    tiers = {name.casefold(): name for name in rules.tiers}
    tier = tiers.get(said.tier.strip().casefold()) or tiers.get(f"t{said.tier.strip()}")
    if said.tier and not tier:
        raise InputError(f"{said.tier} is not a tier", remedy=f"Use {listing(list(rules.tiers), last='or')}.")
    no_source = said.source.casefold() == rules.plans.no_source.casefold()
    return replace(
        said,
        magnitude=said.magnitude and magnitude_named(said.magnitude, rules),
        direction=said.direction and direction_named(said.direction, rules),
        tier=tier or "",
        source="" if no_source else said.source,
        internal=said.internal or no_source,
    )


def _entry(change: ScoredChange, said: Declaration, checked: set[str], diff: Diff) -> RecordEntry:
    rules, asset, found = diff.rules, change.pair.asset, change.reading.magnitude
    earlier = change.entry or RecordEntry(asset=change.id, magnitude=found)
    # What an earlier draft declared is kept only as far as it still stands.
    magnitude = said.magnitude or change.magnitude
    covered = max(magnitude, found, key=lambda name: height(name, rules))
    source = said.source or earlier.source
    outgrown = height(earlier.found or earlier.magnitude, rules) < height(found, rules)
    seen = checked & {*asset.dependents, *asset.possible_dependents} | set(
        () if outgrown else earlier.checked
    )
    return RecordEntry(
        asset=change.id,
        magnitude=magnitude,
        found=found if magnitude != found else "",
        tier=said.tier or change.tier,
        direction=said.direction or earlier.direction,
        source=source,
        internal=(said.internal or earlier.internal) and not source,
        checked=tuple(sorted(seen)),
        why=said.why or earlier.why if magnitude != found or said.approve or earlier.approved_by else "",
        approved_by=said.by if said.approve else earlier.approved_by,
        approved=covered if said.approve else earlier.approved,
        approved_content=content_hash(change.pair.new, diff.after, rules)
        if said.approve
        else earlier.approved_content,
    )


def _finished(entry: RecordEntry, change: ScoredChange, diff: Diff) -> RecordEntry:
    asset = change.pair.asset
    scope = (diff.before.stack.by_id[dependent].name for dependent in asset.dependents)
    lines = record_lines(
        entry.summary or summary_of(change), asset.name, change.tier, change.score, scope, diff.rules
    )
    complete = needs_steps(change, diff) and diff.fits_one_session(change) and not diff.leftovers(change)
    return msgspec.structs.replace(entry, lines=lines, steps_done=complete)


def summary_of(change: ScoredChange) -> str:
    """What happened to an asset, for a record that nobody gave a summary."""
    new = change.pair.new
    if new is None:
        return "remove"
    if change.pair.renamed or change.pair.moved:
        return (
            f"rename to {new.name}"
            if new.name not in (change.pair.asset.name, new.id)
            else f"move to {new.id}"
        )
    return change.reading.differences[0].text


def cautions(diff: Diff, record: ChangeRecord) -> Iterator[str]:
    """What the record declares that will not hold, given the diff that it is part of."""
    for change in (diff.by_id[entry.asset] for entry in record.changes):
        yield from (f"{change.name}: {note}" for note in change.score.notes)
        if change.voided:
            yield f"{change.name} has changed since {change.voided} approved it, so that approval is void."
        if change.understated:
            yield (
                f"{change.name}: the diff reads as {change.magnitude}. "
                f"The lower {change.understated} stands only with --why and --approve."
            )
