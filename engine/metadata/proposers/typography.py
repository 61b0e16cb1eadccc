"""Titles by their type: the large, bold, high blocks of the first pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from engine.metadata.agreement import text_agreement
from engine.metadata.corporate.bodies import is_body
from engine.metadata.layout import Layout, Sheet, Spot, is_below
from engine.metadata.names import BYLINE, is_byline, leading_names
from engine.metadata.values.number_shapes import is_just_a_number
from engine.metadata.values.title_checks import is_banner, is_imprint, plausibility
from engine.metadata.vocabulary import folded, vocabulary, words

_OPEN_END = re.compile(
    r"(?:\b(?:of|for|and|the|in|on|to|with|at|from|an?|or|under|de|del|la|el|los|las|para|en|y)|[,&/-])$", re.IGNORECASE
)
_OPEN_START = re.compile(r"(?:of|for|and|in|on|to|with|at|from|de|del|para|en|y|OF|AND) ")
_VOLUME = re.compile(r"(?:volume|part) (?:\d{1,2}|[ivx]{1,4})\.?", re.IGNORECASE)
_MOST_BLOCKS = 9


@dataclass(frozen=True)
class Block:
    """Lines that follow one another in one type."""

    spots: tuple[Spot, ...]

    @cached_property
    def text(self) -> str:
        return join(self.spots)

    @property
    def size(self) -> float:
        return max(spot.line.size for spot in self.spots)


@dataclass(frozen=True, slots=True)
class Setting:
    title: Block
    subtitle: Block | None
    prominence: float  # from 0 to 1


def join(spots: Sequence[Spot]) -> str:
    text = ""
    for spot in spots:
        if text[-2:-1].isalpha() and text.endswith("-") and spot.text[:1].islower() and "-" not in text[-12:-1]:
            text = text[:-1]  # the hyphen only breaks a word
        elif text and not (text.endswith(("-", "/")) and text[-2:-1] != " ") and ord(text[-1]) < 0x2E80:
            text += " "
        text += spot.text
    return text


def runs_into(upper: Spot, lower: Spot) -> bool:
    """The grammar says that the two lines are one phrase."""
    return bool(_OPEN_END.search(upper.text[-8:]) or _OPEN_START.match(lower.text))


def settings(layout: Layout, sheet: Sheet, hints: Sequence[str]) -> Iterator[Setting]:
    blocks = _blocks(layout, sheet)
    most = _MOST_BLOCKS if sheet is layout.opening or sheet.is_sparse else 2
    short = sorted((block for block in blocks if len(block.spots) <= 7), key=lambda block: -_weight(block))
    worded = list(islice((block for block in short[: 4 * most] if plausibility(block.text)), most))
    heaviest = next((_weight(block) for block in worded if plausibility(block.text.rstrip(":")) >= 0.7), 0)
    if sheet.is_sparse and heaviest and _weight(worded[0]) > 1.3 * heaviest and is_byline(worded[0].text):
        heaviest = _weight(worded[0])  # the subject of a biography, since no author is set so much above the title
    wholes = [(block, *_with_what_follows(layout, sheet, block, blocks, hints)) for block in worded]
    endings = {spot for block, title, _ in wholes for spot in title.spots[len(block.spots) :]}
    for block, title, subtitle in wholes:
        relative = min(_weight(title) / heaviest, 1) if heaviest else 1
        stands_out = block.size > 1.15 * layout.body_size or block.spots[0].line.bold or block.text.isupper()
        depth = block.spots[0].depth
        low = max(depth - 0.55, 0) * 0.5 + 0.05 * depth if sheet.is_sparse else max(depth - 0.1, 0) * 0.7
        is_an_ending = block.spots[0] in endings
        yield Setting(
            title, subtitle, relative**1.5 * (1 if stands_out else 0.6) * (1 - low) * (1 - 0.5 * is_an_ending)
        )


def _weight(block: Block) -> float:
    return max(block.size, 1) * (1.08 if block.spots[0].line.bold else 1)


def _blocks(layout: Layout, sheet: Sheet) -> list[Block]:
    runs: list[list[Spot]] = []
    for spot in sheet.spots:
        if runs and _continues(layout, sheet, runs[-1], spot):
            runs[-1].append(spot)
        else:
            runs.append([spot])
    return [Block(tuple(part)) for run in runs for part in parted(run)]


def parted(run: list[Spot]) -> Iterator[list[Spot]]:
    """Where lines in one type are unevenly spaced, a wide gap that the grammar does not bridge parts them."""
    pitches = [lower.box[1] - upper.box[1] for upper, lower in pairwise(run)]
    start = 0
    for index, pitch in enumerate(pitches if 1 < len(pitches) < 8 and run[0].line.box else (), 1):
        if pitch > 1.6 * min(pitches) and not (
            runs_into(*run[index - 1 : index + 1]) or run[index - 1].text[-1] == ":"
        ):
            yield run[start:index]
            start = index
    yield run[start:]


def _continues(layout: Layout, sheet: Sheet, run: list[Spot], spot: Spot) -> bool:
    last = run[-1]
    small, large = sorted((last.line.size, spot.line.size))
    if small < large * (0.82 if spot.page.ocr else 0.94) or last.line.bold != spot.line.bold:
        return False
    displayed = small > 1.15 * layout.body_size or sheet.is_sparse
    if not is_below(last, spot, 1.2 if displayed else 0.6):
        return False
    if last.in_prose and (spot.in_prose or not (displayed or BYLINE.match(spot.text))):
        return True
    if not spot.line.box:
        return runs_into(last, spot) or last.text.endswith(":") or bool(_VOLUME.fullmatch(last.text))
    if not displayed and not spot.line.bold and len(run) > 7:  # a table or a list, which is no title in any case
        return True
    if runs_into(last, spot) and not last.text.lower().startswith("prepared"):
        return True
    if spot.text.partition(" ")[0].lower() in vocabulary("kinds") and is_just_a_number(f"{join(run)} {spot.text}"):
        return True  # a masthead that ends in the number
    if spot.text.isdigit() and not is_below(last, spot, 0.5):  # a year, set apart
        return False
    return not (is_imprint(spot.text) or is_imprint(last.text) or (len(run) == 1 and _heads_a_title(last, spot)))


def _heads_a_title(first: Spot, second: Spot) -> bool:
    return is_banner(first.text) and not (is_below(first, second, 0.4) and len(first.text.split()) == 1)


def _with_what_follows(
    layout: Layout, sheet: Sheet, title: Block, blocks: list[Block], hints: Sequence[str]
) -> tuple[Block, Block | None]:
    """A title may go on in other type, and a subtitle may stand under it."""
    for _ in range(3):
        last = title.spots[-1]
        beneath = (block for block in blocks if is_below(last, block.spots[0], 2.5))
        lower = min(beneath, key=lambda block: block.spots[0].box[1], default=None)
        if lower is None or len(lower.spots) > 4:
            break
        whole = Block(title.spots + lower.spots)
        hinted = any(text_agreement(whole.text, hint) == 1 > text_agreement(title.text, hint) for hint in hints)
        displayed = lower.size > 1.15 * layout.body_size or lower.spots[0].line.bold
        names_the_kind = lower.size == title.size and folded(lower.text) in vocabulary("kinds")
        goes_on = names_the_kind or runs_into(last, lower.spots[0]) or _is_staggered(layout, title, lower)
        if goes_on and (displayed or hinted) and is_below(last, lower.spots[0], 1.5):
            title = whole
        elif hinted and not is_imprint(title.text) and not is_banner(title.text):
            return (title, lower) if lower.size < 0.7 * title.size or is_banner(lower.text) else (whole, None)
        elif ((sheet.is_sparse and displayed) or last.text.endswith((":", "—"))) and _is_subtitle(layout, title, lower):
            return title, lower
        else:
            break
    return title, None


def _is_staggered(layout: Layout, upper: Block, lower: Block) -> bool:
    """Display lines, tightly set, in which a designer has made some of the second a little larger."""
    last, first = upper.spots[-1], lower.spots[0]
    height, next_height = (spot.box[3] - spot.box[1] for spot in (last, first))
    alike = upper.size > 1.6 * layout.body_size and 1.05 * height < next_height < 1.3 * height
    alike = alike and last.line.bold == first.line.bold
    return alike and is_below(last, first, 0.2) and min(plausibility(upper.text), plausibility(lower.text)) >= 0.8


def _is_subtitle(layout: Layout, title: Block, lower: Block) -> bool:
    first = lower.spots[0].text
    is_year_covered = first.isdigit() and lower.size == title.size
    if is_year_covered or _VOLUME.fullmatch(first):
        return True
    if lower.size > 1.1 * title.size or is_imprint(first) or is_body(first) or plausibility(lower.text) < 0.6:
        return False
    names, _ = leading_names(first)
    return not names or not (names[0].plain or layout.common_words.isdisjoint(words(names[0].text)))
