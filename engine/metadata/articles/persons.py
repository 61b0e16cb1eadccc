"""The names in a line of an article's byline, without their marks, degrees and addresses."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.metadata.accents import ACCENTS
from engine.metadata.articles.wording import INSTITUTION, is_region
from engine.metadata.names.parts import (
    BYLINE,
    GENERATION,
    HONOUR,
    PARTICLES,
    is_given_name,
    is_initials,
    is_name_word,
    is_rank,
    names_a_body,
    names_a_thing,
    recased,
    tokens,
)

_ANY_ACCENT = f"[{''.join(ACCENTS)}]"
_ACCENT_AFTER = re.compile(rf"([^\W\d_]) ?({_ANY_ACCENT})(?: (?=[a-zı])|(?![^\W\d_])|(?<=[cCsStT]¸))")
_ACCENT_BEFORE = re.compile(rf"({_ANY_ACCENT}) ?([^\W\d_])")
_ASIDES = re.compile(
    r"\([^()]{0,80}\)|\{[^{}]{0,200}\}\S*|(?<!\S)\S{1,60}(?:(?<=[A-Z]{3}) )?@\S+|https?://\S+|\[?(?:\d{4}[-−]){3}\d{3}[\dX]\]?"
    r"|(?:(?:Senior|Student|Life|Associate|Graduate) ){0,2}(?:Member|Fellow),? (?:IEEE|AIAA|ASME|ACM|OSA)"
    r"|\b[AFMS.]{1,5}\. ?ASCE|(?<=[a-z])I[Dd](?![a-z])|\bi[Dd]\b|\bID\b|\bet\.? al\b\.?|\bPh\. ?D\b\.?"
    r"|\b(?:on behalf of|for the|and the) .*|\b(?:Dr|Mr|Mrs|Ms|Prof|Professor)\b\.? "
)
_MARK = re.compile(
    r"[a-e]\)|[^\w\s.,;&·•|'’‐-]|[\d_ªºʰ-ʸˡ-ˣᵃ-ᶿ]|(?<![α-ωΑ-Ωά-ώ])[α-ω]"
    r"|['’](?![^\W\d])|(?<![^\W\d])['’](?!t )"  # a raised figure, as OCR reads it
    r"|(?<![\w'’‐-])(?![ei] [A-Z][a-z]+(?![a-z]| [A-Z]))[a-xzþ](?![\w'’‐-])"  # but not the "e" of Silva e Costa
)
_SEPARATOR = re.compile(r"([,;&·•|*]|(?<![\w-])(?:and|AND|And|und|y|with|Æ)(?![\w-]))")
_IN_A_LIST = re.compile(r"[^\W\d] ?,|, ?[A-ZÀ-Þ]|,$|[;&·•|@(]| and ")
_DEGREE = re.compile(
    rf"{HONOUR.pattern}|(?:MBBS|MBChB|MB|ChB|[DM]Phil|Dr?PH|DO|DMD|D?PT|BSN|MSc\w\w|MMed|MHSc|[FM]RC[A-Z]\w{{0,4}}"
    r"|FRAC[PS]|FAC[CGPS]|FAHA|FAAN)\.?"
)
_LIKE_A_DEGREE = re.compile(r"(?:[A-Z]\.?[A-Z]|(?:Grad|Dip|Dr|Pharm|Ph)\.?[A-Z]|Dipl\b)[A-Za-z.-]{0,10}")
_PARTICLES = PARTICLES | {"af", "av", "ben", "dal", "degli", "dei", "delle", "e", "het", "i", "op", "vom", "zu", "zur"}
_PARTICLES |= {"'t", "’t"}
_SHORTENED = re.compile(r"[A-Z][A-Za-z]{1,3}\.")  # a given name, as "Md." is
_ORDINALS = ("First", "Second")  # of a rank
_BARE_INITIALS = re.compile(r"[A-Z]{2,3}")


@dataclass(frozen=True, slots=True)
class Piece:
    """What stands between two separators."""

    words: tuple[str, ...]
    marked: bool  # a note's mark follows it
    listed: bool = False  # it stands in what is plainly a list of names

    @property
    def is_familiar(self) -> bool:
        return is_given_name(self.words[0]) or any(map(is_initials, self.words[:-1]))

    @property
    def has_the_shape(self) -> bool:
        spelled = [word for word in self.words if word not in _PARTICLES and not is_initials(word)]
        spelled = [word for word in spelled if word is self.words[-1] or not _SHORTENED.fullmatch(word)]
        if not (2 <= len(self.words) <= 7 and 1 <= len(spelled) <= 5 and all(map(is_name_word, spelled))):
            return False
        return self.words[0] not in _PARTICLES and self.words[-1] not in _PARTICLES

    @property
    def is_name(self) -> bool:
        if not self.has_the_shape or self.is_address or all(is_rank(word) or word in _ORDINALS for word in self.words):
            return False
        is_vouched_for = self.listed and (self.marked or not names_a_body(self.words))
        return (
            is_vouched_for
            or (self.marked and len(self.words) == 2)
            or self.is_familiar
            or not names_a_thing(self.words)
        )

    @property
    def is_address(self) -> bool:
        text = " ".join(self.words)
        is_a_surname = len(self.words) <= 3 and self.marked and is_given_name(self.words[0])  # such as Branch
        is_a_place = is_region(text) and not (self.listed and (self.marked or len(self.words) == 1))
        return (bool(INSTITUTION.search(text)) or is_a_place) and not is_a_surname

    @property
    def in_lower_case(self) -> int:
        return sum(word.islower() and word not in _PARTICLES for word in self.words)

    @property
    def is_in_capitals(self) -> bool:
        return "".join(self.words).isupper()

    @property
    def has_initials_last(self) -> bool:
        return _are_initials(self.words[-1])

    @property
    def is_unfinished(self) -> bool:
        return len(self.words) == 1 or self.words[-1] in _PARTICLES or is_initials(self.words[-1])


def pieces_of(text: str, letters: str = "") -> list[Piece]:
    """`letters` are those that mark affiliations here, and so may be stuck to the end of a name."""
    if label := BYLINE.match(text):
        text = text[label.end() :]
    parts = _SEPARATOR.split(_MARK.sub("*", _ASIDES.sub(" ", _unlettered(with_accents(text), letters))))
    found = []
    has_degrees = not text.isupper() and any(_DEGREE.fullmatch(part.strip()) for part in parts[::2])
    for at in range(0, len(parts), 2):
        if has_degrees and all(map(_LIKE_A_DEGREE.fullmatch, parts[at].split())) and not _is_spelled(parts[at]):
            continue
        marked = "".join(parts[at + 1 : at + 4]).lstrip(", ").startswith("*")
        if words := _without_degrees([word for word in tokens(parts[at]) if any(map(str.isalpha, word))]):
            names = [words] if _IN_A_LIST.search(text) else _side_by_side(words)
            found += [Piece(tuple(name), marked) for name in names]
    return [replace(piece, listed=True) for piece in found] if ":" not in text and _is_a_list(found) else found


def _is_a_list(pieces: Sequence[Piece]) -> bool:
    """There, Lake and Jordan are surnames."""
    if len(pieces) < 2 or any(piece.is_address and INSTITUTION.search(" ".join(piece.words)) for piece in pieces):
        return False
    shaped = [piece for piece in pieces if piece.has_the_shape]
    plain = sum(piece.marked or (piece.is_familiar and piece.is_name) for piece in shaped)
    is_carried_over = len(pieces[0].words) == 1 and pieces[0].marked
    return plain + is_carried_over + (len(shaped) > 3) >= 2


def _is_spelled(text: str) -> bool:
    """As a name in capitals is, and no run of degrees."""
    return len(text.split()) > 1 and text.isupper() and not any(map(_DEGREE.fullmatch, text.split()))


def _unlettered(text: str, letters: str) -> str:
    """A name that has a figure or a spaced letter for its mark keeps its own last letter."""
    stuck = rf"(?<=[^\W\d]{{2}})(?<!\ban)[{letters}](?=[,;*∗†‡⁎]| ?$| (?:and|&) | [*∗†‡⁎,])"
    return re.sub(stuck, "*", text) if letters else text


def with_accents(text: str) -> str:
    """TeX sets an accent as a character of its own, before its letter or after it."""
    if text.isascii() and "`" not in text:
        return text
    text = _ACCENT_AFTER.sub(lambda found: found[1] + ACCENTS[found[2]], text)
    text = _ACCENT_BEFORE.sub(lambda found: found[2] + ACCENTS[found[1]], text)
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFC", re.sub("ı(?=[\u0300-\u036f])", "i", text)))


def spelled_out(pieces: Sequence[Piece]) -> tuple[str, ...]:
    """Each once, as "Given Family"."""
    family_first = all(piece.has_initials_last and not _are_initials(piece.words[0]) for piece in pieces)
    names = []
    for words in (list(piece.words) for piece in pieces):
        if family_first and len(pieces) > 1:
            initials = "".join(word for word in words if _are_initials(word))
            words = [re.sub(r"(\w)\.?", r"\1.", initials), *(word for word in words if not _are_initials(word))]
        elif len(words) > 2 and is_initials(words[-1]):  # a mark that OCR took for a letter
            words.pop()
        if words[-1].isupper() and (len(words[-1]) > 3 or (len(words[0]) > 2 and words[0].isupper())):
            words = recased(words)
        names.append(" ".join(words))
    return tuple(dict.fromkeys(names))


def _are_initials(word: str) -> bool:
    return is_initials(word) or bool(_BARE_INITIALS.fullmatch(word))


def _without_degrees(words: list[str]) -> list[str]:
    if all(_DEGREE.fullmatch(word) or GENERATION.fullmatch(word) for word in words):
        return []
    while len(words) > 2 and (
        GENERATION.fullmatch(words[-1]) or (_DEGREE.fullmatch(words[-1]) and not words[-2].isupper())
    ):
        words = words[:-1]
    return [*words[:-1], words[-1].rstrip(".") if words[-1][-2:-1].islower() else words[-1]]


def _side_by_side(words: list[str]) -> list[list[str]]:
    """Names that only a wider space parts. Each takes two words, with any initials and particles between."""
    ends = [at + 1 for at, word in enumerate(words) if word.lower() not in _PARTICLES and not is_initials(word)]
    names, start = [], 0
    for end in ends:
        rest = words[end:]
        goes_on = end - start < 2 or (
            is_given_name(words[end - 1]) and not is_initials(words[end - 2]) and len(rest) % 2
        )
        if not goes_on and len(rest) >= 2 and rest[0].lower() not in _PARTICLES:
            names.append(words[start:end])
            start = end
    names.append(words[start:])
    is_one_long_name = len(words) <= 4 and is_given_name(words[1 % len(words)]) and not is_given_name(names[-1][0])
    return [words] if is_one_long_name or not all(Piece(tuple(name), marked=False).is_name for name in names) else names
