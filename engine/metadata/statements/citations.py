"""The "Suggested citation" that many reports print: the publication as its own publisher describes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.metadata.corporate.bodies import without_bodies
from engine.metadata.layout import Spot
from engine.metadata.names import split_names
from engine.metadata.offers import Offer, Value
from engine.metadata.statements.leaves import Leaves
from engine.metadata.values.dates import YEAR
from engine.metadata.values.hyphenation import unbroken
from engine.metadata.values.identifiers import read_doi
from engine.metadata.values.number_shapes import find_numbers
from engine.metadata.values.places import find_places
from engine.metadata.values.printed_values import read_series
from engine.metadata.vocabulary import squeezed

_WORK = r"this (?:[a-z]+ )?(?:report|publication|document|article|paper|work|study|brief|memorandum)"
_SUGGESTED = r"(?:the )?(?:suggested|recommended|preferred|bibliographic) (?:citation|reference)"
_LABEL = re.compile(
    rf"(?i)(?:{_SUGGESTED}(?: for {_WORK})?(?: is)?"
    rf"|(?:how to |please )?cite {_WORK}(?: as(?: follows)?)?|please cite as|cite as(?=:)|^citation(?=:)|cita sugerida"
    rf"|{_WORK} (?:should|may|can) be (?:cited|referenced) as(?: follows)?)(?::? |:?$)"
)
_QUOTED = re.compile(r"(?P<authors>[^\"“]{4,400}?)[,.:]? [\"“](?P<title>[^\"”]{8,300}?)[,.]?[\"”]")
_AUTHOR_DATE = re.compile(
    rf"(?P<authors>\D{{4,400}}?),? \(?(?P<year>{YEAR})[a-z]?(?:, [\w ]{{3,14}})?(?:\)[.,:]?|[.,]|(?<=al\. \d{{4}})) "
)
_AUTHORS_FIRST = re.compile(  # as in medicine, "Ruiz A, Okafor MT."; or else up to a full stop that closes no initial
    r"(?P<authors>(?:[\w’' -]{2,30}? [A-Z]{1,3}, ){0,30}[\w’'-]{2,30} [A-Z]{1,3}(?=\. (?![A-Z][\w-]+,| ?[A-Z]\.))"
    r"|\D{4,400}?[^\W\d_]{2})\.:? "
)
_END_OF_TITLE = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:St|Mt|Ft|vs|No|no))\.(?: |$)|(?<=[?!]) (?=[A-Z])|: (?=U\.S\. )| \((?=[^)]{0,40}\d)"
)
_MOST_LINES = 7


@dataclass(frozen=True, slots=True)
class Citation:
    spots: list[Spot]
    authors: str
    title: str
    year: int | None
    rest: str  # what follows the title


def offer_cited_description(leaves: Leaves) -> Iterator[Offer]:
    for citation in _citations(leaves):

        def offer(field: str, value: Value, strength: float, spots: list[Spot] = citation.spots) -> Offer:
            return Offer(field, value, strength, leaves.layout.evidence(spots), "citation")

        pages = (
            " ".join(spot.text for spot in sheet.spots if spot not in citation.spots) for sheet in leaves.layout.front
        )
        is_printed = any(squeezed(citation.title) in squeezed(page) for page in pages)
        yield offer("title", citation.title, 1 if is_printed else 0.6)
        if citation.year:
            yield offer("year", citation.year, 1)
        # A byline has the given names that a citation cuts to initials.
        if "et al" not in citation.authors and (names := split_names(citation.authors)):
            yield offer("authors", names, 0.7)


def offer_cited_imprint(leaves: Leaves) -> Iterator[Offer]:
    for citation in _citations(leaves):
        rest, spots = citation.rest, citation.spots
        yield from leaves.offer("doi", read_doi(re.sub(r"(?<=[/.]) (?=\S*\d\S*$|10\.)", "", rest)), 1.05, spots)
        if place := next(find_places(rest), None):
            yield from leaves.offer("place", place.text, 1, spots)
        if numbered := next((match for match in find_numbers(without_bodies(rest)) if match["series"]), None):
            yield from leaves.offer("series", read_series(numbered[0]), 0.8, spots)


def _citations(leaves: Leaves) -> Iterator[Citation]:
    for spot in leaves.holding("citation", "cite ", "cited as", "referenced as", "cita sug", "d reference"):
        label = _LABEL.search(spot.text)
        if not label or (label.start() and not spot.text[: label.start()].endswith(". ")):
            continue
        spots = _lines(leaves, spot, is_heading=label.end() == len(spot.text))
        text = unbroken([spot.line.text[label.end() : 1000], *(each.line.text[:1000] for each in spots[1:])])
        if citation := _parsed(text, spots):
            yield citation
            return


def _lines(leaves: Leaves, label: Spot, *, is_heading: bool) -> list[Spot]:
    spots = [label, *leaves.under(label, 1, 2.5)] if is_heading else [label]
    return [*spots, *leaves.under(spots[-1], _MOST_LINES if label.line.box else 0)]


def _parsed(text: str, spots: list[Spot]) -> Citation | None:
    dated = _AUTHOR_DATE.match(text)
    if quoted := _QUOTED.match(text):
        authors, title, rest = quoted["authors"], quoted["title"], text[quoted.end() :]
        dated = dated if dated and dated.end() <= quoted.start("title") else None
    else:
        first = _AUTHORS_FIRST.match(text)
        # The year follows the authors, unless a whole sentence stands between them.
        if dated and first and _has_a_sentence(text[first.end() : dated.end("authors")]):
            dated = None
        if not (head := dated or first) or not (end := _END_OF_TITLE.search(text, head.end())):
            return None
        authors, title, rest = head["authors"], text[head.end() : end.start()], text[end.end() :]
    years = re.findall(rf"(?<![\w/.–-]){YEAR}(?![\w/–-])", re.split(r"(?i)accessed|retrieved", rest)[0])
    year = dated["year"] if dated else years[-1] if years else None
    citation = Citation(spots, dated["authors"] if dated else authors, title, int(year) if year else None, rest)
    return citation if len(title.split()) > 1 else None


def _has_a_sentence(text: str) -> bool:
    return ": " in text or (". " in text and sum(word.islower() and len(word) > 3 for word in text.split()) > 1)
