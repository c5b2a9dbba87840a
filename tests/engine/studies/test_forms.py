import pytest

from trimtab.app_model import study_forms as forms
from trimtab.errors import InputError
from trimtab.studies.study import Axis, Study

FIRST = {
    "title": "",
    "metric": "difference",
    "output": "x",
    "holds_when": "output > 0",
    "pairs": "yes",
    "sobol": "no",
}


def axis(tried, before=None):
    return forms.formula_study(before or Study(), FIRST | {"value x": "1", "tried x": tried}, ["x"]).axes["x"]


@pytest.mark.parametrize(
    ("tried", "expected"),
    [
        ("", (None, None, ())),
        ("140 to -75", (-75, 140, ())),
        ("0,5..40%", (0.4, 0.5, ())),
        ("1 to 2, 9 or 10", (1, 2, (9, 10))),
    ],
)
def test_values_to_try_are_read_as_people_type_them(tried, expected):
    found = axis(tried)
    assert (found.low, found.high, found.challenged) == expected


@pytest.mark.parametrize("tried", ["lots", "1 to 2 to 3", "fixed"])
def test_a_bad_value_points_at_its_field(tried):
    with pytest.raises(InputError) as refusal:
        axis(tried)
    assert refusal.value.place == "tried x"


def test_what_the_form_does_not_show_is_kept():
    before = Study(baseline={"x": 1}, axes={"x": Axis("model", "why", low=0, distribution="triangular")})
    assert axis(forms.tried_text(before, "x"), before) == before.axes["x"]
    assert axis("0 to 3", before) == Axis("model", "why", 0, 3, distribution="triangular")


def test_inputs_come_in_the_formulas_order(rules):
    texts = {"output": "users * price * pi - cost", "holds_when": "output > budget"}
    assert forms.inputs_of(texts, rules, {}) == ["users", "price", "cost", "budget"]


def test_names_with_commas_survive_the_form():
    names = ("Smith, 1990", "Lee")
    assert forms.names_in(forms.names_text(names)) == names
