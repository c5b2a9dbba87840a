"""The folder that a plan works on: its tree, its scans and its stored plans."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trimtab.api.inputs.corrections import corrections_in
from trimtab.api.inputs.rules import Location, RulesArgument, rules_for
from trimtab.api.scan import open_cache, save_cache
from trimtab.change.plan.model import Change, Plan
from trimtab.change.plan.progress import Progress
from trimtab.change.plan.refresh import adapted
from trimtab.change.rewrite.corrections import inherited, is_about
from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.model import Correction, Stack
from trimtab.stack.scanner import scan_tree
from trimtab.stack.trees import FolderTree, Tree
from trimtab.storage.journal import only_writer
from trimtab.storage.plans import PLANS
from trimtab.storage.stack_writer import recovered
from trimtab.storage.store import Store
from trimtab.words import suggestion

OVERTAKEN = "Another apply or undo has just worked on this plan, so this one did nothing."


class PlanContext:
    """Opening it first takes back a session that was killed halfway, unless it is only to be read."""

    def __init__(self, folder: Location, rules: RulesArgument = None, *, read_only: bool = False) -> None:
        self.root = Path(folder)
        FolderTree(folder)  # Refuses what is no folder, before rules are looked for beside it.
        self.rules = rules_for(folder, rules)
        self.store = Store(self.root, self.rules)
        self.notes = [] if read_only else recovered(self.root, self.rules)
        self._changes: tuple[Change, ...] = ()
        self.left: list[Correction] = []
        """What the sessions that were only previewed would leave on purpose."""
        self._cache = open_cache(folder)

    def scan(self, tree: Tree, earlier: Stack | None = None) -> Stack:
        corrections = list(corrections_in(tree))
        corrections += self.left
        for change in self._changes:
            heirs = (
                inherited(correction, change) for correction in corrections if is_about(correction, change)
            )
            corrections += [heir for heir in heirs if heir]
        return scan_tree(tree, self.rules, corrections=corrections, earlier=earlier, cache=self._cache)

    def tree(self) -> Tree:
        return FolderTree(self.root)

    def look(self) -> tuple[Stack, Tree]:
        """The stack as it is on disk now."""
        tree = self.tree()
        stack = self.scan(tree)
        save_cache(self.root, self._cache)
        return stack, tree

    def load(self, plan: str) -> tuple[str, Plan, bytes]:
        """A stored plan's name, record and bytes. It may be given by its name or by its file."""
        known = self.store.names(PLANS)
        name = plan if plan in known else Path(plan).name.removesuffix(".toml")
        data = self.store.read(PLANS.path(name)) if name in known else None
        if data is None:
            remedy = suggestion(name, known) or "Make one with trimtab plan ... --save NAME."
            raise InputError(f"there is no plan {plan}", file=self.root / ".trimtab/plans", remedy=remedy)
        record = PLANS.decode(data, str(self.root / PLANS.path(name)))
        refuse_other_rules(record, self.rules, self.root / PLANS.path(name))
        self._changes = record.changes
        return name, record, data

    @contextmanager
    def turn_to_write(self, plan: str) -> Iterator[bool]:
        """Wait for any other apply or undo, and keep the next out. Gives whether it moved this plan on."""
        name, before, _ = self.load(plan)
        if not before.approved_by and any(change.needs_approval(self.rules) for change in before.changes):
            yield False  # Nothing of it is written, so not even a lock is.
            return
        with only_writer(self.root, self.rules.workspace.lock_seconds):
            self.notes += recovered(self.root, self.rules)
            yield _passed(self.load(name)[1]) != _passed(before)

    def progress(self, plan: Plan) -> Progress:
        """A plan against the stack as it is now, adapted to it."""
        return self.following(Progress(plan, *self.look(), self.rules))

    def following(self, progress: Progress) -> Progress:
        progress, notes = adapted(progress, self.rules)
        self.notes += notes
        return progress


def _passed(plan: Plan) -> int:
    return sum(session.checkpoint == "passed" for session in plan.sessions)


def refuse_other_rules(plan: Plan, rules: Rules, file: Location) -> None:
    """A plan that names a gate, tier or magnitude which these rules lack cannot be held to them."""
    for number, change in enumerate(plan.changes, 1):
        for key, known in (("gate", rules.gates), ("tier", rules.tiers), ("magnitude", rules.magnitudes)):
            if (name := getattr(change, key)) not in known:
                remedy = "Use the rules that the plan was made with (--rules FILE), or make it again."
                place = f"changes.{number}.{key}"
                raise InputError(f"the rules have no {key} {name}", file=file, place=place, remedy=remedy)
