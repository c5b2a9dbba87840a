"""The one scan that all screens share."""

from typing import TYPE_CHECKING

from trimtab.app_model.state import State
from trimtab.errors import TrimtabError
from trimtab_tui.shell.jobs import Job, Progress

if TYPE_CHECKING:
    from trimtab.stack.model import Stack
    from trimtab_tui.app import TrimtabApp

# What is stored here changes what a scan finds, or shows that the stack itself has been changed.
_WATCHED = (".trimtab/corrections", ".trimtab/plans/")


class SharedScan:
    def __init__(self, app: "TrimtabApp") -> None:
        self._app = app
        self._inputs: object = None

    def need(self) -> None:
        """Scan, unless the stack has been scanned under these rules and corrections."""
        state = self._app.open_folder.state
        if not state.unsaved and self._inputs != _inputs(state):
            self.rescan()

    def after_change(self) -> None:
        if self._inputs is not None:
            self.need()

    def rescan(self) -> None:
        """Scan again, as after a file of the stack has changed. The old result stays until then."""
        open_folder = self._app.open_folder
        state = open_folder.state
        self._inputs = _inputs(state)

        def work(progress: Progress) -> "Stack":
            from trimtab.api.scan import scan

            return scan(state.root, rules=state.rules, progress=progress)

        def failed(error: Exception) -> None:
            known = error if isinstance(error, TrimtabError) else TrimtabError("The scan failed")
            open_folder.set(stack=None, stack_problem=known)
            if known is not error:
                self._app.fail(error)

        job = Job(
            work,
            lambda stack: open_folder.set(stack=stack, stack_problem=None),
            failed,
            state.revision,
            "scanning",
        )
        self._app.jobs.start("scan", job)


def _inputs(state: State) -> object:
    return state.rules, {path: file.data for path, file in state.stored.items() if path.startswith(_WATCHED)}
