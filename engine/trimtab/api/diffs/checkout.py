"""A stack in its git repository, opened for a check or a record."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from os import fspath
from pathlib import Path

from trimtab.api.diffs.comparer import Comparer, Progress, TreeComparison, rules_change, rules_in
from trimtab.api.inputs.corrections import corrections_in
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.scan import open_cache, save_cache
from trimtab.checks.revisions import Commit, Revisions, WorkTree
from trimtab.checks.rules.remedies import CheckCall
from trimtab.errors import InputError, RulesError
from trimtab.rules import Rules
from trimtab.stack.git import Repository
from trimtab.stack.trees import FolderTree, MemoryTree, Tree
from trimtab.storage.kinds import FOLDER
from trimtab.storage.stack_writer import interrupted

SHORT = 12
"""How much of a commit's id is shown."""


@dataclass
class Checkout:
    """The work tree and the base that it is held against."""

    folder: Path
    revisions: Revisions
    base: str | None
    extra_rules: RulesArgument

    @cached_property
    def base_commit(self) -> str:
        return self.revisions.merge_base(self.base)

    @cached_property
    def base_tree(self) -> Tree:
        return self.tree(self.base_commit)

    @cached_property
    def head_tree(self) -> Tree:
        return self.base_tree if self.base_commit == self.revisions.head else self.tree(self.revisions.head)

    def tree(self, commit: str) -> Tree:
        """A commit's tree; that of no commit is empty."""
        return self.revisions.repository.tree(commit) if commit else MemoryTree({})

    def work_tree(self) -> Tree:
        return WorkTree(self.revisions.repository, FOLDER)

    def comparer(self, tree: Tree, notes: list[str]) -> Comparer:
        """Under the base's rules and corrections, so that a diff cannot loosen what it is held to."""
        changed = rules_change(self.base_tree, tree) and not isinstance(self.extra_rules, Rules)
        coming = rules_in(tree, "", self.extra_rules) if changed else None
        try:
            rules = rules_in(
                self.base_tree, f" at {self.base_commit[:SHORT]}" if changed else "", self.extra_rules
            )
            notes += (
                ["This diff changes the rules. It is checked under those of the base."] if changed else []
            )
        except RulesError as error:
            if coming is None:
                raise
            # Otherwise the diff that mends them could never pass.
            rules = coming
            notes.append(f"The work tree's rules apply, since the base's cannot be used: {error}")
        return Comparer(rules, corrections_in(self.base_tree), open_cache(self.folder))

    def current(self, progress: Progress | None = None) -> TreeComparison:
        """The work tree against the base."""
        notes: list[str] = []
        tree = self.work_tree()
        comparer = self.comparer(tree, notes)
        before = comparer.version(self.base_tree, progress=progress)
        after = comparer.version(tree, before, progress)
        if not (before.stack.assets or after.stack.assets):
            raise self.no_assets()
        # The next check needs the base's files again, and those of no other revision.
        comparer.cache.keep_only(
            {digest: digest for digest in before.stack.digests.values()} | after.stack.digests
        )
        save_cache(self.folder, comparer.cache)
        found = comparer.compare(before, after, self.revisions.converts_line_ends)
        return replace(found, notes=(*notes, *found.notes))

    def no_assets(self) -> InputError:
        remedy = (
            "Name the stack's root, and see that git does not ignore it; trimtab scan says what it reads."
        )
        return InputError("git sees no agents, skills or prompts here", file=self.folder, remedy=remedy)

    def call(self, commit: Commit | None = None) -> CheckCall:
        """What a remedy must repeat to work on the same diff."""
        extra = self.extra_rules
        elsewhere = self.base_commit != self.revisions.head
        folder = "." if self.folder.resolve() == Path.cwd() else fspath(self.folder)
        return CheckCall(
            folder=f"./{folder}" if folder.startswith("-") else folder,
            rules="" if extra is None or isinstance(extra, Rules) else fspath(extra),
            base=self.base or "" if elsewhere else "",
            base_commit=self.base_commit[:SHORT],
            head=self.head_tree if elsewhere else None,
            disk=FolderTree(self.folder),
            commit=commit.id[:SHORT] if commit else "",
        )


@contextmanager
def opened(folder: Location, base: str | None, rules: RulesArgument) -> Iterator[Checkout]:
    FolderTree(folder)  # refuses what is not a folder, before git gives its own account of that
    if interrupted(Path(folder)):
        remedy = "Run trimtab status with that plan's name, which takes the half-made session back."
        raise InputError(
            "a plan's session is being written, or was killed halfway", file=folder, remedy=remedy
        )
    with Repository(folder) as repository:
        yield Checkout(Path(folder), Revisions(repository), base, rules)
