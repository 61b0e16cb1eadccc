"""The advisor of a thesis."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.metadata.theses.lines import Cue, Finding
from engine.metadata.theses.persons import is_plain, names_in
from engine.metadata.theses.roles import KIND, Role
from engine.metadata.values.dates import without_dates

_POST = re.compile(
    r"^(?:(?:associate|assistant|adjunct|visiting|research) )?(?:professora?|profesora?|lecturer) ", re.I
)
ADVISOR = re.compile(
    rf"\(?\b(?:(?:{KIND}|research|faculty|major|principal|academic|project) )?(?:co-? ?)?"
    r"(?:advis[eo]r|supervisor)s?\b\)?"
    rf"|\bmajor professor|\bprofessor in charge|\b{KIND} director|\bdirector of (?:{KIND}|research)"
    r"|\b(?:directed|supervised) by|\bunder the (?:direction|supervision|guidance) of|\bdirigida por"
    r"|\b(?:directora?|asesora?|tutora?|consejer[oa])(?: de(?: la)? tesis|(?=:))|\bprofesora? gu[ií]a",
    re.IGNORECASE,
)
_CHAIR = re.compile(
    rf"\(?\b(?:(?:{KIND} )?committee )?(?:co-? ?)?chair(?:man|woman|person)?\b\)?"
    r"(?:,? (?:of )?(?:the )?(?:\w+ )?committee$)?"
    r"|\bpresident[ea],? (?:del )?comit[eé](?: graduado)?",
    re.IGNORECASE,
)
_OFFICE = re.compile(
    r"department|\bdept\b|graduate (?:stud|program|school)|\bdean\b|\bhead\b|accepted by", re.IGNORECASE
)
_SIGNING = re.compile(r"^(?:approved|certified|accepted)(?: by)?:?|\bdate$", re.IGNORECASE)
_COMMITTEE = re.compile(
    r"(?:committee(?: members(?:hip)?| in charge)?|approved(?: by)?):$|^certified by", re.IGNORECASE
)


def find_advisor(cues: Sequence[Cue], authors: Sequence[str]) -> Finding[str] | None:
    found = (each for each in _advisors(cues) if each.value not in authors)
    return next(found, None)


def _advisors(cues: Sequence[Cue]) -> Iterator[Finding[str]]:
    for label, strength in ((ADVISOR, 2.0), (_CHAIR, 1.7)):
        for index, cue in enumerate(cues):
            found = label.search(cue.mended)
            if found and not (label is _CHAIR and _OFFICE.search(cue.mended)):
                is_aside = cue.spot.in_prose and not found[0].endswith((" by", " of"))  # thanks, rather than a label
                yield from _labelled(cues, index, found, strength / 2 if is_aside else strength)
    # The first member of a committee usually chairs it.
    for heading, cue in pairwise(cues):
        name = _member(cue.printed) if _COMMITTEE.search(heading.mended) else None
        if name and is_plain(name) and not cue.has_doubtful_word and not _OFFICE.search(cue.mended):
            yield Finding(name, [cue], 0.7)


def _labelled(cues: Sequence[Cue], index: int, label: re.Match[str], strength: float) -> Iterator[Finding[str]]:
    cue = cues[index]
    # Mending keeps the number of words, and may have changed a name.
    printed = cue.printed.split()
    before = " ".join(printed[: len(cue.mended[: label.start()].split())])
    after = " ".join(printed[len(cue.mended[: label.end()].split()) :])
    for text in (after, before):
        if (name := _member(text)) and cue.confidence > 0.7:
            yield Finding(name, [cue], strength)
    leads = cue.mended.endswith(":") or label[0].lower().endswith((" by", " of", " por"))
    above, below = cues[max(index - 2, 0) : index][::-1], cues[index + 1 : index + 2]
    for other in (*below, *above[:1]) if leads else (*above, *below):
        name = _member(other.printed) if other.role in (Role.FREE, Role.APPROVAL) else None
        if (
            name
            and other.confidence > 0.7
            and not other.has_doubtful_word
            and (leads or is_plain(name) or other is cues[index - 1])
        ):
            yield Finding(name, [other, cue], strength - 0.3)


def _member(text: str) -> str | None:
    bare = _SIGNING.sub("", without_dates(text).strip()).strip(" ,:")
    if re.match(r"(?i)(?:\w+ ){0,3}professor (?:of|in)\b", bare):
        return None
    name = _POST.sub("", bare)
    return next(iter(names_in(name, expected=name != bare)), None)
