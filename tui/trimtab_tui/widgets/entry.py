"""A line being typed. It has no widget of its own, so it can stand in a cell, a form or the footer."""

from rich.cells import cell_len
from rich.text import Text

from trimtab.words import one_line


class Entry:
    """Text and a caret. The first key replaces a `selected` text, as in a spreadsheet."""

    def __init__(self, text: str = "", *, selected: bool = False) -> None:
        self.text = text
        self.caret = len(text)
        self.selected = selected and bool(text)

    def take_key(self, key: str) -> bool:
        """Whether the key was one that edits or moves within the line."""
        text, caret = self.text, self.caret
        word = len(text[:caret].rstrip().rpartition(" ")[0] + " ") if " " in text[:caret].rstrip() else 0
        moves = {
            "left": caret - 1,
            "right": caret + 1,
            "home": 0,
            "ctrl+a": 0,
            "end": len(text),
            "ctrl+e": len(text),
            "ctrl+left": word,
            "ctrl+right": text.find(" ", caret + 1) % (len(text) + 1),
        }
        cuts = {
            "backspace": (max(0, caret - 1), caret),
            "delete": (caret, caret + 1),
            "ctrl+d": (caret, caret + 1),
            "ctrl+u": (0, caret),
            "ctrl+k": (caret, len(text)),
            "ctrl+w": (word, caret),
        }
        if len(key) == 1 or key == "space":
            self.insert(" " if key == "space" else key)
        elif key in moves:
            self.caret = max(0, min(moves[key], len(text)))
        elif key in cuts:
            start, end = (0, len(text)) if self.selected else cuts[key]
            self.text, self.caret = text[:start] + text[end:], start
        else:
            return False
        self.selected = False
        return True

    def insert(self, typed: str) -> None:
        if self.selected:
            self.text, self.caret, self.selected = "", 0, False
        self.text = self.text[: self.caret] + typed + self.text[self.caret :]
        self.caret += len(typed)

    def paste(self, block: str) -> None:
        """Every line of a pasted block is kept, joined by spaces."""
        self.insert(one_line(block.strip()))

    def shown(self, width: int | None = None) -> Text:
        """The text with its caret; within a width, the part around the caret."""
        before, after = one_line(self.text[: self.caret]), one_line(self.text[self.caret :]) + " "
        if width is not None and cell_len(before + after[0]) > width:
            before = before[-width:]
            while before and cell_len(f"…{before}{after[0]}") > width:
                before = before[1:]
            before = f"…{before}"
        if self.selected:
            return Text.assemble((before, "reverse"), after)
        return Text.assemble(before, (after[0], "reverse underline"), after[1:])
