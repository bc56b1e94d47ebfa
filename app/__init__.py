"""The use cases, each written once for the command line, HTTP and Python."""

from ..registry.errors import ApiloomError
from .registry import Registry

__all__ = ["ApiloomError", "Registry"]
