"""The guided tour for Neo4j Browser: a slide for each query of the library, with values from this registry."""

from html import escape

from .. import cypher

CHAPTERS = {
    "The catalogue": ("statistics", "popular_services", "largest_categories", "find"),
    "Neighbourhoods": ("system_neighbourhood", "category_neighbourhood", "provider_neighbourhood", "used_together"),
    "What depends on what": ("service_impact", "provider_impact", "retired_in_use"),
    "Meta-paths": tuple(f"{query}_p{path}" for path in "1346" for query in ("nearest", "pathsim")),
    "Recommendations": ("weights", "overall_similarity", "recommend_for_system"),
    "Meaning": ("search_word", "search_phrase", "search_keywords", "similar_services", "service_topics"),
}
"""A query that is not listed joins the last chapter."""
SCHEMA = """\
(:System)-[:USES|EXPOSES]->(:Service)
(:System|Service)-[:LABELED_WITH]->(:Category)
(:System|Service)-[:DESCRIBED_BY]->(:Content)
(:Provider)-[:PROVIDES]->(:Service)
(:Provider)-[:OWNS]->(:System)

// Training adds
(:System)-[:SIMILAR_TO]->(:System)
(:Word), (:Topic), (:MetaPath), and vectors on (:Content)"""


def tour_html(examples: dict[str, str]) -> str:
    chapter_of = {name: chapter for chapter, names in CHAPTERS.items() for name in names}
    chapter_of |= {name: [*CHAPTERS][-1] for name in cypher.library() if name not in chapter_of}
    slides = [_query_slide(chapter, cypher.library()[name], examples) for name, chapter in chapter_of.items()]
    contents = "".join(f"<li>{chapter}</li>" for chapter in CHAPTERS)
    welcome = _slide(
        "Your apiloom registry",
        "<p>Each slide holds one query. Click it to put it in the editor, change what you like, and run it.</p>"
        f"<ol>{contents}</ol><p>The arrows below turn the slides.</p>",
        f'<pre class="pre-scrollable">{escape(SCHEMA)}</pre>'
        "<p>You may edit the registry here. The next <code>apiloom train</code> learns from it, and "
        "<code>apiloom status</code> names any node that breaks the schema.</p>",
    )
    return (
        f'<article class="guide"><carousel class="deck container-fluid">{welcome}{"".join(slides)}</carousel></article>'
    )


def _query_slide(chapter: str, query: cypher.LibraryQuery, examples: dict[str, str]) -> str:
    return _slide(
        chapter,
        f"<p><b>{_text(query.purpose)}</b></p><p>{_text(query.details.replace('`', ''))}</p>"
        f"<p><code>apiloom cypher {query.name}</code></p>",
        f'<pre class="pre-scrollable code runnable">{_text(query.with_values(examples))}</pre>',
    )


def _slide(title: str, aside: str, main: str) -> str:
    columns = f'<div class="col-sm-3"><h3>{title}</h3>{aside}</div><div class="col-sm-9">{main}</div>'
    return f'<slide class="row-fluid">{columns}</slide>\n'


def _text(text: str) -> str:
    """Browser cuts from a guide whatever looks like `onclick=...`, even in text, so equals signs are escaped too."""
    return escape(text).replace("=", "&#61;").encode("ascii", "xmlcharrefreplace").decode()
