"""From a capture to the addresses that it adds to the frontier."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from crawler.bounds import section_of
from crawler.finding.plain_addresses import is_library
from crawler.model import Capture, Link, Queued, Role
from crawler.plan import Plan
from crawler.steering import families
from crawler.steering.novelty import Novelty
from crawler.steering.ranking import Priority, looks_like_document, priority_of
from crawler.steering.traps import Traps
from crawler.urls import canonical

_REMEMBERED = 20_000
_ROLES = {"script": Role.GUESS, "option": Role.GUESS, "pdf": Role.GUESS, "sitemap": Role.SITEMAP}


def requisites(plan: Plan, urls: Iterable[str], depth: int = 1) -> list[Queued]:
    links = (plan.spelling.link(Link(url, canonical(url))) for url in urls)
    allowed = (link for link in links if plan.bounds.allows(link.url))
    return [Queued(link.url, link.key, depth, priority=Priority.PROMISING, role=Role.REQUISITE) for link in allowed]


class Follower:
    def __init__(self, plan: Plan, traps: Traps) -> None:
        self._plan, self._bounds, self._traps = plan, plan.bounds, traps
        self._novelty = Novelty()
        # Menus repeat on every page, and the ledger need not hear of them again.
        self._queued: OrderedDict[str, int] = OrderedDict()
        self._in_section: Counter[str] = Counter()

    def onward(self, capture: Capture, source: Queued) -> list[Queued]:
        found = list(capture.signs.steps)
        if capture.redirect and not capture.problem:
            found.append(self.redirected(source, capture.redirect))
        if source.role == Role.REQUISITE:
            found += requisites(self._plan, capture.requisites, source.depth + 1)
        elif self._plan.follows_links and "nofollow" not in capture.signs.robots:
            found += filter(self._is_news, [*self._links(capture, source), *self._scripts(capture, source)])
        return [self._in_turn(each) for each in found] if self._plan.samples else found

    def redirected(self, source: Queued, target: Link) -> Queued:
        """With 0 hops if it leaves the named hosts and may not."""
        if self._bounds.has_host(target.url) or source.hops:
            hops = 0 if self._bounds.has_host(target.url) else source.hops
        else:
            was_document = looks_like_document(Link(source.url, source.key))
            hops = int(was_document or self._may_hop(target, 1))
        return replace(source, url=target.url, key=target.key, redirects=source.redirects + 1, hops=hops, earlier=None)

    def _links(self, capture: Capture, source: Queued) -> Iterator[Queued]:
        kin: list[Link] = []
        family = families.family_of(capture.url) if capture.signs.is_page else None
        outward: list[str] = []
        for link in capture.links:
            if link == capture.redirect or link.key == capture.key:
                continue
            if link.navigation and self._queued.get(link.key, Priority.UNLIKELY) < Priority.UNLIKELY:
                self._queued.move_to_end(link.key)  # most links are those of the menus, met on every page before
                continue
            priority = priority_of(link)
            if family and priority != Priority.DOCUMENT and families.family_of(link.url) == family:
                kin.append(link)
                continue
            outward += [] if link.navigation else [link.key]
            if queued := self._across(source, link, priority):
                yield queued
        if family and (kin or source.barren):
            outward += [] if families.is_calendar(family) else _items(capture, kin)
            is_fruitful = self._novelty.is_fruitful(family, capture.key, capture.signs.text, outward)
            self._traps.note(family, is_fruitful)
            barren = 0 if is_fruitful else source.barren + 1
            yield from filter(None, (self._within(family, source, link, barren) for link in kin))

    def _across(self, source: Queued, link: Link, priority: int) -> Queued | None:
        """A link that leads out of its page's family."""
        role = _ROLES.get(link.rel, Role.LINK)
        if self._queued.get(link.key, Priority.UNLIKELY + 1) <= priority:
            self._queued.move_to_end(link.key)
            return None
        hops = 0 if self._bounds.has_host(link.url) else source.hops + 1
        if hops and not self._may_hop(link, hops):
            return None
        if self._bounds.objection(link.url, hops, is_sitemap=role == Role.SITEMAP):
            return None
        is_turn = families.is_pager(link) and not families.is_calendar(families.family_of(link.url))
        depth, turns = source.depth + (not is_turn), source.turns + is_turn
        priority = Priority.START if role == Role.SITEMAP else priority
        return Queued(link.url, link.key, depth, turns=turns, hops=hops, priority=priority, role=role)

    def _within(self, family: str, source: Queued, link: Link, barren: int) -> Queued | None:
        """A link to the page's like: its next page, another month, one more filter."""
        if (queued := self._across(source, link, Priority.UNLIKELY if barren else priority_of(link))) is None:
            return None
        is_calendar, is_same_list = families.is_calendar(family), families.is_same_list(source.key, link.key)
        is_next_page = not barren and families.is_successor(source.key, link.key)
        is_turn = families.is_pager(link) or is_same_list or is_next_page
        # Whether a list has run dry is told by its own pages alone, whatever its filters have shown.
        is_variant = not is_turn if is_calendar else not is_same_list and families.combines_filters(link.url)
        depth, turns = source.depth + (not is_turn), source.turns + is_turn
        # A weekly event is news for ever. But numbered orders, such as 2050-1 and 2060-1, only look like months.
        if is_calendar and families.is_far_ahead(link.url) and (is_turn or not families.is_far_ahead(source.url)):
            barren = barren or 1
        suspect = bool(barren) and (is_variant or (source.suspect and not is_calendar))
        return replace(queued, depth=depth, turns=turns, barren=barren, suspect=suspect)

    def _scripts(self, capture: Capture, source: Queued) -> Iterator[Queued]:
        for url in capture.signs.scripts:
            key = self._plan.spelling.key(url)
            if key not in self._queued and not is_library(url) and self._bounds.allows(url):
                yield Queued(url, key, source.depth, priority=Priority.UNLIKELY, role=Role.SCRIPT, context=capture.url)

    def _may_hop(self, link: Link, hops: int) -> bool:
        """The last hop must be to a document. One before it may be to a page, which may lead to documents."""
        most = self._bounds.document_hops
        return hops <= most and (looks_like_document(link) or (hops < most and not link.navigation))

    def _is_news(self, queued: Queued) -> bool:
        # A guess is remembered as less than any link, so that a link to the same address is passed on.
        standing = queued.priority if queued.role != Role.GUESS else Priority.UNLIKELY + 1
        if self._queued.get(queued.key, standing + 1) <= standing:
            return False
        self._queued[queued.key] = standing
        if len(self._queued) > _REMEMBERED:
            self._queued.popitem(last=False)
        return True

    def _in_turn(self, queued: Queued) -> Queued:
        """The first address of every section, then the second of each, and so on."""
        if queued.priority == Priority.START and queued.role == Role.SITEMAP:
            return queued
        self._in_section[section := section_of(queued.url)] += 1
        return replace(queued, priority=self._in_section[section])


def _items(page: Capture, kin: list[Link]) -> list[str]:
    """One script may serve a list and its items. Their ids are new on every page, while filters soon repeat."""
    listed = (link for link in kin if not (link.navigation or families.is_pager(link)))
    return [pair for link in listed for pair in families.new_parameters(page.key, link.key)]
