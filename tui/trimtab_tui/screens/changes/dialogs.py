"""What the Changes screen asks and tells in dialogs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.text import Text

from trimtab.app_model.changes.reader import LineNote
from trimtab.app_model.changes.shown import Caller, ChangeEntry, Commit, Declaration, PatchLine, RecordDraft
from trimtab.errors import InputError
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.dialogs.message import CopyableMessage, Message
from trimtab_tui.screens.changes.text import SHARED_LATER, commit_label

_QUOTE_WIDTH = 140


def declaration_form(
    title: str, intro: Sequence[str], said: Declaration, draft: Callable[[Declaration], RecordDraft]
) -> Form[RecordDraft]:
    """It asks for the name, and for a hold's reason."""

    def submit(values: Values) -> RecordDraft:
        if said.hold and not values["why"]:
            raise InputError("a hold takes a reason", place="why", remedy="Say what is wrong.")
        if not values["by"]:
            raise InputError("it takes a name", place="by", remedy="Type yours.")
        return draft(replace(said, by=values["by"], why=values.get("why", "")))

    why = [Field("why", "Reason", hint="What must change first.")] if said.hold else []
    name = Field("by", "Name", said.by, "Who says so.", replace=True)
    return Form(title, [*why, name], submit, intro=[*intro, "", tones.text((SHARED_LATER, tones.MUTED))])


def note_form(note: LineNote, intro: str = "") -> Form[str]:
    place = f"{note.file}:{note.line}" if note.line else note.file
    hint = "It stays on this machine, and goes into the summary."
    field = Field(
        "text",
        "Reason" if note.objection else "Note",
        note.text,
        hint + (" Empty it to delete it." if note.text else ""),
    )
    lines: list[str | Text] = [intro, tones.text((place, tones.MUTED)), note.quote.strip()[:_QUOTE_WIDTH]]
    return Form(
        "Object" if note.objection else "Note",
        [field],
        lambda values: values["text"],
        intro=list(filter(None, lines)),
    )


def range_form(base: str, head: str) -> Form[tuple[str, str]]:
    fields = [
        Field(
            "base",
            "Base",
            base,
            "A branch, tag or commit, such as main. Empty is the last commit.",
            replace=True,
        ),
        Field(
            "head",
            "Head",
            head,
            "A branch to read without checking it out. Empty is your files.",
            replace=True,
        ),
    ]
    return Form("Compare", fields, lambda values: (values["base"], values["head"]))


def commit_choice(commits: Sequence[Commit], current: Commit | None) -> Choice[Commit | None]:
    made = count(sum(bool(commit.id) for commit in commits), "commit")
    options: list[Option[Commit | None]] = [Option(None, f"The whole change ({made})")]
    options += [Option(commit, commit_label(commit)) for commit in commits]
    return Choice(
        "Commits, oldest first",
        options,
        cursor=commits.index(current) + 1 if current in commits and current else 0,
    )


def entry_choice(entries: Sequence[ChangeEntry]) -> Choice[int]:
    options = [
        Option(at, change.name, change.file) for at, entry in enumerate(entries) for change in entry.changes
    ]
    return Choice("Go to", options, search=True)


def caller_message(caller: Caller, lines: Sequence[PatchLine], notes: Sequence[LineNote]) -> Message:
    content: list[Text] = []
    for line in lines:
        here = line.number == caller.line
        content.append(
            tones.text((f"{line.number:4} ", tones.MUTED), (line.text, tones.HEADING if here else ""))
        )
        content += [tones.text((f"   » Your note: {note.text}", tones.OTHER)) for note in notes if here]
    return Message(f"{caller.file}:{caller.line}", content, classes="large")


def summary_message(markdown: str) -> CopyableMessage:
    lines = [_summary_line(line) for line in markdown.split("\n") if line.strip("|-: ") or not line]
    return CopyableMessage("Summary for a pull request", lines, markdown, suffix=".md", classes="large")


def _summary_line(line: str) -> Text:
    """A table's row gets one line, without its padding: wrapped, the rows run into each other."""
    if not line.startswith("|"):
        return tones.text((line, tones.HEADING if line.startswith("#") else ""))
    row = tones.text(" ".join(line.split()))
    row.no_wrap = True
    return row
