"""The part of the app that turns keys into actions, strictly one after another."""

import inspect
import os
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from rich.text import Text
from textual import events, on
from textual.driver import Driver
from textual.message import Message

from trimtab.app_model.explanation import Explanation
from trimtab.app_model.open_folder import OpenFolder
from trimtab.errors import CancelledError, InputError, TrimtabError
from trimtab_tui import tones
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.shell.jobs import Jobs
from trimtab_tui.shell.keys import AvailableAction, KeyBindings
from trimtab_tui.shell.part import Part
from trimtab_tui.shell.styles import Styled
from trimtab_tui.widgets.lines import Failed, Pressed, paint_together

T = TypeVar("T")


class Called(Message):
    """A thread asks for something to be done on the event loop."""

    def __init__(self, callback: Callable[[], object]) -> None:
        super().__init__()
        self.callback = callback


class Dispatcher(Styled, inherit_bindings=False):
    """Textual forwards keys through queues, where fast typing can overtake a dialog. This does not."""

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, open_folder: OpenFolder, keys: KeyBindings, *, debug: bool, **options: Any) -> None:
        super().__init__(**options)
        self.open_folder = open_folder
        self.keys = keys
        self.jobs = Jobs(self.post, self.publish)
        self.message: Text | None = None
        self.crash: Exception | None = None
        self._raise_faults = debug
        self._key_unpainted = self.key_pressed = False
        self._steps: list[Callable[[], object]] = []

    def publish(self) -> None:
        """Show the current state."""

    @property
    def dialog(self) -> Dialog[Any] | None:
        top = self.screen_stack[-1] if self.screen_stack else None
        return top if isinstance(top, Dialog) else None

    @property
    def scopes(self) -> tuple[str, ...]:
        return ("dialog",) if self.dialog or any(_is_typing(part) for part in self.parts()) else ("shell",)

    def parts(self) -> list[object]:
        """The focused widget and its ancestors, as far as one that is taking text."""
        found: list[object] = []
        for part in (self.focused or self.unfocused()).ancestors_with_self[:-1]:
            found.append(part)
            if _is_typing(part):
                break
        return found

    def unfocused(self) -> Any:
        """Where keys go when no widget has the focus."""
        return self.screen

    def available_actions(self) -> list[AvailableAction]:
        return list(self.keys.available_actions([*self.parts(), self]))

    def why_not(self, available: AvailableAction) -> str:
        if available.action.edits and self.open_folder.state.read_only:
            return "This window only follows along. Open it without --read-only to edit."
        return available.owner.why_not(available.action.name) if isinstance(available.owner, Part) else ""

    def run_available(self, available: AvailableAction, key: str = "") -> object:
        if reason := self.why_not(available):
            raise InputError(reason)
        method = getattr(available.owner, f"action_{available.action.name}")
        return method(key) if available.action.takes_key else method()

    def shrink(self) -> bool:
        """Put an enlarged panel back among the others; whether there was one."""
        screen = self.screen_stack[0]
        enlarged, screen.maximized = screen.maximized, None
        return enlarged is not None

    def post(self, callback: Callable[[], object]) -> None:
        """Run a callback on the event loop, from any thread."""
        self.post_message(Called(callback))

    def then(self, step: Callable[[], object]) -> None:
        """Do this, and wait for what it returns, before the next key."""
        self._steps.append(step)
        if len(self._steps) == 1:
            self.post(lambda: None)

    def ask(self, dialog: Dialog[T], then: Callable[[T], object] | None = None) -> None:
        dialog.then = then
        self.read_styles()
        self.then(lambda: self.push_screen(dialog))
        self.then(partial(self._opened, dialog))

    def dismiss_dialog(self, dialog: Dialog[Any]) -> None:
        if self.dialog is dialog:
            self.pop_screen()

    def say(self, message: str, tone: str = tones.ACCENT) -> None:
        self.message = tones.text((message, tone))

    def explain(self, explanation: Explanation) -> None:
        # Here and below: the first frame loads no dialog.
        from trimtab_tui.dialogs.message import explanation_dialog

        self.ask(explanation_dialog(explanation))

    def worded(self, error: Exception) -> str:
        """An error's message, with paths from the opened folder."""
        return str(error).replace(f"{self.open_folder.state.root}{os.sep}", "")

    def fail(self, error: Exception, title: str = "That did not work") -> None:
        """Show an error: in the footer if it is a plain refusal, else in a dialog. The app goes on."""
        from trimtab_tui.dialogs.message import ErrorDialog

        if isinstance(error, CancelledError) or (isinstance(error, TrimtabError) and not error.file):
            self.say(str(error), tones.WARN)
        elif isinstance(error, TrimtabError | OSError):
            self.ask(ErrorDialog(title, self.worded(error)))
        elif self._raise_faults:
            raise error
        elif not isinstance(self.dialog, ErrorDialog):
            message = (
                f"This is a fault in Trimtab ({type(error).__name__}: {error}). Your work is not affected."
            )
            self.ask(ErrorDialog("Something went wrong", message, "".join(traceback.format_exception(error))))

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.app_focus = True
            self.jobs.hold()
            self._key_unpainted = False
            await self._attempt(partial(self._key, event))
            if self.screen_stack and not self.message_queue_size:  # keys that wait share a frame
                paint_together(self.screen)
            self._key_unpainted = True
        elif isinstance(event, events.Paste) and not event.is_forwarded:
            await self._attempt(partial(self._paste, event.text))
        else:
            await super().on_event(event)

    def on_ready(self) -> None:
        self.call_after_refresh(self.jobs.release)

    @on(Driver.SignalResume)
    def _resumed(self) -> None:
        # Back from ctrl+z the terminal is blank, and Textual paints only what has changed.
        self.refresh(layout=True)

    def post_display_hook(self) -> None:
        if self._key_unpainted:
            self._key_unpainted = False
            self.jobs.release()

    async def on_called(self, message: Called) -> None:
        await self._attempt(message.callback)

    async def on_pressed(self, message: Pressed) -> None:
        await self._attempt(partial(self._press, message.key))

    async def on_failed(self, message: Failed) -> None:
        await self._attempt(partial(self.fail, message.error))

    def on_descendant_focus(self) -> None:
        self.post(lambda: None)

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or error
        super()._handle_exception(error)

    def _fatal_error(self) -> None:
        """End quietly, where Textual would print every local variable. The caller reports `crash`."""
        self.panic()

    async def _attempt(self, first: Callable[[], object]) -> None:
        """Run a step and those that it asks for, then show the result."""
        self._steps.insert(0, first)
        while self._steps and self.screen_stack:
            while self._steps:
                try:
                    if inspect.isawaitable(result := self._steps.pop(0)()):
                        await result
                except Exception as error:
                    self.fail(error)
            try:
                self.publish()
            except Exception as error:
                self.fail(error)

    def _opened(self, dialog: Dialog[Any]) -> None:
        if dialog.focused is None and dialog.focus_chain:
            dialog.set_focus(dialog.focus_chain[0], scroll_visible=False)
        dialog.opened()

    def _key(self, event: events.Key) -> object:
        key = event.character if event.is_printable and event.character not in (None, " ") else event.key
        if key and key.startswith("alt+") and len(key) == len("alt+x"):
            # Escape and a letter, typed quickly or held up by a slow link, arrive as one key.
            self.then(partial(self._press, key[-1]))
            key = "escape"
        return self._press(key or event.key)

    def _press(self, key: str) -> object:
        self.message, self.key_pressed = None, True
        if any(isinstance(part, Part) and part.take_key(key) for part in self.parts()):
            return None
        if key == "escape" and not self.dialog and self.jobs.cancel_counted():
            return None
        if key == "escape" and self.scopes == ("shell",) and self.shrink():
            return None
        available = next(
            (available for available in self.available_actions() if key in available.action.keys), None
        )
        return self.run_available(available, key) if available else None

    def _paste(self, text: str) -> None:
        self.message, self.key_pressed = None, True
        if not any(isinstance(part, Part) and part.take_paste(text) for part in self.parts()):
            raise InputError(
                "Nothing here takes pasted text", remedy="On the Gaps screen, each line becomes a gap."
            )


def _is_typing(part: object) -> bool:
    return isinstance(part, Part) and part.typing
