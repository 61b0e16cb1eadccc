"""Invented works to cite, as BibTeX entries."""

import unicodedata
from dataclasses import dataclass
from random import Random

from layouts import words

_KINDS = ("article",) * 6 + ("inproceedings",) * 2 + ("book", "techreport", "misc", "phdthesis", "incollection")
_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0303": "~", "\u0306": "u ", "\u0308": '"', "\u030c": "v ", "\u0327": "c "}


@dataclass(frozen=True, slots=True)
class Work:
    key: str
    title: str
    year: int
    first_page: str  # no other work has it, so it tells the work where a style prints no titles
    entry: str


def invented_works(chooser: Random) -> list[Work]:
    pages = chooser.sample(range(3000, 9000, 40), chooser.choice((8, 12, 18, 25, 33, 45, 70)))
    return [_work(f"w{number}", page, chooser) for number, page in enumerate(pages)]


def _work(key: str, page: int, chooser: Random) -> Work:
    kind, year = chooser.choice(_KINDS), chooser.randint(1975, 2024)
    title = words.phrase(chooser, chooser.randint(2, 3)).capitalize()
    title += chooser.choice(("", "", "", f": {{A}} {words.term(chooser)} study"))
    fields = {"author": _authors(kind, chooser), "title": title, "year": str(year), **_source(kind, page, chooser)}
    entry = f"@{kind}{{{key},\n" + ",\n".join(f"{name} = {{{value}}}" for name, value in fields.items()) + "}\n"
    return Work(key, title.replace("{A}", "A"), year, str(page), entry)


def _authors(kind: str, chooser: Random) -> str:
    if kind in ("techreport", "misc") and chooser.random() < 0.7:
        return f"{{National {words.titled(words.term(chooser))} {chooser.choice(('Service', 'Agency', 'Council'))}}}"
    count = 1 if kind == "phdthesis" else chooser.choice((1, 1, 2, 2, 3, 3, 4, 6, 14))
    people = (words.person(chooser) for _ in range(count))
    return " and ".join(_in_ascii(f"{family}, {given}") for given, family in people)


def _in_ascii(name: str) -> str:
    """BibTeX cuts names by the byte."""
    letters = (unicodedata.normalize("NFD", letter) for letter in name)
    return "".join(f"{{\\{_ACCENTS[each[1]]}{each[0]}}}" if each[1:] else each for each in letters)


def _source(kind: str, page: int, chooser: Random) -> dict[str, str]:
    field, city = words.titled(words.term(chooser)), words.address(chooser)["city"].replace("í", "i")
    pages, press = f"{page}--{page + chooser.randint(3, 30)}", {"publisher": f"{city} Press", "address": city}
    if kind == "article":
        journal = chooser.choice((f"Journal of {field} Research", f"{field} Letters", f"J. {field[:5].strip()}. Sci."))
        doi = {"doi": f"10.5555/{words.noun(chooser)}.{chooser.randint(10000, 99999)}"} if page % 80 else {}
        return {"journal": journal, "volume": str(chooser.randint(1, 140)), "number": "2", "pages": pages, **doi}
    url = f"https://www.example.org/{words.noun(chooser)}/reports/{words.noun(chooser)}-{words.noun(chooser)}.pdf"
    return {
        "inproceedings": {"booktitle": f"Proceedings of the Conference on {field} Systems", "pages": pages},
        "incollection": {"booktitle": f"Handbook of the {field}", "editor": "Marsh, Ada", "pages": pages, **press},
        "book": press,
        "techreport": {"institution": f"Office of {field} Studies", "number": f"TR-{page}", "address": city},
        "phdthesis": {"school": f"University of {city}"},
        "misc": {"howpublished": f"\\url{{{url}}}"},
    }[kind]
