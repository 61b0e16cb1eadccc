"""How much a candidate looks like a caption: by itself, beside the document's others, and by its number."""

import re
from collections import Counter, defaultdict

from engine.entities.captions.candidates import Candidate
from engine.entities.captions.labels import key_of, place_of, says_continued
from engine.entities.captions.model import Kind
from engine.entities.captions.surroundings import ends_sentence, leads_on

ENOUGH = 2.0
SURE = 3.0
_LETTERS_OF_AN_OPENING = 12  # by which a caption is known from its entry in a list
_MARKS = {":": 3.0, "|": 3.5, "-": 2.5, ".": 2.0, "": 2.0}
# Of a sentence: "Figure 3 shows", "Figure 3 (left) shows", "Table 2, which", "Table 2)".
_GOES_ON = re.compile(
    r"[,;)\]&]|(?:and|or|to|in|for|of|is|are|was|we|also|y)\b|\([^()]{1,25}\)(?:[.,;]|$| (?:[a-z]+s|and|the|we)\b)"
    r"|(?:[a-hA-H](?:[,–-] ?[a-hA-H]){0,8} )?(?:shows?|illustrates?|presents?|depicts?|gives?|lists?|summari[sz]es?)\b"
)
_Style = tuple[str, str, bool, int]


def weights_of(candidates: list[Candidate]) -> list[float]:
    own = [_by_itself(each) for each in candidates]
    likely = [each for each, weight in zip(candidates, own, strict=True) if weight >= ENOUGH and not each.is_listed]
    listed = {_opening(each) for each in candidates if each.is_listed}
    fashion, places = _Fashion(likely), {(each.label.kind, *place_of(each.label.number)) for each in likely}
    return [
        weight + fashion.weigh(each) + _by_number(each, places) + 3.0 * (_opening(each) in listed)
        for each, weight in zip(candidates, own, strict=True)
    ]


def _opening(found: Candidate) -> tuple[str, str, str]:
    return found.label.kind, found.label.number, found.text[:_LETTERS_OF_AN_OPENING].lower()


def _by_itself(found: Candidate) -> float:
    label = found.label
    looks = 1.5 * found.is_bold + 1.0 * found.in_other_type + 1.0 * label.word.isupper() + 1.0 * found.is_placed
    doubts = 4.0 * label.word.islower() + 1.0 * bool(label.part) + 1.5 * (label.word.lower() == "procedure")
    return _by_wording(found) + _by_text_before(found) + looks - doubts


def _by_wording(found: Candidate) -> float:
    text, mark = found.text, found.label.mark
    if says_continued(text):
        return 3.0
    if found.is_bare:
        return 0.5 if mark == "." else 1.5
    if not mark and _GOES_ON.match(text):
        return -1.0 if text[0] == "(" and found.is_bold else -6.0
    first = text.split(" ")[0]
    if first.isalpha() and first.islower() and len(first) > 1:
        return _MARKS[mark] - 1.5 if mark else -3.0
    if not any(map(str.isalpha, text)):
        return -1.0
    return _MARKS[mark] if mark or text[0].isupper() else 1.0


def _by_text_before(found: Candidate) -> float:
    if found.before is None or (found.follows_label and not leads_on(found.before)):
        return -1.5 * (found.is_led_to and found.label.mark == "." and not found.is_bold)
    if leads_on(found.before):
        return -6.0
    return -1.0 if ends_sentence(found.before) or found.is_bold else -2.5


def _by_number(found: Candidate, places: set[tuple[Kind, str, int]]) -> float:
    kind, (series, place) = found.label.kind, place_of(found.label.number)
    has_earlier, has_later = ((kind, series, place + step) in places for step in (-1, 1))
    if has_later and (has_earlier or place == 1) and (kind, series, place) not in places:
        return 1.5  # it fills a gap
    if has_earlier or has_later or (place == 1 and series != "letter"):
        return 0.0
    return -0.5 if (kind, series, place - 2) in places else -1.5


class _Fashion:
    """How the document sets its captions."""

    def __init__(self, likely: list[Candidate]) -> None:
        self._labels: dict[_Style, set[tuple[str, str]]] = defaultdict(set)
        styles: dict[str, Counter[_Style]] = defaultdict(Counter)
        for each in likely:
            self._labels[style_of(each)].add((each.label.kind, key_of(each.label.number)))
            styles[each.label.kind][style_of(each)] += 1
        self._usual = {kind: counts.most_common(1)[0][0] for kind, counts in styles.items()}

    def weigh(self, found: Candidate) -> float:
        style, label = style_of(found), (found.label.kind, key_of(found.label.number))
        alike = self._labels.get(style, set())
        if len(alike) > (label in alike):
            return 1.5
        usual = self._usual.get(found.label.kind, style)
        if len(self._labels.get(usual, ())) < 2 or found.is_scanned or says_continued(found.text):
            return 0.0
        return -0.5 * sum(mine != theirs for mine, theirs in zip(style, usual, strict=True))


def style_of(found: Candidate) -> _Style:
    word = found.label.word
    form = "capitals" if word.isupper() else "short" if len(word) <= len("Fig.") else "full"
    return form, found.label.mark, found.is_bold, 0 if found.is_scanned else round(found.lines[0].size)
