"""Recognising "Chapter 2", "Appendix B" or "Table of contents" in a heading, a link or a file name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar
from urllib.parse import unquote, urlsplit

# In reading order.
_KINDS = (
    "whole",
    "cover",
    "contents",
    "front",
    "summary",
    "volume",
    "part",
    "chapter",
    "section",
    "appendix",
    "attachment",
    "back",
    "errata",
)
OPENERS = ("whole", "cover", "contents")
_ACCESSORIES = ("front", "summary", "appendix", "attachment", "back", "errata")
_NUMBERED = {
    "volume": "volume|volumen|vol|tomo",
    "part": "part|parte|pt",
    "chapter": "chapter|cap[ií]tulo|chapt|chap|chp|ch",
    "section": "section|secci[oó]n|sect|sec",
    "appendix": "appendix|ap[eé]ndice|appdx|appx|app",
    "attachment": "attachment|annex|anexo",
}
_NAMED = {
    "whole": "(?:full|entire|complete|whole|main) (?:report|document|manual|guide|plan|text|book)|informe completo",
    "cover": "(?:front |report )?cover(?: page)?|title ?page|front ?matter|portada",
    "contents": "table of contents|contents|toc|(?:tabla de )?contenidos?",
    "front": "preface|foreword|acknowledge?ments?|introduction|introducci[oó]n|"
    "list of (?:figures|tables|acronyms|abbreviations)",
    "summary": "exec(?:utive)? ?summ(?:ary)?|(?:report )?summary|resumen(?: ejecutivo)?",
    "back": "appendi(?:x|xes|ces)|attachments|references|refs|bibliography|literature cited|glossary|index|acronyms|"
    "abbreviations|back cover|ap[eé]ndices|referencias|glosario",
    "errata": "(?:errata|erratum|corrections|fe de erratas)(?: [a-z ]+)?",
}
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SPELLED_OUT = {"toc": "Contents", "refs": "References", "figs": "Figures", "titlepage": "Title page"}
_ROMAN = {"i": 1, "v": 5, "x": 10}
_NUMBER = rf"\d{{1,2}}(?!\d)|(?:{'|'.join(_NUMBER_WORDS)}|[ivx]{{1,5}}|[a-z])(?![a-z])"


def _alternatives(kinds: dict[str, str]) -> str:
    return "|".join(f"(?P<{kind}>{words})" for kind, words in kinds.items())


_NUMBERED_TEXT = re.compile(
    rf"\b(?:{_alternatives(_NUMBERED)})\.? (?P<number>{_NUMBER})(?P<sub>[.-]\d{{1,3}}\b|(?<=\d)[a-h]\b)?"
)
_NAMED_TEXT = re.compile(rf"(?:download |view )?(?:the )?(?:{_alternatives(_NAMED)})(?:$|\s*[(\[,:–—-]| and | pdf)")
# In a name, a letter is run on only to "app" or "appendix": "chg" and "parts" name no division.
_GAP = r"(?: |(?=\d)|(?<=app)(?=[a-k])|(?<=x))"
_NUMBERED_NAME = re.compile(
    rf"(?<![a-z])(?:{_alternatives(_NUMBERED)}){_GAP}(?P<number>{_NUMBER})(?P<sub> \d{{1,3}}\b|(?<=\d)[a-h]\b)?"
)
_NAMED_NAME = re.compile(rf"(?<![a-z])(?:{_alternatives(_NAMED)})$")
_ILLUSTRATIONS = re.compile(r"(?:figures|figs|tables|plates|maps|exhibits|continued)(?=\s*(?:$|[()\[]))")
_VARIANT = re.compile(r" ((?:19|20)\d\d|en|eng|english|es|esp|sp|spa|span|spanish|espanol)$")
_ISSUE = re.compile(r"\b(?:no|number|issue|n[uú]mero)\.? ?\d")
# What content management systems put after a document's own name.
_DELIVERY = re.compile(r"(?:/(?:@@\w+|at_download|download|file|view|open|content|original)(?:\.\w{2,4})?)+/?$")


@dataclass(frozen=True, slots=True)
class Division:
    kind: str
    number: int | None = None
    label: str = ""  # such as "Appendix B"

    @property
    def order(self) -> tuple[int, int]:
        return _KINDS.index(self.kind), self.number or 0

    @property
    def opens_the_work(self) -> bool:
        return self.kind in OPENERS

    @property
    def place(self) -> str | None:
        """What a work has only one of. Each chapter may have its own "References"."""
        if self.number is not None:
            return self.label
        return self.kind if self.opens_the_work or self.kind == "summary" else None

    def narrowed(self, inner: str) -> "Division":
        """As in "Volume 2, Chapter 1", which is still of the kind `volume`."""
        return Division(self.kind, self.number, f"{self.label}, {inner}")

    @property
    def is_accessory(self) -> bool:
        """It needs a work to belong to."""
        return self.kind in _ACCESSORIES


Item = TypeVar("Item")
Labelled = tuple[Item, Division | None]


def place_among(ordered: Sequence[Division | None], newcomer: Division | None) -> int:
    """Before the first division that follows its own, or else at the end."""
    if newcomer is None:
        return len(ordered)
    # A page may list the errata first, so the search starts at its nearest forerunner.
    before = [(each.order, place) for place, each in enumerate(ordered) if each and each.order <= newcomer.order]
    places = range(max(before)[1] if before else 0, len(ordered))
    return next((place for place in places if (each := ordered[place]) and each.order > newcomer.order), len(ordered))


def slotted_in(settled: Iterable[Labelled[Item]], new: Iterable[Labelled[Item]]) -> list[Labelled[Item]]:
    """The settled ones keep their order."""
    ordered = list(settled)
    divisions = [division for _, division in ordered]
    for item, division in new:
        ordered.insert(place := place_among(divisions, division), (item, division))
        divisions.insert(place, division)
    return ordered


def in_heading(text: str) -> Division | None:
    """The division that the text begins with."""
    text = text[:200].lower()
    if match := _NAMED_TEXT.match(text):
        return _division(match)
    return None if _ISSUE.search(text) else _narrowest(_NUMBERED_TEXT.match(text))


@lru_cache(maxsize=10_000)
def in_link(text: str) -> tuple[str, Division | None]:
    """The division, and the work's title where the link puts that first: "Harbor Plan, Chapter 2"."""
    text = text[:300]
    if not _ISSUE.search(text.lower()):
        for piece in re.finditer(r"(?:(?! - )[^,:;(–—])+", text):
            if division := in_heading(piece[0].strip(" -")):
                return text[: piece.start()], in_heading(text[piece.start() :].strip(" -")) or division
    return "", None


@dataclass(frozen=True, slots=True)
class Address:
    folder: str
    stem: str  # the file's name, up to the division if it names one
    division: Division | None
    variant: str = ""  # the year or language that follows the division

    @property
    def parent(self) -> str:
        return self.folder.rpartition("/")[0]


def in_address(key: str) -> Address:
    parts = urlsplit(key)
    folder, _, name = _DELIVERY.sub("", unquote(parts.path).lower()).rpartition("/")
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\.(?:[a-z]{3,4}|ps|wp\d?)(?:\.gz)?$", "", name)))
    variant = _VARIANT.search(words)
    rest = words[: variant.start()] if variant else words
    match = None if _ISSUE.search(words) else _NUMBERED_NAME.search(rest) or _NAMED_NAME.search(rest)
    if match is None:
        return Address(parts.netloc + folder, words, None)
    return Address(
        parts.netloc + folder, words[: match.start()].strip(), _narrowest(match), variant[1] if variant else ""
    )


def _narrowest(match: re.Match[str] | None) -> Division | None:
    """With what follows it, in "Volume 1, Chapter 2", "Chapter 2 (part 1 of 2)" or "Chapter 3 Figures"."""
    if match is None:
        return None
    if (outer := _division(match)).number is None:
        return outer
    rest = match.string[match.end() :].lstrip(" ,:;.(-–—")
    if (inner := match.re.match(rest)) and (division := _division(inner)).kind != outer.kind:
        return outer.narrowed(division.label)
    shown = _ILLUSTRATIONS.match(rest) if outer.kind == "chapter" else None
    return outer.narrowed(_SPELLED_OUT.get(shown[0], shown[0].capitalize())) if shown else outer


def _division(match: re.Match[str]) -> Division:
    found = {name: text for name, text in match.groupdict().items() if text}
    kind = next(kind for kind in _KINDS if kind in found)
    if (number := found.get("number")) is None:
        return Division(kind, label=_SPELLED_OUT.get(found[kind], found[kind].capitalize()))
    lettered = kind in ("appendix", "attachment")
    shown = number.capitalize() if number in _NUMBER_WORDS else number.upper().lstrip("0") or "0"
    sub = found.get("sub", "").replace(" ", "-").removesuffix(".0").upper()
    return Division(kind, _value(number, lettered), f"{kind.capitalize()} {shown}{sub}")


def _value(number: str, lettered: bool) -> int:
    if number.isdigit():
        return int(number)
    if number in _NUMBER_WORDS:
        return _NUMBER_WORDS.index(number) + 1
    if len(number) == 1 and (lettered or number not in _ROMAN):
        return ord(number) - ord("a") + 1
    values = [_ROMAN[letter] for letter in number]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
