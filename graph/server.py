"""The private Neo4j Community server of one home."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import psutil
from filelock import FileLock

from ..registry.errors import Unavailable
from ..registry.progress import Progress, silent
from . import browser, runtime

USER = "neo4j"
START_SECONDS = 300  # Recovery after a crash replays the transaction log.
STOP_SECONDS = 120
_OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
# On few cores, the optimising compiler and a concurrent collector would compete with the first queries.
_TUNING = [
    "-XX:+UseParallelGC",
    "-XX:Tier4InvocationThreshold=100000",
    "-XX:Tier4MinInvocationThreshold=20000",
    "-XX:Tier4CompileThreshold=200000",
    "-XX:Tier4BackEdgeThreshold=500000",
]


@dataclass
class PrivateServer:
    folder: Path
    cache: Path
    heap: str = "3g"
    maven_url: str | None = None

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    @property
    def password(self) -> str:
        return self.password_file.read_text().strip()

    @property
    def site(self) -> Path:
        """Neo4j serves the first `browser` folder on its class path, which is this one's."""
        return self.folder.resolve() / "site"

    def status(self) -> dict[str, Any]:
        state, process = self._state(), self._process()
        return {
            "running": process is not None,
            "pid": process.pid if process else None,
            "bolt_uri": f"bolt://127.0.0.1:{state['bolt_port']}" if state else None,
            "browser_url": f"http://localhost:{state['http_port']}/browser/" if state else None,
            "user": USER,
            "password_file": str(self.password_file),
        }

    def start(self, progress: Progress = silent) -> None:
        """Return once the server answers, starting it first if it is not running."""
        with self._lock():
            if self._process() is None:
                self._launch(progress)
            self._wait_until_ready()

    def stop(self) -> None:
        with self._lock(), suppress(psutil.NoSuchProcess):
            if process := self._process():
                process.terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while self._process():
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.1)

    def _lock(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        return FileLock(self.folder / "server.lock")

    def _state(self) -> dict[str, Any]:
        try:
            return json.loads((self.folder / "server.json").read_text())
        except (FileNotFoundError, ValueError):
            return {}

    def _process(self) -> psutil.Process | None:
        """Pids are reused, so the process must also have been started for this folder."""
        with suppress(KeyError, psutil.Error):
            process = psutil.Process(self._state()["pid"])
            if process.status() != psutil.STATUS_ZOMBIE and self._home_argument in process.cmdline():
                return process
        return None

    @property
    def _home_argument(self) -> str:
        return f"--home-dir={self.folder.resolve()}"

    def _launch(self, progress: Progress) -> None:
        jars = runtime.jars(self.cache, self.maven_url, progress)
        browser.install(self.site, jars)
        class_path = os.pathsep.join((str(self.site), str(jars / "*")))
        java = [str(runtime.java(self.cache, progress)), "-cp", class_path, *_OPENS]
        progress("Starting Neo4j")
        ports = _free_ports({name: self._state().get(name, 0) for name in ("bolt_port", "http_port")})
        conf = self.folder.resolve() / "conf"
        conf.mkdir(exist_ok=True)
        (conf / "neo4j.conf").write_text(Template(Path(__file__).with_name("neo4j.conf").read_text()).substitute(ports))
        if not self.password_file.exists():
            self._set_password(java, conf)
        entry = ["org.neo4j.server.CommunityEntryPoint", self._home_argument, f"--config-dir={conf}"]
        with (self.folder / "output.log").open("w") as output:
            # In a session of its own, so that Ctrl-C in the command that started it does not reach it.
            process = subprocess.Popen(
                [*java, *_TUNING, f"-Xmx{self.heap}", "-XX:+ExitOnOutOfMemoryError", *entry],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                start_new_session=True,
            )
        (self.folder / "server.json").write_text(json.dumps({"pid": process.pid, **ports}))

    def _set_password(self, java: list[str], conf: Path) -> None:
        if (self.folder / "data" / "databases" / "system").exists():
            raise Unavailable(f"The password of the private Neo4j is missing: put {self.password_file} back.")
        password = secrets.token_hex(16)
        # Java reads the arguments from a file, which keeps the password out of the process list.
        arguments = self.folder.resolve() / "password.new"
        arguments.touch(0o600)
        arguments.write_text(f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        environment = os.environ | {"NEO4J_HOME": str(conf.parent), "NEO4J_CONF": str(conf)}
        done = subprocess.run([*java, f"@{arguments}"], env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise Unavailable(f"Neo4j's password could not be set:\n{done.stdout}{done.stderr}")
        arguments.write_text(password)
        arguments.replace(self.password_file)

    def _wait_until_ready(self) -> None:
        started = time.monotonic()
        # HTTP is the last part to come up, after Bolt and the databases.
        while not _accepts(self._state()["http_port"]):
            if self._process() is None and time.monotonic() > started + 1:
                raise Unavailable(f"Neo4j stopped while starting:\n{self._last_messages()}")
            if time.monotonic() > started + START_SECONDS:
                raise Unavailable(f"Neo4j did not start within {START_SECONDS} s:\n{self._last_messages()}")
            time.sleep(0.1)

    def _last_messages(self) -> str:
        logs = [log for log in (self.folder / "output.log", self.folder / "logs" / "neo4j.log") if log.exists()]
        lines = [line for log in logs for line in log.read_text(errors="replace").splitlines() if line[:1].strip()]
        return "\n".join([*lines[-8:], f"The logs are in {self.folder}."])


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _free_ports(preferred: dict[str, int]) -> dict[str, int]:
    """The ports of the last run where they are still free, so that saved addresses keep working."""
    ports = {}
    with ExitStack() as held:
        for name, port in preferred.items():
            listener = held.enter_context(socket.socket())
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                listener.bind(("127.0.0.1", port))
            except OSError:
                listener.bind(("127.0.0.1", 0))
            ports[name] = listener.getsockname()[1]
    return ports
