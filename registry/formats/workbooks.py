"""Excel workbooks: every visible sheet that holds a table."""

import re
import warnings
import zipfile
from datetime import date
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import column_index_from_string

from ..errors import InvalidInput
from .columns import TableOptions
from .disk import MEGABYTE, check_size
from .tables import MAX_COLUMNS, Row, Table, check_density, find_table

MAX_UNPACKED_MEGABYTES = 200
MAX_ROWS = 1 << 20
"""As many as Excel has."""


def workbook_tables(file: Path, options: TableOptions, notes: list[str]) -> list[Table]:
    """Beside a real table, a sheet with a lone `Name` or `Title` cell is a cover sheet."""
    found = {title: find_table(rows, options) for title, rows in _sheets(file).items() if rows}
    enough = min(2, max((table.layout.score for table in found.values() if table), default=0))
    tables = {title: table for title, table in found.items() if table and table.layout.score >= enough}
    notes += [
        f"{file}: skipped the sheet {title!r}, which has no known headers" for title in found if title not in tables
    ]
    return list(tables.values())


def _sheets(file: Path) -> dict[str, list[Row]]:
    try:
        check_size(file)
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * MEGABYTE:
                raise InvalidInput(f"{file}: unpacks to more than {MAX_UNPACKED_MEGABYTES} MB; split it")
        with file.open("rb") as opened, warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(opened, read_only=True, data_only=True, keep_links=False)
            return {sheet.title: _rows(sheet, file) for sheet in workbook.worksheets if sheet.sheet_state == "visible"}
    except InvalidInput:
        raise
    except Exception as error:  # A damaged workbook fails in the ZIP, the XML or the cell reader, each in its own way.
        raise InvalidInput(f"{file}: not a readable Excel workbook: {error}") from None


def _rows(sheet: Any, file: Path) -> list[Row]:
    sheet.reset_dimensions()  # Many exporters state them wrongly.
    rows = {}
    width = row_count = cells_given = 0
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        if number > MAX_ROWS:
            raise InvalidInput(f"{file}: the sheet {sheet.title!r} has more than {MAX_ROWS:,} rows")
        if not cells:
            continue
        cells = cells[:MAX_COLUMNS]
        if any(texts := [_shown(cell) for cell in cells]):
            rows[number], width = texts, max(width, len(texts))
        row_count += 1
        cells_given += sum(cell is not EMPTY_CELL for cell in cells)
        check_density(f"{file}[{sheet.title}]", row_count, max(width, len(cells)), cells_given)
    rows = {number: texts + [""] * (width - len(texts)) for number, texts in rows.items()}
    _fill_merged(rows, sheet, width)
    return [(f"{file}[{sheet.title}]:{number}", texts) for number, texts in rows.items()]


def _fill_merged(rows: dict[int, list[str]], sheet: Any, width: int) -> None:
    """A cell merged down a column holds for each of its rows. openpyxl's streaming reader does not report them."""
    with sheet._get_source() as source:
        merges = re.findall(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]+(\d{1,7})"', source.read())
    filled: dict[int, int] = {}
    for letters, first, last in sorted(merges, key=lambda merge: int(merge[1])):
        column, top = column_index_from_string(letters.decode()) - 1, int(first)
        if column < width and top in rows and top > filled.get(column, 0):
            filled[column] = min(int(last), next(reversed(rows)))
            for number in filter(rows.__contains__, range(top, filled[column] + 1)):
                rows[number][column] = rows[top][column]


def _shown(cell: Any) -> str:
    """The cell as text, with the zeros that its format shows: the id 007, the version 1.10."""
    value = cell.value
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if type(value) in (int, float):
        if zeros := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format):
            return f"{value:0{len(zeros[0])}.{len(zeros[2] or '')}f}"
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()
