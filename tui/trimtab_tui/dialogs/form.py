"""A form: fields, a live preview, and an error in place that loses nothing typed."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from trimtab.errors import TrimtabError
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Content, Page, Paragraphs

T = TypeVar("T")
Values = dict[str, str]


class Field(NamedTuple):
    """Typed text; or with `choices`, one of a few; or with `lookup` too, one of many, from a list."""

    name: str
    label: str
    value: str = ""
    hint: str | Callable[[Values], str] = ""
    choices: Sequence[str] = ()
    lookup: bool = False
    when: Callable[[Values], bool] | None = None
    """Whether the field applies, given the others."""
    replace: bool = False
    """Whether typing replaces the value, as suits a number, rather than adding to it."""
    words: Mapping[str, str] = {}
    """What to show for a choice whose own name would tell a newcomer nothing."""


class _Fields(Lines):
    scopes = ()

    def clicked(self, index: int, x: int) -> bool:
        super().clicked(index, x)
        return False


class Form(Dialog[T]):
    """`submit` turns the values into the answer. If it raises, the form stays open and shows why.

    An error whose `place` is a field's name puts the cursor there.
    """

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        submit: Callable[[Values], T],
        *,
        intro: Content = (),
        preview: Callable[[Values], Paragraphs] | None = None,
        start: str = "",
    ) -> None:
        super().__init__(title)
        self._fields, self._submit, self._preview = list(fields), submit, preview
        self._entries = {
            f.name: Entry(f.value or (f.choices[0] if f.choices and not f.lookup else ""), selected=f.replace)
            for f in fields
        }
        self._first = self.values
        self._leaving = False
        self._intro = Page(intro, classes="fit intro") if intro else None
        self._list = _Fields(on_move=lambda _: self._show(), classes="grows")
        self._below = Page(classes="fit below")
        self._list.cursor = next((at for at, f in enumerate(self._applying) if f.name == start), 0)

    def body(self) -> list[Widget]:
        return [*filter(None, [self._intro]), self._list, self._below]

    def opened(self) -> None:
        self._show()

    @property
    def values(self) -> Values:
        return {name: entry.text.strip() for name, entry in self._entries.items()}

    @property
    def scopes(self) -> tuple[str, ...]:
        field = self._field
        return ("form", "form.lookup" if field.lookup else "form.choice") if field.choices else ("form",)

    @property
    def _applying(self) -> list[Field]:
        values = self.values
        return [field for field in self._fields if field.when is None or field.when(values)]

    @property
    def _field(self) -> Field:
        applying = self._applying
        return applying[min(self._list.cursor, len(applying) - 1)]

    def why_not(self, action: str) -> str:
        return "There is no other field." if action == "next" and len(self._applying) == 1 else ""

    def take_key(self, key: str) -> bool:
        self._leaving = self._leaving and key in self.shell.keys.action("form", "close").keys
        field = self._field
        if field.lookup and len(key) == 1:
            self.action_look_up(key)
            return True
        if field.choices or not self._entries[field.name].take_key(key):
            return False
        self._show()
        return True

    def take_paste(self, text: str) -> bool:
        if not self._field.choices:
            self._entries[self._field.name].paste(text)
            self._show()
        return True

    def action_next(self) -> None:
        self._list.move_to((self._list.cursor + 1) % self._list.count)

    def action_previous(self) -> None:
        self._list.move_to((self._list.cursor - 1) % self._list.count)

    def action_later(self, step: int = 1) -> None:
        choices, now = self._field.choices, self._entries[self._field.name].text
        self._choose(choices[(choices.index(now) + step) % len(choices) if now in choices else 0])

    def action_earlier(self) -> None:
        self.action_later(-1)

    def action_look_up(self, typed: str = "") -> None:
        choice = Choice(
            self._field.label, [Option(choice, choice) for choice in self._field.choices], search=True
        )
        choice.take_paste(typed)
        self.ask(choice, self._choose)

    def action_submit(self) -> None:
        try:
            result = self._submit(self.values)
        except TrimtabError as error:
            names = [field.name for field in self._applying]
            if not error.file and error.place in names:
                self._list.move_to(names.index(error.place))
            self._show(error)
        else:
            self.answer(result)

    def action_close(self) -> None:
        """A stray Escape must not lose what was typed, so it takes two."""
        if self._leaving or self.values == self._first:
            self.close()
        else:
            self._leaving = True
            close, submit = (self.key_for("form", name) for name in ("close", "submit"))
            self.say(f"Not saved yet: {submit} saves, and {close} again throws it away.", tones.WARN)

    def _choose(self, value: str) -> None:
        self._entries[self._field.name] = Entry(value)
        self._show()

    def _show(self, error: TrimtabError | None = None) -> None:
        fields, values = self._applying, self.values
        label_width = max(cell_len(field.label) for field in self._fields) + 2
        self._list.show(len(fields), lambda at, width: self._row(fields[at], label_width, width))
        hint = self._field.hint
        lines: list[str | Text] = [tones.text((hint(values) if callable(hint) else hint, tones.MUTED))]
        if error:
            lines = [self._complaint(error, tones.BAD)]
        elif self._preview:
            try:
                lines += self._preview(values)
            except TrimtabError as problem:
                lines.append(self._complaint(problem, tones.WARN))
        self._below.write(lines)

    def _complaint(self, error: TrimtabError, tone: str) -> Text:
        if not error.file and error.place in self._entries:
            error = TrimtabError(error.cause, remedy=error.remedy)
        return tones.text((f"{tones.SIGNS[tone]} {self.shell.worded(error)}", tone))

    def _row(self, field: Field, label_width: int, width: int) -> Text:
        entry, here, room = self._entries[field.name], field is self._field, width - label_width
        label = tones.cell(field.label, label_width, tones.STRONG if here else tones.MUTED)
        if field.lookup:
            return tones.text(label, entry.text, (" …", tones.ACCENT))
        if not field.choices:
            return tones.text(label, entry.shown(room) if here else tones.cell(entry.text, room))
        chosen = field.words.get(entry.text, entry.text)
        marks = [
            tones.text((f"● {words}", tones.HEADING) if words == chosen else (f"○ {words}", tones.MUTED))
            for words in (field.words.get(choice, choice) for choice in field.choices)
        ]
        if (all_shown := Text("  ").join(marks)).cell_len <= room:
            return tones.text(label, all_shown)
        return tones.text(label, ("‹ ", tones.MUTED), (chosen, tones.HEADING), (" ›", tones.MUTED))
