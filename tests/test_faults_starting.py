"""A first download that is interrupted, and a port that is taken while the server starts."""

import os
import shutil
import socket
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

import pytest
from serving_support import eventually
from support import error_of, running

from apiloom.app.settings import Settings
from apiloom.app.workspace import Workspace
from apiloom.graph import runtime
from apiloom.registry.progress import silent


@pytest.fixture
def mirror(neo4j):
    """Serves the real jars. While `cuts` is set it sends half of each, and hangs up once `may_hang_up` is."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            jar, cuts = (server.jars / Path(self.path).name).read_bytes(), server.cuts
            self.send_response(200)
            self.send_header("Content-Length", str(len(jar)))
            self.end_headers()
            self.wfile.write(jar[: len(jar) // 2] if cuts else jar)
            if cuts:
                server.has_cut.set()
                server.may_hang_up.wait()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.jars, server.url = (
            runtime.jars(neo4j.settings.cache, None, silent),
            f"http://127.0.0.1:{server.server_port}",
        )
        server.cuts, server.has_cut, server.may_hang_up = True, Event(), Event()
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.may_hang_up.set()
        server.shutdown()


def test_a_download_that_is_killed_or_cut_goes_on_with_the_missing_jars(mirror, tmp_path):
    folder = Path(shutil.copytree(mirror.jars, tmp_path / "cache" / mirror.jars.name, copy_function=os.symlink))
    jars = sorted(Path(path).name for path in runtime.JAR_LIST.read_text().split()[::2])
    for name in jars[:3]:
        (folder / name).unlink()
    home, variables = Workspace(Settings(tmp_path / "home")), {"APILOOM_CACHE": str(folder.parent)}

    with running(home, "db", "start", APILOOM_MAVEN_URL=mirror.url, **variables):
        assert mirror.has_cut.wait(60)
    assert list(folder.glob("tmp*"))
    mirror.may_hang_up.set()
    with running(home, "db", "start", APILOOM_MAVEN_URL=mirror.url, **variables) as run:
        assert "Try again, set APILOOM_MAVEN_URL" in error_of(run)
    assert sorted(os.listdir(folder)) == jars[3:]

    mirror.cuts = False
    runtime.jars(folder.parent, mirror.url, silent)
    assert sorted(os.listdir(folder)) == jars
    assert all((folder / name).read_bytes() == (mirror.jars / name).read_bytes() for name in jars[:3])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a bound port cannot be taken")
def test_a_port_that_is_taken_while_the_server_starts_is_named(tmp_path):
    home = Workspace(Settings(tmp_path))
    with socket.socket() as rival:
        rival.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        rival.bind(("127.0.0.1", 0))
        with home.lock("keys") as turn, running(home, "serve", "--port", rival.getsockname()[1]) as run:
            eventually(lambda: any(map(_is_socket, Path(f"/proc/{run.pid}/fd").iterdir())))
            rival.listen()
            turn.release()
            assert "Choose another with --port" in error_of(run)


def _is_socket(descriptor):
    with suppress(OSError):
        return descriptor.is_socket()
