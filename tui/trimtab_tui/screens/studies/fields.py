"""The fields of each kind of study's form, filled from the study."""

from collections.abc import Sequence

from trimtab.api.inputs.rules import Rules
from trimtab.api.perturb import phrases
from trimtab.app_model import study_forms as texts
from trimtab.app_model.state import State
from trimtab.app_model.studies import Study, board_names, criteria_of, spelled
from trimtab.words import figure, listing
from trimtab_tui.dialogs.change_fields import direction_field, magnitude_field, source_field
from trimtab_tui.dialogs.form import Field, Values

_YES_NO = ("yes", "no")
_LONGEST_LABEL = 24
_USUAL_CONDITION = "output > 0"
_WORDS = {
    "rr": "risk ratio",
    "or": "odds ratio",
    "REML": "likelihood",
    "DL": "DerSimonian-Laird",
    "kendall": "swapped pairs",
    "spearman": "distance moved",
}
_HINTS = {
    "title": "What you want to know, in your own words.",
    "output": "Name your inputs, as in users * price - cost.",
    "holds_when": "A condition on the output.",
    "pairs": "Also move each two inputs together.",
    "sobol": "Draw all ranges at random, to see which adds most doubt.",
    "conclusion": "What you believe, as in: We can launch in March.",
    "assumptions": "With commas between: low churn, a quick audit.",
    "baseline": "The output, if it rests on a number. Else leave this empty.",
    "board": "The board whose ranking is tested.",
    "top": "The size of the shortlist. Empty is the board's own.",
    "weights": "Any at all, near the board's, in the board's order, or just the board's.",
    "spread": "Optional: how many steps each score may be wrong by.",
    "baseline_ranking": "Optional: another ranking, as gaps from best to worst with commas between.",
    "trials": "Its path. It has names, with yi and vi or with tpos, tneg, cpos and cneg.",
    "measure": "Counts become log risk ratios (rr) or log odds ratios (or).",
    "estimator": "Restricted likelihood (REML), DerSimonian-Laird (DL) or one fixed effect. All are tried.",
    "subgroups": "Optional: columns to pool by.",
    "outliers": "Optional: studies to leave out together. Else their residuals decide.",
    "asset": "Its name or path. Leave it empty to give a count instead.",
    "dependents": "How many assets refer to it.",
}


def _field(name: str, label: str, value: str, *choices: str) -> Field:
    return Field(name, label, value, _HINTS[name], choices, words=_WORDS)


def _number(name: str, label: str, value: float | str | None) -> Field:
    return Field(name, label, "" if value is None else spelled(value), _HINTS[name], replace=True)


def formula(study: Study) -> list[Field]:
    measured = "How a change of the output is measured."
    return [
        _field("title", "Question", study.title),
        _field("output", "Formula", study.output),
        _field("holds_when", "Holds when", study.holds_when if study.output else _USUAL_CONDITION),
        Field("metric", "Effects as", study.metric, measured, ("difference", "relative")),
        _field("pairs", "Try pairs", _YES_NO[not study.interactions], *_YES_NO),
        _field("sobol", "Sobol indices", _YES_NO[not study.uncertainty], *_YES_NO),
    ]


def inputs(study: Study, names: Sequence[str], rules: Rules) -> list[Field]:
    step = figure(100 * rules.studies.step)
    hint = f"75 to 140, or values like 900, 1200, or {texts.FIXED}. Empty is ±{step}%."
    fields = []
    for name in names:
        value = spelled(study.baseline[name]) if name in study.baseline else ""
        label = phrases.shortened(name, _LONGEST_LABEL)
        fields.append(Field(f"value {name}", label, value, "Its value as things stand.", replace=True))
        fields.append(Field(f"tried {name}", "  try", texts.tried_text(study, name), hint, replace=True))
    return fields


def stated(study: Study) -> list[Field]:
    condition = _field("holds_when", "Holds when", study.holds_when or _USUAL_CONDITION)
    return [
        _field("title", "Question", study.title),
        _field("conclusion", "Conclusion", study.conclusion),
        _field("assumptions", "It assumes", texts.names_text(tuple(study.axes))),
        _number("baseline", "Its number", study.baseline.get("output")),
        condition._replace(when=lambda values: bool(values["baseline"])),
    ]


def challenges(study: Study, first_page: Values) -> list[Field]:
    fields = []
    for name in texts.names_in(first_page["assumptions"]):
        challenge, known = texts.first_challenge(study, name)
        key, label = f"outcome {name}", phrases.shortened(name, _LONGEST_LABEL)
        if first_page["baseline"]:
            number = "" if known.output is None else spelled(known.output)
            outcome = Field(key, "  gives", number, "The output, under that challenge.", replace=True)
        else:
            words = (texts.HOLDS, texts.FAILS)
            hint = "The conclusion, under that challenge."
            outcome = Field(key, "  then it", words[known.holds is False], hint, words)
        fields += [
            Field(
                f"challenge {name}", f"{label}: what if", challenge, f'What if "{name}" is wrong? Say how.'
            ),
            outcome,
            Field(f"evidence {name}", "  evidence", known.evidence, "How you know."),
        ]
    return fields


def ranking(study: Study, state: State) -> list[Field]:
    board, drawn = study.board or state.board_name, study.uncertainty
    model = drawn.weights[0] if drawn and drawn.weights else "free"
    agreement = "Kendall's agreement τ counts swapped pairs; Spearman's correlation ρ weighs far moves."

    def people_hint(values: Values) -> str:
        names = criteria_of(values["board"], state)
        return (
            f"Optional: points for {listing(names, most=6)}, as in Ana: {' '.join('1' * len(names))}; Bo: …"
        )

    return [
        _field("title", "Question", study.title),
        _field("board", "Board", board, *dict.fromkeys([board, *board_names(state)])),
        _number("top", "Gaps to pick", study.top),
        _field("weights", "Draw weights", model, "free", "near", "ordered", "fixed"),
        _number("spread", "Scores off by", drawn.score_spread if drawn else None),
        Field("people", "People's weights", texts.people_text(study, criteria_of(board, state)), people_hint),
        _field("baseline_ranking", "Compare with", texts.names_text(study.baseline_ranking)),
        Field("metric", "Agreement as", study.metric, agreement, ("kendall", "spearman"), words=_WORDS),
    ]


def trials(study: Study, rules: Rules) -> list[Field]:
    usual = rules.studies.meta
    return [
        _field("title", "Question", study.title),
        _field("trials", "Table", study.trials),
        _field("measure", "Measure", study.measure or usual.measure, "rr", "or"),
        _field("estimator", "Estimator", study.estimator or usual.estimator, "REML", "DL", "fixed"),
        _field("subgroups", "Subgroups", texts.names_text(study.subgroups)),
        _field("outliers", "Outliers", texts.names_text(study.outliers)),
    ]


def change(study: Study, rules: Rules) -> list[Field]:
    known = study.change
    dependents = _number("dependents", "Dependents", known.dependents if known else None)
    return [
        _field("title", "Question", study.title),
        _field("asset", "Asset", known.asset if known else ""),
        dependents._replace(when=lambda values: not values["asset"]),
        magnitude_field(rules, known.magnitude if known else ""),
        direction_field(rules, known.direction if known else ""),
        source_field(known.source if known else ""),
    ]
