"""The author of a thesis, and the advisor."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from engine.metadata.dates import without_dates
from engine.metadata.names import split_names
from engine.metadata.names.parts import PARTICLES, is_given_name, is_initials, is_name_word, is_rank, recased
from engine.metadata.theses.lines import KIND, Cue, Finding, Role, is_place
from engine.metadata.vocabulary import vocabulary, words

_MISREAD_STOP = re.compile(r"(?<![\w'’-])([A-Z])(?:[,;:*°&í%¢]|\.[.,])(?= ?[A-Z][\w.])")
_MISREAD_CAPITAL = re.compile(r"\b(?:l(?=[a-z]{2,} [A-Z])(?!a |e |as |os )|Q(?=[b-df-hj-np-tv-z]))")
_MISREAD_JUNIOR = re.compile(r", ?[dJ][rx][.,]?$")
_AROUND_A_NAME = re.compile(r"^/s/ |\(.{0,30}\)|,? \d{4}-?$|(?<= )[\d*]{1,2}$|^[a-z] |(?<=[a-z]{3})\.(?= |$)")
_BY = re.compile(
    rf"^(?:.*\b(?:{KIND}|submitted|presented|written|presentada),? )?(?:by|por|presenta|author:|autora?:):? (.+)",
    re.IGNORECASE,
)
_OWNER = re.compile(r"(?i)©|\(c\)|copyright|\bby\b|\d{4}|all rights reserved|[,.](?= |$)(?<![A-Z]\.)")
_POST = re.compile(
    r"^(?:(?:associate|assistant|adjunct|visiting|research) )?(?:professora?|profesora?|lecturer) ", re.I
)
_ADVISOR = re.compile(
    rf"\(?\b(?:(?:{KIND}|research|faculty|major|principal|academic|project) )?(?:co-? ?)?(?:advis[eo]r|supervisor)s?\b\)?"
    rf"|\bmajor professor|\bprofessor in charge|\b{KIND} director|\bdirector of (?:{KIND}|research)"
    r"|\b(?:directed|supervised) by|\bunder the (?:direction|supervision|guidance) of|\bdirigida por"
    r"|\b(?:directora?|asesora?|tutora?|consejer[oa])(?: de(?: la)? tesis|(?=:))|\bprofesora? gu[ií]a",
    re.IGNORECASE,
)
_CHAIR = re.compile(
    rf"\(?\b(?:(?:{KIND} )?committee )?(?:co-? ?)?chair(?:man|woman|person)?\b\)?(?:,? (?:of )?(?:the )?(?:\w+ )?committee$)?"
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
_NO_NAME = {"of", "the", "and", "in", "for", "on", "to", "with", "by", "an", "university", "college", "institute"}


def names_in(text: str, *, expected: bool = False) -> tuple[str, ...]:
    """Where a name is `expected`, one made of everyday words will do."""
    text = _MISREAD_JUNIOR.sub(", Jr.", _MISREAD_STOP.sub(r"\1.", text))
    text = _MISREAD_CAPITAL.sub(lambda letter: "I" if letter[0] == "l" else "O", text)
    text = " ".join(_AROUND_A_NAME.sub(" ", text).split()).strip(" ,:;")
    if is_place(text):
        return ()
    if names := split_names(text):
        return names
    # OCR makes a few small letters of an initial that a librarian has spelled out in pencil.
    parts = [
        part for part in text.partition(",")[0].split() if len(part) > 2 or not part.islower() or part in PARTICLES
    ]
    is_shaped = all(is_initials(part) or is_name_word(part) or part in PARTICLES for part in parts)
    if expected and 2 <= len(parts) <= 6 and is_shaped and _NO_NAME.isdisjoint(words(text)):
        return (" ".join(recased(parts)),)
    return ()


def _is_plain(name: str) -> bool:
    """Hardly anything but a person's."""
    parts = name.split()
    return is_given_name(parts[0]) or any(is_initials(part) and "." in part for part in parts)


def find_authors(cues: Sequence[Cue]) -> Finding | None:
    """The names are parted by semicolons."""
    return next(_authors(cues), None)


def _authors(cues: Sequence[Cue]) -> Iterator[Finding]:
    """The best evidence first."""
    for index, cue in enumerate(cues):
        if cue.role is Role.BY or (cue.role in (Role.KIND, Role.REQUIREMENT) and re.search(r"(?i) by:?$", cue.mended)):
            near = takewhile(lambda each: each.role is not Role.EARLIER_DEGREE, cues[index + 1 : index + 4])
            below = [each for each in near if each.role is Role.FREE]
            if first := next((each for each in below if names_in(each.printed, expected=True)), None):
                yield _with_fellows(names_in(first.printed, expected=True), first, cues, 2.0)
    doubtful = []
    # From the foot up, since a title's own last line may start with "by".
    for cue in reversed(list(takewhile(lambda cue: cue.role is not Role.APPROVAL, cues))):
        by = _BY.match(cue.printed)
        if by and (names := names_in(by[1], expected=True)):
            may_be_title = cue.role is Role.FREE and cue.printed.isupper() and not cue.printed.startswith("BY:")
            doubtful.append(_with_fellows(names, cue, cues, 1.9 if _is_plain(names[0]) or not may_be_title else 0.65))
    yield from sorted([*doubtful, *_unlabelled_authors(cues)], key=lambda finding: -finding.strength)
    for cue in cues:
        if cue.role is Role.COPYRIGHT and (names := names_in(_OWNER.sub(" ", cue.printed))):
            yield Finding(names[0], [cue], 1.0)


def _with_fellows(names: tuple[str, ...], first: Cue, cues: Sequence[Cue], strength: float) -> Finding:
    used = [first]
    for cue in cues[cues.index(first) + 1 :]:
        more = names_in(cue.printed) if cue.role is Role.FREE else ()
        is_joined = "and" in (*words(used[-1].printed)[-1:], *words(cue.printed)[:1])
        if cue.mended.lower() != "and" and not (more and (is_joined or _is_plain(more[0])) and cue.confidence > 0.85):
            break
        names, used = names + more, [*used, cue]
    return Finding(";".join(dict.fromkeys(names)), used, strength)


def _unlabelled_authors(cues: Sequence[Cue]) -> Iterator[Finding]:
    owners = {word for cue in cues if cue.role is Role.COPYRIGHT for word in words(cue.printed)}
    head = list(takewhile(lambda cue: cue.role is not Role.APPROVAL, cues))
    free = [cue for cue in head if cue.role is Role.FREE]
    for cue, below in pairwise([*head, None]):
        if cue is None or cue.role is not Role.FREE or not _NO_NAME.isdisjoint(words(cue.printed.partition(",")[0])):
            continue
        is_vouched = below is not None and (below.role is Role.EARLIER_DEGREE or is_rank(below.printed.split()[0]))
        is_vouched = is_vouched or set(words(cue.printed)) <= owners
        names = names_in(cue.printed, expected=is_vouched)
        if not names or _ADVISOR.search(cue.mended) or vocabulary("fields_of_study").issuperset(words(names[0])):
            continue
        if below is not None and below.role is Role.BY:
            continue
        is_last = below is None or below.role is not Role.FREE
        strength = 0.6 + 0.7 * is_vouched + 0.6 * _is_plain(names[0]) + 0.1 * is_last - 0.4 * (cue is free[0])
        if strength > 0.5:
            yield Finding(";".join(names), [cue], strength)


def find_advisor(cues: Sequence[Cue], authors: str) -> Finding | None:
    found = (each for each in _advisors(cues) if each.value not in authors)
    return next(found, None)


def _advisors(cues: Sequence[Cue]) -> Iterator[Finding]:
    for label, strength in ((_ADVISOR, 2.0), (_CHAIR, 1.7)):
        for index, cue in enumerate(cues):
            found = label.search(cue.mended)
            if found and not (label is _CHAIR and _OFFICE.search(cue.mended)):
                yield from _labelled(cues, index, found, strength)
    # The first member of a committee usually chairs it.
    for heading, cue in pairwise(cues):
        if _COMMITTEE.search(heading.mended) and (name := _member(cue.printed)) and _is_plain(name):
            if cue.confidence > 0.8 and not _OFFICE.search(cue.mended):
                yield Finding(name, [cue], 0.7)


def _labelled(cues: Sequence[Cue], index: int, label: re.Match[str], strength: float) -> Iterator[Finding]:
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
            and (leads or _is_plain(name) or other is cues[index - 1])
        ):
            yield Finding(name, [other, cue], strength - 0.3)


def _member(text: str) -> str | None:
    bare = _SIGNING.sub("", without_dates(text).strip()).strip(" ,:")
    if re.match(r"(?i)(?:\w+ ){0,3}professor (?:of|in)\b", bare):
        return None
    name = _POST.sub("", bare)
    return next(iter(names_in(name, expected=name != bare)), None)
