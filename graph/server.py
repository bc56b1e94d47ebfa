"""The private Neo4j Community server of one home."""

import json
import os
import re
import secrets
import shutil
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
from ..registry.writing import replace_files
from . import browser, runtime

USER = "neo4j"
ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
START_SECONDS = 300  # Recovery after a crash replays the transaction log.
STOP_SECONDS = 120
MIN_FREE_BYTES = 10_000_000  # With less, Neo4j hangs in starting and in stopping.
_OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
# Most of it is for a large import, whose changes all live until the commit.
_DEFAULT_HEAP = ["-XX:MaxRAMPercentage=60", "-XX:ErgoHeapSizeLimit=6g", "-XX:NewRatio=8"]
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
    heap: str | None = None
    maven_url: str | None = None

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    @property
    def password(self) -> str:
        try:
            return self.password_file.read_text(errors="replace").strip()
        except FileNotFoundError:
            raise self._password_is_missing() from None

    @property
    def site(self) -> Path:
        """Neo4j serves the first `browser` folder on its class path, which is this one's."""
        return self.folder.resolve() / "site"

    def status(self) -> dict[str, Any]:
        ports, process = self._ports(), self._process()
        return {
            "running": process is not None,
            "pid": process.pid if process else None,
            "bolt_uri": f"bolt://127.0.0.1:{ports['bolt_port']}" if ports else None,
            "browser_url": f"http://localhost:{ports['http_port']}/browser/" if ports else None,
            "user": USER,
            "password_file": str(self.password_file),
        }

    def start(self, progress: Progress = silent) -> None:
        """Return once the server answers, starting it first if it is not running."""
        with self._lock():
            running = self._process()
            # One that was found running may be on its way down, after a `db stop` that was interrupted.
            if not (running and self._comes_up(running)) and not self._comes_up(self._launch(progress)):
                raise Unavailable(
                    f"Neo4j stopped while starting. Try again, or mend what it names:\n{self._last_messages()}"
                )

    def stop(self) -> None:
        with self._lock(), suppress(psutil.NoSuchProcess):
            if process := self._process():
                process.terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while is_alive(process):
                    if time.monotonic() > deadline or self._disk_is_full():
                        process.kill()  # Every commit is in the transaction log, which the next start replays.
                    time.sleep(0.1)

    def _lock(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        return FileLock(self.folder / "server.lock")

    def _state(self) -> dict[str, Any]:
        try:
            return json.loads((self.folder / "server.json").read_text())
        except (FileNotFoundError, ValueError):
            return {}

    def _ports(self) -> dict[str, int]:
        """From the configuration, which is written before the process starts."""
        conf = self.folder / "conf" / "neo4j.conf"
        text = conf.read_text(errors="replace") if conf.exists() else ""
        found = re.findall(r"^server\.(bolt|http)\.listen_address=:(\d+)$", text, re.MULTILINE)
        return {f"{name}_port": int(port) for name, port in found} if len(found) == 2 else {}

    def _process(self) -> psutil.Process | None:
        """The saved pid is only a short cut: pids are reused, and a command may be killed before it has saved one."""
        if isinstance(pid := self._state().get("pid"), int) and (process := self._if_ours(pid)):
            return process
        return next(filter(None, map(self._if_ours, psutil.pids())), None) if self._ports() else None

    def _if_ours(self, pid: int) -> psutil.Process | None:
        with suppress(psutil.Error, ValueError):
            process = psutil.Process(pid)
            if {ENTRY_POINT, self._home_argument} <= {*process.cmdline()} and is_alive(process):
                return process
        return None

    def _disk_is_full(self) -> bool:
        return shutil.disk_usage(self.folder).free < MIN_FREE_BYTES

    @property
    def _home_argument(self) -> str:
        return f"--home-dir={self.folder.resolve()}"

    def _launch(self, progress: Progress) -> psutil.Process:
        if self._disk_is_full():
            raise Unavailable(f"Neo4j cannot start, because the disk of {self.folder} is full. Make room on it.")
        jars = runtime.jars(self.cache, self.maven_url, progress)
        browser.install(self.site, jars)
        class_path = os.pathsep.join((str(self.site), str(jars / "*")))
        java = [str(runtime.java(self.cache, progress)), "-cp", class_path, *_OPENS]
        progress("Starting Neo4j")
        folder = self.folder.resolve()
        folder.chmod(0o700)  # A copy may have lost its modes.
        # A copy has the original's password. On its ports too, it would get the writes of the original's clients.
        remembered = self._ports() if self._state().get("folder", str(folder)) == str(folder) else {}
        ports = _free_ports({"bolt_port": 0, "http_port": 0} | remembered)
        conf = folder / "conf"
        conf.mkdir(exist_ok=True)
        template = Template(Path(__file__).with_name("neo4j.conf").read_text())
        replace_files({conf / "neo4j.conf": [template.substitute(ports)]})
        if not self.password_file.exists():
            self._set_password(java, conf)
        arguments = [ENTRY_POINT, self._home_argument, f"--config-dir={conf}"]
        heap = [f"-Xmx{self.heap}"] if self.heap else _DEFAULT_HEAP
        with (self.folder / "output.log").open("w") as output:
            # In a session of its own, so that Ctrl-C in the command that started it does not reach it.
            process = psutil.Popen(
                [*java, *_TUNING, *heap, "-XX:+ExitOnOutOfMemoryError", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                start_new_session=True,
            )
        replace_files({folder / "server.json": [json.dumps({"pid": process.pid, "folder": str(folder)})]})
        return process

    def _password_is_missing(self) -> Unavailable:
        return Unavailable(f"The password of the private Neo4j is missing: put {self.password_file} back.")

    def _set_password(self, java: list[str], conf: Path) -> None:
        if (self.folder / "data" / "databases" / "system").exists():
            raise self._password_is_missing()
        password = secrets.token_hex(16)
        # Java reads the arguments from a file, which keeps the password out of the process list.
        arguments = self.folder.resolve() / "password.new"
        arguments.touch(0o600)
        arguments.write_text(f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        environment = os.environ | {"NEO4J_HOME": str(conf.parent), "NEO4J_CONF": str(conf)}
        done = subprocess.run([*java, f"@{arguments}"], env=environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise Unavailable(f"Neo4j's password could not be set:\n{done.stdout}{done.stderr}")
        replace_files({self.password_file: [password]}, 0o600)
        arguments.unlink()

    def _comes_up(self, process: psutil.Process) -> bool:
        """False if it ends instead."""
        deadline = time.monotonic() + START_SECONDS
        # HTTP is the last part to come up, after Bolt and the databases.
        while not _listens(process, self._ports()["http_port"]):
            if not is_alive(process):
                return False
            if self._disk_is_full():
                advice = "Make room on it, then run `apiloom db stop` and try again."
                raise Unavailable(f"The disk of {self.folder} filled up while Neo4j was starting. {advice}")
            if time.monotonic() > deadline:
                advice = "Run `apiloom db stop` and try again."
                raise Unavailable(f"Neo4j did not start within {START_SECONDS} s. {advice}\n{self._last_messages()}")
            time.sleep(0.1)
        return True

    def _last_messages(self) -> str:
        logs = [log for log in (self.folder / "output.log", self.folder / "logs" / "neo4j.log") if log.exists()]
        lines = [line for log in logs for line in log.read_text(errors="replace").splitlines() if line[:1].strip()]
        return "\n".join([*lines[-8:], f"The logs are in {self.folder}."])


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _listens(process: psutil.Process, port: int) -> bool:
    """Asks the process, not the port, which another program may have taken meanwhile."""
    try:
        family = (process, *process.children(recursive=True))  # `java` may be a script that starts the real one.
        links = (link for member in family for link in member.net_connections("tcp"))
        return any(link.status == psutil.CONN_LISTEN and link.laddr[1:] == (port,) for link in links)
    except psutil.AccessDenied:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0
    except psutil.NoSuchProcess:
        return False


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
