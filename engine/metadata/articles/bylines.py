"""The authors under an article's title: in a paragraph, in a grid, or one to a line among their addresses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

from engine.metadata.articles.persons import Piece, pieces_of, spelled_out
from engine.metadata.articles.rows import are_level, overlap, same_type
from engine.metadata.articles.wording import INSTITUTION, LABEL, OPENS_THE_TEXT, is_article_type
from engine.metadata.layout import Layout, Spot, is_below
from engine.metadata.names.parts import is_initials
from engine.metadata.vocabulary import squeezed, words

_LETTERED_ADDRESS = re.compile(r"(?:^|[;,.] (?:and )?)([a-z]) ?(?=[A-Z][A-Za-z.])")
_GLUED_LETTERS = re.compile(r"[^\W\d]{2},[a-z](?![\w'’])")
_SPACED_LETTERS = re.compile(r"[^\W\d]{2} [a-h](?:,|$)")
_LEADING_MARK = re.compile(r"[\d*∗†‡§¶]{1,2} ?[^\W\d]|[a-z] ?[A-Z]")
_OPEN_END = re.compile(r"(?:[,;&·•|]|\band|\bAND)[\d*∗†‡§, ]{0,9}$")
_POSTAL = re.compile(r"(?<![\w.-])\d{4,6}(?![\w.@-])|, [A-Z]{2}(?<!MD|RN|MS|MA|PE|BS|BA)$")
_MAILBOX = re.compile(r"(?<!\S)(\S{1,80})@|\{([^{}]{1,200})\}")
_MOST_PROSE = 3  # lines, after which the text has begun


@dataclass(frozen=True, slots=True)
class Byline:
    rows: tuple[Spot, ...]
    names: tuple[str, ...]


class BylineReader:
    def __init__(self, layout: Layout, rows: Sequence[Spot]) -> None:
        self._layout, self._rows = layout, rows
        self._known: dict[Spot, list[Piece]] = {}

    def starts_at(self, row: Spot, *, strictly: bool = False) -> bool:
        """`strictly` is for a line in the title's own type, which may as well be more of the title."""
        if not (names := self._names(row)):
            return False
        if strictly:
            return any(name.is_familiar and not self._common_words(name) for name in names)
        if any(name.is_familiar or name.marked or self._has_a_mailbox(name) for name in names):
            return True
        under = next((each for each in self._rows if is_below(row, each, 2.5)), None)
        is_vouched_for = len(names) > 1 or bool(under and (INSTITUTION.search(under.text) or "@" in under.text))
        return is_vouched_for and not any(map(self._common_words, names))

    def read(self, start: Spot) -> Byline:
        """From the leftmost names that are level with `start`."""
        level = (row for row in self._rows if are_level(start, row) and same_type(start, row) and self._names(row))
        first = next(level, start)
        taken, passed = [first], list[Spot]()
        for row in self._candidates(first):
            (taken if same_type(first, row) and self._belongs(row, taken, passed) else passed).append(row)
        return Byline(tuple(taken), spelled_out([piece for piece in self._flowing(taken) if piece.is_name]))

    def _candidates(self, first: Spot) -> Iterator[Spot]:
        prose = 0
        for row in self._rows[self._rows.index(first) + 1 :]:
            is_alike = same_type(first, row)
            if not (is_alike or overlap(first, row) or OPENS_THE_TEXT.match(row.text)):
                continue  # a side bar
            prose += row.in_prose and not INSTITUTION.search(row.text) and "@" not in row.text
            if OPENS_THE_TEXT.match(row.text) and (overlap(first, row) or row.line.size >= first.line.size - 1):
                return
            if prose >= _MOST_PROSE or (LABEL.match(row.text) and overlap(first, row) and row.text[0] != "("):
                return
            yield row

    def _belongs(self, row: Spot, taken: Sequence[Spot], passed: Sequence[Spot]) -> bool:
        last, names = taken[-1], self._names(row)
        runs_on = is_below(last, row, 1.6) and (_OPEN_END.search(last.text) or self._breaks_off(last))
        if runs_on and (names or self._is_a_remnant(row)):
            return True
        if not names or (_LEADING_MARK.match(row.text) and not _LEADING_MARK.match(taken[0].text)):
            return False
        if are_level(last, row) or any(self._has_a_mailbox(name) for name in names):
            return True
        # Where addresses are set like names, a town or a firm is told by its place: close under another line.
        above = next((each for each in reversed(passed) if is_below(each, row, 0.7)), None)
        if above and same_type(above, row) and not re.search(r"@|^(?:and|AND)$", above.text):
            return any(is_initials(name.words[0]) or is_initials(name.words[1]) for name in names)
        if any(name.is_familiar or name.marked for name in names) or len(names) > 2:
            return True
        is_set_off = row.line.bold or any(not same_type(row, each) for each in passed[:1])
        return (is_set_off or not is_below(last, row, 0.7) or len(taken) > 1) and not any(
            map(self._common_words, names)
        )

    def _breaks_off(self, row: Spot) -> bool:
        pieces = pieces_of(row.text)
        return len(pieces) > 1 and not pieces[-1].marked and (pieces[-1].is_unfinished or len(pieces) > 2)

    def _is_a_remnant(self, row: Spot) -> bool:
        """The end of a name that the line before began."""
        pieces = pieces_of(row.text)
        return len(pieces) == 1 and len(pieces[0].words) <= 3 and not pieces[0].is_address and not row.text.islower()

    def _flowing(self, rows: Sequence[Spot]) -> Iterator[Piece]:
        texts = [rows[0].text]
        for last, row in zip(rows, rows[1:], strict=False):
            ending, opening = pieces_of(last.text)[-1:], pieces_of(row.text)[:1]
            is_cut = not (_OPEN_END.search(last.text) or INSTITUTION.search(last.text) or any(piece.marked for piece in ending))
            if last.text.endswith("-"):
                texts[-1] = (texts[-1][:-1] if row.text[0].islower() else texts[-1]) + row.text
            elif is_cut and (is_below(last, row, 1.6) or are_level(last, row)) and not all(piece.is_name and not piece.is_unfinished for piece in (*ending, *opening)):
                texts[-1] += (
                    f" {row.text}"
                    if ending and opening and not _is_inverted(ending[0], opening[0])
                    else f", {row.text}"
                )
            else:
                texts.append(row.text)
        letters = self._letters(" ".join(texts))
        return (piece for text in texts for piece in _before_the_address(pieces_of(text, letters)))

    def _letters(self, byline: str) -> str:
        """Those that are stuck to the names as marks: the letters that the addresses start with."""
        addresses = (row.text for row in self._rows if INSTITUTION.search(row.text) or not row.in_prose)
        letters = {letter for text in addresses for letter in _LETTERED_ADDRESS.findall(text)}
        if _GLUED_LETTERS.search(byline) and "a" not in letters:
            return ascii_lowercase[:8]
        if "a" not in letters or _SPACED_LETTERS.search(byline):
            return ""
        pieces = [piece for piece in pieces_of(byline) if piece.is_name]
        is_lettered = sum(piece.words[-1][-1] in letters for piece in pieces) > 0.6 * len(pieces)
        return "".join(letters) if is_lettered else ""

    def _names(self, row: Spot) -> list[Piece]:
        if row not in self._known:
            self._known[row] = [] if LABEL.match(row.text) or is_article_type(row.text) else self._parsed(row.text)
        return self._known[row]

    def _parsed(self, text: str) -> list[Piece]:
        every = pieces_of(text)
        pieces = _before_the_address(every)
        names = [piece for piece in pieces if piece.is_name]
        if len(pieces) < len(every) or _POSTAL.search(text):  # a town looks like a name
            is_followed_by_a_body = bool(INSTITUTION.search(text)) and len(names) == len(pieces)
            return names if is_followed_by_a_body and any(name.is_familiar for name in names) else []
        # A line may begin and end in the middle of a name.
        others = [piece for piece in pieces if not piece.is_name]
        broken = sum(piece in (pieces[0], pieces[-1]) and len(piece.words) <= 3 for piece in others if len(pieces) > 1)
        things = sum(not name.is_familiar and 2 * self._common_words(name) > len(name.words) for name in names)
        is_prose = any(sum(word.islower() for word in piece.words) > 2 for piece in others)
        return [] if is_prose or 3 * (len(others) - broken + things) > len(names) else names

    def _common_words(self, name: Piece) -> int:
        return sum(word in self._layout.common_words for word in words(" ".join(name.words)) if len(word) > 3)

    def _has_a_mailbox(self, name: Piece) -> bool:
        return len(family := squeezed(name.words[-1])) > 3 and family in self._mailboxes

    @cached_property
    def _mailboxes(self) -> str:
        found = (_MAILBOX.findall(row.text) for row in self._rows if "@" in row.text)
        return " ".join(squeezed(one or several) for each in found for one, several in each)


def _is_inverted(*pieces: Piece) -> bool:
    """Whole names that end in their initials, as "Okafor M" does."""
    return all(piece.is_name and piece.words[-1].isupper() and len(piece.words[-1]) <= 3 for piece in pieces)


def _before_the_address(pieces: list[Piece]) -> list[Piece]:
    return pieces[: next((at for at, piece in enumerate(pieces) if piece.is_address), len(pieces))]
