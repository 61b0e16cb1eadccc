"""The parts of the page that show the words and the images that changed."""

import base64
from collections.abc import Callable, Iterator, Sequence

from engine.reading.visuals.model import Placement, Raster
from engine.running_text import RunningText
from govharvest.reports.comparisons.markup import Markup, tag
from grouping.similarity.figures import Refiguring
from grouping.similarity.passages import Passage, Piece, Rewording

Source = Callable[[Raster], str]  # the address of its thumbnail
MOST_PASSAGES, _MOST_FIGURES, _MOST_HEADS = 5000, 300, 20
_WORDS_OPEN = 250  # of a long removal or addition; the rest is folded away
_WORDS_OF_A_MOVE = 8


def changed_words(found: Rewording, old: RunningText, new: RunningText) -> Iterator[Markup]:
    if found.passages:
        key = tag("del", "struck out"), "if removed, and", tag("ins", "underlined"), "if added."
        yield tag("p", "Words are", *key, "Case, punctuation, hyphens and line breaks are ignored.")
    else:
        yield tag("p", "No word was removed or added.")
    if found.moved:
        yield tag("p", f"{found.moved:,} words only changed their place, as footnotes do when pages break elsewhere.")
    for passage in found.passages[:MOST_PASSAGES]:
        yield tag("h3", _where(passage))
        yield tag("div", *(each for piece in passage.pieces for each in _piece(piece)), class_="passage")
    yield from _rest(len(found.passages) - MOST_PASSAGES, "passages")
    yield from _heads(old.heads, new.heads)


def embedded(raster: Raster) -> str:
    return "data:image/jpeg;base64," + base64.b64encode(raster.thumbnail).decode()


def changed_images(found: Refiguring, source: Source) -> Iterator[Markup]:
    counts = f"{len(found.removed):,} removed, {len(found.added):,} added, {len(found.changed):,} changed"
    yield tag("p", f"{counts}, and {found.unchanged:,} with no visible change.")
    for heading, side, images in (("Removed", "A", found.removed), ("Added", "B", found.added)):
        if images:
            yield tag("h3", heading)
            figures = (_figure(each, heading, side, source) for each in images[:_MOST_FIGURES])
            yield tag("div", *figures, class_="figures")
            yield from _rest(len(images) - _MOST_FIGURES, "images")
    if found.changed:
        yield tag("h3", "Changed")
        for was, now in found.changed[:_MOST_FIGURES]:
            yield tag(
                "div", _figure(was, "Former", "A", source), _figure(now, "Changed", "B", source), class_="figures"
            )
        yield from _rest(len(found.changed) - _MOST_FIGURES, "images")


def _where(passage: Passage) -> str:
    sides = (("A", passage.old_pages), ("B", passage.new_pages))
    return "; ".join(f"{side}, {_pages(*pages)}" for side, pages in sides if pages)


def _pages(first: int, last: int) -> str:
    return f"page {first}" if first == last else f"pages {first}–{last}"


def _piece(piece: Piece) -> Iterator[str]:
    words = piece.text.split(" ")
    if piece.fate == "same":
        yield piece.text
    elif piece.fate in ("moved away", "moved here"):
        opening = " ".join(words[:_WORDS_OF_A_MOVE]) + " …" * (len(words) > _WORDS_OF_A_MOVE)
        yield tag("span", f"[{piece.fate}: {opening}]", class_="moved")
    else:
        element = "del" if piece.fate == "removed" else "ins"
        shown = len(words) if len(words) < 1.5 * _WORDS_OPEN else _WORDS_OPEN
        yield tag(element, " ".join(words[:shown]))
        if rest := words[shown:]:
            yield tag("details", tag("summary", f"{len(rest):,} more words {piece.fate}"), tag(element, " ".join(rest)))


def _heads(old: Sequence[str], new: Sequence[str]) -> Iterator[Markup]:
    ours, theirs = set(old), set(new)
    gone = [tag("li", tag("del", each)) for each in old if each not in theirs]
    come = [tag("li", tag("ins", each)) for each in new if each not in ours]
    if gone or come:
        heads = tag("ul", *gone[:_MOST_HEADS], *come[:_MOST_HEADS])
        yield tag("h3", "Running heads and feet, which are not counted above")
        yield heads


def _figure(image: Placement, fate: str, side: str, source: Source) -> Markup:
    where = f"{side}, page {image.page}" if image.page else side
    caption = tag("figcaption", f"{where}; {image.raster.width:,} × {image.raster.height:,} pixels")
    return tag("figure", tag("img", src=source(image.raster), alt=f"{fate} image in {where}"), caption)


def _rest(count: int, noun: str) -> Iterator[Markup]:
    if count > 0:
        yield tag("p", f"{count:,} more {noun} are not shown.")
