"""Running the application under gunicorn."""

from flask import Flask
from gunicorn.app.base import BaseApplication

from ..app.settings import Settings
from ..app.workspace import Workspace
from .factory import create_app


def run(settings: Settings, port: int) -> None:
    class Server(BaseApplication):
        def load_config(self) -> None:
            self.cfg.set("bind", f"127.0.0.1:{port}")
            self.cfg.set("threads", 4)

        def load(self) -> Flask:
            return create_app(Workspace(settings))

    print(f"Serving on http://127.0.0.1:{port}", flush=True)
    Server().run()
