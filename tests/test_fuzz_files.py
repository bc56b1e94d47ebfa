"""Damaged files of every format are read or refused, and what is read survives Neo4j and an export."""

import csv
import io
import shutil
import zipfile
from collections import Counter
from functools import cache

import openpyxl
import yaml
from fuzz_seeds import DOCUMENTS, PARTS, TABLES
from fuzz_support import CASE, as_bytes, as_json, damaged, faults_of, mutated, odd_text, with_literals

from apiloom.app.editing import export_records, import_records
from apiloom.registry.changes import Holdings, plan_changes
from apiloom.registry.errors import InvalidInput
from apiloom.registry.files import read_paths
from apiloom.registry.jsonl import write_jsonl

CASES = 1000
STORED_SHARE = 0.05
SHEET = "xl/worksheets/sheet1.xml"


def document_file(rng):
    documents = rng.choice(DOCUMENTS)
    documents = mutated(rng, documents) if rng.random() < 0.85 else documents
    documents = documents if isinstance(documents, list) else [documents]
    suffix = rng.choice([".json", ".jsonl", ".yaml"])
    if suffix == ".json":
        return suffix, as_bytes(as_json(documents[0] if len(documents) == 1 else documents))
    if suffix == ".jsonl":
        return suffix, as_bytes("\n".join(map(as_json, documents)))
    try:
        return suffix, as_bytes(with_literals(yaml.dump_all(documents, Dumper=yaml.CSafeDumper, sort_keys=False)))
    except UnicodeError:
        return suffix, as_bytes("".join(f"--- {as_json(document)}\n" for document in documents))


def delimited_file(rng):
    rows, text = mutated(rng, rng.choice(TABLES)), io.StringIO()
    delimiter = rng.choice(",\t;|")
    rows = (row if isinstance(row, list) else [row] for row in (rows if isinstance(rows, list) else [rows]))
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return ".tsv" if delimiter == "\t" else ".csv", as_bytes(with_literals(text.getvalue()))


@cache
def workbook_members():
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for rows, sheet in zip(TABLES, (workbook.active, workbook.create_sheet()), strict=True):
        for row in [*rows, ["Numbers", 7, None, None, 44_000.5]]:
            sheet.append(row)
    workbook.active["B4"].number_format, workbook.active["E4"].number_format = "000.0", "yyyy-mm-dd"
    workbook.active.merge_cells("F3:F4")
    workbook.save(saved)
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.startswith("docProps")}


def workbook_file(rng):
    """One part of its XML is damaged, or has another value in an attribute or an element."""
    members, saved = dict(workbook_members()), io.BytesIO()
    name = rng.choice([*members, *[SHEET] * 10])
    if rng.random() < 0.3:
        members[name] = damaged(rng, members[name])
    else:
        mark = rng.choice(['"', ">"])
        parts = members[name].decode().split(mark)
        place = rng.randrange(len(parts))
        old, bracket, rest = parts[place].partition("<")
        new = rng.choice([odd_text(rng, old), rng.choice(["XFD1", "ALL2", "1048576", "A1:XFD1048576", "9" * 400])])
        parts[place] = new + bracket + rest
        members[name] = as_bytes(mark.join(parts))
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return ".xlsx", saved.getvalue()


def write_files(rng, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "parts.json").write_text(as_json(mutated(rng, PARTS) if rng.random() < 0.1 else PARTS))
    files = []
    for number in range(rng.choice([1, 1, 1, 2])):
        suffix, content = rng.choices([document_file, delimited_file, workbook_file], [14, 5, 1])[0](rng)
        files.append(folder / f"{number}{suffix if rng.random() < 0.95 else rng.choice(['', '.json', '.csv', '.yml'])}")
        files[-1].write_bytes(damaged(rng, content) if rng.random() < 0.2 else content)
    return files


def check_planning(reading, changes, export):
    "".join([*reading.notes, *reading.gaps, *reading.skipped]).encode()  # They are printed.
    stored = Holdings({(record.kind, record.id): record for record in changes.created}, [], [])
    assert not plan_changes(reading.drafts, stored, "fuzz"), "the same input twice changes something"
    write_jsonl({export: changes.created})
    assert not plan_changes(read_paths([export]).drafts, stored), "importing an export changes something"


def check_storing(workspace, reading, folder):
    workspace.graph.driver.execute_query("MATCH (n) WHERE NOT n:Apiloom DETACH DELETE n")
    import_records(workspace, reading)
    export_records(workspace, folder)
    exported = read_paths([folder])
    assert not exported.drafts or import_records(workspace, exported, dry_run=True)["changes"] == []


def test_any_file_is_read_or_refused(workspace, tmp_path):
    outcomes = Counter()

    def check(rng):
        files = write_files(rng, tmp_path / "files")
        paths = files if rng.random() < 0.7 else [tmp_path / "files"]
        columns = ["Cost=description"] if rng.random() < 0.03 else []
        try:
            reading = read_paths(paths, columns, rng.choice([None, "dmy"]))
            changes = plan_changes(reading.drafts, Holdings({}, [], []), "fuzz")
        except InvalidInput:
            outcomes["refused"] += 1
            return
        outcomes["read"] += 1
        check_planning(reading, changes, tmp_path / "planned.jsonl")
        if reading.drafts and rng.random() < STORED_SHARE:
            outcomes["stored"] += 1
            check_storing(workspace, reading, tmp_path / "export")

    assert faults_of(check, CASES) == []
    print(dict(outcomes))
    assert CASE or outcomes.keys() == {"refused", "read", "stored"}
