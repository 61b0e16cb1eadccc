"""The set phrases of a thesis's title page, and the part that a line plays by its wording."""

import re
from enum import Enum, auto

from engine.metadata.values.dates import YEAR, without_dates
from engine.metadata.vocabulary import folded, vocabulary


class Role(Enum):
    NOISE = auto()  # stamps, numbers, a microfilmer's notices
    EARLIER_DEGREE = auto()
    KIND = auto()  # "A Dissertation", "Thesis submitted to ..."
    BY = auto()
    TITLE_LABEL = auto()  # alone, before or under the blank that the title is typed in
    REQUIREMENT = auto()  # "in partial fulfillment of ..."
    DEGREE = auto()
    APPROVAL = auto()
    COPYRIGHT = auto()
    BODY = auto()  # a university or a part of one
    DATE = auto()
    FREE = auto()  # the title and the author are among these


KIND = r"(?:thesis|dissertation|tesis|tesina|disertaci[oó]n)"
_SORT = (
    r"(?:(?:doctoral|master['’]?s?|masters['’]|senior|honou?rs|undergraduate|graduate|research|inaugural|academic"
    r"|(?:ph|ed|sc|d|m|b)[.,]? ?(?:d|phil|sc?|a|eng)[.,]?) ){0,2}"
)
_OFFERED = r"(?:submitted|presented|prepared|offered|sometid[ao]|presentad[ao])"
_SCHOOL = r"(?:universi|college|institut|school|academy)"
# Each is matched from the start of a line, and the first role that fits is taken.
_PHRASES = {
    Role.NOISE: (
        r".*(?:reproduced with|further reproduction|university microfilms|proquest|approved for public release)",
        r"umi\b|microfilmed|information to (?:all )?users|all rights reserved|order n(?:umber|o)\b|best available copy",
        r"distribution (?:statement|is|unlimited)|unclassified$|(?:received|deposited)\b.{0,20}$|(?-i:DTIC|ELECTE)\b",
        r"(?-i:[A-Z][A-Z\d]*(?:[/-]+[A-Z\d]+){2,})(?<=\d)$|(?-i:AD)[ -]?[a-z]?\d{3} ?\d{3}$|\d\d-\d\d?,? ?\d{3}$",
        r"[ivx]{1,3}$|(?:page|form) \d|date$",
    ),
    Role.EARLIER_DEGREE: (
        r"\(?(?-i:(?:[ABMS8]|Ph|Sc|Ed|LL)[.,] ?[A-Z][A-Za-z]{0,4}\b|[BM](?:[AS]c?|Eng|BA)[ ,]|Dipl|Lic\.|Ing\.)"
        rf"(?!.*{KIND}).*(?:{_SCHOOL}|{YEAR}|hons)",
        rf"(?:\(|(?:bachelor|master) of )(?=.*{_SCHOOL}).*{YEAR}",
    ),
    Role.KIND: (
        rf"(?:(?:an?|4|this|the|una?) )?{_SORT}{KIND}(?: doctoral| de (?:grado|maestr[ií]a|doctorado))?(?:[.,:]?$"
        rf"|,? (?:(?:is |was )?{_OFFERED}|by\b|for (?:the|a)\b|in\b|entitled|on$|que\b|para\b|approved))",
        rf"an? (?:\w+ ){{0,2}}(?:project|report|paper|essay|monograph) {_OFFERED} (?:to|in partial|for the degree)",
    ),
    Role.BY: (rf"(?:(?:{_OFFERED}|written) )?(?:by|por)[.:]?(?: \S{{1,2}})?$|(?:que )?presenta:?$|auth?ora?:?$",),
    Role.TITLE_LABEL: (rf"(?:(?:{KIND} )?title(?: of {KIND})?|t[ií]tulo|entitled)[.:]?$",),
    Role.REQUIREMENT: (
        rf"\(?(?:being )?(?:{_OFFERED} )?(?:in|as|en|como) (?:a )?(?:(?:partial|part|total) )?"
        r"(?:fulfil+ment|satisfaction|conformity|candidacy|cumplimiento|requisito)\b",
        rf"{_OFFERED} (?:to|for the|a la|al|ante)\b|(?:que )?para (?:obtener|optar)",
        r"(?:(?:of|the|partial|fulfil+ment|with) ){0,4}requirements? (?:for|of)(?: the| an?)?(?: degree\b|$)",
        r"(?:(?:for|of) ?)?the degrees?(?: o[fr])?(?:$| doctor| master| bachelor| ph\b)|for the degree\b",
        r"degree of(?:$| doctor| master| bachelor)",
    ),
    Role.DEGREE: (r"(?:doctora?|masters?|bachelor|maestr[oa]|maestr[ií]a|licenciad[oa]) (?:of|in|en)\b",),
    Role.APPROVAL: (
        r"(?:approved|accepted|certified|aprobad[ao])(?:$|:| by\b| as to| por\b)",
        r"signature of (?:the )?author|we accept",
        r"(?:\w+ ){0,2}committee(?:$|:| in charge| member)",
        r"(?:\w+[ -]){0,2}(?:advis[eo]rs?|supervisors?|professor|chair(?:man)?|reader|directora?|asesora?|tutora?)"
        r"(?: de tesis)?(?::|$)",
    ),
    Role.COPYRIGHT: (r"©|\(c\)|copyright(?:$|,? (?:©|\(?c\)?\b|by\b|reserved|\d))",),
    Role.BODY: (
        r"(?:(?:in|at|of|to|from|and) )?(?:the )?(?:(?:department|dept\.?|faculty|school|college|division) of\b"
        r"|graduate (?:school|college|division|faculty|program)|universi(?:ty of|dad)\b|recinto\b|instituto\b"
        r"|(?:facultad|departamento|escuela) de|(?:(?!(?:of|in|at|the|for|on|an?) )[\w.&'’-]+ ){1,4}"
        r"(?:university|college|institute(?: of \w+)?|(?:post)?graduate school)(?:[.,]|$| and state))",
    ),
}
_PATTERNS = [(role, re.compile("|".join(phrases), re.IGNORECASE)) for role, phrases in _PHRASES.items()]
_ONLY_A_YEAR = re.compile(
    rf"\W*(?:(?:submitted|\w+ (?:term|semester|quarter)|michaelmas|hilary),? )?(?:{YEAR})?\W*", re.IGNORECASE
)


def role_of(text: str) -> Role:
    if role := next((role for role, pattern in _PATTERNS if pattern.match(text)), None):
        return role
    return Role.DATE if re.search(YEAR, text) and _ONLY_A_YEAR.fullmatch(without_dates(text).strip()) else Role.FREE


def is_place(text: str) -> bool:
    town, _, state = text.rpartition(", ")
    return 0 < len(town.split()) <= 3 and folded(state.rstrip("0123456789- ")) in vocabulary("states")
