"""The team's own quality gates, as part of a check."""

import tempfile
from contextlib import suppress
from pathlib import Path

from trimtab.change.coherence import Fault
from trimtab.checks.diff import Diff
from trimtab.checks.rules.stack_rules import checked_scope
from trimtab.rules.layers import TEAM_RULES
from trimtab.stack.trees import Tree
from trimtab.storage.quality_commands import run_commands


def failed_commands(root: Path, diff: Diff) -> tuple[list[Fault], int]:
    """The commands that newly fail, and how many fail in just the same way on a copy of the base."""
    assets = checked_scope(diff) | {change.pair.file for change in diff.changes if change.pair.new}
    failed = [run for run in run_commands(root, assets, diff.rules) if not run.passed]
    if not failed:
        return [], 0
    with tempfile.TemporaryDirectory(prefix="trimtab-", ignore_cleanup_errors=True) as scratch:
        _copy(diff.before.tree, "", Path(scratch))
        runs = run_commands(Path(scratch), {run.asset for run in failed if run.asset}, diff.rules)
        old = {
            (run.command, run.said.replace(scratch, str(root.resolve()))) for run in runs if not run.passed
        }
    new = [run for run in failed if (run.command, run.said) not in old]
    faults = [
        Fault(
            "quality", run.asset, run.asset or TEAM_RULES, 1, f"{run.command} fails: {run.said}", run.command
        )
        for run in new
    ]
    return faults, len(failed) - len(new)


def _copy(tree: Tree, folder: str, root: Path) -> None:
    (root / folder).mkdir(exist_ok=True)
    for name, entry in tree.children(folder).items():
        path = f"{folder}/{name}".lstrip("/")
        if name in (".", "..") or "\\" in name:
            continue
        if entry.kind == "folder":
            _copy(tree, path, root)
        elif entry.kind == "file":
            with suppress(OSError):
                data = tree.read(path)
                (root / path).write_bytes(data)
                if data.startswith(b"#!"):
                    (root / path).chmod(0o755)
