"""TeX sets an accent apart from its letter. It is read beside the letter, or later, as the start of another line."""

import re
import unicodedata
from dataclasses import replace

from engine.reading.document import Box, Line, Word, enclosing

_MARKS = {each: unicodedata.normalize("NFKD", each)[-1] for each in "´¨˜˘˙˚¯˝¸˛"}
_MARKS |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"}
_ANY = re.compile(f"[{''.join(_MARKS)}]")
# Not an apostrophe or a comma, nor the opening of a quotation.
_BESIDE_ITS_LETTER = re.compile(rf"([cCsStT])(¸)|(?!´[st]\b|(?<=\.)¸|(?<![^\W\d_])`)({_ANY.pattern})([^\W\d_])")
_LIKELY = "aeiouyıcgnrszAEIOUYCGNRSZ"
_LONGEST_LINE = 100  # words
_TOUCHING, _SPACE = 0.15, 0.9  # in font sizes


def with_accents_placed(lines: list[Line]) -> list[Line]:
    if not any(_ANY.search(line.text) for line in lines):
        return lines
    placed: list[Line] = []
    is_open = False  # the last line was broken at an accent, and more of it may follow
    for line in lines:
        joined = _joined(placed[-1], line, is_open=is_open) if placed else None
        is_open = joined is not None
        placed[len(placed) - is_open :] = [joined or line]
    return [_composed_line(line) if _ANY.search(line.text) else line for line in placed]


def _joined(last: Line, line: Line, *, is_open: bool) -> Line | None:
    if not ((is_open or line.text[:1] in _MARKS) and last.box and line.box and last.measured and line.measured):
        return None
    if abs(last.box[3] - line.box[3]) > 0.5 * last.size or len(last.measured) > _LONGEST_LINE:
        return None
    words, (first, *rest), gap = list(last.measured), line.measured, (line.box[0] - last.box[2]) / max(last.size, 1)
    if first.text[:1] in _MARKS and last.box[0] - 1 <= line.box[0] < last.box[2]:
        words = [_accented(word, first.text[0], line.box[0] + 0.15 * last.size) for word in words]
        first = replace(first, text=first.text[1:])
    elif not (is_open and -_TOUCHING < gap < _SPACE):
        return None
    elif gap > _TOUCHING:
        words.append(replace(first, text=""))
    if first.text:
        boxes = [box for box in (words[-1].box, first.box) if box]
        box = (boxes[0][0], *enclosing(boxes)[1:]) if boxes else None
        words[-1] = replace(words[-1], text=words[-1].text + first.text, box=box)
    return _of_words(last, (*words, *rest), (*last.box[:2], max(last.box[2], line.box[2]), last.box[3]))


def _accented(word: Word, accent: str, x: float) -> Word:
    """On the letter nearest to that place which can take it."""
    if not (word.box and word.box[0] <= x <= word.box[2]):
        return word
    text, place = word.text, len(word.text) * (x - word.box[0]) / max(word.box[2] - word.box[0], 1) - 0.5
    able = (at for at, letter in enumerate(text) if letter in _LIKELY and _composed(letter, accent))
    at = min(able, key=lambda at: abs(at - place), default=None)
    return word if at is None else replace(word, text=f"{text[:at]}{_composed(text[at], accent)}{text[at + 1 :]}")


def _composed(letter: str, accent: str) -> str | None:
    whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _MARKS[accent])
    return whole if len(whole) == 1 else None


def _composed_text(text: str) -> str:
    return _BESIDE_ITS_LETTER.sub(lambda x: _composed(x[1] or x[4], x[2] or x[3]) or x[0], text)


def _composed_line(line: Line) -> Line:
    words = tuple(replace(word, text=_composed_text(word.text)) for word in line.measured)
    return replace(line, text=_composed_text(line.text), measured=words)


def _of_words(line: Line, words: tuple[Word, ...], box: Box) -> Line:
    return replace(line, text=" ".join(word.text for word in words), box=box, measured=words)
