"""Recognising "Chapter 2", "Appendix B" or "Table of contents" in a heading, a link or a file name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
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
_SPELLED_OUT = {"toc": "Contents", "refs": "References", "titlepage": "Title page"}
_ROMAN = {"i": 1, "v": 5, "x": 10}
_NUMBER = rf"\d{{1,2}}(?!\d)|(?:{'|'.join(_NUMBER_WORDS)}|[ivx]{{1,5}}|[a-z])(?![a-z])"


def _alternatives(kinds: dict[str, str]) -> str:
    return "|".join(f"(?P<{kind}>{words})" for kind, words in kinds.items())


_NUMBERED_TEXT = re.compile(rf"\b(?:{_alternatives(_NUMBERED)})\.? (?P<number>{_NUMBER})(?P<sub>[.-]\d+\b)?")
_NAMED_TEXT = re.compile(rf"(?:download |view )?(?:the )?(?:{_alternatives(_NAMED)})(?:$|\s*[(\[,:–—-]| and | pdf)")
# In a name, a letter is run on only to "app" or "appendix": "chg" and "parts" name no division.
_GAP = r"(?: |(?=\d)|(?<=app)(?=[a-k])|(?<=x))"
_NUMBERED_NAME = re.compile(rf"(?<![a-z])(?:{_alternatives(_NUMBERED)}){_GAP}(?P<number>{_NUMBER})(?P<sub> \d+\b)?")
_NAMED_NAME = re.compile(rf"(?<![a-z])(?:{_alternatives(_NAMED)})$")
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
        return self.kind in ("whole", "cover", "contents")

    @property
    def place(self) -> str | None:
        """What a work has only one of. Each chapter may have its own "References"."""
        if self.number is not None:
            return self.label
        return self.kind if self.opens_the_work or self.kind == "summary" else None

    @property
    def is_accessory(self) -> bool:
        """It needs a work to belong to."""
        return self.kind in _ACCESSORIES


def place_among(ordered: Sequence[Division | None], newcomer: Division | None) -> int:
    """Before the first division that follows its own, or else at the end."""
    later = (place for place, each in enumerate(ordered) if newcomer and each and each.order > newcomer.order)
    return next(later, len(ordered))


def in_heading(text: str) -> Division | None:
    """The division that the text begins with."""
    text = text[:200].lower()
    if match := _NAMED_TEXT.match(text):
        return _division(match)
    return None if _ISSUE.search(text) else _division(_NUMBERED_TEXT.match(text))


@lru_cache(maxsize=10_000)
def in_link(text: str) -> tuple[str, Division | None]:
    """The division, and the work's title where the link puts that first: "Harbor Plan, Chapter 2"."""
    text = text[:300]
    if not _ISSUE.search(text.lower()):
        for piece in re.finditer(r"(?:(?! - )[^,:;(–—])+", text):
            if division := in_heading(piece[0].strip(" -")):
                return text[: piece.start()], division
    return "", None


@dataclass(frozen=True, slots=True)
class Address:
    folder: str
    stem: str  # the file's name, up to the division if it names one
    division: Division | None

    @property
    def parent(self) -> str:
        return self.folder.rpartition("/")[0]


def in_address(key: str) -> Address:
    parts = urlsplit(key)
    folder, _, name = _DELIVERY.sub("", unquote(parts.path).lower()).rpartition("/")
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\.(?:[a-z]{3,4}|ps|wp\d?)(?:\.gz)?$", "", name)))
    match = None if _ISSUE.search(words) else _NUMBERED_NAME.search(words) or _NAMED_NAME.search(words)
    stem = words[: match.start()].strip() if match else words
    return Address(parts.netloc + folder, stem, _division(match))


def _division(match: re.Match[str] | None) -> Division | None:
    if match is None:
        return None
    found = {name: text for name, text in match.groupdict().items() if text}
    kind = next(kind for kind in _KINDS if kind in found)
    if (number := found.get("number")) is None:
        return Division(kind, label=_SPELLED_OUT.get(found[kind], found[kind].capitalize()))
    lettered = kind in ("appendix", "attachment")
    shown = number.capitalize() if number in _NUMBER_WORDS else number.upper().lstrip("0") or "0"
    sub = found.get("sub", "").replace(" ", "-").removesuffix(".0")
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
