"""Titles by rule: after a label, by their type, in headings, in embedded metadata and in links."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from engine.context import Context
from engine.metadata.agreement import text_agreement
from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.model import Evidence
from engine.metadata.names import is_byline
from engine.metadata.offers import Offer
from engine.metadata.proposers.typography import join, runs_into, settings
from engine.metadata.values.number_shapes import is_just_a_number
from engine.metadata.values.title_checks import is_banner, is_file_name, plausibility
from engine.metadata.vocabulary import squeezed
from engine.reading.formats import SPREADSHEETS

LABEL = re.compile(r"(?:subject|subj|title|asunto|título|re) ?: ?", re.IGNORECASE)
_NEXT_PART = re.compile(r"[A-Z][\w ()/]{1,25}:|\(?\w{1,2}[.)](?: |$)")
_TITLE_TAGS = ("citation_title", "dc.title", "dcterms.title", "ld.title", "og:title", "title")
_END_OF_TITLE = re.compile(
    r"(?<=\S) ?: |(?<=\S) ?— ?(?=[A-Z])|(?<=\w) (?:–|--?) (?=[A-Z][a-zA-Z])|(?<=\w\w[?!]) (?=[A-Z¿])"
)
_TABLE_NUMBER = re.compile(r"^(?:Table|Tabla|Cuadro) [\w.-]{1,8}[.:] ")
_SECTION_OF_A_SITE = re.compile(r"(?i)(?:\w+ ){0,2}(?:news|newsroom|blog|publications|reports|resources|library)")
_SITE_NAME = re.compile(r" (?:\||::|»|·|—) ")
_CALL_TO_ACTION = re.compile(
    r"(?:watch|listen(?: to)?|read|view|download|get|open|play)(?: (?:the|this))?(?: full)?"
    r"(?: (?:video|audio|podcast|recording|report|file|document|pdf|now|here|online))?\W?",
    re.IGNORECASE,
)
_FILE_NOTE = re.compile(r" ?[(\[][^()\[\]]{0,30}\b(?:pdf|[km]b?|pp|pages)\b[^()\[\]]{0,30}[)\]]", re.IGNORECASE)


def offer_titles(layout: Layout, context: Context) -> list[Offer]:
    outside = [*_embedded(layout), *_linked(context)]
    printed = [*_labelled(layout), *_typeset(layout, [each.whole for each in outside]), *_headings(layout)]
    outside = [replace(each, strength=1.3) if _supplies_a_head(each, printed, layout) else each for each in outside]
    return [replace(each, strength=each.strength * plausibility(str(each.value))) for each in (*printed, *outside)]


def _supplies_a_head(offer: Offer, printed: Sequence[Offer], layout: Layout) -> bool:
    """Its subtitle is the cover's best text, and its title is not there: that is set as a picture, or as a logo."""
    main, _, rest = offer.whole.partition(": ")
    best = max(printed, key=lambda each: each.strength, default=None)
    if layout.is_web or not (rest and best) or offer.strength > 1 or text_agreement(rest, best.whole) < 1:
        return False
    return (
        plausibility(main) == 1
        and not main.isupper()
        and squeezed(main) not in squeezed(" ".join(spot.text for spot in layout.opening.spots))
    )


def split_title(text: str) -> tuple[str, str | None]:
    """The title proper, and what follows its colon, dash, question or exclamation."""
    text = re.sub(r'^["“]([^"“”]+)["”]$', r"\1", text).rstrip(" :—–*†")
    main, *rest = _END_OF_TITLE.split(text, maxsplit=1)
    if rest and is_banner(main):
        main, *rest = _END_OF_TITLE.split(rest[0], maxsplit=1)
    return main, rest[0] if rest else None


def _page_weight(layout: Layout, sheet: Sheet) -> float:
    if sheet is layout.opening:
        return 1
    if sheet.is_notice:
        return 0.3
    return 0.85 if sheet in layout.title_pages else (0.6 if sheet.is_sparse else 0.45) - 0.02 * sheet.number


def _labelled(layout: Layout) -> Iterator[Offer]:
    """The subject line of a directive or memorandum."""
    for sheet in layout.front:
        for spot in sheet.spots[:60]:
            if (label := _label_of(spot)) and spot.depth < (0.15 if layout.is_web else 0.6):
                spots = _labelled_lines(sheet, spot, alone=label == spot.text)
                if text := join(spots).removeprefix(label).strip():
                    # A notice may run to several pages, which hides where the publication opens.
                    after_notice = layout.front[0].is_notice and not sheet.is_notice
                    weight = max(_page_weight(layout, sheet), 0.7 * after_notice)
                    strength = 1.1 if label.upper().startswith("RE") else 1.5
                    yield Offer("title", _without_number(text), strength * weight, layout.evidence(spots), "label")


def _label_of(spot: Spot) -> str | None:
    if label := LABEL.match(spot.text):
        return label[0]
    # Memorandum paper has the word printed in small capitals, which OCR misreads.
    first = spot.text.partition(" ")[0]
    misread = 6 <= len(first) <= 9 and not first[1:].islower() and not spot.in_prose
    return first if misread and Levenshtein.distance(first.upper().rstrip(":;."), "SUBJECT") in (1, 2) else None


def _without_number(title: str) -> str:
    number, _, rest = title.partition(", ")
    return rest if rest and is_just_a_number(number) else title


def _labelled_lines(sheet: Sheet, label: Spot, *, alone: bool) -> list[Spot]:
    spots = [label]
    if alone:
        beside = (spot for spot in sheet.spots if abs(spot.box[1] - label.box[1]) < 6 and spot.box[0] > label.box[0])
        spots += sorted(beside, key=lambda spot: spot.box[0])[:1] or sheet.spots[label.index + 1 :][:1]
    for spot in sheet.spots[spots[-1].index + 1 :][:3]:
        if not (spot.line.box and is_below(spots[-1], spot, 0.6)) or _NEXT_PART.match(spot.text):
            break
        if is_just_a_number(spot.text) and not runs_into(spots[-1], spot):
            break
        spots.append(spot)
    return spots


def _typeset(layout: Layout, hints: Sequence[str]) -> Iterator[Offer]:
    for sheet in () if layout.is_web else layout.front:
        if sheet.number > layout.opening.number + 2:
            break
        for setting in settings(layout, sheet, hints):
            strength = setting.prominence * _page_weight(layout, sheet)
            below = tuple(
                Offer("subtitle", block.text, strength, layout.evidence(block.spots), "typography")
                for block in filter(None, [setting.subtitle])
            )
            text = setting.title.text.rstrip(":") if below else setting.title.text
            if below and is_byline(text):  # a name passes for a title only with its subtitle
                text = f"{text}: {below[0].value}"
            yield Offer("title", text, strength, layout.evidence(setting.title.spots), "typography", None, below)


def _headings(layout: Layout) -> Iterator[Offer]:
    if layout.document.format in SPREADSHEETS and (rows := layout.opening.spots) and len(rows[0].text.split()) > 3:
        yield Offer("title", _TABLE_NUMBER.sub("", rows[0].text), 0.7, layout.evidence(rows[:1]), "heading")
    spots = [] if layout.opening.has_boxes else layout.opening.spots[:30]
    for spot in spots:
        if spot.line.heading or (layout.is_web and spot.line.bold and spot.index < 3):
            run = spots[spot.index : spot.index + 2] if spot.text.endswith(":") else [spot]
            rank = {1: 1.0, 2: 0.6}.get(spot.line.heading, 0.5)
            if spot.index and spot.line.heading == 2 and _names_a_section(spots[spot.index - 1]):
                rank = 1.0
            # In a Word file the first-level headings are its chapters.
            strength = rank * (1 - 0.4 * spot.depth) * (1 if layout.is_web else 0.5)
            yield Offer("title", join(run), strength, layout.evidence(run), "heading")
    for text in layout.document.properties.get("h1", ()):
        yield Offer("title", text[:LONGEST_LINE], 0.5, Evidence("web page", text[:LONGEST_LINE]), "heading")


def _names_a_section(spot: Spot) -> bool:
    """A site may head every page of a section alike, and give the page's own title under that."""
    return spot.line.heading == 1 and bool(_SECTION_OF_A_SITE.fullmatch(spot.text))


def _embedded(layout: Layout) -> Iterator[Offer]:
    for tag in _TITLE_TAGS:
        text = (layout.document.embedded(tag) or "")[:LONGEST_LINE]
        # A site adds its own name, and its section's, to the title of each page.
        parts = _SITE_NAME.split(text) if layout.is_web else [text]
        title = _without_number(next((part for part in parts if plausibility(part) > 0.5), ""))
        if title and not is_file_name(title):
            strength = 2 if tag == "citation_title" else 0.55 if layout.is_web else 0.45
            if layout.document.format == "epub":  # where the package must give the book's title
                strength = 1.2
            yield Offer("title", title, strength, layout.embedded_evidence(text), "properties", tag)


def _linked(context: Context) -> Iterator[Offer]:
    for mention in context.mentions[:20]:
        text = _FILE_NOTE.sub("", mention.text[:LONGEST_LINE]).strip()
        if _CALL_TO_ACTION.fullmatch(text):  # the work is named beside it
            text = _FILE_NOTE.sub("", mention.around[:LONGEST_LINE].replace(mention.text, "")).strip(" .:|–—-")
        if plausibility(text) > 0.5 and not is_file_name(text):
            yield Offer("title", text, 0.4, Evidence("link", text), "link")
        elif page_title := _SITE_NAME.split(mention.page_title[:LONGEST_LINE])[0]:
            yield Offer("title", page_title, 0.3, Evidence("link", mention.page_title[:LONGEST_LINE]), "link")
