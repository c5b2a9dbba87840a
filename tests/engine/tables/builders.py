"""Tables for the tests, and the worked example that most of them must read as."""

import io
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from trimtab.ranking.live_ranks import live_ranks
from trimtab.tables.grid import column_letter

SAMPLES = Path(__file__).parent / "samples"
PLAIN = (SAMPLES / "plain.csv").read_text()
ROWS = [line.split(",") for line in PLAIN.splitlines()]
WEIGHTS = {"importance": 0.4, "feasibility": 0.2, "novelty": 0.2, "impact": 0.2}
SCORES = {
    "gap_001": [3, 4, 5, 3],
    "gap_002": [5, 5, 1, 1],
    "gap_003": [2, 3, 5, 3],
    "gap_004": [2, 3, 4, 1],
    "gap_005": [3, 1, 1, 2],
}
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def assert_worked_example(board):
    assert {criterion.name.lower(): criterion.weight for criterion in board.criteria} == WEIGHTS
    scores = {gap.id: {name.lower(): score for name, score in gap.scores.items()} for gap in board.gaps}
    assert scores == {gap: dict(zip(WEIGHTS, row, strict=True)) for gap, row in SCORES.items()}
    assert not any(criterion.cost for criterion in board.criteria)
    assert (board.method, board.per) == (None, None)


def ranked(board, rules):
    """Each ranked gap's total, best first."""
    found = live_ranks(board, rules)
    return [(board.gaps[at].id, round(found.totals[at], 6)) for at in found.order]


def joined(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def turned(rows):
    return [list(column) for column in zip(*rows, strict=True)]


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def sheet_xml(rows):
    def cell(at, value):
        if isinstance(value, str):
            return f'<c r="{at}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
        return f'<c r="{at}"><v>{value}</v></c>'

    return "".join(
        f'<row r="{y}">{"".join(cell(f"{column_letter(x)}{y}", value) for x, value in enumerate(row))}</row>'
        for y, row in enumerate(rows, 1)
    )


def workbook(sheets, hidden=(), shared=None):
    """An .xlsx file, from each sheet's rows or the XML of its rows."""
    listed = "".join(
        f'<sheet name="{name}" r:id="r{at}" state="{"hidden" if name in hidden else "visible"}"/>'
        for at, name in enumerate(sheets, 1)
    )
    links = "".join(
        f'<Relationship Id="r{at}" Type="{_LINKS}/worksheet" Target="worksheets/sheet{at}.xml"/>'
        for at in range(1, len(sheets) + 1)
    )
    main = f'<Relationship Id="r" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    members = {
        "_rels/.rels": f"<Relationships>{main}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{_LINKS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for at, rows in enumerate(sheets.values(), 1):
        cells = rows if isinstance(rows, str) else sheet_xml(rows)
        members[f"xl/worksheets/sheet{at}.xml"] = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
    if shared:
        members["xl/sharedStrings.xml"] = f"<sst>{''.join(f'<si><t>{t}</t></si>' for t in shared)}</sst>"
    return zipped(members)


def open_document(rows_xml):
    """An .ods file with one sheet."""
    table = f'<table:table table:name="Sheet">{rows_xml}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{table}</office:document-content>",
        }
    )
