"""The pages. The server renders them whole; a small script swaps in the part that changes."""

from flask import Flask

from . import compose, overview, records, search, session, wording


def install_pages(app: Flask) -> None:
    for module in (compose, search, records, overview, session):
        app.register_blueprint(module.pages)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(wording.FILTERS)
    app.jinja_env.globals.update(wording.GLOBALS)
