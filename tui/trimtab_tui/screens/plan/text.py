"""A plan's headline, its rows, and the diff or checkpoint beside them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.apply import Checkpoint
from trimtab.api.inputs.rules import Rules
from trimtab.api.plan import PlanOutcome
from trimtab.app_model.plan import PlanPreview, StepPreview
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.screens.plan.hunks import file_lines, shortened

if TYPE_CHECKING:
    from trimtab.app_model.state import State

_ROOMY = 60
"""From this width, the four checks stand under the diff too."""

_MEANINGS = {"mark": "Give notice that it is going.", "bridge": "Put the new beside the old."}

Place = tuple[int, int]
"""A session and one of its steps, each from 0."""


def gate_tone(gate: str, rules: Rules) -> str:
    return tones.grade(list(rules.gates).index(gate), len(rules.gates))


def headline(walk: PlanPreview, at: Place, rules: Rules, width: int, *, brief: bool) -> Iterator[str | Text]:
    """The change that the cursor is in, and where the whole plan stands."""
    plan = walk.outcome
    subject = plan.sessions[at[0]].steps[at[1]].of
    first = next((first for first, others in plan.copies.items() if subject in others), subject)
    shown = plan.shown_changes
    number = [change.asset for change in shown].index(first)
    change = shown[number]
    facts = tones.text(
        f"{count(change.dependents, 'dependent')} · {rules.tiers[change.tier].label} ({change.tier}) · gate ",
        (change.gate.upper(), f"bold {gate_tone(change.gate, rules)}"),
    )
    which = f"  with {count(len(plan.copies[first]), 'copy', 'copies')}" if first in plan.copies else ""
    which += f"  ({number + 1} of {len(shown)})" if shown[1:] else ""
    title = tones.text((change.title, tones.STRONG), (which, tones.MUTED))
    room = width - title.cell_len - facts.cell_len
    yield from [tones.text(title, " " * room, facts)] if room > 1 else [title, facts]
    if not brief:
        impact = f"Impact {change.arithmetic}"
        # The explanation has the aside too, so it takes no line of its own.
        asides = walk.asides[plan.changes.index(change)]
        fitting = (aside for aside in asides if cell_len(f"{impact}   {aside}") <= width)
        yield tones.text(impact, "   ", (next(fitting, ""), tones.MUTED))
    yield _standing(plan)


def _standing(plan: PlanOutcome) -> Text:
    if plan.name is None:
        return tones.text((f"Not saved yet. {plan.summary}", tones.ACCENT))
    failed = any(session.checkpoint == "failed" for session in plan.sessions)
    waits = plan.needs_approval or plan.carry_over or any(found.blocks for found in plan.occurrences)
    tone = tones.BAD if failed else tones.WARN if waits else tones.GOOD
    sign = "●" if tone == tones.GOOD and plan.next_session else tones.SIGNS[tone]
    approval = f" Approved by {plan.approved_by}." if plan.approved_by else ""
    return tones.text((f"{sign} {plan.summary}", tone), approval)


def occurrence_count(plan: PlanOutcome, key: str) -> Iterator[Text]:
    """What becomes of the places that spell the old name. With a `key`, how to see them."""
    actions = Counter(occurrence.action for occurrence in plan.occurrences)
    blocking = sum(occurrence.blocks for occurrence in plan.occurrences)
    hint = (("  " + key, tones.KEY), (" list", tones.MUTED)) if key and actions else ()
    if plan.tally and not plan.next_session:
        yield tones.text(f"  {plan.tally}", *hint)
    elif actions:
        now = " now" if blocking == actions["ask"] else f" ({blocking:,} now)" if blocking else ""
        asks = f"{actions['ask']:,} to settle{now}"
        yield tones.text(
            f"  {count(actions.total(), 'occurrence')}: {actions['rewrite']:,} to rewrite, ",
            (f"{asks}, ", tones.BAD if blocking else tones.WARN) if actions["ask"] else "",
            f"{actions['leave']:,} to leave.",
            *hint,
        )


def widest_row(plan: PlanOutcome, places: Iterable[Place]) -> int:
    """How wide the list must be to spell out "Session" and still cut no name."""
    names = (cell_len(_step_name(plan, at)) for at in places)
    return len(f"● Session {len(plan.sessions)} ✓ ") + max(names)


def row(plan: PlanOutcome, at: Place, *, roomy: bool) -> Text:
    session, step = plan.sessions[at[0]], plan.sessions[at[0]].steps[at[1]]
    word = " Session " if roomy else " "
    label = tones.text(" " * len(f"●{word}{len(plan.sessions)}"))
    if at[1] == 0:
        due = at[0] + 1 == plan.next_session
        sign = {"passed": ("✓", tones.GOOD), "failed": ("✗", tones.BAD)}.get(session.checkpoint)
        sign = sign or ("●" if due else " ", tones.ACCENT)
        label = tones.cell(
            tones.text(sign, (f"{word}{at[0] + 1}", tones.STRONG if due else "")), label.cell_len
        )
    early = step.done and session.checkpoint != "passed"
    sign = ("✓", tones.GOOD) if early else ("✎" if step.by_hand and not step.done else " ", tones.WARN)
    return tones.text(label, " ", sign, " ", (_step_name(plan, at), tones.MUTED if step.done else ""))


def _step_name(plan: PlanOutcome, at: Place) -> str:
    step = plan.sessions[at[0]].steps[at[1]]
    name = "VERIFY" if step.action == "verify" else f"{step.action.upper()} {step.name}"
    is_copy = any(step.of in others for others in plan.copies.values())
    return f"{name} ({step.of.partition('/')[0]})" if is_copy else name


def diff(walk: PlanPreview, at: Place, width: int, *, alone: bool) -> Iterator[str | Text]:
    """The session's steps from the cursor on, or that one `alone`, after whatever stands in its way."""
    plan, index = walk.outcome, at[0]
    if plan.sessions[index].checkpoint == "passed":
        yield tones.text((f"✓ Session {index + 1} passed its checkpoint.", tones.GOOD))
        if walk.files[index]:
            yield ""
            yield "It changed:"
            yield from (f"  {shortened(path, width - 2)}" for path in walk.files[index])
        return
    due = index + 1 == plan.next_session
    yield from _obstacles(plan, index) if due else ()
    steps = plan.sessions[index].steps
    for number in [at[1]] if alone else range(at[1], len(steps)):
        which = f"  session {index + 1}, step {number + 1} of {len(steps)}" if alone else ""
        yield tones.text((_step_name(plan, (index, number)), tones.HEADING), (which, tones.MUTED))
        if meaning := _MEANINGS.get(steps[number].action):
            yield tones.text((meaning, tones.MUTED))
        yield from _step(plan, (index, number), walk.previews[index][number], width)
        yield ""
    for gap in walk.gaps if any(step.action == "change" for step in steps) else ():
        yield tones.text(("For the gap: ", tones.MUTED), (gap.name, tones.STRONG))
        yield from filter(None, (gap.description, tones.text((gap.source, tones.MUTED))))
        yield ""
    if due and plan.checkpoints:
        yield _verdict(plan.checkpoints[0])
        yield from _checks(plan.checkpoints[0]) if width >= _ROOMY else ()


def _obstacles(plan: PlanOutcome, index: int) -> Iterator[str | Text]:
    steps = plan.sessions[index].steps
    theirs = {(step.action, step.asset) for step in steps if step.by_hand}
    said = [wait.task for wait in plan.waiting if (wait.step.action, wait.step.asset) not in theirs]
    faults = plan.checkpoints[0].faults if plan.checkpoints else ()
    stored = plan.sessions[index].faults if plan.blocked and not plan.waiting else ()
    lines = [tones.text((f"✗ {fault}", tones.BAD)) for fault in faults or stored]
    lines += [tones.text((f"! {words}", tones.WARN)) for words in (*said, *plan.notes)]
    yield from lines
    if lines:
        yield ""


def _step(plan: PlanOutcome, at: Place, preview: StepPreview, width: int) -> Iterator[str | Text]:
    step = plan.sessions[at[0]].steps[at[1]]
    if step.done:
        yield tones.text(("✓ Done; the files show it.", tones.GOOD))
    yield from (tones.text((f"✎ Your part: {task}.", tones.WARN)) for task in preview.tasks)
    yield from _own_lines(plan, width) if step.action == "bridge" and preview.tasks else ()
    for path, hunks in groupby(preview.hunks, lambda hunk: hunk.path):
        yield from file_lines(path, list(hunks), width)
    if step.action == "verify" and not step.done:
        yield "No certain reference may be left." + (" These do not block:" if preview.leftovers else "")
        for leftover in preview.leftovers:
            yield tones.text(
                (f"{'! ' if leftover.risky else ''}{leftover.certainty} ", tones.WARN),
                (shortened(leftover.place, width - 11), tones.MUTED),
            )
            yield f"  {leftover.quote}"
    elif not (step.done or preview.tasks or preview.hunks):
        yield tones.text(("Nothing to write.", tones.MUTED))


def _own_lines(plan: PlanOutcome, width: int) -> Iterator[str | Text]:
    """What a merge would lose."""
    for file, lines in groupby(plan.carry_over, lambda line: line.file):
        yield tones.text((shortened(file, width), tones.MUTED))
        yield from (tones.text((f"{line.line or '':>3} ", tones.MUTED), line.text) for line in lines)


def _verdict(checkpoint: Checkpoint) -> Text:
    if checkpoint.passed:
        left = checkpoint.references_left
        rest = f"\n  {count(left, 'reference')} left to move after it" if left else ""
        return tones.text(("✓ Checkpoint will pass", tones.GOOD), (rest, tones.MUTED))
    return tones.text((f"✗ Checkpoint fails: {count(len(checkpoint.faults), 'new fault')}", tones.BAD))


def _checks(checkpoint: Checkpoint) -> Iterator[str | Text]:
    yield ""
    for finding in checkpoint.checks:
        tone = tones.BAD if finding.faults else tones.GOOD
        yield tones.text((f"{tones.SIGNS[tone]} {finding.title}", tone), f": {finding.evidence}")
        yield from (f"  {fault}" for fault in finding.faults)


def evidence(plan: PlanOutcome, width: int) -> Iterator[str | Text]:
    """The next session's four checks."""
    if not plan.checkpoints:
        unsettled = any(occurrence.blocks for occurrence in plan.occurrences)
        first = "the occurrences are settled" if unsettled else "the steps that are a person's are done"
        waits = f"The checkpoint follows once {first if plan.name else 'the plan is saved'}."
        yield waits if plan.next_session else "Every checkpoint has passed."
        return
    checkpoint = plan.checkpoints[0]
    yield tones.text((f"After session {checkpoint.session}", tones.HEADING))
    yield _verdict(checkpoint)
    yield from _checks(checkpoint)
    if checkpoint.old_faults:
        yield tones.text((f"\n{count(checkpoint.old_faults, 'older fault')} not counted.", tones.MUTED))
    yield tones.text(("\nChecked", tones.HEADING))
    yield from (tones.text((shortened(asset, width), tones.MUTED)) for asset in checkpoint.scope)


def result(plan: PlanOutcome, *, undone: bool) -> tuple[str, str]:
    """What to say after a step, and in which tone."""
    if plan.waiting:
        return f"Your part is left: {plan.waiting[0].task}.", tones.WARN
    if plan.blocked:
        return plan.blocked if undone else "The checkpoint failed.", tones.BAD
    if not plan.written:
        return f"Approved by {plan.approved_by}.", tones.GOOD
    number = plan.written[0]
    return f"Session {number} is taken back." if undone else f"Session {number} is applied.", tones.GOOD


def no_stack(state: "State") -> list[str | Text]:
    if state.stack is None and state.stack_problem is None:
        return ["Reading the stack…"]
    problem = state.stack_problem
    why = problem.remedy if problem else "Open Trimtab in a repository with skills, agents or prompts."
    cause = problem.cause if problem else "no assets were found"
    return [tones.text((f"There is nothing to plan: {cause}.", tones.STRONG)), "", why]


def welcome(propose: str, diff: str) -> list[str | Text]:
    return [
        tones.text(("No change is planned yet.", tones.STRONG)),
        "",
        "A plan renames, merges, splits, removes or edits assets without breaking what depends on them:"
        " in sessions small enough to check, each shown as a diff first.",
        "",
        tones.text((f"  {propose}  ", tones.KEY), "Propose a change, and see what it would reach"),
        tones.text((f"  {diff}  ", tones.KEY), "Check edits that you have made already"),
    ]
