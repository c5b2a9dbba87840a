"""An entry as the rows of its panel: first what changed in words, then each file's lines and your notes."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from trimtab.api.check import HELD, Violation, level_hint, older_faults_line, place_of
from trimtab.app_model.changes.reader import LineNote
from trimtab.app_model.changes.shown import ChangeEntry, FilePatch, PatchLine, ShownChange
from trimtab.words import capitalized, count, listing
from trimtab_tui import tones
from trimtab_tui.screens.changes.patch_lines import PatchRow

KeyFor = Callable[[str, str], str]

_NAMES_SHOWN = 8
_REASONS_SHOWN = 2
_FAULTS_SHOWN = 2
_TONES = {"+": tones.GOOD, "-": tones.BAD, " ": "", "…": tones.MUTED}


def lead(entry: ChangeEntry, shown: ShownChange, key_for: KeyFor) -> Iterator[PatchRow]:
    if entry.kind == "files":
        yield PatchRow("No asset's text changes in these.", tones.MUTED)
        return
    if len(entry.changes) > 1:
        yield PatchRow(
            f"The same in {listing([change.name for change in entry.changes], most=_NAMES_SHOWN)}."
        )
    if entry.changes:
        yield PatchRow(_what_changed(entry, len(shown.patches[entry.assets[0]])), tones.STRONG)
    for hold in entry.holds:
        yield PatchRow(
            f"Held by {hold.by}: {hold.why} ({key_for('changes', 'lift')} lifts it)", tones.BAD, "✗ "
        )
    for widened in dict.fromkeys(text for change in entry.changes for text in change.widened):
        yield PatchRow(f"It {widened}.", tones.WARN, "! ")
    yield from _findings(entry, key_for)
    for hint in entry.hints[:1]:
        yield PatchRow(f"{capitalized(hint)}.", tones.WARN, "! ")
    if names := list(dict.fromkeys(change.approved_by for change in entry.changes if change.approved_by)):
        some = "" if entry.is_approved else ", in part"
        yield PatchRow(f"Approved by {listing(names)}{some}.", tones.GOOD, "✓ ")
    for name in dict.fromkeys(filter(None, (shown.diff.by_id[asset].voided for asset in entry.assets))):
        yield PatchRow(f"It has changed since {name} approved it, so that is void.", tones.WARN, "! ")
    if entry.kind == "overall":
        for note in filter(
            None, (level_hint(shown.result), *shown.result.notes, older_faults_line(shown.result))
        ):
            yield PatchRow(note, tones.MUTED, "· ")


def _what_changed(entry: ChangeEntry, files: int) -> str:
    if entry.changes[0].status == "added":
        new = "They are new" if len(entry.changes) > 1 else "It is new"
        return f"{new}, with {files:,} files." if files > 1 else f"{new}."
    more = "; and more" if len(entry.reasons) > _REASONS_SHOWN else ""
    more += f", in {files:,} files" if more and files > 1 else ""
    return f"{capitalized('; '.join(entry.reasons[:_REASONS_SHOWN]))}{more}."


def _findings(entry: ChangeEntry, key_for: KeyFor) -> Iterator[PatchRow]:
    """Beside a diff, a title says enough, but for a fault that neither the diff nor the callers show."""
    widened = [text for change in entry.changes for text in change.widened]
    found = [v for v in entry.violations if v.rule != HELD and not any(text in v.message for text in widened)]
    in_full = entry.faults[:_FAULTS_SHOWN] if entry.changes else found
    hint = [f"({key_for('diff', 'explain')} explains)"]
    for severity, tone in (("error", tones.BAD), ("warning", tones.WARN)):
        alike, sign = [v for v in found if v.severity == severity], f"{tones.SIGNS[tone]} "
        worded = [v for v in alike if v in in_full and (severity == "error" or not entry.changes)]
        for violation in worded:
            place = f" ({place_of(violation)})" if violation in entry.faults else ""
            yield PatchRow(f"{violation.title}: {violation.message}{place}.", tone, sign)
        if titles := dict.fromkeys(_title(v, entry) for v in alike if v not in worded):
            yield PatchRow(" ".join([*titles, *hint]), tone, sign)
            hint = []
    if entry.kind == "overall" and found:
        keys = f"{key_for('diff', 'explain')} shows the ways out, and {key_for('diff', 'record')} records."
        yield PatchRow(keys, tones.MUTED, "  ")


def _title(violation: Violation, entry: ChangeEntry) -> str:
    alike = [v for v in entry.faults if (v.rule, v.severity) == (violation.rule, violation.severity)]
    files = list(dict.fromkeys(v.file.rpartition("/")[2] for v in alike))
    return f"{violation.title}, in {listing(files, most=1)}." if violation in alike else f"{violation.title}."


def files(
    patches: Sequence[FilePatch], notes: Mapping[str, LineNote], key_for: KeyFor, *, whole: bool
) -> Iterator[PatchRow]:
    """Lines that are the same as an earlier file's are left out, and so are a deleted file's among others."""
    seen: dict[object, FilePatch] = {}
    for patch in patches:
        own = {name: note for name, note in notes.items() if note.file == patch.path}
        repeats = (
            len(patches) > 1
            and bool(patch.edits)
            and seen.setdefault(patch.changed_lines, patch) is not patch
        )
        yield PatchRow("")
        yield PatchRow(_heading(patch), tones.HEADING, patch=patch, starts_file=True)
        for fact in patch.facts:
            yield PatchRow(
                f"{capitalized(fact)}.", tones.WARN if patch.old and patch.new else tones.MUTED, patch=patch
            )
        if patch.new is None and patch.edits and len(patches) > 1 and not (whole or own):
            yield PatchRow(f"{key_for('changes', 'whole_file')} shows its lines.", tones.MUTED, patch=patch)
        elif repeats and not (whole or own):
            yield PatchRow(
                f"The same lines as in {seen[patch.changed_lines].path}.", tones.MUTED, patch=patch
            )
        else:
            yield from _lines(patch, list(patch.lines(whole=whole)), own, whole=whole)


def overview(patches: Sequence[FilePatch]) -> Iterator[PatchRow]:
    """A line for each of several files, so that none is missed below a long one."""
    for patch in patches if len(patches) > 1 else ():
        yield PatchRow(_heading(patch), "", "· ", patch=patch)


def _heading(patch: FilePatch) -> str:
    sizes = (f"{sign}{number:,}" for sign, number in zip("+-", patch.counts, strict=True) if number)
    return f"{patch.path}  {' '.join(sizes)}".rstrip()


def _lines(
    patch: FilePatch, lines: list[PatchLine], notes: Mapping[str, LineNote], *, whole: bool
) -> Iterator[PatchRow]:
    digits = len(str(max((line.number for line in lines), default=0)))
    places = {(line.number, line.sign == "-") for line in lines if line.number}
    for name, note in notes.items():
        if (note.line, note.removed) not in places:
            where = (
                f"line {note.line}" if note.line else "a line that has changed since" if note.quote else ""
            )
            yield PatchRow(_worded(note, where), tones.OTHER, "» ", patch=patch, note=name)
    for line in lines:
        if line.sign == "…":
            yield PatchRow(line.text, tones.MUTED, "… ".rjust(digits + 3), patch=patch)
            continue
        text, marks = _shortened(line, patch)
        start, end = patch.near_change(line) if marks is None and not whole else (0, len(text))
        before, after = "… " if start else "", " …" if end < len(text) else ""
        text, shift = f"{before}{text[start:end]}{after}", start - len(before)
        gutter, cut = f"{line.number:{digits}} {line.sign} ", line.sign == " " and not whole
        yield PatchRow(text, _TONES[line.sign], gutter, marks, patch, line, cut=cut, shift=shift)
        for name, note in notes.items():
            if (note.line, note.removed) == (line.number, line.sign == "-"):
                yield PatchRow(_worded(note, ""), tones.OTHER, "» ".rjust(digits + 3), (), patch, line, name)


def _worded(note: LineNote, where: str) -> str:
    return f"Your {'objection' if note.objection else 'note'}{where and ' on '}{where}: {note.text}"


def _shortened(line: PatchLine, patch: FilePatch) -> tuple[str, Sequence[tuple[int, int]] | None]:
    """A very long line without its unchanged stretches. What changed is never left out."""
    text, longest = line.text, patch.rules.long_line
    kept = longest // 20
    if len(text) <= longest or (line.sign != " " and not patch.marks(line)):
        return text, None
    shown, marks, done = "", [], 0
    for start, end in (*patch.marks(line), (len(text), len(text))):
        between = text[done:start]
        if len(between) > longest:
            left_out = count(len(between) - 2 * kept, "character")
            between = f"{between[:kept]} [… {left_out} …] {between[len(between) - kept :]}"
        shown += between + text[start:end]
        marks.append((len(shown) - (end - start), len(shown)))
        done = end
    return shown, marks
