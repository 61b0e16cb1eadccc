"""Parsing XML that is decoded already, with no entity or outside file, and saying plainly what is wrong with it."""

import re

from lxml import etree

_DECLARATION = re.compile(r"\A\s*(?:<\?xml\s[^>]*>)?")
# libxml2 words these for programmers.
_LIMITS = {
    "Excessive depth": "it nests its elements deeper than the limit of 256",
    "entity amplification": "its entities expand beyond the parser's limit",
    "XML_PARSE_HUGE": "a text or name in it is longer than the parser's limit",
}


def parse_decoded(text: str) -> etree._Element:
    """Whatever encoding it declares. Lines keep their numbers. Raises etree.XMLSyntaxError."""
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return etree.fromstring(text.encode(errors="replace"), parser)


def limit_reached(error: etree.XMLSyntaxError) -> str | None:
    return next((clause for sign, clause in _LIMITS.items() if sign in error.msg), None)
