"""Documents made of lines set one under the other, for tests that need a layout and no file."""

from engine.metadata.layout import Layout
from engine.reading.document import Document, Line, Page


def set_page(text, number=1, top=110, left=72):
    """A line that starts with "# " is a bold heading, and one with "~ " small print. A blank line leaves a gap."""
    lines = []
    for row in (row.strip() for row in text.strip().splitlines()):
        size = 14 if row.startswith("# ") else 7 if row.startswith("~ ") else 10
        words = row[2:] if size != 10 else row
        if words:
            lines.append(Line(words, (left, top, left + 0.5 * size * len(words), top + size), size, size == 14))
        top += 1.25 * size if words else 30
    return Page(number, tuple(lines), 612, 792)


def laid_out(*pages, format="pdf", **properties):
    made = tuple(page if isinstance(page, Page) else set_page(page, number) for number, page in enumerate(pages, 1))
    named = {name.replace("__", "."): (value,) for name, value in properties.items()}
    return Layout(Document(format, made, len(made), named))


def best(offers):
    """The strongest value for each field."""
    return {offer.field: offer.value for offer in sorted(offers, key=lambda offer: offer.strength)}
