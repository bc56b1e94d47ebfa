"""Processes that work beside the web server, and end when it does."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import psutil

from .settings import Settings


def spawn(module: str, settings: Settings, server_pid: int, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module of this package in a process group of its own: Ctrl-C is for the server, which then ends it."""
    # -P keeps the current folder out of the import path.
    command = [sys.executable, "-P", "-m", f"{__package__}.{module}", str(server_pid), *arguments]
    return subprocess.Popen(command, env=settings.environment(), process_group=0, **options)


def join_server() -> list[str]:
    """In a spawned process: end it with the server, even one that was killed. Gives the arguments of `spawn`."""
    threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    return sys.argv[2:]


def _end_with(pid: int) -> None:
    with suppress(psutil.Error):
        server = psutil.Process(pid)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    os._exit(1)  # Models and transactions are all or nothing, so there is nothing to tidy.
