"""The title of a thesis: the lines that are neither a set phrase nor a name."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.metadata.theses.institutions import find_institution
from engine.metadata.theses.lines import Cue, Finding, Passage
from engine.metadata.theses.roles import Role, is_place

_LABEL = re.compile(r"^(?:title|t[ií]tulo)(?: of (?:thesis|dissertation))?: ", re.IGNORECASE)
_BARE_LABEL = re.compile(r"^title (?![IVX]+\b)", re.IGNORECASE)
_OPEN_END = re.compile(
    r"(?:\b(?:of|the|an?|and|in|on|at|for|to|with|from|by|de|del|la|el|en|y)|[,:;-])$", re.IGNORECASE
)
_OPEN_START = re.compile(r"(?:of|and|in|on|at|for|to|with|from|by|de|del|en|y)\b", re.IGNORECASE)
_ONLY_LINKS = re.compile(r"(?:(?:of|and|in|at|for|to|the)\b ?)+", re.IGNORECASE)
_SET_PHRASES = (Role.KIND, Role.REQUIREMENT, Role.DEGREE, Role.BODY)
_MAY_BE_TITLE = (Role.BODY, Role.DATE, Role.DEGREE, Role.APPROVAL)


def find_title(cues: Sequence[Cue], taken: Sequence[Cue], byline: Sequence[Cue]) -> tuple[Finding[str], str] | None:
    """With a subtitle, if one is set apart."""
    blocks = list(_blocks(cues, taken))
    if not blocks:
        return None
    block = max(blocks, key=lambda block: _merit(block, cues, byline))
    is_plain = bool(byline) and len(block) <= 6 and _merit(block, cues, byline) >= 2
    cut = next((index for index in range(1, len(block)) if _starts_subtitle(block, index)), len(block))
    title = _LABEL.sub("", _text(block[:cut]))
    if any(cue.role is Role.REQUIREMENT for cue in cues[: cues.index(block[0])]):  # a printed form, filled in
        title = _BARE_LABEL.sub("", title)
    return Finding(title, block, 2.0 if is_plain else 1.0), _text(block[cut:])


def _blocks(cues: Sequence[Cue], taken: Sequence[Cue]) -> Iterator[list[Cue]]:
    block: list[Cue] = []
    for index, cue in enumerate(cues):
        if cue.role is Role.TITLE_LABEL:
            continue
        if cue not in taken and (_runs_on(block, cue, cues[index + 1 : index + 2]) if block else _opens(cues, index)):
            block.append(cue)
        elif block:
            yield block
            block = []
    if block:
        yield block


def _opens(cues: Sequence[Cue], index: int) -> bool:
    cue = cues[index]
    if cue.role is not Role.FREE or is_place(cue.printed):
        return False
    if index > 0 and (_ONLY_LINKS.fullmatch(cue.mended) or re.match(r"(?:of|and|in|at|for|to) ", cue.mended)):
        return False
    if _LABEL.match(cue.printed) or _BARE_LABEL.match(cue.printed):
        return True
    if index > 0 and cues[index - 1].mended.count("(") > cues[index - 1].mended.count(")"):
        return False
    follows_phrase = index > 0 and cues[index - 1].role in _SET_PHRASES
    return not (follows_phrase and (_OPEN_END.search(cues[index - 1].mended) and cues[index - 1].mended[-1] != ":"))


def _runs_on(block: list[Cue], cue: Cue, following: Sequence[Cue]) -> bool:
    if cue.role is Role.FREE:
        return _gap(block[-1], cue) < 9
    if cue.role not in _MAY_BE_TITLE or _gap(block[-1], cue) > 3.2:
        return False
    is_before_by = any(each.role is Role.BY for each in following)
    return bool(is_before_by or _OPEN_END.search(block[-1].mended) or _OPEN_START.match(cue.mended))


def _gap(upper: Cue, lower: Cue) -> float:
    """From top to top, in font sizes."""
    one, other = upper.spot.line, lower.spot.line
    return (other.box[1] - one.box[1]) / max(one.size, other.size, 1) if one.box and other.box else 1


def _merit(block: list[Cue], cues: Sequence[Cue], byline: Sequence[Cue]) -> float:
    """A title has some length, and comes before the author and before the set phrases."""
    start = cues.index(block[0])
    before = [cue.role for cue in cues[:start]]
    length = sum(len(cue.printed) * cue.confidence for cue in block)
    merit = min(length / 20, 1.5) + 3 * _is_labelled(block, cues)
    merit += bool(byline) and start < cues.index(byline[0])
    merit += 0.5 * any(cue.role is Role.BY or cue in byline for cue in cues[cues.index(block[-1]) + 1 :][:1])
    merit -= 2 * _is_a_university(block)
    merit += Role.REQUIREMENT not in before
    merit -= 2 * (Role.APPROVAL in before) + (before[-1:] == [Role.BY]) + 0.02 * start
    return merit - (_OPEN_START.match(block[0].mended) is not None and block[0].printed[0].islower())


def _is_a_university(block: list[Cue]) -> bool:
    """Its name may be displayed a word to a line."""
    passage = Passage(block)
    named = find_institution(passage)
    return named is not None and named.cues[0] is block[0] and len(named.value) > 0.5 * len(passage.text)


def _is_labelled(block: list[Cue], cues: Sequence[Cue]) -> bool:
    around = cues[max(cues.index(block[0]) - 1, 0) : cues.index(block[-1]) + 2]
    has_label = _LABEL.match(block[0].printed) or _BARE_LABEL.match(block[0].printed)
    return bool(has_label) or any(cue.role is Role.TITLE_LABEL for cue in around)


def _starts_subtitle(block: list[Cue], index: int) -> bool:
    upper, lower = block[index - 1], block[index]
    if _OPEN_END.search(upper.mended) or _OPEN_START.match(lower.mended):
        return False
    drops_capitals = all(cue.printed.isupper() for cue in block[:index]) and not any(
        word.isupper() and len(word) > 3 for word in lower.printed.split()
    )
    others = [_gap(*pair) for pair in pairwise(block) if pair != (upper, lower)]
    is_apart = _gap(upper, lower) > max(3.2, 1.6 * max(others, default=0))
    return len(lower.printed.split()) > 2 and lower.printed[0].isupper() and (drops_capitals or is_apart)


def _text(block: Sequence[Cue]) -> str:
    text = re.sub(r"(?<=\w)-\n", "-", "\n".join(cue.printed for cue in block)).replace("\n", " ")
    return re.sub(r"(?<=\w{3})\.$|[,:;]$", "", text)
