"""Files in one folder whose names, running heads, titles or report numbers say that they are pieces of one work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grouping.divisions import in_heading
from grouping.model import Member, Proposal
from grouping.traits import folded

_SHORTEST_TELLING_STEM = 6


def folders(members: Iterable[Member]) -> Iterable[list[Member]]:
    """The documents of each folder."""
    found = defaultdict(list)
    for member in members:
        if not member.is_web_page:
            found[member.address.folder].append(member)
    return found.values()


def proposals(folder: Sequence[Member]) -> Iterator[Proposal]:
    if pieces := [member for member in folder if _is_piece(member)]:
        wholes = [member for member in folder if member.scope in ("in", "special") and not _is_piece(member)]
        yield from _by_stem(pieces, wholes)
        yield from _by_mark(pieces, wholes)


def _is_piece(member: Member) -> bool:
    division = member.division
    if division and division.kind in ("volume", "part", "section"):
        return member.scope == "part"  # otherwise it is as likely to be a work of its own, such as a journal's volume
    if division and division.kind == "summary" and not division.label.startswith(("Exec", "Resumen e")):
        return member.scope != "in"  # "Annual Summary"
    return division is not None or member.scope == "part"


def _by_stem(pieces: list[Member], wholes: list[Member]) -> Iterator[Proposal]:
    stems = {member.address.stem for member in pieces if member.address.division}
    by_stem = defaultdict(list)
    for member in pieces:
        address = member.address
        if (stem := address.stem if address.division else _extended_stem(address.stem, stems)) is not None:
            by_stem[stem].append(member)
    heads = {member.address.stem: member for member in wholes}
    reason = "their file names differ only in the division that they name"
    for stem, found in by_stem.items():
        yield from _proposal("file names", found, heads.get(stem), reason, stem)


def _extended_stem(name: str, stems: set[str]) -> str | None:
    """The stem that a name adds a word to: "guide 1 tables" extends "guide 1", and "guide 12" does not."""
    ends = range(len(name) - 1, _SHORTEST_TELLING_STEM - 1, -1)
    return next((name[:end] for end in ends if name[:end] in stems and name[end:].lstrip()[0].isalpha()), None)


def _by_mark(pieces: list[Member], wholes: list[Member]) -> Iterator[Proposal]:
    by_mark = defaultdict(list)
    for member in pieces:
        for mark in _marks(member):
            by_mark[mark].append(member)
    bearers = defaultdict(list)
    for member in wholes:
        for text in {*member.traits.running_heads, *member.names}:
            bearers[text].append(member)
    for (found_by, text), found in by_mark.items():
        # A mark on several whole publications is the agency's or the series', and one on a publication that it does
        # not name may be.
        others = bearers.get(text, [])
        if not others or (len(others) == 1 and text in others[0].names):
            reason = f'they lie in one folder and all bear "{text}"'
            yield from _proposal(found_by, found, next(iter(others), None), reason)


def _marks(member: Member) -> Iterable[tuple[str, str]]:
    marks = [("running head", text) for text in member.traits.running_heads]
    marks += [("report number", folded(number)) for number in member.report_numbers]
    if member.title and not in_heading(member.title):
        marks.append(("title", folded(member.title)))
    return dict.fromkeys(marks)


def _proposal(
    found_by: str, found: list[Member], head: Member | None, reason: str, stem: str = ""
) -> Iterator[Proposal]:
    if len(found) + bool(head) >= 2:
        ordered = sorted(found, key=lambda member: member.division.order if member.division else (99, 0))
        divisions = {member: member.division for member in ordered}
        yield Proposal(found_by, {head: None, **divisions} if head else divisions, reason, head, stem=stem)
