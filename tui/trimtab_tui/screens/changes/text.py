"""The headline, the list's rows, and the callers' rows."""

from collections.abc import Container, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.check import CheckResult, older_faults_line
from trimtab.app_model.changes.reader import PersonalReview
from trimtab.app_model.changes.shown import Caller, ChangeEntry, Commit, ShownChange
from trimtab.words import count, one_line
from trimtab_tui import tones
from trimtab_tui.screens.asset_names import short_name
from trimtab_tui.screens.changes.patch_rows import KeyFor
from trimtab_tui.widgets.lines import Row

SHARED_LATER = "Approvals and holds count once .trimtab/records is committed and pushed."

_SHORT_ID = 7
_WORDS_WIDTH = 12
_PLACE_WIDTH = 32
_CALLER_STATES = {
    "broken": ("✗ broken", tones.BAD),
    "unchanged": ("  as before", tones.MUTED),
    "checked": ("✓ checked", tones.GOOD),
    "updated": ("✓ updated", tones.GOOD),
    "dropped": ("✓ call gone", tones.GOOD),
}


def outcome(result: CheckResult, *, brief: bool = False) -> Text:
    tone = tones.BAD if not result.passed else tones.WARN if result.violations else tones.GOOD
    word, _, rest = result.summary.partition(":")
    return tones.text((f"{tones.SIGNS[tone]} {word.upper()}", f"bold {tone}"), "" if brief else f" {rest}")


def commit_label(commit: Commit) -> str:
    return f"{commit.id[:_SHORT_ID]} {commit.subject}".strip()


def headline(
    shown: ShownChange, own: PersonalReview, commits: Sequence[Commit], width: int
) -> Iterator[Text]:
    assets = len(shown.result.changes)
    looks = sum(len(entry.changes) for entry in shown.entries if entry.needs_a_look)
    breaks = sum(any(c.state == "broken" for c in change.callers) for change in shown.result.changes)
    counts = [
        count(assets, "asset") if assets else "no asset changed",
        f"{looks:,} {'needs' if looks == 1 else 'need'} a look" if looks else "",
        f"{breaks:,} {'breaks a caller' if breaks == 1 else 'break callers'}" if breaks else "",
    ]
    verdict = tones.text(outcome(shown.result, brief=True), "  ", " · ".join(filter(None, counts)))
    title = shown.range.title + ("" if shown.range.checked_out else " (not checked out)")
    if shown.commit in commits and shown.commit:
        place = f"Commit {commits.index(shown.commit) + 1:,} of {sum(bool(c.id) for c in commits):,}: "
        title = f"{place if shown.commit.id else ''}{commit_label(shown.commit)}"
    name = tones.text((one_line(title), tones.STRONG))
    read = f"  {own.read_count:,} of {assets:,} read" if assets else ""
    both = tones.text(name, "   ", verdict)
    fits = both.cell_len + len(read) <= width
    tone = tones.GOOD if own.read_count == assets else tones.MUTED
    yield tones.text(tones.cell(both if fits else name, width - len(read)), (read, tone))
    if not fits:
        yield tones.cell(verdict, width)
    if shown.has_uncommitted_record:
        yield tones.cell(SHARED_LATER, width, tones.WARN)


def nothing_changed(shown: ShownChange, key_for: KeyFor) -> list[str]:
    if shown.commit:
        return ["", f"Nothing changes here. {key_for('changes', 'commits')} chooses another commit."]
    again, base = key_for("diff", "again"), key_for("diff", "base")
    return [
        "",
        "Edit an agent, a skill or a prompt, and it shows here with its callers and what it breaks.",
        "",
        f"Press {base} to read a branch against its base, such as main, or {again} after editing.",
        "",
        older_faults_line(shown.result),
    ]


def entry_row(entry: ChangeEntry, files: Container[str], own: PersonalReview, width: int) -> Text:
    tone = tones.BAD if entry.fails or entry.breaks_a_caller else tones.WARN if entry.needs_a_look else ""
    state = own.state_of(entry)
    words, words_tone = entry.words, tones.BAD if entry.breaks_a_caller else ""
    if entry.holds:
        words, words_tone = "held", tones.BAD
    elif state == "lapsed":
        words, words_tone = "edited again", tones.WARN
    elif entry.is_approved or state == "read":
        words, words_tone = "✓ approved" if entry.is_approved else "✓ read", tones.GOOD
    noted = any(note.file in files for note in own.notes.values())
    words = one_line(f"» {words}" if noted else words)
    # The name gets the room, and gives way only to words of the usual length.
    room = width - 3 - min(cell_len(words), _WORDS_WIDTH + 2 * noted)
    name = one_line(entry.name if cell_len(entry.name) <= room else short_name(entry.name))
    used = min(room, cell_len(name))
    return tones.text(
        (f"{tones.SIGNS.get(tone, ' ')} ", tone),
        tones.cell(name, used, tones.STRONG if entry.changes and state != "read" else tones.MUTED),
        " ",
        tones.cell(words, width - 3 - used, words_tone or tones.MUTED, right=True),
    )


def entry_title(entry: ChangeEntry) -> str:
    if not entry.changes:
        return entry.name
    callers = {dependent for change in entry.changes for dependent in change.dependents}
    if entry.changes[0].status == "added":
        callers = {caller.asset for caller in entry.callers}
    tier = (
        f" · tier {entry.changes[0].tier}" if len(entry.changes) == 1 and entry.changes[0].dependents else ""
    )
    return f"{short_name(entry.name)} · {count(len(callers), 'caller') if callers else 'no callers'}{tier}"


def callers_title(callers: Sequence[Caller]) -> str:
    return "Callers · all as before" if _all_unchanged(callers) else "Callers"


def caller_rows(entry: ChangeEntry, shown: ShownChange, own: PersonalReview) -> Row:
    callers, names = entry.callers, shown.names_of(entry)
    places = [_place_of(caller, shown) for caller in callers]
    widest = max(map(cell_len, places), default=0)
    states = () if _all_unchanged(callers) else {caller.state for caller in callers}
    state_width = max((len(_CALLER_STATES[state][0]) + 2 for state in states), default=0)
    noted = {(note.file, note.line) for note in own.notes.values()}

    def row(at: int, width: int) -> Text:
        caller, place_width = callers[at], min(widest, width // 3, _PLACE_WIDTH)
        words, tone = _CALLER_STATES[caller.state]
        line = f":{caller.line}"
        place = tones.cell(places[at].removesuffix(line), min(place_width, cell_len(places[at])) - len(line))
        return tones.text(
            tones.cell(words, state_width, tone),
            tones.cell(place.plain + line, place_width, tones.MUTED),
            (" »" if (caller.file, caller.line) in noted else "  ", tones.OTHER),
            _quote(caller, names, width - state_width - place_width - 2),
        )

    return row


def _all_unchanged(callers: Sequence[Caller]) -> bool:
    return {caller.state for caller in callers} == {"unchanged"}


def _quote(caller: Caller, names: Sequence[str], room: int) -> Text:
    quote = one_line(caller.quote).strip()
    # In a long line, the call itself must not be what is cut off.
    at = min((quote.find(name) for name in names if name in quote), default=0)
    if cell_len(quote) > room and cell_len(quote[:at]) > room // 2:
        quote = _ending(quote[:at], max(room // 3, room - cell_len(quote[at:]))) + quote[at:]
    line = tones.text(quote)
    line.highlight_words(names, tones.HEADING)
    return line


def _place_of(caller: Caller, shown: ShownChange) -> str:
    """The asset that calls, with the file where that is not its main one."""
    file = "" if caller.file == caller.asset else f"/{caller.file.rpartition('/')[2]}"
    return one_line(f"{short_name(shown.name_of(caller.asset))}{file}:{caller.line}")


def _ending(text: str, room: int) -> str:
    text = one_line(text)
    if cell_len(text) <= room:
        return text
    text = text[-max(1, room) :]
    while text and cell_len(text) >= room:
        text = text[1:]
    return f"…{text}"
