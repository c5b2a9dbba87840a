"""The shell command that clears a finding."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from trimtab.checks.changes.versions import digest_at
from trimtab.checks.rules.findings import BrokenRule, RecordFlags, RunCommand, TakeBack
from trimtab.stack.trees import Tree, entry_at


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


def is_record(command: str) -> bool:
    """Whether a remedy only saves a record, and changes no asset."""
    return command.startswith("trimtab record") and "--rewrite" not in shlex.split(command)


class Remedies:
    """Whatever a record can clear is cleared by one command, the same for the whole diff."""

    def __init__(self, broken_rules: Sequence[BrokenRule], base: Tree, tree: Tree, call: CheckCall) -> None:
        self._base, self._tree, self._call = base, tree, call
        fixes = [
            broken.fix for broken in broken_rules if broken.advice and isinstance(broken.fix, RecordFlags)
        ]
        self._shared = tuple(dict.fromkeys(flag for fix in fixes if not fix.asset for flag in fix.flags))

    def command(self, broken: BrokenRule) -> str:
        fix = broken.fix
        if isinstance(fix, RunCommand):
            return self._trimtab(fix.words)
        rewrites = isinstance(fix, RecordFlags) and ("--rewrite",) in fix.flags
        if self._call.commit and (rewrites or isinstance(fix, TakeBack)):
            # What a commit holds can only be changed by making it again.
            return self._git("rebase", "--interactive", f"{self._call.commit}^")
        if isinstance(fix, TakeBack):
            then = [self._trimtab(fix.then)] if fix.then else []
            return " && ".join([*self._taking_back(fix.paths), *then])
        return self._record(fix.asset, self._shared if broken.advice and not fix.asset else fix.flags)

    def _record(self, asset: str, flags: Sequence[tuple[str, ...]]) -> str:
        call = self._call
        flags = [flag for flag in flags if not (call.commit and flag == ("--rewrite",))]
        words = [word for flag in sorted(flags) for word in flag]
        diff = ("--base", call.base) if call.base else ()
        if call.commit:
            diff = ("--commit", call.commit)
        return self._trimtab(("record", *([asset] if asset else []), *diff, *words))

    def _taking_back(self, paths: Sequence[str]) -> Iterator[str]:
        """Uncommitted work goes into a stash before anything is overwritten, so that none is lost."""
        head, disk = self._call.head, self._call.disk or self._tree
        paths = [file for path in paths for file in self._differing(path, disk)]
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
        return shlex.join(["git", *folder, *literal, *words])

    def _trimtab(self, words: Sequence[str]) -> str:
        folder = ("--stack", self._call.folder) if self._call.folder != "." else ()
        rules = ("--rules", self._call.rules) if self._call.rules else ()
        return shlex.join(["trimtab", *words, *folder, *rules])
