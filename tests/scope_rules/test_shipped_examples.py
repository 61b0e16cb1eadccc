"""Invented documents for the tests of the shipped rules, built directly because a real file would add nothing."""

from dataclasses import dataclass, field, replace

from engine.context import Agency, Context
from engine.metadata.model import Metadata
from engine.reading.document import Anchor, Document, Line, Page
from tests.support.pdfs import PROSE
from tests.support.scoping import decision_of

OWNER = Agency("Harbor Survey Bureau", ("HSB",))
IMPRINT = "Harbor Survey Bureau, U.S. Department of Commerce"
PARAGRAPH = " ".join(PROSE[:3])


@dataclass(frozen=True)
class Example:
    document: Document
    metadata: Metadata
    context: Context = field(default=Context(agency=OWNER))

    def judged_by(self, rules):
        return decision_of(rules, self.document, self.metadata, self.context)

    def having(self, **changes):
        return replace(self, document=replace(self.document, **changes))

    def at(self, url):
        return replace(self, context=replace(self.context, url=url, file_name=url.rpartition("/")[2]))

    def with_heading(self, text):
        """A web page with one more heading at its end."""
        (only,) = self.document.pages
        return self.having(pages=(replace(only, lines=(*only.lines, Line(text, heading=2))),))

    def numbered(self, number="HSB-21-104"):
        return replace(self, metadata=replace(self.metadata, report_numbers=(number,)))


def paper(title, *lines, pages=2, head=IMPRINT, body=PROSE, last=(), wide=False):
    """A letterhead, a title, the given lines and running text; `last` closes the last page."""
    first = [*([Line(head, size=11)] if head else []), Line(title, size=20), *_lines(*lines, *body)]
    read = [first, *[_lines(*body)] * (min(pages, 6) - 1)]
    read[-1] = [*read[-1], *_lines(*last)]
    size = (720, 405) if wide else (612, 792)
    sheets = tuple(Page(number, tuple(each), *size) for number, each in enumerate(read, 1))
    return Example(Document("pdf", sheets, pages), Metadata(title=title, language="en"))


def outsider(title, *lines, **options):
    return paper(title, *lines, head=None, **options)


def page(title, *lines, paragraphs=14, links=(), last=(), meta=None):
    """A web page. Each link is its text and its target."""
    blocks = (Line(title, heading=1), *map(Line, (*lines, *[PARAGRAPH] * paragraphs, *last)))
    properties = {name: (value,) for name, value in ({"title": title} | (meta or {})).items()}
    anchors = tuple(Anchor(*link) for link in links)
    return Example(Document("html", (Page(1, blocks),), properties=properties, anchors=anchors), Metadata(title=title))


def _lines(*texts):
    return [Line(text, size=11) for text in texts]
