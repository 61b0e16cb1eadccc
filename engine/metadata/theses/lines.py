"""The part that each line of a thesis's title page plays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from engine.metadata.dates import YEAR, without_dates
from engine.metadata.layout import Spot
from engine.metadata.theses.mending import mend_doubtful, mend_phrases, without_strays
from engine.metadata.vocabulary import folded, vocabulary


class Role(Enum):
    NOISE = auto()  # stamps, numbers, a microfilmer's notices, dirt
    KIND = auto()  # "A Dissertation", "Thesis submitted to ..."
    REQUIREMENT = auto()  # "in partial fulfillment of ..."
    BY = auto()
    TITLE_LABEL = auto()  # alone, before or under the blank that the title is typed in
    EARLIER_DEGREE = auto()
    DEGREE = auto()
    APPROVAL = auto()
    COPYRIGHT = auto()
    BODY = auto()  # a university or a part of one
    DATE = auto()
    FREE = auto()  # the title and the author are among these


@dataclass(frozen=True, slots=True, eq=False)
class Cue:
    spot: Spot
    printed: str
    mended: str
    role: Role

    @property
    def confidence(self) -> float:
        words = self.spot.line.measured
        return sum(word.confidence for word in words) / len(words) if words else 1.0

    @property
    def has_doubtful_word(self) -> bool:
        return any(word.confidence < SURELY_READ and len(word.text) > 2 for word in self.spot.line.measured)


SURELY_READ = 0.8
KIND = r"(?:thesis|dissertation|tesis|tesina|disertaci[oó]n)"
_SORT = (
    r"(?:(?:doctoral|master['’]?s?|masters['’]|senior|honou?rs|undergraduate|graduate|research|inaugural|academic"
    r"|(?:ph|ed|sc|d|m|b)[.,]? ?(?:d|phil|sc?|a|eng)[.,]?) ){0,2}"
)
_OFFERED = r"(?:submitted|presented|prepared|offered|sometid[ao]|presentad[ao])"
_PATTERNS = {
    Role.NOISE: r"reproduced with|further reproduction|without permission|^umi\b|university microfilms|proquest"
    r"|^information to (?:all )?users|^all rights reserved|^order n(?:umber|o)\b|approved for public release"
    r"|^distribution (?:statement|is|unlimited)|^unclassified$|^(?:received|deposited|archives)\b.{0,20}$"
    r"|^(?:\w+ ){0,2}librar(?:y|ies)$|^microfilmed|^best available copy|^(?-i:[A-Z][A-Z\d]*(?:[/-]+[A-Z\d]+){2,})$(?<=\d)"
    r"|^(?-i:AD)[ -]?[a-z]?\d{3} ?\d{3}$|^\d\d-\d\d?,? ?\d{3}$|^[ivx]{1,3}$|^(?:page|form) \d|^date$|^(?-i:DTIC|ELECTE)\b",
    Role.EARLIER_DEGREE: r"^\(?(?-i:(?:[ABMS8]|Ph|Sc|Ed|LL)[.,] ?[A-Z][A-Za-z]{0,4}\b|(?:[BM][AS]c?|[BM]Eng|MBA|PhD)[ ,]"
    rf"|Dipl|Lic\.|Ing\.)(?!.*{KIND}).*(?:universi|college|institut|school|academy|{YEAR})"
    rf"|^\(.*(?:universi|college|institut).*\),? {YEAR}|^(?:bachelor|master) of .*(?:universi|college|institut).*{YEAR}",
    Role.KIND: rf"^(?:(?:an?|4|this|the|una?) )?{_SORT}{KIND}(?: doctoral| de (?:grado|maestr[ií]a|doctorado))?"
    rf"(?:[.,:]?$|,? (?:(?:is |was )?{_OFFERED}|by\b|for (?:the|a)\b|in\b|entitled|on$|que\b|para\b|approved))"
    rf"|^an? (?:\w+ ){{0,2}}(?:project|report|paper|essay|monograph|treatise) {_OFFERED} (?:to|in partial|for the degree)",
    Role.BY: rf"^(?:(?:{_OFFERED}|written) )?(?:by|por)[.:]?(?: \S{{1,2}})?$|^(?:que )?presenta:?$|^(?:author|autora?):?$",
    Role.TITLE_LABEL: rf"^(?:(?:{KIND} )?title(?: of {KIND})?|t[ií]tulo|entitled)[.:]?$",
    Role.REQUIREMENT: rf"^\(?(?:being )?(?:{_OFFERED} )?(?:in|as|en|como) (?:a )?(?:(?:partial|part|total) )?"
    r"(?:fulfil+ment|satisfaction|conformity|candidacy|cumplimiento|requisito)\b"
    rf"|^{_OFFERED} (?:to|for the|a la|al|ante)\b|^(?:\w+ ){{0,4}}requirements? (?:for|of)(?: the| an?)?(?: degree\b|$)"
    r"|^(?:\w+ ){0,2}the degrees?(?: o[fr]\b|$)|^degree of(?:$| doctor| master| bachelor)|^(?:que )?para (?:obtener|optar)",
    Role.DEGREE: r"^(?:doctora?|masters?|bachelor|maestr[oa]|maestr[ií]a|licenciad[oa]) (?:of|in|en)\b",
    Role.APPROVAL: r"^(?:approved|accepted|certified|signature|aprobad[ao]|we accept)\b|^(?:\w+ ){0,2}committee(?:$|:| in| mem)"
    r"|^(?:\w+[ -]){0,2}(?:advis[eo]rs?|supervisors?|professor|chair(?:man)?|reader|directora?|asesora?|tutora?)"
    r"(?: de tesis)?(?::|$)",
    Role.COPYRIGHT: r"^(?:©|\(c\)|copyright(?:$|,? (?:©|\(?c\)?\b|by\b|reserved|\d)))",
    Role.BODY: r"^(?:(?:in|at|of|to|from|and) )?(?:the )?(?:(?:department|dept\.?|faculty|school|college|division) of\b"
    r"|graduate (?:school|college|division|faculty|program)|universi(?:ty of|dad)\b|(?:facultad|departamento|escuela) de"
    r"|recinto\b|instituto\b|(?:(?!of |in |at |the |for |on |an? )[\w.&'’-]+ ){1,4}"
    r"(?:university|college|institute(?: of \w+)?|(?:post)?graduate school)(?:[.,]|$| and state))",
}
_ROLES = [(role, re.compile(pattern, re.IGNORECASE)) for role, pattern in _PATTERNS.items()]
_ONLY_A_YEAR = re.compile(
    rf"\W*(?:(?:submitted|\w+ (?:term|semester|quarter)|michaelmas|hilary),? )?(?:{YEAR})?\W*", re.I
)
_LETTERS = re.compile(r"[^\W\d_]")


def read_cues(spots: Sequence[Spot]) -> list[Cue]:
    """Without the noise."""
    cues = []
    for spot in spots:
        printed = without_strays(_as_read(spot))
        mended = mend_phrases(printed)
        cues.append(Cue(spot, printed, mended, _role(mended)))
    return [cue for cue in cues if cue.role is not Role.NOISE and not _is_dirt(cue)]


def _as_read(spot: Spot) -> str:
    words = spot.line.measured
    if all(word.confidence >= SURELY_READ for word in words) or len(spot.text) < len(spot.line.text):
        return spot.text
    texts = [word.text if word.confidence >= SURELY_READ else mend_doubtful(word.text) for word in words]
    # Dirt beside a line is read as a letter or two.
    for index in (0, -1):
        if len(texts) > 2 and len(texts[index]) < 3 and words[index].confidence < 0.5 and not texts[index].isupper():
            texts[index] = ""
    return " ".join(texts)


def _role(text: str) -> Role:
    if role := next((role for role, pattern in _ROLES if pattern.search(text)), None):
        return role
    return Role.DATE if re.search(YEAR, text) and _ONLY_A_YEAR.fullmatch(without_dates(text).strip()) else Role.FREE


def _is_dirt(cue: Cue) -> bool:
    if cue.role is not Role.FREE or re.search(YEAR, cue.printed):
        return False
    words = cue.mended.lower().split()
    if words and all(word in ("a", "an", "of", "in", "to", "at", "on", "en", "de", "y", "&") for word in words):
        return words == ["a"] and cue.confidence < 0.9
    longest = max((len(_LETTERS.findall(word)) for word in words), default=0)
    return longest < 3 or (longest < 5 and cue.confidence < 0.6)


def is_place(text: str) -> bool:
    town, _, state = text.rpartition(", ")
    return 0 < len(town.split()) <= 3 and folded(state.rstrip("0123456789- ")) in vocabulary("states")


class Passage:
    """Some lines as one text, in which a phrase is found wherever the typist broke it."""

    def __init__(self, cues: Sequence[Cue]) -> None:
        self.cues = cues
        self.text = "\n".join(cue.mended for cue in cues)

    def within(self, start: int, end: int) -> Sequence[Cue]:
        return self.cues[self.text.count("\n", 0, start) : self.text.count("\n", 0, end) + 1]


@dataclass(frozen=True, slots=True)
class Finding:
    value: str
    cues: Sequence[Cue]
    strength: float
