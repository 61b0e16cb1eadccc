"""Telling a web page's main text from the banners, menus and footers around it and within it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

_MAIN = ("//main | //*[@role='main']", "//*[@id='main-content' or @id='content' or @id='main']")
_ROLES = {"navigation", "banner", "contentinfo", "search", "complementary", "dialog"}
_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|masthead|skip|share|social|pager|pagination"
    r"|(?:left|top|side|main|global|sub)(?:nav|menu)|language-?(?:switcher|selector|link)|usa-banner|cookie-?(?:banner|notice|consent)"
    r"|(?:document|page)-?(?:actions|tools))(?:$|[\s_-])",
    re.IGNORECASE,
)
_CONTROL = re.compile(
    r"\W*(?:(?:(?:go |back |return |scroll )?to (?:the )?)?top(?: of (?:the |this )?page)?|skip (?:to |nav).*"
    r"|print(?: this)?(?: page)?|(?:share|e-?mail) this(?: page)?|rss(?: feed)?|volver arriba|imprimir"
    r"|(?:in |en )?(?:english|español))\W*",
    re.IGNORECASE,
)
_LIST_LABEL = re.compile(
    r"(?:(?:monthly )?archives|categories|recent (?:posts|entries)|related topics|follow us|quick links):?",
    re.IGNORECASE,
)
_LONGEST_CONTROL, _LONGEST_LIST = 40, 3000
_MENU_HOLDERS = ("ul", "ol", "div", "table", "td", "p")
_FEWEST_MENU_LINKS = 4


class Extent(NamedTuple):
    length: int  # of an element's text, without spaces
    linked: int  # how much of it is the text of links
    links: int
    has_title: bool


Extents = dict[HtmlElement, Extent]


def measure(root: HtmlElement) -> Extents:
    """In one pass from the leaves up: asking each element for its text would take quadratic time."""
    extents: Extents = {}
    for element in reversed(list(root.iter())):
        own = "".join([element.text or "", *(child.tail or "" for child in element)])
        length, linked, links, has_title = len("".join(own.split())), 0, 0, element.tag == "h1"
        for inner in map(extents.__getitem__, element):
            length, linked, links = length + inner.length, linked + inner.linked, links + inner.links
            has_title |= inner.has_title
        if element.tag == "a" and element.get("href") is not None:
            linked, links = length, 1
        extents[element] = Extent(length, linked, links, has_title)
    return extents


def main_element(root: HtmlElement, extents: Extents) -> HtmlElement:
    for path in _MAIN:
        candidates: list[HtmlElement] = root.xpath(path)
        longest = max(candidates, key=lambda element: extents[element].length, default=None)
        if longest is not None and extents[longest].length > 50:
            return longest
    return root


def furniture_in(main: HtmlElement, extents: Extents) -> Iterator[HtmlElement]:
    whole, waiting = extents[main].length, list(reversed(main))
    before_title = extents[main].has_title
    while waiting:
        element = waiting.pop()
        extent = extents[element]
        before_title &= element.tag != "h1"
        # Themes put names such as "has-sidebar" on the wrapper of the main text, and its title in a <header>.
        minor = not extent.has_title and extent.length < 0.6 * whole
        is_navigation = element.tag == "nav" or element.get("role") == "navigation"
        if is_navigation or (minor and _is_furniture(element, extent, before_title)):
            yield element
        else:
            waiting += reversed(element)


def _is_furniture(element: HtmlElement, extent: Extent, before_title: bool) -> bool:
    if _is_marked(element) or _is_control(element, extent) or _is_list_of_other_pages(element, extent):
        return True
    return before_title and _is_menu(element, extent)


def _is_marked(element: HtmlElement) -> bool:
    named = _NAME.search(f"{element.get('id', '')} {element.get('class', '')}")
    return bool(named) or element.tag in ("aside", "footer", "header") or element.get("role") in _ROLES


def _is_control(element: HtmlElement, extent: Extent) -> bool:
    """A link that stands alone and leads to the top of the page, to the printer or to another language."""
    if element.tag not in ("p", "div", "li") or extent.links != 1 or not 0 < extent.linked == extent.length:
        return False
    if extent.length > _LONGEST_CONTROL:
        return False
    return bool(_CONTROL.fullmatch(" ".join(element.text_content().split())))


def _is_list_of_other_pages(element: HtmlElement, extent: Extent) -> bool:
    if element.tag not in ("div", "section") or not extent.length / 2 < extent.linked < _LONGEST_LIST:
        return False
    label = next((text.strip() for text in islice(element.itertext(), 20) if text.strip()), "")
    return bool(_LIST_LABEL.fullmatch(label))


def _is_menu(element: HtmlElement, extent: Extent) -> bool:
    """Older sites do not mark their menus."""
    return element.tag in _MENU_HOLDERS and extent.links >= _FEWEST_MENU_LINKS and extent.linked > 0.8 * extent.length
