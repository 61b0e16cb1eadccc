"""The publication's own abstract: under its heading, or set off between the authors and the introduction."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.metadata.layout import Spot, is_below
from engine.metadata.offers import Offer
from engine.metadata.statements.leaves import Leaves
from engine.metadata.values.printed_values import LONGEST_ABSTRACT, read_abstract

_HEADING = re.compile(
    r"(?:[\dI]{1,2}\.? )?(?=[A-Z])(?P<name>(?i:a ?b ?s ?t ?r ?a ?c ?t|resumen))"
    r"(?:[:.]?$| ?[:.—–|-]{1,2} ?| (?=[A-Z\d“])|(?<=ABSTRACT) (?=\w)|(?=[A-Z][a-z ]))"
    r"|(?P<spaced>(?i:(?:a ?r ?t ?i ?c ?l ?e ?i ?n ?f ?o )?a ?b ?s ?t ?r ?a ?c ?t))$"
    r"|(?:Summary|S ?U ?M ?M ?A ?R ?Y|s u m m a r y)$"
)
SECTION = re.compile(
    r"(?i)(?:background|introduction|objectives?|purpose|aims?|context|importance|motivation|design|setting"
    r"|(?:materials? and |patients and )?methods?|methodology|participants|results|(?:principal |main )?findings"
    r"|discussion|case presentation|interventions?|main (?:outcomes?|body)|rationale"
    r"|(?P<last>conclusions?|interpretation|significance))(?: ?(?:and|/) ?\w+(?: [Ff]indings)?)?"
    r"(?:[:.]?$|[:.] | (?-i:(?=[A-Z][a-z]* [a-z])))"
)
_INTRODUCTION = re.compile(r"(?i)(?:[1I]\.?0? ?)?(?:introduction|introducción|background)$|[1I]\.? introduction\b")
_AFTERWARDS = re.compile(
    r"(?:[\dI]{1,2}[a-z]?\.? )?(?=[A-Z©])(?i:(?:additional |author )?"
    r"(?:k ?e ?y[ -]?w ?o ?r ?d ?s?\b|index (?:terms|words))|(?:table of )?contents$|subject terms|©"
    r"|palabras clave|pacs\b|ccs concepts|categories and subject|author summary$|jel (?:codes|class)"
    r"|acknowledge?ments?$|copyright ©|citation:|(?:suggested|recommended) citation)"
    r"|(?:Received|Contact|Correspondence)(?::| on )|\d{1,2}\.?(?: [A-Z][A-Za-z]+){1,5}$"
)
_SCHOLARLY = re.compile(r"(?i)universit|institut|laborator|research cent|department of|college|\w@\w|\breceived\b")
_SMALL_PRINT = re.compile(r"(?i)copyright|©|creative commons|open access|correspond|\w@\w|competing interest")
_MOST_LINES = 70
_FEWEST_CHARACTERS = 80
_FEWEST_UNLABELLED = 250
_ARTICLES = ("report", "scholarlyarticle", "techarticle", "book", "thesis")


def offer_abstracts(leaves: Leaves) -> Iterator[Offer]:
    labelled = list(_labelled(leaves))
    yield from labelled or _unlabelled(leaves)
    yield from leaves.tagged("abstract", 0.95, "citation_abstract", "dcterms.abstract", "dc.description.abstract")
    # Any other page's description is written for search engines, often once for the whole site.
    if any(kind.lower() in _ARTICLES for kind in leaves.layout.document.properties.get("ld.type", ())):
        yield from leaves.tagged("abstract", 0.5, "ld.description")


def _labelled(leaves: Leaves) -> Iterator[Offer]:
    for spot in leaves.holding("stract", "a b s", "ab s", "abs t", "resumen", "summary", "s u m m"):
        if not (leaves.in_front(spot) and (heading := _HEADING.match(spot.text))):
            continue
        is_named = heading["name"] or heading["spaced"]
        if leaves.layout.is_web and not is_named:
            continue
        spots = _paragraphs(leaves, spot, runs_in=heading.end() < len(spot.text))
        # A web page's paragraphs are longer than a spot's text.
        lines = [each.line.text[:LONGEST_ABSTRACT] for each in spots]
        text = read_abstract("\n".join([lines[0][heading.end() :], *lines[1:]])) or ""
        if len(text) > _FEWEST_CHARACTERS and any(each.in_prose for each in spots[:4]) and "....." not in text:
            strength = (1 if is_named else 0.5) - 0.01 * spot.page.number
            yield from leaves.offer("abstract", text, strength, spots)


def abstract_from(leaves: Leaves, first: Spot) -> list[Spot]:
    """The lines of an abstract that has no heading."""
    return _paragraphs(leaves, first, runs_in=not SECTION.fullmatch(first.text))


def _paragraphs(leaves: Leaves, heading: Spot, *, runs_in: bool) -> list[Spot]:
    """From the heading to the end of what it heads, over columns and pages."""
    spots, text = [heading], heading if runs_in else None  # `text` is the first line that is no heading
    label = _HEADING.match(heading.text)
    sections = list(filter(None, [SECTION.match(heading.text[label.end() :] if label else heading.text)]))
    for spot in _following(leaves, heading):
        section = SECTION.match(spot.text) if spot.text[:1].isupper() else None
        is_open = bool(sections) and not any(each["last"] for each in sections)
        if _AFTERWARDS.match(spot.text):
            break
        if section and (text is None or is_open) and all(section[0] != each[0] for each in sections):
            sections.append(section)
        elif text and _is_aside(text, spots[-1], spot):
            continue
        elif text and _ends_before(text, spots[-1], spot, is_open=is_open):
            break
        if text is None and not (section and section.end() == len(spot.text)):
            text = spot
        spots.append(spot)
    return _without_strays(spots)


def _without_strays(spots: list[Spot]) -> list[Spot]:
    """What follows the last sentence, and is no prose, is a stamp or the head of something else."""
    last = max((at for at, spot in enumerate(spots) if _ends_a_sentence(spot)), default=len(spots))
    return spots if any(spot.in_prose for spot in spots[last + 1 :]) else spots[: last + 1]


def _following(leaves: Leaves, heading: Spot) -> list[Spot]:
    sheet = leaves.sheet(heading)
    overleaf = [spot for each in leaves.layout.sheets if each.number == sheet.number + 1 for spot in each.spots]
    column = _column(sheet.spots, heading)
    return [*column, *sheet.spots[(column or [heading])[-1].index + 1 :], *overleaf][:_MOST_LINES]


def _column(spots: list[Spot], heading: Spot) -> list[Spot]:
    """The lines that stand one under another from the heading down, though a side bar be read between them."""
    column, rest = [heading], spots[heading.index + 1 :]
    if not heading.line.box or (rest and _stands_beside(heading, rest[0])):
        return []
    while len(column) < _MOST_LINES:
        last = column[-1]
        below = next((spot for spot in spots[last.index + 1 :] if is_below(last, spot, 3)), None)
        is_next = below is not None and below.index == last.index + 1
        if below is None or not (is_next or last is heading or SECTION.match(below.text) or _runs_on(last, below)):
            break
        column.append(below)
    return column[1:]


def _stands_beside(heading: Spot, spot: Spot) -> bool:
    """The heading hangs in the margin."""
    return (
        spot.in_prose
        and len(heading.text) < 20
        and abs(spot.box[1] - heading.box[1]) < 5
        and 0 < spot.box[0] - heading.box[2] < 90
    )


def _runs_on(last: Spot, spot: Spot) -> bool:
    return bool(SECTION.fullmatch(last.text)) or (
        is_below(last, spot, 0.7) and abs(last.line.size - spot.line.size) < 0.4
    )


def _is_aside(text: Spot, last: Spot, spot: Spot) -> bool:
    """A page number, a running head, or a footnote that stands between two parts of a sentence."""
    if not spot.line.box or (spot.page is last.page and is_below(last, spot, 0.7)):
        return False
    is_smaller = spot.line.size < text.line.size - 0.4
    in_margin = not 0.075 < spot.depth < 0.9 and (is_smaller or not spot.in_prose)
    return in_margin or spot.text.isdigit() or (is_smaller and not _ends_a_sentence(last))


def _ends_before(text: Spot, last: Spot, spot: Spot, *, is_open: bool) -> bool:
    """`is_open` says that a structured abstract has not come to its conclusions."""
    if spot.line.heading or (_INTRODUCTION.match(spot.text) and not spot.text.islower()):
        return True
    adjoins = spot.page is last.page and is_below(last, spot, 2)
    if SECTION.fullmatch(last.text) or not (_ends_a_sentence(last) or spot.line.box is None):
        return abs(spot.line.size - text.line.size) > 2 or not (adjoins or spot.in_prose or spot.text[:1].islower())
    restyled = abs(spot.line.size - text.line.size) > 0.7 or (spot.line.bold > text.line.bold and not spot.in_prose)
    if restyled or not spot.line.box:
        return restyled or (_ends_a_sentence(last) and not spot.in_prose)
    is_a_title = (
        not spot.in_prose and len(spot.text) < 50 and not _ends_a_sentence(spot) and not is_below(last, spot, 0.6)
    )
    return not is_open and (not adjoins or is_a_title)


def _ends_a_sentence(spot: Spot) -> bool:
    return spot.line.text.rstrip('”")').endswith((".", "?", "!"))


def _unlabelled(leaves: Leaves) -> Iterator[Offer]:
    """In a paper, the last paragraph before the introduction, if it is set unlike the text after that."""
    opening = leaves.layout.opening
    headings = (spot for spot in leaves.holding("introducti", "introducci") if _INTRODUCTION.match(spot.text))
    heading = next((spot for spot in headings if 0 <= spot.page.number - opening.number <= 1), None)
    body = next(leaves.under(heading, 1, 2), None) if heading else None
    if not (heading and body and body.line.box):
        return
    before = opening.spots[: heading.index] if heading.page.number == opening.number else opening.spots
    for block in reversed(_blocks(before)):
        text = " ".join(spot.text for spot in block)
        is_prose = len(text) >= _FEWEST_UNLABELLED and sum(spot.in_prose for spot in block) > 0.6 * len(block)
        if is_prose and not _SMALL_PRINT.search(text) and _is_set_off(block, body):
            if any(_SCHOLARLY.search(spot.text) for spot in before[: block[0].index] if not spot.in_prose):
                spots = block if _ends_a_sentence(block[-1]) else _paragraphs(leaves, block[0], runs_in=True)
                yield from leaves.offer("abstract", read_abstract("\n".join(each.text for each in spots)), 0.7, spots)
            return


def _blocks(spots: list[Spot]) -> list[list[Spot]]:
    blocks = [spots[:1]]
    for last, spot in pairwise(spots):
        if not (is_below(last, spot, 0.8) and abs(last.line.size - spot.line.size) < 0.5) or _AFTERWARDS.match(
            spot.text
        ):
            blocks.append([])
        blocks[-1].append(spot)
    return blocks


def _is_set_off(block: list[Spot], body: Spot) -> bool:
    line = block[len(block) // 2 - 1]
    width, usual = line.box[2] - line.box[0], body.box[2] - body.box[0]
    styles = [(round(each.line.size * 2), each.line.bold, each.line.italic) for each in (line, body)]
    return styles[0] != styles[1] or abs(width - usual) > 0.08 * usual
