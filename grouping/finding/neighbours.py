"""Files in one folder whose names, running heads, titles or report numbers say that they are pieces of one work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grouping.divisions import in_heading
from grouping.finding.tracks import tracks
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
    yield from _volumes(folder)


def _volumes(folder: Sequence[Member]) -> Iterator[Proposal]:
    """Each may have a title page, and so read as a publication."""
    by_stem = defaultdict(list)
    for member in folder:
        if member.address.division:
            by_stem[member.address.stem].append(member)
    for stem, found in by_stem.items():
        if sum(each.address.division.kind == "volume" for each in found if each.address.division) >= 2:
            yield from _proposals("volume names", found, (), "their file names differ only in the volume", stem)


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
        for alike in _by_variant(found):
            names = dict.fromkeys([*(f"{stem} {each.address.variant}" for each in alike), stem])
            yield from _proposals("file names", alike, [heads[name] for name in names if name in heads], reason, stem)


def _by_variant(found: list[Member]) -> Iterable[list[Member]]:
    """A manual's chapters are revised in different years, but one year's summary is not another year's report's."""
    is_a_manual = any(each.division and each.division.kind in ("chapter", "section") for each in found)
    parted = defaultdict(list)
    for member in found:
        parted["" if is_a_manual else member.address.variant].append(member)
    return parted.values()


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
            yield from _proposals(found_by, found, others, reason)


def _marks(member: Member) -> Iterable[tuple[str, str]]:
    marks = [("running head", text) for text in member.traits.running_heads]
    marks += [("report number", folded(number)) for number in member.report_numbers]
    if member.title and not in_heading(member.title):
        marks.append(("title", folded(member.title)))
        if member.division and member.division.opens_the_work:
            marks.append(("running head", folded(member.title)))
    return dict.fromkeys(marks)


def _proposals(
    found_by: str, found: list[Member], heads: Sequence[Member], reason: str, stem: str = ""
) -> Iterator[Proposal]:
    ordered = sorted(found, key=lambda member: (*each.order, len(each.label)) if (each := member.division) else (99,))
    parted = tracks({member: member.division for member in ordered})
    for divisions in parted:
        own_name = f"{stem} {next(iter(divisions)).address.variant}".strip()
        head = next((each for each in heads if len(parted) == 1 or each.address.stem == own_name), None)
        if len(divisions) + bool(head) >= 2:
            yield Proposal(found_by, {head: None, **divisions} if head else divisions, reason, head, stem=stem)
