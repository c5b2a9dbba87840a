"""A plan as it is stored. It holds what cannot be read from the tree; progress is not among that."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Annotated, Literal

import msgspec

from trimtab.change.impact import short_name
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.model import Correction

ChangeKind = Literal["change", "rename", "replace", "split", "remove", "move", "replace-text"]
Action = Literal["change", "mark", "bridge", "migrate", "verify", "remove"]
Outcome = Literal["pending", "passed", "failed"]
Protocol = Literal["alone", "together", "follow", "stepwise", "at-once"]
"""How dependents take part: not at all, in the asset's own session, after it, by the five steps, or in
its own session whatever the budget."""

DEPRECATION: tuple[Action, ...] = ("mark", "bridge", "migrate", "verify", "remove")
ABSENT = "none"
"""The fingerprint of a file that is not there."""
NEWEST_FORMAT = 2
_SUCCESSORS = {"rename": (1, 1), "move": (1, 1), "replace": (1, 1), "split": (2, None)}
"""The least and the most that a kind of change has."""

Name = Annotated[str, msgspec.Meta(min_length=1)]
FileChange = Annotated[str, msgspec.Meta(pattern=r"^\w+\.\.\w+$")]


class PlanPart(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a plan's file."""


class Successor(PlanPart, frozen=True, kw_only=True):
    name: Name
    id: str
    namespace: str = ""
    plugin: str | None = None
    tree: str | None = None
    """Only a move has these three: the asset's fields of the same names, at its new place."""


class Replacement(PlanPart, frozen=True, kw_only=True):
    """A word of `replace-text`, and what takes its place."""

    old: Name
    new: Name


class Change(PlanPart, frozen=True, kw_only=True):
    """One change, with its tier, score and gate as they were at the time of planning."""

    kind: ChangeKind
    asset: str
    name: Name
    successors: tuple[Successor, ...] = ()
    texts: tuple[Replacement, ...] = ()
    magnitude: str
    direction: str = ""
    source: str = ""
    tier: str
    dependents: int
    impact: float
    arithmetic: str
    gate: str
    protocol: Protocol
    record: tuple[str, ...] = ()
    """The seven lines, where the tier asks for them."""
    names: tuple[str, ...] = ()
    """The words that are searched for. A plan from before there were occurrences has none, and no asks."""

    @property
    def departs(self) -> bool:
        """Whether the asset goes away, rather than changing where it is."""
        return self.kind not in ("change", "replace-text")

    @property
    def is_copied(self) -> bool:
        """Whether its successor is Trimtab's copy of it."""
        return self.kind in ("rename", "move")

    @property
    def shares_session(self) -> bool:
        """Whether its dependents change in its own session."""
        return self.protocol in ("together", "at-once")

    def needs_approval(self, rules: Rules) -> bool:
        """At a gate that halts, and for one session where the gate or the budget asks for several."""
        gate = rules.gates[self.gate]
        return gate.approval or (self.protocol == "at-once" and (gate.stepwise or bool(self.texts)))

    @property
    def successor(self) -> Successor | None:
        """What references can be pointed at without a person's judgment."""
        return self.successors[0] if self.is_copied or self.kind == "replace" else None

    @property
    def title(self) -> str:
        name, successors = (
            short_name(self.name),
            [short_name(successor.name) for successor in self.successors],
        )
        if self.kind == "change":
            return f"Change {name} ({self.magnitude})"
        if self.kind == "replace-text":
            return f"Replace {self.replacements} in {name}"
        if self.kind == "move":
            return f"Move {name} → {self.new_folder}/"
        return f"{self.kind.capitalize()} {name}" + (f" → {', '.join(successors)}" if successors else "")

    @property
    def replacements(self) -> str:
        return ", ".join(f"{text.old} → {text.new}" for text in self.texts)

    @property
    def new_folder(self) -> str:
        """The folder that a move puts the asset in."""
        *folders, file = self.successors[0].id.split("/")
        return "/".join(folders[:-1] if file.casefold() == "skill.md" else folders) or "."


class Step(PlanPart, frozen=True, kw_only=True):
    """`asset` is the changed asset, or for a migration the dependent, which moves away from `of`."""

    action: Action
    asset: str
    of: str = ""
    checked_by: str = ""
    """Who looked at a person's step and said that it needs no further edit."""

    @property
    def subject(self) -> str:
        """The asset whose change this step belongs to."""
        return self.of or self.asset


class Session(PlanPart, frozen=True, kw_only=True):
    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1)]
    checkpoint: Outcome = "pending"
    faults: tuple[str, ...] = ()
    """Why the checkpoint failed."""
    failed_commands: tuple[str, ...] = ()
    """The team's commands that newly failed. The checkpoint cannot pass without running them again."""
    files: dict[str, FileChange] = {}
    """Each file that the session changed, by Trimtab or by hand, as `before..after` fingerprints."""
    rewritten: int = 0
    """How many occurrences it rewrote."""
    left: tuple[Correction, ...] = ()
    """What it left on purpose, and would dangle otherwise."""

    def changed_files(self) -> Iterator[tuple[str, str, str]]:
        """Each path, with its fingerprints before and after."""
        for path, both in self.files.items():
            before, _, after = both.partition("..")
            yield path, before, after


class Decision(PlanPart, frozen=True, kw_only=True):
    """What becomes of one occurrence of `name`. `ask` marks one that was still open when the asset went."""

    name: str
    file: str
    at: str
    """The occurrence's key, which holds no line number."""
    action: Literal["rewrite", "ask", "leave"]


class Plan(PlanPart, frozen=True, kw_only=True):
    approved_by: str | None = None
    approved_content: dict[str, str] = {}
    """A hash of each asset that a person has changed under that approval. A later change voids it."""
    gaps: tuple[str, ...] = ()
    """The gaps that its last checkpoint closes."""
    board: str = ""
    """The board that has those gaps, if not the one that the folder opens on."""
    cycles: tuple[tuple[str, ...], ...] = ()
    old_faults: tuple[str, ...] = ()
    """Fingerprints of the faults that were there at planning, which fail no checkpoint."""
    changes: Annotated[tuple[Change, ...], msgspec.Meta(min_length=1)]
    sessions: Annotated[tuple[Session, ...], msgspec.Meta(min_length=1)]
    decisions: tuple[Decision, ...] = ()
    seen: dict[str, str] = {}
    """The fingerprint of each file that the plan watches, as it last saw it."""

    @property
    def title(self) -> str:
        if self.texts and self.changes[1:]:
            return f"Replace {self.changes[0].replacements} in {len(self.changes):,} assets"
        others = len(self.changes) - sum(map(len, self.copies.values())) - 1
        return self.changes[0].title + (f" and {others} more" if others else "")

    @property
    def copies(self) -> dict[str, tuple[str, ...]]:
        """Of copies that change alike, the one with the largest impact, and the others."""
        alike: dict[tuple[str, ...], list[str]] = {}
        for change in sorted(self.changes, key=lambda change: -change.impact):
            if change.departs:
                what = change.name if change.kind == "move" else change.title  # each into its own tree
                alike.setdefault((what, *change.asset.split("/")[-2:]), []).append(change.asset)
        return {first: tuple(others) for first, *others in alike.values() if others}

    @property
    def texts(self) -> tuple[Replacement, ...]:
        """What it replaces. Such a plan does nothing else, and all its changes have the same texts."""
        return self.changes[0].texts

    def verifies(self, index: int) -> bool:
        """Whether a session repeats the search: one with VERIFY, or the last of a replaced text."""
        last = bool(self.texts) and index == len(self.sessions) - 1
        return last or any(step.action == "verify" for step in self.sessions[index].steps)

    def change_of(self, step: Step) -> Change:
        return next(change for change in self.changes if change.asset == step.subject)

    def with_session(self, index: int, session: Session) -> "Plan":
        sessions = (*self.sessions[:index], session, *self.sessions[index + 1 :])
        return msgspec.structs.replace(self, sessions=sessions)


def format_of(plan: Plan) -> int:
    """Format 1 has no move, replaced text, `at-once`, approved content, decision or line left on purpose."""
    left = any(session.left for session in plan.sessions)
    newer = (c.kind in ("move", "replace-text") or c.protocol == "at-once" for c in plan.changes)
    return NEWEST_FORMAT if any(newer) or plan.approved_content or plan.decisions or left else 1


def check_plan(plan: Plan) -> None:
    """Refuse a plan whose file was edited so that a step is missing or out of order, or a path escapes."""
    remedy = "Restore the file from version control, or make the plan again."
    steps = [step for session in plan.sessions for step in session.steps]
    for path in _paths(plan, steps):
        if "\0" in path or {"", ".", "..", ".git"} & set(path.casefold().replace("\\", "/").split("/")):
            raise InputError(f"{path!r} is not a path inside the stack", remedy=remedy)
    if stray := {step.subject for step in steps} - {change.asset for change in plan.changes}:
        raise InputError(
            f"a step belongs to {min(stray)}, which is not changed", place="sessions", remedy=remedy
        )
    actions: dict[str, list[Action]] = {change.asset: [] for change in plan.changes}
    for step in steps:
        actions[step.subject].append(step.action)
    for number, change in enumerate(plan.changes, 1):
        if change.texts != plan.texts or bool(change.texts) != (change.kind == "replace-text"):
            raise InputError(
                f"these do not fit a {change.kind}", place=f"changes.{number}.texts", remedy=remedy
            )
        least, most = _SUCCESSORS.get(change.kind, (0, 0))
        if len(change.successors) < least or (most is not None and len(change.successors) > most):
            raise InputError(
                f"these do not fit a {change.kind}", place=f"changes.{number}.successors", remedy=remedy
            )
        taken = [action for action, _ in groupby(actions[change.asset])]
        orders = _orders(change)
        if not any(
            taken in (list(order), [action for action in order if action != "migrate"]) for order in orders
        ):
            cause = f"the steps for {change.name} are not {', '.join(orders[0])}, in that order"
            raise InputError(cause, place="sessions", remedy=remedy)


def _orders(change: Change) -> tuple[tuple[Action, ...], ...]:
    if change.protocol == "stepwise":
        return (DEPRECATION,)
    # A leaf needs no notice, and nothing to bridge unless it has a successor.
    return (DEPRECATION, DEPRECATION[1:], DEPRECATION[2:]) if change.departs else (("change", "migrate"),)


def _paths(plan: Plan, steps: Iterable[Step]) -> Iterator[str]:
    yield from plan.seen
    yield from (step.asset for step in steps)
    yield from (successor.id for change in plan.changes for successor in change.successors)
