"""The form for a remark, and the list of them all."""

from trimtab.app_model import notes, review_steps
from trimtab.app_model.notes import REMARK_KINDS, REMARKS, Remark, remark_line
from trimtab.errors import InputError
from trimtab.words import listing
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.shell.part import Part

_EARLIER_SHOWN = 3
_HINTS = {
    "note": "Anything worth keeping. A review's minutes list it.",
    "decision": "What was decided.",
    "approval": "Any conditions. It may stay empty.",
    "question": "The minutes list it as an open point.",
}


def ask_for_remark(part: Part, kind: str) -> None:
    state, view, review_guide = part.state, part.shell.view, part.shell.review_guide
    draft = Remark(
        kind="note",
        text="",
        by=state.person,
        date=state.today,
        subject=view.subject,
        board=state.board_name if view.gap_id else "",
        gap=view.gap_id,
        plan=view.plan_name,
        review=review_guide.meeting.name if review_guide.active else review_steps.under_way(state),
    )
    earlier = [
        remark for remark in state.all(REMARKS).values() if draft.subject and _same_subject(remark, draft)
    ]
    _ask(part, draft, kind, "", earlier[-_EARLIER_SHOWN:])


def list_remarks(part: Part) -> None:
    state = part.state
    remarks, damaged = state.all(REMARKS), state.damaged(REMARKS)
    if not remarks and not damaged:
        raise InputError("There are no notes yet", remedy=f"{part.key_for('noting', 'note')} makes one.")
    options = [
        Option(name, f"{remark.kind:8}  {remark_line(remark)}") for name, remark in reversed(remarks.items())
    ]
    options += [Option(name, f"✗ {name} cannot be read") for name in damaged]

    def chosen(name: str) -> None:
        if name in damaged:
            raise damaged[name]
        _offer(part, name, remarks[name])

    part.ask(Choice("Notes, decisions and approvals", options, search=True), chosen)


def _same_subject(one: Remark, other: Remark) -> bool:
    return (one.board, one.gap) == (other.board, other.gap) if other.gap else one.subject == other.subject


def _offer(part: Part, name: str, remark: Remark) -> None:
    def act(verb: str) -> None:
        if verb == "edit":
            _ask(part, remark, remark.kind, name, [])
        elif verb:
            part.edit(f"delete a {remark.kind}", *notes.delete_remark(part.state, name))
            part.say(f"Deleted. {part.key_for('shell', 'undo')} brings it back.")

    changes = (
        []
        if part.state.read_only
        else [Option("edit", "Edit it", key="e"), Option("delete", "Delete it", key="d")]
    )
    part.ask(
        Choice(remark.kind.title(), [Option("", "Leave it"), *changes], intro=[remark_line(remark)]), act
    )


def _ask(part: Part, draft: Remark, kind: str, name: str, earlier: list[Remark]) -> None:
    review_guide = part.shell.review_guide
    present = review_guide.meeting.review.names if review_guide.active else ()
    here = f" Here: {listing(present, most=8)}." if present else ""

    def decides(values: Values) -> bool:
        return values["kind"] == "decision"

    fields = [
        Field("text", "Text", draft.text, lambda values: _HINTS[values["kind"]]),
        Field(
            "owner", "Owner", draft.owner or draft.by, f"Who sees to it.{here}", when=decides, replace=True
        ),
        Field(
            "due", "Due", str(draft.due or ""), "A date, or 3d or 2w from today.", when=decides, replace=True
        ),
        Field("by", "By", draft.by, f"Whose name goes on it.{here}", replace=True),
        Field("kind", "Kind", kind, "A question stays open until it is given another kind.", REMARK_KINDS),
    ]

    def save(remark: Remark) -> None:
        meeting = review_guide.meeting
        edits = meeting.put(meeting.review) if review_guide.active and not meeting.begun and not name else ()
        part.edit(f"record the {remark.kind}", *edits, *notes.record_remark(part.state, remark, name))
        part.say(f"Recorded. {part.key_for('noting', 'remarks')} lists them all.", tones.GOOD)

    form = Form(
        f"{kind.title()} on {draft.subject}" if draft.subject else kind.title(),
        fields,
        lambda values: notes.typed_remark(draft, values, part.state.today),
        intro=[tones.text((remark_line(remark, subject=False), tones.MUTED)) for remark in earlier],
        start="by" if kind == "approval" else "",
    )
    part.ask(form, save)
