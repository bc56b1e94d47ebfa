"""Running the application: checks, warming up, and the processes beside it."""

import gc
import logging
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Semaphore

from threadpoolctl import threadpool_limits

from ..app.following import Follower
from ..app.keys import Keys
from ..app.serving import ServedWorkspace
from ..app.settings import Settings
from ..registry.errors import InvalidInput, NotTrained
from .hosts import Hosts, is_loopback
from .site import Site
from .workers import run_gunicorn

MAX_DEFAULT_WORKERS = 4


@dataclass(frozen=True)
class ServerOptions:
    host: str = "127.0.0.1"
    port: int = 8080
    workers: int | None = None
    public: bool = False
    access_log: bool = False


def reserve_address(settings: Settings, options: ServerOptions) -> socket.socket:
    """Refuses an unsafe or unusable address before any slow work. The socket does not listen yet."""
    if not (is_loopback(options.host) or settings.read_key or options.public):
        raise InvalidInput(
            f"On {options.host!r} other machines could read the registry. "
            "Set APILOOM_READ_KEY, or add --public if anyone may read it."
        )
    listener = socket.socket(socket.AF_INET6 if ":" in options.host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((options.host, options.port))
    except OSError as error:
        listener.close()
        raise _cannot_listen(options, error) from None
    return listener


def _cannot_listen(options: ServerOptions, error: OSError) -> InvalidInput:
    advice = "Choose another with --port or --host."
    return InvalidInput(f"Cannot listen on {options.host} port {options.port}: {error.strerror}. {advice}")


def run(settings: Settings, options: ServerOptions, listener: socket.socket) -> None:
    """Returns after a stop signal. All is loaded before the workers are forked, so they share it."""
    _configure_logging(options.access_log)
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or ONNX Runtime starts a thread, and its forks abort as they exit.
    workspace = ServedWorkspace(settings)
    keys, follower = Keys.of(workspace), Follower(workspace)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = options.workers or min(cores, MAX_DEFAULT_WORKERS)
    hosts = Hosts.of(options.host, settings.allowed_hosts)
    with _shared_metrics():
        from .factory import create_app

        app = create_app(Site(workspace, keys, hosts, follower.wake, Semaphore(max(1, cores // workers))))
        with suppress(NotTrained):
            workspace.models.verified()
        workspace.warm_up()
        threadpool_limits(1)  # Requests side by side use the cores better than threads within one.
        gc.freeze()  # The collector would otherwise touch, and so copy, the pages that the workers share.
        greeting = _greeting(workspace, keys, options.host, listener.getsockname()[1])
        try:
            listener.listen()  # Until now, another server could still take the port.
        except OSError as error:
            raise _cannot_listen(options, error) from None
        run_gunicorn(app, listener, workers, workspace.keep_watch, follower, lambda: print(greeting, flush=True))


@contextmanager
def _shared_metrics() -> Iterator[None]:
    """prometheus_client reads this variable when it is imported, and then keeps each worker's counts in that folder."""
    owner = os.getpid()
    folder = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="apiloom-metrics-")
    try:
        yield
    finally:
        if os.getpid() == owner:  # A worker that exits unwinds through here too.
            shutil.rmtree(folder, ignore_errors=True)


def _configure_logging(access_log: bool) -> None:
    logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # It would report every failed probe.
    logging.getLogger("apiloom.access").setLevel(logging.INFO if access_log else logging.WARNING)


def _greeting(workspace: ServedWorkspace, keys: Keys, host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    lines = [
        f"Serving on {address}",
        f"API docs:  {address}/docs",
        f"Admin key: in {keys.admin_file or 'APILOOM_ADMIN_KEY'} (every write needs it)",
    ]
    try:
        workspace.models.current()
    except NotTrained as error:
        lines.append(str(error))
    return "\n".join([*lines, "Press Ctrl-C to stop."])
