"""What each coming step would do, in a few lines, for people who step through a plan."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import msgspec

from trimtab.change.edits import Content, Edit
from trimtab.change.occurrences.model import Leftover
from trimtab.change.plan.model import Session, Step
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.session_preview import carrying_over
from trimtab.change.rewrite.draft import EditDraft
from trimtab.change.rewrite.step_edits import DeprecationSteps, VerifyChoices, draft_in_place
from trimtab.change.rewrite.text_steps import TextSteps
from trimtab.rules import Rules
from trimtab.stack import text


class Hunk(msgspec.Struct, frozen=True):
    """Lines that change in one place. `what` is said of a file that comes or goes."""

    path: str
    line: int = 0
    removed: tuple[str, ...] = ()
    added: tuple[str, ...] = ()
    what: str = ""


class StepPreview(msgspec.Struct, frozen=True):
    hunks: tuple[Hunk, ...] = ()
    tasks: tuple[str, ...] = ()
    leftovers: tuple[Leftover, ...] = ()


def preview(progress: Progress, step: Step, session: Session, rules: Rules) -> StepPreview:
    """A step drafted on its own, against the stack as it is now."""
    change = progress.changes[step.subject]
    if progress.is_done(step, session) or change.asset not in progress.stack.by_id:
        return StepPreview()
    if step.action == "mark" and Step(action="remove", asset=step.asset) in session.steps and change.departs:
        return StepPreview()  # It goes in the same session, so no notice is written.
    leftovers: list[Leftover] = []
    if change.texts:
        draft = TextSteps(progress, [step], VerifyChoices()).draft
    elif change.departs:
        deprecation = DeprecationSteps(progress, change, VerifyChoices(), rules)
        deprecation.take([step])
        draft, leftovers = deprecation.draft, deprecation.leftovers
        draft.waits += carrying_over(progress, [step], rules)
    else:
        draft = draft_in_place(progress, session, [step], rules)
    hunks = tuple(hunk for edit in draft.edits() for hunk in _hunks(edit, draft))
    tasks = tuple(wait.task for wait in draft.waits if progress.is_by_hand(step))
    return StepPreview(hunks, tasks, tuple(leftovers))


def _hunks(edit: Edit, draft: EditDraft) -> Iterator[Hunk]:
    """A copy is shown by how it differs from its original."""
    if edit.after is None:
        yield Hunk(edit.path, what="deleted")
        return
    if edit.before is None:
        yield Hunk(edit.path, what="a new link" if edit.after.link else "a copy")
    original = edit.before or (draft.content(edit.like) if edit.like else None)
    if original is None or original == edit.after or edit.after.link:
        return
    old, new = _lines(original), _lines(edit.after)
    for tag, first, last, start, end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = (tuple(filter(str.strip, part)) for part in (old[first:last], new[start:end]))
        if tag != "equal" and (removed or added):
            yield Hunk(edit.path, start + 1, removed, added)


def _lines(content: Content) -> list[str]:
    return text.valid(text.decode(content.data)).removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
