"""The offline copy of a web page."""

import codecs
from itertools import takewhile

from crawler.finding.pages import REFRESH, decode
from crawler.offline.banner import GUARD, Banner
from crawler.offline.elements import rewritten
from crawler.offline.linking import Linker
from crawler.offline.markup import Tag, doctype_of, tokens
from crawler.urls import canonical

_BEFORE_THE_BODY = {"html", "head", "title", "base", "meta", "link", "style", "script", "noscript", "noframes"}
_SPACE = "\t\n\f\r "


def rewrite_page(data: bytes, charset: str | None, linker: Linker, banner: Banner) -> bytes:
    """In UTF-8. The mark at its start outranks whatever a server says of it later."""
    linker.encoding, markup = decode(data, charset)
    parts = list(tokens(markup))
    tags = [each for each in parts if isinstance(each, Tag)]
    base = next((tag.get("href") for tag in tags if tag.name == "base" and "href" in tag.attributes), "")
    linker.base = linker.address(base) or linker.base
    refresh, leads_on_to = _refresh(tags, linker, banner.url)
    head, body = _start_of_head(parts), _start_of_body(parts)
    written = [rewritten(each, linker) if isinstance(each, Tag) else each for each in parts]
    if body is not None:
        written.insert(body, banner.markup(leads_on_to))
    written.insert(head, GUARD + refresh)
    return codecs.BOM_UTF8 + (doctype_of(markup) + "".join(written)).encode(errors="replace")


def _start_of_head(parts: list[Tag | str]) -> int:
    """A policy counts only in the head, and only for what follows it."""

    def opens(part: Tag | str) -> bool:
        return part.name in ("html", "head") and not part.is_end if isinstance(part, Tag) else not part.strip(_SPACE)

    return len(list(takewhile(opens, parts)))


def _start_of_body(parts: list[Tag | str]) -> int | None:
    """None for a page of frames, which anything before them would undo. Each frame has a banner of its own."""
    in_template = False
    for position, part in enumerate(parts):
        if isinstance(part, Tag) and part.name == "template":
            in_template = not part.is_end
        elif in_template:
            continue
        elif isinstance(part, str):
            if part.strip(_SPACE):
                return position
        elif part.name not in _BEFORE_THE_BODY and not part.is_end:
            return None if part.name == "frameset" else position + (part.name == "body")
    return len(parts)


def _refresh(tags: list[Tag], linker: Linker, own_url: str) -> tuple[str, str | None]:
    """The tag for one that stays within the copy, or else the address outside that the reader is only told of."""
    in_noscript = False
    for tag in tags:
        in_noscript = not tag.is_end if tag.name == "noscript" else in_noscript
        if tag.name != "meta" or tag.get("http-equiv").strip().lower() != "refresh" or in_noscript:
            continue
        found = REFRESH.match(tag.get("content"))
        reference = found[2].strip().strip("'\"") if found else ""
        url = linker.address(reference)
        if found and url and canonical(url) != canonical(own_url) and (destination := linker.link(reference)):
            if destination.is_outside:
                return "", destination.href
            return str(
                Tag("meta", {"http-equiv": "refresh", "content": f"{found[1] or 0}; url={destination.href}"})
            ), None
    return "", None
