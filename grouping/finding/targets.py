"""From a page's links to the files that they lead to, whether the harvest holds those or not."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

from grouping.divisions import Division, in_link
from grouping.model import ABSENT, Member, Reference, Target
from grouping.traits import Traits

_NEXT = re.compile(r"\W*(?:next|siguiente)(?: (?:page|chapter|section|p[aá]gina|cap[ií]tulo)\b|:|\W*$)", re.IGNORECASE)
_PREVIOUS = re.compile(
    r"\W*(?:prev|previous|anterior)(?: (?:page|chapter|section|p[aá]gina|cap[ií]tulo)\b|:|\W*$)", re.IGNORECASE
)
_DOCUMENT = re.compile(r"\.(pdf|docx?|rtf|odt|epub|wpd|ps|txt|zip|xlsx?|pptx?)$", re.IGNORECASE)
_SAYS_NOTHING = re.compile(
    r"(?:[\W\d]|pdf|html?|word|docx?|text|download|view|open|file|version|format|here|click|[km]b?|pp|pages?){0,40}",
    re.IGNORECASE,
)


def turns_to(link: Reference) -> str | None:
    """ "next" or "prev", if it turns the pages of a book."""
    relations = link.rel.split()
    if "next" in relations or _NEXT.match(link.text):
        return "next"
    return "prev" if "prev" in relations or "previous" in relations or _PREVIOUS.match(link.text) else None


def wording(link: Reference) -> str:
    """In "Chapter 2: Lines (PDF)", often only "PDF" is the link. A paragraph of such links tells of none."""
    is_its_own = len(link.around) < 200 and link.around.count(link.text or "\n") <= 1
    return link.around if is_its_own and link.around and _SAYS_NOTHING.fullmatch(link.text) else link.text


def named_in(link: Reference) -> tuple[str, Division | None]:
    return in_link(wording(link))


class Targets:
    def __init__(self, originals: Mapping[str, Member]) -> None:
        """`originals` gives, for each address, the file that stands for its copies and other formats."""
        self._originals = originals
        self._absent: dict[str, Member] = {}

    def of(self, page: Member, links: Sequence[Reference]) -> list[Target]:
        """An absent file is among them only if its link names a part, and it would lie near the others."""
        held = [self._originals.get(link.key) for link in links]
        near = {place for each in (page, *held) if each for place in (each.address.folder, each.address.parent)}
        found = ((member or self._as_absent(link, near), link) for member, link in zip(held, links, strict=True))
        return [Target(member, link) for member, link in found if member and member is not page]

    def _as_absent(self, link: Reference, near: set[str]) -> Member | None:
        if not (turns_to(link) == "next" or (not link.navigation and named_in(link)[1])):
            return None
        if link.key not in self._absent:
            ending = _DOCUMENT.search(urlsplit(link.key).path)
            form = ending[1].lower() if ending else "html"
            self._absent[link.key] = Member(link.key, link.key, "", form, ABSENT, Traits(), rejected=True)
        absent = self._absent[link.key]
        return absent if absent.address.folder in near or absent.address.parent in near else None
