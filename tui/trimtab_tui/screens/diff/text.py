"""The current diff in words and rows."""

from collections.abc import Iterator

from rich.text import Text

from trimtab.api.check import CheckedChange, CheckResult, Violation, is_record, older_faults_line, place_of
from trimtab.app_model.diff import CurrentDiff
from trimtab.words import count, listing
from trimtab_tui import tones

_NAMES_SHOWN = 12
_PATCH_LINES = 2000
_SECOND_COLUMN = 41
_LEAST_ASIDE = 40


def outcome(result: CheckResult) -> Text:
    tone = tones.BAD if not result.passed else tones.WARN if result.violations else tones.GOOD
    word, _, rest = result.summary.partition(":")
    return tones.text((f"{tones.SIGNS[tone]} {word.upper()}", f"bold {tone}"), f" {rest}")


def headline(current: CurrentDiff, record_key: str) -> list[Text]:
    result = current.result
    open_ones = [violation for violation in result.violations if violation.advice]
    advice = ""
    if open_ones and all(is_record(alignment.remedy) for alignment in open_ones):
        advice = f" One record clears {'it' if len(open_ones) == 1 else 'them'}: press {record_key}."
    return [outcome(result), tones.text((f"Your edits against {current.against}.", tones.MUTED), advice)]


def change_row(change: CheckedChange, current: CurrentDiff, width: int) -> Text:
    gates = list(current.rules.gates)
    facts = tones.text(("new", tones.GOOD))
    if change.status != "added":
        facts = tones.text(
            f"{change.tier} ",
            tones.cell(change.magnitude, 13),
            tones.cell(change.arithmetic.rpartition(" ")[2], 5, right=True),
            (f" {change.gate}", tones.grade(gates.index(change.gate), len(gates))),
            (" · planned" if change.plan else " · recorded" if change.recorded else "", tones.MUTED),
        )
    name = tones.cell(_ending(change.name, _first_column(width)), _first_column(width), tones.STRONG)
    return _with_aside(tones.text(name, " ", facts), change.reasons[0], width)


def violation_row(violation: Violation, width: int) -> Text:
    tone = tones.BAD if violation.severity == "error" else tones.WARN
    room = width - _first_column(width) - 1
    place = place_of(violation)
    label = tones.cell(f"{tones.SIGNS[tone]} {violation.rule}", _first_column(width), tone)
    return _with_aside(tones.text(label, " ", _ending(place, room)), violation.message, width)


def _ending(path: str, room: int) -> str:
    return path if len(path) <= room else f"…{path[1 - room :]}"


def _first_column(width: int) -> int:
    return max(min(26, width // 2), width // 5)


def _with_aside(row: Text, aside: str, width: int) -> Text:
    """A row with more words at the right, where there is room. The panel below has them whole."""
    start = max(row.cell_len + 2, _first_column(width) + _SECOND_COLUMN)
    if width - start < _LEAST_ASIDE:
        return row
    return tones.text(tones.cell(row, start), tones.cell(aside, width - start, tones.MUTED))


def change_detail(change: CheckedChange, current: CurrentDiff) -> Iterator[str | Text]:
    yield tones.text((f"{change.magnitude.capitalize()}: ", tones.STRONG), "; ".join(change.reasons), ".")
    if change.dependents:
        names = listing([current.name_of(dependent) for dependent in change.dependents], most=_NAMES_SHOWN)
        yield f"{change.arithmetic}. {count(len(change.dependents), 'dependent')}: {names}."
    if change.approved_by:
        yield tones.text((f"Approved by {change.approved_by}.", tones.GOOD))
    yield ""
    yield from _patch(current.patch(change.asset))


def violation_detail(violation: Violation, current: CurrentDiff) -> Iterator[str | Text]:
    yield tones.text((f"{violation.severity.capitalize()}: ", tones.STRONG), violation.message, ".")
    changed = any(change.asset == violation.asset for change in current.result.changes)
    if (quote := current.quote(violation.file, violation.line)) and not (
        changed and quote in current.patch(violation.asset)
    ):
        yield tones.text((f"  {violation.line} │ ", tones.MUTED), quote)
    if violation.advice:
        yield from (
            "",
            violation.advice,
            tones.text(("From a shell: ", tones.MUTED), (violation.remedy, tones.ACCENT)),
        )
    if changed:
        yield from ("", *_patch(current.patch(violation.asset)))


def nothing_changed(current: CurrentDiff, again_key: str, base_key: str) -> list[str]:
    return [
        "Edit an agent, a skill or a prompt, and it shows here with its gate and what it breaks.",
        "",
        f"Press {again_key} after editing, or {base_key} to compare with a branch, such as origin/main.",
        "",
        older_faults_line(current.result),
    ]


def _patch(patch: str) -> Iterator[str | Text]:
    """The changed lines under each file's name, with one line around them."""
    lines = patch.split("\n")[:-1]
    padded = ["", *lines, ""]
    for above, line, below in zip(padded, lines[:_PATCH_LINES], padded[2:], strict=False):
        if line.startswith("--- ") and below.startswith("+++ "):
            yield tones.text(((line if below == "+++ /dev/null" else below)[len("+++ b/") :], tones.HEADING))
        elif line.startswith("@@"):
            if not above.startswith("+++ "):
                yield tones.text(("  …", tones.MUTED))
        elif line.startswith(("+", "-")):
            if not (above.startswith("--- ") and below.startswith("@@")):
                yield tones.text((f"{line[0]} {line[1:]}", tones.GOOD if line[0] == "+" else tones.BAD))
        elif not line.startswith(" ") or above.startswith(("+", "-")) or below.startswith(("+", "-")):
            yield tones.text((f" {line}", tones.MUTED))
    if len(lines) > _PATCH_LINES:
        yield tones.text((f"and {len(lines) - _PATCH_LINES:,} more lines", tones.MUTED))
