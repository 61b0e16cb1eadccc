"""Which blocks are headings, and of what level."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.entities.sections.blocks import SENTENCE_END, Block

LIST_OF_WORKS = re.compile(
    r"(?i)(?:selected |cited )?(?:references?(?: cited| and notes)?|bibliograph(?:y|ie)|(?:literature|works) cited"
    r"|referencias(?: citadas)?|bibliografía)"
)
_USUAL = re.compile(
    r"(?i)abstract|(?:executive )?summary|introduction|background|related works?|preliminaries|overview|foreword"
    r"|(?:materials? and )?methods?(?: and materials)?|methodology|experiments?|results?(?: and discussions?)?|preface"
    r"|discussion|(?:summary and )?conclusions?(?: and [\w ]{1,30})?|concluding remarks|recommendations|nomenclature"
    r"|acknowledge?ments?|glossary|(?:appendix|annex|apéndice|anexo)(?: \w{1,3}\b.{0,80})?|resumen|introducción"
    rf"|métodos|resultados|discusión|conclusiones|agradecimientos|{LIST_OF_WORKS.pattern[4:]}"
)
_NUMBERED = re.compile(
    r"([1-9]\d?(?:\.\d{1,2}){0,4}|[A-H](?:\.\d{1,2}){1,3}|(?:[IVX]{1,4}|[A-Z])(?=\. ))"
    r"(?:\.? |\.(?=[A-Z]{2}))(?:\| )?(.+)"
)
_OUTERMOST = re.compile(r"(?i)(?:acknowledge?ments?|abstract)$|(?:appendix|annex|chapter|apéndice|anexo|capítulo)\b")
_LETTERED = re.compile(r"([A-H]) ([A-Z].*)")
_PART_OF_AN_APPENDIX = re.compile(r"(?i:appendix) [A-H]((?:\.\d{1,2}){1,3})\b")
_ROMAN = re.compile("[IVX]+")
_NO_HEADING = re.compile(
    r"\.{3}|(?:\. ){3}|[=<>@©{}\u2200-\u22ff]|https?:|www\.|[,;-]$"
    r"|(?i:\b(?:and|or|of|the|in|to|for|with|by)$|intentionally)"
    r"|^(?i:index terms|key ?words) ?[:—–] ?\w"
)
_LONGEST, _MOST_WORDS, _MOST_LINES = 160, 20, 3
_TEXT_WITHIN = 3  # blocks: a heading may be followed by two more, and then there must be text
_FRONT_PAGES = 2
_INDENT = 6  # points


class Style(NamedTuple):
    """A greater one stands out more."""

    size: float
    capitals: bool
    bold: bool
    upright: bool


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    number: str | None
    style: Style
    level: int = 0  # not known yet

    @property
    def is_usual(self) -> bool:
        return bool(_USUAL.fullmatch(self.text))


def find_headings(blocks: Sequence[Block], size: float) -> dict[int, Heading]:
    """By the place of its block. `size` is that of the running text."""
    marked = {at: each for at, each in enumerate(blocks) if each.lines[0].heading and len(each.text) <= 2 * _LONGEST}
    if len(marked) > 1:
        top = min(each.lines[0].heading for each in marked.values())
        return {at: replace(_heading(each), level=each.lines[0].heading - top + 1) for at, each in marked.items()}
    worded = {at: _heading(block) for at, block in enumerate(blocks) if _is_worded_as_one(block)}
    found = {at: each for at, each in worded.items() if _is_placed_as_one(each, at, blocks, size)}
    found = _with_levels(_without_strays(_after_the_title(found, blocks), size))
    return _under_centred_ones(_with_appendices(found), blocks)


def _heading(block: Block) -> Heading:
    numbered, line = _NUMBERED.fullmatch(block.text), block.typical
    text = (numbered[2] if numbered else block.text).rstrip(".:—– ")
    if _USUAL.fullmatch(closed := text.replace(" ", "")):  # it may be letter-spaced
        text = closed if text.count(" ") > 3 else text
    style = Style(round(line.size * 2) / 2, text.isupper() and len(text) > 4, line.bold, not line.italic)
    return Heading(text, numbered[1] if numbered else None, style)


def _is_worded_as_one(block: Block) -> bool:
    if block.is_caption or block.typical.turned or len(block.lines) > _MOST_LINES or len(block.text) > _LONGEST:
        return False
    text = numbered[2] if (numbered := _NUMBERED.fullmatch(block.text)) else block.text
    letters = sum(map(str.isalpha, text))
    is_words = letters >= max(3, 0.65 * len(text.replace(" ", ""))) and len(text.split()) <= _MOST_WORDS
    starts_well = not text[:2].islower() and (text[0].isalnum() or text[0] in '“"‘¿')
    is_words = is_words and bool(re.search(r"[^\W\d_]{3}", text.replace(" ", "") if letters > 6 else text))
    return is_words and starts_well and not _NO_HEADING.search(text) and not re.search(r"[a-z]{3}\. [A-Z]", text)


def _is_placed_as_one(heading: Heading, at: int, blocks: Sequence[Block], size: float) -> bool:
    block, style, following = blocks[at], heading.style, blocks[at + 1 : at + 1 + _TEXT_WITHIN]
    is_larger, is_smaller = style.size > size + 0.6, style.size < 0.78 * size
    stands_out = is_larger or style.bold or style.capitals or not style.upright
    if LIST_OF_WORKS.fullmatch(heading.text) or (heading.is_usual and (is_larger or style.capitals)):
        return bool(following)
    text = next((each for each in following if each.reads_as_prose and len(each.text) > 60), None)
    if heading.is_usual and style.bold and not is_smaller and following and following[0].reads_as_prose:
        return True
    is_lettered = is_larger and style.bold and _LETTERED.match(heading.text)
    if (
        (heading.number or is_lettered)
        and (is_larger or style.bold)
        and not is_smaller
        and not block.text.endswith(".")
    ):
        return text is not None or len(heading.text.split()) > 1 or is_larger
    if text is None or is_smaller or (text.text[0].islower() and not heading.is_usual):
        return False
    if heading.is_usual:
        return True
    between = following[: following.index(text)]
    if block.text.endswith((".", ":")) or not all(map(_is_worded_as_one, between)):
        return False
    if not is_larger and text.typical.size < size - 1.2:  # a line of a table, or of a list of references
        return False
    follows_a_sentence = at == 0 or bool(SENTENCE_END.search(blocks[at - 1].text[-60:]))
    return stands_out or (len(block.lines) == 1 and not between and (follows_a_sentence or bool(heading.number)))


def _after_the_title(found: dict[int, Heading], blocks: Sequence[Block]) -> dict[int, Heading]:
    """A title, a byline and a banner are set like headings."""
    front = [at for at in found if blocks[at].page < blocks[0].page + _FRONT_PAGES]
    first = next((at for at in front if found[at].is_usual or found[at].number in ("1", "I")), None)
    if first is None:
        first = next((at - 1 for at, each in enumerate(blocks) if each.reads_as_prose and len(each.text) > 200), 0)
    return {at: each for at, each in found.items() if at >= first}


def _without_strays(found: dict[int, Heading], size: float) -> dict[int, Heading]:
    """Headings come in sets, and in a document that numbers them, one without a number must look like the others."""
    styles = Counter(each.style for each in found.values())
    sure = {each.style for each in found.values() if each.is_usual or each.number}
    texts = Counter(each.text for each in found.values())
    numbers_them = sum(bool(each.number) for each in found.values()) >= max(4, len(found) / 3)

    def belongs(heading: Heading) -> bool:
        style = heading.style
        is_plain = style.size <= size + 0.6 and not style.bold
        if heading.is_usual or heading.number:
            return True
        if is_plain and (numbers_them or texts[heading.text] > 2):
            return False
        return style in sure or styles[style] > 1 + numbers_them or (style.size > size + 0.6 and not numbers_them)

    return {at: each for at, each in found.items() if belongs(each)}


def _with_levels(found: dict[int, Heading]) -> dict[int, Heading]:
    has_romans = any(each.number == "II" for each in found.values())
    by_number = {at: _depth(each.number, has_romans) for at, each in found.items() if each.number}
    by_style: dict[Style, int] = {}
    for at, depth in by_number.items():
        by_style[found[at].style] = min(depth, by_style.get(found[at].style, depth))
    usual = Counter(each.style for each in found.values() if each.is_usual)
    if usual and not by_number:
        by_style[max(usual, key=lambda style: (usual[style] > 1, style))] = 1
    level = 0
    for style in sorted({each.style for each in found.values()}, reverse=True):
        is_above_the_top = any(other < style and depth == 1 for other, depth in by_style.items())
        level = by_style.setdefault(style, 1 if is_above_the_top else min(level + 1, 4))
    return {
        at: replace(each, level=by_number.get(at) or (1 if _is_outermost(each) else by_style[each.style]))
        for at, each in found.items()
    }


def _with_appendices(found: dict[int, Heading]) -> dict[int, Heading]:
    """After the last numbered section, those in its type are lettered from A."""
    last = max(
        (at for at, x in found.items() if x.level == 1 and re.fullmatch(r"\d+|[IVX]+", x.number or "")), default=0
    )
    letter, lettered = "A", dict(found)
    for at, each in found.items():
        if part := _PART_OF_AN_APPENDIX.match(each.text):
            lettered[at] = replace(each, level=part[1].count(".") + 1)
        elif 0 < last < at and each.style == found[last].style:
            bare = None if each.number else _LETTERED.fullmatch(each.text)
            if (bare[1] if bare else each.number) == letter:
                lettered[at] = replace(each, text=bare[2] if bare else each.text, number=letter, level=1)
                letter = chr(ord(letter) + 1)
    return lettered


def _under_centred_ones(found: dict[int, Heading], blocks: Sequence[Block]) -> dict[int, Heading]:
    """Two levels may have one type, the upper centred and the lower at the margin."""
    top = {at: _margins(at, blocks) for at, each in found.items() if each.level == 1 and not each.number}
    centred = [found[at] for at, (left, right) in top.items() if left > _INDENT and abs(left - right) < _INDENT]
    styles = Counter(each.style for each in centred if each.is_usual)
    flush = (at for at, (left, right) in top.items() if abs(left) < 2 and right > _INDENT)
    lower = (at for at in flush if styles[found[at].style] > 1 and not (found[at].is_usual or _is_outermost(found[at])))
    return found | {at: replace(found[at], level=2) for at in lower}


def _margins(at: int, blocks: Sequence[Block]) -> tuple[float, float]:
    """Left and right of a heading, within the width of its text."""
    text = next((each for each in blocks[at + 1 : at + 1 + _TEXT_WITHIN] if len(each.lines) > 2), None)
    own, full = blocks[at].typical.box, text.lines[1].box if text else None
    return (own[0] - full[0], full[2] - own[2]) if own and full else (0, 0)


def _is_outermost(heading: Heading) -> bool:
    return bool(LIST_OF_WORKS.fullmatch(heading.text) or _OUTERMOST.match(heading.text))


def _depth(number: str, has_romans: bool) -> int:
    if has_romans and not _ROMAN.fullmatch(number) and "." not in number:
        return 2 if number.isalpha() else 3
    return number.count(".") + 1
