"""An invented agency's files in any number, with a catalog of some. They are small, and the same in every run."""

import io
import random
import textwrap
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from invented_agency import invented_words
from specimens import pdf_of, shown_at

from govharvest.demo.catalog import record_of
from govharvest.demo.site import AGENCY
from govharvest.demo.typesetting import scan

_SECTIONS_TO_A_SCAN = 10
_SENTENCE = "The {} of the {} was measured at each {} and is shown with the {} for that {}."
_MENU = "<nav>" + "".join(f'<a href="../../index.html#{n}">Topic {n}</a> ' for n in range(12)) + "</nav>"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@dataclass(frozen=True, slots=True)
class Corpus:
    documents: Path  # a folder, with an index.html from which links lead to every file
    catalog: Path  # a MARC file
    agency: str = AGENCY


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes
    record: bytes = b""


def write_corpus(folder: Path, size: int, seed: int = 0) -> Corpus:
    """What an earlier call left in the same folder is used again."""
    root = folder / f"mixed-{size}-{seed}"
    corpus = Corpus(root / "documents", root / "catalog.mrc")
    if corpus.catalog.exists():  # it is written last
        return corpus
    records, lists = [], {}
    for each in islice(files(seed), size - 1):
        (path := corpus.documents / each.name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(each.content)
        records.append(each.record)
        if path.name == "index.html":
            lists[each.name] = f"Office {path.parent.name}"
    (corpus.documents / "index.html").write_bytes(_page("Offices", [], lists))
    corpus.catalog.write_bytes(b"".join(records))
    return corpus


def files(seed: int = 0) -> Iterator[File]:
    for number in count():
        yield from _Section(number, seed).files()


class _Section:
    """A hundred files. All but the two copies have bytes of their own."""

    def __init__(self, number: int, seed: int) -> None:
        self._number, self._random = number, random.Random(f"{seed} {number}")
        self._listed: dict[str, str] = {}

    def files(self) -> Iterator[File]:
        made = [*self._reports(), *self._versions(), *self._manual(), *self._others(), *self._pages()]
        for each in File("index.html", _page(f"Publications of office {self._number}", [], self._listed)), *made:
            yield File(f"offices/{self._number}/{each.name}", each.content, each.record)

    def _reports(self) -> Iterator[File]:
        """24 reports, half of them catalogued; four also as DOCX, and two also at a second address."""
        for each in range(24):
            title, number, year = self._title(), f"HSB-TR-{self._number:04}-{each:02}", 1995 + each
            cover, text = [title, f"Technical Report {number}", f"March {year}", AGENCY], self._text(8)
            record = record_of(f"m{self._number:06}{each:02}", title, year, number, None, True) if each % 2 else None
            content = _pdf(cover, text)
            yield File(self._list(f"report-{each}.pdf", title), content, record.as_marc() if record else b"")
            if each < 4:
                yield File(self._list(f"report-{each}.docx", title), _docx(cover, text))
            elif each < 6:
                yield File(self._list(f"mirror/report-{each}.pdf", title), content)

    def _versions(self) -> Iterator[File]:
        title, text = self._title(), self._text(8)
        for letter, year in zip("AB", (2011, 2019), strict=True):
            cover = [title, f"Order HSB O {self._number + 1000}.1{letter}", f"June {year}", AGENCY]
            yield File(self._list(f"order-{letter}.pdf", title), _pdf(cover, text + self._text(1)))

    def _manual(self) -> Iterator[File]:
        title = f"{self._title()} Manual"
        parts = {"manual-cover.pdf": "Cover"} | {f"manual-ch{n}.pdf": f"Chapter {n}" for n in range(1, 6)}
        yield File(self._list("manual.html", title), _page(title, [], parts))
        for name, label in parts.items():
            cover = [title, "May 2020", AGENCY] if label == "Cover" else [f"{label}. {self._title()}"]
            yield File(name, _pdf(cover, self._text(8)))

    def _others(self) -> Iterator[File]:
        """Six agendas, twelve text files, a PDF that is cut short, and a notice that now and then is a scan."""
        for each in range(6):
            agenda = _pdf(["Meeting Agenda", f"Staff meeting of May {each + 1}, 2021"], self._text(2))
            yield File(self._list(f"agenda-{each}.pdf", "Agenda"), agenda)
        for each in range(12):
            yield File(self._list(f"notes-{each}.txt", "Notes"), "\n\n".join([self._title(), *self._text(4)]).encode())
        yield File(self._list("damaged.pdf", "Draft"), b"%PDF-1.4\n" + self._random.randbytes(300))
        notice = _pdf([self._title(), "April 1988", AGENCY], [])
        is_scan = self._number % _SECTIONS_TO_A_SCAN == 0
        yield File(self._list("notice.pdf", "Notice"), scan(notice) if is_scan else notice)

    def _pages(self) -> Iterator[File]:
        for each in range(40):
            title = f"News: {self._title()}"
            yield File(self._list(f"news-{each}.html", title), _page(title, self._text(3), {}))

    def _list(self, name: str, text: str) -> str:
        self._listed[name] = text
        return name

    def _title(self) -> str:
        return "{} {} of the {} {}".format(*invented_words(self._random, 4).title().split())

    def _text(self, sentences: int) -> list[str]:
        return [_SENTENCE.format(*invented_words(self._random, 5).split()) for _ in range(sentences)]


def _pdf(cover: list[str], text: list[str]) -> bytes:
    first = (shown_at(line, 72, 640 - 50 * n, 13 if n else 20, bold=not n) for n, line in enumerate(cover))
    second = (shown_at(line, 72, 700 - 13 * n, 11) for n, line in enumerate(textwrap.wrap(" ".join(text), 90)))
    return pdf_of([page for page in ("".join(first), "".join(second)) if page], 2)


def _docx(cover: list[str], text: list[str]) -> bytes:
    body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in (*cover, *text))
    with zipfile.ZipFile(output := io.BytesIO(), "w") as package:
        package.writestr(zipfile.ZipInfo("[Content_Types].xml"), "<Types/>")
        document = f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
        package.writestr(zipfile.ZipInfo("word/document.xml"), document)
    return output.getvalue()


def _page(title: str, text: list[str], links: Mapping[str, str]) -> bytes:
    items = "".join(f'<li><a href="{name}">{words}</a></li>' for name, words in links.items())
    main = f"<h1>{title}</h1>{''.join(f'<p>{each}</p>' for each in text)}<ul>{items}</ul>"
    return f'<!doctype html><meta charset="utf-8"><title>{title}</title>{_MENU}<main>{main}</main>'.encode()
