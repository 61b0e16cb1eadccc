"""An article's title, which is known by the byline under it: a journal's name may be larger, but has none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.metadata.articles.bylines import Byline, BylineReader
from engine.metadata.articles.displaced import displaced_byline
from engine.metadata.articles.issues import is_journal_name
from engine.metadata.articles.rows import overlap, rows_of, same_size
from engine.metadata.articles.wording import INSTITUTION, LABEL, OPENS_THE_TEXT, is_article_type
from engine.metadata.layout import Layout, Sheet, Spot, is_below
from engine.metadata.proposers.typography import parted, runs_into
from engine.metadata.values.title_checks import is_banner, is_imprint, plausibility

Block = list[Spot]

_LOWEST_TITLE = 0.6  # of the page's height
_MOST_TITLE_LINES = 7
_DISPLAY = 1.45  # times the size of the text: no byline is set so large beside a title of that size
_MOST_TRIED = 8
_MOST_BETWEEN = 5  # lines between a title and its byline
_WIDEST_GAP = 150  # points
_STAMP = re.compile(r"(?i)\bdoi\b|\bissn\b|journal homepage|contents lists|\bvol(?:ume|\.) ?\d|^running (?:title|head)")


@dataclass(frozen=True, slots=True)
class Head:
    sheet: Sheet
    title: Block
    subtitle: Block
    byline: Byline
    is_displaced: bool = False  # the byline is not under the title


def find_head(layout: Layout, sheet: Sheet) -> Head | None:
    """The weightiest, leaving out what only looks like a head among the addresses of another."""
    rows = rows_of(sheet)
    reader = BylineReader(layout, rows)
    blocks = _blocks([row for row in rows if row.depth < _LOWEST_TITLE], reader, layout.body_size)
    short = sorted((block for block in blocks if len(block) <= _MOST_TITLE_LINES), key=lambda block: -_weight(block))
    titles = [
        block
        for block in short[:_MOST_TRIED]
        if _may_be_a_title(block) and not is_journal_name(layout, sheet, text_of(block))
    ]
    heads = list(_heads(layout, sheet, titles, blocks, reader))
    if not heads and titles and (byline := displaced_byline(layout, titles[0], rows)):
        return Head(sheet, titles[0], [], byline, is_displaced=True)
    return next((head for head in heads if not any(_is_within(head, other) for other in heads)), None)


def _heads(
    layout: Layout, sheet: Sheet, titles: Sequence[Block], blocks: Sequence[Block], reader: BylineReader
) -> Iterator[Head]:
    for title in titles:
        under = _under(title, reader.rows, layout.body_size)
        first = next((row for row in under if reader.starts_at(row)), None)
        if first is None or not _stands_over(title[0], first, layout):
            continue
        byline = reader.read(first)
        between = [row for row in under[: under.index(first)] if row not in byline.rows]
        others = [block for block in blocks if block[0] in between and _may_be_a_title(block)]
        if not _is_a_banner(title, between, others):
            is_subtitle = others and others[0][0] is between[0] and _is_subtitle(layout, sheet, title, others[0])
            yield Head(sheet, title, others[0] if is_subtitle else [], byline)


def _is_within(head: Head, other: Head) -> bool:
    return other.byline.rows[0].box[1] < head.title[0].box[1] and _weight(other.title) > 0.8 * _weight(head.title)


def text_of(block: Sequence[Spot]) -> str:
    return " ".join(row.text for row in block)


def _weight(block: Block) -> float:
    """In a typescript all is of one size, and the title is in capitals."""
    return round(max(row.line.size for row in block)) * (1 + 0.08 * block[0].line.bold + 0.04 * block[0].text.isupper())


def _blocks(rows: Sequence[Spot], reader: BylineReader, body_size: float) -> list[Block]:
    runs: list[Block] = []
    for row in rows:
        run = next(
            (run for run in reversed(runs[-6:]) if is_below(run[-1], row, 1.6) and same_size(run[-1], row)), None
        )
        if run and _continues(run, row, reader, body_size):
            run.append(row)
        else:
            runs.append([row])
    return [part for run in runs for part in parted(run)]


def _continues(run: Block, row: Spot, reader: BylineReader, body_size: float) -> bool:
    last = run[-1]
    if len(run) > _MOST_TITLE_LINES or runs_into(last, row) or last.text.endswith(":"):
        return not is_article_type(text_of(run))
    is_tight = is_below(last, row, 0.5)
    if len(run) == 1 and (is_article_type(last.text) or _STAMP.search(last.text)):
        return is_tight and last.text.istitle() and row.text[0].islower()
    if last.line.bold != row.line.bold:  # a line in italics may lose its weight
        if not (is_tight and (row.line.italic or last.line.italic)):
            return False
    elif is_tight and row.line.size > _DISPLAY * body_size and not (row.page.ocr and "," in row.text):
        return True
    if not is_tight and ((len(run) == 1 and is_imprint(last.text)) or last.text.isupper() > row.text.isupper()):
        return False
    return not (row.text.lower() == "by" or _STAMP.search(row.text) or reader.starts_at(row, strictly=True))


def _may_be_a_title(block: Block) -> bool:
    text = text_of(block)
    if is_article_type(text) or _STAMP.search(text) or LABEL.match(text) or OPENS_THE_TEXT.fullmatch(text):
        return False
    return (
        plausibility(text.rstrip(".:")) >= 0.3
        and not is_banner(text)
        and not (is_imprint(text) and len(text.split()) < 8)
    )


def _under(title: Block, rows: Sequence[Spot], body_size: float) -> list[Spot]:
    """The next few lines. Beside a centred title they may be names in a grid, and beside another a side bar."""
    last, widest = title[-1], max(title, key=lambda row: row.box[2] - row.box[0])
    is_centred = all(abs(row.box[0] + row.box[2] - row.page.width) < 0.08 * row.page.width for row in title)
    under: list[Spot] = []
    for row in rows:
        in_column = overlap(widest, row) or (is_centred and row.line.size > 0.9 * body_size)
        if in_column and last.box[3] - 0.4 * last.line.size < row.box[1] and row not in title:
            if len(under) > _MOST_BETWEEN or row.box[1] > last.box[3] + _WIDEST_GAP or OPENS_THE_TEXT.match(row.text):
                break
            under.append(row)
    return under


def _stands_over(title: Spot, byline: Spot, layout: Layout) -> bool:
    if not same_size(title, byline):
        return title.line.size > byline.line.size
    return title.line.bold or title.text.isupper() or title.line.size > layout.body_size + 1 or title.depth < 0.25


def _is_a_banner(title: Block, between: Sequence[Spot], others: Sequence[Block]) -> bool:
    """Something that may be the title stands between it and the byline, and is no subtitle of it."""
    if not others:
        return False
    other = max(others, key=_weight)
    if any(is_article_type(row.text) or _STAMP.search(row.text) for row in between[: between.index(other[0])]):
        return len(text_of(title).split()) < 8 or _weight(other) > 0.8 * _weight(title)
    is_longer = len(text_of(other)) > len(text_of(title)) or _weight(other) > 0.95 * _weight(title)
    return is_longer and other[0].box[1] - title[-1].box[3] > 1.6 * title[-1].line.size


def _is_subtitle(layout: Layout, sheet: Sheet, title: Block, lower: Block) -> bool:
    text = text_of(lower)
    is_something_else = INSTITUTION.search(text) or text.endswith(".") or is_journal_name(layout, sheet, text)
    return (
        is_below(title[-1], lower[0], 1.6) and len(lower) <= 3 and plausibility(text) >= 0.6 and not is_something_else
    )
