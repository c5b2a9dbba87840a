"""A stack in its git repository, opened for a check or a record."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import fspath
from pathlib import Path

from trimtab.api.diffs.comparer import Comparer, Progress, TreeComparison, rules_change, rules_in
from trimtab.api.inputs.corrections import corrections_in
from trimtab.api.inputs.rules import Location, RulesArgument
from trimtab.api.scan import open_cache, save_cache
from trimtab.checks.changes.versions import is_large_file_pointer
from trimtab.checks.git_trees import IndexTree, WorkTree, merged, with_submodules
from trimtab.checks.levels import with_level
from trimtab.checks.revisions import Commit, Revisions
from trimtab.checks.rules.remedies import CheckCall
from trimtab.errors import InputError, RulesError
from trimtab.rules import Rules
from trimtab.stack.git import Repository
from trimtab.stack.trees import EditedTree, FolderTree, MemoryTree, Tree, entry_at, read_or_none
from trimtab.storage.kinds import FOLDER
from trimtab.storage.records import RECORDS
from trimtab.storage.stack_writer import interrupted
from trimtab.words import listing

_FILES_SHOWN = 3
SHORT = 12
"""How much of a commit's id is shown."""


@dataclass
class Checkout:
    """The work tree, the index or a revision, and the base that it is held against."""

    folder: Path
    revisions: Revisions
    base: str | None
    extra_rules: RulesArgument
    head: str | None = None
    level: str | None = None
    staged: bool = False
    _work_tree: WorkTree | None = field(default=None, init=False)
    _unjudged: set[str] = field(default_factory=set, init=False)
    """The filtered files that were taken as unchanged for their size."""

    @cached_property
    def base_commit(self) -> str:
        return self.revisions.merge_base(self.base)

    @cached_property
    def base_tree(self) -> Tree:
        return self.committed_tree if self.base_commit == self.revisions.head else self.tree(self.base_commit)

    @cached_property
    def head_tree(self) -> Tree:
        return self.tree(self.revisions.head)

    @cached_property
    def committed_tree(self) -> Tree:
        """HEAD, and during a merge also what the other branches bring, which is not this commit's work."""
        tree = self.head_tree
        for other in self.revisions.merging:
            tree = merged(
                tree, self.tree(other), self.tree(self.revisions.ancestor(other)), self.after_tree()
            )
        return tree

    def tree(self, commit: str) -> Tree:
        """A commit's tree; that of no commit is empty."""
        repository = self.revisions.repository
        return with_submodules(repository.tree(commit), repository) if commit else MemoryTree({})

    def work_tree(self) -> Tree:
        self._work_tree = WorkTree(self.revisions.repository, FOLDER)
        return with_submodules(self._work_tree, self.revisions.repository)

    def converted(self, path: str, was: bytes, now: bytes) -> bool:
        """Whether a file differs from the base only by what git does between a commit and the disk."""
        if was.replace(b"\r\n", b"\n") == now.replace(b"\r\n", b"\n"):
            return self.revisions.converts_line_ends(path)
        if self._work_tree and not is_large_file_pointer(was) and self._work_tree.seems_to_hold(path, was):
            self._unjudged.add(path)
        return path in self._unjudged

    def after_tree(self) -> Tree:
        """What is checked."""
        if self.staged:
            return with_submodules(IndexTree(self.revisions.repository), self.revisions.repository)
        return self.work_tree() if self.head is None else self.head_tree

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
        return Comparer(
            with_level(rules, self.level), corrections_in(self.base_tree), open_cache(self.folder)
        )

    def current(self, progress: Progress | None = None) -> TreeComparison:
        """What is checked, against the base."""
        notes: list[str] = []
        tree = self.after_tree()
        comparer = self.comparer(tree, notes)
        # Laid over both sides, a person's ignored settings fail only for what the diff makes stale.
        personal = self._personal_files(tree, comparer.rules)
        base, tree = (EditedTree(side, personal) if personal else side for side in (self.base_tree, tree))
        before = comparer.version(base, progress=progress)
        after = comparer.version(tree, before, progress)
        # A hook must let the commits through that come before a repository's first asset.
        if not (before.stack.assets or after.stack.assets or self.staged):
            raise self.no_assets()
        # The next check needs the base's files again, and those of no other revision.
        comparer.cache.keep_only(
            {digest: digest for digest in before.stack.digests.values()} | after.stack.digests
        )
        save_cache(self.folder, comparer.cache)
        found = comparer.compare(before, after, self.converted)
        if self.revisions.merging and self.base_commit == self.revisions.head:
            notes.append("A merge is under way. What the other branch brings is not held against it.")
            parents = [
                comparer.version(self.tree(commit))
                for commit in (self.revisions.head, *self.revisions.merging)
            ]
            diffs = [comparer.compare(parent, comparer.version(tree, parent)).diff for parent in parents]
            found = replace(found, diff=replace(found.diff, parents=diffs))
        return replace(found, notes=(*notes, *found.notes, *self._filter_notes(found)))

    def _personal_files(self, tree: Tree, rules: Rules) -> dict[str, bytes]:
        """The hosts' local settings that are on disk and not in git, if the work tree is what is checked."""
        if self.staged or self.head is not None or self._work_tree is None:
            return {}
        endings = [path for row in rules.scan.pointers.files.values() if row.personal for path in row.paths]
        paths = (path for path in self._work_tree.on_disk(endings) if not entry_at(tree, path))
        disk = FolderTree(self.folder)
        found = {path: read_or_none(disk, path, rules.scan.limits.file_bytes) for path in paths}
        return {path: data for path, data in found.items() if data and not entry_at(self.base_tree, path)}

    def _filter_notes(self, found: TreeComparison) -> Iterator[str]:
        changed = {file for change in found.diff.changes for file in change.pair.asset.files}
        unfiltered = self._work_tree.unfiltered if self._work_tree else set()
        for files, did in (
            (unfiltered & changed - self._unjudged, "read {} from disk"),
            (self._unjudged, "took {} as unchanged, since only the time differs and not the size"),
        ):
            if files:
                named = did.format(listing(sorted(files), most=_FILES_SHOWN))
                yield f"Trimtab runs no git filter, so it {named}. After git add, it reads what that gives."

    def no_assets(self) -> InputError:
        remedy = (
            "Name the stack's root, and see that git does not ignore it; trimtab scan says what it reads."
        )
        return InputError("git sees no agents, skills or prompts here", file=self.folder, remedy=remedy)

    @property
    def _base_to_repeat(self) -> str:
        """Once another branch is checked out, a name such as HEAD~1 means another commit."""
        away = self.revisions.head != self.revisions.checked_out
        return self.base_commit[:SHORT] if away else self.base or ""

    def call(self, commit: Commit | None = None) -> CheckCall:
        """What a remedy must repeat to work on the same diff."""
        extra = self.extra_rules
        elsewhere = self.base_commit != self.revisions.head
        away = self.revisions.head != self.revisions.checked_out
        folder = "." if self.folder.resolve() == Path.cwd() else fspath(self.folder)
        return CheckCall(
            folder=f"./{folder}" if folder.startswith("-") else folder,
            rules="" if extra is None or isinstance(extra, Rules) else fspath(extra),
            base=self._base_to_repeat if elsewhere else "",
            base_commit=self.base_commit[:SHORT],
            head=self.head_tree if elsewhere else None,
            disk=None if away else FolderTree(self.folder),
            level=self.level or "",
            switch_to=self.head or "" if away else "",
            index_stays=not self.revisions.repository.index_file,
            staged_records=f"{FOLDER}/{RECORDS.folder}" if self.staged else "",
            commit=commit.id[:SHORT] if commit else "",
        )


@contextmanager
def opened(
    folder: Location,
    base: str | None,
    rules: RulesArgument,
    *,
    head: str | None = None,
    level: str | None = None,
    staged: bool = False,
) -> Iterator[Checkout]:
    FolderTree(folder)  # refuses what is not a folder, before git gives its own account of that
    if interrupted(Path(folder)):
        remedy = "Run trimtab status with that plan's name, which takes the half-made session back."
        raise InputError(
            "a plan's session is being written, or was killed halfway", file=folder, remedy=remedy
        )
    with Repository(folder) as repository:
        yield Checkout(
            Path(folder), Revisions(repository, head, staged=staged), base, rules, head, level, staged
        )
