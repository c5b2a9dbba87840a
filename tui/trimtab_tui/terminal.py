"""Run the app in a real terminal, and end cleanly however the terminal goes."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress
from locale import getencoding

import msgspec

from trimtab.app_model.open_folder import OpenFolder
from trimtab.app_model.preferences import load_preferences, preferences_file
from trimtab.errors import StorageError, TrimtabError
from trimtab.words import harmless
from trimtab_tui import tones
from trimtab_tui.app import TrimtabApp

if sys.platform == "win32":
    _DRIVER = None
else:
    from trimtab_tui.shell.driver import GuardedDriver

    _DRIVER = GuardedDriver

_SIGNALLED = 128


class _TerminalApp(TrimtabApp, inherit_bindings=False):
    def on_load(self) -> None:
        if sys.platform != "win32":
            for number in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, self._end, number)

    def on_ready(self) -> None:
        # What was loaded at start stays for good, so no collection need walk it during a key.
        gc.freeze()
        gc.enable()

    def _end(self, number: int) -> None:
        # Through the queue, so that keys which have already arrived are still acted on.
        self.post(lambda: self.exit(return_code=_SIGNALLED + number))


def run_app(
    open_folder: OpenFolder, screen: str | None, warning: str, *, ascii_only: bool, debug: bool
) -> int:
    """Run until the person quits, and return the exit code."""
    _hold_terminal()
    file = preferences_file()
    preferences = load_preferences(file)
    if ascii_only or not _shows_unicode():
        preferences = msgspec.structs.replace(preferences, ascii=True)
    app = _TerminalApp(
        open_folder,
        screen=screen,
        preferences=preferences,
        preferences_file=file,
        debug=debug,
        driver_class=_DRIVER,
    )
    if warning:
        app.say(warning, tones.WARN)
    try:
        app.run()
    finally:
        app.finish()
    if app.parting_words:
        with suppress(OSError):
            sys.stdout.write(f"{harmless(app.parting_words)}\n")
            sys.stdout.flush()
    if app.crash:
        raise app.crash
    if (
        app.return_code
        and open_folder.state.unsaved
        and app.autosave.copied is not open_folder.state.documents
    ):
        raise _rescued(open_folder)
    return app.return_code or 0


def _hold_terminal() -> None:
    """The solver shuts descriptor 1 off while it works. The size, an editor and the last words use a copy."""
    copy = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding=sys.stdout.encoding, errors="replace")
    sys.stdout = sys.__stdout__ = copy  # type: ignore[misc]


def _rescued(open_folder: OpenFolder) -> TrimtabError:
    """Nobody is there to ask where unsaved edits should go, so they go to the user's own folder."""
    folder = open_folder.rescue()
    cause = f"some edits could not be saved ({open_folder.state.saving_problem})"
    return StorageError(cause, file=open_folder.state.root, remedy=f"They are kept in {folder}.")


def _shows_unicode() -> bool:
    """Python treats an unset or C locale as UTF-8, so only a locale that names another encoding counts."""
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "").partition(".")[2]
    return (
        sys.platform == "win32"
        or "utf" in (named or ("utf-8" if sys.flags.utf8_mode else getencoding())).lower()
    )
