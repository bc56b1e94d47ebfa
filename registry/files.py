"""Finding the files that a user names, and recognising what each holds."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .drafts import Reading
from .errors import InvalidInput
from .formats import apis, backstage, mcp, n8n, tables
from .formats.columns import SPELLINGS, TableOptions
from .formats.disk import NotFollowed, References, locate_all, parse, read_text, real
from .formats.documents import Document, Located, at, listed, parse_json
from .jsonl import json_lines, read_jsonl
from .records import Kind

LINES, YAML, DELIMITED, WORKBOOKS = (".jsonl", ".ndjson"), (".yaml", ".yml"), (".csv", ".tsv"), (".xlsx", ".xlsm")
SUFFIXES = (*LINES, ".json", *YAML, *DELIMITED, *WORKBOOKS)
OTHER_SPREADSHEETS = (".xls", ".ods", ".numbers")
IGNORED_FOLDERS = (".git", ".hg", ".svn", ".venv", "node_modules", "__MACOSX")
FORMATS = (
    # Backstage comes first: an API document that an entity names as its definition is no service of its own.
    (backstage.is_entity, backstage.read_entities),
    (lambda body: apis.is_api(body) or apis.is_guru_list(body), apis.read_apis),
    (mcp.is_server, mcp.read_servers),
    (n8n.is_workflow, n8n.read_workflows),
)
KINDS: dict[str, Kind] = {"services": "service", "systems": "system"}
LIST_KEYS = (*KINDS, "items", "entities", "servers", "workflows", "data", "results", "records", "apis", "mashups")
"""The keys under which an object may wrap its list."""
NO_KNOWN_FORMAT = "not a Backstage, OpenAPI, AsyncAPI, APIs.guru, MCP or n8n file, nor a list of records"
NO_HEADER = "found no column of names or ids; name yours with --map COLUMN=name"


def read_paths(paths: Iterable[Path], columns: Iterable[str] = (), dates: str | None = None) -> Reading:
    """Every record in these files and folders, or an error that lists what is wrong with them.

    For tables, `columns` holds mappings such as `Bezeichnung=name`, and `dates` is `dmy` or `mdy`.
    """
    reader = _Reader(TableOptions.parse(columns, dates))
    for path in map(Path, paths):
        reader.read_path(path)
    return reader.finish()


class _Reader:
    def __init__(self, options: TableOptions) -> None:
        self.options = options
        self.reading = Reading()
        self.references = References(self.reading.notes)
        self.documents: list[list[Document]] = [[] for _ in FORMATS]
        self.waiting: deque[tuple[Path, Path]] = deque()
        self.seen: set[Path] = set()
        self.named: set[Path] = set()
        self.unknown: dict[Path, list[str]] = {}
        """Files of no known format, and where each is reported unless another file turns out to include it."""

    def read_path(self, path: Path) -> None:
        if os.path.isdir(path):
            self.waiting.extend((file, real(path)) for file in self.walk(path))
            if not self.waiting:
                self.reading.problems.append(f"{path}: holds no file ending in {', '.join(SUFFIXES)}")
        else:
            self.named.add(path)
            self.waiting.append((path, real(path.parent)))
        while self.waiting:
            file, root = self.waiting.popleft()
            if real(file) not in self.seen:
                self.seen.add(real(file))
                try:
                    self.read_file(file, root)
                except InvalidInput as error:
                    self.reading.problems.append(str(error))

    def walk(self, folder: Path) -> Iterator[Path]:
        def unreadable(error: OSError) -> None:
            self.reading.problems.append(f"{error.filename}: {error.strerror}")

        for parent, folders, names in os.walk(folder, onerror=unreadable):
            folders[:] = sorted(name for name in folders if name not in IGNORED_FOLDERS)
            for file in (
                Path(parent, name) for name in (*sorted(names), *folders) if not name.startswith(("._", "~$"))
            ):
                if file.is_symlink() and not real(file).is_relative_to(real(folder)):
                    self.reading.notes.append(f"{file}: skipped a link that leads outside the folder")
                elif file.suffix.lower() in OTHER_SPREADSHEETS:
                    self.reading.notes.append(f"{file}: skipped; save it as .xlsx or .csv")
                elif file.suffix.lower() in SUFFIXES and file.is_file():
                    yield file

    def read_file(self, file: Path, root: Path) -> None:
        suffix = file.suffix.lower()
        if suffix in OTHER_SPREADSHEETS:
            raise InvalidInput(f"{file}: save it as .xlsx or .csv")
        if suffix in WORKBOOKS:
            from .formats.workbooks import workbook_tables

            self.read_tables(file, workbook_tables(file, self.options, self.reading.notes))
            return
        content = read_text(file)
        suffix = suffix if suffix in SUFFIXES else _suffix_for(content)
        if not content or content.isspace():
            self.reading.gaps.append(f"{file}: the file is empty")
        elif suffix in DELIMITED:
            self.read_tables(file, [tables.delimited_table(content, str(file), self.options)])
        elif suffix in YAML:
            self.read_documents(parse(content, str(file)), file, root)
        elif not _is_json_lines(content, suffix):
            self.read_documents([parse_json(content, str(file))], file, root)
        elif _is_own_format(next(json_lines(content, str(file), Reading()), ("", None))[1]):
            read_jsonl(content, str(file), self.reading)
        else:
            lines = json_lines(content, str(file), self.reading)
            self.read_list([Document(body, file, root, where) for where, body in lines], None)

    def read_tables(self, file: Path, found: Iterable[tables.Table | None]) -> None:
        present = [table for table in found if table]
        if not present:
            (self.reading.problems if file in self.named else self.reading.gaps).append(f"{file}: {NO_HEADER}")
        elif not any(table.rows for table in present):
            self.reading.gaps.append(f"{file}: has no rows below its header")
        for table in present:
            tables.read_table(table, self.reading, self.options)

    def read_documents(self, bodies: list[Any], file: Path, root: Path) -> None:
        whole = Document(None, file, root, str(file))
        documents = [
            whole.part(body, "") if isinstance(body, Located) else Document(body, file, root, str(file))
            for body in bodies
        ]
        unread = [document for document in documents if not (self.collect(document) or self.read_lists(document))]
        if not documents:
            self.reading.gaps.append(f"{file}: the file is empty")
        elif file not in self.named and any(_is_failed_download(document.body) for document in unread):
            self.unknown[file] = self.reading.gaps
        elif len(unread) == len(documents):
            self.unknown[file] = self.reading.gaps if file in self.named else self.reading.notes
        else:
            self.reading.notes += [
                f"{document.where}: skipped a document that is {NO_KNOWN_FORMAT}" for document in unread
            ]

    def read_lists(self, document: Document) -> bool:
        body = document.body
        if document.file in self.named and _is_record(body):
            self.reading.add(body, document.where)
            return True
        found = {"item": body} if isinstance(body, list) else {key: at(body, key) for key in LIST_KEYS}
        lists = {key: items for key, items in found.items() if isinstance(items, list)}
        if body == {} or (lists and not any(lists.values())):
            self.reading.gaps.append(f"{document.where}: lists nothing")
            return True
        if at(body, "metadata", "nextCursor") or at(body, "pageInfo", "nextCursor") or at(body, "nextCursor"):
            self.reading.notes.append(f"{document.where}: one page of a longer listing; import all its pages together")
        read = [
            self.read_list([document.part(item, f"{key} {n}") for n, item in enumerate(items, start=1)], KINDS.get(key))
            for key, items in lists.items()
            if items and isinstance(items[0], dict)
        ]
        return any(read)

    def read_list(self, items: list[Document], kind: Kind | None) -> bool:
        """Either the items are documents of some format, or they are the rows of a table."""
        rest = [item for item in items if not self.collect(item)]
        if len(rest) < len(items):
            self.reading.problems += [f"{item.where}: not of the same format as the rest of its list" for item in rest]
            return True
        table = tables.array_table([item for item in items if isinstance(item.body, dict)], self.options, kind)
        if not table:
            return False
        # Much configuration is a list of named things. Unless the user points at it, it must look more like records.
        file = items[0].file
        if not (file in self.named or (table.layout.score > 1 and (kind or file.suffix not in YAML))):
            return False
        self.reading.problems += [
            f"{i.where}: a record must be an object" for i in items if not isinstance(i.body, dict)
        ]
        tables.read_table(table, self.reading, self.options)
        return True

    def collect(self, document: Document) -> bool:
        """Keep a document for its format's reader, which sees them all at once."""
        if (index := _format_index(document.body)) is None:
            return False
        self.documents[index].append(document)
        for target in backstage.location_targets(document.body):
            try:
                self.waiting.extend((file, document.root) for file in locate_all(target, document))
            except NotFollowed as why:
                self.references.report(document, target, why)
        return True

    def finish(self) -> Reading:
        reading = self.reading
        for (_, read), documents in zip(FORMATS, self.documents, strict=True):
            read(documents, reading, self.references)
        for file, report in self.unknown.items():
            if real(file) in self.references.included:
                continue
            if file in self.named and not any(self.documents):
                reading.problems.append(f"{file}: {NO_KNOWN_FORMAT}. For a list with its own field names, add --map.")
            else:
                report.append(f"{file}: skipped; {NO_KNOWN_FORMAT}")
        unmatched = (pair for pair in self.options.columns if pair not in self.options.matched)
        reading.problems += [f"--map {'='.join(pair)}: no table has this column" for pair in unmatched]
        if reading.problems:
            raise InvalidInput.from_problems(list(dict.fromkeys(reading.problems)))
        reading.notes = [_encodable(note) for note in dict.fromkeys(reading.notes)]
        reading.gaps = [_encodable(gap) for gap in reading.gaps]
        reading.skipped = Counter({_encodable(what): count for what, count in reading.skipped.items()})
        return reading


def _format_index(body: Any) -> int | None:
    matches = (position for position, (recognises, _) in enumerate(FORMATS) if recognises(body))
    return next(matches, None) if isinstance(body, dict) else None


def _is_own_format(first_line: Any) -> bool:
    """An exported record may keep fields by which another format is recognised."""
    is_exported = isinstance(first_line, dict) and first_line.keys() >= {"id", "name", "source"}
    return is_exported or _format_index(first_line) is None


def _encodable(text: str) -> str:
    """A JSON escape or a file's name can hold half of a character, which cannot be printed."""
    return text.encode(errors="backslashreplace").decode()


def _is_failed_download(body: Any) -> bool:
    """An error page or message where a document should be."""
    return isinstance(body, str) or (isinstance(body, dict) and bool({"error", "errors", "message"} & body.keys()))


def _is_record(body: Any) -> bool:
    """A lone record in apiloom's own format, as against a package.json, which also has a name."""
    keys = {key.strip().lower() for key in body} if isinstance(body, dict) else set()
    nests_records = any(isinstance(item, dict) for item in listed(body, "services"))
    return bool(keys & {"id", "name"}) and 3 * len(keys & SPELLINGS.keys()) > 2 * len(keys) and not nests_records


def _suffix_for(content: str) -> str:
    """For a file whose name does not tell, such as a pipe."""
    if re.match(r"\s*[\[{]", content):
        return ".json"
    return ".yaml" if re.search(r"^(?:apiVersion|openapi|swagger|asyncapi) *:", content, re.MULTILINE) else ".csv"


def _is_json_lines(content: str, suffix: str) -> bool:
    """People save an array as .jsonl, and lines as .json."""
    if suffix in LINES:
        return not re.match(r"\s*\[\s*\{", content)
    return bool(re.match(r"\s*\{[^\n]*\}[ \t]*\n\s*\{", content))
