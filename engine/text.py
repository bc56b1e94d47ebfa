"""From descriptions to sentences and words (iSRec, section 4.1)."""

import html
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

STOP_WORDS = frozenset(
    """
    a about above across after again against all along already also although always am among an and another any
    anyone anything are aren around as at be because been before being below between both but by can cannot could
    couldn d did didn do does doesn doing don down during each eg either else etc even ever every few for from
    further had hadn has hasn have haven having he her here hers herself him himself his how however i ie if in into
    is isn it its itself just ll m many may me might more most much must my myself neither no nor not now of off on
    once one only onto or other others our ours ourselves out over own per re s same shall she should shouldn since
    so some someone something such t than that the their theirs them themselves then there these they this those
    though through thus to too under until up upon us ve very via was wasn we were weren what when whenever where
    whether which while who whom whose why will with within without won would wouldn yet you your yours yourself
    yourselves
    """.split()  # noqa: SIM905
)
MAX_MODELLED_CHARACTERS = 20_000

_ELEMENTS = (
    "a|abbr|article|b|big|blockquote|br|caption|center|code|dd|del|details|div|dl|dt|em|figure|font|h[1-6]|hr|i|iframe|"
    "img|kbd|li|mark|ol|p|picture|pre|s|section|small|source|span|strike|strong|sub|summary|sup|table|tbody|td|tfoot|th|"
    "thead|tr|tt|u|ul|video|html|head|body|meta|link|title|script|style|svg|path"
)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.{0,9000}?</\1>|(```|~~~).{0,9000}?\2", re.DOTALL | re.I)
_EMBEDDED = re.compile(r"\bdata:[\w/+.-]{1,60};base64,[\w+/=]*|\x1b\[[0-9;]*m")
_MARKDOWN_APPARATUS = re.compile(r"^ {0,3}(?:\[[^\[\]\n]+\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?|```\w*)[ \t]*$", re.MULTILINE)
_NAMESPACE = re.compile(r"\A(?:io\.github|[a-z]{2,8})\.(?=[\w.-]+/[\w.-]+(?:\n\n|\Z))")
_BLOCK_END = re.compile(r"</(?:p|div|li|h[1-6]|tr)>|<br ?/?>", re.IGNORECASE)
_TAG = re.compile(rf"</?(?:{_ELEMENTS})(?:\s[^<>]*)?/?>|</[\w-]+>|<[\w:-]+(?:\s[^<>=]*=[^<>]*|\s?/)>", re.IGNORECASE)
_TARGET = r"(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])"
_MARKDOWN_IMAGE = re.compile(rf"!\[[^\[\]]*\]{_TARGET}")
_PAIRED_TAG = re.compile(r"</([\w:-]+)>")
_MARKDOWN_LINK = re.compile(rf"\[([^\[\]]*)\]{_TARGET}")
_URL = re.compile(r"\bhttps?://[^\s<>]*[^\s<>.,;:!?)]")
_MARKDOWN_MARK = re.compile(r"^[ \t]*(?:#{1,6}|[-*+>])[ \t]+|[*`~]+|(?<!\w)_+|(?<!_)_+(?!\w)", re.MULTILINE)
_MARKUP_SIGN = re.compile(r"[<&\[*`~_#>]|://|^[ \t]*[-+] ", re.MULTILINE)
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")

# Scripts in which spaces do not mark off words: Thai, Lao, Burmese, Khmer, kana, Han, and Hangul with its particles.
# Indic vowel signs are no `\w`, yet belong to their word.
_UNSPACED = (
    "\u0e01-\u0e5b\u0e81-\u0edf\u1000-\u1049\u1780-\u17d3"
    "\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
)
_TOKEN = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+")
_ASCII_TOKEN = re.compile(r"[a-z0-9]+")
_UNSPACED_START = re.compile(rf"[{_UNSPACED}]")
# Marks that writers put in or leave out: Latin and Greek accents, Hebrew and Arabic vowels, soft hyphens.
_ACCENT = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+|[\u00ad\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652\u0670]")
_HYPHENATED_E = re.compile(r"\be-(?=mail|commerce|book|sign|learning)")
_SENTENCE_BREAK = re.compile(r"[.!?][\"')\]]*\s+\S")
_NOTICES = ("no longer", "deprecated", "discontinued", "shut down", " is retired", "been retired", "for historical")
_LINE_BREAK = re.compile(r"\n\s*\n|\n(?![a-z])|(?<=[。！？])")


def plain(text: str) -> str:
    """The text as a reader sees it: without HTML, Markdown, entities and addresses."""
    if "base64," in text or "\x1b" in text:
        text = _EMBEDDED.sub("", text)
    # In io.github.ada/weather, the name of an MCP server, "io" and "github" say nothing about it.
    text = _NAMESPACE.sub("", text[:MAX_MODELLED_CHARACTERS])
    if _MARKUP_SIGN.search(text):
        text = html.unescape(html.unescape(text))  # Crawled text is often escaped twice.
        text = _BLOCK_END.sub("\n", _MARKDOWN_APPARATUS.sub("", _HIDDEN.sub(" ", text)))
        for element in set(_PAIRED_TAG.findall(text)):  # `<name>` is a word, unless `</name>` shows it to be a tag.
            text = text.replace(f"<{element}>", " ")
        text = _TAG.sub(" ", text)
        text = _MARKDOWN_LINK.sub(r"\1", _MARKDOWN_IMAGE.sub(" ", text))
        text = _MARKDOWN_MARK.sub("", _URL.sub("", text))
    return _SPACES.sub(" ", text).strip()


def without_notices(plain_text: str) -> str:
    """Without the sentences that say that a service has closed, which would make all closed services look alike."""
    lowered = plain_text.lower()
    if not any(notice in lowered for notice in _NOTICES):
        return plain_text
    parts = re.split(r"(?<=[.!?\]])\s+|\n+", plain_text)
    return " ".join(part for part in parts if not any(notice in part.lower() for notice in _NOTICES))


def sentences(plain_text: str) -> list[str]:
    lines = (line.strip() for line in _LINE_BREAK.split(plain_text))
    # Importing nltk takes over a second, and most requests are one sentence.
    return [
        part for line in lines if line for part in (_punkt().tokenize(line) if _SENTENCE_BREAK.search(line) else [line])
    ]


def tokens(plain_text: str) -> list[str]:
    """Lower-case words as written, stop words included. Scripts without spaces give overlapping pairs of characters."""
    if plain_text.isascii():
        return _ASCII_TOKEN.findall(_HYPHENATED_E.sub("e", plain_text.lower()))
    folded = _ACCENT.sub("", unicodedata.normalize("NFKD", plain_text).casefold())
    found: list[str] = []
    for token in _TOKEN.findall(_HYPHENATED_E.sub("e", unicodedata.normalize("NFC", folded))):
        if len(token) > 2 and _UNSPACED_START.match(token):
            found.extend(token[start : start + 2] for start in range(len(token) - 1))
        else:
            found.append(token)
    return found


def words(plain_text: str) -> list[str]:
    """The lemmas that carry meaning, in order."""
    return [word for word in map(lemma, tokens(plain_text)) if word]


@lru_cache(maxsize=1 << 17)
def lemma(token: str) -> str:
    """The dictionary form of a token, or "" for a stop word."""
    if token in STOP_WORDS:
        return ""
    # Short tokens are mostly acronyms (aws, gps), which a dictionary mistakes for plurals.
    if len(token) <= 3 or not (token.isascii() and token.isalpha()):
        return token
    import simplemma

    base = simplemma.lemmatize(token, lang="en").lower()
    return base if base.isalpha() and base not in STOP_WORDS else token


def is_english(token: str) -> bool:
    import simplemma

    return simplemma.is_known(token, lang="en")


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = {"e.g", "i.e", "vs", "inc", "ltd", "co", "corp", "u.s", "u.k", "dr", "mr", "ms", "st"}
    return PunktSentenceTokenizer(parameters)
