"""The forms that make and edit a study, so that nobody has to write TOML."""

from collections.abc import Callable, Sequence

from trimtab.project import study_forms as texts
from trimtab.project.perturbation import phrases
from trimtab.project.studies import Study, board_names, check_study, criteria_of, spelled
from trimtab.wording import figure, listing
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.shell.part import Part

_YES_NO = ("yes", "no")
_LONGEST_LABEL = 24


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

    def edit(self, study: Study) -> None:
        forms = {"ranking": self._ranking, "meta-analysis": self._trials, "change": self._change}
        forms.get(study.subject, self._formula if study.output else self._stated)(study)

    def _ask(
        self,
        title: str,
        fields: Sequence[Field],
        make: Callable[[Values], Study],
        intro: str = "",
        draft: str = "",
    ) -> None:
        def submit(values: Values) -> Study:
            study = make(values)
            check_study(study, self._state)
            self._drafts.pop(draft, None)
            return study

        self._part.ask(Form(title, fields, submit, intro=[intro] if intro else ()), self._done)

    def _first_page(
        self,
        title: str,
        draft: str,
        fields: Sequence[Field],
        check: Callable[[Values], object],
        then: Callable[[Values], None],
    ) -> None:
        def submit(values: Values) -> Values:
            check(values)
            self._drafts[draft] = values
            return values

        typed = self._drafts.get(draft, {})
        fields = [field._replace(value=typed.get(field.name, field.value)) for field in fields]
        self._part.ask(Form(f"{title} (1 of 2)", fields, submit), then)

    def _formula(self, study: Study) -> None:
        rules, draft = self._state.rules, f"formula {study.title} {study.output}"
        condition = study.holds_when if study.output else "output > 0"
        fields = [
            _title(study),
            Field("output", "Formula", study.output, "Name your inputs, as in users * price - cost."),
            Field("holds_when", "Holds when", condition, "A condition on the formula's output."),
            Field(
                "metric",
                "Effects as",
                study.metric,
                "How a change of output is measured.",
                ("difference", "relative"),
            ),
            Field(
                "pairs",
                "Try pairs",
                _YES_NO[not study.interactions],
                "Also move each two inputs together.",
                _YES_NO,
            ),
            Field(
                "sobol",
                "Sobol indices",
                _YES_NO[not study.uncertainty],
                "Draw all ranges at random, to see which adds most doubt.",
                _YES_NO,
            ),
        ]

        def inputs(values: Values) -> list[str]:
            return texts.inputs_of(values, rules, study.baseline)

        def second_page(first: Values) -> None:
            step = figure(100 * rules.studies.step)
            hint = f"75 to 140, or values like 900, 1200, or {texts.FIXED}. Empty is ±{step}%."
            names, rows = inputs(first), []
            for name in names:
                value = spelled(study.baseline[name]) if name in study.baseline else ""
                rows.append(Field(f"value {name}", name, value, "Its value as things stand.", replace=True))
                rows.append(
                    Field(f"tried {name}", "  try", texts.tried_text(study, name), hint, replace=True)
                )
            self._ask(
                "Its inputs (2 of 2)",
                rows,
                lambda v: texts.formula_study(study, first | v, names),
                first["output"],
                draft,
            )

        self._first_page("A formula", draft, fields, inputs, second_page)

    def _stated(self, study: Study) -> None:
        draft, output = f"stated {study.title} {study.conclusion}", study.baseline.get("output")
        fields = [
            _title(study),
            Field(
                "conclusion",
                "Conclusion",
                study.conclusion,
                "What you believe, as in: We can launch in March.",
            ),
            Field(
                "assumptions",
                "It assumes",
                texts.names_text(tuple(study.axes)),
                "With commas between: low churn, a quick audit.",
            ),
            Field(
                "baseline",
                "Its number",
                "" if output is None else spelled(output),
                "If it rests on a number. Else leave it empty.",
            ),
            Field(
                "holds_when",
                "Holds when",
                study.holds_when or "output > 0",
                "A condition on that number.",
                when=lambda v: bool(v["baseline"]),
            ),
        ]

        def second_page(first: Values) -> None:
            rows = []
            for name in texts.names_in(first["assumptions"]):
                challenge, known = texts.first_challenge(study, name)
                outcome = Field(
                    f"outcome {name}",
                    "  then it",
                    texts.outcome_text(known),
                    "The conclusion, under that challenge.",
                    (texts.HOLDS, texts.FAILS),
                )
                if first["baseline"]:
                    number = "" if known.output is None else outcome.value
                    outcome = Field(
                        outcome.name, "  gives", number, "The number, under that challenge.", replace=True
                    )
                rows += [
                    Field(
                        f"challenge {name}",
                        phrases.shortened(name, _LONGEST_LABEL),
                        challenge,
                        f"What if “{name}” is wrong? Say how.",
                    ),
                    outcome,
                    Field(f"evidence {name}", "  evidence", known.evidence, "How you know."),
                ]
            self._ask(
                "The challenges (2 of 2)",
                rows,
                lambda v: texts.stated_study(study, first | v),
                first["conclusion"],
                draft,
            )

        self._first_page(
            "Stated assumptions",
            draft,
            fields,
            lambda v: texts.check_stated(v, self._state.rules),
            second_page,
        )

    def _ranking(self, study: Study) -> None:
        state, uncertainty = self._state, study.uncertainty
        board = study.board or state.board_name
        model = uncertainty.weights[0] if uncertainty and uncertainty.weights else "free"
        spread = figure(uncertainty.score_spread) if uncertainty and uncertainty.score_spread else ""

        def criteria(values: Values) -> list[str]:
            return criteria_of(values["board"], state)

        def people_hint(values: Values) -> str:
            names = criteria(values)
            example = " ".join("1" * len(names))
            return f"Optional: points for {listing(names, most=6)}, as in Ana: {example}; Bo: …"

        fields = [
            _title(study),
            Field(
                "board",
                "Board",
                board,
                "The board whose ranking is tested.",
                list(dict.fromkeys([board, *board_names(state)])),
            ),
            Field(
                "top",
                "Gaps to pick",
                str(study.top or ""),
                "The size of the shortlist. Empty is the board's own.",
                replace=True,
            ),
            Field(
                "weights",
                "Draw weights",
                model,
                "Any at all, near the board's, in the board's order, or just the board's.",
                ("free", "near", "ordered", "fixed"),
            ),
            Field(
                "spread",
                "Scores off by",
                spread,
                "Optional: how many steps each score may be wrong by.",
                replace=True,
            ),
            Field(
                "people",
                "People's weights",
                texts.people_text(study, criteria({"board": board})),
                people_hint,
            ),
            Field(
                "baseline_ranking",
                "Compare with",
                texts.names_text(study.baseline_ranking),
                "Optional: another ranking, as gaps from best to worst with commas between.",
            ),
            Field(
                "metric",
                "Agreement as",
                study.metric,
                "Kendall's τ counts swapped pairs; Spearman's ρ weighs far moves.",
                ("kendall", "spearman"),
            ),
        ]
        self._ask("A ranking", fields, lambda values: texts.ranking_study(study, values, criteria(values)))

    def _trials(self, study: Study) -> None:
        rules = self._state.rules
        fields = [
            _title(study),
            Field(
                "trials",
                "Table",
                study.trials,
                "Its path. It has names, with yi and vi or with tpos, tneg, cpos and cneg.",
            ),
            Field(
                "measure",
                "Counts as",
                study.measure or rules.studies.meta.measure,
                "Log risk ratios, or log odds ratios.",
                ("rr", "or"),
            ),
            Field(
                "estimator",
                "Estimator",
                study.estimator or rules.studies.meta.estimator,
                "The baseline. The other two are tried against it.",
                ("REML", "DL", "fixed"),
            ),
            Field(
                "subgroups", "Subgroups", texts.names_text(study.subgroups), "Optional: columns to pool by."
            ),
            Field(
                "outliers",
                "Outliers",
                texts.names_text(study.outliers),
                "Optional: studies to leave out together. Else their residuals decide.",
            ),
        ]
        self._ask("A table of trials", fields, lambda values: texts.trials_study(study, values, rules))

    def _change(self, study: Study) -> None:
        rules, change = self._state.rules, study.change
        number = "" if change is None or change.dependents is None else str(change.dependents)
        direction = (change and change.direction) or rules.plans.default_direction
        fields = [
            _title(study),
            Field(
                "asset",
                "Asset",
                change.asset if change else "",
                "Its name or path. Leave it empty to give a count instead.",
            ),
            Field(
                "dependents",
                "Dependents",
                number,
                "How many assets refer to it.",
                when=lambda v: not v["asset"],
                replace=True,
            ),
            Field(
                "magnitude",
                "Magnitude",
                change.magnitude if change else rules.plans.migration_magnitude,
                lambda v: _meaning(rules.magnitudes.get(v["magnitude"])),
                list(rules.magnitudes),
            ),
            Field(
                "direction",
                "Direction",
                direction,
                lambda v: _meaning(rules.directions.get(v["direction"])),
                list(rules.directions),
            ),
            Field(
                "source",
                "Source",
                change.source if change else "",
                "The guidance or practice that it follows. A discount needs one.",
            ),
        ]
        self._ask("A change", fields, lambda values: texts.change_study(study, values))


def _title(study: Study) -> Field:
    return Field("title", "Question", study.title, "What you want to know, in your own words.")


def _meaning(entry: object) -> str:
    return str(getattr(entry, "meaning", ""))
