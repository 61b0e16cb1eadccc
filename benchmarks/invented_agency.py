"""An agency's assessed files without end, in the shapes that grouping meets. They are the same in every run."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count, product

from engine.metadata.model import Metadata
from engine.reading.document import Document, Line, Page
from govharvest.workspace.results import Assessment
from grouping.model import Reference
from grouping.sketches import sketch_of
from grouping.traits import traits_of
from grouping.versions.claims import claims_of
from scope_rules.decision import Decision

_SITE = "https://hsb.example"
_WORDS = ["".join(letters) for letters in product("bcdfhlmprt", "aeiou", "bdgklmnprt", "aeiou", "lnrtxmpk")]
random.Random(0).shuffle(_WORDS)
_BY_RANK = list(accumulate(1 / rank for rank in range(20, 20 + len(_WORDS))))
_BOILERPLATE = " ".join(_WORDS[1000:1050])  # a fifth of every document, as on an agency's template
_MENU = tuple(Reference(f"{_SITE}/topics/{n}", f"Topic {n}", navigation=True) for n in range(15))


@dataclass(frozen=True, slots=True)
class File:
    url: str
    content: str
    assessment: Assessment
    links: Sequence[Reference] = ()


def invented_words(chance: random.Random, how_many: int) -> str:
    """Some are as much commoner than others as in a real language."""
    return " ".join(chance.choices(_WORDS, cum_weights=_BY_RANK, k=how_many))


def files() -> Iterator[File]:
    for number in count():
        yield from _Section(number).files()


class _Section:
    """A hundred files. Its reports, issues and chapters lie in three folders that all sections share."""

    def __init__(self, number: int) -> None:
        self._number, self._random = number, random.Random(number)

    def files(self) -> Iterator[File]:
        documents = [*self._reports(), *self._versions(), *self._issues()]
        yield from documents
        listed = [Reference(each.url, each.assessment.metadata.title or "") for each in documents]
        yield self._file(f"lists/{self._number}.html", "out", self._words(2), links=listed)
        yield from self._manual()
        yield from self._web_book()
        for page in range(40):
            yield self._file(f"news/{self._number}/{page}.html", "out", self._words(6), links=listed[page % 20 :][:2])

    def _reports(self) -> Iterator[File]:
        for each in range(20):
            name, title, text = f"reports/r{self._number * 20 + each}", self._words(6), self._words(200)
            number = f"HSB-TR-{self._number * 20 + each:06}"
            yield self._file(f"{name}.pdf", "in", title, text, number)
            if each < 3:
                yield self._file(f"{name}.docx", "in", title, text, number)
            elif each < 5:
                yield self._file(f"mirror/{name}.pdf", "in", title, text, number)

    def _versions(self) -> Iterator[File]:
        title, text = self._words(4), self._words(170)
        for letter, year in zip("ABCD", count(2001, 4), strict=False):
            number = f"HSB O {self._number}.1{letter}"
            yield self._file(f"reports/o{self._number}{letter}.pdf", "in", title, text + self._words(30), number, year)

    def _issues(self) -> Iterator[File]:
        for each in range(self._number * 6, self._number * 6 + 6):
            yield self._file(f"newsletter/{each}.pdf", "in", f"Harbor Newsletter, Number {each + 1}")

    def _manual(self) -> Iterator[File]:
        """Its fourth chapter is linked and gone."""
        title, stem = self._words(4), f"manuals/m{self._number}"
        names = {f"{stem}-cover.pdf": "Cover"} | {f"{stem}-ch{n}.pdf": f"Chapter {n}" for n in range(1, 14)}
        yield self._file(f"{stem}.html", "out", title, links=[Reference(f"{_SITE}/{n}", t) for n, t in names.items()])
        for name, label in names.items():
            if label != "Chapter 4":
                yield self._file(name, "part", title if label == "Cover" else label)

    def _web_book(self) -> Iterator[File]:
        names = [f"books/{self._number}/p{page}.html" for page in range(10)]
        for page, name in enumerate(names):
            onward = [Reference(f"{_SITE}/{each}", "Next") for each in names[page + 1 : page + 2]]
            yield self._file(name, "part" if page else "in", self._words(3), links=onward)

    def _file(
        self,
        name: str,
        scope: str,
        title: str,
        text: str = "",
        number: str = "",
        year: int = 2020,
        links: Sequence[Reference] = (),
    ) -> File:
        form, text = name.rpartition(".")[2], text or self._words(200)
        document = Document(form, (Page(1, (Line(title, heading=1), Line(_BOILERPLATE), Line(text))),))
        metadata = Metadata(title, year=year, report_numbers=(number,) if number else (), language="en")
        decision = Decision(scope, kind="publication", score=0.9, sure=True, reasons=())
        for_grouping = traits_of(document), sketch_of(document), claims_of(document, metadata)
        assessment = Assessment(form, metadata, decision, *for_grouping)
        return File(f"{_SITE}/{name}", form + text, assessment, (*_MENU, *links) if form == "html" else ())

    def _words(self, how_many: int) -> str:
        return invented_words(self._random, how_many) + " "
