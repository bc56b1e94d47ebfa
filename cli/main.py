"""The entry point. Commands import what they need when they run, which keeps `--help` quick."""

import importlib
import pkgutil
import sys

from ..registry.errors import ApiloomError
from . import commands
from .common import app

for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}")


def main() -> None:
    try:
        app(prog_name="apiloom")
    except (ApiloomError, OSError) as error:
        from .output import printable

        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(1)


if __name__ == "__main__":
    main()
