"""What a screen or a dialog can ask of the shell."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from textual.widget import Widget

from trimtab.app_model.explanation import Explanation
from trimtab.app_model.state import DocumentEdit, State
from trimtab.errors import TrimtabError
from trimtab_tui import tones
from trimtab_tui.shell.jobs import Job, Progress
from trimtab_tui.shell.protocols import DialogLike, Shell

T = TypeVar("T")


class Part(Widget):
    """A part of the app with actions of its own.

    Keys go to the focused widget, then to each of its ancestors, then to the shell. Each is offered
    the key as text (`take_key`), and then as an action of its `scopes`. One key is finished, and any
    dialog that it opens is ready, before the next is looked at, so typing ahead is safe.
    """

    @property
    def scopes(self) -> tuple[str, ...]:
        """Which actions apply now. A wizard returns others than its overview."""
        return ()

    @property
    def typing(self) -> bool:
        """Whether keys are text just now, so that the actions of the parts around it do not apply."""
        return False

    def take_key(self, key: str) -> bool:
        """Take a key as text, before any action sees it."""
        return False

    def take_paste(self, text: str) -> bool:
        return False

    def why_not(self, action: str) -> str:
        """Why an action cannot run now, if so. It then leaves the footer, and its key says this."""
        return ""

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def state(self) -> State:
        return self.shell.open_folder.state

    def key_for(self, scope: str, action: str) -> str:
        """An action's key as this person has bound it, for a hint in a sentence."""
        return self.shell.keys.action(scope, action).key_text

    def edit(self, label: str, *edits: DocumentEdit) -> None:
        """Make one named, undoable edit. It is saved at once, and the screens are shown the new state."""
        self.shell.open_folder.edit(label, *edits)
        self.shell.publish()

    def say(self, message: str, tone: str = tones.ACCENT) -> None:
        """Put a line in the footer until the next key."""
        self.shell.say(message, tone)

    def ask(self, dialog: DialogLike[T], then: Callable[[T], object] | None = None) -> None:
        """Open a dialog. `then` gets its answer, and is not called if it is cancelled."""
        self.shell.ask(dialog, then)

    def explain(self, explanation: Explanation) -> None:
        self.shell.explain(explanation)

    def go(self, screen: str, **subject: Any) -> None:
        """Show another screen, and pass its `reveal` the keywords."""
        self.shell.go(screen, **subject)

    def focus_on(self, widget: Widget) -> None:
        """Move the focus before the next key is read, which `Widget.focus` does not promise."""
        self.screen.set_focus(widget, scroll_visible=False)

    def derive(
        self,
        name: Hashable,
        inputs: tuple[object, ...],
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        *,
        failed: Callable[[TrimtabError], object] | None = None,
        counting: str = "",
    ) -> None:
        """Compute in a thread, unless this was last computed from the same inputs.

        The work must touch no widget. Its result is dropped if newer inputs have come meanwhile.
        With `counting`, the top bar shows its progress and Escape cancels it (`failed` then gets a
        `CancelledError`). Without `failed`, an error opens the error dialog.
        """
        known: dict[Hashable, tuple[object, ...]] = vars(self).setdefault("_derived_from", {})
        if known.get(name) != inputs:
            known[name] = inputs
            job = Job(work, done, self._handler(failed), self.state.revision, counting)
            self.shell.jobs.start((id(self), name), job)

    def perform(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        *,
        failed: Callable[[TrimtabError], object] | None = None,
        counting: str = "",
    ) -> None:
        """Run work that writes files, one at a time, with the disk and the state in step around it."""
        shell = self.shell
        if shell.jobs.is_running("perform"):
            raise TrimtabError("The last step is still being written", remedy="Try again in a moment.")

        def between_syncs(progress: Progress) -> T:
            shell.open_folder.sync()
            try:
                return work(progress)
            finally:
                shell.open_folder.sync()

        job = Job(between_syncs, done, self._handler(failed), self.state.revision, counting, writes=True)
        shell.jobs.start("perform", job)

    def _handler(self, failed: Callable[[TrimtabError], object] | None) -> Callable[[Exception], object]:
        fail = self.shell.fail
        return lambda error: failed(error) if failed and isinstance(error, TrimtabError) else fail(error)
