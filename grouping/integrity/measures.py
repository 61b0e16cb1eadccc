"""What the integrity tests need of a version: a few kilobytes, however large the file."""

import hashlib
import heapq
import re
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from engine.metadata.values.dates import YEAR, Date, find_dates
from engine.reading.document import Document
from engine.reading.visuals.model import Placement, Visuals
from engine.running_text import RunningText

MOST_DATES, MOST_IMAGES = 300, 200
_HASHES, _WORDS_A_SHINGLE = 256, 3
_SMALLEST_FIGURE = 20  # points; smaller images are bullets, icons and set formulas
_SENTENCE_END = re.compile(r"(?<=[^\sA-Z][.!?])[\"”’)]? (?=[\"“¿¡(]?[A-ZÁÉÍÓÚÑ])")
_MAY_HOLD_A_DATE = re.compile(rf"{YEAR}|\d[/-]\d\d?[/-]\d")
_AROUND_A_DATE = 30  # characters


@dataclass(frozen=True, slots=True)
class Measures:
    digest: str = ""  # of the file's bytes
    format: str = ""
    size: int = 0  # bytes
    pages: int = 0
    unread_pages: int = 0  # they need OCR, and had none
    scanned_pages: int = 0  # whether read or not
    words: int = 0  # without running heads and page numbers
    fullest_page: int = 0  # its words
    sentences: int = 0
    passages: str = ""  # a sample of its runs of words, which tells deleted text from text that was only packed anew
    dates: tuple[str, ...] = ()  # as "2004-03" or "2004-03-15", each once; the latest, in order
    mean_date: float | None = None  # of all its distinct dates, as a year with a fraction
    image_count: int | None = None  # distinct ones; None for a format whose images are not read
    images: tuple[str, ...] = ()  # the looks of the largest


def measures_of(path: Path, document: Document, text: RunningText, visuals: Visuals) -> Measures:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
    prose, figures = " ".join(text.words), figures_among(visuals.images)
    dates = {date.iso: date for each in (prose, *text.heads) for date in _dates_in(each)}
    return Measures(
        digest=digest,
        format=document.format,
        size=path.stat().st_size,
        pages=document.page_count or len(document.pages),
        unread_pages=sum(page.unread for page in document.pages),
        scanned_pages=visuals.scanned_pages,
        words=len(text.keys),
        fullest_page=max(Counter(text.pages).values(), default=0),
        sentences=len(_SENTENCE_END.findall(prose)) + bool(prose),
        passages=_sample(text.keys),
        dates=tuple(sorted(dates)[-MOST_DATES:]),
        mean_date=round(fmean(map(_as_year, dates.values())), 3) if dates else None,
        image_count=len(figures) if visuals.looked else None,
        images=tuple(each.raster.look for each in figures[:MOST_IMAGES]),
    )


def figures_among(images: Iterable[Placement]) -> list[Placement]:
    """The images that a reader would miss, each where it first appears. The largest come first."""
    first: dict[str, Placement] = {}
    for each in images:
        if min(each.width, each.height) >= _SMALLEST_FIGURE:
            first.setdefault(each.raster.digest, each)
    return sorted(first.values(), key=lambda each: -round(each.width * each.height))


def share_lost(before: Measures, after: Measures) -> float:
    """About how much of the earlier wording is nowhere in the later."""
    ours, theirs = ({*re.findall(".{8}", each.passages)} for each in (before, after))
    # A full sample says nothing of the hashes above its highest.
    asked = {each for each in ours if each <= max(theirs)} if len(theirs) == _HASHES else ours
    return len(asked - theirs) / len(asked) if len(asked) >= 20 else 0.0


def _sample(keys: list[str]) -> str:
    shingles = zip(*(keys[start:] for start in range(_WORDS_A_SHINGLE)), strict=False)
    hashes = {zlib.crc32(" ".join(shingle).encode()) for shingle in shingles}
    return "".join(f"{value:08x}" for value in heapq.nsmallest(_HASHES, hashes))


def _dates_in(prose: str) -> Iterable[Date]:
    """A bare year may be any number, and is left out. Only the words around a year are searched, which is quicker."""
    for year in _MAY_HOLD_A_DATE.finditer(prose):
        start = prose.rfind(" ", 0, max(year.start() - _AROUND_A_DATE, 0)) + 1
        end = prose.find(" ", year.end() + _AROUND_A_DATE // 2)
        start = max(start, year.start() - 3 * _AROUND_A_DATE)
        excerpt = prose[start : end if 0 < end < year.end() + 3 * _AROUND_A_DATE else year.end() + _AROUND_A_DATE]
        for date in find_dates(excerpt):
            if not date.bare and date.start <= year.start() - start < date.end:
                yield date


def _as_year(date: Date) -> float:
    return date.year + ((date.month or 6.5) - 1 + ((date.day or 16) - 1) / 31) / 12
