"""Tables as people save them."""

import json
from datetime import datetime

import openpyxl
import pytest

from apiloom.registry.errors import InvalidInput
from apiloom.registry.files import read_paths

HEADER = ["Mashup Name", "Description", "Tags", "Related APIs", "Company", "Submitted"]
ROWS = [
    ["Café", 'Sells "beans", online', "Food, Shops", "Stripe###Acme, Inc.", "Ada", "24.03.2021"],
    ["Rain", "Two\nlines", "Weather;Alerts", "Sky|Twilio", "n/a", "05.11.2020"],
]
EXPECTED = [
    {
        "name": "Café",
        "description": 'Sells "beans", online',
        "categories": ["Food", "Shops"],
        "services": ["Stripe", "Acme, Inc."],
        "owner": "Ada",
        "created": "2021-03-24",
    },
    {
        "name": "Rain",
        "description": "Two\nlines",
        "categories": ["Weather", "Alerts"],
        "services": ["Sky", "Twilio"],
        "owner": None,
        "created": "2020-11-05",
    },
]


def delimited(rows, delimiter=",", end="\n"):
    return "".join(delimiter.join('"' + cell.replace('"', '""') + '"' for cell in row) + end for row in rows)


@pytest.fixture
def read(tmp_path):
    def read_content(content, name="table.csv", **options):
        (tmp_path / name).write_text(content, encoding="utf-8", newline="")
        return read_paths([tmp_path / name], **options).drafts

    return read_content


@pytest.mark.parametrize(
    "content",
    [
        delimited([HEADER, *ROWS]),
        "\ufeff" + delimited([HEADER, *ROWS], ";", "\r\n"),
        "sep=|\n" + delimited([HEADER, *ROWS], "|", "\r"),
        delimited([HEADER, *ROWS], "\t"),
        delimited([HEADER, *ROWS], ", "),
        delimited(
            [["Our apps, 2021"], ["Name", "export"], [], HEADER, ROWS[0], [""] * 6, HEADER, ROWS[1], ["Total", "2"]]
        ),
        delimited([[f" {header.upper()} " for header in HEADER], *ROWS]),
        delimited([["", *row[::-1], ""] for row in (HEADER, *ROWS)]),
        "```csv\n" + delimited([HEADER, *ROWS]).replace("é", "e\u0301").replace("Sells ", "Sells\xa0") + "```\n",
    ],
)
def test_every_way_of_saving_gives_the_same_records(read, content):
    assert [(draft.kind, draft.fields, draft.extra) for draft in read(content)] == [("system", f, {}) for f in EXPECTED]


@pytest.mark.parametrize("name", ["table.json", "table.jsonl"])
def test_a_json_array_is_a_table(read, name):
    content = json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=1)
    assert [draft.fields for draft in read(content, name)] == EXPECTED


def test_objects_of_an_array_have_their_own_kind_and_fields(read):
    items = [
        {"id": 7, "provider": "Acme", "tags": [{"name": "Pay"}], "plan": {"free": True}},
        {"id": "shop", "services": [7]},
    ]
    service, system = read(json.dumps({"data": items}), "table.json")
    assert (service.fields, service.extra) == (
        {"id": "7", "provider": "Acme", "categories": ["Pay"]},
        {"plan": {"free": True}},
    )
    assert (system.kind, system.fields) == ("system", {"id": "shop", "services": ["7"]})


def test_a_workbook_gives_each_sheet_that_is_a_table(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Title", "Our catalogue"])
    workbook.active.append(["Author", "Ada"])
    sheets = {
        "Apps": [[], [None, *HEADER], [None, *ROWS[0][:5], datetime(2021, 3, 24)], [None, *ROWS[1][:5], "5 Nov 2020"]],
        "APIs": [["ID", "API", "Version", "Team", "Lifecycle"], [7.0, "Sky", 1.1, "Geo", "Decommissioned"]],
    }
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    sheet["A2"].number_format, sheet["C2"].number_format = "000", "0.00"
    workbook.save(tmp_path / "book.xlsx")
    sky = {"id": "007", "name": "Sky", "version": "1.10", "provider": "Geo", "status": "retired"}
    assert [draft.fields for draft in read_paths([tmp_path]).drafts] == [*EXPECTED, sky]


@pytest.mark.parametrize(
    "columns", [["Bezeichnung=name", "Zweck=description"], ["name=Bezeichnung", "description=zweck"]]
)
def test_map_names_other_columns(read, columns):
    (draft,) = read("Bezeichnung;Zweck;Name;Status\nWetter;Regen;Ada;grün\n", columns=[*columns, "Status=extra"])
    assert draft.fields == {"name": "Wetter", "description": "Regen"}
    assert sorted(draft.extra.values()) == ["Ada", "grün"]


def test_a_comma_is_part_of_a_name_where_the_column_has_another_separator(read):
    rows = [[f"app{n}", "a###b"] for n in range(5)]
    drafts = read(delimited([["name", "apis"], *rows, ["x", "Maps, Places"], ["y", "['a, b', 'c']"]]))
    assert [draft.fields["services"] for draft in drafts[-2:]] == [["Maps, Places"], ["a, b", "c"]]


def test_a_date_that_could_be_either_needs_the_option(read):
    content = "name,services,created\nShop,,01/02/2024\n"
    with pytest.raises(InvalidInput, match=r"csv:2: .*01/02/2024.*--dates"):
        read(content)
    assert [read(content, dates=order)[0].fields["created"] for order in ("dmy", "mdy")] == ["2024-02-01", "2024-01-02"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("Bezeichnung,Zweck\nWetter,Regen\n", {}, "--map"),
        ("name,description\na,b\nc,one, two\n", {}, "csv:3: 3 cells under 2 headers"),
        ('name,description\na,"two\nlines"\nc,"open\nd,e\n', {}, "csv:4: not a valid row"),
        ("name,description,Description\na,b,c\n", {}, "two columns"),
        ("name,description\n,b\n", {}, "csv:2: a record needs a name"),
        ("name,provider\na,#N/A\n", {}, "csv:2: .*spreadsheet error"),
        ("name,services,created\na,b,44279\n", {}, "csv:2: .*not a date"),
        ("name\na\n", {"columns": ["Zweck=description"]}, "no table has this column"),
        ("name\na\n", {"columns": ["Zweck=purpose"]}, "COLUMN=FIELD"),
    ],
)
def test_what_could_be_misread_is_refused(read, content, options, message):
    with pytest.raises(InvalidInput, match=message):
        read(content, **options)


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["Vendor", "API"], ["Acme", "Maps"], [None, "Mail"], [None, "Fax"]):
        workbook.active.append(row)
    workbook.active.merge_cells("A2:A3")
    workbook.save(tmp_path / "book.xlsx")
    assert [draft.fields["provider"] for draft in read_paths([tmp_path]).drafts] == ["Acme", "Acme", None]


def test_a_cell_may_list_operations(read):
    (draft,) = read("name,operations\nPets,GET /pets List them; Adopt a pet\n")
    assert [tuple(o.values()) for o in draft.fields["operations"]] == [
        ("GET", "/pets", "List them"),
        ("", "", "Adopt a pet"),
    ]


def test_an_operation_may_run_over_two_lines(read):
    path = "/" + "a" * 200_000
    (draft,) = read(delimited([["name", "operations"], ["A", f"GET {path} Two\nlines|/b"]]))
    assert draft.fields["operations"][0] == {"method": "GET", "path": path, "summary": "Two\nlines"}


def test_a_list_in_brackets_is_not_read_as_python_code(read, recwarn):
    cells = ["['Plan F', \"it's\"]", "[1if 1else 2]", "['\\d']", "[f'{a}', b]"]
    drafts = read(delimited([["name", "tags"], *([f"A{n}", cell] for n, cell in enumerate(cells))]))
    expected = [["Plan F", "it's"], ["1if 1else 2"], ["\\d"], ["f'{a}'", "b"]]
    assert [draft.fields["categories"] for draft in drafts] == expected
    assert not recwarn


def test_a_huge_table_that_is_nearly_empty_is_refused(tmp_path):
    header, names = ["name", *(f"c{n}" for n in range(999))], [f"a{n}" for n in range(2000)]
    (tmp_path / "a.csv").write_text("\n".join([",".join(header), *names]))
    (tmp_path / "a.json").write_text(json.dumps([dict.fromkeys(header, "x"), *({"name": name} for name in names)]))
    workbook = openpyxl.Workbook()
    for row in [header, *([name] for name in names)]:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    for name in ("a.csv", "a.json", "a.xlsx"):
        with pytest.raises(InvalidInput, match="nearly all of its 1,000 columns are empty"):
            read_paths([tmp_path / name])
