"""The current diff in words and rows."""

from collections.abc import Iterator

from rich.text import Text

from trimtab.project.checking import CheckedChange, CheckResult, Violation, older_faults_line, place_of
from trimtab.project.checking_view import CurrentDiff
from trimtab.wording import count, listing
from trimtab_tui import tones

_NAMES_SHOWN = 12
_PATCH_LINES = 2000
_PATCH_TONES = {"+": tones.GOOD, "-": tones.BAD, "@": tones.MUTED}


def outcome(result: CheckResult) -> Text:
    tone = tones.BAD if not result.passed else tones.WARN if result.violations else tones.GOOD
    word, _, rest = result.summary.partition(":")
    return tones.text((f"{tones.SIGNS[tone]} {word.upper()}", f"bold {tone}"), f" {rest}")


def headline(current: CurrentDiff, record_key: str) -> list[Text]:
    result = current.result
    open_ones = [each for each in result.violations if each.advice]
    advice = ""
    if open_ones and all(
        each.remedy.startswith("trimtab record") and "--rewrite" not in each.remedy for each in open_ones
    ):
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
    return tones.text(tones.cell(change.name, _first_column(width), tones.STRONG), " ", facts)


def violation_row(violation: Violation, width: int) -> Text:
    tone = tones.BAD if violation.severity == "error" else tones.WARN
    room = width - _first_column(width) - 1
    place = place_of(violation)
    label = tones.cell(f"{tones.SIGNS[tone]} {violation.rule}", _first_column(width), tone)
    return tones.text(label, " ", place if len(place) <= room else f"…{place[1 - room :]}")


def _first_column(width: int) -> int:
    return max(min(26, width // 2), width - 50)


def change_detail(change: CheckedChange, current: CurrentDiff) -> Iterator[str | Text]:
    yield tones.text((f"{change.magnitude.capitalize()}: ", tones.STRONG), "; ".join(change.reasons), ".")
    if change.dependents:
        names = listing([current.name_of(each) for each in change.dependents], most=_NAMES_SHOWN)
        yield f"{change.arithmetic}. {count(len(change.dependents), 'dependent')}: {names}."
    if change.approved_by:
        yield tones.text((f"Approved by {change.approved_by}.", tones.GOOD))
    yield ""
    yield from _patch(current.patch(change.asset))


def violation_detail(violation: Violation, current: CurrentDiff) -> Iterator[str | Text]:
    yield tones.text((f"{violation.severity.capitalize()}: ", tones.STRONG), violation.message, ".")
    if quote := current.quote(violation.file, violation.line):
        yield tones.text((f"  {violation.line} │ ", tones.MUTED), quote)
    if violation.advice:
        yield from (
            "",
            violation.advice,
            tones.text(("From a shell: ", tones.MUTED), (violation.remedy, tones.ACCENT)),
        )


def nothing_changed(current: CurrentDiff, again_key: str, base_key: str) -> list[str]:
    return [
        "Edit an agent, a skill or a prompt, and it shows here with its gate and what it breaks.",
        "",
        f"Press {again_key} after editing, or {base_key} to compare with a branch, such as origin/main.",
        "",
        older_faults_line(current.result),
    ]


def _patch(patch: str) -> Iterator[str | Text]:
    lines = patch.split("\n")[:-1]
    for line, following in zip(lines[:_PATCH_LINES], [*lines[1:], ""], strict=False):
        if line.startswith("--- ") and following.startswith("+++ "):
            yield tones.text(
                ((line if following == "+++ /dev/null" else following)[len("+++ b/") :], tones.HEADING)
            )
        elif not (line.startswith("+++ ") and following.startswith("@@")):
            yield tones.text((line, _PATCH_TONES.get(line[:1], "")))
    if len(lines) > _PATCH_LINES:
        yield tones.text((f"and {len(lines) - _PATCH_LINES:,} more lines", tones.MUTED))
