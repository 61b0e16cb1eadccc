"""What becomes of each tag in the offline copy."""

import html
import re
from collections.abc import Iterator

from crawler.offline.banner import MARK, outside_link
from crawler.offline.linking import Linker, Use
from crawler.offline.markup import Tag, escaped_text
from crawler.offline.styles import NOTHING, rewrite_style

# With scripts off, what `noscript` holds is to be shown; a browser that is merely forbidden to run them would hide it.
_LEFT_OUT = {"script", "noscript", "noembed", "noframes", "param", "applet", "portal", "fencedframe"}
# `integrity` would refuse a rewritten style sheet, and `crossorigin` any local file.
_UNWANTED = {
    *("integrity", "crossorigin", "nonce", "ping", "srcdoc", "action", "formaction", "manifest", "codebase"),
    *("archive", "classid", "imagesrcset", "attributionsrc", "lowsrc", "dynsrc", "xml:base"),
}
_FRAMES = {"iframe": "src", "frame": "src", "embed": "src", "object": "data"}
_HREFS = ("href", "xlink:href")
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,+|\s+([^,]*)|\Z)")
_OPENS_A_TAG = re.compile(r"<(?=[a-zA-Z/?]|!(?!--))")
_HIDING = re.compile(r"<!\[CDATA\[|\]\]>|<!--")


def rewritten(tag: Tag, linker: Linker) -> str:
    if tag.name == "script":
        linker.loaded(tag.get("src"), Use.SCRIPT)  # its original is kept, though it never runs
    if tag.name in _LEFT_OUT:
        return ""
    if tag.is_end:
        return "" if tag.name in ("xmp", "plaintext") else str(tag)
    kept = tag.attributes.items()
    tag.attributes = {name: value for name, value in kept if name not in _UNWANTED and not name.startswith("on")}
    if "style" in tag.attributes:
        tag.attributes["style"] = rewrite_style(tag.get("style"), linker)
    _make_content_safe(tag, linker)
    match tag.name:
        case "meta":
            return "" if {"http-equiv", "charset"} & tag.attributes.keys() else str(tag)
        case "base":
            return str(Tag("base", {"target": tag.get("target")})) if tag.get("target") else ""
        case "link":
            return _link(tag, linker)
        case name if name in _FRAMES:
            return _frame(tag, _FRAMES[name], linker)
        case "a" | "area":
            _anchor(tag, linker)
        case _:
            _media(tag, linker)
    return str(tag)


def _make_content_safe(tag: Tag, linker: Linker) -> None:
    """Inside SVG a browser finds tags even in `style` and `title`."""
    if tag.content is None:
        return
    if tag.name == "style":
        tag.content = _OPENS_A_TAG.sub(r"\\3c ", rewrite_style(_HIDING.sub(" ", tag.content), linker))
    elif tag.name in ("xmp", "plaintext"):
        tag.name, tag.content = "pre", html.escape(tag.content)
    else:
        tag.content = "" if tag.name == "iframe" else escaped_text(tag.content)


def _link(tag: Tag, linker: Linker) -> str:
    """Other relations show nothing, and some make a browser call a host in advance."""
    relations = tag.get("rel").lower().split()
    if not {"stylesheet", "icon"} & set(relations):
        return ""
    path = linker.loaded(tag.get("href"), Use.STYLE if "stylesheet" in relations else Use.MEDIA)
    rel = " ".join(each for each in relations if each in ("alternate", "stylesheet", "icon"))
    return str(Tag("link", tag.attributes | {"rel": rel, "href": path})) if path else ""


def _anchor(tag: Tag, linker: Linker) -> None:
    for name in (each for each in _HREFS if each in tag.attributes):
        if (destination := linker.link(tag.get(name))) is None:
            del tag.attributes[name]
            continue
        tag.attributes[name] = destination.href
        if destination.is_outside:
            tag.attributes |= {MARK: "outside", "rel": "external noreferrer", "target": "_top"}
            tag.attributes["title"] = f"{tag.get('title')} (leaves the harvested copy)".strip()


def _frame(tag: Tag, source: str, linker: Linker) -> str:
    reference = tag.attributes.pop(source, "")
    path = linker.loaded(reference, Use.FRAME)
    if path and path.partition("#")[0].endswith(".svg"):  # as a picture it can neither run nor load anything
        sizes = {name: tag.get(name) for name in ("width", "height", "class", "style") if tag.get(name)}
        return str(Tag("img", {"src": path, "alt": tag.get("title"), **sizes}))
    if path:
        return str(Tag(tag.name, tag.attributes | {source: path}, content=tag.content))
    if tag.name == "frame":  # it holds its place among the others
        return str(tag)
    outside = linker.outside(reference)
    return outside_link(outside.href, f"Embedded content that is not in this copy: {outside.href}") if outside else ""


def _media(tag: Tag, linker: Linker) -> None:
    attributes = tag.attributes
    if tag.name in ("img", "source"):  # a script would have done this as the reader scrolled
        for name in (each for each in ("src", "srcset") if tag.get(f"data-{each}")):
            lazy = attributes.pop(f"data-{name}")
            if any(linker.loaded(each, Use.MEDIA) for each in ([lazy] if name == "src" else dict(_candidates(lazy)))):
                attributes[name] = lazy
    hrefs = _HREFS if tag.name in ("image", "use", "feimage") else ()
    for name in (each for each in ("src", "poster", "background", *hrefs) if each in attributes):
        attributes[name] = linker.loaded(attributes[name], Use.MEDIA) or NOTHING
    for name in (each for each in _HREFS if each not in hrefs and not tag.get(each).startswith("#")):
        attributes.pop(name, None)
    held = [(linker.loaded(each, Use.MEDIA), size) for each, size in _candidates(attributes.pop("srcset", ""))]
    if srcset := ", ".join(f"{path} {size}".strip() for path, size in held if path):
        attributes["srcset"] = srcset


def _candidates(srcset: str) -> Iterator[tuple[str, str]]:
    """An address may hold commas of its own."""
    return ((found[1], found[2] or "") for found in _CANDIDATE.finditer(srcset.rstrip(", \t\n\f\r")))
