"""The forms that make and edit a study, so that nobody has to write TOML."""

from collections.abc import Callable, Sequence
from functools import partial

from trimtab.app_model import study_forms as texts
from trimtab.app_model.studies import Study, check_study, criteria_of
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.screens.studies import fields
from trimtab_tui.shell.part import Part


class StudyForms:
    """Opens the right form, and hands the finished study to `done`."""

    def __init__(self, part: Part, done: Callable[[Study], object], drafts: dict[str, Values]) -> None:
        self._part, self._done, self._state = part, done, part.state
        self._drafts = drafts
        """First pages whose second page was closed. They come back, so that nothing typed is lost."""

    def add(self) -> None:
        kinds = [
            ("Ranking", "does the leader of a board hold up?", self._ranking, "ranking"),
            ("Formula", "does a calculation survive other inputs?", self._formula, "conclusion"),
            ("Assumptions", "does a claim survive the challenges you tried?", self._stated, "conclusion"),
            ("Trials", "does a pooled effect hang on one study?", self._trials, "meta-analysis"),
            ("Change", "how near is a change to another gate?", self._change, "change"),
        ]
        options = [Option(kind, kind[0], kind[1], kind[0][0].lower()) for kind in kinds]
        self._part.ask(Choice("What do you want to test?", options), lambda kind: kind[2](Study(kind[3])))

    def edit(self, study: Study) -> bool:
        """Whether its subject has a form."""
        form = {
            "ranking": self._ranking,
            "conclusion": self._formula if study.output else self._stated,
            "meta-analysis": self._trials,
            "change": self._change,
        }.get(study.subject)
        if form:
            form(study)
        return form is not None

    def _ask(
        self,
        title: str,
        rows: Sequence[Field],
        make: Callable[[Values], Study],
        intro: str = "",
        draft: str = "",
    ) -> None:
        def submit(values: Values) -> Study:
            study = make(values)
            check_study(study, self._state)
            self._drafts.pop(draft, None)
            return study

        self._part.ask(Form(title, rows, submit, intro=[intro] if intro else ()), self._done)

    def _first_page(
        self,
        title: str,
        draft: str,
        rows: Sequence[Field],
        check: Callable[[Values], object],
        then: Callable[[Values], None],
    ) -> None:
        def submit(values: Values) -> Values:
            check(values)
            self._drafts[draft] = values
            return values

        typed = self._drafts.get(draft, {})
        rows = [row._replace(value=typed.get(row.name, row.value)) for row in rows]
        self._part.ask(Form(f"{title} (1 of 2)", rows, submit), then)

    def _formula(self, study: Study) -> None:
        rules, draft = self._state.rules, f"formula {study.title} {study.output}"

        def inputs(values: Values) -> list[str]:
            return texts.inputs_of(values, rules, study.baseline)

        def second_page(first: Values) -> None:
            names = inputs(first)

            def make(values: Values) -> Study:
                return texts.formula_study(study, first | values, names)

            self._ask("Its inputs (2 of 2)", fields.inputs(study, names, rules), make, first["output"], draft)

        self._first_page("A formula", draft, fields.formula(study), inputs, second_page)

    def _stated(self, study: Study) -> None:
        draft = f"stated {study.title} {study.conclusion}"

        def second_page(first: Values) -> None:
            def make(values: Values) -> Study:
                return texts.stated_study(study, first | values)

            rows = fields.challenges(study, first)
            self._ask("The challenges (2 of 2)", rows, make, first["conclusion"], draft)

        check = partial(texts.check_stated, rules=self._state.rules)
        self._first_page("Stated assumptions", draft, fields.stated(study), check, second_page)

    def _ranking(self, study: Study) -> None:
        def make(values: Values) -> Study:
            return texts.ranking_study(study, values, criteria_of(values["board"], self._state))

        self._ask("A ranking", fields.ranking(study, self._state), make)

    def _trials(self, study: Study) -> None:
        rules = self._state.rules
        self._ask(
            "A table of trials", fields.trials(study, rules), partial(texts.trials_study, study, rules=rules)
        )

    def _change(self, study: Study) -> None:
        rules = self._state.rules
        self._ask("A change", fields.change(study, rules), partial(texts.change_study, study, rules=rules))
