"""The one scan that all screens share."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from trimtab.app_model.open_folder import OpenFolder
from trimtab.app_model.state import State
from trimtab.errors import TrimtabError
from trimtab_tui.shell.jobs import Job, Jobs, Progress

if TYPE_CHECKING:
    from trimtab.stack.model import Stack

# What is stored here changes what a scan finds, or shows that the stack itself has been changed.
_WATCHED = (".trimtab/corrections", ".trimtab/plans/")


class SharedScan:
    def __init__(self, open_folder: OpenFolder, jobs: Jobs, fail: Callable[[Exception], object]) -> None:
        self._open_folder, self._jobs, self._fail = open_folder, jobs, fail
        self._inputs: object = None

    def need(self) -> None:
        """Scan, unless the stack has been scanned under these rules and corrections."""
        state = self._open_folder.state
        if not state.unsaved and self._inputs != _inputs(state):
            self.rescan()

    def after_change(self) -> None:
        if self._inputs is not None:
            self.need()

    def rescan(self) -> None:
        """Scan again, as after a file of the stack has changed. The old result stays until then."""
        open_folder = self._open_folder
        state = open_folder.state
        self._inputs = _inputs(state)

        def work(progress: Progress) -> "Stack":
            from trimtab.api.inputs.home import own_stack  # loads the scanner
            from trimtab.api.scan import scan

            at_home = own_stack(state.root, state.rules, progress)
            return at_home or scan(state.root, rules=state.rules, progress=progress)

        def failed(error: Exception) -> None:
            known = error if isinstance(error, TrimtabError) else TrimtabError("The scan failed")
            open_folder.set(stack=None, stack_problem=known)
            if known is not error:
                self._fail(error)

        job = Job(
            work,
            lambda stack: open_folder.set(stack=stack, stack_problem=None),
            failed,
            state.revision,
            "scanning",
        )
        self._jobs.start("scan", job)


def _inputs(state: State) -> object:
    return state.rules, {path: file.data for path, file in state.stored.items() if path.startswith(_WATCHED)}
