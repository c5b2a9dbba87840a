"""The two lines over every screen during a review: the step, and the question to decide."""

from collections.abc import Sequence

from rich.text import Text
from textual import events

from trimtab.app_model.review_steps import STEPS, Step
from trimtab_tui import tones
from trimtab_tui.actions import Action
from trimtab_tui.widgets.lines import Pressed
from trimtab_tui.widgets.page import Page


class Banner(Page):
    def __init__(self) -> None:
        super().__init__(id="banner", classes="fit")
        self.display = False
        self._showing: object = None
        self._spots: list[tuple[range, str]] = []

    def update(self, step: Step, question: str, actions: Sequence[Action], aside: str) -> None:
        """`aside` stands in place of the keys, for someone who has none."""
        if self._showing != (showing := (step, question, tuple(actions), aside)):
            self._showing = showing
            self.write(
                lambda width: [
                    self._steps(step, actions, aside, width),
                    tones.cell(question, width, tones.STRONG),
                ]
            )

    def on_click(self, event: events.Click) -> None:
        for span, key in self._spots:
            if event.y == 0 and event.x - 1 in span:
                self.post_message(Pressed(key))

    def _steps(self, step: Step, actions: Sequence[Action], aside: str, width: int) -> Text:
        words = [tones.text("  ", (action.key_text, tones.KEY), f" {action.label}") for action in actions]
        keys = tones.text(*words, (aside, tones.WARN))
        now = tones.text((f"[{step.upper()}]", tones.HEADING))
        steps = [now if other == step else Text(other) for other in STEPS]
        lines = (Text(between, tones.MUTED).join(steps) for between in (" › ", "›"))
        line = next((line for line in lines if line.cell_len + keys.cell_len <= width), now)
        room = max(line.cell_len, width - keys.cell_len)
        self._spots, start = [], room
        for action, word in zip(actions, words, strict=True):
            self._spots.append((range(start, start := start + word.cell_len), action.keys[0]))
        return tones.cell(tones.cell(line, room) + keys, width)
