"""Processes that work beside the web server end when it does, even if it was killed."""

import os
import threading
import time
from contextlib import suppress

import psutil

from ..graph.server import is_alive


def end_with(server_pid: int) -> None:
    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            server = psutil.Process(server_pid)
            while is_alive(server):
                time.sleep(0.2)
        os._exit(1)  # Models and transactions are all or nothing, so there is nothing to tidy.

    threading.Thread(target=watch, daemon=True).start()
