"""The word lists in vocabularies/, and the plain spelling in which text is compared with them."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

_MARKS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def words(text: str, ampersand: str = "and") -> list[str]:
    """Without case, accents or punctuation."""
    plain = text if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD.findall(plain.casefold().replace("&", f" {ampersand} "))


def folded(text: str) -> str:
    return " ".join(words(text))


@lru_cache(maxsize=2048)
def squeezed(text: str) -> str:
    """Without spaces too, which a PDF's text layer adds and drops freely."""
    return "".join(words(text))


def entries(name: str) -> list[str]:
    text = (files("engine.metadata") / "vocabularies" / f"{name}.txt").read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return [entry.strip() for line in lines for entry in line.split(",") if entry.strip()]


@cache
def vocabulary(name: str) -> frozenset[str]:
    return frozenset(map(folded, entries(name)))
