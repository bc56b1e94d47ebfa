"""Lists, dates and statuses as people type them into cells."""

import ast
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from ..errors import InvalidInput
from .columns import STATUSES
from .documents import keyword, names_in, string

SEPARATORS = ("###", "|", ";", "\n")
MIN_SEPARATED_CELLS = 5
"""With this many cells split by another separator, and fewer by commas, a comma is part of a name."""
NOTHING = frozenset(("", "-", "–", "—", "n/a", "none", "null", "nan"))
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)")
_COMMA = re.compile(r"[,，、](?!\s*(?:Inc|LLC|Ltd)\b)(?![^()]{0,200}\))")
_PLAIN_LITERAL = re.compile(r"""(?:'(?!'')(?:\\.|[^'\\])*'|"(?!"")(?:\\.|[^"\\])*"|False|[^'"#fF])*""")
"""Without an f-string, which takes Python quadratic time to parse."""
_NUMERIC_DATE = re.compile(r"(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d{2})(?:[ T,].*)?")
_YEAR_FIRST = re.compile(r"(\d{4})[./-](\d{1,2})[./-](\d{1,2})(?:[ T].*)?")
_NAMED_MONTH = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")


def cell_reader(field: str, column: list[Any], date_order: str | None) -> Callable[[Any], Any]:
    """Turns a cell into the field's value. The whole column settles what one cell leaves open."""
    texts = [cell for cell in column if isinstance(cell, str)]
    is_list = field in ("categories", "aliases", "services", "exposes")
    commas = is_list and _commas_separate(texts)
    order = (date_order or _date_order(texts)) if field == "created" else None

    def read(cell: Any) -> Any:
        if not isinstance(cell, str):
            return names_in(cell) if is_list else string(cell, "name") or cell
        if _SPREADSHEET_ERROR.fullmatch(cell):
            raise InvalidInput(f"{field}: the cell holds the spreadsheet error {cell}")
        if field not in ("id", "name") and cell.lower() in NOTHING:
            return [] if is_list else None
        if field == "id" and re.fullmatch(r"\d+\.0", cell):  # As pandas writes whole numbers.
            return cell.removesuffix(".0")
        if field == "operations":
            return [_operation(item) for item in _items(cell, commas=True) if item]
        if is_list:
            return _items(cell, commas)
        return _date(cell, order) if field == "created" else _status(cell) if field == "status" else cell

    return read


def _commas_separate(cells: list[str]) -> bool:
    plain = [cell for cell in cells if not any(separator in cell for separator in SEPARATORS)]
    return len(cells) - len(plain) < max(MIN_SEPARATED_CELLS, sum("," in cell for cell in plain))


def _items(cell: str, commas: bool) -> list[str]:
    if cell.startswith("[") and cell.endswith("]"):  # As pandas and JSON write a list.
        if _PLAIN_LITERAL.fullmatch(cell):
            unparsable = suppress(ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError)
            with unparsable, warnings.catch_warnings(action="ignore"):
                return names_in(ast.literal_eval(cell))
        cell = cell[1:-1]
    separator = next((separator for separator in SEPARATORS if separator in cell), None)
    items = cell.split(separator) if separator else _COMMA.split(cell) if commas else [cell]
    return [item.strip() for item in items]


def _operation(item: str) -> dict[str, str]:
    found = re.fullmatch(r"(?:([A-Z]+) +)?(/\S*) *(.*)", item, re.DOTALL)
    parts = found.groups("") if found else ("", "", item)
    return dict(zip(("method", "path", "summary"), parts, strict=True))


def _status(cell: str) -> str:
    if status := STATUSES.get(keyword(cell)):
        return status
    advice = "write active, deprecated or retired, or keep the column as it is with --map COLUMN=extra"
    raise InvalidInput(f"status: {cell[:40]!r} is no status; {advice}")


def _date_order(cells: list[str]) -> str | None:
    dates = [found for cell in cells if (found := _NUMERIC_DATE.fullmatch(cell))]
    day_first, month_first = (any(int(found[part]) > 12 for found in dates) for part in (1, 2))
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def _date(cell: str, order: str | None) -> Any:
    """What is not understood here is left for the record's own check, which names it."""
    with suppress(ValueError):
        if found := _YEAR_FIRST.fullmatch(cell):
            return date(*map(int, found.groups()))
        if found := _NUMERIC_DATE.fullmatch(cell):
            first, second, year = found.groups()
            if order is None and int(first) != int(second):
                raise InvalidInput(f"created: {cell!r} may have the day or the month first; add --dates dmy or mdy")
            day, month = (first, second) if order == "dmy" else (second, first)
            return datetime.strptime(f"{day} {month} {year}", "%d %m %Y" if len(year) == 4 else "%d %m %y")
    for pattern in _NAMED_MONTH:
        with suppress(ValueError):
            return datetime.strptime(" ".join(re.split(r"[\s,.-]+", cell)), pattern)
    return cell
