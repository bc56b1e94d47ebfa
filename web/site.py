"""What every route can reach."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import current_app

from ..app.keys import Keys
from ..app.serving import ServedWorkspace
from .hosts import Hosts


@dataclass(frozen=True)
class Site:
    workspace: ServedWorkspace
    keys: Keys
    hosts: Hosts
    after_write: Callable[[], None]
    """Has the model take in a write that was just committed."""


def site() -> Site:
    return current_app.extensions["apiloom"]


def workspace() -> ServedWorkspace:
    return site().workspace
