"""The headings that open a list of references, and those that close one."""

import re

from engine.entities.references.row import Row
from engine.metadata.vocabulary import squeezed

_LONGEST = 70
_NUMBER = re.compile(
    r"(?i)\W{0,3}(?:(?:appendix|ap[eé]ndice|chapter|section|part|annex|attachment) \w{1,4}\b|\d{1,2}(?:\.\d{1,2}){0,3}"
    r"|[ivx]{1,5}\b(?=[.:) ])(?! \w )|[a-z](?:\.\d{1,2}|(?=[.):])| (?=\w\w)))\W{0,3}"
)
_KIND = (
    "(?:selected|select|cited|general|key|additional|supplementary|supplemental|technical|methods|other|main|si|e"
    "|normative|informative)"
)
_LIST = (
    "(?:re[fp]eren[ct]es?|bibliography|(?:literature|works|sources|publications|reports|documents|references)"
    "(?:cited|consulted|referenced)|citedliterature|referencias(?:bibliograficas|citadas)?|bibliografia"
    "|literaturacitada|obrascitadas|literaturverzeichnis|bibliographie|referencesbibliographiques)"
)
_ALSO = "(?:notes|footnotes|authorities|links|resources|sources|(?:further|recommended|additional|suggested)readings?)"
_OPENING = re.compile(
    rf"(?:listof|annotated|(?:notes|literature|authorities)and)?{_KIND}?{_LIST}(?:list|section|and{_ALSO}|and{_LIST})?"
    r"(?:for(?:chapter|section|appendix)\w{0,3})?(?:continued|contd?|concluded)?"
)
_DOUBTFUL = re.compile(r"(?:end)?notes|literatur[ea]?|sources|citations|(?:further|suggested|recommended)readings?")
_RUN_IN = re.compile(
    r"(?:References(?: and Notes| Cited)?|REFERENCES|Literature Cited|Bibliography)(?:[.:—–-]+ ?| (?=\[1\]"
    r"|1\.))(?=\S.{15})"
)
_FINAL = re.compile(
    r"(?:appendi(?:x|ces)|apendice|annex|attachment|glossary|index$|biograph|abouttheauthor|authorsbiograph|vita$"
    r"|thisarticlehasbeencited|citedby|related(?:articles|content)|reportdocumentationpage|distribution(?:list)?$"
    r"|figure(?:legends|captions)|legends|listof(?:figures|tables))"
)
_CLOSING = re.compile(
    r"(?i)\W{0,2}(?:acknowledge?ments?|author(?:s|s?['’]s?)? (?:contributions?|information|details|biograph)|funding\b"
    r"|conflicts? of interests?|competing (?:financial )?interests?|supplement(?:ary|al) (?:mat|inf|data|fig)"
    r"|supporting information|publisher['’]s note|disclaimer|(?:how to )?cite this (?:article|paper)|how to cite"
    r"|citation:"
    r"|submit your (?:next )?manuscript|ready to submit|open access\b|copyright\b|©|(?:manuscript )?received:? (?:\d"
    r"|\w+ \d)"
    r"|accepted:? \d|edited by:|reviewed by:|keywords?:|correspondence\b|pre-publication history"
    r"|additional information|(?:associate|handling|subject|corresponding) editor:|editorial responsibility:"
    r"|communicated by |(?:sample|data) availability|authors and affiliations)"
)
_CAPTION = re.compile(r"(?i)(?:fig(?:ure|ura|\.)|table|tabla) ?(?:[A-Z][.-]?)?[\dIVX]+\b")
_FIRST_APPENDIX = re.compile(r"A(?:\.1)?[.:]? [A-Z][^,]{3,60}(?<!\.)$")
_OF_AN_APPENDIX = re.compile(r"(?i)\S+ (?:proofs?|appendix|additional|supplementary|derivations?)\b")
_HEADING_WORDS = "references", "literaturecited", "bibliography"


def opens_list(row: Row) -> bool:
    return _is_named(row, _OPENING)


def may_open_list(row: Row) -> bool:
    """Such a heading as "Notes", under which there is often something else."""
    return _is_named(row, _DOUBTFUL) or _is_misread(row)


def _is_misread(row: Row) -> bool:
    """By OCR, in a letter or two."""
    letters = squeezed(row.text) if len(row.text) <= _LONGEST and row.text[0].isupper() else ""
    return any(len(word) == len(letters) and sum(map(str.__ne__, word, letters)) <= 2 for word in _HEADING_WORDS)


def after_run_in_heading(row: Row) -> str | None:
    match = _RUN_IN.match(row.text)
    return row.text[match.end() :] if match else None


def ends_list(row: Row) -> bool:
    """No more entries come after it."""
    short = len(row.text) <= _LONGEST and not row.text[0].islower() and not row.text.endswith((".", ","))
    return short and bool(_FINAL.match(squeezed(row.text)))


def opens_appendix(row: Row, above: Row) -> bool:
    """Proceedings head the first one with its letter alone: "A Proofs"."""
    stands_out = row.bold > above.bold or row.size > 1.1 * above.size or bool(_OF_AN_APPENDIX.match(row.text))
    is_apart = not row.is_under(above) or row.bottom - above.bottom > 1.6 * above.em
    return stands_out and is_apart and bool(_FIRST_APPENDIX.match(row.text))


def interrupts_list(row: Row) -> bool:
    """Usually the end, but a fault in the order of reading can put it among the entries."""
    return not row.text[0].islower() and bool(_CLOSING.match(row.text) or _CAPTION.match(row.text))


def _is_named(row: Row, names: re.Pattern[str]) -> bool:
    if len(row.text) > _LONGEST or row.text.islower():
        return False
    number = _NUMBER.match(row.text)
    return bool(names.fullmatch(squeezed(row.text)) or (number and names.fullmatch(squeezed(row.text[number.end() :]))))
