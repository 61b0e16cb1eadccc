"""First pages of invented articles, set from a short notation."""

from engine.reading.document import Document, Line, Page

TEXT = (
    "The silt that the river carries down settles wherever the tide slackens, and",
    "the channel has then to be dredged before the next season of shipping begins so",
    "that deep vessels can still reach the inner basin with their usual loads and",
    "leave again on the same tide without any delay at the harbor entrance.",
)
ABSTRACT = (
    "We measured how fast fine sediment settles in three tidal channels over two",
    "years, and found that the rate doubles when the river is in flood and the wind",
    "blows from the sea, which no model in common use would have predicted.",
)
WIDTH, HEIGHT = 612, 792


def page(number, *entries):
    """An entry is a gap in points, or "STYLE|text". A style is a size, then any of b, i, and c for centred; "@x"
    places the line, and "=" sets it level with the one before. A style and a tuple of texts make a paragraph."""
    lines, top, last = [], 40.0, 40.0
    for region, entry in enumerate(entries):
        if isinstance(entry, int):
            top += entry
            continue
        style, texts = entry if isinstance(entry, tuple) else (entry.partition("|")[0], [entry.partition("|")[2]])
        kind, _, left = style.partition("@")
        size = float(kind.strip("bic="))
        top = last if "=" in kind else top
        for text in texts:
            width = 0.45 * size * len(text)
            x = (WIDTH - width) / 2 if "c" in kind else float(left or 60)
            lines.append(
                Line(text, (x, top, x + width, top + size), size, "b" in kind, italic="i" in kind, region=region)
            )
            last, top = top, top + 1.2 * size
    return Page(number, tuple(lines), WIDTH, HEIGHT)


def article(*entries, foot=(), later=(), properties=None):
    """The head, then an introduction; `foot` is at the bottom of the first page, and `later` on the second."""
    first = page(1, *entries, 20, "12b|1. Introduction", 6, ("10", TEXT * 2))
    lines = first.lines + (page(1, 670, *foot).lines if foot else ())
    pages = (Page(1, lines, WIDTH, HEIGHT), page(2, 70, ("10", TEXT * 4), 20, *later))
    return Document("pdf", pages, 2, properties or {})
