"""Keep the disk in step with the state, and put it to the person when that fails."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.text import Text

from trimtab.app_model.open_folder import ConflictError, Side
from trimtab.app_model.open_path import keep_board, look_at_table, table_has_changed, take_table
from trimtab.app_model.state import State
from trimtab.errors import InputError, TrimtabError
from trimtab.words import figure
from trimtab_tui import tones
from trimtab_tui.shell.dispatch import Dispatcher
from trimtab_tui.shell.jobs import Job

_KEY = "sync"
_CLASHES_SHOWN = 6


def status(state: State) -> Text:
    """The word at the top right."""
    if state.saving_problem:
        return tones.text(("✗ NOT SAVED", f"bold {tones.BAD}"))
    if state.rules_problem:
        return tones.text(("✗ bad rules", f"bold {tones.BAD}"))
    if state.read_only:
        return tones.text(("read-only", tones.WARN))
    return tones.text(
        ("saving", tones.MUTED) if state.unsaved else ("saved" if state.edited else "", tones.GOOD)
    )


class Autosave:
    def __init__(self, app: Dispatcher) -> None:
        self._app = app
        self._open_folder = app.open_folder
        self._sent: object = None
        self._told: set[str] = set()
        self._stop = threading.Event()
        self.copied: object = None
        """The documents as they were when a copy was last saved elsewhere."""

    def start_following(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def close(self) -> None:
        self._stop.set()
        self._open_folder.sync(retry=True)

    def after_change(self, state: State) -> None:
        """Save a new edit, and raise each new trouble once, when no other dialog is open."""
        if state.unsaved and state.documents is not self._sent:
            self._sent = state.documents
            self._sync()
        if state.saving_problem is None:
            self._told.discard("saving")
        if self._app.dialog:
            return
        if state.saving_problem and self._is_news("saving"):
            self.ask_about(state.saving_problem)
        elif state.rules_problem and self._is_news(str(state.rules_problem)):
            self._app.fail(state.rules_problem, "The rules cannot be used, so the last good ones apply")
        elif state.table and table_has_changed(state) and self._is_news(state.table.origin.sha256):
            self._ask_about_table(state.table.path.name)

    def ask_about(self, problem: TrimtabError) -> None:
        # Here and below: the first frame loads no dialog.
        from trimtab_tui.dialogs.choice import Choice, Option

        options: list[Option[Callable[[], object]]]
        if isinstance(problem, ConflictError):
            title, lines = (
                "Two edits clash",
                [f"Someone else has also changed {Path(problem.file).name}:", ""],
            )
            for conflict in problem.conflicts[:_CLASHES_SHOWN]:
                mine, theirs = _short(conflict.mine), _short(conflict.theirs)
                lines.append(f"  {conflict.place or 'the file'}: yours {mine}, theirs {theirs}")
            options = [
                Option(partial(self._sync, "mine"), "Keep mine", "all their other edits stay", "m"),
                Option(partial(self._sync, "theirs"), "Take theirs", "all your other edits stay", "t"),
            ]
        else:
            title, lines = (
                "Not saved",
                [self._app.worded(problem), "", "Your edits are still here, in memory."],
            )
            options = [Option(self._retry, "Try again", key="r")]
        options.append(Option(self._ask_for_folder, "Save a copy in another folder", key="e"))
        self._app.ask(Choice(title, options, intro=lines), lambda chosen: chosen())

    def _is_news(self, key: str) -> bool:
        news = key not in self._told
        self._told.add(key)
        return news

    def _retry(self) -> None:
        self._sync(then=lambda: self._told.discard("saving"))

    def _sync(self, prefer: Side | None = None, then: Callable[[], object] = lambda: None) -> None:
        # While a conflict is open, another try would only find it again.
        retry = not isinstance(self._open_folder.state.saving_problem, ConflictError)
        job = Job(
            lambda _: self._open_folder.sync(prefer=prefer, retry=retry),
            lambda _: then(),
            self._app.fail,
            self._open_folder.state.revision,
            writes=True,
        )
        self._app.jobs.start((_KEY, prefer), job)

    def _follow(self) -> None:
        while not self._stop.wait(self._open_folder.state.rules.workspace.follow_seconds):
            before = self._open_folder.state
            try:
                self._open_folder.sync()
                look_at_table(self._open_folder)
            except Exception as error:
                if self._is_news(repr(error)):
                    self._app.post(partial(self._app.fail, error))
            if self._open_folder.state is not before:
                self._app.post(self._app.publish)

    def _ask_for_folder(self) -> None:
        from trimtab_tui.dialogs.form import Field, Form

        def save(values: dict[str, str]) -> Path:
            if not values["folder"]:
                raise InputError("name a folder", place="folder")
            folder, documents = Path(values["folder"]).expanduser(), self._open_folder.state.documents
            self._open_folder.save_elsewhere(folder)
            self.copied = documents
            return folder

        field = Field(
            "folder",
            "Folder",
            "~/trimtab-rescued",
            "It gets a .trimtab folder with all your work.",
            replace=True,
        )
        self._app.ask(
            Form("Save a copy", [field], save),
            lambda folder: self._app.say(f"Saved. To go on there: trimtab {folder}", tones.GOOD),
        )

    def _ask_about_table(self, name: str) -> None:
        from trimtab_tui.dialogs.choice import Choice, Option

        if self._open_folder.state.read_only:
            self._app.say(f"{name} has changed since this board was edited.", tones.WARN)
            return
        options: list[Option[Callable[[], object]]] = [
            Option(partial(keep_board, self._open_folder), "Keep the board as edited here", key="k"),
            Option(
                partial(take_table, self._open_folder), "Read the table again", "u brings the edits back", "r"
            ),
        ]
        intro = [f"{name} has changed since its board was last edited here."]
        self._app.ask(Choice("The table has changed", options, intro=intro), lambda chosen: chosen())


def _short(value: object) -> str:
    if value is None:
        return "removed"
    if isinstance(value, int | float):
        return figure(value)
    return f"{value!r:.40}" if isinstance(value, str) and "\n" not in value else "edited"
