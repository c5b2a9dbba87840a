"""Drive the app as a person would, and wait until it has settled."""

import asyncio
import inspect
import time
from datetime import date
from pathlib import Path

from textual import events

from tests.limits import HANG_SECONDS
from trimtab.app_model.open_path import open_path
from trimtab_tui.app import TrimtabApp

TODAY = date(2026, 3, 2)


def make_app(path, screen="gaps", *, rules=None, read_only=False, **options):
    """The app on a fixed day. A fault in a screen fails the test rather than open a dialog.

    No timer looks for other people's edits: a test that wants them seen calls `open_folder.sync`.
    """
    open_folder = open_path(Path(path), rules=rules, read_only=read_only, clock=lambda: TODAY)
    app = TrimtabApp(open_folder, screen=screen, **{"debug": True, **options})
    app.autosave.start_following = lambda: None
    return app


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def state(self):
        return self.app.open_folder.state

    @property
    def text(self):
        """The screen as a person sees it, with any dialog."""
        screen = self.app.screen
        update = screen._compositor.render_update(full=True, screen_stack=self.app._background_screens)
        return "\n".join("".join(strip.text for strip in line).rstrip() for line in update.strips)

    async def press(self, *keys):
        """Press keys, letting background work finish after each."""
        for key in keys:
            self.send(key)
            await self._finish_work()
        await self.settle()

    async def type(self, text):
        """Type as fast as a script can, with no wait between keys."""
        for character in text:
            self.send({" ": "space", "\n": "enter", "\t": "tab"}.get(character, character))
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def play(self, *steps):
        """Each step is a key, `type:TEXT`, `paste:TEXT`, or a function of this driver."""
        for step in steps:
            if callable(step):
                await self.settle()
                if inspect.isawaitable(result := step(self)):
                    await result
            elif step.startswith(("type:", "paste:")):
                verb, _, text = step.partition(":")
                await getattr(self, verb)(text)
            else:
                self.send(step)
                await self._finish_work()
        await self.settle()

    async def settle(self):
        """Wait for background work, and for each layout that the last one has asked for."""
        deadline = time.monotonic() + HANG_SECONDS
        quiet_rounds = 0
        while quiet_rounds < 3:
            assert time.monotonic() < deadline, "the screen did not settle"
            await self._finish_work()
            await self.pilot.pause(0)
            quiet_rounds = 0 if self._layout_pending() else quiet_rounds + 1

    async def until(self, condition):
        """Wait for something to happen while background work goes on."""
        deadline = time.monotonic() + HANG_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"it did not happen:\n{self.text}"
            await self.pilot.pause(0.01)

    def send(self, key):
        """Press a key, and wait for nothing."""
        self.app.post_message(events.Key(key, key if len(key) == 1 else " " if key == "space" else None))

    def _layout_pending(self):
        if not self.app.is_running or self.app._exit or self.app._exception:
            return False
        widgets = self.app.screen.walk_children(with_self=True)
        return any(widget._layout_required or widget.message_queue_size for widget in widgets)

    async def _finish_work(self):
        deadline = time.monotonic() + HANG_SECONDS
        while self.app.is_running and not self.app._exit and self.app._exception is None:
            reached = asyncio.Event()
            self.app.post(reached.set)
            while not (reached.is_set() or self.app._exit or self.app._exception):
                assert time.monotonic() < deadline, "the app stopped answering"
                await asyncio.sleep(0.001)
            if not (self.app.jobs.busy or self.app._steps):
                return
            assert time.monotonic() < deadline, "background work did not end"
            await asyncio.sleep(0.005)


def drive(app, flow, size=(80, 24)):
    """Run `async def flow(driver)` against the app, and return what it returns."""

    async def run():
        async with app.run_test(size=size) as pilot:
            driver = Driver(pilot)
            await driver.settle()
            return await flow(driver)

    return asyncio.run(run())


def after(app, *steps, size=(80, 24)):
    """The screen's text after these steps. The app's state stays readable."""

    async def flow(driver):
        await driver.play(*steps)
        return driver.text

    return drive(app, flow, size)
