"""The entry point. Commands import what they need when they run, which keeps `--help` quick."""

import importlib
import logging
import pkgutil
import signal
import sys

from ..registry.errors import ApiloomError
from ..registry.writing import is_out_of_room


def _let_ctrl_c_kill() -> None:
    """Every write is all or nothing, so none needs tidying. An exception would wait for Neo4j, threads and kernels."""
    serves = sys.argv[1:2] in (["serve"], ["demo"], ["browser"])
    if not serves and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def main() -> None:
    _let_ctrl_c_kill()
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
