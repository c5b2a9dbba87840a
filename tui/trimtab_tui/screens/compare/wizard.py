"""What both wizards share: two records, a slider with a reason, and a summary to end on."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual import events
from textual.widget import Widget

from trimtab.app_model.comparisons import strength_words
from trimtab.errors import InputError
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.dialog import Dialog
from trimtab_tui.screens.compare import slider
from trimtab_tui.screens.compare.records import Record, side_by_side
from trimtab_tui.screens.compare.slider import SIDE_TONES, Slider
from trimtab_tui.shell.help import help_dialog
from trimtab_tui.widgets.entry import Entry
from trimtab_tui.widgets.page import Content, Page

LABEL_WIDTH = 6

_TRACK_LINE = 1


class _Question(Page):
    """A click on its slider moves it."""

    def __init__(self, clicked: Callable[[int, int], None]) -> None:
        super().__init__(classes="fit under")
        self._clicked = clicked

    def on_click(self, event: events.Click) -> None:
        position = event.get_content_offset(self)
        if position is not None and position.y - _TRACK_LINE in (0, 1):
            self._clicked(position.x - 1, self.size.width - 2)


class CompareWizard(Dialog[None]):
    """Holds only the answer being given. Every way off a question stores it, so none is lost."""

    question_scope = ""
    summary_scope = ""
    about = ""

    def __init__(self, title: str) -> None:
        super().__init__(title, classes="wizard")
        self.asking = False
        self.slider = Slider()
        self.reason = Entry()
        self.writing = False
        self.reading = Page(classes="reading")
        self.question = _Question(self._clicked)
        self.status = Page(classes="so-far under")
        self.status.can_focus = False

    def body(self) -> list[Widget]:
        return [self.reading, self.question, self.status]

    @abstractmethod
    def draw(self) -> None:
        """Show the question or the summary."""

    @abstractmethod
    def keep(self) -> None:
        """Store the answer that the slider and the reason give."""

    @abstractmethod
    def go_on(self) -> None:
        """Go to what follows an answer."""

    @abstractmethod
    def reread(self) -> None:
        """Take up the stored answers again, after an undo."""

    @property
    def scopes(self) -> tuple[str, ...]:
        if self.writing:
            return ("compare.why",) if self.asking else ("compare.rationale",)
        own = ("compare.question", self.question_scope) if self.asking else (self.summary_scope,)
        return (*own, "compare.wizard")

    def take_key(self, key: str) -> bool:
        return self.writing and self.reason.take_key(key) and self._drawn()

    def take_paste(self, text: str) -> bool:
        if self.writing:
            self.reason.paste(text)
        return self.writing and self._drawn()

    def ask_for(self, answer: Slider, reason: str) -> None:
        """Begin a question, from its earlier answer if it has one."""
        self.asking, self.slider, self.reason, self.reading.top = True, answer, Entry(reason), 0
        self._write(False)

    def sum_up(self) -> None:
        self.asking, self.reading.top = False, 0
        self._write(False)

    def retitle(self, title: str) -> None:
        if isinstance(box := self.reading.parent, Widget):
            box.border_title = tones.text(one_line(title))

    def show_question(self, title: str, records: tuple[Record, Record], lines: Content) -> None:
        self.question.display = True
        self.question.border_title = tones.text(one_line(title))
        self.reading.write(partial(side_by_side, *records, wrap=self.reading.wrap), keep_place=True)
        self.question.write(lines)

    def slider_lines(self, question: Text, names: tuple[str, str], verb: str, width: int) -> list[Text]:
        """The question, the slider, and what it says in words: `NAME is clearly <verb>`."""
        rules, side = self.state.rules, self.slider.prefers
        if self.slider.strength is None:
            keys = [self.key_for("compare.question", name) for name in ("side_a", "side_b")]
            said = tones.text(
                (f"Slide with the arrows, or press {keys[0]} or {keys[1]} and a digit.", tones.MUTED)
            )
        elif side is None:
            said = tones.text((f"They are {strength_words(1, rules)}", tones.STRONG))
        else:
            how = f" is {strength_words(self.slider.strength, rules)} {verb}"
            name = tones.text((one_line(names[side]), f"bold {SIDE_TONES[side]}"))
            name.truncate(max(1, width - len(how)), overflow="ellipsis")
            said = tones.text(name, (how, tones.STRONG))
        return [
            tones.cell(question, width),
            *slider.drawn(self.slider, rules.pairwise.scale, width),
            tones.text(" " * ((width - said.cell_len) // 2), said),
        ]

    def reason_line(self, width: int) -> Text:
        room = width - LABEL_WIDTH
        if self.writing:
            return tones.text(tones.cell("Why", LABEL_WIDTH, tones.HEADING), self.reason.shown(room))
        prompt = tones.text(
            (self.key_for("compare.question", "why"), tones.KEY), (" adds a reason", tones.MUTED)
        )
        return tones.text(
            tones.cell("Why", LABEL_WIDTH, tones.MUTED), tones.cell(self.reason.text or prompt, room)
        )

    def slide(self, to: Slider) -> None:
        self.slider = to
        self.draw()

    def keep_any(self) -> None:
        if self.asking and self.slider.strength and not self.state.read_only:
            self.keep()

    def action_left(self) -> None:
        self.slide(self.slider.moved(-1, self.state.rules.pairwise.strongest))

    def action_right(self) -> None:
        self.slide(self.slider.moved(1, self.state.rules.pairwise.strongest))

    def action_side_a(self) -> None:
        self.slide(self.slider.turned(0))

    def action_side_b(self) -> None:
        self.slide(self.slider.turned(1))

    def action_strength(self, key: str) -> None:
        strongest = self.state.rules.pairwise.strongest
        if int(key) > strongest:
            raise InputError(f"The scale ends at {strongest}")
        self.slide(self.slider._replace(strength=int(key)))

    def action_why(self) -> None:
        self._need_answer()
        self._write(True)

    def action_stop_typing(self) -> None:
        self.keep_any()
        self._write(False)

    def action_next(self) -> None:
        self._need_answer()
        self.keep_any()
        self.go_on()

    def action_summary(self) -> None:
        self.keep_any()
        self.sum_up()

    def action_leave(self) -> None:
        self.keep_any()
        self.close()

    def action_undo(self) -> None:
        self.shell.action_undo()
        self.reread()

    def action_redo(self) -> None:
        self.shell.action_redo()
        self.reread()

    def action_help(self) -> None:
        self.ask(help_dialog("Compare", self.about, self.shell.available_actions()))

    def _write(self, writing: bool) -> None:
        self.writing = writing
        self.draw()

    def _drawn(self) -> bool:
        self.draw()
        return True

    def _need_answer(self) -> None:
        if self.slider.strength is None:
            raise InputError("Answer first", remedy="Slide towards the better one, or press 1 for equal.")

    def _clicked(self, x: int, width: int) -> None:
        strongest = self.state.rules.pairwise.strongest
        if self.asking and not self.state.read_only:
            self.slide(Slider().moved(slider.position_at(x, strongest, width), strongest))
