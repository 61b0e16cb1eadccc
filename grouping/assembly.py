"""Gathering the proposals that the rules accept into publications."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from grouping import languages
from grouping.finding import contents_pages, neighbours, sequences
from grouping.finding.targets import Targets
from grouping.finding.web_books import WebBooks
from grouping.gaps import missing_from
from grouping.model import Bundle, Evidence, Group, Member, Placed, Proposal, References
from grouping.renditions import namesakes, web_renditions
from grouping.rules.ruleset import GroupingRules
from grouping.running_titles import running_title
from grouping.shapes import Shapes
from grouping.works import Work, Works

REFUSED = "refused"
Observer = Callable[[Proposal, Evidence, str], None]  # with what came of it


def assemble(
    members: Iterable[Member],
    references: References,
    rules: GroupingRules,
    bundles: Sequence[Bundle] = (),
    observe: Observer | None = None,
) -> list[Group]:
    """The publications among these files. `references` gives a web page's links, and is asked once for each page.

    A file is in one group at most. The order in which the files come makes no difference.
    """
    shapes = Shapes(members, bundles)
    pages = _Pages(shapes, references)
    works = Works(shapes.distinct, shapes.bundles)

    def accepted(proposals: Iterable[Proposal]) -> Iterator[tuple[Proposal, Evidence]]:
        for proposal in proposals:
            if rules.accept(evidence := rules.weigh(proposal)):
                yield proposal, evidence
            elif observe:
                observe(proposal, evidence, REFUSED)

    # The longest lists go first: a page that cites two chapters knows less than the contents page.
    listed = sorted(accepted(pages.lists), key=lambda each: -len(each[0].divisions))
    unshared = contents_pages.without_shared_files([proposal for proposal, _ in listed])
    for proposal, evidence in (
        *zip(unshared, (evidence for _, evidence in listed), strict=True),
        *accepted(_less_sure(pages, shapes.distinct)),
    ):
        outcome = works.join(proposal, evidence)
        if observe:
            observe(proposal, evidence, outcome)
    works.settle_heads()
    for page, files in (web_renditions(shapes.distinct) | pages.namesakes).items():
        works.attach(page, files)
    return [_group(work, shapes, pages) for work in works if work.is_publication]


class _Pages:
    """All that the web pages' links tell, from one pass over them."""

    def __init__(self, shapes: Shapes, references: References) -> None:
        self.lists: list[Proposal] = []
        self.rows: list[Proposal] = []
        self.books = WebBooks()
        self.namesakes: dict[Member, list[Member]] = {}
        self.translations: dict[Member, list[Member]] = defaultdict(list)
        resolver = Targets(shapes.originals)
        for page in (member for member in shapes.distinct if member.is_web_page):
            targets = resolver.of(page, references(page))
            self.lists += contents_pages.proposals(page, targets)
            self.rows += sequences.on_page(page, targets)
            self.books.see(page, targets)
            if same := namesakes(page, targets):
                self.namesakes[page] = same
            for original, translation in languages.offered_beside(page, targets):
                self.translations[original].append(translation)


def _less_sure(pages: _Pages, members: Sequence[Member]) -> Iterator[Proposal]:
    """Those that know most of a work's order and head come first."""
    folders = neighbours.folders(members)
    yield from pages.books.proposals()
    yield from (each for folder in folders for each in neighbours.proposals(folder))
    yield from pages.rows
    yield from (each for folder in folders for each in sequences.in_folder(folder))


def _group(work: Work, shapes: Shapes, pages: _Pages) -> Group:
    own = list(_placed(work))
    rendered = [
        Placed(other, "part" if each.role == "part" else "format", each.label)
        for each in own
        for other in shapes.formats.get(each.member, ())
    ]
    placed = own + rendered
    others = [Placed(copy, "copy", each.label) for each in placed for copy in shapes.copies[each.member]]
    reasons = list(dict.fromkeys(work.reasons))
    if rendered:
        reasons.append("the same work is offered in more than one format")
    reasons += [
        f"{each.url} is left out until a person has looked at it" for each in work.members if each.scope == "special"
    ]
    if others:
        reasons.append("the same content is at more than one address")
    wholes = (each.member for each in own if each.role != "part")
    translations = dict.fromkeys(other.key for each in wholes for other in pages.translations.get(each, ()))
    files = *placed, *others
    found = missing_from(work), (*translations,), running_title(files)
    by_hand = work.bundle is not None, work.bundle is not None and work.bundle.is_ordered
    return Group(files, work.landing_page, (*reasons,), (*work.evidence,), *found, *by_hand)


def _placed(work: Work) -> Iterator[Placed]:
    for member in sorted(work.members, key=lambda member: member is not work.head):
        division = work.members[member]
        role = "head" if member is work.head else "format" if member in work.other_formats else "part"
        if member.scope != "special":
            yield Placed(member, role, division.label if division else None)
