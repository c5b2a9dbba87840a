"""Dialogs that only tell: a message, an explanation, an error, a question with keys for answers."""

import tempfile

from rich.text import Text
from textual.widget import Widget

from trimtab.app_model.explanation import Explanation
from trimtab_tui import tones
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.widgets.page import Content, Page


class Message(Dialog[None]):
    scopes: tuple[str, ...] = ("message",)

    def __init__(self, title: str, content: Content, *, classes: str = "") -> None:
        super().__init__(title, classes=classes)
        self._page = Page(content, classes="grows")

    def body(self) -> list[Widget]:
        return [self._page]


def explanation_dialog(explanation: Explanation) -> Message:
    """A number's inputs and formula, and each rule behind it with the file that set it."""
    lines: list[str | Text] = [*explanation.lines]
    if explanation.rules:
        lines += ["", tones.text(("Rules that applied", tones.HEADING))]
    for rule in explanation.rules:
        lines.append(tones.text(f"  {rule.key} = {rule.shown}  ", (rule.source, tones.MUTED)))
    return Message(explanation.title, lines)


class CopyableMessage(Message):
    """Its `text` can be copied, or written to a file where the terminal drops copies."""

    scopes = ("message", "error")

    def __init__(self, title: str, content: Content, text: str, *, suffix: str, classes: str) -> None:
        super().__init__(title, content, classes=classes)
        self._text, self._suffix = text, suffix

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._text)
        self.say(f"Copied. If nothing arrives (tmux), {self.key_for('error', 'write')} writes a file.")

    def action_write(self) -> None:
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", prefix="trimtab-", suffix=self._suffix, delete=False
        ) as file:
            file.write(f"{self._text}\n")
        self.say(f"Written to {file.name}")


class ErrorDialog(CopyableMessage):
    def __init__(self, title: str, message: str, details: str = "") -> None:
        text = f"{message}\n\n{details}".strip()
        super().__init__(title, [message], text, suffix=".txt", classes="error")
