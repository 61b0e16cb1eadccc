"""TeX sets an accent apart from its letter. It is read beside the letter, or later, as the start of another line."""

import re
import unicodedata
from dataclasses import replace
from itertools import accumulate

from engine.reading.document import Box, Line, Word, enclosing

ACCENTS = {each: unicodedata.normalize("NFKD", each)[-1] for each in "´¨˜˘˙˚¯˝¸˛"}
ACCENTS |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"}
_ANY = re.compile(f"[{''.join(ACCENTS)}]")
# Not an apostrophe or a comma, nor the opening of a quotation.
_BESIDE_ITS_LETTER = re.compile(rf"([cCsStT])(¸)|(?!´[st]\b|(?<=\.)¸|(?<![^\W\d_])`)({_ANY.pattern})([^\W\d_])")
_OPEN_CEDILLA = re.compile(r"(?<=[cCsStT])¸ (?!and\b|AND\b|et\b)(?=[a-zı]|[AOU][A-Z])")
_CARRIED_ON = re.compile(rf"^({_ANY.pattern}) (?=[a-zı])")  # the rest of a word that was broken at an accent
_LIKELY = "aeiouyıcgnrszAEIOUYCGNRSZ"
_LONGEST_LINE = 600  # characters
_WIDTHS = dict.fromkeys("ıiljtfrI.,;:'- 0123456789*", 0.3) | dict.fromkeys("mwMW", 0.85)  # in font sizes, roughly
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
    return [_composed_line(_closed_up(line)) if _ANY.search(line.text) else line for line in placed]


def _joined(last: Line, line: Line, *, is_open: bool) -> Line | None:
    if not ((is_open or line.text[:1] in ACCENTS) and last.box and line.box and last.text and line.text):
        return None
    if abs(last.box[3] - line.box[3]) > 0.5 * last.size or len(last.text) > _LONGEST_LINE:
        return None
    words, (first, *rest), gap = _words(last), _words(line), (line.box[0] - last.box[2]) / max(last.size, 1)
    if first.text[:1] in ACCENTS and last.box[0] - 1 <= line.box[0] < last.box[2]:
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


def _words(line: Line) -> list[Word]:
    """Where they were not measured, their letters' usual widths place them."""
    if line.measured or not line.box:
        return list(line.measured)
    left, top, right, bottom = line.box
    whole = _CARRIED_ON.sub(r"\1", line.text)
    edges, start, words = _edges(whole, left, right), 0, []
    for text in whole.split(" "):
        words.append(Word(text, (edges[start], top, edges[start + len(text)], bottom)))
        start += len(text) + 1
    return words


def _edges(text: str, left: float, right: float) -> list[float]:
    """Where each letter starts, and the last ends."""
    widths = [0 if each in ACCENTS else _WIDTHS.get(each, 0.68 if each.isupper() else 0.48) for each in text]
    scale = (right - left) / (sum(widths) or 1)
    return [left + scale * width for width in accumulate(widths, initial=0.0)]


def _accented(word: Word, accent: str, x: float) -> Word:
    """On the letter nearest to that place which can take it."""
    if not (word.box and word.box[0] <= x <= word.box[2]):
        return word
    text, edges = word.text, _edges(word.text, word.box[0], word.box[2])
    able = (at for at, letter in enumerate(text) if letter in _LIKELY and _composed(letter, accent))
    at = min(able, key=lambda at: abs((edges[at] + edges[at + 1]) / 2 - x), default=None)
    return word if at is None else replace(word, text=f"{text[:at]}{_composed(text[at], accent)}{text[at + 1 :]}")


def _composed(letter: str, accent: str) -> str | None:
    whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent])
    return whole if len(whole) == 1 else None


def _composed_text(text: str) -> str:
    return _BESIDE_ITS_LETTER.sub(lambda x: _composed(x[1] or x[4], x[2] or x[3]) or x[0], text)


def _closed_up(line: Line) -> Line:
    """A cedilla is narrower than its letter, and what it leaves open is read as a space."""
    if not _OPEN_CEDILLA.search(line.text):
        return line
    words: list[Word] = []
    for word in line.measured:
        if words and words[-1].text.endswith("¸") and _OPEN_CEDILLA.search(f"{words[-1].text} {word.text}"):
            boxes = [box for box in (words[-1].box, word.box) if box]
            words[-1] = replace(words[-1], text=words[-1].text + word.text, box=enclosing(boxes) if boxes else None)
        else:
            words.append(word)
    return replace(line, text=_OPEN_CEDILLA.sub("¸", line.text), measured=tuple(words))


def _composed_line(line: Line) -> Line:
    words = tuple(replace(word, text=_composed_text(word.text)) for word in line.measured)
    return replace(line, text=_composed_text(line.text), measured=words)


def _of_words(line: Line, words: tuple[Word, ...], box: Box) -> Line:
    return replace(line, text=" ".join(word.text for word in words), box=box, measured=words if line.measured else ())
