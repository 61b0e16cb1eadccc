"""A book made of web pages that lead to one another by "next" and "previous" links, or by a shared contents list."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from grouping.finding.targets import turns_to
from grouping.model import ABSENT, LIKE_A_BOOK, Member, Proposal, Target


class WebBooks:
    """Shown each page's links in turn, it keeps only those that could bind a book."""

    def __init__(self) -> None:
        self._following: dict[Member, Member] = {}
        self._preceding: dict[Member, Member] = {}
        self._beside: dict[Member, dict[Member, None]] = {}  # the pages in its folder that a page links to, in order

    def see(self, page: Member, targets: Sequence[Target]) -> None:
        pages = [each for each in targets if each.member.is_web_page]
        for each in pages:
            if _are_near(page, each.member) and (turn := turns_to(each.link)):
                (self._following if turn == "next" else self._preceding).setdefault(page, each.member)
        beside = [each.member for each in pages if each.member.address.folder == page.address.folder]
        if page in self._following or any(each.reads_as_part for each in (page, *beside)):
            self._beside[page] = dict.fromkeys(each for each in beside if each.scope != ABSENT)

    def proposals(self) -> Iterator[Proposal]:
        for page, before in self._preceding.items():
            self._following.setdefault(before, page)
        return map(self._book, self._linked_sets())

    def _linked_sets(self) -> Iterator[list[Member]]:
        ties = defaultdict(list)
        mutual = (
            (page, other)
            for page, others in self._beside.items()
            for other in others
            if page.reads_as_part and other.reads_as_part and page in self._beside.get(other, ())
        )
        for page, other in (*self._following.items(), *mutual):
            ties[page].append(other)
            ties[other].append(page)
        seen: set[Member] = set()
        followers = set(self._following.values())
        for first in sorted(ties, key=lambda page: page in followers):
            if first not in seen:
                seen.add(first)
                pages = [first]
                for page in pages:
                    pages += (new := [each for each in dict.fromkeys(ties[page]) if each not in seen])
                    seen.update(new)
                yield pages

    def _book(self, pages: list[Member]) -> Proposal:
        head = self._contents_page(pages) or pages[0]
        listed, bound = self._beside.get(head, {}), set(pages)
        # A glossary looks like nothing alone; it belongs if nearly all else on the contents list does.
        nearly_all = len(bound.intersection(listed)) >= 0.8 * len(listed)
        ordered = [each for each in listed if each in bound or (nearly_all and head in self._beside.get(each, ()))]
        divisions = {page: page.traits.division for page in (head, *ordered, *pages)}
        held = sum(page.scope != ABSENT for page in divisions)
        return Proposal("web book", divisions, f"{held} {LIKE_A_BOOK}", head)

    def _contents_page(self, pages: list[Member]) -> Member | None:
        """One that links to most of the pages and that most link back to. Where all do, the book's first page."""
        bound, half = set(pages), len(pages) / 2
        linked = Counter(other for page in pages for other in self._beside.get(page, ()))
        fit = [
            page for page, count in linked.items() if count > half < len(bound.intersection(self._beside.get(page, ())))
        ]
        place = {page: n for n, page in enumerate(self._beside.get(pages[-1], ()))}
        return min(
            fit, key=lambda page: (page.scope != "in", not page.key.endswith("/"), place.get(page, 0)), default=None
        )


def _are_near(page: Member, other: Member) -> bool:
    """Some site builders give each page a folder of its own, with nothing in it but an index page."""
    ours, theirs = page.address, other.address
    if ours.folder == theirs.folder:
        return True
    are_indexes = all(
        not each.stem and (not each.division or each.division.label == "Index") for each in (ours, theirs)
    )
    return are_indexes and (ours.folder.startswith(theirs.parent) or theirs.folder.startswith(ours.parent))
