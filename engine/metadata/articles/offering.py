"""From the head of an article to offers."""

import re
from collections.abc import Iterator, Sequence

from engine.metadata.agreement import text_agreement
from engine.metadata.articles.abstracts import SUMMARY, unheaded_abstract
from engine.metadata.articles.heads import Head, find_head, text_of
from engine.metadata.articles.issues import offer_issue_years, offer_own_doi
from engine.metadata.articles.persons import with_accents
from engine.metadata.layout import Layout, Sheet, Spot
from engine.metadata.offers import Offer
from engine.metadata.values.printed_values import read_abstract

_LABEL = re.compile(r"(?i)^(?:full |article |manuscript )?title ?: ?")
_BADGE = re.compile(r"^OPEN (?=[A-Z]?[a-z ])")
_NOTE_MARKS = re.compile(r"(?: ?[∗†‡§¶⋆☆★✩$\ue000-\uf8ff],?|(?<=\w\w) ?\*,?){1,4}$")
_BROKEN = re.compile(r"(\w{1,40})-\n(\w{1,40})")
_ON_A_COVER, _IN_A_SCAN, _PLAIN, _LABELLED = 0.9, 1.2, 1.3, 1.6
_UNHEADED = 0.75  # less than under a heading


def offer_first_page(layout: Layout, sheets: Sequence[Sheet]) -> Iterator[Offer]:
    if head := _best([head for sheet in sheets if (head := find_head(layout, sheet))]):
        strength = _strength(head)
        yield _title(layout, head, strength)
        if head.byline.names:
            yield Offer("authors", head.byline.names, strength, layout.evidence(head.byline.rows), "article")
        spots = unheaded_abstract(layout, head)
        text = "\n".join(spot.text for spot in spots)
        if abstract := read_abstract(text[label.end() :] if (label := SUMMARY.match(text)) else text):
            yield Offer("abstract", abstract, _UNHEADED, layout.evidence(spots), "article")
        for sheet in sheets[: sheets.index(head.sheet) + 1]:
            yield from offer_issue_years(layout, sheet)
            yield from offer_own_doi(layout, sheet)


def _best(heads: Sequence[Head]) -> Head | None:
    """A cover sheet may cut the list of authors short, so the article's own page is taken if it has as many."""
    same = [head for head in heads if text_agreement(text_of(head.title), text_of(heads[0].title))]
    return max(reversed(same), key=lambda head: len(head.byline.names), default=None)


def _strength(head: Head) -> float:
    """A scan's type tells less, and the cover of a report is better known to the other proposers."""
    is_a_cover = head.sheet.is_sparse and not any("@" in spot.text for spot in head.sheet.spots)
    return _ON_A_COVER if is_a_cover else _IN_A_SCAN if head.title[0].page.ocr else _PLAIN


def _title(layout: Layout, head: Head, strength: float) -> Offer:
    text = _wording(layout, head.title)
    strength = _LABELLED if _LABEL.match(text) else strength
    text, below = _BADGE.sub("", _LABEL.sub("", text)), _wording(layout, head.subtitle)
    if below and (": " in text or below.split()[0].islower()):  # it is the rest of the title, in other type
        text, below = f"{text} {below}" if below.split()[0].islower() else text, ""
    companions = (Offer("subtitle", below, strength, layout.evidence(head.subtitle), "article"),) if below else ()
    return Offer("title", text.rstrip(":"), strength, layout.evidence(head.title), "article", None, companions)


def _wording(layout: Layout, rows: Sequence[Spot]) -> str:
    """Titles are seldom hyphenated, so a hyphen stays unless the text has the word without it."""

    def mended(broken: re.Match[str]) -> str:
        is_one_word = f"{broken[1]}{broken[2]}".lower() in layout.common_words
        return f"{broken[1]}{'' if is_one_word else '-'}{broken[2]}"

    text = _BROKEN.sub(mended, "\n".join(row.text for row in rows)).replace("\n", " ")
    text = _NOTE_MARKS.sub("", text if text.isascii() else with_accents(text))
    return re.sub(r"(?<=[a-z]{4})\.$", "", text)
