"""The bundled example has no git history, so its diff is taken against what the package holds."""

from pathlib import Path
from tempfile import TemporaryDirectory

from trimtab.api.inputs.demo import copy_demo
from trimtab.stack.trees import FolderTree, MemoryTree, Tree, read_or_none

_TELLING_FILE = "README.md"
# The example's team has just tightened this rule, and not yet recorded that.
_EDITED = ".claude/skills/repo-map/SKILL.md"
_NOW, _BEFORE = b"Only the ledger service writes", b"Any service may write"


def example_base(root: Path) -> Tree | None:
    """The example as it was before its team's last edit; None unless the folder is a copy of it."""
    with TemporaryDirectory(prefix="trimtab-") as scratch:
        paths = filter(Path.is_file, copy_demo(scratch).rglob("*"))
        files = {path.relative_to(scratch).as_posix(): path.read_bytes() for path in paths}
    if read_or_none(FolderTree(root), _TELLING_FILE) != files[_TELLING_FILE]:
        return None
    return MemoryTree(files | {_EDITED: files[_EDITED].replace(_NOW, _BEFORE)})
