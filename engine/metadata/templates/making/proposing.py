"""From marks to a template: its pages, its anchors, and a rule for each field."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.metadata.layout import Layout, Spot
from engine.metadata.templates.making.anchors import Anchor, choose_anchors, shapes_in
from engine.metadata.templates.making.candidates import CODES, CONSTANTS, DATES, Target
from engine.metadata.templates.making.choosing import Growing, value_of
from engine.metadata.templates.making.marks import CannotMake, Mark, Passage, passages_of, with_subtitle
from engine.metadata.templates.making.shapes import Written, by_wording
from engine.metadata.templates.making.writing import as_toml
from engine.metadata.templates.scroll import Scroll, size_of
from engine.metadata.vocabulary import squeezed
from engine.reading.document import PAGES_AT_EACH_END

Marked = Mapping[str, Sequence[Passage]]
_BY_WORDING = (*CODES, *DATES, *CONSTANTS)  # these come first, so that the search for a title passes over them
_SHORTEST_ECHO = 8  # letters


@dataclass(frozen=True, slots=True)
class Proposal:
    text: str
    notes: tuple[str, ...]  # sentences on what it leaves out or has to guess


def propose(
    sample: Layout, marks: Sequence[Mark], alike: Sequence[Layout] = (), others: Sequence[Layout] = ()
) -> Proposal:
    """`alike` look like the sample, and `others` do not. Neither need be there. Raises CannotMake."""
    marked = _marked(marks, sample)
    growing, own = Growing(sample, _pages(sample, marked), []), _OwnValues(marked, sample)
    scroll = growing.scroll_of(sample)
    alike = [each for each in alike if not own.is_repeated_in(growing.scroll_of(each))]
    numbered = [each.spots[0] for field in ("report_numbers", "series") for each in marked.get(field, ())]
    shapes = ([shapes_in(growing.scroll_of(each)) for each in group] for group in (alike, others))
    if not (anchors := choose_anchors(list(filter(own.leaves_free, scroll.spots)), numbered, *shapes)):
        raise CannotMake("the marked pages have no wording to know the series by; mark its name or number too")
    growing.rules.extend(_markers(anchors))
    siblings = list(filter(growing.fits, alike))
    targets = (Target(field, passages, scroll, (), own.is_absent_from) for field, passages in marked.items())
    left_out = [target.field for target in targets if not _add_field(growing, target, marked, siblings)]
    if len(left_out) == len(marked):
        raise CannotMake("no rule was found that gives just what is marked; mark whole lines")
    about = {"about": f"Documents with the line “{anchors[0].spot.text}”, or its like"}
    head = about | {"pages": growing.pages} | ({} if sample.is_web else {"web": False})
    return Proposal(as_toml(head | {"rule": growing.rules}), tuple(_notes(anchors, siblings, left_out)))


def _notes(anchors: Sequence[Anchor], siblings: Sequence[Layout], left_out: Sequence[str]) -> Iterator[str]:
    if not siblings:
        yield "No similar document confirms the required wording; check that the whole series has it."
    if not any(each.names_series for each in anchors):
        yield "The required wording names no series, so the template may fit the same body's other documents."
    for field in left_out:
        yield f"No rule was found that gives just the marked {field.replace('_', ' ')}, so it is left out."


def _marked(marks: Sequence[Mark], sample: Layout) -> Marked:
    """In the order of their rules."""
    marked: dict[str, list[Passage]] = {}
    for mark in marks:
        marked.setdefault(mark.field, []).extend(passages_of(mark, sample))
    if not marked:
        raise CannotMake("no field is marked")
    for field, passages in marked.items():
        passages.sort(key=_place)
        if not value_of(field, text := "\n".join(each.text for each in passages)):
            raise CannotMake(f"{text[:60]!r} cannot be read as {field.replace('_', ' ')}")
    order = sorted(marked, key=lambda field: (field not in _BY_WORDING, field != "title", _place(marked[field][0])))
    return {field: marked[field] for field in order}


def _place(passage: Passage) -> tuple[int, int, int]:
    return passage.spots[0].page.number, passage.spots[0].index, len(passage.before)


def _pages(sample: Layout, marked: Marked) -> str:
    count = sample.document.page_count or len(sample.sheets)

    def name(number: int) -> str:
        if number == sample.opening.number:
            return "opening"
        return "last" if number == count else str(number if number <= PAGES_AT_EACH_END else number - count - 1)

    numbers = {each.spots[0].page.number for passages in marked.values() for each in passages}
    return ", ".join(map(name, sorted(numbers)))


def _markers(anchors: Sequence[Anchor]) -> Iterator[Written]:
    for number, each in enumerate(anchors, 1):
        marker = {"name": f"wording-{number}", "begin": by_wording(each.spot) | {"scope": "document"}, "require": True}
        yield marker | ({"boost": True} if each.names_series else {})


def _add_field(growing: Growing, target: Target, marked: Marked, siblings: Sequence[Layout]) -> bool:
    title, subtitle = marked.get("title"), marked.get("subtitle")
    whole = with_subtitle(title[0], subtitle[0]) if title and subtitle else None
    if whole and target.field == "title" and _add_rules(growing, replace(target, passages=[whole]), siblings):
        return True
    if whole and target.field == "subtitle" and growing.gives("title", whole.text):
        return True
    return _add_rules(growing, target, siblings)


def _add_rules(growing: Growing, target: Target, siblings: Sequence[Layout]) -> bool:
    """One rule for all of a field's passages, or else one for each."""
    had = len(growing.rules)
    for groups in ([target.passages], [[each] for each in target.passages])[: len(target.passages)]:
        for passages in groups:
            earlier = list(dict.fromkeys(rule.get("name") or rule["field"] for rule in growing.rules))
            rule = growing.best_rule(replace(target, passages=passages, earlier=earlier), siblings)
            if rule is None:
                break
            growing.rules.append(rule | {"require": True} if target.field == "title" else rule)
        else:
            return True
        del growing.rules[had:]
    return False


class _OwnValues:
    """What no other document of the series will say. Where no title is marked, the largest type is taken for it."""

    def __init__(self, marked: Marked, sample: Layout) -> None:
        passages = [each for field in marked if field not in _BY_WORDING for each in marked[field]]
        largest = max(map(size_of, sample.opening.spots), default=0)
        unmarked = [] if "title" in marked else [spot for spot in sample.opening.spots if size_of(spot) == largest]
        self._spots = {*unmarked, *(spot for each in passages for spot in each.spots)}
        self._texts = [squeezed(line) for each in passages for line in each.text.splitlines() if squeezed(line)]
        self._title = squeezed(" ".join(each.text for each in marked.get("title", ())))

    def leaves_free(self, spot: Spot) -> bool:
        return spot not in self._spots and self.is_absent_from(spot.text)

    def is_absent_from(self, text: str) -> bool:
        plain = squeezed(text)
        return not any(own in plain or (len(plain) >= _SHORTEST_ECHO and plain in own) for own in self._texts)

    def is_repeated_in(self, scroll: Scroll) -> bool:
        """Another version of the sample shares all its wording, and so says nothing of the series'."""
        displayed = " ".join(spot.text for spot in scroll.spots if not spot.in_prose)
        return bool(self._title) and self._title in squeezed(displayed)
