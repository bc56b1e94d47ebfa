"""The entry point. Commands import what they need when they run, which keeps `--help` quick."""

import atexit
import gc
import importlib
import logging
import pkgutil
import signal
import sys

from ..registry.errors import ApiloomError
from ..registry.writing import is_out_of_room


def _prepare_for_one_job() -> None:
    gc.set_threshold(200_000)  # Imports and records make many objects and hardly any cycles.
    atexit.register(_skip_last_collection)
    # Every write is all or nothing, so Ctrl-C may kill. An exception would wait for Neo4j, threads and kernels.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _skip_last_collection() -> None:
    if "torch" not in sys.modules:  # Its extensions report whatever was not collected as a leak.
        gc.freeze()


def main() -> None:
    if sys.argv[1:2] not in (["serve"], ["demo"], ["browser"]):
        _prepare_for_one_job()
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # Its retries would bury the message that follows.
    from . import commands
    from .common import app

    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    try:
        app(prog_name="apiloom")
    except (ApiloomError, OSError) as error:
        from .output import printable

        advice = ". Make room on the disk of the home and the cache, and try again." if is_out_of_room(error) else ""
        print(f"Error: {printable(str(error))}{advice}", file=sys.stderr)
        sys.exit(1)


if __name__ == "__main__":
    main()
