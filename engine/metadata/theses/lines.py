"""The lines of a title page, cleared of dirt, and what is found in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from engine.metadata.layout import Spot
from engine.metadata.theses.mending import mend_doubtful, mend_phrases, without_strays
from engine.metadata.theses.roles import Role, role_of
from engine.metadata.values.dates import YEAR

_SURELY_READ = 0.8
_LINKING_WORDS = {"an", "of", "in", "to", "at", "on", "en", "de", "&"}

_Value_co = TypeVar("_Value_co", covariant=True)


@dataclass(frozen=True, slots=True, eq=False)
class Cue:
    spot: Spot
    printed: str
    mended: str  # for recognising set phrases
    role: Role

    @property
    def confidence(self) -> float:
        words = self.spot.line.measured
        return sum(word.confidence for word in words) / len(words) if words else 1.0

    @property
    def has_doubtful_word(self) -> bool:
        return any(word.confidence < _SURELY_READ and len(word.text) > 2 for word in self.spot.line.measured)


@dataclass(frozen=True)
class Finding(Generic[_Value_co]):
    value: _Value_co
    cues: Sequence[Cue]
    strength: float


class Passage:
    """Some lines as one text, in which a phrase is found wherever the typist broke it."""

    def __init__(self, cues: Sequence[Cue]) -> None:
        self.cues = cues
        self.text = "\n".join(cue.mended for cue in cues)

    def within(self, start: int, end: int) -> Sequence[Cue]:
        return self.cues[self.text.count("\n", 0, start) : self.text.count("\n", 0, end) + 1]


def read_cues(spots: Sequence[Spot]) -> list[Cue]:
    """Without the noise."""
    cues = []
    for spot in spots:
        printed = without_strays(_as_read(spot))
        mended = mend_phrases(printed)
        cues.append(Cue(spot, printed, mended, role_of(mended)))
    if not any(cue.role is Role.BY for cue in cues):  # librarians pencil notes beside the author's name
        cues = [replace(cue, role=Role.BY) if re.fullmatch(r"[Bb]y \S{1,5}", cue.mended) else cue for cue in cues]
    return [cue for cue in cues if cue.role is not Role.NOISE and not _is_dirt(cue)]


def _as_read(spot: Spot) -> str:
    words = spot.line.measured
    if all(word.confidence >= _SURELY_READ for word in words) or len(spot.text) < len(spot.line.text):
        return spot.text
    texts = [word.text if word.confidence >= _SURELY_READ else mend_doubtful(word.text) for word in words]
    in_capitals = "".join(text for text in texts if len(text) > 2).isupper()
    for index in (0, -1):  # dirt beside a line is read as a letter or two
        is_odd = words[index].confidence < 0.5 or (in_capitals and texts[index].islower())
        if len(texts) > 2 and len(texts[index]) < 3 and is_odd and texts[index].lower() not in ("a", "by", "of", "in"):
            texts[index] = ""
    return " ".join(texts)


def _is_dirt(cue: Cue) -> bool:
    if cue.role is not Role.FREE or re.search(YEAR, cue.printed):
        return False
    words = cue.mended.lower().split()
    if words and _LINKING_WORDS.issuperset(words):
        return False
    longest = max((sum(map(str.isalnum, word)) for word in words if any(map(str.isalpha, word))), default=0)
    return longest < 3 or (longest < 5 and cue.confidence < 0.6)
