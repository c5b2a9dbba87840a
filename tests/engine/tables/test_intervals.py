"""Effects with the ends of their intervals, as trials."""

import math

import pytest
from pytest import approx

from trimtab.api.inputs.tables import read_trials, table_kind

Z95, Z90 = 1.959964, 1.644854


def figures(read, table):
    assert read(table, using=table_kind) == "trials"
    return [value for trial in read(table, using=read_trials).trials for value in (trial.yi, trial.vi)]


@pytest.mark.parametrize(
    ("table", "z"),
    [
        ("study,effect,ci_low,ci_high\nA,-0.3,-0.5,-0.1\n", Z95),
        ("study,MD,Lower 90% CI,Upper 90% CI\nA,-0.3,-0.5,-0.1\n", Z90),
        ("study,log OR,ci.lb,ci.ub\nA,-0.3,-0.5,-0.1\n", Z95),
        ("study,n,change,lb,ub\nA,40,-0.3,-0.5,-0.1\n", Z95),
        ("paper,bmi,bmi_ci_low,bmi_ci_high\nA,-0.3,-0.5,-0.1\n", Z95),
        ('Study,Weight loss (95% CI)\nA,"-0.3 (-0.5, -0.1)"\n', Z95),
        (f"study_id,dose,md_kg,se_kg\nA,3,-0.3,{0.2 / Z90}\n", Z90),
        ("study;estimate;95% CI\nA;-0,3;-0,5 to -0,1\n", Z95),
        ('study,SMD (95% CI)\nA,"−0.3 [−0.5, −0.1]"\n', Z95),
    ],
)
def test_the_variance_follows_from_the_width(read, table, z):
    assert figures(read, table) == approx([-0.3, (0.2 / z) ** 2])


@pytest.mark.parametrize(
    "table",
    [
        "study,OR,lower,upper\nA,0.5,0.25,1\n",
        "study,mean,lower,upper\nA,0.5,0.25,1\n",
        "Study,Adjusted OR,2.5%,97.5%\nA,0.5,0.25,1\n",
        "Study,Effect size,SE,Lower,Upper\nA,0.5,0.354,0.25,1\n",
        "Trial,Hazard ratio (95% CI)\nA,0.5 (0.25-1.00)\n",
        "study,effect,ci_low,ci_high\nA,0.5,0.25,1\n",
    ],
)
def test_a_ratio_is_put_on_the_log_scale(read, table):
    assert figures(read, table) == approx([-math.log(2), (math.log(2) / Z95) ** 2])


def test_a_standard_error_outranks_an_interval(read):
    assert figures(read, "study,effect,se,ci_low,ci_high\nA,0.3,0.5,0.1,0.5\n") == [0.3, 0.25]


def test_impossible_intervals_are_refused(refusal):
    assert "0.9 is not inside" in refusal("study,effect,low,high\nA,0.9,0.1,0.5\n", using=read_trials)
    assert "must be above 0" in refusal("study,RR,low,high\nA,0.2,-0.1,0.5\n", using=read_trials)
    assert "A has no high" in refusal("study,RR,low,high\nA,0.2,0.1,\n", using=read_trials)


def test_a_board_with_three_point_estimates_is_no_table_of_trials(read):
    assert read("Feature,Impact,Estimate,Low,High\nA,5,3,2,8\n", using=table_kind) == "board"


@pytest.mark.parametrize(
    "headings", ["Library,Author,CI,Docs", "Library,Author,CI support,Docs", "Study,Author,SE,Fit"]
)
def test_a_board_with_such_letters_in_a_heading_stays_a_board(read, headings):
    assert read(f"{headings}\nA,Ana,3,4\nB,Bo,5,1\n", using=table_kind) == "board"


def test_a_ratio_with_a_standard_error_alone_is_refused(read, refusal):
    text = "Study,OR,SE\nA,0.5,0.3\nB,0.7,0.2\n"
    assert read(text, using=table_kind) == "trials"
    assert "not the headings of trials" in refusal(text, using=read_trials)


def test_an_interval_that_is_only_partly_in_percent_is_refused(refusal):
    assert "only a part is in percent" in refusal("study,OR,low,high\nA,0.8,0.6%,1.1\n", using=read_trials)


def test_trials_that_are_read_as_a_board_point_to_assess(read):
    assert any("trimtab assess" in note for note in read("study,OR,lower,upper\nA,2,1,4\nB,3,2,5\n").notes)
