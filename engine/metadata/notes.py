"""Edition, DOI, abstract and language: given only where they are plain."""

import re

from engine.metadata.candidates import Candidate
from engine.metadata.layout import Layout, Sheet, Spot
from engine.metadata.model import Evidence
from engine.metadata.typography import join

_EDITION = re.compile(
    r"\b(?:(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|revised|\d{1,2}(?:st|nd|rd|th)|\d{4})"
    r" edition|(?:primera|segunda|tercera|cuarta) edición|(?:version|versión|revision|rev\.|change|chg\.?) \d[\d.]{0,7}"
    r"|^(?:(?:initial|final|second|revised|public|external|review|comment|working) ){0,3}draft$)(?<!\.)(?![\w/-])",
    re.IGNORECASE,
)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]{1,200}")
_DOI_LINE = re.compile(r"(?:[\w ]{0,60}: ?)?(?:doi:? ?|(?:https?://)?(?:dx\.)?doi\.org/)", re.IGNORECASE)
_ABSTRACT = re.compile(r"(?:\d{1,2}\. )?(?:abstract|resumen)(?:$| ?[:.—–-] ?)", re.IGNORECASE)
_AFTER_ABSTRACT = re.compile(
    r"(?:[\dI]{1,2}\.? )?(?:introduction|key ?words|index terms|contents|subject terms|palabras clave)\b", re.IGNORECASE
)
_LONGEST_ABSTRACT = 4000
_FEWEST_LETTERS = 60


def find_edition(layout: Layout) -> Candidate[str] | None:
    for sheet in layout.title_pages:
        spots = sheet.spots[:8] if layout.is_web else sheet.spots
        found = [
            (spot, match)
            for spot in spots
            if not spot.in_prose and (sheet.is_sparse or spot.depth < 0.3) and len(spot.text) < 50
            if (match := _EDITION.search(spot.text))
        ]
        if found:
            # Changes are listed from the first to the latest.
            spot, match = found[-1] if found[0][1][0].lower().startswith("ch") else found[0]
            return Candidate(match[0], 1, layout.evidence([spot]))
    return None


def find_doi(layout: Layout) -> Candidate[str] | None:
    """One in a sentence, or further in, is more likely to be cited than the publication's own."""
    tagged = layout.document.embedded("citation_doi", "dc.identifier", "dcterms.identifier") or ""
    if doi := _DOI.search(tagged):
        return Candidate(doi[0].lower(), 1, layout.embedded_evidence(doi[0]))
    for sheet in layout.title_pages:
        for spot in sheet.spots[:15] if layout.is_web else sheet.spots:
            if _DOI_LINE.match(spot.text) and (doi := _DOI.search(spot.text)):
                return Candidate(doi[0].rstrip(".,;)").lower(), 1, layout.evidence([spot]))
    return None


def find_abstract(layout: Layout) -> Candidate[str] | None:
    for sheet in layout.front:
        for spot in sheet.spots:
            if _ABSTRACT.match(spot.text) and spot.text[0] not in "ar":
                spots = _abstract_lines(sheet, spot)
                # A web page's paragraphs are longer than a spot's text.
                whole = " ".join(each.line.text[:_LONGEST_ABSTRACT] for each in spots) if layout.is_web else join(spots)
                text = _ABSTRACT.sub("", whole.removeprefix(spot.text) if _ABSTRACT.fullmatch(spot.text) else whole, 1)
                if len(text) > 80 and any(each.in_prose for each in spots[:3]):
                    return Candidate(text.strip()[:_LONGEST_ABSTRACT], 1, layout.evidence(spots))
    if tagged := layout.document.embedded("citation_abstract", "dcterms.abstract"):
        return Candidate(tagged[:_LONGEST_ABSTRACT], 1, layout.embedded_evidence(tagged[:_LONGEST_ABSTRACT]))
    return None


def _abstract_lines(sheet: Sheet, heading: Spot) -> list[Spot]:
    spots = [heading]
    for spot in sheet.spots[heading.index + 1 :][:60]:
        last = spots[-1]
        restyled = abs(spot.line.size - last.line.size) > 1 or spot.line.bold > last.line.bold
        far = spot.line.box and abs(spot.box[1] - last.box[3]) > 2 * spot.line.size
        ended = last.text.endswith(".") and (restyled or far) and (last is not heading or last.in_prose)
        if ended or spot.line.heading or (_AFTER_ABSTRACT.match(spot.text) and not spot.text.islower()):
            break
        spots.append(spot)
    return spots


def find_language(layout: Layout) -> Candidate[str] | None:
    """By the text: sites leave `lang="en"` on their translations."""
    import py3langid

    spots = layout.spots()
    prose = [spot for spot in spots if spot.in_prose]
    sample = (prose if len(prose) > len(spots) / 10 else spots)[:60]
    text = " ".join(spot.text for spot in sample)[:1000]
    if sum(character.isalpha() for character in text) < _FEWEST_LETTERS:
        return None
    language = py3langid.classify(text.lower())[0]
    source = "web page" if layout.is_web else "text"
    return Candidate(language, 1, Evidence(source, sample[0].text)) if len(language) == 2 else None
