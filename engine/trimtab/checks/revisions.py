"""The git side of a check. Every command here only reads: none refreshes the index or runs a filter."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from trimtab.errors import InputError
from trimtab.stack.git import Repository

_DEEPEN = "Run git fetch --unshallow; in GitHub Actions, give actions/checkout fetch-depth: 0."


@dataclass(frozen=True)
class Commit:
    """`parent` is its first parent, or nothing if it has none."""

    id: str
    parent: str
    subject: str


class Revisions:
    """A stack's repository, refused with the way out if nothing in it can be compared."""

    def __init__(self, repository: Repository, head: str | None = None, *, staged: bool = False) -> None:
        """`head` stands in for HEAD. To check what is `staged`, there need be no commit yet."""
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
            self.checked_out = self._text("rev-parse", "--verify", "HEAD^{commit}")
        except InputError:
            self.checked_out = ""
        self.head = self.checked_out if head is None else self.commit(head)
        self._on_disk = head is None
        if not (self.head or staged):
            remedy = "Make the first commit (git add -A, git commit); later changes are checked against it."
            raise InputError("the repository has no commits yet", file=folder, remedy=remedy)
        if staged:
            repository.index_file = self._hook_index()

    @cached_property
    def _git_folder(self) -> Path:
        return Path(self._text("rev-parse", "--absolute-git-dir"))

    def _hook_index(self) -> str:
        """`git commit --all` and `git commit FILE` stage into an index of their own, and name it to hooks."""
        # A relative name is that of the usual index. One elsewhere belongs to another repository.
        named = Path(os.environ.get("GIT_INDEX_FILE", ""))
        is_own = named.is_absolute() and named.resolve().parent == self._git_folder
        return str(named) if is_own and named.name != "index" else ""

    @cached_property
    def merging(self) -> list[str]:
        """The commits that are being merged into HEAD, if a merge waits to be committed."""
        file = self._git_folder / "MERGE_HEAD"
        return list(map(self.commit, file.read_text().split())) if self._on_disk and file.exists() else []

    def ancestor(self, commit: str) -> str:
        """The last commit that this one shares with HEAD, or nothing."""
        try:
            return self._text("merge-base", commit, self.head)
        except InputError:
            return ""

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
        if not self.head or (revision is None and self.head == self.checked_out):
            return self.head
        revision = "HEAD" if revision is None else revision
        commit = self.commit(revision)
        try:
            return self._text("merge-base", commit, self.head, *self.merging)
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
