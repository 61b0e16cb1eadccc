"""From candidates to captions: one for each figure, table and algorithm, and those that continue it."""

import re
from collections import defaultdict
from dataclasses import replace

from engine.entities.captions.candidates import Candidate
from engine.entities.captions.labels import key_of, says_continued
from engine.entities.captions.model import Caption
from engine.entities.captions.weighing import ENOUGH, SURE, style_of, weights_of

_SHORTEST_TITLE = 15
_SAME_LETTERS = 40  # at the start of two texts that are one
_NAMES_A_FILE = re.compile(r"\((?:[A-Z]{3,4}|[\d.]+ ?[KMk]B [A-Z]{3,4}|[A-Z]{3,4} [\d.]+ ?[KMk][Bb])\)\.?$")
_Weighed = tuple[Candidate, float]


def chosen(candidates: list[Candidate]) -> tuple[Caption, ...]:
    _mend_numbers(candidates)
    rivals: dict[tuple[str, str], list[_Weighed]] = defaultdict(list)
    for found, weight in zip(candidates, weights_of(candidates), strict=True):
        if not (found.is_listed or _is_kept_elsewhere(found)) and weight >= (0 if found.is_bare else ENOUGH):
            rivals[found.label.kind, key_of(found.label.number)].append((found, weight))
    captions = {id(found): caption for each in rivals.values() for found, caption in _settled(each)}
    return tuple(captions[id(found)] for found in candidates if id(found) in captions)


def _mend_numbers(candidates: list[Candidate]) -> None:
    """OCR takes 1, I and l for one another."""
    lean: dict[str, int] = defaultdict(int)  # towards Roman numerals
    for found in candidates:
        if found.label.number.strip("Il1"):
            lean[found.label.kind] += found.label.number.isalpha() - found.label.number.isdigit()
    for found in candidates:
        number, towards = found.label.number, lean[found.label.kind]
        if re.fullmatch(r"[Il1]{1,3}|[Il][\dO]", number) and (found.is_scanned or not re.fullmatch(r"I+|1+", number)):
            is_roman = not number.strip("Il1") and (towards > 0 or (towards == 0 and "I" in number))
            mended = "I" * len(number) if is_roman else number.translate(str.maketrans("IlO", "110"))
            found.label = replace(found.label, number=mended)


def _is_kept_elsewhere(found: Candidate) -> bool:
    """An entry of a list of supporting files."""
    is_here = found.is_placed and found.before is None and not _NAMES_A_FILE.search(found.text)
    return found.label.is_supplementary and not is_here


def _settled(rivals: list[_Weighed]) -> list[tuple[Candidate, Caption]]:
    """Of the candidates with one label."""
    rivals = _without_list_entries(rivals)
    titled = [(found, weight) for found, weight in rivals if not says_continued(found.text)] or rivals[:1]
    best, most = max(titled, key=lambda each: each[1] + _worth_of_text(each[0]))
    if most < ENOUGH:
        return []
    main = next(
        found for found, weight in titled if found is best or (weight >= ENOUGH and _is_same(found, best, weight, most))
    )
    stamps = (found for found, _ in rivals if _is_stamp(found, main))
    stamp = next((_caption(found) for found in stamps), None)
    settled, last = [(main, replace(_caption(main), stamp=stamp))], main
    for found, weight in rivals:
        if found is main or weight < ENOUGH or _is_stamp(found, main):
            continue
        if found.page >= main.page and _continues(found, last):
            settled.append((last := found, replace(_caption(found), number=settled[-1][1].number, continued=True)))
        elif _is_another(found, weight, main) and _differs(found, last) and _differs(found, main):
            settled.append((last := found, _caption(found)))
    return settled


def _without_list_entries(rivals: list[_Weighed]) -> list[_Weighed]:
    """An entry with no page number shows itself by the caption that comes later, in its place."""
    placed = {_start(found): found.page for found, _ in rivals if found.text and not found.follows_label}
    return [
        (found, weight)
        for found, weight in rivals
        if found.is_placed or says_continued(found.text) or placed.get(_start(found), 0) <= found.page + 1
    ]


def _worth_of_text(found: Candidate) -> float:
    return -3.0 if not found.text else -2.0 if found.is_bare and len(found.text) < _SAME_LETTERS else 0.0


def _is_same(found: Candidate, best: Candidate, weight: float, most: float) -> bool:
    return _start(found) == _start(best) or bool(found.label.part and best.label.part and weight > most - 2)


def _is_stamp(found: Candidate, main: Candidate) -> bool:
    is_apart = found.page != main.page and not main.is_placed and found.before is None
    return is_apart and found.label.kind == "figure" and found.is_bare and bool(main.text)


def _continues(found: Candidate, last: Candidate) -> bool:
    if says_continued(found.text) or (found.label.part and found.label.part != last.label.part and last.label.part):
        return True
    return found.page == last.page + 1 and (not found.text or _start(found) == _start(last))


def _is_another(found: Candidate, weight: float, main: Candidate) -> bool:
    is_sure = weight >= SURE and style_of(found) == style_of(main) and found.is_placed and found.before is None
    is_titled = len(found.text) > _SHORTEST_TITLE and not (found.label.part or says_continued(found.text))
    return is_sure and is_titled and not found.is_led_to


def _differs(found: Candidate, other: Candidate) -> bool:
    """Some files hold a hidden draft of a caption, in pieces."""
    words, others = (set(re.findall(r"\w{3,}", each.text.lower())) for each in (found, other))
    return len(words & others) <= 0.6 * min(len(words), len(others)) and not other.is_bare


def _start(found: Candidate) -> str:
    return "".join(filter(str.isalnum, found.text[: 3 * _SAME_LETTERS].lower()))[:_SAME_LETTERS]


def _caption(found: Candidate) -> Caption:
    text = f"({found.label.part.strip('()')}) {found.text}".strip() if found.label.part else found.text
    return Caption(found.label.kind, found.label.number, text, found.page, found.lines)
