"""What a title page or colophon says of where, by whom and for whose eyes the publication was issued."""

import re
from collections.abc import Iterator

from engine.metadata.corporate.bodies import is_body, without_bodies
from engine.metadata.layout import Spot
from engine.metadata.names import is_byline, leading_names
from engine.metadata.offers import Offer
from engine.metadata.statements.leaves import Leaves
from engine.metadata.values.distribution import find_wording, read_distribution, restricts
from engine.metadata.values.hyphenation import unbroken
from engine.metadata.values.places import Place, find_places

_SELLER = re.compile(
    r"(?i)for sale|superintendent of doc|technical information service|\bntis\b|available (?:from|to)|order(?:ing|s)?\b"
    r"|aerospace information|scientific and technical information|conference|symposium|meeting|workshop|congress,"
    r"|presented|\bheld\b|^(?:the honorable|dear|to:)"
)
_TOWN_AND_YEAR = re.compile(r"\b(WASHINGTON|Washington) ?: ?\d{4}$")  # the imprint of the Government Publishing Office
_CITES = re.compile(r"[a-z]{5}\.(?: |$)")  # a sentence ends before the town, as in a reference
_BY = re.compile(
    r"(?i)(?:(?:prepared|written|compiled|edited|developed|produced|preparado|escrito|elaborado)"
    r"(?: and \w+ed)? )?(?:by|por)(?::? |:?$)"
)
_OPEN_END = re.compile(r"(?i)(?:,|\b(?:and|of|the|for|y)|&)$")
_STATEMENT_LETTER = re.compile(r"(?i)distribution (?:statement )?[A-FX](?:$| ?[.:–—-])")
_MOST_BYLINES = 5


def offer_places(leaves: Leaves) -> Iterator[Offer]:
    """The town under a body's name. Authors, sellers, meetings and addressees have addresses too."""
    for spot in _imprint_lines(leaves):
        if dated := _TOWN_AND_YEAR.search(spot.text):
            yield from leaves.offer("place", dated[1], 1, [spot])
        place = next(find_places(spot.text), None)
        # A reference goes on after its place.
        if place and not is_byline(place.town) and not spot.text.startswith(". ", place.end):
            sheet = leaves.sheet(spot)
            address = [each.text for each in sheet.spots[max(spot.index - 6, 0) : spot.index]]
            if strength := _likelihood([*address, spot.text[: place.start]], place, on_cover=sheet.is_sparse):
                # The imprint stands at the foot, under the authors and their addresses.
                strength += 0.05 * spot.depth - 0.3 * (not leaves.on_title_page(spot))
                yield from leaves.offer("place", place.text, strength, [spot])


def _imprint_lines(leaves: Leaves) -> Iterator[Spot]:
    layout = leaves.layout
    for sheet in () if layout.is_web else layout.sheets:
        at_head, is_last = sheet in layout.title_pages, sheet is layout.sheets[-1]
        if at_head or is_last or (sheet.is_sparse and sheet in layout.front):
            for spot in sheet.spots:
                is_short = not spot.in_prose and len(spot.text) < 140
                if is_short and (sheet.is_sparse or not (0.25 if at_head else 0) < spot.depth < 0.8):
                    yield spot


def _likelihood(address: list[str], place: Place, *, on_cover: bool) -> float:
    """By the lines before the town."""
    if any(map(_SELLER.search, address[-5:])) or any(map(_CITES.search, address[-2:])):
        return 0
    is_an_author = any(is_byline(line) for line in address)
    if any(without_bodies(line) != line for line in address[-4:]):
        return 0.9 if on_cover or not is_an_author else 0
    if is_an_author or not on_cover:
        return 0
    return 0.6 if any(is_body(line.strip(" ,")) for line in address[-3:]) else 0.4 * place.has_zip


def offer_responsibility(leaves: Leaves) -> Iterator[Offer]:
    """Only a statement with "by" in it: bare names are the authors."""
    for sheet in leaves.layout.title_pages:
        for spot in sheet.spots:
            if (label := _BY.match(spot.text)) and leaves.on_title_page(spot) and (sheet.is_sparse or spot.depth < 0.4):
                spots = _credited(leaves, spot, is_label=label.end() == len(spot.text))
                credited = [spot.text[label.end() :], *(each.text for each in spots[1:])]
                if _names_someone(first := next(filter(None, credited), "")) and not first.endswith("."):
                    yield from leaves.offer("responsibility", _statement(spots), 1, spots)


def _credited(leaves: Leaves, label: Spot, *, is_label: bool) -> list[Spot]:
    spots = [label, *leaves.under(label, 1, 3)] if is_label else [label]
    for spot in leaves.under(spots[-1], _MOST_BYLINES, 1):
        last = spots[-1].text
        if not (_OPEN_END.search(last) or (is_byline(last) and is_byline(spot.text))):
            break
        spots.append(spot)
    return spots


def _names_someone(text: str) -> bool:
    names, _ = leading_names(text)
    return any(name.plain for name in names) or is_body(text.removeprefix("the ").strip(" ,")) or len(names) > 1


def _statement(spots: list[Spot]) -> str:
    """With a comma where only a line's end parts two names, and without the marks of footnotes."""
    text = ""
    for spot in spots:
        runs_on = not text or _OPEN_END.search(text) or _BY.fullmatch(text) or spot.text.startswith("and ")
        text = f"{text.rstrip(':')}{' ' if runs_on else ', '}{spot.text}".strip()
    return re.sub(r"(?<=[a-z,])(?:\d(?:,\d)*|[*∗†‡]+)(?=[ ,]|$)", "", text).rstrip(" ,")


def offer_distribution(leaves: Leaves) -> Iterator[Offer]:
    needles = ("distribut", "public rel", "dissemination", "unlimited", "approved for")
    spots: list[Spot] = []
    for spot in leaves.holding(*needles):
        is_new = spot not in spots and (leaves.in_front(spot) or leaves.in_colophon(spot))
        if is_new and (spots := _distribution_lines(leaves, spot)):
            statement = read_distribution(unbroken(each.text for each in spots))
            yield from leaves.offer("distribution", statement, 1 if leaves.on_title_page(spot) else 0.7, spots)


def _distribution_lines(leaves: Leaves, spot: Spot) -> list[Spot]:
    """Those of a statement that begins with this line."""
    if spot.text[0].islower():
        return []
    lines = [spot, *leaves.under(spot, 4 if spot.line.box else 1)]
    letter = _STATEMENT_LETTER.match(spot.text)
    wording = find_wording(" ".join(each.text for each in lines[:3])[:260])
    if not wording or wording.start > (letter.end() if letter else 0) + 3:
        return []
    is_restricted = restricts(wording.standard)
    length = -1
    for count, each in enumerate(lines, 1):
        length += len(each.text) + 1
        if length >= wording.end and not is_restricted:
            return lines[:count]
    return lines  # a restriction goes on with its reason and its office
