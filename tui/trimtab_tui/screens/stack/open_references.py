"""The dangling and the possible references, to be settled one after another."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.widget import Widget

from trimtab.app_model.stack import Reference, StackIndex
from trimtab.words import count, one_line
from trimtab_tui import tones
from trimtab_tui.screens.stack import facts
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel


class OpenReferences(Widget):
    def __init__(self) -> None:
        super().__init__(classes="settling")
        self.display = False
        self.queue = Lines(on_move=lambda _: self._show_evidence())
        self._evidence = Page()
        self._about = Panel("Evidence", self._evidence, classes="evidence")
        self._references: Sequence[Reference] = ()
        self._stack_index: StackIndex | None = None
        self._keys = "", "", ""

    def compose(self) -> ComposeResult:
        yield from (Panel("References to settle", self.queue), self._about)

    @property
    def reference(self) -> Reference | None:
        return self._references[self.queue.cursor] if self._references else None

    def present(
        self, stack_index: StackIndex, references: Sequence[Reference], keys: tuple[str, str, str]
    ) -> None:
        """Show what is left. The cursor keeps its line, so that it falls on the next one."""
        self._stack_index, self._references, self._keys = stack_index, references, keys
        longest = max((len(facts.ends(reference, stack_index)) for reference in references), default=0)

        def row(index: int, width: int) -> Text:
            reference = references[index]
            sign, tone = facts.SIGNS[reference.certainty]
            ends = tones.cell(facts.ends(reference, stack_index), min(longest, width * 3 // 5))
            return tones.text(
                (f"{sign} {reference.certainty}  ", tone),
                ends,
                "  ",
                (one_line(reference.quote), tones.MUTED),
            )

        self.queue.show(len(references), row, empty="Nothing is left to settle.")
        self._about.display = bool(references)
        self._show_evidence()

    def _show_evidence(self) -> None:
        if self._stack_index and self.reference:
            self._evidence.write(
                [
                    *facts.evidence(self.reference, self._stack_index),
                    "",
                    *self._stakes(self.reference, self._stack_index),
                ]
            )

    def _stakes(self, reference: Reference, stack_index: StackIndex) -> Iterator[Text]:
        """What hangs on the answer, and the keys that give it."""
        confirm, reject, edit = ((key, tones.KEY) for key in self._keys)
        target = stack_index.stack.by_id.get(reference.target)
        if target is None:
            yield tones.text(
                edit, " opens the line to fix it. If it is only an example, ", reject, " rejects it."
            )
            return
        name, source = one_line(stack_index.names[target.id]), one_line(stack_index.names[reference.source])
        yield tones.text(
            f"Would this line need an edit if {name} were renamed? ", confirm, " yes, ", reject, " no."
        )
        stake = f"{name} has {count(len(target.dependents), 'certain dependent')}, in tier {target.tier}"
        if reference.source in target.dependents:
            stake = f"{source} counts as a dependent either way; only a rename hangs on this"
        elif target.raised:
            stake += " only by the rule of doubt"
        yield tones.text((f"{stake}.", tones.MUTED))
