"""The Flask application."""

from flask import Flask

from . import routes  # noqa: F401  Importing it declares the API's operations.
from .errors import install_error_handlers
from .guards import install_guards
from .monitoring import install_monitoring
from .openapi import docs
from .operations import MAX_BODY_BYTES, IdConverter, api
from .pages import install_pages
from .site import Site


def create_app(site: Site) -> Flask:
    app = Flask(__name__)
    app.extensions["apiloom"] = site
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    app.url_map.converters["id"] = IdConverter
    app.url_map.merge_slashes = False
    install_monitoring(app)  # First, so that a refused request has an id and is counted too.
    install_guards(app)
    install_error_handlers(app)
    app.register_blueprint(api)
    app.register_blueprint(docs)
    install_pages(app)
    return app
