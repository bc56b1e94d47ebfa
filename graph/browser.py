"""Neo4j Browser's files, with apiloom's style sheet and tour beside them."""

import json
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import quote, urlsplit

from filelock import FileLock

from .tour import tour_html

ASSETS = Path(__file__).with_name("browser_files")
_POLICY = re.search(r"content_security_policy_header=(.*) connect-src", ASSETS.with_name("neo4j.conf").read_text())
# Browser asks for two scripts and a font at every start. The policy would refuse them; this way it does not even ask.
_OTHER_HOSTS = re.compile(rb"https://(?:cdn\.segment\.com|canny\.io|fonts\.googleapis\.com)/")


def install(site: Path, jars: Path) -> None:
    """Make `site/browser`: links to Browser's own files, which homes share, and a first page that runs setup.js."""
    original, folder = _unpacked(jars), site / "browser"
    (folder / "apiloom").mkdir(parents=True, exist_ok=True)
    for file in original.iterdir():
        if file.name != "index.html":
            link = folder / file.name
            if link.is_dir() and not link.is_symlink():
                shutil.rmtree(link)  # The home was copied by a tool that follows links.
            link.unlink(missing_ok=True)
            link.symlink_to(file)
    page = (original / "index.html").read_text(encoding="utf-8")
    setup = '<script src="apiloom/setup.js"></script>'
    _replace(folder / "index.html", page.replace("<script ", f"{setup}<script ", 1))
    style = (ASSETS / "style.grass").read_text()
    _replace(folder / "apiloom" / "style.grass", style)
    _replace(folder / "apiloom" / "setup.js", (ASSETS / "setup.js").read_text().replace("STYLE", _as_json(style)))
    if not (folder / "apiloom" / "tour.html").exists():
        write_tour(site, {})


def write_tour(site: Path, examples: dict[str, str]) -> None:
    (site / "browser" / "apiloom").mkdir(parents=True, exist_ok=True)
    _replace(site / "browser" / "apiloom" / "tour.html", tour_html(examples))


def address(browser_url: str, bolt_uri: str | None, user: str, database: str | None, query: str | None = None) -> str:
    """Fills in the login form, but for the password, and puts `query` in the editor."""
    arguments = {"connectURL": bolt_uri and bolt_uri.replace("://", f"://{user}@", 1), "db": database}
    if query:
        # Browser decodes the address before it splits it. Cypher reads these escapes anywhere.
        arguments |= {"cmd": "edit", "arg": query.replace("&", "\\u0026").replace("#", "\\u0023")}
    listed = "&".join(f"{name}={quote(value, safe=':/@')}" for name, value in arguments.items() if value)
    return f"{browser_url}?{listed}" if listed else browser_url


@contextmanager
def serving(site: Path, host: str, port: int, bolt_uri: str) -> Iterator[int]:
    """Serve `site` for a Neo4j that apiloom does not run, and give the port. The page may reach that Neo4j only."""
    assert _POLICY
    name = urlsplit(bolt_uri).hostname or "localhost"
    name = f"[{name}]" if ":" in name else name
    policy = f"{_POLICY[1]} connect-src 'self' ws://{name}:* wss://{name}:*"

    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self) -> None:
            self.send_header("Content-Security-Policy", policy)
            self.send_header("Cache-Control", "no-cache")
            super().end_headers()

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer((host, port), partial(Handler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def _unpacked(jars: Path) -> Path:
    (jar,) = jars.glob("neo4j-browser-*.jar")
    folder = jars.resolve().with_name(f"offline-browser-{jar.stem.rpartition('-')[2]}")
    with FileLock(jars.with_name("browser.lock")):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, zipfile.ZipFile(jar) as archive:
                archive.extractall(scratch)
                for script in Path(scratch, "browser").glob("*.js"):
                    script.write_bytes(_OTHER_HOSTS.sub(b"absent/", script.read_bytes()))
                shutil.move(Path(scratch, "browser"), folder)
    return folder


def _as_json(grass: str) -> str:
    """A style sheet in the form that Browser keeps it in."""
    rules = re.findall(r"([\w.]+) \{(.*?)\n\}", grass, re.DOTALL)
    return json.dumps({name: dict(re.findall(r"([\w-]+): '?(.*?)'?;", body)) for name, body in rules})


def _replace(file: Path, text: str) -> None:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, delete=False) as new:
        new.write(text)
    Path(new.name).replace(file)
