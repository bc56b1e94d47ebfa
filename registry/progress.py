"""How long jobs say what they are doing."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Called with a short description as each step begins."""


def silent(step: str) -> None:
    """Report nothing."""
