"""What is cited, may come from the government, and is no report."""

import re

from engine.entities.model import Reference

_LAW = re.compile(
    r"\b\d+ ?(?:U\. ?S\. ?C\b|USC\b|C\. ?F\. ?R\b|CFR\b|Stat\. \d|FR \d|Fed\. ?Reg|F\. ?(?:[23]d|Supp)|U\.S\. \d+ \()"
    r"|(?i:\b(?:public law|pub\. ?l\.|p\. ?l\. ?\d+[-–]|federal register|fed\. regist|code of federal regulations"
    r"|united states code|executive order|presidential (?:memorandum|proclamation)|(?:final|proposed) rule\b"
    r"|patent (?:no|app|\d)|congressional record))|\b(?:H\. ?R\.|E\.O\.) ?\d|§"
    r"|/pkg/(?:FR|CFR|PLAW|USCODE|BILLS|STATUTE)-|congress\.gov/(?:bill|\d+/(?:bills|plaws))/"
)
_AN_ACT = re.compile(r"\W*(?:[\w’',-]+ ){1,14}Act(?: of \d{4})?(?: ?[,(.]|$)")
_UNPUBLISHED = re.compile(
    r"(?i)\b(?:(?:personal|private|written|oral|pers\.) comm|unpublished|in preparation|to be published|(?:press|news)"
    r" release|(?:memo|memorandum|letter|e-?mail) (?:to|from|dated)\b|internal memo|interview (?:with|by)|blog\b)"
)
_DATA = re.compile(r"(?i)\bdata release\b|\[(?:data ?(?:set|file|base)|(?:computer )?software|video)\]|\b10\.5066/")
_NEWSROOM = re.compile(
    r"(?i)/(?:news|newsroom|news-(?:updates|events|releases?)|press-releases?|briefing-room)/(?!.*\.pdf)"
)
_DISPLAY = re.compile(r"(?:Figure|Table) \d")
_A_SITE = re.compile(r"(?i)\b(?:home ?page|web ?site|web ?page)\b(?! ?(?:at|:))|\bonline database\b")
_PERIODICAL = re.compile(
    r"\b(?:Journal|Transactions|Letters|Magazine|Quarterly|Annals|MMWR|Wkly|Times|Post)\b|\b(?:Trans|Lett|Phys|Sci)\."
    r"|\bJ\.? (?:of|[A-Z][a-z]{2,7}\.) "
)
_VOLUME_AND_PAGES = re.compile(r"\b\d{1,4} ?(?:\(\d{1,3}(?:[-–]\d+)?\)[:,]|:) ?\w?\d{1,5} ?[-–] ?\w?\d")
_MEETING = re.compile(r"\b(?:Proc\.|Proceedings|Conf\.|Conference|Symposium|Meeting|[Pp]resented at|AIAA|SAE Paper)")
_PRESS = re.compile(
    r"Univ(?:ersity|\.) Press|Academ(?:y|ies|ic) Press|Springer|Wiley|Elsevier|McGraw|Prentice|CRC Press|Routledge"
)


def is_law(reference: Reference, outside_title: str) -> bool:
    """A report may have a law in its title, but only a law begins with one."""
    return bool(_LAW.search(outside_title) or _LAW.match(reference.title or "") or _AN_ACT.match(reference.text))


def is_unpublished_or_data(outside_title: str) -> bool:
    return bool(_UNPUBLISHED.search(outside_title) or _DATA.search(outside_title))


def is_news_or_a_display(reference: Reference) -> bool:
    """A release in an agency's newsroom, or one figure or table of a report."""
    is_news = _NEWSROOM.search(reference.url or "") and not reference.report_numbers
    return bool(is_news or _DISPLAY.match(reference.title or ""))


def calls_itself_a_site(text: str) -> bool:
    return bool(_A_SITE.search(text))


def is_article(reference: Reference, outside_title: str) -> bool:
    is_placed = reference.venue and reference.volume and (reference.pages or reference.issue)
    return bool(_VOLUME_AND_PAGES.search(outside_title) or (is_placed and not _MEETING.search(outside_title)))


def is_from_another_publisher(outside_title: str) -> bool:
    """A periodical, a meeting or a press is named."""
    return any(each.search(outside_title) for each in (_PERIODICAL, _MEETING, _PRESS))
