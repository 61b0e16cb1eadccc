"""Whether a page keeps its content from a crawler, or asks it to stay away."""

import re
from collections.abc import Iterable, Sequence

from crawler.finding.outline import Outline
from crawler.model import Link

_MEANINGS = {"noindex": {"noindex"}, "nofollow": {"nofollow"}, "none": {"noindex", "nofollow"}}
_ADDRESSED = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)", re.DOTALL)
_WITH_A_VALUE = re.compile(r"[\w-]+\s*:[^,]*")  # as "max-image-preview: none"
_WARNING = re.compile(
    r"(?:enable|requires?|needs?|turn on|without)\b.{0,30}javascript|javascript.{0,20}(?:required|abled)"
)
_REQUESTS = re.compile(r"\bfetch\(|XMLHttpRequest|\.ajax\(|\.getJSON\(|axios|\bajax\s*:|document\.write")
_POSTBACK_PAGER = re.compile(r"__doPostBack\([^)]{0,200}Page\$")
_MOST_WORDS, _MOST_LINKS = 60, 2


def robots_directives(values: Iterable[str], product: str) -> frozenset[str]:
    """Of X-Robots-Tag headers and meta tags. One that begins with another robot's name is not for us."""
    found: set[str] = set()
    for value in map(str.lower, values):
        if addressed := _ADDRESSED.match(value):
            value = addressed[2] if addressed[1] == product.lower() else ""
        for word in re.split(r"[\s,;]+", _WITH_A_VALUE.sub("", value[:1000])):
            found |= _MEANINGS.get(word, set())
    return frozenset(found)


def needs_script(outline: Outline, links: Sequence[Link], script: str) -> bool:
    """It is all but empty and has a script that would fill it, or its list is paged by script alone."""
    fittings = outline.fittings
    if not (script or fittings.script_sources):
        return False
    if "__doPostBack" in script and _POSTBACK_PAGER.search(script):
        return True
    if sum(not link.navigation for link in links) > _MOST_LINKS or outline.prose > 7 * _MOST_WORDS:
        return False
    is_warned = "{{" in outline.text or _WARNING.search(outline.text.lower())
    return bool(fittings.has_app_root or is_warned or _REQUESTS.search(script) or not outline.text.strip())
