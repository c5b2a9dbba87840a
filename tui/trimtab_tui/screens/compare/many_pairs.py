"""The wizard for many pairs: of criteria, to get weights, or of gaps, to get a ranking."""

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.app_model.comparisons import (
    SHEETS,
    Preference,
    Sheet,
    explain_survey,
    preference_text,
    sheet_for,
    sheets_on,
    survey,
    with_weights,
)
from trimtab.errors import InputError
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.screens.compare import survey_text
from trimtab_tui.screens.compare.records import Record, criterion_record, gap_record
from trimtab_tui.screens.compare.slider import LETTERS, Slider
from trimtab_tui.screens.compare.wizard import CompareWizard

if TYPE_CHECKING:
    from trimtab.pairwise.surveys import Survey

Pair = tuple[str, str]

_TITLES = {"criteria": "Weights from comparisons", "gaps": "A ranking from comparisons"}
_QUESTIONS = {"criteria": "Which matters more?", "gaps": "Which is more worth doing?"}
_VERBS = {"criteria": "more important", "gaps": "more worth doing"}
_ADVICE_LINES = 2


class ManyPairs(CompareWizard):
    """Each next question is worked out at once, not in a worker, so that typing ahead is safe."""

    question_scope = "compare.pair"
    summary_scope = "compare.result"
    about = (
        "Each question is the pair that tells most about the order, so you can stop long before all pairs "
        "are asked. Every answer is saved under your name. The summary shows what to revisit, and how the "
        "result compares with the board."
    )

    def __init__(self, sheet: Sheet, first: "Survey") -> None:
        super().__init__(_TITLES[sheet.subject])
        self._whose = sheet.board, sheet.subject, sheet.person
        self.survey = first
        self.pair: Pair = ("", "")
        self.everyone = False
        self._skipped: list[Pair] = []
        self._trail = [(preference.better, preference.worse) for preference in sheet.answers.values()]
        self._changing = False

    def opened(self) -> None:
        if self.state.read_only or self.survey.may_stop:
            self.everyone = self.state.read_only and self._has_others
            self._survey_again()
            self.sum_up()
        else:
            self.go_on()

    def why_not(self, action: str) -> str:
        priorities = self.survey.priorities
        if action == "back" and not self._before():
            return "This is the first question."
        if action == "apply" and self.survey.subject != "criteria":
            return "Only weights can be put on the board."
        if action in ("apply", "explain") and not priorities:
            return f"There is no result yet. {self.survey.advice}"
        if action == "ask" and not self.everyone and self.survey.asked == self.survey.pairs:
            return "Every pair is answered."
        if action == "change" and not self._answers():
            return "You have not answered anything yet."
        if action == "whose" and not self.everyone and not self._has_others:
            return "Nobody else has answered. They can on the Compare screen, under their own name."
        if action == "revise" and self.everyone:
            return "Each person revisits their own answers."
        return ""

    def draw(self) -> None:
        result = self.survey
        self.status.display = self.asking
        self.retitle(f"{_TITLES[result.subject]} · {'everyone' if self.everyone else self._whose[-1]}")
        if not self.asking:
            self.question.display = False
            text = partial(survey_text.summary, result, self.state.board, not self.everyone)
            self.reading.write(text, keep_place=True)
            return
        title = f"Question {result.asked + 1} of at most {result.pairs:,}"
        if earlier := self._sheet()[1].answer(*self.pair):
            letters = dict(zip(self.pair, LETTERS, strict=True))
            was = preference_text(letters[earlier.better], letters[earlier.worse], earlier.strength)
            title = f"You answered: {was}"
        self.show_question(title, (self._record(0), self._record(1)), self._question)
        self.status.border_title = tones.text(survey_text.settled_words(result))
        self.status.write(self._so_far)

    def keep(self) -> None:
        better, worse = self.pair[::-1] if self.slider.prefers else self.pair
        self._store(Preference(better, worse, self.slider.strength or 1, self.reason.text.strip()))

    def go_on(self) -> None:
        """On to the next answered pair after going back, else to the next new one, else to the summary."""
        trail = self._walked()
        later = trail[trail.index(self.pair) + 1 :] if self.asking and self.pair in trail else []
        pair = None if self._changing else later[0] if later else self.survey.question
        self._changing = False
        if pair:
            self._ask_about(pair)
        else:
            self.sum_up()

    def reread(self) -> None:
        self._survey_again()
        if self.asking and self.survey.question:
            self._ask_about(self.survey.question)
        else:
            self.sum_up()

    def action_back(self) -> None:
        before = self._before()
        self.keep_any()
        self._changing = False
        self._ask_about(before[-1])

    def action_skip(self) -> None:
        self._skipped.append(self.pair)
        name, sheet = self._sheet()
        if sheet.answer(*self.pair):
            self.edit("take back a comparison", SHEETS.put(name, sheet.without(*self.pair)))
        self._survey_again()
        self.go_on()

    def action_ask(self) -> None:
        self.everyone = self._changing = False
        self._survey_again()
        if not self.survey.question:
            self._skipped.clear()
            self._survey_again()
        self.go_on()

    def action_whose(self) -> None:
        self.everyone = not self.everyone
        self._survey_again()
        self.sum_up()

    def action_change(self) -> None:
        names = self.survey.names
        options = [
            Option((p.better, p.worse), preference_text(names[p.better], names[p.worse], p.strength), p.why)
            for p in self._answers()
        ]
        self.ask(Choice("Change which answer?", options, search=True), self._change)

    def action_revise(self, key: str) -> None:
        offered = self.survey.priorities.revision_suggestions if self.survey.priorities else ()
        if int(key) > len(offered):
            raise InputError(f"There is no suggestion {key}")
        revision, names = offered[int(key) - 1], self.survey.names
        self._store(Preference.of(revision.a, revision.b, revision.value))
        self.sum_up()
        now = preference_text(names[revision.a], names[revision.b], revision.value)
        self.say(f"Now {now}. {self.key_for('compare.wizard', 'undo')} undoes it.", tones.GOOD)

    def action_apply(self) -> None:
        if priorities := self.survey.priorities:
            state = self.state
            self.edit(
                "weights from comparisons", *state.put_board(with_weights(state.board, priorities.weights))
            )
            self.reread()
            self.say(
                f"The board has these weights now. {self.key_for('compare.wizard', 'undo')} undoes it.",
                tones.GOOD,
            )

    def action_explain(self) -> None:
        self.explain(explain_survey(self.survey, self.state.rules))

    @property
    def _has_others(self) -> bool:
        board, subject, person = self._whose
        return any(sheet.person != person for sheet in sheets_on(self.state.all(SHEETS), board, subject))

    def _sheet(self) -> tuple[str, Sheet]:
        return sheet_for(self.state.all(SHEETS), *self._whose)

    def _answers(self) -> list[Preference]:
        return [
            preference
            for preference in self._sheet()[1].answers.values()
            if preference.pair <= self.survey.names.keys()
        ]

    def _walked(self) -> list[Pair]:
        """The answered pairs in the order they were asked, each the way round that it was shown."""
        answered = {preference.pair for preference in self._answers()}
        return [pair for pair in self._trail if frozenset(pair) in answered]

    def _before(self) -> list[Pair]:
        trail = self._walked()
        return trail[: trail.index(self.pair)] if self.asking and self.pair in trail else trail

    def _survey_again(self) -> None:
        state, (board, subject, _) = self.state, self._whose
        sheets = sheets_on(state.all(SHEETS), board, subject) if self.everyone else [self._sheet()[1]]
        self.survey = survey(state.board, subject, sheets, state.rules, skipped=self._skipped)

    def _store(self, answer: Preference) -> None:
        name, sheet = self._sheet()
        if (changed := sheet.answered(answer)) != sheet:
            self.edit(f"compare {answer.better} with {answer.worse}", SHEETS.put(name, changed))
            self._survey_again()

    def _change(self, pair: Pair) -> None:
        self._changing = True
        self._ask_about(pair)

    def _ask_about(self, pair: Pair) -> None:
        if self.everyone:
            self.everyone = False
            self._survey_again()
        shown = next((asked for asked in self._trail if set(asked) == set(pair)), None)
        answer = self._sheet()[1].answer(*pair)
        self.pair = shown or pair
        if not (shown and answer):
            self._trail = [*(asked for asked in self._trail if asked != shown), self.pair]
        if answer:
            self.ask_for(Slider(int(answer.better == self.pair[1]), answer.strength), answer.why)
        else:
            self.ask_for(Slider(), "")

    def _record(self, side: int) -> Record:
        board, item = self.state.board, self.pair[side]
        if self.survey.subject == "criteria":
            records = (
                criterion_record(side, criterion) for criterion in board.criteria if criterion.name == item
            )
        else:
            records = (gap_record(side, gap) for gap in board.gaps if gap.id == item)
        if (record := next(records, None)) is None:
            self.close()
            raise InputError(f"{item} has left the board meanwhile", remedy="Open the wizard again.")
        return record

    def _so_far(self, width: int) -> survey_text.Paragraphs:
        room = max(1, self.status.size.height - _ADVICE_LINES)
        return survey_text.so_far(self.survey, self.key_for("compare.question", "summary"), room, width)

    def _question(self, width: int) -> list[Text]:
        subject, names = self.survey.subject, self.survey.names
        skip = tones.text((self.key_for(self.question_scope, "skip"), tones.KEY), (" not sure", tones.MUTED))
        question = tones.text(tones.cell(_QUESTIONS[subject], width - skip.cell_len, tones.STRONG), skip)
        shown = names.get(self.pair[0], ""), names.get(self.pair[1], "")
        return [*self.slider_lines(question, shown, _VERBS[subject], width), self.reason_line(width)]
