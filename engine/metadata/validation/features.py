"""What the small models see of a line. Case is never among it: covers are in capitals, and catalogs are not."""

import re
from collections.abc import Container
from itertools import pairwise

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[-.,:;/()&@?'$%=]")
_MARKS = str.maketrans("–—‐‑−’‘", "-----''")
_LONGEST = 160  # characters that are looked at


def tokens(text: str) -> list[str]:
    """Words, numbers and marks, without the final period that only a catalog would add."""
    plain = text.casefold() if text.isascii() else text.upper().casefold().translate(_MARKS)
    return _TOKEN.findall(plain.rstrip(". "))


def forms(parts: list[str], known: Container[str]) -> list[str]:
    """A number or a rare word is reduced to its shape."""
    return [part if part in known else _shape(part) for part in parts]


def _shape(token: str) -> str:
    if token.isdigit():
        return "<year>" if len(token) == 4 and token.startswith(("18", "19", "20")) else "9" * min(len(token), 6)
    if not token.isalpha():
        return token
    return "<letter>" if len(token) == 1 else "<short>" if len(token) < 5 else "<word>"


def line_features(text: str, known: Container[str]) -> list[str]:
    parts = tokens(text[:_LONGEST])
    shown = forms(parts, known)
    return [
        f"#{min(len(parts), 16)}",
        *shown,
        *map(" ".join, pairwise(["<start>", *shown, "<end>"])),
        *["~" + part[-3:] for part in parts if len(part) > 4 and part.isalpha()],
    ]


def start_features(text: str, known: Container[str]) -> list[str]:
    return _edge_features(">", tokens(text[:60])[:2], known)


def end_features(text: str, known: Container[str]) -> list[str]:
    return _edge_features("<", tokens(text[-60:])[:-3:-1], known)


def _edge_features(side: str, parts: list[str], known: Container[str]) -> list[str]:
    """`parts` run from the edge inwards."""
    outer, inner = [*forms(parts, known), "", ""][:2]
    ending = parts[0][-3:] if outer.isalpha() or outer == "<word>" else outer
    return [side, f"{side}{outer}", f"{side}{outer} {inner}", f"{side}2{inner}", f"{side}~{ending}"]


def join_features(upper: str, lower: str, kinds: tuple[str, str], known: Container[str]) -> list[str]:
    """`kinds` says what each line looks like alone."""
    end, start = end_features(upper, known), start_features(lower, known)
    above, below = kinds
    return [*end, *start, end[1] + start[1], end[1] + below, above + start[1], f"^{above}", f"_{below}", above + below]
