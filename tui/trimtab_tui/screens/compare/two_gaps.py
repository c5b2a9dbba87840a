"""The wizard for two gaps: one criterion at a time, then the overall judgment."""

from functools import partial

from rich.text import Text

from trimtab.api.judge import Answer
from trimtab.api.perturb import phrases
from trimtab.app_model.comparisons import strength_words
from trimtab.app_model.judgments import (
    JUDGMENTS,
    JudgmentState,
    StoredJudgment,
    explain_judgment,
    judgment_for,
    judgment_state_of,
    tie_break,
)
from trimtab.words import one_line
from trimtab_tui import tones
from trimtab_tui.screens.compare import judgment_text
from trimtab_tui.screens.compare.records import gap_record
from trimtab_tui.screens.compare.slider import LETTERS, Slider
from trimtab_tui.screens.compare.wizard import LABEL_WIDTH, CompareWizard
from trimtab_tui.widgets.entry import Entry


class TwoGaps(CompareWizard):
    question_scope = "compare.criterion"
    summary_scope = "compare.judgment"
    about = (
        "Say for each criterion which gap is better, and how much. The scores are only a hint. Every answer "
        "is saved, so you can leave and come back. The result is kept as the tie-break of these two gaps."
    )

    def __init__(self, judgment_state: JudgmentState) -> None:
        super().__init__(f"Two gaps · {judgment_state.stored_judgment.person}")
        self.judgment_state = judgment_state
        self.at = 0

    def opened(self) -> None:
        self._go_to(next(iter(self.judgment_state.unanswered), len(self.judgment_state.steps)))

    def why_not(self, action: str) -> str:
        judgment_state = self.judgment_state
        if action == "back" and self.asking and self.at == 0:
            return "This is the first criterion."
        if action == "hint" and not judgment_state.steps[self.at].hint:
            return "There is no hint without both scores."
        if action in ("lean_a", "lean_b") and not judgment_state.tied:
            return "A lean is only for answers that cancel out."
        if action in ("rationale", "explain") and not judgment_state.judgment:
            return "There is no judgment yet."
        if action == "finish" and judgment_state.tied and not judgment_state.judgment:
            return "A judgment never ends on a tie. Lean to A or to B."
        return ""

    def draw(self) -> None:
        judgment_state = self.judgment_state
        self.status.display = False
        if self.asking:
            step = judgment_state.steps[self.at]
            records = (
                gap_record(0, judgment_state.a, [step.criterion]),
                gap_record(1, judgment_state.b, [step.criterion]),
            )
            weight = phrases.weight(step.weight)
            title = f"Criterion {self.at + 1} of {len(judgment_state.steps)} · weight {weight}"
            self.show_question(title, records, self._question)
            return
        state, stored_judgment = self.state, judgment_state.stored_judgment
        together = tie_break(
            state.all(JUDGMENTS).values(),
            stored_judgment.board,
            stored_judgment.a,
            stored_judgment.b,
            state.rules,
        )
        self.question.display = False
        typed = self.reason.shown() if self.writing else None
        self.reading.write(
            partial(judgment_text.summary, judgment_state, together, state.rules, typed), keep_place=True
        )

    def keep(self) -> None:
        side, criterion = self.slider.prefers, self.judgment_state.steps[self.at].criterion
        preferred = None if side is None else self._ids[side]
        answer = Answer(criterion, preferred, self.slider.strength or 1, self.reason.text.strip())
        self._store(f"answer on {criterion}", self._stored()[1].answered(answer))

    def go_on(self) -> None:
        self._go_to(self.at + 1)

    def reread(self) -> None:
        self.judgment_state = judgment_state_of(self._stored()[1], self.state.board, self.state.rules)
        self._go_to(self.at if self.asking else len(self.judgment_state.steps))

    def action_back(self) -> None:
        self.keep_any()
        self._go_to((self.at if self.asking else len(self.judgment_state.steps)) - 1)

    def action_hint(self) -> None:
        if hint := self.judgment_state.steps[self.at].hint:
            self.slide(self._slider_of(hint))

    def action_lean_a(self, side: int = 0) -> None:
        self._store("lean", self._stored()[1].leaning(self._ids[side]))
        self.draw()

    def action_lean_b(self) -> None:
        self.action_lean_a(1)

    def action_rationale(self) -> None:
        if judgment := self.judgment_state.judgment:
            self.reason, self.writing = Entry(judgment.overall_rationale), True
            self.draw()

    def action_stop_typing(self) -> None:
        judgment = self.judgment_state.judgment
        if not self.asking and judgment and self.reason.text != judgment.overall_rationale:
            self._store("rationale", self._stored()[1].reasoned(judgment.preferred_gap, self.reason.text))
        super().action_stop_typing()

    def action_explain(self) -> None:
        if self.judgment_state.judgment:
            self.explain(explain_judgment(self.judgment_state.judgment, self.state.rules))

    def action_finish(self) -> None:
        if not self.judgment_state.judgment:
            self._go_to(self.judgment_state.unanswered[0])
            return
        if not self.state.read_only:
            # The weights may have changed since the last answer, and what is kept is what was shown.
            self._store("judgment", self._stored()[1])
        self.close()
        self.say(f"Kept as the tie-break: {one_line(self.judgment_state.judgment.summary)}", tones.GOOD)

    @property
    def _ids(self) -> tuple[str, str]:
        return self.judgment_state.a.id, self.judgment_state.b.id

    def _stored(self) -> tuple[str, StoredJudgment]:
        stored_judgment = self.judgment_state.stored_judgment
        return judgment_for(
            self.state.all(JUDGMENTS), stored_judgment.board, *self._ids, stored_judgment.person
        )

    def _store(self, label: str, stored_judgment: StoredJudgment) -> None:
        name, before = self._stored()
        judgment_state = judgment_state_of(stored_judgment, self.state.board, self.state.rules)
        if judgment_state.stored_judgment != before:
            self.edit(label, JUDGMENTS.put(name, judgment_state.stored_judgment))
        self.judgment_state = judgment_state

    def _slider_of(self, answer: Answer | None) -> Slider:
        return (
            Slider(int(answer.preferred == self.judgment_state.b.id), answer.strength) if answer else Slider()
        )

    def _go_to(self, index: int) -> None:
        if index >= len(self.judgment_state.steps):
            self.sum_up()
            return
        self.at, answer = index, self.judgment_state.steps[index].answer
        self.ask_for(self._slider_of(answer), answer.why if answer else "")

    def _question(self, width: int) -> list[Text]:
        judgment_state = self.judgment_state
        step = judgment_state.steps[min(self.at, len(judgment_state.steps) - 1)]
        question = tones.text(
            ("Which is better on ", tones.STRONG),
            (one_line(step.criterion), tones.HEADING),
            ("?  ", tones.STRONG),
            (one_line(step.description), tones.MUTED),
        )
        hint = tones.text(("None: a score is missing.", tones.MUTED))
        if step.hint:
            suggested = self._slider_of(step.hint)
            words = strength_words(step.hint.strength, self.state.rules)
            said = (
                f"they are {words}"
                if suggested.prefers is None
                else f"{LETTERS[suggested.side]} is {words} better"
            )
            hint = tones.text(
                f"By the scores, {said} ({step.hint.strength}).  ",
                (self.key_for(self.question_scope, "hint"), tones.KEY),
                (" takes that", tones.MUTED),
            )
        return [
            *self.slider_lines(question, (judgment_state.a.name, judgment_state.b.name), "better", width),
            Text(),
            tones.text(tones.cell("Hint", LABEL_WIDTH, tones.MUTED), hint),
            self.reason_line(width),
        ]
