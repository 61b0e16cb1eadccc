"""Titles and names as a cataloguer writes them."""

import re

from catalog_match.fitting import clean, shortened
from engine.metadata.names import heading_parts

_ARTICLES = {
    "eng": "the|an|a",
    "spa": "el|la|los|las|un|una",
    "fre": "le|la|les|un|une|l",
    "por": "o|a|os|as|um|uma",
    "ger": "der|die|das|ein|eine",
    "ita": "il|lo|la|i|gli|le|un|una|uno|l",
}
_OPENING_MARKS = r"""["'“‘«¿¡(\[]{0,2}"""
_NO_ARTICLE = re.compile(
    r"A (?:to Z|& |and [A-Z]\b|is for|- )|(?:El|La|Los|Las) (?:Paso|Salvador|Angeles|Alamos|Vegas)"
)
_MAX_NAME_BYTES = 200


def non_filing_characters(title: str, language: str | None) -> int:
    """How many characters a catalog skips when it files the title: an article, with the space and quotes by it."""
    articles = _ARTICLES.get(language or "eng")
    if not articles or _NO_ARTICLE.match(title):
        return 0
    found = re.match(rf"{_OPENING_MARKS}(?:{articles})(?: |(?<=l)['’]){_OPENING_MARKS}(?=\w)", title, re.IGNORECASE)
    return found.end() if found else 0


def bare(text: str) -> str:
    """Without the marks at its end that ISBD would double."""
    return text.rstrip(" ,:;/=")


def with_period(text: str) -> str:
    return text if text.rstrip("\"'”’").endswith((".", "?", "!")) else text + "."


def in_a_list(names: list[str]) -> str:
    if len(names) <= 2:
        return " and ".join(names)
    return f"{', '.join(names[:-1])}, and {names[-1]}"


def personal_names(authors: tuple[str, ...]) -> list[str]:
    names = (bare(shortened(clean(author), _MAX_NAME_BYTES)) for author in authors)
    return list(dict.fromkeys(name for name in names if any(map(str.isalpha, name))))


def name_heading(name: str) -> tuple[str, list[tuple[str, str]]]:
    """The first indicator and the subfields of a 100 or 700. Degrees and honorifics are no part of a heading."""
    family, given, generation = heading_parts(name)
    if not given:
        return "0", [("a", f"{name},"), ("e", "author.")]
    after = [("c", f"{generation},")] if generation else []
    return "1", [("a", f"{family}, {given},"), *after, ("e", "author.")]
