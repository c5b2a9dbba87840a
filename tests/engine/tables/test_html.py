"""Tables in HTML, in a page or in Markdown."""

import pytest

from tests.engine.tables.builders import ROWS, assert_worked_example, ranked

TABLE = "<table>\n" + "".join(f"<tr><td>{'<td>'.join(row)}\n" for row in ROWS) + "</table>\n"
DOCUMENTS = {
    "page.html": f"<!doctype html><meta charset=latin1><script>'<table><tr><td>x'</script>{TABLE}",
    "one-line.htm": TABLE.replace("\n", "").upper().replace("GAP_", "gap_"),
    "in-a-layout.html": f"<table><tr><td>Menu</td><td>{TABLE}</td></tr></table>",
    "export.xls": f"<html><body>{TABLE}</body></html>",
    "plan.md": f"# Plan\n\n- a `<table>` and a `<script>`\n\n| Key | Means |\n|-|-|\n| 5 | best |\n\n{TABLE}",
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_it_reads_like_any_other_table(read, name):
    assert_worked_example(read(DOCUMENTS[name], name).board)


def test_spans_and_markup(read, rules):
    board = read(
        """<table><thead><tr><th>Group<th>Group weight<th>Criterion<th>Weight<th>Go<th>R&amp;D</thead>
        <tfoot><tr><td colspan=4>Total<td>4.05<td>4.35</tfoot><tbody>
        <tr><td rowspan=2>Tech<td rowspan=2>60%<td><b>Speed</b><td>75%<td><del>1</del> 4<td>5<sup>2</sup>
        <tr><td>Safety<td>25%<td colspan="2">3<span style="display: none">0</span>
        <tr><td>Team<td>40%<td>Hiring<td>100%<td>4.5<td>4</tbody></table>""",
        "a.html",
    ).board
    assert ranked(board, rules) == [("R&D", 4.3), ("Go", 4.05)]


def test_headings_over_two_rows(read, rules):
    board = read(
        """<table><tr><th rowspan=2>Criterion<th rowspan=2>Weight<th colspan=2>Buy<th colspan=2>Build
        <tr><th>Score<th>Weighted<th>Score<th>Weighted
        <tr><td>Speed<td>0.6<td>5<td>3<td>2<td>1.2
        <tr><td>Fit<td>0.4<td>2<td>0.8<td>5<td>2</table>""",
        "a.html",
    ).board
    assert ranked(board, rules) == [("Buy", 3.8), ("Build", 3.2)]


def test_a_fault_is_refused_by_its_line(refusal):
    assert "line 6, column a" in refusal(
        "# Plan\n\n<table>\n<tr><th>gap<th>a<th>b\n<tr><td>x<td>1<td>2\n<tr><td>y<td>4o<td>2\n</table>",
        "a.md",
    )


def test_limits(refusal):
    assert "more than 20,000 columns" in refusal("<table><tr><td colspan=999999999>a</table>", "a.html")
    spanning = "<table><tr><td colspan=15000 rowspan=0>" + "<tr>" * 1000
    assert "more than 10,000,000 cells" in refusal(spanning, "a.html")
    assert "nested too deeply" in refusal("<div>" * 5000 + TABLE, "a.html")
    assert "holds no table" in refusal("<p>Nothing</p>", "a.html")


def test_a_table_that_a_script_fills_is_refused_as_that(refusal):
    page = "<table><tr><th>Gap<th>a<th>b</tr><tbody id=rows></tbody></table><script>fill()</script>"
    assert "scripts, which may draw one, are not run" in refusal(page, "page.html")
