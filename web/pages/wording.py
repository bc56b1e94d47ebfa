"""Helpers for the templates. They give plain strings, never markup, so Jinja escapes all that users wrote."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlencode

from flask import request, url_for

from ...registry.errors import NotTrained
from ..site import site, workspace

PLURALS = {"service": "services", "system": "systems", "category": "categories", "provider": "providers"}
_REFERS_TO = {"similar_systems": "system", "used_with": "service"}
_AGES = (("day", 86_400), ("hour", 3_600), ("minute", 60))


class Piece(NamedTuple):
    text: str
    value: str | None
    """What was looked for, if this piece is a match."""


def pieces(text: str, wanted: Mapping[str, str], whole_words: bool = False) -> list[Piece]:
    """Cut the text at every word that starts with a key of `wanted`, in any letter case."""
    keys = sorted(filter(None, wanted), key=len, reverse=True)
    if not keys:
        return [Piece(text, None)]
    choices = "|".join(f"({re.escape(key)})" for key in keys)
    ending = r"(?![^\W_])" if whole_words else r"[^\W_]{0,3}(?![^\W_])|(?=[^\W_])"
    found, end = [], 0
    for match in re.finditer(rf"(?<![^\W_])(?:{choices})(?:{ending})", text, re.IGNORECASE):
        found += [Piece(text[end : match.start()], None), Piece(match[0], wanted[keys[(match.lastindex or 1) - 1]])]
        end = match.end()
    return [*found, Piece(text[end:], None)]


def highlights(text: str, words: Iterable[str]) -> list[Piece]:
    return pieces(text, {word: word for word in words})


def reason_pieces(reason: Mapping[str, Any]) -> list[Piece]:
    """The reason's text, with the address of each record that it names."""
    links = {}
    if kind := _REFERS_TO.get(reason["kind"]):
        with suppress(NotTrained):
            catalogue = workspace().models.current().model.catalogue
            names = catalogue.systems if kind == "system" else catalogue.services
            links = {names.names[names.rows[id]]: page_of(kind, id) for id in reason["refs"] if id in names.rows}
    return pieces(reason["text"], links, whole_words=True)


def page_of(kind: str, id: str) -> str:
    return url_for(f"records.{kind}", id=id) if id.strip() else url_for("records.listing", plural=PLURALS[kind])


def this_page(**changes: Any) -> str:
    """The current address with other parameters. None removes one."""
    wanted: dict[str, Any] = request.args.to_dict() | changes
    return request.path + query_string((name, value) for name, value in wanted.items() if value)


def query_string(pairs: Iterable[tuple[str, Any]]) -> str:
    return f"?{encoded}" if (encoded := urlencode(list(pairs))) else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else PLURALS.get(noun, f'{noun}s')}"


def age(seconds: int) -> str:
    return next((f"{counted(seconds // size, unit)} ago" for unit, size in _AGES if seconds >= size), "just now")


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def figure(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if type(value) is int else "" if value is None else str(value)


def is_web_address(url: str | None) -> bool:
    """Only these become links: a record's `url` could be `javascript:`."""
    return bool(url and re.match(r"https?://\S+$", url, re.IGNORECASE))


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (age, counted, figure, highlights, is_web_address, percent, reason_pieces)
}
GLOBALS: dict[str, Any] = {
    "page_of": page_of,
    "this_page": this_page,
    "plurals": PLURALS,
    "has_read_key": lambda: site().keys.read is not None,
}
