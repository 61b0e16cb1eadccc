"""The author of a thesis."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from engine.metadata.names.parts import is_rank
from engine.metadata.theses.advisors import ADVISOR
from engine.metadata.theses.lines import Cue, Finding
from engine.metadata.theses.persons import NO_NAME, is_plain, names_in
from engine.metadata.theses.roles import KIND, Role
from engine.metadata.vocabulary import vocabulary, words

Names = tuple[str, ...]

_BY = re.compile(
    rf"^(?:.*\b(?:{KIND}|submitted|presented|written|presentada),? )?(?:by|por|presenta|author:|autora?:):? (.+)",
    re.IGNORECASE,
)
_OWNER = re.compile(r"(?i)©|\(c\)|copyright|\bby\b|\d{4}|all rights reserved|[,.](?= |$)(?<![A-Z]\.)")


def find_authors(cues: Sequence[Cue]) -> Finding[Names] | None:
    return next(_authors(cues), None)


def _authors(cues: Sequence[Cue]) -> Iterator[Finding[Names]]:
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
            doubtful.append(_with_fellows(names, cue, cues, 1.9 if is_plain(names[0]) or not may_be_title else 0.65))
    yield from sorted([*doubtful, *_unlabelled_authors(cues)], key=lambda finding: -finding.strength)
    for cue in cues:
        if cue.role is Role.COPYRIGHT and (names := names_in(_OWNER.sub(" ", cue.printed))):
            yield Finding(names[:1], [cue], 1.0)


def _with_fellows(names: Names, first: Cue, cues: Sequence[Cue], strength: float) -> Finding[Names]:
    used = [first]
    for cue in cues[cues.index(first) + 1 :]:
        more = names_in(cue.printed) if cue.role is Role.FREE else ()
        is_joined = "and" in (*words(used[-1].printed)[-1:], *words(cue.printed)[:1])
        if cue.mended.lower() != "and" and not (more and (is_joined or is_plain(more[0])) and cue.confidence > 0.85):
            break
        names, used = names + more, [*used, cue]
    return Finding(tuple(dict.fromkeys(names)), used, strength)


def _describes_a_person(cue: Cue) -> bool:
    has_rank = "," in cue.printed and any(map(is_rank, cue.printed.split()[:2]))
    return has_rank or cue.role is Role.EARLIER_DEGREE


def _unlabelled_authors(cues: Sequence[Cue]) -> Iterator[Finding[Names]]:
    owners = {word for cue in cues if cue.role is Role.COPYRIGHT for word in words(cue.printed)}
    head = list(takewhile(lambda cue: cue.role is not Role.APPROVAL, cues))
    free = [cue for cue in head if cue.role is Role.FREE]
    for cue, below in pairwise([*head, None]):
        if cue is None or cue.role is not Role.FREE or not NO_NAME.isdisjoint(words(cue.printed.partition(",")[0])):
            continue
        is_vouched = (below is not None and _describes_a_person(below)) or set(words(cue.printed)) <= owners
        names = names_in(cue.printed, expected=is_vouched)
        if not names or ADVISOR.search(cue.mended) or vocabulary("fields_of_study").issuperset(words(names[0])):
            continue
        if below is not None and below.role is Role.BY:
            continue
        is_last = below is None or below.role is not Role.FREE
        strength = 0.6 + 0.7 * is_vouched + 0.6 * is_plain(names[0]) + 0.1 * is_last - 0.4 * (cue is free[0])
        if strength > 0.5:
            yield Finding(names, [cue], strength)
