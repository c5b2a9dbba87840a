"""The app: the bars, the screen in view, and the actions that work everywhere."""

from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from trimtab.app_model.open_folder import OpenFolder
from trimtab.app_model.preferences import Preferences
from trimtab.errors import InputError
from trimtab_tui import tones
from trimtab_tui.overlays.gap_sync import GapSync
from trimtab_tui.overlays.note_keys import NoteKeys
from trimtab_tui.overlays.review_guide import ReviewGuide
from trimtab_tui.screens import TABS, screen_named
from trimtab_tui.shell import autosave
from trimtab_tui.shell.bars import Footer, TabClicked, TopBar
from trimtab_tui.shell.dispatch import Dispatcher
from trimtab_tui.shell.editor import open_editor
from trimtab_tui.shell.first_screen import FirstScreen, guess
from trimtab_tui.shell.keys import AvailableAction, KeyBindings
from trimtab_tui.shell.shared_scan import SharedScan
from trimtab_tui.shell.view import View, make_view
from trimtab_tui.widgets.panel import Panel


class TrimtabApp(Dispatcher, inherit_bindings=False):
    TITLE = "trimtab"
    ALLOW_IN_MAXIMIZED_VIEW = "#top, #footer"

    def __init__(
        self,
        open_folder: OpenFolder,
        *,
        screen: str | None = TABS[0],
        preferences: Preferences | None = None,
        preferences_file: Path = Path("settings.toml"),
        debug: bool = False,
        **options: Any,
    ) -> None:
        """Without a `screen`, it opens on what the folder has."""
        is_chosen, screen = (
            screen or open_folder.state.table,
            screen_named(screen or guess(open_folder.state)),
        )
        preferences = preferences or Preferences()
        keys = KeyBindings(preferences, preferences_file)
        super().__init__(open_folder, keys, debug=debug, preferences=preferences, screen=screen, **options)
        self.autosave = autosave.Autosave(self)
        self.shared_scan = SharedScan(open_folder, self.jobs, self.fail)
        self.gap_sync, self.review_guide, self._note_keys = GapSync(self), ReviewGuide(self), NoteKeys(self)
        self.current = screen
        self._first_screen = None if is_chosen else FirstScreen(self)
        self.parting_words = ""
        """Printed once the terminal is given back, so that it reaches the scrollback."""
        self._views = {screen: make_view(screen)}
        self._shown: dict[View, int] = {}
        self._last_focus: dict[View, Widget | None] = {}
        self._top, self._footer = TopBar("top"), Footer("footer")
        self._body = Container(self.view, id="body")

    @property
    def view(self) -> View:
        return self._views[self.current]

    def compose(self) -> ComposeResult:
        yield from (self._top, self.review_guide.banner, self._body, self._footer)

    async def on_mount(self) -> None:
        self.autosave.start_following()
        await self._attempt(self._enter)

    def on_unmount(self) -> None:
        self.finish()

    def finish(self) -> None:
        """Let what is being written end, and save what is left."""
        self.jobs.close()
        self.autosave.close()
        self.parting_words = self.review_guide.parting_words() or self.parting_words

    def unfocused(self) -> Widget:
        return self.dialog or self.view

    def available_actions(self) -> list[AvailableAction]:
        if self.scopes != ("shell",):
            return super().available_actions()
        return list(
            self.keys.available_actions(
                [self.gap_sync, *self.parts(), self.review_guide, self._note_keys, self]
            )
        )

    @property
    def _focused_panel(self) -> Panel | None:
        return next((part for part in self.parts() if isinstance(part, Panel) and part.visible), None)

    def why_not(self, available: AvailableAction) -> str:
        if available.owner is self and available.action.name == "enlarge" and not self._focused_panel:
            return "There is no panel to enlarge."
        return super().why_not(available)

    def go(self, screen: str, **subject: Any) -> None:
        """Show a screen, and pass its `reveal` the keywords."""
        self.then(partial(self._switch, screen_named(screen)))
        self.then(self._enter)
        if subject:
            self.then(lambda: self.view.reveal(**subject))

    def open_editor(self, path: Path, line: int = 0) -> None:
        """Open a file in the person's editor and wait; then read the disk again."""
        self.open_folder.sync()
        open_editor(self, self.open_folder.state.root / path, line)
        self.open_folder.sync()
        if self.open_folder.state.stack or self.open_folder.state.stack_problem:
            self.shared_scan.rescan()

    def publish(self) -> None:
        state = self.open_folder.state
        self.review_guide.follow(state)
        if self._first_screen:
            self._first_screen.follow(state, key_pressed=self.key_pressed or bool(self.dialog))
        self.gap_sync.keep_costs(state)
        for view in self._body.query(View):
            if view.is_mounted and all(node.display for node in view.ancestors_with_self[:-2]):
                if view.needs_stack:
                    self.shared_scan.need()
                if self._shown.get(view) != state.revision:
                    self._shown[view] = state.revision
                    view.show(state)
        self.shared_scan.after_change()
        self.autosave.after_change(self.open_folder.state)
        self._mend_focus()
        self._show_bars()

    def on_tab_clicked(self, message: TabClicked) -> None:
        if self.scopes == ("shell",):
            self.go(message.name)

    def action_next_screen(self, step: int = 1) -> None:
        at = TABS.index(self.current) + step if self.current in TABS else 0
        self.go(TABS[at % len(TABS)])

    def action_previous_screen(self) -> None:
        self.action_next_screen(-1)

    def action_next_panel(self) -> None:
        enlarged = self.shrink()
        panels = self.screen.focus_chain
        if enlarged:  # the chain goes by position, and the panels are not yet back in theirs
            panels = [widget for widget in self.screen.walk_children(Widget) if widget in panels]
        if len(panels) < 2:
            raise InputError("This screen has only one panel")
        at = panels.index(self.focused) + 1 if self.focused in panels else 0
        self.screen.set_focus(panels[at % len(panels)], scroll_visible=False)
        if enlarged:
            self.action_enlarge()

    def action_enlarge(self) -> None:
        if self.shrink():
            return
        if panel := self._focused_panel:
            self.screen.maximize(panel, container=False)
            self.say(f"{self.keys.action('shell', 'enlarge').key_text} or esc shows the other panels again.")

    def action_undo(self) -> None:
        self.say(f"Undone: {self.open_folder.undo()}")

    def action_redo(self) -> None:
        self.say(f"Redone: {self.open_folder.redo()}")

    def action_help(self) -> None:
        from trimtab_tui.shell.help import help_dialog  # here and below: the first frame loads no dialog

        view = next((part for part in self.parts() if isinstance(part, View)), self.view)
        self.ask(help_dialog(self.current.title(), view.about, self.available_actions()))

    def action_palette(self) -> None:
        from trimtab_tui.shell.help import palette

        self.ask(palette(self, self.available_actions()), self.then)

    def action_save(self) -> None:
        if problem := self.open_folder.state.saving_problem:
            self.autosave.ask_about(problem)
        else:
            self.say("Every edit is saved as it is made.")

    def action_suspend(self) -> None:
        self.open_folder.sync()
        self.action_suspend_process()

    def action_interrupt(self) -> None:
        self.then(partial(self._press, "escape"))

    async def action_quit(self) -> None:
        from trimtab_tui.dialogs.choice import confirmation

        self.review_guide.before_quitting()
        self.open_folder.sync(retry=True)
        state = self.open_folder.state
        if not state.unsaved or self.autosave.copied is state.documents:
            self.exit()
            return
        why = [f"Some edits are not saved. {state.saving_problem or ''}"]
        question = confirmation("Quit?", why, "Quit and lose them", "Stay, and save them")
        self.ask(question, lambda yes: self.exit() if yes else self.action_save())

    def _switch(self, screen: str) -> object:
        self.read_styles()
        self.shrink()
        view = self._views.get(screen) or make_view(screen)
        self._last_focus[self.view] = self.screen_stack[0].focused
        self.view.display = False
        self._views[screen], self.current, view.display = view, screen, True
        return None if view.is_attached else self._body.mount(view)

    def _enter(self) -> None:
        self.screen_stack[0].set_focus(self._last_focus.get(self.view), scroll_visible=False)
        self.publish()

    def _mend_focus(self) -> None:
        """Keep the focus on something in view, also when a screen has hidden what had it."""
        screen = self.screen_stack[0]
        focused = screen.focused
        lost = focused is None or not all(node.display for node in focused.ancestors_with_self[:-2])
        if lost or (focused and screen.maximized not in focused.ancestors):
            self.shrink()
        if lost:
            screen.set_focus(next(iter(screen.focus_chain), None), scroll_visible=False)

    def _show_bars(self) -> None:
        status = autosave.status(self.open_folder.state)
        for job, (done, total) in self.jobs.counts.items():
            status = tones.text(
                (f"{job.counting} {done:,}/{total:,}", tones.WARN), ("" if job.writes else " esc", tones.KEY)
            )
        self._top.update(self.current, status)
        actions = [
            o.action
            for o in self.available_actions()
            if o.action.footer and o.action.keys and not self.why_not(o)
        ]
        if self.dialog:
            self.dialog.footer.update(actions, 1, self.message)
        else:
            main = self.view.main_actions
            actions.sort(key=lambda action: main.index(action.name) if action.name in main else len(main))
            always = 3 if self.scopes == ("shell",) else 1
            self._footer.update(actions, always, self.message, main=sum(a.name in main for a in actions))
