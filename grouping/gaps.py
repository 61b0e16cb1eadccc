"""The parts that a publication should have, and lacks."""

from collections import defaultdict
from collections.abc import Iterator

from grouping.divisions import Division
from grouping.model import ABSENT, Missing
from grouping.works import Work

LINKED = "linked and not harvested"  # the caller may know more of why
_LONGEST_GAP = 5  # a longer one is a way of numbering, or a selection
_COUNTED_THROUGH = ("volume", "part", "chapter", "appendix")


def missing_from(work: Work) -> tuple[Missing, ...]:
    held = {each.label for member, each in work.members.items() if each and member.scope != "special"}
    found: dict[str, tuple[tuple[int, int], Missing]] = {}
    for member, division in (*work.members.items(), *work.left_out.items()):
        label = division.label if division else "A page" if member.is_web_page else "A file"
        if member.scope in (ABSENT, "special") and label not in held:
            cause = LINKED if member.scope == ABSENT else "held until a person has looked at it"
            order = division.order if division else (99, 0)
            found.setdefault(label if division else member.key, (order, Missing(label, member.url, cause)))
    for gap in _gaps(work):
        found.setdefault(gap.label, (gap.order, Missing(gap.label, None, "not found, though a later one is")))
    return tuple(each for _, each in sorted(found.values(), key=lambda each: each[0]))


def _gaps(work: Work) -> Iterator[Division]:
    """Not where a file of unknown place could fill them, or where the whole is there in one file."""
    parts = [
        each for member, each in work.members.items() if member is not work.head and member not in work.other_formats
    ]
    opening = work.members[work.head]
    if None in parts or (opening and opening.kind == "whole"):
        return
    numbered = defaultdict(list)
    for division in (*work.members.values(), *work.left_out.values()):
        if division and division.number is not None and division.kind in _COUNTED_THROUGH:
            numbered[division.kind].append(division)
    # The first chapters and appendices may be inside a head that is no division itself.
    starts_here = opening is not None or work.head.is_web_page
    for kind, divisions in numbered.items():
        yield from _between(divisions, from_the_first=starts_here and kind != "appendix")


def _between(divisions: list[Division], from_the_first: bool) -> Iterator[Division]:
    by_number = {each.number or 0: each for each in divisions}
    signs = [each.label.split()[1] for each in divisions]
    is_lettered = divisions[0].kind == "appendix" and not any(sign[0].isdigit() for sign in signs)
    if len(by_number) < 2 or (is_lettered and any(sign[0] in "IVX" for sign in signs)):
        return  # "Appendix I" is the first or the ninth
    before = 0 if from_the_first else min(by_number)
    for number in sorted(by_number):
        kind = by_number[number].kind
        for lacking in range(before + 1, number) if number - before - 1 <= _LONGEST_GAP else ():
            if (sign := chr(ord("@") + lacking) if is_lettered else str(lacking)) not in ("I", "O"):
                yield Division(kind, lacking, f"{kind.capitalize()} {sign}")
        before = number
