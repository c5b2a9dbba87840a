"""A change's summary, for a pull request and for a meeting's minutes."""

from pathlib import Path

from trimtab.api.inputs.rules import RulesArgument
from trimtab.app_model.changes.reader import LineNote, PersonalReview
from trimtab.app_model.changes.shown import ShownChange, read_change
from trimtab.reports.check_markdown import ASSET_COLUMNS, ReviewerNotes, as_markdown, asset_rows, points
from trimtab.review.records import ReviewedChange


def summary_of(shown: ShownChange, own: PersonalReview) -> str:
    """What `check --format markdown` prints, with this person's notes and objections."""
    return as_markdown(shown.result, _notes(shown, own))


def read_summary(root: Path, base: str | None, head: str | None, rules: RulesArgument) -> str:
    shown = read_change(root, base, head, rules)
    return summary_of(shown, PersonalReview(root, shown))


def for_minutes(shown: ShownChange, own: PersonalReview) -> ReviewedChange:
    rows = asset_rows(shown.result)
    return ReviewedChange(
        title=shown.range.title,
        verdict=shown.result.summary,
        assets=(ASSET_COLUMNS, *rows) if rows else (),
        points=points(shown.result, _notes(shown, own)),
    )


def note_line(note: LineNote) -> str:
    place = f"{note.file}:{note.line}" if note.line else note.file
    if note.quote and not note.line:
        place += ", on a line that has changed since"
    elif note.removed:
        place += ", a removed line"
    return f"{note.by} {'objects' if note.objection else 'notes'} ({place}): {note.text}"


def _notes(shown: ShownChange, own: PersonalReview) -> ReviewerNotes:
    notes = own.current_notes().values()
    return ReviewerNotes(
        other_files=len(shown.other_files),
        notes=tuple(note_line(note) for note in notes if not note.objection),
        objections=tuple(note_line(note) for note in notes if note.objection),
    )
