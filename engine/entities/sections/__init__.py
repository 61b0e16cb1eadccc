"""The full text, by section. No line is lost: what is not running text becomes a paragraph that is not `prose`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.entities.body import Body
from engine.entities.model import Paragraph, Section, Sections
from engine.entities.sections.blocks import SENTENCE_END, Block, blocks_of
from engine.entities.sections.headings import LIST_OF_WORKS, find_headings
from engine.metadata.values.hyphenation import unbroken

_MOST_JOINED = 20  # blocks in one paragraph
_SMALLEST_PROSE = 0.76  # of the size of the running text
_IN_BRACKETS, _CLOSES_THEM = re.compile(r"\([^()]*$"), re.compile(r"[^()]{0,200}\d{4}[a-z]?\)")  # a citation


def find_sections(body: Body) -> Sections:
    blocks = blocks_of(body)
    headings = find_headings(blocks, body.size)
    sections = []
    for start, end in pairwise([-1, *headings, len(blocks)]):
        paragraphs = tuple(_paragraphs(blocks[start + 1 : end], body.size))
        if heading := headings.get(start):
            if LIST_OF_WORKS.fullmatch(heading.text):
                paragraphs = tuple(replace(each, prose=False) for each in paragraphs)
            sections.append(Section(heading.text, heading.number, heading.level, blocks[start].page, paragraphs))
        elif paragraphs:
            sections.append(Section(page=paragraphs[0].page, paragraphs=paragraphs))
    return tuple(sections)


def _paragraphs(blocks: Sequence[Block], size: float) -> Iterator[Paragraph]:
    """One that a column's end, a footnote or a figure breaks is joined again, and what broke it comes after it."""
    groups: list[tuple[list[Block], bool]] = []
    unfinished: list[Block] = []
    for block in blocks:
        if unfinished and _goes_on(unfinished[-1], block):
            unfinished.append(block)
        else:
            is_prose = block.reads_as_prose and block.typical.size >= _SMALLEST_PROSE * size
            groups.append(([block], is_prose))
            if is_prose and not (unfinished and block.typical.size < unfinished[-1].typical.size - 0.4):
                unfinished = groups[-1][0]
        if unfinished and (len(unfinished) >= _MOST_JOINED or SENTENCE_END.search(unfinished[-1].text[-60:])):
            unfinished = []
    for group, is_prose in groups:
        yield Paragraph(
            group[0].text if len(group) == 1 else unbroken(each.text for each in group), group[0].page, is_prose
        )


def _goes_on(last: Block, block: Block) -> bool:
    if block.is_caption or abs(block.typical.size - last.typical.size) > 0.4 or not block.lines[0].box:
        return False
    if _IN_BRACKETS.search(last.text[-200:]) and _CLOSES_THEM.match(block.text):
        return True
    if not (block.reads_as_prose or (block.text[0].islower() and block.text.endswith("."))):
        return False
    is_full = len(last.lines[-1].text) > 0.75 * len(last.typical.text) and len(last.lines) > 1
    return block.text[0].islower() or is_full
