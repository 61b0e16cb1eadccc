"""Signs in links and addresses that two files are one work in two languages."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from engine.metadata.vocabulary import folded
from grouping.model import ABSENT, Member, Target

_PAIRS = """en:English es:Spanish fr:French de:German pt:Portuguese ru:Russian zh:Chinese vi:Vietnamese ko:Korean
    tl:Tagalog ar:Arabic ht:Creole ja:Japanese it:Italian pl:Polish hi:Hindi so:Somali fa:Persian"""
NAMES = {pair[:2]: pair[3:] for pair in _PAIRS.split()}
_OWN_NAMES = (
    "espanol",
    "francais",
    "deutsch",
    "portugues",
    "tieng viet",
    "kreyol",
    "haitian creole",
    "中文",
    "한국어",
    "русский",
)
_FOREIGN = "|".join(folded(name) for name in (*NAMES.values(), *_OWN_NAMES) if name != "English")
_OFFERS_A_TRANSLATION = re.compile(
    rf"(?:(?:download|view|read|also|available|pdf|version|in|en|leer|disponible) ){{0,4}}(?:{_FOREIGN})"
    r"(?: (?:version|translation|language|pdf|html|simplified|traditional|pp|[km]b?|\d+[km]?b?)){0,6}"
)
_IN_AN_ADDRESS = re.compile(rf"(?<![a-z])(?:{_FOREIGN}|english|eng|esp|spa|span|sp|{'|'.join(NAMES)})(?![a-z])")


def offered_beside(page: Member, targets: Sequence[Target]) -> Iterator[tuple[Member, Member]]:
    """ "Español" translates the document that is linked before it; if it leads to a web page, the page itself."""
    original = None
    for target in targets:
        member = target.member
        if len(target.link.text) < 60 and _OFFERS_A_TRANSLATION.fullmatch(folded(target.link.text)):
            if member.scope != ABSENT and (source := page if member.is_web_page else original):
                yield source, member
        elif not member.is_web_page:
            original = member


def without_language(url: str) -> str:
    """The same for /docs/flood.pdf, /es/docs/flood.pdf and /docs/flood_spanish.pdf."""
    host, _, path = unquote(url).partition("://")[2].partition("/")
    return " ".join([host, *_IN_AN_ADDRESS.sub(" ", folded(path)).split()])
