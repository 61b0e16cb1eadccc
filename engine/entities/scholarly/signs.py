"""The structural signs for and against a scholarly document, and their weights."""

import re
from collections.abc import Iterator
from statistics import median

from engine.entities.scholarly.survey import Survey, survey_of
from engine.extractors.interface import Ruling
from engine.reading.document import Document

Sign = tuple[float, str]

ENOUGH = 6
_FEWEST_CHARACTERS = 2_000
_MOST_ON_A_SLIDE = 900  # characters
_CITATION = re.compile(
    r"\[[A-Za-z+]{0,6}\d{1,3}(?:[,–-] ?\d{1,3}){0,9}\]|\((?:1[89]|20)\d\d[a-z]?[);]|et al\b"
    r"|\((?i:refs?)\. ?\d|eferences? \d"
    r"|, (?:1[89]|20)\d\d[a-z]?[);\]](?<!\d, \d{4}.)| (?:1[89]|20)\d\d[a-z]?[);](?<=[a-z] \d{4}.)"
)
_NOTE_MARK = re.compile(r"[.,]\d{1,2}(?<=[a-z)][.,]\d)(?:\d|[,–-]\d{1,2}){0,4}\s")
_JOURNAL_PAGES = re.compile(r"\d(?:\(\d{1,3}\))?[:,] ?(?:pp?\. ?)?\d{1,5}[–-]\d{1,5}\b|\d, \d{1,6} \([12]\d{3}\)")
_ABSTRACT = re.compile(r"(?m)^(?:[\dI]\.? )?(?:Abstract|ABSTRACT|Resumen|RESUMEN)(?:$| ?[:.—–-]| [A-Z])")
_KEYWORDS = re.compile(r"(?m)^(?:Key ?[Ww]ords?|KEY ?WORDS?|Index Terms|INDEX TERMS|Palabras [Cc]lave|JEL |PACS )")
_HISTORY = re.compile(r"(?:received|submitted|recibido)\b.{0,160}?(?:accepted|revised|published|aceptado)", re.DOTALL)
_VENUE = re.compile(
    r"\b10\.\d{4,5}/|arxiv|biorxiv|medrxiv|preprint|proceedings of|journal of|conference|symposium|\bissn\b"
    r"|working paper|\bvol(?:\.|ume) ?\d|submitted to|manuscript"
)
_AFFILIATION = re.compile(r"universi|institut|laborator|college|research cent|school of|hospital|flight center")
_THESIS = re.compile(r"partial fulfil|(?:thesis|dissertation)\s(?:submitted|presented)|doctor of philosophy")
_CAPTION = re.compile(r"(?m)^(?:Fig(?:ure|ura|\.)?|FIG(?:URE|\.)|Tab(?:le|la)|TABLE) ?[\dI]")
_OWN_WORK = (
    *("this paper", "this article", "this study", "this work", "this thesis", "this dissertation", "present study"),
    *("present paper", "we propose", "we present", "we show", "we found", "we find", "we report", "we describe"),
    *("our results", "este estudio", "este trabajo", "este artículo"),
)
_PARTS = (
    re.compile(r"introduction|introducción|background|relatedworks?|statementofneed"),
    re.compile(r"(?:materiale?s?(?:and|y)|dataand|patientsand)?m[eé]th?od(?:s|os|ology)?|experiment(?:s|al\w{0,12})"),
    re.compile(r"(?:experimental)?results(?:anddiscussions?)?|resultados|casereport|casepresentation"),
    re.compile(r"discussion|discusión|(?:\w{0,10}and)?conclusion(?:e?s)?(?:and\w{0,20})?|concludingremarks"),
    re.compile(r"nomenclature|(?:listof)?symbols|notation"),
    re.compile(r"acknowledge?ments?|agradecimientos"),
)
_ADDRESSED = re.compile(r"(?m)^(?:memorandum(?: for\b|$)|(?:to|from|subject|subj|thru): ?|dear .{2,50}[:,]$)")
_OTHER_KIND = re.compile(
    r"(?m)^(?:.{0,70}\b)?(?:fact ?sheet|(?:press|news) release|newsletter|meeting (?:agenda|minutes)|syllabus"
    r"|curriculum vitae|résumé|(?:strategic|action|management|work|project|implementation) plan"
    r"|(?:user'?s?|reference) (?:guide|manual)"
    r"|(?:research|grant|project) proposal|frequently asked questions|federal register|testimony)s?\b.{0,25}$"
)
_PROPOSAL = ("this proposal", "proposed research", "proposed project", "budget justification", "specific aims")
_RESPONSE = re.compile(r"(?m)^(?:\w+ )?(?:response|reply)(?: to comment| #?[\d.-]{1,6}$|(?: #?[\d.-]{1,6})?:)")


def rule_on(document: Document) -> Ruling:
    """The reasons are the signs that were found, weightiest first on the side that won."""
    survey = survey_of(document)
    if len(survey.text) < _FEWEST_CHARACTERS:
        return Ruling(False, ("too little text",))
    signs = signs_of(survey)
    passed = sum(weight for weight, _ in signs) >= ENOUGH
    ordered = sorted(signs, key=lambda sign: -sign[0] if passed else sign[0])
    reasons = tuple(reason for weight, reason in ordered if (weight > 0) == passed)
    return Ruling(passed, reasons or ("too few signs of a paper",))


def signs_of(survey: Survey) -> list[Sign]:
    return [*_of_sources(survey), *_of_the_head(survey), *_of_the_text(survey), *_of_other_kinds(survey)]


def _of_sources(survey: Survey) -> Iterator[Sign]:
    has_list = survey.listed >= 1 or len(_JOURNAL_PAGES.findall(survey.text)) >= 5
    citations = len(_CITATION.findall(survey.text))
    if has_list and citations < 3 * survey.thousands:
        citations += len(_NOTE_MARK.findall(survey.text))
    yield (2.5, "a list of references") if has_list else (-2, "no list of references")
    if citations >= 3:
        yield 2 if citations >= 1.5 * survey.thousands else 1, "citations in the text"
    else:
        yield -1, "no citations in the text"


def _of_the_head(survey: Survey) -> Iterator[Sign]:
    if "abstract" in survey.headings or _ABSTRACT.search(survey.front):
        yield 2, "an abstract"
    if _KEYWORDS.search(survey.front):
        yield 1, "keywords"
    if _HISTORY.search(survey.head):
        yield 1.5, "dates of submission and acceptance"
    if _VENUE.search(survey.head):
        yield 1, "a journal, a conference or a DOI"
    if _AFFILIATION.search(survey.head):
        yield 1, "a research affiliation"
    if _THESIS.search(survey.head):
        yield 2, "submitted for a degree"


def _of_the_text(survey: Survey) -> Iterator[Sign]:
    parts = sum(any(map(part.fullmatch, survey.headings)) for part in _PARTS)
    if parts >= 2:
        yield min(parts / 2, 2), "the sections of a paper"
    if survey.document.format == "html" and (parts < 2 or survey.thousands < 1.5):
        yield -3, "a web page that is short, or lacks the sections of a paper"
    if sum(map(survey.lowered.count, _OWN_WORK)) >= max(0.2 * survey.thousands, 1):
        yield 1, "speaks of its own research"
    if _CAPTION.search(survey.text):
        yield 0.5, "numbered figures or tables"


def _of_other_kinds(survey: Survey) -> Iterator[Sign]:
    document, lowered = survey.document, survey.lowered
    if len(set(_ADDRESSED.findall(survey.head[:1500]))) >= 2 or "\nsincerely," in lowered[:12_000]:
        yield -4, "a letter or a memorandum"
    if _OTHER_KIND.search(survey.head[:500]):
        yield -4, "calls itself another kind of document"
    if _are_slides(document):
        yield -8, "slides"
    if document.form_fields > 5:
        yield -3, "a form"
    if lowered.count(" shall ") + lowered.count(" must ") / 2 > 2.5 * survey.thousands:
        yield -3, "worded as requirements"
    if sum(map(lowered.count, _PROPOSAL)) >= 3 and lowered.count(" will ") > 5 * survey.thousands:
        yield -6, "a proposal"
    if len(_RESPONSE.findall(lowered)) >= max(0.5 * survey.thousands, 4):
        yield -6, "responses to comments"


def _are_slides(document: Document) -> bool:
    wide = [page for page in document.pages if page.width > page.height]
    if len(wide) <= 0.8 * len(document.pages):
        return False
    return median(sum(len(line.text) for line in page.lines) for page in wide) < _MOST_ON_A_SLIDE
