"""Edition and series."""

import re
from collections.abc import Iterator

from engine.metadata.layout import Spot
from engine.metadata.offers import Offer
from engine.metadata.statements.leaves import Leaves
from engine.metadata.values.dates import without_dates
from engine.metadata.values.number_shapes import find_numbers
from engine.metadata.values.printed_values import plain_number, read_series
from engine.metadata.vocabulary import words

_EDITION = re.compile(
    r"\b(?:(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|revised|updated|\d{1,2}(?:st|nd|rd|th)"
    r"|\d{4})(?: revised)? (?:edition|revision$|ed\.(?=$|,))"
    r"|(?:primera|segunda|tercera|cuarta) edición|edición revisada"
    r"|(?:version|versión|ver\.|revision|rev\.|change|chg\.?) \d(?:[\d.]{0,6}\d)?"
    r"|^(?:(?:initial|final|second|revised|public|external|review|comment|working) ){0,3}draft$)(?![\w/-]|\.\d)",
    re.IGNORECASE,
)
# A number after no more than these is the publication's own, and puts it in no series.
_NAMES_NO_SERIES = frozenset(
    "report publication pub document no number serial final interim draft annual quarterly monthly progress order "  # noqa: SIM905
    "change notice informe publicacion policy study map letter".split()
)
_ENDS_A_SERIES = re.compile(
    r"(?i)\w (?:report|paper|note|bulletin|memorandum|publication|circular)$"
)  # its number is below
_CODED_SERIES = re.compile(r"([A-Z]{3,6}/[A-Z]{2})-((?:\d{2,4}|\d[A-Z\d]{3})-\d{4,7}|\d{9,11})")


def offer_editions(leaves: Leaves) -> Iterator[Offer]:
    spots = leaves.holding("edition", " ed.", "edición", "ver", "rev", "change", "chg", "draft")
    found = [
        (spot, match)
        for spot in spots
        if len(spot.text) < 50 and _is_displayed(leaves, spot) and (match := _EDITION.search(spot.text))
    ]
    if found:
        # Changes are listed from the first to the latest.
        first = [each for each in found if each[0].page is found[0][0].page]
        spot, match = first[-1] if first[0][1][0].lower().startswith("ch") else first[0]
        yield from leaves.offer("edition", match[0], 1, [spot])


def _is_displayed(leaves: Leaves, spot: Spot) -> bool:
    if spot.in_prose or not leaves.on_title_page(spot):
        return False
    return spot.index < 8 if leaves.layout.is_web else leaves.sheet(spot).is_sparse or spot.depth < 0.3


def offer_series(leaves: Leaves) -> Iterator[Offer]:
    for sheet in leaves.layout.title_pages:
        for spot in sheet.spots:
            if 5 < len(spot.text) < 90 and (_is_displayed(leaves, spot) or (spot.line.box and spot.depth > 0.9)):
                series, strength = _series(without_dates(spot.text).strip(" ,|•·"))
                yield from leaves.offer("series", series, strength, [spot])
                for below in () if series or not _ENDS_A_SERIES.search(spot.text) else leaves.under(spot, 1):
                    series, strength = _series(f"{spot.text} {below.text}")
                    yield from leaves.offer("series", series, 0.9 * strength, [spot, below])
    yield from leaves.tagged("series", 0.8, "citation_series_title")


def _series(text: str) -> tuple[str | None, float]:
    """Of a line that holds nothing else."""
    for match in find_numbers(text):
        if len(match[0]) < len(text) - 3:
            continue
        if match["series"] and not _NAMES_NO_SERIES.issuperset(words(match["series"])):
            return read_series(match[0]), 1
        if coded := _CODED_SERIES.fullmatch(plain_number(match[0])):
            return f"{coded[1]} ; {coded[2]}", 0.6
    is_unnumbered = re.fullmatch(r"(?:[A-Z][\w-]* ){2,5}(?<!Time )(?<!TIME )(?:Series|SERIES)", text)
    return text if is_unnumbered else None, 0.5
