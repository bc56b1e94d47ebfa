"""Tables: a record for each row of a CSV file or a sheet, and for each object of a JSON array."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..drafts import FIELDS, MAX_TEXT_LENGTH, Reading
from ..errors import InvalidInput
from ..records import Kind
from .cells import cell_reader
from .columns import Layout, TableOptions, find_layout, header_key
from .documents import Document

DELIMITERS = ",\t;|"
HEADER_ROWS = 30
"""How far down a header is looked for, below titles and export details."""
MAX_COLUMNS = 1000
MAX_SPARSE_CELLS, MAX_SPARSENESS = 1_000_000, 50
"""A table of more cells than the first must spell out one in so many."""
ABSENT: Any = object()
Row = tuple[str, list[Any]]
"""Where it is, and its cells."""


@dataclass
class Table:
    where: str
    layout: Layout
    rows: list[Row]
    kind: Kind | None = None


def check_density(where: str, rows: int, columns: int, cells_given: int) -> None:
    """Every row is filled out to the table's width, so a small file could stand for a huge table."""
    if rows * columns > max(MAX_SPARSE_CELLS, MAX_SPARSENESS * cells_given):
        raise InvalidInput(f"{where}: nearly all of its {columns:,} columns are empty; remove the unused ones")


def find_table(rows: Sequence[Row], options: TableOptions) -> Table | None:
    """The header is the row near the top that names the most fields."""
    layouts = [find_layout([str(cell) for cell in cells[:MAX_COLUMNS]], options) for _, cells in rows[:HEADER_ROWS]]
    top = max(range(len(layouts)), key=lambda row: layouts[row].score, default=None)
    if top is None or not layouts[top].score:
        return None
    header = rows[top][1]
    body = [(where, cells) for where, cells in rows[top + 1 :] if cells != header and not _is_fence(cells)]
    check_density(rows[top][0], len(body), len(layouts[top].headers), sum(len(cells) for _, cells in body))
    return Table(rows[top][0], layouts[top], body)


def delimited_table(content: str, file: str, options: TableOptions) -> Table | None:
    """The delimiter is the one under which a header appears."""

    def fit(delimiter: str) -> tuple[int, int]:
        top: list[Row] = []
        with suppress(InvalidInput):
            top.extend(islice(_rows(content[:MAX_TEXT_LENGTH], file, delimiter), HEADER_ROWS))
        table = find_table(top, options)
        return (table.layout.score, len(table.layout.headers)) if table else (0, 0)

    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_LENGTH))
    delimiter = max(DELIMITERS[1:] if file.lower().endswith(".tsv") and "\t" in content else DELIMITERS, key=fit)
    return find_table(list(_rows(content, file, delimiter)), options) if fit(delimiter)[0] else None


def _rows(content: str, file: str, delimiter: str) -> Iterator[Row]:
    lines = (found[0] for found in re.finditer(r".+\n?|\n", content))  # StringIO would copy the whole text.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield f"{file}:{line}", stripped
            line = reader.line_num + 1
    except csv.Error as error:
        advice = 'a quoted cell must end with ", and a " inside it must be doubled'
        raise InvalidInput(f"{file}:{line}: not a valid row: {error}; {advice}") from None


def array_table(items: list[Document], options: TableOptions, kind: Kind | None) -> Table | None:
    headers = list(islice(dict.fromkeys(key for item in items for key in item.body), MAX_COLUMNS + 1))
    if len(headers) > MAX_COLUMNS or not (layout := find_layout(headers, options)).score:
        return None
    check_density(str(items[0].file), len(items), len(headers), sum(len(item.body) for item in items))
    cells = ([item.body.get(header, ABSENT) for header in headers] for item in items)
    rows = [
        (item.where, [cell.strip() if isinstance(cell, str) else cell for cell in row])
        for item, row in zip(items, cells, strict=True)
    ]
    return Table(str(items[0].file), layout, rows, kind)


def read_table(table: Table, reading: Reading, options: TableOptions) -> None:
    layout, headers = table.layout, table.layout.headers
    if layout.repeated:
        raise InvalidInput(f"{table.where}: two columns are called {layout.repeated!r}; rename or remove one")
    options.matched.update(found[0] for header in headers if (found := options.mapped(header, headers)))
    if table.rows and _is_total(table.rows[-1][1], layout):
        reading.notes.append(f"{table.rows.pop()[0]}: skipped a row of totals")
    reader = _RowReader(table, options)
    kinds: Counter[Kind] = Counter()
    for where, cells in table.rows:
        try:
            kind = reader.kind_of(cells)
            reading.add_foreign(reader.record(cells, kind), where, kind)
            kinds[kind] += 1
        except InvalidInput as error:
            reading.problems.append(f"{where}: {error}")
    for kind, count in kinds.items():
        read = [
            headers[column] + ("" if header_key(headers[column]) == name else f" as {name}")
            for name, columns in reader.fields[kind].items()
            for column in columns
        ]
        kept = f"; kept as they are: {', '.join(reader.extras[kind].values())}" if reader.extras[kind] else ""
        reading.notes.append(f"{table.where}: {count:,} {kind}{'s' * (count > 1)}; columns: {', '.join(read)}{kept}")


class _RowReader:
    def __init__(self, table: Table, options: TableOptions) -> None:
        self.table, layout = table, table.layout
        self.width = len(layout.headers)
        self.fields = {kind: layout.for_kind(kind) for kind in FIELDS}
        self.readers = {
            column: cell_reader(name, self.column(column), options.date_order)
            for name, columns in layout.fields.items()
            for column in columns
        }
        self.kind_column = next(filter(self.states_kinds, range(self.width)), None)
        self.extras = {kind: self.extra_columns(kind) for kind in FIELDS}

    def column(self, column: int) -> list[Any]:
        return [cells[column] for _, cells in self.table.rows if column < len(cells)]

    def states_kinds(self, column: int) -> bool:
        is_called_so = header_key(self.table.layout.headers[column]) in ("kind", "type", "recordtype")
        return is_called_so and all(isinstance(cell, str) and cell.lower() in FIELDS for cell in self.column(column))

    def extra_columns(self, kind: Kind) -> dict[int, str]:
        """A column that lost its field to another, or repeats a header, is told apart by its number."""
        taken = {self.kind_column, *(column for columns in self.fields[kind].values() for column in columns)}
        extras: dict[int, str] = {}
        for column, header in enumerate(self.table.layout.headers):
            if column not in taken and (header or any(self.column(column))):
                clashes = header.strip().lower() in (*FIELDS[kind].model_fields, "services", "", *extras.values())
                extras[column] = f"{header} (column {column + 1})".lstrip() if clashes else header
        return extras

    def kind_of(self, cells: list[Any]) -> Kind:
        if self.kind_column is not None and self.kind_column < len(cells):
            return cells[self.kind_column].lower()
        uses = self.table.layout.fields.get("services", ())
        is_system = any(column >= len(cells) or cells[column] is not ABSENT for column in uses)
        return self.table.kind or ("system" if is_system else "service")

    def record(self, cells: list[Any], kind: Kind) -> dict[str, Any]:
        if any(cell != "" for cell in cells[self.width :]):
            raise InvalidInput(f"{len(cells)} cells under {self.width} headers; quote a cell that holds the delimiter")
        cells = cells + [""] * (self.width - len(cells))
        record = {
            name: None if cells[c] == "" else cells[c]
            for c, name in self.extras[kind].items()
            if cells[c] is not ABSENT
        }
        for name, columns in self.fields[kind].items():
            if values := [self.readers[column](cells[column]) for column in columns if cells[column] is not ABSENT]:
                record[name] = values[0] if len(columns) == 1 else [item for value in values for item in value]
        return record


def _is_fence(cells: list[Any]) -> bool:
    """The end of a code block that was copied with the table."""
    return cells[:1] == ["```"] and not any(cells[1:])


def _is_total(cells: list[Any], layout: Layout) -> bool:
    texts = [cell for cell in cells if isinstance(cell, str) and re.search(r"[^\W\d]", cell)]
    return layout.score > 1 and len(texts) == 1 and bool(re.fullmatch(r"(?i)(?:grand )?totals?:?|sum", texts[0]))
