"""A web page's trail from the home page down, from its markup or from a line such as "You are here: A > B"."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lxml import etree
from lxml.html import HtmlElement

from engine.reading.cleaning import clean
from engine.reading.excerpts import shortened
from engine.reading.furniture import Extents

_MOST_ITEMS, _MOST_TRIES, _MOST_STEPS = 20, 20, 1000
_LONGEST_TRAIL = 5000  # an element with more text wraps the page, whatever its name
_NAMING = frozenset({"class", "id", "aria-label", "itemtype", "itemprop", "typeof"})
_NAME = re.compile(r"crumb|migas?[\W_]?de[\W_]?pan|ruta de navegaci", re.IGNORECASE)
_WRAPPER_NAME = re.compile(r"\b(?:has|with|without|no)[-_]?(?:bread)?-?crumbs?", re.IGNORECASE)
_HERE = (
    r"(?:you are (?:now |currently )?(?:here|at|in)|(?:your|current) location"
    r"|(?:usted |ud\. )?(?:est[áa]s?|se encuentra) (?:aqu[íi]|en))"
)
_YOU_ARE_HERE = re.compile(rf"{_HERE}\s?(?:[:>»›]|$)", re.IGNORECASE)
_LABEL = re.compile(rf"(?:{_HERE}|breadcrumbs?(?: navigation| trail)?|ruta de navegación)\s?(?::|$)", re.IGNORECASE)
_HOME = re.compile(r".{0,30}\b(?:home(?: ?page)?|inicio|página principal)", re.IGNORECASE)
_ARROWS = ">»›→▸►"
_SEPARATOR = re.compile(rf"[{_ARROWS}|·•]|(?<!\S)(?:/|\\|::)(?!\S)")
_BLOCKS = frozenset({"br", "p", "div", "td", "tr", "table", "nav", "hr", "ul", "ol", "center", "body"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_ITEM, _LINE = "\x1f", "\x1e"  # breaks, which `clean` takes out of any text


def breadcrumbs(root: HtmlElement, extents: Extents, declared: Iterable[str]) -> tuple[str, ...]:
    """What the page shows, else what its JSON-LD has `declared`."""
    trails = chain(
        map(_marked_trail, islice(_marked(root, extents), _MOST_TRIES)),
        [list(filter(None, map(shortened, declared)))],
        (_written_trail(*start) for start in islice(_starts(root), _MOST_TRIES)),
    )
    return tuple(next(filter(None, trails), [])[:_MOST_ITEMS])


def _marked(root: HtmlElement, extents: Extents) -> Iterator[HtmlElement]:
    for element in filter(_is_named, root.iter()):
        # Some sites name each item, and not what holds them.
        following, parent = element.getnext(), element.getparent()
        is_item = element.tag in ("li", "a", "span") and following is not None and _is_named(following)
        holder = parent if is_item and parent is not None else element
        if holder.tag not in ("html", "body", "main") and 0 < extents[holder].length < _LONGEST_TRAIL:
            yield holder


def _is_named(element: HtmlElement) -> bool:
    names = " ".join([value for key, value in element.items() if key in _NAMING])
    return bool(_NAME.search(names) and _NAME.search(_WRAPPER_NAME.sub("", names)))


def _marked_trail(holder: HtmlElement) -> list[str]:
    listed = next((each for each in holder.iter("ol", "ul") if each.find("li") is not None), None)
    if listed is None and holder.find(".//h1") is not None:
        return []  # it holds the title too, and the trail is further in
    return _items(_flattened(holder if listed is None else listed).replace(_LINE, _ITEM))


def _starts(root: HtmlElement) -> Iterator[tuple[HtmlElement, str]]:
    """Each element in which a trail may begin, with the words that begin it."""
    for element in root.iter():
        text, tail = clean((element.text or "")[:200]), clean((element.tail or "")[:200])
        if label := _YOU_ARE_HERE.match(text):
            yield element, label[0]
        elif (label := _YOU_ARE_HERE.match(tail)) and (parent := element.getparent()) is not None:
            yield parent, label[0]
        elif element.tag == "a" and tail and tail[0] in _ARROWS and _HOME.fullmatch(text):
            yield element, text


def _written_trail(element: HtmlElement, start: str) -> list[str]:
    for holder in islice(chain([element], element.iterancestors()), 6):
        if holder.tag in _BLOCKS:
            _, found, rest = _flattened(holder, headings=True).partition(start)
            lines = (found * (not _YOU_ARE_HERE.match(start)) + rest).split(_LINE)
            if found and (items := next(filter(None, map(_items, lines)), [])):
                return items if len(items) > 1 else []  # else it may be the caption of a map
    return []


def _flattened(holder: HtmlElement, *, headings: bool = False) -> str:
    """Its text, with the breaks between items and between lines."""
    pieces = []
    walk = etree.iterwalk(holder, events=("start", "end"))
    for event, element in islice(walk, _MOST_STEPS):
        pieces.append(_ITEM if element.tag in ("a", "li") else _LINE if _ends_line(element) else "")
        if event == "end":
            pieces.append(_spaced(None if element is holder else element.tail))
        elif element.tag in _HEADINGS and not headings and element.find("a") is None:
            walk.skip_subtree()  # a label for screen readers
        elif element.tag == "img":
            pieces.append(_ITEM)  # an arrow
        else:
            pieces.append(_spaced(element.text))
    return "".join(pieces)


def _ends_line(element: HtmlElement) -> bool:
    return element.tag in _BLOCKS or element.tag in _HEADINGS


def _spaced(text: str | None) -> str:
    return clean(f"-{(text or '')[:_LONGEST_TRAIL]}-")[1:-1]  # the dashes keep a space at either end


def _items(text: str) -> list[str]:
    parts = (part.strip() for piece in text.split(_ITEM) for part in _SEPARATOR.split(piece))
    unlabelled = (part[label.end() :] if (label := _LABEL.match(part)) else part for part in parts)
    return [shortened(part.strip(" :")) for part in unlabelled if any(map(str.isalnum, part))]
