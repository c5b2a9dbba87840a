from tests.engine.reports.readers import Page
from tests.tui.driver import after, make_app
from trimtab.api.report import report

TABLE = "name,value,ease\nA,1,4\nB,3,3\nC,1,2\n"


def table_in(folder):
    (folder / "gaps.csv").write_text(TABLE)
    return folder / "gaps.csv"


def test_the_dialog(snap, demo):
    assert snap(make_app(demo), "R")


def test_the_key_writes_the_commands_report(tmp_path):
    table = table_in(tmp_path)
    assert "The report is in report.html" in after(make_app(table), "R", "enter")
    assert (tmp_path / "report.html").read_text("utf-8") == report(table, format="html").text


def test_an_edit_is_in_the_report_and_an_earlier_report_is_replaced(tmp_path):
    table = table_in(tmp_path)
    assert Page(report(table, output=tmp_path / "report.html").text).rows[1][:3] == ["1", "B", "3.00"]
    after(make_app(table), "down", "5", "R", "enter")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert page.rows[1][:3] == ["1", "A", "4.50"]
    assert "trimtab report .trimtab/boards/gaps.csv.toml" in page.text


def test_another_file_is_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert "is there already" in after(make_app(table_in(tmp_path)), "R", "enter")
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_follower_writes_nothing(tmp_path):
    after(make_app(table_in(tmp_path), read_only=True), "R", "enter")
    assert [path.name for path in tmp_path.iterdir()] == ["gaps.csv"]
