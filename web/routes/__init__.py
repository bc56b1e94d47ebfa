"""The API's routes. Importing a module declares its operations."""

from . import asking, exploring, records, training

__all__ = ["asking", "exploring", "records", "training"]
