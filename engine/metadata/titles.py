"""The contest for the title: each proposer offers what it sees, and validation picks one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from engine.context import Context
from engine.metadata.candidates import Candidate
from engine.metadata.layout import LONGEST_LINE, Layout, Sheet, Spot, is_below
from engine.metadata.model import Evidence
from engine.metadata.report_numbers import is_just_a_number
from engine.metadata.title_checks import agreement, is_banner, is_file_name, plausibility
from engine.metadata.typography import join, settings
from engine.metadata.vocabulary import squeezed

_LABEL = re.compile(r"(?:subject|subj|title|asunto|título) ?: ?", re.IGNORECASE)
_NEXT_PART = re.compile(r"[A-Z][\w ()/]{1,25}:|\(?\w{1,2}[.)](?: |$)")
_TITLE_TAGS = ("citation_title", "dc.title", "dcterms.title", "og:title", "title")
_SITE_NAME = re.compile(r" (?:\||::|»|·|—) ")
_FILE_NOTE = re.compile(r" ?[(\[][^()\[\]]{0,30}\b(?:pdf|[km]b?|pp|pages)\b[^()\[\]]{0,30}[)\]]", re.IGNORECASE)
_OUTSIDE = ("properties", "link")
_LEAST_SCORE = 0.08


@dataclass(frozen=True, slots=True)
class Proposal:
    text: str
    score: float
    evidence: Evidence
    subtitle: Candidate[str] | None = None
    method: str = ""


@dataclass(frozen=True, slots=True)
class Title:
    main: Candidate[str]
    subtitle: Candidate[str] | None
    method: str
    sure: bool


def choose_title(layout: Layout, context: Context) -> Title | None:
    proposals = [
        replace(proposal, method=method, score=proposal.score * plausibility(proposal.text))
        for method, proposer in _PROPOSERS.items()
        for proposal in proposer(layout, context)
    ]
    proposals = [proposal for proposal in proposals if proposal.score > 0]
    winner = max(
        proposals,
        key=lambda each: each.score * (1 + 0.5 * _agreed(each, proposals) + 0.2 * _is_repeated(layout, each)),
        default=None,
    )
    if winner is None or winner.score < _LEAST_SCORE:
        return None
    return Title(*_split(winner), winner.method, _is_sure(layout, winner, proposals))


def _is_sure(layout: Layout, winner: Proposal, proposals: list[Proposal]) -> bool:
    """It is printed, and either another source gives the same or nothing else comes near."""
    whole = squeezed(_whole(winner))
    rival = max((each.score for each in proposals if squeezed(each.text) not in whole), default=0)
    if winner.method in _OUTSIDE:
        return False
    if _agreed(winner, proposals) == 1:
        return winner.score > max(rival - 0.05, 0.7)
    lead = 0.2 if _is_repeated(layout, winner) else 0.35
    could_be_a_masthead = winner.method == "typography" and len(_whole(winner).split()) < 3 and rival > 0.5
    return winner.score > max(rival + lead, 0.85) and not could_be_a_masthead and not _by_ocr(layout, winner)


def _whole(proposal: Proposal) -> str:
    return f"{proposal.text} {proposal.subtitle.value}" if proposal.subtitle else proposal.text


def _by_ocr(layout: Layout, proposal: Proposal) -> bool:
    return any(page.ocr and page.number == proposal.evidence.page for page in layout.document.pages)


def _agreed(proposal: Proposal, proposals: list[Proposal]) -> float:
    others = {other.text for other in proposals if other.method in _OUTSIDE and other.method != proposal.method}
    return max((agreement(form, other) for other in others for form in {proposal.text, _whole(proposal)}), default=0)


def _is_repeated(layout: Layout, proposal: Proposal) -> bool:
    """On another title page, or in a running head."""
    plain = squeezed(proposal.text)
    others = (sheet for sheet in layout.front if sheet.number != proposal.evidence.page)
    return bool(proposal.evidence.page) and len(plain) > 12 and any(plain in sheet.displayed for sheet in others)


def _split(winner: Proposal) -> tuple[Candidate[str], Candidate[str] | None]:
    text = re.sub(r'^["“]([^"“”]+)["”]$', r"\1", winner.text).rstrip(" :—–*†")
    main, _, rest = text.replace("— ", ": ", 1).partition(": ")
    if rest and is_banner(main):
        main, _, rest = rest.partition(": ")
    subtitle = winner.subtitle
    if rest:
        subtitle = Candidate(rest, winner.score, winner.evidence)
    return Candidate(main, winner.score, winner.evidence), subtitle


def _page_weight(layout: Layout, sheet: Sheet) -> float:
    if sheet is layout.opening:
        return 1
    if sheet.is_notice:
        return 0.3
    return 0.85 if sheet in layout.title_pages else (0.6 if sheet.is_sparse else 0.45) - 0.02 * sheet.number


def _labelled(layout: Layout, context: Context) -> Iterator[Proposal]:
    """The subject line of a directive or memorandum."""
    for sheet in layout.front:
        for spot in sheet.spots[: 15 if layout.is_web else 60]:
            if _LABEL.match(spot.text) and spot.depth < 0.6:
                spots = _labelled_lines(sheet, spot)
                if text := _LABEL.sub("", join(spots), count=1):
                    # A notice may run to several pages, which hides where the publication opens.
                    after_notice = layout.front[0].is_notice and not sheet.is_notice
                    weight = max(_page_weight(layout, sheet), 0.7 * after_notice)
                    yield Proposal(_without_number(text), 1.5 * weight, layout.evidence(spots))


def _without_number(title: str) -> str:
    number, _, rest = title.partition(", ")
    return rest if rest and is_just_a_number(number) else title


def _labelled_lines(sheet: Sheet, label: Spot) -> list[Spot]:
    spots = [label]
    if _LABEL.fullmatch(label.text):
        beside = (spot for spot in sheet.spots if abs(spot.box[1] - label.box[1]) < 6 and spot.box[0] > label.box[0])
        spots += sorted(beside, key=lambda spot: spot.box[0])[:1] or sheet.spots[label.index + 1 :][:1]
    for spot in sheet.spots[spots[-1].index + 1 :][:3]:
        if not (spot.line.box and is_below(spots[-1], spot, 0.6)) or _NEXT_PART.match(spot.text):
            break
        spots.append(spot)
    return spots


def _typeset(layout: Layout, context: Context) -> Iterator[Proposal]:
    hints = [proposal.text for proposal in (*_embedded(layout, context), *_linked(layout, context))]
    for sheet in () if layout.is_web else layout.front:
        if sheet.number > layout.opening.number + 2:
            break
        for setting in settings(layout, sheet, hints):
            below = setting.subtitle
            subtitle = Candidate(below.text, setting.prominence, layout.evidence(below.spots)) if below else None
            score = setting.prominence * _page_weight(layout, sheet)
            yield Proposal(setting.title.text, score, layout.evidence(setting.title.spots), subtitle)


def _headings(layout: Layout, context: Context) -> Iterator[Proposal]:
    if not layout.is_web:
        return
    spots = layout.opening.spots[:30]
    for spot in spots:
        if spot.line.heading or (spot.line.bold and spot.index < 3):
            run = spots[spot.index : spot.index + 2] if spot.text.endswith(":") else [spot]
            rank = {1: 1.0, 2: 0.6}.get(spot.line.heading, 0.5)
            yield Proposal(join(run), rank * (1 - 0.4 * spot.depth), layout.evidence(run))
    for text in layout.document.properties.get("h1", ()):
        yield Proposal(text[:LONGEST_LINE], 0.5, Evidence("web page", text[:LONGEST_LINE]))


def _embedded(layout: Layout, context: Context) -> Iterator[Proposal]:
    for tag in _TITLE_TAGS:
        text = (layout.document.embedded(tag) or "")[:LONGEST_LINE]
        # A site adds its own name, and its section's, to the title of each page.
        parts = _SITE_NAME.split(text) if layout.is_web else [text]
        title = _without_number(next((part for part in parts if plausibility(part) > 0.5), ""))
        if title and not is_file_name(title):
            score = 1.2 if tag == "citation_title" else 0.55 if layout.is_web else 0.45
            yield Proposal(title, score, layout.embedded_evidence(text))


def _linked(layout: Layout, context: Context) -> Iterator[Proposal]:
    for mention in context.mentions[:20]:
        text = _FILE_NOTE.sub("", mention.text[:LONGEST_LINE]).strip()
        if plausibility(text) > 0.5 and not is_file_name(text):
            yield Proposal(text, 0.4, Evidence("link", mention.text[:LONGEST_LINE]))
        elif page_title := _SITE_NAME.split(mention.page_title[:LONGEST_LINE])[0]:
            yield Proposal(page_title, 0.3, Evidence("link", mention.page_title[:LONGEST_LINE]))


_PROPOSERS: dict[str, Callable[[Layout, Context], Iterator[Proposal]]] = {
    "label": _labelled,
    "typography": _typeset,
    "heading": _headings,
    "properties": _embedded,
    "link": _linked,
}
