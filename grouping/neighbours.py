"""Files in one folder whose names, running heads or report numbers say that they are pieces of one work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from grouping.divisions import Address, Division, in_address
from grouping.model import Join, Member
from grouping.traits import folded

_SHORTEST_TELLING_STEM = 6


def joins(members: Iterable[Member]) -> Iterator[Join]:
    folders: dict[str, dict[Member, Address]] = defaultdict(dict)
    for member in members:
        if not member.is_web_page:
            address = in_address(member.key)
            folders[address.folder][member] = address
    for addresses in folders.values():
        pieces = {
            member: _division(member, address) for member, address in addresses.items() if _is_piece(member, address)
        }
        if pieces:
            wholes = [member for member in addresses if member not in pieces and member.scope in ("in", "special")]
            yield from _by_stem(pieces, wholes, addresses)
            yield from _by_mark(pieces, wholes)


def _division(member: Member, address: Address) -> Division | None:
    return address.division or member.traits.division


def _is_piece(member: Member, address: Address) -> bool:
    division = _division(member, address)
    if division and division.kind in ("volume", "part", "section"):
        return member.scope == "part"  # otherwise it is as likely to be a work of its own, such as a journal's volume
    return division is not None or member.scope == "part"


def _by_stem(
    pieces: dict[Member, Division | None], wholes: list[Member], addresses: dict[Member, Address]
) -> Iterator[Join]:
    stems = {address.stem for member in pieces if (address := addresses[member]).division}
    by_stem: dict[str, dict[Member, Division | None]] = defaultdict(dict)
    for member, division in pieces.items():
        address = addresses[member]
        if (stem := address.stem if address.division else _extended_stem(address.stem, stems)) is not None:
            by_stem[stem][member] = division
    heads = {addresses[member].stem: member for member in wholes}
    for stem, found in by_stem.items():
        chapters = [member for member, division in found.items() if division and division.kind == "chapter"]
        # A folder of uploads may hold one work's "glossary.pdf" beside another's "appendix-a.pdf".
        anonymous = len(stem) < 3 and len(chapters) < 2
        # Beside a directive, "ch1" is as often its first change, which is a publication of its own.
        changed = (
            stem in heads
            and bool(chapters)
            and all(each.scope == "in" and not each.traits.division for each in chapters)
        )
        if not (anonymous or changed):
            yield from _proposal(found, heads.get(stem), "their file names differ only in the division that they name")


def _extended_stem(name: str, stems: set[str]) -> str | None:
    """The stem that a name adds a word to: "guide 1 tables" extends "guide 1", and "guide 12" does not."""
    ends = range(len(name) - 1, _SHORTEST_TELLING_STEM - 1, -1)
    return next((name[:end] for end in ends if name[:end] in stems and name[end:].lstrip()[0].isalpha()), None)


def _by_mark(pieces: dict[Member, Division | None], wholes: list[Member]) -> Iterator[Join]:
    by_mark: dict[str, dict[Member, Division | None]] = defaultdict(dict)
    for member, division in pieces.items():
        for mark in dict.fromkeys((*member.traits.running_heads, *map(folded, member.report_numbers))):
            by_mark[mark][member] = division
    bearers = defaultdict(list)
    for member in wholes:
        for mark in {*member.traits.running_heads, *member.names}:
            bearers[mark].append(member)
    for mark, found in by_mark.items():
        # A mark on several whole publications is the agency's or the series', and one on a publication that it does
        # not name may be.
        others = bearers.get(mark, [])
        if not others or (len(others) == 1 and mark in others[0].names):
            yield from _proposal(found, next(iter(others), None), f'they lie in one folder and all bear "{mark}"')


def _proposal(found: dict[Member, Division | None], head: Member | None, reason: str) -> Iterator[Join]:
    numbered = [division.label for division in found.values() if division and division.number is not None]
    if len(found) + bool(head) >= 2 and len(set(numbered)) == len(numbered):
        ordered = dict(sorted(found.items(), key=lambda item: item[1].order if item[1] else (99, 0)))
        yield Join({head: None, **ordered} if head else ordered, reason, head)
