"""The built-in extractor of figures."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial

from engine.entities.body import body_of
from engine.entities.captions import Caption, find_captions
from engine.entities.captions.lost import lost_numbers
from engine.entities.captions.sheet import is_scan
from engine.entities.drawings import Drawings
from engine.entities.figures.cropping import crop
from engine.entities.figures.placing import Place, places_of
from engine.entities.mentions import mentions_by_number
from engine.entities.model import Figure, Figures, Sections
from engine.extractors.interface import Extractor, Source, typed
from engine.reading.document import Box, Document, Page

MOST_CROPS = 200  # of one file
MOST_BYTES = 50 << 20  # of one file's crops


class FigureExtractor(Extractor):
    name = "figures"
    needs = ("reading", "sections")
    seconds = 180

    def extract(self, source: Source) -> Figures:
        document = typed(source, "reading", Document)
        body = body_of(document)
        captions = find_captions(body)
        figures = [each for each in captions if each.kind == "figure" and not each.continued]
        mentions = mentions_by_number(typed(source, "sections", Sections), "figure")
        with Drawings(source.path, document) as drawings:
            places = places_of(body, captions, figures[:MOST_CROPS], partial(_marks, drawings))
            places += [None] * (len(figures) - len(places))
            images = _attach_crops(source, drawings, figures, places)
        found = tuple(
            Figure(
                each.label,
                each.text,
                place.page if place else (each.stamp or each).page,
                place.box if place else None,
                image,
                mentions.get(each.number, ()),
            )
            for each, place, image in zip(figures, places, images, strict=True)
        )
        lost = lost_numbers(body, "figure")
        return found + tuple(Figure(f"Figure {number}", mentions=mentions.get(number, ())) for number in lost)


def _marks(drawings: Drawings, page: Page) -> Sequence[Box]:
    if not is_scan(page):
        drawn = drawings.on(page.number)
        return drawn.shapes + drawn.pictures
    from engine.entities.figures.ink import ink_of  # it loads NumPy

    with drawings.page(page.number) as pdf_page:
        return () if pdf_page is None else ink_of(pdf_page, page)


def _attach_crops(
    source: Source, drawings: Drawings, figures: list[Caption], places: list[Place | None]
) -> list[str | None]:
    names: list[str | None] = [None] * len(figures)
    stems, room = Counter[str](), MOST_BYTES
    for index, (figure, place) in enumerate(zip(figures, places, strict=True)):
        if place is None:
            continue
        with drawings.page(place.page) as page:
            content = None if page is None else crop(page, place.box, place.turn)
        if content is None:
            continue
        if (room := room - len(content)) < 0:
            break
        stem = re.sub(r"[^a-z0-9]+", "-", figure.label.lower())
        stems[stem] += 1
        names[index] = source.attach(f"{stem}_{stems[stem]}.png" if stems[stem] > 1 else f"{stem}.png", content)
    return names
