"""What a raised citation does to its line."""

import re
from dataclasses import replace

from engine.reading.document import Line, Word

_MUCH_LARGER = 1.15
_FEWEST_WORDS = 5
_RISE, _THIN_SPACE = 0.08, 0.17  # in font sizes
_NUMBERS = re.compile(r"\d{1,3}(?:[,–-]\d{1,3})*[.,;:]?")
_AFTER_A_WORD = re.compile(r"[^\W\d_][.,)]? \d")


def in_its_own_size(line: Line) -> Line:
    """A line of text may have been given the size of a raised citation in its middle."""
    words = line.measured
    if len(words) < _FEWEST_WORDS or max(words[0].size, words[-1].size) <= _MUCH_LARGER * line.size:
        return line
    size = sorted(word.size for word in words)[len(words) // 3]
    return replace(line, size=size) if size > _MUCH_LARGER * line.size else line


def with_citations_attached(line: Line) -> Line:
    """After a thin space, a raised number would pass for a number of the text."""
    if len(line.measured) < 2 or not _AFTER_A_WORD.search(line.text):
        return line
    words = [line.measured[0]]
    for word in line.measured[1:]:
        if (last := words[-1]).box and word.box and _is_raised_after(last, word):
            words[-1] = replace(last, text=last.text + word.text, box=(*last.box[:2], word.box[2], last.box[3]))
        else:
            words.append(word)
    if len(words) == len(line.measured):
        return line
    return replace(line, text=" ".join(word.text for word in words), measured=tuple(words))


def _is_raised_after(last: Word, word: Word) -> bool:
    if not (last.box and word.box and _NUMBERS.fullmatch(word.text) and last.text.rstrip(".,)")[-1:].isalpha()):
        return False
    is_placed = word.box[1] < last.box[1] - _RISE * last.size and word.box[0] - last.box[2] < _THIN_SPACE * last.size
    return is_placed and _MUCH_LARGER * word.size < last.size
