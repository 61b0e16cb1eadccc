"""From what a thesis's front pages say to offers."""

from collections.abc import Iterator
from dataclasses import replace

from engine.metadata.layout import Layout, Sheet
from engine.metadata.offers import Offer, Value
from engine.metadata.theses.advisors import find_advisor
from engine.metadata.theses.lines import Finding, read_cues
from engine.metadata.theses.title_page import TitlePage, head, read_title_page
from engine.metadata.values.interpreting import interpret

_METHOD = "thesis"
_AS_PUBLISHER = 0.55
_FEW_MARKS = 0.75
_DOUBTFULLY_READ = 0.85


def offer_title_pages(layout: Layout, sheets: list[Sheet]) -> Iterator[Offer]:
    """From the fullest title page. A cover or an approval page gives what that lacks."""
    pages = [page for sheet in sheets if (page := read_title_page(head(sheet)))]
    if not pages:
        return
    pages.sort(key=lambda page: -page.marks)
    offered: set[str] = set()
    for page in pages:
        for field, finding in page.findings.items():
            if field not in offered:
                offered.add(field)
                yield from _offers(layout, field, finding, page)
    if advisor := _advisor(layout, pages):
        yield from _offers(layout, "advisor", advisor, pages[0])


def _advisor(layout: Layout, pages: list[TitlePage]) -> Finding[str] | None:
    found = [page.advisor for page in pages]
    others = (sheet for sheet in layout.front if sheet.is_sparse and len(layout.front) > 1)
    found += [find_advisor(read_cues(sheet.spots), pages[0].authors) for sheet in others]
    return max(filter(None, found), key=lambda finding: finding.strength, default=None)


def _offers(layout: Layout, field: str, finding: Finding[Value], page: TitlePage) -> Iterator[Offer]:
    evidence = layout.evidence([cue.spot for cue in finding.cues])
    if evidence.source in ("text", "caption"):
        evidence = replace(evidence, source="title page")
    strength = finding.strength * (1 if page.marks > 3 else _FEW_MARKS)
    if field in ("title", "authors", "advisor") and any(cue.has_doubtful_word for cue in finding.cues):
        strength *= _DOUBTFULLY_READ
    offer = Offer(field, finding.value, strength, evidence, _METHOD)
    if field == "date":
        yield from filter(None, [interpret(field, str(finding.value), strength, evidence, _METHOD)])
    elif field == "title" and page.subtitle:
        yield replace(offer, companions=(replace(offer, field="subtitle", value=page.subtitle),))
    else:
        yield offer
    if field == "institution":
        yield replace(offer, field="publisher", strength=strength * _AS_PUBLISHER)
