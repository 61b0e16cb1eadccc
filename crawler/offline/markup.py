"""HTML as a row of tags and text, and back.

No tree is built: a browser then mends the copy's faulty nesting just as it mended the original's. Every tag is written
anew and every other "<" is escaped, so a browser can find no tag in the copy that was not seen here.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.entities import html5

_SPACE = r"\t\n\f\r "
_PAIR = (
    rf"""([^{_SPACE}/>][^{_SPACE}/>=]*+)(?:[{_SPACE}]*+=[{_SPACE}]*+(?:"([^"]*+)"?|'([^']*+)'?|([^{_SPACE}>]*+)))?"""
)
_ATTRIBUTE = re.compile(_PAIR)
_TOKEN = re.compile(
    rf"<(?P<end>/?)(?P<name>[a-zA-Z][^{_SPACE}/>]*+)(?P<inside>(?:[{_SPACE}]++|/(?!>)|{_PAIR})*+)(?P<close>/?>|\Z)"
    r"|<!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|<[!?/][^>]*+>?",
    re.DOTALL,
)
_DOCTYPE = re.compile(r"<!doctype[^<>]{0,300}>", re.IGNORECASE)
_ENTITY = re.compile(r"&#[0-9]{1,10};?|&#[xX][0-9a-fA-F]{1,8};?|&([a-zA-Z0-9]++;?+)(?:(?<=;)|(?!=))")
_NAME = re.compile(r"[a-z][a-z0-9:_.-]*")
_RAW = ("script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes")
_ENDS = {name: re.compile(rf"</{name}(?=[{_SPACE}/>])[^>]*>?|\Z", re.IGNORECASE | re.ASCII) for name in _RAW}
_ENDS["plaintext"] = re.compile(r"\Z")


@dataclass(slots=True)
class Tag:
    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    is_end: bool = False
    closes_itself: bool = False
    content: str | None = None  # of an element that holds no markup, such as `style`; its end tag is then included

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def __str__(self) -> str:
        """`content` must have been made safe."""
        if self.is_end:
            return f"</{self.name}>"
        pairs = "".join(f' {name}="{html.escape(value)}"' for name, value in self.attributes.items())
        if self.content is not None:
            return f"<{self.name}{pairs}>{self.content}</{self.name}>"
        return f"<{self.name}{pairs}{'/' * self.closes_itself}>"


def doctype_of(markup: str) -> str:
    """It chooses the rules of layout, but only where it comes before all tags and text."""
    position = 0
    for found in _TOKEN.finditer(markup):
        if found["name"] or markup[position : found.start()].strip():
            break
        if _DOCTYPE.fullmatch(found[0]):
            return found[0]
        position = found.end()
    return ""


def tokens(markup: str) -> Iterator[Tag | str]:
    """Text is ready to be written. Comments and declarations are left out."""
    position = 0
    while found := _TOKEN.search(markup, position):
        if found.start() > position:
            yield escaped_text(markup[position : found.start()])
        position = found.end()
        if not (found["close"] and _NAME.fullmatch(name := found["name"].lower())):
            continue
        tag = Tag(name, _attributes(found["inside"]), bool(found["end"]), found["close"] == "/>")
        if name in _ENDS and not tag.is_end:
            tag.content = ""
            if not tag.closes_itself and (end := _ENDS[name].search(markup, position)):
                tag.content, position = markup[position : end.start()], end.end()
        yield tag
    yield escaped_text(markup[position:])


def escaped_text(text: str) -> str:
    """Its character references stay as they are."""
    return text.replace("<", "&lt;")


def _attributes(inside: str) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for name, *values in _ATTRIBUTE.findall(inside):
        if _NAME.fullmatch(name := name.lower()):
            attributes.setdefault(name, _ENTITY.sub(_character, "".join(values)))
    return attributes


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` alone would find a sign in `?a=1&copy=2` and in `&section`."""
    return html5.get(entity[1], entity[0]) if entity[1] else html.unescape(entity[0])
