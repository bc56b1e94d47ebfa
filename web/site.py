"""What every route can reach."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Semaphore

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
    turn: Semaphore = field(default_factory=Semaphore)
    """One place for each core of a worker. Rankings that share a core would all end late, so they take turns."""


def site() -> Site:
    return current_app.extensions["apiloom"]


def workspace() -> ServedWorkspace:
    return site().workspace
