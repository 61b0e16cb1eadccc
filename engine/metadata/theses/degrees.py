"""The degree that a thesis was written for, and the program of study."""

import re
from functools import cache

from rapidfuzz import fuzz, process

from engine.metadata.theses.lines import Finding, Passage
from engine.metadata.theses.mending import mend_words
from engine.metadata.theses.roles import KIND
from engine.metadata.vocabulary import entries, folded, squeezed, vocabulary, words

_TOKEN = re.compile(r"[^\W\d_]+")
_LEAD = re.compile(r"\b(?:degrees?(?:\sof)?|(?:grado|t[ií]tulo)\s(?:acad[eé]mico\s)?de)\b:?\s(?:the\s)?", re.IGNORECASE)
_RANK = re.compile(r"\b(?:doctor|master|bachelor|maestr)\w{0,3}(?=\s)", re.IGNORECASE)
_UNLISTED = re.compile(
    r"(?:doctor|master|bachelor)\sof\s(?:(?!(?:in|at|of|the|from|by)\b)[^\W\d]+ ?){1,5}"
    r"|(?:doctora?|doctorado|maestr[oa]|maestr[ií]a|mag[ií]ster|m[aá]ster|licenciad[oa]|licenciatura)(?=\sen\b)"
    r"|ingenier[oa](?: (?!en\b)\w+)?",
    re.IGNORECASE,
)
_ABBREVIATION = re.compile(r"(?<![\w.])[A-Z][A-Za-z]{0,4}(?:[.,] ?[A-Z][A-Za-z]{0,3}){0,3}\b\.?")
_BESIDE_AN_ABBREVIATION = re.compile(rf"degree|{KIND}", re.IGNORECASE)
_LONGEST_DEGREE = 6  # words

# What stands before a program's name, the plainest first.
_PROGRAM_LEADS = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), strength)
    for pattern, strength in (
        (r"\bin\sthe\s(?:subject|field|discipline)\sof\s|\bwith\sa\smajor\sin\s", 2.0),
        (r"^(?:major(?: subject| field)?|field(?: of study)?|program|subject|department|especialidad):\s", 2.0),
        (rf"^(?:a )?{KIND}\sin\s|\b(?:program(?:me)?\sin|programa\s(?:graduado\s)?(?:de|en))\s", 1.8),
        (r"\b(?:departments?|dept\.?)\sof[.:]?\s(?!the\s(?:air|army|navy))|\bdepartamento\sde\s", 1.8),
        (r"\bcommittee\son\s|\b(?:school|division)\sof\s|\bescuela\sde\s", 1.4),
        (r"\b(?:college|faculty)\sof\s(?:the\s)?|\bfacultad\sde\s", 1.0),
    )
]
_AFTER_DEGREE = re.compile(r"[,.]?\s(?:\(|(?:in|en)\s(?:the\s(?=history))?)", re.IGNORECASE)
_BEFORE_DEPARTMENT = re.compile(r"^(?:(?:to|in|of|the) )*([\w& ]{4,60}) (?:department|dept)\b(?!\.?\sof)", re.I | re.M)
_NAME_ENDS = re.compile(
    r"(?:^|\s)(?:in|at|by|for|on|to|from|as|en|por|para|(?:and|of)\s(?:the|to)|de\sla\suniversidad|graduate|faculty"
    r"|(?:of\s)?(?:(?<=of\s)\S+\s)?universi\w+|partial|the|school|college|department|accepted|approved|dept|division|committee)\b"
    r"|[.;()\d]|,\s(?!\w+,?\s(?:and|&))",
    re.IGNORECASE,
)
_CONNECTIVES = ("and", "of", "y", "e", "de")
_NO_PROGRAM = re.compile(r"(?:post ?)?graduate|estudios graduados")
_SPECIALTY = re.compile(r" \([^\W\d][^\d()]{3,60}\)")


def find_degree(passage: Passage) -> tuple[Finding[str], int] | None:
    """Spelled out, and where it ends in the passage."""
    leads = [lead.end() for lead in _LEAD.finditer(passage.text)]
    for start in (*leads, *(rank.start() for rank in _RANK.finditer(passage.text))):
        if found := _listed(passage.text, start) or _unlisted(passage.text, start):
            name, end = found
            return Finding(name, passage.within(start, end), 2.0 if leads else 1.5), end
    for found_short in _ABBREVIATION.finditer(passage.text):
        start, end = found_short.span()
        spelled = _abbreviations().get(squeezed(found_short[0]))
        if spelled and _BESIDE_AN_ABBREVIATION.search(passage.text, max(start - 18, 0), end + 16):
            return Finding(spelled, passage.within(start, end), 1.8), end
    return None


def _listed(text: str, start: int) -> tuple[str, int] | None:
    ends = [token.end() for token in _TOKEN.finditer(text, start, start + 80)][:_LONGEST_DEGREE]
    names = _degrees()
    readings = [
        (near[1], end, names[near[0]])
        for end in ends
        if (near := process.extractOne(squeezed(text[start:end]), list(names), scorer=fuzz.ratio, score_cutoff=86))
    ]
    if not readings:
        return None
    _, end, name = max(readings)
    return name, end


def _unlisted(text: str, start: int) -> tuple[str, int] | None:
    found = _UNLISTED.match(text, start)
    return (as_a_name(found[0]), start + len(found[0].rstrip())) if found else None


@cache
def _degrees() -> dict[str, str]:
    names = (entry.split(" = ")[0] for entry in entries("degrees"))
    return {squeezed(name): name for name in names}


@cache
def _abbreviations() -> dict[str, str]:
    rows = (entry.split(" = ") for entry in entries("degrees"))
    return {squeezed(short): name for name, *shorts in rows for short in shorts}


def find_program(passage: Passage, degree_end: int | None) -> Finding[str] | None:
    """The field that goes with the degree; failing that, the department, school or college."""
    text = passage.text
    after_degree = _AFTER_DEGREE.match(text, degree_end) if degree_end else None
    starts = [(after_degree.end(), 2.0)] if after_degree else []
    starts += [(lead.end(), strength) for pattern, strength in _PROGRAM_LEADS for lead in pattern.finditer(text)]
    starts += [(found.start(1), 1.6) for found in _BEFORE_DEPARTMENT.finditer(text)]
    alone = (line.start() for line in re.finditer(".+", text) if _are_fields(line[0]) and line[0][0].isupper())
    starts += [(start, 1.5 if start - 1 == degree_end else 0.9) for start in alone]
    programs = filter(None, (_program(passage, start, strength) for start, strength in starts))
    return max(programs, key=lambda program: program.strength, default=None)


def _program(passage: Passage, start: int, strength: float) -> Finding[str] | None:
    printed = _program_at(passage.text, start)
    if specialty := _SPECIALTY.match(passage.text, start + len(printed)):
        printed += specialty[0]
    name = as_a_name(mend_words(printed, "fields_of_study"))
    is_known = not vocabulary("fields_of_study").isdisjoint(words(name))
    if len(name) < 3 or _NO_PROGRAM.fullmatch(folded(name)) or not (is_known or strength > 1.6):
        return None
    return Finding(name, passage.within(start, start + len(printed)), strength if is_known else 0.6 * strength)


def _program_at(text: str, start: int) -> str:
    ending = _NAME_ENDS.search(text[start : start + 160])
    name, *rest = text[start : start + (ending.start() if ending else 160)].split("\n")
    for line in rest:
        if not ({*words(name)[-1:], *words(line)[:1]}.intersection(_CONNECTIVES) or _are_fields(line)):
            break
        if folded(line) == folded(name):
            break
        name += f" {line}"
    return re.sub(r"(?i)(?: (?:and|of|y|de))?\W*$", "", name)


def _are_fields(text: str) -> bool:
    named = set(words(text)).difference(_CONNECTIVES)
    return bool(named) and named <= vocabulary("fields_of_study")


def as_a_name(text: str) -> str:
    """On one line, and with capitals as a proper name has them."""
    parts = text.split()
    if not (text.isupper() or text.islower()):
        return " ".join(parts)
    small = (*_CONNECTIVES, "at", "in", "the", "en", "del", "la")
    return " ".join(
        part.lower() if index and part.lower() in small else part.title() for index, part in enumerate(parts)
    )
