"""The federal body that a reference names, outside its title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.entities.government.numbers import AMBIGUOUS
from engine.metadata.corporate.authorities import Authorities
from engine.metadata.corporate.authority_lists import Body
from engine.metadata.corporate.body_index import COUNTRY, Mention
from engine.metadata.values.places import find_places, is_state

_PRINTER = re.compile(r"(?i:\bGov(?:ernmen)?'?t\.? (?:Print(?:ing|\.)|Publishing) Off)|\b(?:US)?GPO\b|\bG\.P\.O\.")
_ONLY_DISTRIBUTES = ("Government Printing Office", "Government Publishing Office", "Technical Information")
_SHORT_NAME = re.compile(
    r"(?:^|(?<=[.,;:(\[/”\"]) ?|(?P<country>\bU\.? ?S\.? ))(?P<name>[A-Z]{3,6})(?=$| ?[.,;:(\[\])/]| \d| [A-Z][a-z])"
)
_ABROAD = re.compile(
    r"\b(?:Australian?|Canad(?:a|ian)|Ottawa|Ontario|Canberra|Victoria|Queensland|British|U\.?K|United Kingdom|London"
    r"|England|Scotland|Ireland|Dublin|Wexford|New Zealand|India|Delhi|China|Beijing|Taiwan|Japan|Tokyo|Korea|Danish"
    r"|Denmark|Swed(?:en|ish)|German|Europe(?:an)?|Geneva|Africa|Pretoria|Ghana|Nigeria|Philippines|Ministry|HMSO"
    r"|Stationery Office|Commonwealth|Queen's Printer)\b"
)
_CONTINUES = re.compile(r" (?:of|for|and|&|on) (?!the U|America)")
_ENDS_A_PHRASE = re.compile(r"(?:^|[.,;:(\[/\"”–—-] ?|\d |(?i:\b(?:the|by|for|to|and|from)) )$")
_STATES_HAVE_ONE = re.compile(
    r"Department of (?!Defense|State|the )|Environmental Protection Agency|Geological Survey|Forest Service"
    r"|Bureau of Mines|House$|Senate$|Office of Management"
)


@dataclass(frozen=True, slots=True)
class Issuer:
    printed: str
    heading: str


def issuer_in(text: str, authorities: Authorities) -> Issuer | None:
    """Of a department and its office, the office."""
    named = [(printed, body) for printed, body in _named(text, authorities) if not _only_distributes(body)]
    if not named:
        return None
    first = named[0][1]
    below = [each for each in named if first in authorities.ancestors(each[1])]
    printed, body = max(below, key=lambda each: len(authorities.ancestors(each[1])), default=named[0])
    return Issuer(printed, body.heading)


def may_name_one(text: str, authorities: Authorities) -> bool:
    """Most references name no body at all, and can be spared the rest."""
    return bool(re.search("[A-Z]{3}", text) or _PRINTER.search(text) or any(authorities.index.mentions(text)))


def names_the_printer(text: str) -> bool:
    return bool(_PRINTER.search(text)) and not _ABROAD.search(text)


def _named(text: str, authorities: Authorities) -> Iterator[tuple[str, Body]]:
    after = 0  # the end of the latest name
    for mention in authorities.index.mentions(text):
        if _is_federal(mention, text, after, authorities):
            after = mention.end
            yield text[mention.start : mention.end], mention.name.body
    for found in _SHORT_NAME.finditer(text):
        body = authorities.by_abbreviation(found["name"])
        is_plain = not (AMBIGUOUS.fullmatch(found["name"]) or _ABROAD.search(text) or _is_a_states(found["name"], text))
        if body and (found["country"] or is_plain):
            yield found[0].strip(), body


def _is_federal(mention: Mention, text: str, after: int, authorities: Authorities) -> bool:
    if mention.with_country or COUNTRY in mention.name.key:
        return True
    before = text[after : mention.start]
    follows_its_parent = not before.strip() or authorities.by_abbreviation(before.split()[-1])
    if not (follows_its_parent or _ENDS_A_PHRASE.search(before[-12:])) or _CONTINUES.match(text, mention.end):
        return False
    is_a_common_word = len(mention.name.key) < 2 or mention.name.key == ("air", "force")
    return not (is_a_common_word or _ABROAD.search(text) or _is_a_states(mention.name.body.heading, text))


def _is_a_states(name: str, text: str) -> bool:
    """A body of a name that states use too, beside a state, a town or a university."""
    if name != "EPA" and not _STATES_HAVE_ONE.search(name):
        return False
    if re.search(r"\bU\. ?S\.|\bUS(?:DA|GS|EPA)?\b|United States|Washington,? D\.? ?C", text):
        return False
    is_placed = name != "EPA" and any(find_places(text))
    pieces = (each.strip().removeprefix("State of ") for each in re.split(r"[,.;:()]", text))
    has_a_state = any(len(each) > 3 and is_state(each) for each in pieces)
    return is_placed or has_a_state or bool(re.search(r"Universit|College|County", text))


def _only_distributes(body: Body) -> bool:
    return any(name in body.heading for name in _ONLY_DISTRIBUTES)
