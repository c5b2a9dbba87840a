"""The shell command that clears a finding."""

import os
import posixpath
import shlex
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trimtab.checks.changes.versions import digest_at
from trimtab.checks.rules.findings import (
    BrokenRule,
    FileFix,
    MakeExecutable,
    RecordFlags,
    RunCommand,
    TakeBack,
)
from trimtab.stack.trees import Tree, entry_at, read_or_none
from trimtab.words import log_safe


@dataclass(frozen=True, kw_only=True)
class CheckCall:
    """How the check was called, so that a remedy works from the same shell."""

    folder: str = "."
    rules: str = ""
    base: str = ""
    """The revision as it was given, if one was."""
    base_commit: str = "HEAD"
    head: Tree | None = None
    """What is committed, if that is not the base itself."""
    disk: Tree | None = None
    """The folder with the files that git ignores, which a remedy must not overwrite."""
    commit: str = ""
    """The commit that is being checked, if it is not the work tree."""
    level: str = ""
    """The level that was given, if one was."""
    switch_to: str = ""
    """The revision that is being checked, if it must be checked out before anything can clear it."""
    staged_records: str = ""
    """Where the index is checked: the folder of records, which count only once they are staged."""
    index_stays: bool = True
    """False under `git commit --all`, whose index is gone by the time that a remedy is run."""


_PERSONAL = ("--accept", "--approve", "--why")
"""The flags that take a person's name or reason."""


def shell_line(words: Sequence[str]) -> str:
    """A command for a POSIX shell, on one line even if a file's name holds a line break."""
    return " ".join(
        shlex.quote(word) if word.isprintable() and log_safe(word) == word else _printed(word)
        for word in words
    )


def _printed(word: str) -> str:
    plain = frozenset(b"/._" + (string.ascii_letters + string.digits).encode())
    escaped = "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in os.fsencode(word))
    return f"\"$(printf '{escaped}')\""


def is_record(command: str) -> bool:
    """Whether a remedy only saves a record, and changes no asset."""
    return command.startswith("trimtab record") and "--rewrite" not in shlex.split(command)


class Remedies:
    """Whatever a record can clear is cleared by one command, the same for the whole diff."""

    def __init__(self, broken_rules: Sequence[BrokenRule], base: Tree, tree: Tree, call: CheckCall) -> None:
        self._base, self._tree, self._call = base, tree, call
        # Nobody should have to approve or accept a warning in order to clear an error.
        self._shared = {
            flag
            for broken in broken_rules
            if broken.advice and isinstance(broken.fix, RecordFlags) and not broken.fix.asset
            for flag in broken.fix.flags
            if broken.severity == "error" or flag[0] not in _PERSONAL
        }
        self._rewritten = sorted(
            {
                self._with_new_link(broken.place[0])
                for broken in broken_rules
                if isinstance(broken.fix, RecordFlags) and ("--rewrite",) in broken.fix.flags
            }
        )

    def _with_new_link(self, file: str) -> str:
        """A link may take the asset's new name, so its folder stands for it."""
        entry = entry_at(self._tree, file)
        return (posixpath.dirname(file) or file) if entry and entry.kind == "link" else file

    def command(self, broken: BrokenRule) -> str:
        switch = [self._git("checkout", self._call.switch_to)] if self._call.switch_to else []
        return " && ".join([*switch, self._command(broken)])

    def _command(self, broken: BrokenRule) -> str:
        fix = broken.fix
        if isinstance(fix, RunCommand):
            return self._trimtab(fix.words)
        rewrites = isinstance(fix, RecordFlags) and ("--rewrite",) in fix.flags
        if self._call.commit and (rewrites or isinstance(fix, TakeBack | FileFix)):
            # What a commit holds can only be changed by making it again.
            return self._git("rebase", "--interactive", f"{self._call.commit}^")
        if isinstance(fix, FileFix):
            return " && ".join(self._on_disk(fix))
        if isinstance(fix, TakeBack):
            then = [self._trimtab(fix.then)] if fix.then else []
            return " && ".join([*self._taking_back(fix.paths), *then])
        is_shared = broken.advice and not fix.asset and self._shared.issuperset(fix.flags)
        return self._record(fix.asset, list(self._shared if is_shared else fix.flags))

    def _on_disk(self, fix: FileFix) -> Iterator[str]:
        if isinstance(fix, MakeExecutable):
            yield shell_line(["chmod", "+x", f"{self._call.folder}/{fix.path}"])
            yield self._git("add", "--chmod=+x", "--", fix.path)
            return
        folder = "" if self._call.folder == "." else self._call.folder
        written = [copy for _, copy in fix.paths]
        for parent in sorted({posixpath.dirname(path) for path in written}):
            if parent and not entry_at(self._tree, parent):
                yield shell_line(["mkdir", "-p", "--", posixpath.join(folder, parent)])
        for pair in fix.paths:
            yield shell_line(["cp", "--", *(posixpath.join(folder, path) for path in pair)])
        if self._call.staged_records:
            yield self._git("add", "--", *written)

    def _record(self, asset: str, flags: Sequence[tuple[str, ...]]) -> str:
        call = self._call
        flags = [flag for flag in flags if not (call.commit and flag == ("--rewrite",))]
        words = [word for flag in sorted(flags) for word in flag]
        diff = ("--base", call.base) if call.base else ()
        if call.commit:
            diff = ("--commit", call.commit)
        words += ["--level", call.level] if call.level else []
        command = ("record", *([asset] if asset else []), *diff, *words)
        if not call.staged_records:
            return self._trimtab(command)
        if ("--rewrite",) in flags:  # it works on the disk, so what it changes is staged afterwards
            return (
                f"{self._trimtab(command)} && {self._git('add', '--', *self._rewritten, call.staged_records)}"
            )
        staged = ["--staged"] if call.index_stays else []
        return f"{self._trimtab((*command, *staged))} && {self._git('add', call.staged_records)}"

    def _taking_back(self, paths: Sequence[str]) -> Iterator[str]:
        """Uncommitted work goes into a stash before anything is overwritten, so that none is lost."""
        head, disk = self._call.head, self._call.disk or self._tree
        paths = [file for path in paths for file in self._differing(path, disk)]
        if mended := [path for path in paths if self._is_only_staged(path, disk)]:
            yield self._git("add", "--", *mended)
            paths = [path for path in paths if path not in mended]
        present = [path for path in paths if entry_at(self._tree, path)]
        # To git, a file that it was told to ignore is gone, and restoring it would overwrite it.
        ignored = [path for path in paths if path not in present and entry_at(disk, path)]
        if present:
            yield self._git("stash", "push", "--include-untracked", "--", *present)
        if ignored:
            yield self._git("add", "--force", "--", *ignored)
        committed = [
            path for path in present if head and (entry_at(head, path) or entry_at(self._base, path))
        ]
        if restored := [path for path in paths if path in committed or not entry_at(disk, path)]:
            source = f"--source={self._call.base_commit}"
            yield self._git("restore", source, "--staged", "--worktree", "--", *restored)

    def _is_only_staged(self, path: str, disk: Tree) -> bool:
        """Whether an edit was already taken back on disk, so that git would find nothing to stash."""
        staged = entry_at(self._tree, path) if self._call.staged_records else None
        is_file = staged is not None and staged.kind == "file"
        return is_file and read_or_none(disk, path) == read_or_none(self._base, path)

    def _differing(self, path: str, disk: Tree) -> Iterator[str]:
        """A path, or of a folder that is still there only the base's files that changed or went."""
        was = entry_at(self._base, path)
        if was and was.kind == "folder" and entry_at(disk, path):
            for name in sorted(self._base.children(path)):
                yield from self._differing(f"{path}/{name}", disk)
        elif not (was and was.digest == digest_at(self._tree, path) != ""):
            yield path

    def _git(self, *words: str) -> str:
        folder = ("-C", self._call.folder) if self._call.folder != "." else ()
        literal = ["--literal-pathspecs"] if any(mark in word for word in words for mark in "*?[") else []
        return shell_line(["git", *folder, *literal, *words])

    def _trimtab(self, words: Sequence[str]) -> str:
        folder = ("--stack", self._call.folder) if self._call.folder != "." else ()
        rules = ("--rules", self._call.rules) if self._call.rules else ()
        return shell_line(["trimtab", *words, *folder, *rules])
