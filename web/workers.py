"""The worker processes: gunicorn, set up in code."""

import json
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.gthread import ThreadWorker

from ..app.following import Follower

THREADS = 32
"""Of each worker. Far more than its core needs, so that requests that wait for Neo4j hold up no others."""
MAX_REQUEST_LINE = 8190
STOP_SECONDS = 10
KEEPALIVE_SECONDS = 75
HESITATION_SECONDS, MAX_HESITATION_SECONDS = 0.00025, 0.002
_REFUSALS = {
    LimitRequestLine: (414, "too_large", f"The address is longer than {MAX_REQUEST_LINE:,} bytes. Use POST."),
    LimitRequestHeaders: (431, "too_large", "The request's headers are too large."),
}


class Worker(ThreadWorker):
    def accept(self, listener: socket.socket) -> None:
        """A connection stays with its worker, so a busy one hesitates and lets one with fewer take it."""
        if self.nr_conns and self.cfg.workers > 1:
            time.sleep(min(self.nr_conns * HESITATION_SECONDS, MAX_HESITATION_SECONDS))
        super().accept(listener)

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """gunicorn's own answer to malformed HTTP is HTML, and it logs the offending line, which may hold a key."""
        if not isinstance(exc, ParseException):
            return super().handle_error(req, client, addr, exc)
        status, code, message = _REFUSALS.get(type(exc), (400, "bad_request", "The request is not valid HTTP."))
        body = json.dumps({"error": {"code": code, "message": message}})
        head = f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nConnection: close\r\nContent-Type: application/json"
        with suppress(OSError):
            client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())


def run_gunicorn(
    app: Flask,
    listener: socket.socket,
    workers: int,
    in_worker: Callable[[], None],
    follower: Follower,
    when_ready: Callable[[], None],
) -> None:
    settings = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": Worker,
        "threads": THREADS,
        "keepalive": KEEPALIVE_SECONDS,
        "graceful_timeout": STOP_SECONDS,
        "limit_request_line": MAX_REQUEST_LINE,
        "loglevel": "warning",
        "control_socket_disable": True,
        "when_ready": lambda arbiter: when_ready(),
        "post_worker_init": lambda worker: in_worker(),
        "on_exit": lambda arbiter: follower.stop(),
    }

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return app

    class Supervisor(Arbiter):
        def manage_workers(self) -> None:
            super().manage_workers()
            follower.keep_running(after_fork=self.let_go)

        def let_go(self) -> None:
            """In a forked process that is no worker."""
            for number in (*self.SIGNALS, signal.SIGCHLD):
                signal.signal(number, signal.SIG_DFL)
            for listening in self.LISTENERS:
                listening.close()

    Supervisor(Application()).run()
