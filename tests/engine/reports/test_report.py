import csv
import datetime
import hashlib
import re
import shutil

import pytest
from msgspec.structs import replace

import trimtab
from tests.engine.reports.readers import Page, seen
from trimtab.api.inputs.demo import copy_demo
from trimtab.api.report import report
from trimtab.app_model.minutes import finish_review
from trimtab.app_model.open_path import open_path
from trimtab.app_model.review_steps import Meeting
from trimtab.checks.records import Acceptance, ChangeRecord, RecordEntry
from trimtab.errors import InputError, StorageError
from trimtab.pairwise.stored_judgment import JudgmentOutcome, StoredJudgment
from trimtab.reports import markdown_text
from trimtab.review.records import Remark
from trimtab.storage.boards import BOARDS
from trimtab.storage.journal import JOURNALS, PENDING
from trimtab.storage.judgments import JUDGMENTS
from trimtab.storage.records import RECORDS
from trimtab.storage.reviews import REMARKS
from trimtab.storage.store import Store

both_forms = pytest.mark.parametrize("form", ["markdown", "html"])

DAY = datetime.date(2026, 3, 2)
SCORES = [(3, 4, 5, 3), (5, 5, 1, 1), (2, 3, 5, 3), (2, 3, 4, 1), (3, 1, 1, 2)]
WEIGHTS = trimtab.TableOptions(weights={"importance": 0.4, "feasibility": 0.2, "novelty": 0.2, "impact": 0.2})
AWKWARD = [
    "<script>alert(1)</script>",
    "a|b \\| `c` ``` **d** _e_ ~~f~~ $g$",
    "[x](https://example.com) ![y](z.png) &amp; @ana",
    '"><img src=x onerror=y> {{ 7 * 7 }} </svg>',
    "# two\nlines \x1b[31mred\u202e",
]
AS_SHOWN = [*AWKWARD[:4], "# two lines ␛[31mred\ufffd"]


def write_table(path, names=("A", "B", "C", "D", "E"), scores=SCORES):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [(name, *row) for name, row in zip(names, scores, strict=True)]
        csv.writer(file).writerows([("name", *WEIGHTS.weights), *rows])
    return path


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "gaps.csv")


@pytest.fixture
def folder(tmp_path):
    """The demo without its studies, which are slow, and its plan."""
    root = copy_demo(tmp_path / "team")
    for part in ("studies", "plans"):
        shutil.rmtree(root / ".trimtab" / part)
    with (root / ".trimtab/rules.toml").open("a") as rules:
        rules.write("\n[reports]\nstudy_scores = 0\n")
    return root


@both_forms
def test_the_worked_example_leads_with_its_answer_and_has_its_figures(table, form):
    page = seen(report(table, format=form, options=WEIGHTS))
    assert page.text.index("The top 3 is safe") < page.text.index("Flip points")
    assert ["1", "A", "3.60", "1–2", "safe"] in page.rows
    assert ["5", "E", "2.00", "5", "out"] in page.rows
    # A leads for importance up to 5/11, and for novelty from 3/19.
    assert ["importance", "0.40", "0–0.455", "+14%: B takes over"] in page.rows
    assert ["novelty", "0.20", "0.158–1", "−21%: B takes over"] in page.rows
    assert ["importance +20%", "0.80", "0.90", "2", "B", "A 1 → 2 and B 2 → 1"] in page.rows
    assert "Fragility 0.59" in page.text  # 22/37
    assert "perturbation.step = 0.2" in page.text
    assert ["gaps.csv", hashlib.sha256(table.read_bytes()).hexdigest()[:16]] in page.rows


def test_the_charts_put_their_marks_at_the_figures(table):
    page = seen(report(table, format="html", options=WEIGHTS))
    assert [stop["x1"] for stop in page.styled("stop")][:4] == ["45.45%", "15.79%", "11.11%", "33.33%"]
    assert [bar["width"] for bar in page.styled("bar")][:2] == ["100%", "94.44%"]
    assert (len(page.styled("slope up")), len(page.styled("slope down"))) == (1, 1)
    assert "▕━━━━━━━━●┃···········▏" in report(table, options=WEIGHTS).text


@both_forms
def test_a_tie_for_first_has_no_flip_points(tmp_path, form):
    tied = write_table(tmp_path / "tied.csv", "ABC", [(3, 3, 3, 3)] * 3)
    page = seen(report(tied, format=form))
    assert "A, B and C tie for first" in page.text
    assert "No gap moves in any of the 8 scenarios" in page.text
    assert page.rows[1][:3] == ["=1", "A", "3.00"]


def test_the_demo_has_every_part_and_asks_for_nothing(tmp_path):
    written = report(copy_demo(tmp_path / "demo"), format="html")
    page = seen(written)
    assert written.sections[:6] == (
        "Ranking",
        "The best set",
        "Pairwise judgments",
        "Studies",
        "Stack",
        "Health",
    )
    assert {"Tornado: what moves the result most", "Where it fails", "Rank shares"} <= set(page.headings)
    assert len(page.styled("diamond")) == 1
    assert len(page.styled("node")) == 8 + 5  # the dependents of repo-map, and of verify in its plan
    assert ["repo-map", "skill", "T4", "8"] in page.rows
    assert "incident refers to logs-search, which does not exist" in page.text
    assert not page.tags & {"script", "link", "img", "iframe", "object", "use", "image", "form"}
    links = [attrs[key] for _, attrs in page.elements for key in ("href", "src") if key in attrs]
    assert set(links) == {f"#{attrs['id']}" for tag, attrs in page.elements if tag == "section"}
    assert set(re.findall(r"url\((.)|@import", written.text)) == {"#"}
    assert ".trimtab/studies/review-pilots.csv" in [source.name for source in written.inputs]


@both_forms
def test_plans_records_and_judgments_are_reported(folder, rules, form):
    split = trimtab.Proposal(kind="split", asset="repo-map", successors=("code-map", "data-map"))
    trimtab.plan([split], stack=folder, save="split")
    assert "Waiting for an approval: split" in seen(report(folder, format=form)).text
    trimtab.approve("split", by="Dara", stack=folder)
    store, entry = Store(folder, rules), RecordEntry(asset="a.md", magnitude="structural", approved_by="Eli")
    accepted = {"over-budget": Acceptance(by="Bo", why="one release")}
    record = ChangeRecord(
        summary="Tidy", by="Bo", at="2026-03-01T10:00Z", changes=(entry,), accepted=accepted
    )
    store.save(RECORDS, "tidy", record, base=None)
    stored_judgment = StoredJudgment(
        "main", "cite-logs", "rehearse", "Ana", outcome=JudgmentOutcome("rehearse", 3, "moderate", "Safer.")
    )
    store.save(JUDGMENTS, "one", stored_judgment, base=None)
    page = seen(report(folder, format=form))
    assert ["split", "Split repo-map → code-map, data-map", "halt", "0 of 6", "Dara"] in page.rows
    assert "8 × 0.9 structural × 1.0 neutral = 7.2" in page.text
    assert re.search(r"explain-query\W+session 2", page.text)
    assert ["2026-03-01", "Tidy", "a.md", "structural", "Bo", "Eli"] in page.rows
    assert "Bo accepted over-budget in Tidy: one release" in page.text
    assert ["Rehearse rollbacks", "Cite logs in postmortems", "moderate", "Ana", "Safer."] in page.rows


@both_forms
def test_a_review_brings_its_minutes_and_its_board_as_it_was(folder, form):
    open_folder = open_path(folder, clock=lambda: DAY)
    meeting = Meeting(open_folder.state)
    open_folder.edit("begin", *meeting.with_names("Ana, <b>Bo"))
    decision = Remark(kind="decision", text="Start | now", by="Ana", date=DAY, review=meeting.name)
    open_folder.edit("decide", REMARKS.put("start", decision))
    open_folder.edit("end", *finish_review(open_folder.state, meeting.name))
    open_folder.edit(
        "later",
        *open_folder.state.put_board(replace(open_folder.state.board, gaps=open_folder.state.board.gaps[1:])),
    )
    open_folder.sync()
    page = seen(report(folder, format=form, review=meeting.name))
    assert "Present: Ana and <b>Bo." in page.text
    assert page.text.count("Start | now") == 1
    assert page.rows[1][:2] == ["1", "Split the repo map"]
    today = seen(report(folder, format=form))
    assert today.rows[1][:2] == ["1", "Evals for routing"]
    assert "The latest decision: Start | now." in today.text
    with pytest.raises(InputError, match=f"Did you mean {meeting.name}"):
        report(folder, review=f"{meeting.name}x")


@both_forms
def test_awkward_names_stay_text(tmp_path, table, form):
    plain = seen(report(table, format=form, options=WEIGHTS))
    written = report(write_table(tmp_path / "<i>`.csv", AWKWARD), format=form, options=WEIGHTS)
    page = seen(written)
    assert [row[1] for row in page.rows[1:6]] == AS_SHOWN
    assert page.tags == plain.tags
    assert len(page.rows) == len(plain.rows)
    assert page.headings == ["<i>`.csv", *plain.headings[1:]]
    assert not re.search("[\x1b\u202e]", written.text)


@both_forms
def test_awkward_text_stays_text_in_every_part_of_a_folder(folder, rules, form):
    plain = seen(report(folder, format=form))
    text, store = " ".join(AWKWARD), Store(folder, rules)

    def renamed(board):
        return replace(board, title=text, gaps=tuple(replace(g, title=f"{g.id} {text}") for g in board.gaps))

    store.update(BOARDS, "main", renamed)
    store.save(REMARKS, "n", Remark(kind="decision", text=text, by=text, date=DAY), base=None)
    agent = next(folder.rglob("implement*.md"))
    agent.write_text(agent.read_text().replace("name: implement", "name: '<u>*a*|`b`'"))
    page = seen(report(folder, format=form))
    assert page.tags == plain.tags
    assert page.headings[0] == " ".join(AS_SHOWN)
    assert "<u>*a*|`b`" in page.text


@pytest.mark.parametrize(
    "text",
    ["- a", "+ a", "1. a", "2) a", "# a #", "> a", "===", "---", "```", "<!-- a", "[a]: b", "a\\", "&#60;"],
)
def test_a_line_of_markdown_starts_no_block(text):
    page = Page(f"before\n{markdown_text.line(text)}", "markdown")
    assert (page.tags, page.text) == ({"p"}, f"before\n{text}\n")


def test_nothing_closes_a_fence_and_nobody_is_notified():
    assert Page(markdown_text.fenced("```\n# a"), "markdown").tags == {"pre", "code"}
    assert not re.search(r"@ana|https://|www\.", markdown_text.inline("@ana https://a.example www.example"))


@both_forms
def test_the_same_inputs_give_the_same_bytes_wherever_they_lie(folder, tmp_path, monkeypatch, form):
    (folder / ".trimtab/comparisons/torn.toml").write_text("format = ")
    other = shutil.copytree(folder, tmp_path / "elsewhere/copy")
    first = report(folder, output=folder / "report.md", format=form)
    assert report(folder, output=folder / "report.md", format=form).text == first.text
    monkeypatch.chdir(other)
    report(output="another-name.html", format=form)
    assert (other / "another-name.html").read_bytes() == (folder / "report.md").read_bytes()
    assert str(tmp_path) not in first.text
    with next(other.rglob("SKILL.md")).open("a") as skill:
        skill.write("\nOne more line.\n")
    assert report(format=form).inputs[0] != first.inputs[0]


def test_damaged_files_give_notes(folder):
    kinds = ["boards/main", "studies/a", "plans/b", "records/c", "judgments/d", "alignments/e", "notes/f"]
    for kind in kinds:
        (folder / f".trimtab/{kind}.toml").parent.mkdir(exist_ok=True)
        (folder / f".trimtab/{kind}.toml").write_bytes(b"\xff = [")
    (folder / ".trimtab/studies/lost.toml").write_text('format = 1\ntrials = "gone.csv"\n')
    written = report(folder)
    assert written.sections[:2] == ("Stack", "Health")
    for name in (*(kind for kind in kinds if kind != "judgments/d"), "gone.csv"):
        assert any(name in note for note in written.notes), name
    assert "7 parts could not be read" in written.text


def test_no_input_is_overwritten(folder, tmp_path):
    table = tmp_path / "gaps.md"
    table.write_text("| name | a | b |\n|-|-|-|\n| A | 1 | 2 |\n| B | 3 | 1 |\n\nWritten by Trimtab\n")
    (tmp_path / "link.html").symlink_to(table)
    skill = next(folder.rglob("SKILL.md"))
    for path, output in [(table, table), (table, tmp_path / "link.html"), (folder, skill)]:
        before = output.read_bytes()
        with pytest.raises(InputError, match="one of the report's inputs"):
            report(path, output=output)
        assert output.read_bytes() == before


def test_bad_input_is_refused_with_a_way_out(table, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "folder.md").mkdir()
    for path, output, message in [
        (table, "report.pdf", "End the name in .md or .html"),
        (table, "folder.md", "not a plain file"),
        (table, "gaps.csv/report.md", "cannot be written"),
        (tmp_path / "missing", "report.md", "no such file or folder"),
        (tmp_path / "empty", "report.md", "nothing to report on"),
        (write_table(tmp_path / "one.csv", "A", SCORES[:1]), "report.md", "one.csv"),
    ]:
        with pytest.raises((InputError, StorageError), match=message):
            report(path, output=tmp_path / output)
    assert not (tmp_path / "report.md").exists()


def test_a_table_of_trials_gets_its_forest_plot(tmp_path):
    trials = tmp_path / "trials.csv"
    trials.write_text("name,yi,vi\nP,1,0.01\nQ,1,0.01\nR,1,0.01\nS,1,0.01\n")
    # Four equal trials pool to 1, with a standard error of 0.1 ÷ √4.
    assert ["Pooled", "1 [0.902, 1.098]"] in seen(report(trials)).rows


@both_forms
def test_a_large_board_gives_a_short_report(tmp_path, form):
    scores = [[1 + gap * prime % 97 for prime in (3, 11, 29, 53)] for gap in range(10_000)]
    large = write_table(tmp_path / "large.csv", [f"gap {gap}" for gap in range(10_000)], scores)
    written = report(large, format=form)
    assert "And 9,900 more gaps" in seen(written).text
    assert len(written.text) < {"markdown": 65_000, "html": 250_000}[form]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("rows = 2", "The next 3 gaps"),
        ("long_rows = 3", "And 2 more gaps"),
        ("study_scores = 19", "gets no study of its own"),
    ],
)
def test_each_limit_is_a_rule_and_a_changed_rule_is_stated(table, rules_with, rule, words):
    assert words not in report(table).text
    page = seen(report(table, rules=rules_with(f"reports.{rule}")))
    assert words in page.text
    assert [*f"reports.{rule}".split(" = "), "team.toml"] in page.rows


def test_only_so_many_plans_are_shown_in_full(folder, rules_with):
    for name in ("verify", "run-tests"):
        trimtab.plan([trimtab.Proposal(kind="remove", asset=name)], stack=folder, save=name)
    for detailed in (1, 2):
        page = seen(
            report(folder, rules=rules_with(f"reports = {{detailed = {detailed}, study_scores = 0}}"))
        )
        assert sum(heading.startswith("Remove ") for heading in page.headings) == detailed


def test_a_report_leaves_a_half_applied_session_alone(folder):
    trimtab.plan([trimtab.Proposal(kind="remove", asset="verify")], stack=folder, save="rename")
    pending = folder / JOURNALS / PENDING
    pending.parent.mkdir(parents=True)
    pending.write_text("")
    assert any("trimtab status rename takes it back" in note for note in report(folder).notes)
    assert pending.exists()
