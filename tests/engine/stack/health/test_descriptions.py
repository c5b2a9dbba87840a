import pytest

from tests.engine.stack.health.builders import health_of, skill
from trimtab.stack.health.descriptions import problems_of


@pytest.mark.parametrize(
    "text",
    [
        "Use when a test fails.",
        "Formats SQL. USE WHEN a query is hard to read",
        "This skill should be used when the user asks for a chart.",
        "Use this skill for CLAUDE.md files whenever they grow.",
        "You must use this before any creative work.",
        "When a deploy fails, finds out why.",
        "Reads PDFs. Triggers on .pdf files.",
        "Formats code whenever a file is saved.",
        "Helps when debugging flaky tests.",
    ],
)
def test_these_say_when_to_use_the_skill(rules, text):
    assert problems_of(text, rules) == ()


@pytest.mark.parametrize(
    "text",
    [
        "Covers charts, tables and maps.",
        "Measures how much conclusions change when an assumption is negated.",
        "Use the Delphi method. It ends when experts agree.",
        "Lists each misuse when-clause.",
        "Manages database triggers.",
    ],
)
def test_these_only_say_what_it_covers(rules, text):
    assert problems_of(text, rules) == ("no-trigger",)


def test_two_lines_of_eighty_fit_however_they_are_wrapped(rules):
    fitting = "Use when ".ljust(160, "x")
    assert problems_of(fitting.replace(" ", "\n   "), rules) == ()
    assert problems_of(fitting + "x", rules) == ("too-long",)
    assert problems_of(" \n", rules) == ("missing",)


def test_length_and_triggers_are_rules(rules_with):
    team = rules_with('[health.descriptions]\nlines = 1\nline_length = 12\ntriggers = ["时使用", "(wenn"]')
    assert problems_of("画图表。", rules_with("health.language.judge_all = true")) == ("no-trigger",)
    assert problems_of("测试失败时使用。", team) == ()
    assert problems_of("Use when it fails.", team) == ("too-long", "no-trigger")


def test_problems_come_worst_first_with_the_line_to_fix(rules):
    files = skill("vague", "Charts.") | skill("bare", "") | {".claude/agents/a.md": "---\nname: a\n---\n"}
    long = "Use when " + "very " * 40
    files[".claude/skills/long/SKILL.md"] = (
        f"\ufeff---\r\nname: long\r\nlicense: MIT\r\ndescription: >\r\n  {long}\r\n---\r\n"
    )
    found = [
        (description.asset.split("/")[2], description.problem, description.line)
        for description in health_of(files, rules).descriptions
    ]
    assert found == [("bare", "missing", 1), ("long", "too-long", 4), ("vague", "no-trigger", 3)]


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("测试失败时使用。", ""),
        ("Review a diff.「レビューして」", ""),
        ("Проверяет код перед слиянием.", ""),
        ("Genera informes de ventas para el equipo.", ""),
        ("Verwenden, wenn ein Test scheitert.", ""),
        ("Gunakan saat membuat laporan.", ""),
        ("Tạo báo cáo hằng tuần.", ""),
        ("Tumia wakati jaribio linaposhindwa kufanya kazi.", "Read the log and find the cause."),
        ("Tarkistaa koodin ennen kuin haara on valmis.", ""),
        ("Suriin ang code at ayusin ang mga mali.", ""),
        ("Buat grafik.", "Baca tabel lalu gambar grafik batang setiap minggu."),
        ("Erstellt Diagramme.", "Lies die Tabelle und zeichne ein Diagramm."),
    ],
)
def test_another_language_is_not_judged_by_english_phrases(rules, text, body):
    health = health_of(skill("a", text, body), rules)
    assert (health.descriptions, health.not_judged) == ((), (".claude/skills/a/SKILL.md",))
    assert "not in English" in health.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Charts.",
        "Covers React, Vue, Angular, Svelte, Solid.",
        "Ranks by τ and the p-value.",
        "Maps of LA and the DOS era.",
    ],
)
def test_short_or_technical_english_is_still_judged(rules, text):
    assert problems_of(text, rules) == ("no-trigger",)


def test_when_to_use_is_a_trigger(rules):
    files = {".claude/skills/a/SKILL.md": "---\ndescription: Charts.\nwhen_to_use: For slides\n---\n"}
    assert health_of(files, rules).descriptions == ()
