"""Whether a folder has changed assets, for choosing the screen that it opens on."""

from pathlib import Path

from trimtab.api.diffs.checkout import opened
from trimtab.api.diffs.comparer import Progress
from trimtab.api.inputs.rules import RulesArgument
from trimtab.checks.patches.changed_files import changed_paths
from trimtab.errors import InputError
from trimtab.storage.kinds import FOLDER


def has_changed_assets(root: Path, rules: RulesArgument, progress: Progress | None = None) -> bool:
    """Since the last commit. A clean work tree is not scanned, and a folder outside git has none."""
    try:
        with opened(root, None, rules) as checkout:
            changed = changed_paths(checkout.base_tree, checkout.work_tree())
            dirty = any(not path.startswith(f"{FOLDER}/") for path in changed)
            return dirty and bool(checkout.current(progress).diff.readings)
    except InputError:
        return False
