"""The words that tell the parts of an article's head from one another."""

import re
from functools import cache

from engine.metadata.vocabulary import folded, squeezed, vocabulary

INSTITUTION = re.compile(
    r"(?i)\b(?:univ(?:\.|ersi|erz)|uniwers|[ei]n?stitu[tu]|inst\.|d[eéi]part[ae]?ment|dipartimento|dept\b|labora[td]"
    r"|labs?\b|facul[td]|fakult|school|[eé]cole|escuela|hochschule|college|academy|academia|polyte|polit[eé]c"
    r"|cent(?:er|re|ro)s?\b"
    r"|zentrum|hospital|h[oô]pital|clinic\b|klinik|division|museum|observator|foundation|corporation|corp\b|company"
    r"|inc\b|ltd\b|llc\b|gmbh|agency|ministry|bureau|council|survey\b|service\b|administration|research\b|consortium"
    r"|technologies|program(?:me)? in\b|office of|branch\b|unit\b|group\b|initiative"
    r"|(?-i:AG\b|CNRS|INRIA|INSERM|CSIRO|CERN"
    r"|NASA|NOAA|USDA|MIT\b|ETH\b|EPFL|IBM|AI\b)|google|microsoft|deepmind|facebook|amazon\b|inria)"
)
LABEL = re.compile(  # of what a publisher notes on a first page
    r"(?i)\W{0,3}(?:(?:manuscript |paper )?(?:received|accepted|submitted|revised|published)\b|available online"
    r"|(?:\w+ )?edit(?:ors?|ed by)\b|reviewed by|communicated by|contributed by|copyright|©|citation:"
    r"|(?:how to )?cite this"
    r"|(?:authors? (?:for|to whom) |address |for |to whom )?correspond|funding\b|competing interest|data availab"
    r"|(?:present|current) address|now at\b|specialty section|article history|these authors|equal contrib|dated?:)"
)
OPENS_THE_TEXT = re.compile(
    r"(?i)(?:[\dI]\.?0? ?(?:\| )?)?(?:a ?b ?s ?t ?r ?a ?c ?t\b|resumen\b|key ?words?\b|index terms"
    r"|(?:summary|introduction|introducción|background|nomenclature|contents|highlights"
    r"|a ?r ?t ?i ?c ?l ?e ?i ?n ?f ?o)"
    r"(?:[:.]|$))"
)
_QUALIFIERS = "original|research|regular|full|length|short|brief|rapid|invited|special|technical|clinical|mini|review"
_TRIMMINGS = re.compile(rf"^(?:{_QUALIFIERS}|scientific|methodology|open(?:access)?){{0,3}}")


def is_article_type(text: str) -> bool:
    """As "Original Research Article" is, however its letters are spaced."""
    if len(text) > 70 or not (plain := squeezed(text).removesuffix("openaccess") or squeezed(text)):
        return False
    return plain in _article_types() or _TRIMMINGS.sub("", plain) in {"", *_article_types()}


def is_region(text: str) -> bool:
    """A country or a state."""
    plain = folded(text)
    return plain in vocabulary("countries") or plain in vocabulary("states")


@cache
def _article_types() -> frozenset[str]:
    return frozenset(map(squeezed, vocabulary("article_types")))
