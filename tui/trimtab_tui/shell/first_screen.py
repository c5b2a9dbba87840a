"""Open on what the folder has: its changed assets, else its saved board, else its stack.

Only a scan can tell, so the first frame shows a guess, which is put right unless a key has been pressed.
"""

from trimtab.app_model.gaps import BOARDS
from trimtab.app_model.review_steps import under_way
from trimtab.app_model.state import State
from trimtab_tui.shell.jobs import Job, Progress
from trimtab_tui.shell.protocols import Shell


def guess(state: State) -> str:
    if state.table or state.names(BOARDS) or (state.read_only and under_way(state)):
        return "gaps"
    folders = (*state.rules.scan.host_folders, *state.rules.scan.asset_folders)
    return "stack" if any((state.root / name).is_dir() for name in folders) else "gaps"


class FirstScreen:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._start = shell, shell.current
        self._asked = self._settled = False
        self._has_changes: bool | None = None

    def follow(self, state: State, *, key_pressed: bool) -> None:
        shell = self._shell
        self._settled |= key_pressed or shell.current != self._start or shell.review_guide.active
        if self._settled:
            return
        if not self._asked:
            self._asked = True
            shell.jobs.start("first screen", Job(self._look, self._found, shell.fail, state.revision))
        if self._has_changes:
            self._go("changes")
        elif self._has_changes is False and not state.names(BOARDS) and (state.stack or state.stack_problem):
            self._go("stack" if state.stack else "gaps")

    def _look(self, progress: Progress) -> bool:
        folder = self._shell.open_folder
        root = folder.state.root
        if not any((place / ".git").exists() for place in (root, *root.parents)):
            return False
        from trimtab.app_model.changes.pending import has_changed_assets  # loads the scanner

        return has_changed_assets(root, folder.extra_rules, progress)

    def _found(self, has_changes: bool) -> None:
        self._has_changes = has_changes

    def _go(self, screen: str) -> None:
        self._settled = True
        if screen != self._start:
            self._shell.go(screen)
