"""A page that needs no other file and runs nothing. Text becomes markup only through `tag`, which escapes it."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from engine.reading.cleaning import clean

_OPENING = '<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="generator" content="govharvest compare">'
_EMPTY = ("img", "meta")


class Markup(str):
    """What needs no more escaping."""

    def __html__(self) -> str:
        """By this a template knows it."""
        return self


def tag(element: str, /, *content: str, **attributes: str) -> Markup:
    """`class_` stands for `class`, and `aria_label` for `aria-label`."""
    named = "".join(f' {key.strip("_").replace("_", "-")}="{_escaped(value)}"' for key, value in attributes.items())
    inner = " ".join(each if isinstance(each, Markup) else _escaped(each) for each in content)
    return Markup(f"<{element}{named}>" if element in _EMPTY else f"<{element}{named}>{inner}</{element}>")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    """The first cell of each row is its heading."""
    head = tag("tr", *(tag("th", each, scope="col") for each in headings))
    body = (tag("tr", tag("th", first, scope="row"), *(tag("td", each) for each in rest)) for first, *rest in rows)
    return tag("table", tag("thead", head), tag("tbody", *body))


def whole_page(title: str, content: Iterable[Markup]) -> bytes:
    style = files(__package__).joinpath("style.css").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    head = (
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(style)),
    )
    return "\n".join((_OPENING, *head, "<main>", *content, "</main></html>\n")).encode()


def is_our_page(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()


def _escaped(text: str) -> str:
    return escape(clean(text))
