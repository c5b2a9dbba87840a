"""The git side of a check. Every command here only reads: none refreshes the index or runs a filter."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from trimtab.errors import InputError
from trimtab.stack.git import Repository, entry_for
from trimtab.stack.trees import FILE, FolderTree, TreeEntry, listings

_DEEPEN = "Run git fetch --unshallow; in GitHub Actions, give actions/checkout fetch-depth: 0."
_SUBMODULE_MODE = "160000"
_OUTSIDE_SPARSE_CHECKOUT = "S"


@dataclass(frozen=True)
class Commit:
    """`parent` is its first parent, or nothing if it has none."""

    id: str
    parent: str
    subject: str


class Revisions:
    """A stack's repository, refused with the way out if nothing in it can be compared."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        folder = repository.folder
        try:
            facts = self._text(
                "rev-parse", "--is-inside-work-tree", "--is-shallow-repository", "--show-prefix"
            )
        except InputError as error:
            if "not a git repository" not in error.cause:
                raise
            facts = "false\nfalse\n"
        inside, shallow, self.prefix = f"{facts}\n".split("\n")[:3]
        if inside != "true":
            remedy = "Run git init there and commit the stack; trimtab scan and trimtab health need no git."
            raise InputError("it is not in a git repository, so there is no diff", file=folder, remedy=remedy)
        self.shallow = shallow == "true"
        try:
            self.head = self._text("rev-parse", "--verify", "HEAD^{commit}")
        except InputError:
            remedy = "Make the first commit (git add -A, git commit); later changes are checked against it."
            raise InputError("the repository has no commits yet", file=folder, remedy=remedy) from None

    def _text(self, *arguments: str) -> str:
        return os.fsdecode(self.repository.run(*arguments)).removesuffix("\n")

    def too_shallow(self, cause: str) -> InputError:
        return InputError(
            f"this is a shallow clone, and {cause}", file=self.repository.folder, remedy=_DEEPEN
        )

    def commit(self, revision: str) -> str:
        try:
            return self.repository.commit(revision)
        except InputError:
            if self.shallow:
                raise self.too_shallow(f"it has no revision {revision}") from None
        remedy = "Name a commit, branch or tag (git branch --all lists them), or fetch it first."
        if self._text("for-each-ref", f"refs/remotes/origin/{revision}"):
            remedy = f"Did you mean origin/{revision}?"
        raise InputError(f"there is no revision {revision}", file=self.repository.folder, remedy=remedy)

    def merge_base(self, revision: str | None) -> str:
        """Where the current branch left a revision, so that later work there is not held against it."""
        if revision is None:
            return self.head
        commit = self.commit(revision)
        try:
            return self._text("merge-base", commit, self.head)
        except InputError:
            if self.shallow:
                raise self.too_shallow(f"it does not reach back to where HEAD left {revision}") from None
            remedy = "Name the branch that this one was started from."
            raise InputError(
                f"{revision} and HEAD have no commit in common", file=self.repository.folder, remedy=remedy
            ) from None

    def since(self, base: str, most: int) -> list[Commit]:
        """The commits after a base, oldest first, but for merges."""
        commits = self._log("--no-merges", "--topo-order", f"--max-count={most + 1}", f"{base}..{self.head}")
        if len(commits) > most:
            remedy = "Name a nearer base, or raise check.max_commits in the rules."
            raise InputError(f"there are more than {most:,} commits to check", remedy=remedy)
        return commits

    def latest(self, number: int) -> list[Commit]:
        """The last commits that touch the stack's folder, oldest first. A merge stands for its branch."""
        within = ("--", ".") if self.prefix else ()
        return self._log("--first-parent", f"--max-count={number}", self.head, *within)

    def single(self, revision: str) -> Commit:
        return self._log("--max-count=1", self.commit(revision))[0]

    def _log(self, *arguments: str) -> list[Commit]:
        listed = self.repository.run(
            "log", "--no-follow", "--encoding=UTF-8", "-z", "--format=%H %P%n%s", *arguments
        )
        commits = []
        for record in reversed(listed.decode(errors="replace").split("\0")[:-1]):
            ids, _, subject = record.partition("\n")
            commit, parent, *_ = [*ids.split(), ""]
            # At the edge of a shallow clone, git shows a commit as if it had no parent.
            if not parent and self.shallow:
                raise self.too_shallow(f"it lacks the parent of {commit[:12]}")
            commits.append(Commit(commit, parent, subject))
        return commits

    def converts_line_ends(self, path: str) -> bool:
        """Whether git itself gives this file other line ends in the work tree than in a commit."""
        return self._autocrlf or path in self._text_files

    @cached_property
    def _autocrlf(self) -> bool:
        return self._text("config", "--default=false", "core.autocrlf").lower() in (
            "true",
            "input",
            "yes",
            "on",
            "1",
        )

    @cached_property
    def _text_files(self) -> set[str]:
        rows = (row.partition("\t") for row in self._text("ls-files", "-z", "--eol").split("\0"))
        return {path for facts, _, path in rows if "attr/text" in facts}


class WorkTree:
    """The stack's folder as a commit of everything would hold it: without ignored files and submodules."""

    def __init__(self, repository: Repository, always: str) -> None:
        """The folder `always` is shown even if git ignores it."""
        self._disk = FolderTree(repository.folder)
        self._repository, self._always = repository, always
        self.label, self.name = self._disk.label, self._disk.name
        self._elsewhere: dict[str, TreeEntry] = {}
        paths = os.fsdecode(repository.run("ls-files", "-z", "--others", "--exclude-standard")).split("\0")
        for row in os.fsdecode(repository.run("ls-files", "-z", "--stage", "-t")).split("\0")[:-1]:
            facts, _, path = row.partition("\t")
            tag, mode, digest, _ = facts.split()
            if mode != _SUBMODULE_MODE:
                paths.append(path)
                if tag == _OUTSIDE_SPARSE_CHECKOUT and not os.path.lexists(Path(repository.folder, path)):
                    self._elsewhere[path] = entry_for(mode, digest)
        self._listed = listings((path, FILE) for path in (*paths, always) if path and not path.endswith("/"))
        self._sparse = listings(self._elsewhere.items())
        self._children: dict[str, Mapping[str, TreeEntry]] = {}

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        if f"{folder}/".startswith(f"{self._always}/"):
            return self._disk.children(folder)
        if folder not in self._children:
            listed = self._listed.get(folder, {})
            on_disk = {name: entry for name, entry in self._disk.children(folder).items() if name in listed}
            self._children[folder] = self._sparse.get(folder, {}) | on_disk
        return self._children[folder]

    def read(self, path: str, most: int | None = None) -> bytes:
        if path in self._elsewhere:
            return self._repository.blob(self._elsewhere[path].digest) or b""
        return self._disk.read(path, most)

    def link(self, path: str) -> str:
        return os.fsdecode(self.read(path)) if path in self._elsewhere else self._disk.link(path)
