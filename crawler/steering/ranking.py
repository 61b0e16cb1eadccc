"""What to fetch first, so that a crawl that is stopped early has the publications."""

import re
from enum import IntEnum
from functools import lru_cache

from crawler.model import Link
from crawler.urls import path_of

DOCUMENT_ENDINGS = "pdf|docx?|rtf|odt|wpd|epub|pptx?|xlsx?|txt|tiff?"
_DOCUMENT = re.compile(rf"\.(?:{DOCUMENT_ENDINGS})(?:$|[?&;])|[/=]pdf(?:$|[/?&])", re.IGNORECASE)
_DOWNLOAD = re.compile(r"download|attachment|get_?(?:file|doc)|view_?(?:file|doc|content)|bitstream", re.IGNORECASE)
_SAYS_PDF = re.compile(r"\bPDF\b", re.IGNORECASE)
_BULK = re.compile(
    r"\.(?:jpe?g|png|gif|svg|webp|ico|bmp|mp[34g]|mov|avi|wmv|wav|zip|gz|tgz|tar|7z|exe|dmg|iso|csv|dat|nc|hdf|css|js)$",
    re.IGNORECASE,
)
# From the terms that GPO gave its vendors, in English and Spanish.
_PUBLISHING = re.compile(
    r"(?<![a-z])(?:pub(?:s|lica\w+)?|reports?|librar(?:y|ies)|doc(?:s|ument\w*)|fact.?sheets?|guid(?:es?|ance|elines)"
    r"|manuals?|handbooks?|bulletins?|circulars?|brochures?|newsletters?|proceedings|stud(?:y|ies)|papers|series"
    r"|directives?|technical|repository|catalog|chapter|appendix|contents|informes?|biblioteca|gu[ií]as?)(?![a-z])",
    re.IGNORECASE,
)


class Priority(IntEnum):
    START = 0  # seeds, sitemaps and recipes
    DOCUMENT = 1
    PROMISING = 2
    PAGE = 3
    UNLIKELY = 4


def looks_like_document(link: Link) -> bool:
    after_host = link.url[link.url.find("/", 8) :]
    return bool(_DOCUMENT.search(after_host) or _SAYS_PDF.search(link.text))


@lru_cache(maxsize=1024)  # menus repeat
def priority_of(link: Link) -> Priority:
    if looks_like_document(link):
        return Priority.DOCUMENT
    path = path_of(link.url)
    if _BULK.search(path) or "nofollow" in link.rel:
        return Priority.UNLIKELY
    if _DOWNLOAD.search(path):
        return Priority.DOCUMENT
    return Priority.PROMISING if _PUBLISHING.search(f"{path} {link.text}") else Priority.PAGE
