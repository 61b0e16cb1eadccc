"""The persons whom a publication names as its authors."""

import re
from collections.abc import Iterator, Sequence

from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.names import BYLINE, Name, leading_names, uninverted
from engine.metadata.offers import Offer
from engine.metadata.vocabulary import squeezed, vocabulary, words

_HEADING = re.compile(
    r"(?:\d\d?\. )?(?:about the |principal |contributing )?authors?(?:\(s\))?(?: information)?:?|autor(?:es|a)?:?"
    r"|(?:prepared|written) by:?",
    re.IGNORECASE,
)
_END_OF_BYLINE = re.compile(
    r"(?:\W|\d){0,4}(?:abstract|summary|introduction|contents|resumen|acknowledg)", re.IGNORECASE
)
_AFFILIATION = re.compile(r"universit|\w@\w", re.IGNORECASE)
_AUTHOR_TAGS = ("citation_author", "dc.creator", "dcterms.creator", "ld.author", "author")
_LETTERED = re.compile(r"[A-Z]\. [A-Z]\w+(?: [A-Z]\w+)*$")
_SENDER = re.compile(r"from: ?|(?:statement|testimony) of ", re.IGNORECASE)
_SOMEONE_ELSE = re.compile(
    r"(?:(?:prepared|submitted|presented) (?:for|to)|(?:approved|reviewed|foreword|photo(?:graph)?s?|illustrated) by"
    r"|to|attn|attention|contacts?|in memory of|dedicated to):?$|.{0,60}\b(?:send|return|mail)\b.{0,40} to:$",
    re.IGNORECASE,
)
_SALUTATION = re.compile(r"(?:Dear|Estimad[oa]s?) .{2,50}[:,]$")
_MOST_SCATTERED = 12  # more names than this on a page of text are a roster or a programme


def offer_authors(layout: Layout, title: str) -> list[Offer]:
    printed = [*_bylines(layout, squeezed(title)), *_senders(layout), *_credited(layout)]
    return [*printed, *_tagged(layout), *_confirmed(layout, printed)]


def _confirmed(layout: Layout, printed: list[Offer]) -> Iterator[Offer]:
    """A file's "author" is usually whoever made it, so it only seconds a name that is printed."""
    text = "" if layout.is_web else (layout.document.embedded("author") or "")[:LONGEST_LINE]
    named = set(words(text))
    for offer in printed if named else ():
        if isinstance(offer.value, tuple) and any(named.intersection(words(name)[-1:]) for name in offer.value):
            yield Offer("authors", offer.value, 0.4, layout.embedded_evidence(text), "properties")


def may_have_authors(layout: Layout) -> bool:
    """It has a part that only signed works have, or a line like a list of names: finding none is then in doubt."""
    cover = layout.opening.spots if layout.is_a_cover(layout.opening) else ()
    return any(len(names_in(layout, layout.opening, spot)) > 1 for spot in cover) or any(
        spot.text.lower() == "abstract" or (_HEADING.fullmatch(spot.text) and not _heads_a_column(sheet, spot))
        for sheet in layout.sheets
        for spot in sheet.spots
    )


def _heads_a_column(sheet: Sheet, heading: Spot) -> bool:
    """As "Author" does in a table of revisions."""
    return sheet.has_boxes and sum(abs(spot.box[1] - heading.box[1]) < 3 for spot in sheet.spots) > 2


def _tagged(layout: Layout) -> Iterator[Offer]:
    for tag in _AUTHOR_TAGS if layout.document.format in ("html", "epub") else ():
        values = [value[:LONGEST_LINE] for value in layout.document.properties.get(tag, ())[:100]]
        names = [name for value in values for name in leading_names(uninverted(value))[0]]
        if kept := tuple(name.text for name in names if name.plain or tag == "citation_author"):
            strength = 1.1 if tag == "citation_author" else 0.6
            yield Offer("authors", kept, strength, layout.embedded_evidence("; ".join(values)), "properties", tag)


def _bylines(layout: Layout, title: str) -> Iterator[Offer]:
    """Lines of names on a title page, or at the head of the first page of text."""
    for order, sheet in enumerate(layout.title_pages):
        spots = _before_the_text(sheet)
        if layout.is_web:
            spots = spots[:6]
        apart = [spot for spot in spots if not (len(spot.text) > 4 and squeezed(spot.text) in title)]
        yield from _gather(layout, sheet, apart, (0.9 if sheet.is_sparse else 0.8) - 0.01 * order)


def _before_the_text(sheet: Sheet) -> list[Spot]:
    if sheet.is_sparse and not any(_END_OF_BYLINE.match(spot.text) for spot in sheet.spots):
        return sheet.spots
    ends = [spot.depth for spot in sheet.spots if _END_OF_BYLINE.match(spot.text)]
    prose = sorted(spot.depth for spot in sheet.spots if spot.in_prose)
    end = min([*ends, *prose[4:5]], default=0.5)
    return [spot for spot in sheet.spots if spot.depth < end]


def _senders(layout: Layout) -> Iterator[Offer]:
    spots = layout.opening.spots[:30]
    for spot in spots:
        if label := _SENDER.match(spot.text):
            named = spot if spot.text[label.end() :] else spots[min(spot.index + 1, len(spots) - 1)]
            names, _ = leading_names(_SENDER.sub("", named.text))
            if names and names[0].plain:
                yield Offer("authors", (names[0].text,), 0.7, layout.evidence([named]), "label")


def _credited(layout: Layout) -> Iterator[Offer]:
    """Names under a heading such as "Authors", or signed with their posts at the end of the text."""
    for sheet in () if layout.is_web else layout.sheets:
        for spot in sheet.spots:
            if _HEADING.fullmatch(spot.text) and not _heads_a_column(sheet, spot):
                yield from _gather(layout, sheet, _section(sheet, spot), 0.8, labelled=True)
        signed = [spot for spot in sheet.spots[-12:] if ", " in spot.text and _has("roles", spot.text)]
        if sheet in layout.sheets[-2:]:
            yield from _gather(layout, sheet, signed, 0.75)


def _section(sheet: Sheet, heading: Spot) -> list[Spot]:
    section: list[Spot] = []
    for spot in sheet.spots[heading.index + 1 : heading.index + 30]:
        if len(spot.text) > 70 or (section and spot.line.size > section[0].line.size + 1):
            break
        section.append(spot)
    return section


def _gather(
    layout: Layout, sheet: Sheet, spots: Sequence[Spot], score: float, *, labelled: bool = False
) -> Iterator[Offer]:
    """Names that are plain or labelled, and with them the less plain ones that are set in the same type."""
    lines = {spot: names for spot in spots if (names := names_in(layout, sheet, spot))}
    anchors = [
        spot
        for spot, names in lines.items()
        if any(name.plain for name in names)
        or _is_vouched_for(layout, sheet, spot, names)
        or (labelled and spot is spots[0])
    ]
    if not anchors:
        return
    style = anchors[0].line
    alike = [
        spot
        for spot in lines
        if abs(spot.line.size - style.size) < 1 and spot.line.bold == style.bold
        if spot in anchors or any(other is not spot and abs(spot.depth - other.depth) < 0.13 for other in lines)
    ]
    alike = alike or anchors  # a damaged file's sizes may be equal to nothing
    found = {name.text: name.plain for spot in alike for name in lines[spot]}
    listed = _listed_from(sheet, alike[0])
    if len(running := leading_names(" ".join(spot.text for spot in listed))[0]) > len(found):
        alike, found = listed, {name.text: name.plain for name in running}
    doubtful = sum(found.values()) < len(found) / 2 or anchors[0].page.ocr
    is_a_roster = len(alike) > _MOST_SCATTERED and not (labelled or sheet.is_sparse)
    yield Offer(
        "authors", tuple(found), 0.15 if is_a_roster else score - 0.1 * doubtful, layout.evidence(alike), "statement"
    )


def _listed_from(sheet: Sheet, first: Spot) -> list[Spot]:
    """A long list of names is set as a paragraph, and a name may break at the end of any line."""
    spots = [first]
    for spot in sheet.spots[first.index + 1 :][:12]:
        last = spots[-1]
        if not ("," in last.text and abs(spot.line.size - first.line.size) < 0.6 and is_below(last, spot, 1)):
            break
        spots.append(spot)
    return spots


def _is_vouched_for(layout: Layout, sheet: Sheet, spot: Spot, names: list[Name]) -> bool:
    """By a label, by company, by a post or affiliation after it, or by the file's properties."""
    if BYLINE.match(spot.text) or (spot.index and BYLINE.fullmatch(sheet.spots[spot.index - 1].text)):
        return True
    following = " ".join(each.text for each in sheet.spots[spot.index : spot.index + 3])
    if len(names) > 2 or _has("roles", following) or _AFFILIATION.search(following):
        return True
    return set(words(names[0].text)) <= set(words(layout.document.embedded("author") or ""))


def names_in(layout: Layout, sheet: Sheet, spot: Spot) -> list[Name]:
    """Leaving out officials who are named with their office, and what the text itself uses as common words."""
    names, rest = ([], "") if spot.in_prose else leading_names(spot.text)
    if not names or _has("officials", rest) or (spot.index and _SOMEONE_ELSE.match(sheet.spots[spot.index - 1].text)):
        return []
    if any(_SALUTATION.match(below.text) for below in sheet.spots[spot.index :][:20]):
        return []  # the addressee of a letter
    for other in sheet.spots[max(spot.index - 1, 0) : spot.index + 2]:
        names_a_post = other is not spot and len(other.text) < 60 and _has("officials", other.text)
        if (
            names_a_post
            and (is_below(spot, other, 0.6) or other.text.endswith(":"))
            and not leading_names(other.text)[0]
        ):
            return []
    if rest and len(names) < 3 and not _has("roles", rest) and "@" not in rest:  # as likely a place and its country
        names = [name for name in names if name.plain]
    # "B. Safety Training" is a lettered heading, and its words give it away.
    if _LETTERED.match(spot.text) and layout.common_words.issuperset(words(spot.text)[1:2]):
        return []
    return [name for name in names if name.plain or not layout.common_words.intersection(words(name.text))]


def _has(name: str, text: str) -> bool:
    return not vocabulary(name).isdisjoint(words(text))
