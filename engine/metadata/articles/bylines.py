"""The authors under an article's title: in a paragraph, in a grid, or one to a line among their addresses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from string import ascii_lowercase

from engine.metadata.articles.persons import Piece, pieces_of, spelled_out
from engine.metadata.articles.rows import are_level, comes_next, overlap, same_size, same_type
from engine.metadata.articles.wording import INSTITUTION, LABEL, OPENS_THE_TEXT, is_article_type
from engine.metadata.layout import Layout, Spot, is_below
from engine.metadata.names.parts import is_given_name, is_initials
from engine.metadata.vocabulary import squeezed, words

_LETTERED_ADDRESS = re.compile(r"(?:^|[;,.] (?:and )?)([a-z]) ?(?=[A-Z][A-Za-z.])")
_GLUED_LETTERS = re.compile(r"[^\W\d]{2},[a-z](?![\w'’])")
_SPACED_LETTERS = re.compile(r"[^\W\d]{2} [a-h](?:,|$)")
_LEADING_MARK = re.compile(r"[\d*∗†‡§¶]{1,2} ?[^\W\d]|[a-z] ?[A-Z]")
_OPEN_END = re.compile(r"(?:[,;&·•|]| -|\band|\bAND)[\d*∗†‡§, ]{0,9}$")
_POSTAL = re.compile(r"(?<![\w.-])\d{4,6}(?![\w.@-])|, [A-Z]{2}(?<!MD|RN|MS|MA|PE|BS|BA)$")
_MAILBOX = re.compile(r"(?<!\S)(\S{1,80})@|\{([^{}]{1,200})\}")
_SIDE_BAR = 0.33  # of the page's width
_MOST_PROSE = 3  # lines, after which the text has begun


@dataclass(frozen=True, slots=True)
class Byline:
    rows: tuple[Spot, ...]
    names: tuple[str, ...]


class BylineReader:
    def __init__(self, layout: Layout, rows: Sequence[Spot]) -> None:
        self._layout, self.rows = layout, rows
        self._known: dict[Spot, list[Piece]] = {}

    def starts_at(self, row: Spot, *, strictly: bool = False) -> bool:
        """`strictly` is for a line in the title's own type, which may as well be more of the title."""
        if not (names := self._names(row)):
            return False
        if strictly:
            return any(name.is_familiar and not self._common_words(name) for name in names)
        if any(name.is_familiar or name.marked or self._has_a_mailbox(name) for name in names):
            return True
        if _capitals_before_a_body(row.text):
            return not any(map(self._common_words, names))
        under = next((each for each in self.rows if is_below(row, each, 2.5)), None)
        is_vouched_for = len(names) > 1 or bool(under and (INSTITUTION.search(under.text) or "@" in under.text))
        return (is_vouched_for or self._is_over_the_abstract(row)) and not any(map(self._common_words, names))

    def _is_over_the_abstract(self, row: Spot) -> bool:
        under = next((each for each in self.rows if is_below(row, each, 6)), None)
        return bool(under and under.text.lower().startswith("abstract"))

    def read(self, start: Spot) -> Byline:
        """From the leftmost names that are level with `start`."""
        level = (row for row in self.rows if are_level(start, row) and same_type(start, row) and self._names(row))
        first = next(level, start)
        taken, passed = [first], list[Spot]()
        for row in self._candidates(first):
            # Such a line has the size of the name or of the body, whichever is in its middle.
            is_alike = _capitals_before_a_body(first.text) and _capitals_before_a_body(row.text)
            belongs = is_alike or (same_size(first, row) and self._belongs(row, taken, passed))
            (taken if belongs else passed).append(row)
        return Byline(tuple(taken), spelled_out([piece for piece in self._flowing(taken) if piece.is_name]))

    def _candidates(self, first: Spot) -> Iterator[Spot]:
        prose = 0
        for row in self.rows[self.rows.index(first) + 1 :]:
            in_column, heading = overlap(first, row), OPENS_THE_TEXT.match(row.text)
            is_text = in_column and row.in_prose and not INSTITUTION.search(row.text) and "@" not in row.text
            prose += is_text and len(self._names(row)) < 2
            is_noted = in_column and LABEL.match(row.text) and row.text[0] != "("
            if prose >= _MOST_PROSE or is_noted or (heading and (in_column or "key" not in heading[0].lower())):
                return
            if in_column or (same_size(first, row) and not self._is_in_a_side_bar(row, first)):
                yield row

    def _is_in_a_side_bar(self, row: Spot, first: Spot) -> bool:
        level = (each for each in self.rows if each is not row and are_level(each, row))
        return row.box[2] < min(first.box[0], _SIDE_BAR * row.page.width) and not any(map(self._names, level))

    def _belongs(self, row: Spot, taken: Sequence[Spot], passed: Sequence[Spot]) -> bool:
        last, names, is_alike = taken[-1], self._names(row), same_type(taken[0], row)
        is_open = _OPEN_END.search(last.text) or (is_alike and self._breaks_off(last, taken))
        runs_on = are_level(last, row) or (comes_next(last, row) and is_open)
        if runs_on and (names or (is_alike and self._is_a_remnant(row, last))):
            return True
        is_a_note = _LEADING_MARK.match(row.text) and not _LEADING_MARK.match(taken[0].text)
        return bool(names) and is_alike and not is_a_note and self._are_persons(row, taken, passed)

    def _are_persons(self, row: Spot, taken: Sequence[Spot], passed: Sequence[Spot]) -> bool:
        """Where addresses are set like names, a town or a firm is told by its place: close under another line."""
        names = self._names(row)
        if len(names) > 2 or any(map(self._has_a_mailbox, names)):
            return True
        above = next((each for each in reversed(passed) if is_below(each, row, 0.7)), None)
        if above and same_type(above, row) and not re.search(r"@|^(?:and|AND)$", above.text):
            return any(is_initials(word) for name in names for word in name.words[:2])
        if any(name.is_familiar or name.marked for name in names):
            return True
        is_set_off = row.line.bold or any(not same_type(row, each) for each in passed[:1])
        in_a_column = len(taken) > 1 and not are_level(*taken[-2:])
        is_apart = not any(is_below(each, row, 0.7) for each in taken)
        return (is_set_off or in_a_column or is_apart) and not any(map(self._common_words, names))

    def _breaks_off(self, row: Spot, taken: Sequence[Spot]) -> bool:
        pieces = [piece for each in taken if are_level(each, row) for piece in pieces_of(each.text)]
        return len(pieces) > 1 and not pieces[-1].marked and (pieces[-1].is_unfinished or len(pieces) > 2)

    def _is_a_remnant(self, row: Spot, last: Spot) -> bool:
        """The end of a name that the line before began."""
        pieces, ending = pieces_of(row.text), pieces_of(last.text)[-1:]
        if len(pieces) != 1 or len(pieces[0].words) > 3 or INSTITUTION.search(row.text) or row.text.islower():
            return False
        is_awaited = "and " in row.text or any(piece.is_unfinished for piece in ending)
        return pieces[0].marked or is_awaited or not (pieces[0].is_address or self._common_words(pieces[0]))

    def _flowing(self, rows: Sequence[Spot]) -> Iterator[Piece]:
        texts = [rows[0].text]
        for last, row in pairwise(rows):
            if last.text.endswith("-") and not last.text.endswith(" -"):
                texts[-1] = (texts[-1][:-1] if row.text[0].islower() else texts[-1]) + row.text
            elif _cuts_a_name(last, row):
                texts[-1] += f" {row.text}"
            else:
                texts.append(row.text)
        letters = self._letters(" ".join(texts))
        return (
            piece
            for text in texts
            for piece in _capitals_before_a_body(text) or _before_the_address(pieces_of(text, letters))
        )

    def _letters(self, byline: str) -> str:
        """Those that are stuck to the names as marks: the letters that the addresses start with."""
        addresses = (row.text for row in self.rows if _is_an_address(row))
        letters = {letter for text in addresses for letter in _LETTERED_ADDRESS.findall(text)}
        if "a" not in letters:
            return ascii_lowercase[:8] if _GLUED_LETTERS.search(byline) else ""
        endings = [piece.words[-1][-1] for piece in pieces_of(byline) if piece.is_name]
        lettered = len(_SPACED_LETTERS.findall(byline)) + sum(ending in letters for ending in endings)
        return "".join(sorted(letters)) if lettered > 0.6 * len(endings) else ""

    def _names(self, row: Spot) -> list[Piece]:
        if row not in self._known:
            self._known[row] = [] if LABEL.match(row.text) or is_article_type(row.text) else self._parsed(row.text)
        return self._known[row]

    def _parsed(self, text: str) -> list[Piece]:
        if names := _capitals_before_a_body(text):
            return names
        every = pieces_of(text)
        pieces = _before_the_address(every)
        names = [piece for piece in pieces if piece.is_name]
        if len(pieces) < len(every) or _POSTAL.search(text):  # a town looks like a name
            is_followed_by_a_body = bool(INSTITUTION.search(text)) and len(names) == len(pieces)
            return names if is_followed_by_a_body and any(name.is_familiar for name in names) else []
        # A line may begin and end in the middle of a name.
        others = [piece for piece in pieces if not piece.is_name]
        ends = [piece for piece in others if len(pieces) > 1 and piece in (pieces[0], pieces[-1])]
        broken = sum(len(piece.words) <= 3 or (piece.listed and piece.is_unfinished) for piece in ends)
        things = sum(map(self._is_a_phrase, names))
        is_prose = any(piece.in_lower_case > 2 for piece in others)
        return [] if is_prose or 3 * (len(others) - broken + things) > len(names) else names

    def _is_a_phrase(self, name: Piece) -> bool:
        """Words such as "Vitamin D Intake" have the shape of a name."""
        return not (is_given_name(name.words[0]) or (name.listed and name.marked)) and 2 * self._common_words(
            name
        ) > len(name.words)

    def _common_words(self, name: Piece) -> int:
        return sum(word in self._layout.common_words for word in words(" ".join(name.words)) if len(word) > 3)

    def _has_a_mailbox(self, name: Piece) -> bool:
        given, family = squeezed(name.words[0]), squeezed(name.words[-1])
        return (len(family) > 3 and family in self._mailboxes) or (len(given) > 3 and given in self._mailboxes.split())

    @cached_property
    def _mailboxes(self) -> str:
        found = (_MAILBOX.findall(row.text) for row in self.rows if "@" in row.text)
        return " ".join(squeezed(one or several) for each in found for one, several in each)


def _is_an_address(row: Spot) -> bool:
    return bool(INSTITUTION.search(row.text)) or ("," in row.text and not row.in_prose)


def _cuts_a_name(last: Spot, row: Spot) -> bool:
    if not comes_next(last, row) or _OPEN_END.search(last.text) or INSTITUTION.search(last.text):
        return False
    halves = (*pieces_of(last.text)[-1:], *pieces_of(row.text)[:1])
    if len(halves) < 2 or halves[0].marked or all(half.is_name and half.has_initials_last for half in halves):
        return False
    return _awaits_its_mark(pieces_of(last.text)) or not all(half.is_name and not half.is_unfinished for half in halves)


def _awaits_its_mark(pieces: Sequence[Piece]) -> bool:
    """The last name has none, though all before it have."""
    return len(pieces) > 2 and all(piece.marked for piece in pieces[:-1]) and not pieces[-1].marked


def _capitals_before_a_body(text: str) -> list[Piece]:
    """The names in "MARIA OKAFOR and WEI XU, Tide Institute"."""
    if not (text[:2].isupper() and INSTITUTION.search(text)):
        return []
    pieces = pieces_of(text)
    names = list(takewhile(lambda piece: piece.is_in_capitals and piece.is_name, pieces))
    return names if any(not piece.is_in_capitals for piece in pieces[len(names) :]) else []


def _before_the_address(pieces: list[Piece]) -> list[Piece]:
    return pieces[: next((at for at, piece in enumerate(pieces) if piece.is_address), len(pieces))]
