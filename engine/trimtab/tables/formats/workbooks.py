"""The worksheets of an Excel or OpenDocument workbook."""

import datetime
import io

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from trimtab.errors import InputError
from trimtab.rules.schema.tables import TableLimits
from trimtab.tables.formats.archives import check_archive
from trimtab.tables.grid import RAISE_LIMIT, Grid, check_size, collect, stored_number


def read_workbook(data: bytes, file: str, limits: TableLimits) -> list[Grid]:
    """The visible worksheets first. A formula gives the value that was last saved with it."""
    try:
        if data.startswith(b"PK"):
            check_archive(data, file, limits)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            if len(sheets) > limits.tables:
                cause = f"it has more than {limits.tables:,} worksheets"
                raise InputError(cause, file=file, remedy=RAISE_LIMIT.format("tables"))
            sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
            return [_grid(book, sheet.name, file, limits) for sheet in sheets]
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError(
            "it is locked with a password", file=file, remedy="Save a copy without one."
        ) from None
    except BaseException as failure:  # A panic of the Rust reader is not an Exception.
        remedy = "Open it in a spreadsheet program and save it again as .xlsx or CSV."
        cause = f"it is not a workbook, or a damaged one ({str(failure)[:80]})"
        raise InputError(cause, file=file, remedy=remedy) from None


def _grid(book: CalamineWorkbook, name: str, file: str, limits: TableLimits) -> Grid:
    sheet = book.get_sheet_by_name(name)
    blank = Grid(file=file, rows=[], lines=[], name=name, kind="sheet", unit="row")
    check_size(blank, sheet.height, sheet.width, limits)
    top, left = sheet.start or (0, 0)
    rows = enumerate(sheet.to_python(), top + 1)
    return collect(blank, ((line, [""] * left + list(map(_text, row))) for line, row in rows), limits)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}" if value.is_integer() else stored_number(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    return str(value)
