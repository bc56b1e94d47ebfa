"""Highlights and pictures."""

import random
from itertools import combinations

import pytest

from apiloom.app.neighbourhoods import RELATIONS
from apiloom.web.factory import create_app
from apiloom.web.pages.pictures import ROW, picture_of, shorten
from apiloom.web.pages.wording import highlights


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("Takes Payments, not repayments", ["payment"], ["Payments"]),
        ("Cartography and cars", ["car"], ["Car", "cars"]),
        ("C++ (beta) and C#", ["c++", "(beta)"], ["C++", "(beta)"]),
        ("Größe in İstanbul", ["größe", ""], ["Größe"]),
        ("anything", [], []),
    ],
)
def test_highlights_mark_words_and_lose_no_text(text, words, marked):
    pieces = highlights(text, words)
    assert [piece.text for piece in pieces if piece.value] == marked
    assert "".join(piece.text for piece in pieces) == text


def test_wide_letters_shorten_a_label_sooner():
    assert (shorten("short", 9), shorten("a" * 20, 9), shorten("支" * 20, 9)) == (
        "short",
        "a" * 8 + "…",
        "支" * 4 + "…",
    )


@pytest.mark.parametrize("seed", range(10))
def test_no_rows_of_a_picture_overlap_and_it_says_what_is_left_out(seed):
    generator, groups = random.Random(seed), []
    for relation, (kind, title, weighed_by) in RELATIONS["service"].items():
        total = generator.choice([1, 3, 8, 2000])
        nodes = [{"id": f"n/{n}", "name": "x" * 90, "status": None, "weight": n} for n in range(min(total, 8))]
        groups.append(
            {
                "relation": relation,
                "kind": kind,
                "title": title,
                "weighed_by": weighed_by,
                "total": total,
                "nodes": nodes,
            }
        )
    with create_app(None).test_request_context():
        picture = picture_of({"kind": "service", "id": "hub", "name": "Hub", "groups": groups})
    assert picture["total"] - picture["shown"] == 1992 * len(picture["left_out"])
    for layout in picture["layouts"]:
        assert sum(row.role == "node" for row in layout.rows) == picture["shown"]
        assert all(0 < row.y < layout.height for row in layout.rows)
        assert all(a.x != b.x or abs(a.y - b.y) >= ROW for a, b in combinations(layout.rows, 2))
