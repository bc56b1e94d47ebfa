"""Laying out a neighbourhood as a picture. Each neighbour has a row of its own, so labels never overlap."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import log1p
from typing import Any

from flask import url_for

from .wording import PLURALS, counted, page_of

ROW = 25
GROUP_GAP = 18
WIDE, NARROW = 920, 330
REACH = 200
"""From the middle of the wide picture to each column of nodes."""
LABEL_CHARACTERS = 31
CENTRE_CHARACTERS = 22
_LISTS = {
    # The filter by which a list shows all of a relation.
    ("service", "used_by"): "service",
    ("category", "services"): "category",
    ("category", "systems"): "category",
    ("provider", "provides"): "provider",
    ("provider", "owns"): "owner",
}


@dataclass
class Row:
    role: str
    """heading, node or more"""
    text: str
    kind: str
    href: str | None = None
    tip: str = ""
    total: int | None = None
    """Of a heading: how many neighbours its group has."""
    strength: float = 0.0
    """Its weight among those of its group, from 0 to 1."""
    retired: bool = False
    x: float = 0
    y: float = 0
    direction: int = 1
    """In which its label runs."""
    edge: str = ""


@dataclass
class Layout:
    name: str
    width: int
    height: float
    centre: tuple[float, float]
    rows: list[Row] = field(default_factory=list)


def picture_of(around: dict[str, Any]) -> dict[str, Any] | None:
    if not (groups := around["groups"]):
        return None
    label = shorten(around["name"], CENTRE_CHARACTERS)
    half_width = max(40, 16 + 4.2 * _columns(label))
    return {
        "label": label,
        "half_width": half_width,
        "layouts": [_two_sided(_rows_by_group(around), half_width), _one_sided(_rows_by_group(around), half_width)],
        "shown": sum(len(group["nodes"]) for group in groups),
        "total": sum(group["total"] for group in groups),
        "left_out": [counted(hidden, g["kind"]) for g in groups if (hidden := g["total"] - len(g["nodes"]))],
    }


def shorten(text: str, columns: int) -> str:
    if _columns(text) <= columns:
        return text
    text = text[:columns]
    while _columns(text) >= columns:
        text = text[:-1]
    return f"{text.rstrip()}…"


def _columns(text: str) -> float:
    """Roughly its width, in ordinary letters."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" or c in "WM@" else 1.3 if c.isupper() else 1 for c in text)


def _rows_by_group(around: dict[str, Any]) -> list[list[Row]]:
    return [list(_rows(around, group)) for group in around["groups"]]


def _rows(around: dict[str, Any], group: dict[str, Any]) -> Iterator[Row]:
    kind, nodes, meaning = group["kind"], group["nodes"], group["weighed_by"]
    yield Row("heading", group["title"], kind, total=group["total"] if meaning else None)
    heaviest = max(node["weight"] for node in nodes)
    for node in nodes:
        name, retired = node["name"] or "", node["status"] == "retired"
        tip = (
            name
            + (" (retired)" if retired else "")
            + (f". {meaning.capitalize()}: {node['weight']:,}" if meaning else "")
        )
        strength = log1p(node["weight"]) / log1p(heaviest) if meaning and heaviest > 1 else 0.3
        href = page_of(kind, node["id"] or "")
        yield Row("node", shorten(name, LABEL_CHARACTERS), kind, href, tip, strength=strength, retired=retired)
    if hidden := group["total"] - len(nodes):
        by = _LISTS.get((around["kind"], group["relation"]))
        listed = url_for("records.listing", plural=PLURALS[kind], **{by: around["id"]}) if by else None
        yield Row("more", f"and {hidden:,} more", kind, listed)


def _height(groups: list[list[Row]]) -> float:
    return sum(ROW * len(rows) + GROUP_GAP for rows in groups) - GROUP_GAP


def _place(groups: list[list[Row]], x: float, top: float, direction: int) -> list[Row]:
    y = top + ROW / 2
    for rows in groups:
        for row in rows:
            row.x, row.y, row.direction = x, y, direction
            y += ROW
        y += GROUP_GAP
    return [row for rows in groups for row in rows]


def _two_sided(groups: list[list[Row]], half_width: float) -> Layout:
    sides: dict[int, list[list[Row]]] = {-1: [], 1: []}
    for rows in groups:
        min(sides.values(), key=_height).append(rows)
    height = max(map(_height, sides.values())) + ROW
    x, y = WIDE / 2, height / 2
    layout = Layout("wide", WIDE, height, (x, y))
    for direction, side in sides.items():
        layout.rows += _place(side, x + direction * REACH, (height - _height(side)) / 2, direction)
    for row in layout.rows:
        start = x + row.direction * half_width
        bend = (start + row.x) / 2
        row.edge = f"M{start:.0f} {y:.0f}C{bend:.0f} {y:.0f} {bend:.0f} {row.y:.0f} {row.x:.0f} {row.y:.0f}"
    return layout


def _one_sided(groups: list[list[Row]], half_width: float) -> Layout:
    """For a phone: a tree that hangs from the top."""
    top, trunk = 2 * ROW, 22
    layout = Layout("narrow", NARROW, top + _height(groups) + 4, (half_width + 2, 20), _place(groups, 52, top, 1))
    above = 36.0
    for row in layout.rows:
        if row.role != "heading":
            row.edge = f"M{trunk} {above:.0f}V{row.y - 10:.0f}q0 10 10 10H{row.x:.0f}"
            above = row.y - 10
    return layout
