"""A git revision as a tree, read without running anything that the repository configures."""

import os
import subprocess
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Self

from trimtab.errors import InputError
from trimtab.stack.trees import TreeEntry, listings, missing, too_large

# A repository's own configuration can name programs to run, and a partial clone fetches on demand.
_INERT = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "protocol.allow=never",
    "log.showSignature=false",
)
_ENVIRONMENT = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",  # or an id would not stand for its bytes
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
# Set inside a git hook, and relative to the top of the work tree rather than to the stack's folder.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_LINK_MODE, _EXECUTABLE_MODE = "120000", "100755"


def entry_for(mode: str, digest: str) -> TreeEntry:
    """A file or a link, from the mode and the id that git lists."""
    if mode == _LINK_MODE:
        return TreeEntry("link", digest)
    return TreeEntry("file", digest, executable=mode == _EXECUTABLE_MODE)


class Repository:
    """The repository that holds a stack's folder. Close it, or use it in a `with` block."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = Path(folder)
        self.index_file = ""
        """The index to read, where it is not the usual one."""
        self._submodules: dict[str, Repository] = {}
        # By process, since a forked helper cannot share its parent's pipe.
        self._batches: dict[int, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def submodule(self, path: str) -> "Repository | None":
        """A submodule's own repository, if it is checked out. It is closed with this one."""
        if path not in self._submodules and (self.folder / path / ".git").exists():
            self._submodules[path] = Repository(self.folder / path)
        return self._submodules.get(path)

    def close(self) -> None:
        for submodule in self._submodules.values():
            submodule.close()
        if batch := self._batches.pop(os.getpid(), None):
            batch.kill()
            batch.communicate()

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        """The output of a git command, run in the stack's folder. Give it none that applies filters."""
        process = self._start(*arguments, errors=subprocess.PIPE)
        output, errors = process.communicate(given)
        if process.returncode and b"promisor remote" in errors:
            raise self._incomplete()
        if process.returncode:
            said = errors.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            remedy = "Run it in a git repository, on a revision that exists."
            raise InputError(
                f"git {arguments[0]} failed ({said or 'no reason'})", file=self.folder, remedy=remedy
            )
        return output

    def commit(self, revision: str) -> str:
        """The id of the commit that a revision names."""
        self.run("rev-parse", "--git-dir")
        try:
            found = self.run("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except InputError:
            remedy = "Name a commit, branch or tag that this clone has; a shallow clone may need fetching."
            raise InputError(f"there is no revision {revision}", file=self.folder, remedy=remedy) from None
        return found.decode().strip()

    def tree(self, revision: str) -> "GitTree":
        """The stack's folder as it was at a revision; empty if it was not there yet."""
        return GitTree(self, revision)

    def blob(self, digest: str) -> bytes:
        """An object's bytes. One process serves every revision."""
        if (own := os.getpid()) not in self._batches:
            self._batches[own] = self._start("cat-file", "--batch", errors=subprocess.DEVNULL)
        questions, answers = self._batches[own].stdin, self._batches[own].stdout
        assert questions and answers
        questions.write(f"{digest}\n".encode())
        questions.flush()
        size = answers.readline().strip().rpartition(b" ")[2]
        if not size.isdigit():
            self.close()
            # Read as missing, the file would pass for a new one, and its change would go unchecked.
            raise self._incomplete()
        data: bytes = answers.read(int(size))
        answers.read(1)
        return data

    def _incomplete(self) -> InputError:
        cause = "this clone lacks files of earlier commits, as a blobless one does, and Trimtab never fetches"
        remedy = "Run git fetch --refetch --no-filter; in GitHub Actions, give actions/checkout no filter."
        return InputError(cause, file=self.folder, remedy=remedy)

    def _start(self, *arguments: str, errors: int) -> subprocess.Popen[bytes]:
        settings = [part for setting in _INERT for part in ("-c", setting)]
        environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
        environment |= {"GIT_INDEX_FILE": self.index_file} if self.index_file else {}
        try:
            return subprocess.Popen(
                ["git", "--no-pager", "-C", str(self.folder), *settings, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment | _ENVIRONMENT,
            )
        except (OSError, ValueError) as failure:
            raise InputError(f"git cannot be run ({failure})", remedy="Install git.") from None


class GitTree:
    """One revision of the stack's folder. Submodules are left out."""

    def __init__(self, repository: Repository, revision: str) -> None:
        self.label = f"{repository.folder} at {revision}"
        self.name = repository.folder.resolve().name
        self.commit = repository.commit(revision)
        self._repository = repository
        self._blobs: dict[str, tuple[TreeEntry, int]] = {}
        self.submodules: dict[str, str] = {}
        """The commit that each is at, by its path."""
        for record in repository.run("ls-tree", "-r", "-l", "-z", self.commit).split(b"\0")[:-1]:
            facts, _, path = record.partition(b"\t")
            mode, kind, digest, size = facts.split()
            if kind == b"commit":
                self.submodules[os.fsdecode(path)] = digest.decode()
            elif kind == b"blob":
                entry = entry_for(mode.decode(), digest.decode())
                self._blobs[os.fsdecode(path)] = entry, int(size) if size.isdigit() else 0
        self._listings = listings((path, entry) for path, (entry, _) in self._blobs.items())

    def children(self, folder: str) -> Mapping[str, TreeEntry]:
        return self._listings.get(folder, {})

    def read(self, path: str, most: int | None = None) -> bytes:
        if path not in self._blobs:
            raise missing(path)
        entry, size = self._blobs[path]
        if most is not None and size > most:
            raise too_large(path)
        return self._repository.blob(entry.digest)

    def link(self, path: str) -> str:
        return os.fsdecode(self.read(path))
