"""From a publication's files to all that they load, and to where each of their links leads."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from crawler.archiving.store import Archives, StoreUnavailable
from crawler.model import Link
from crawler.offline.linking import Reference, Use
from crawler.spelling import Spelling
from crawler.urls import canonical
from engine.runner import Failure, Workers
from govharvest.pipeline.packaging import jobs
from govharvest.pipeline.packaging.contents import REQUISITE, WITHDRAWN, Contents, Lack, Member
from govharvest.workspace.fetched import History, Way
from govharvest.workspace.publications import Publication

Result = TypeVar("Result")

_MOST_FRAMES_DEEP = 3  # or a page that frames the next would bring in a whole site
_MOST_REQUISITES = 20_000


def gather(publication: Publication, history: History, spelling: Spelling, workers: Workers[Archives]) -> Contents:
    return _Gatherer(publication, history, spelling, workers).contents()


def results(
    workers: Workers[Archives], function: Callable[[Archives, jobs.Job], Result], members: Sequence[Member]
) -> Iterator[tuple[Member, Result]]:
    """As they are ready. A member that fails gets the reason instead."""
    by_key = {each.fetched.key: each for each in members}
    for job, result in workers.map(function, (each.job() for each in members)):
        if isinstance(result, Failure):
            if result.reason.startswith(jobs.STORE_AWAY):  # no fault of the member, and no bag must say so
                raise StoreUnavailable(result.reason.removeprefix(jobs.STORE_AWAY))
            by_key[job.fetched.key].problem = result.reason
        else:
            yield by_key[job.fetched.key], result


class _Gatherer:
    def __init__(
        self, publication: Publication, history: History, spelling: Spelling, workers: Workers[Archives]
    ) -> None:
        self._history, self._spelling, self._workers = history, spelling, workers
        self._folders = history.imported_folders()
        self._members: dict[str, Member] = {}
        self._by_mark: dict[str, Member] = {}
        self._ways: dict[str, Way] = {}
        self._lacking: dict[str, Lack] = {}
        for file in publication.files:
            self._add(Member(history.of_file(file.key, file.url, file.sha256), file.role, file.label))
        for file in publication.grouping.withdrawn:
            self._add(Member(history.of_file(file.key, file.url, file.sha256), WITHDRAWN, file.label))
        for file in sorted(publication.files, key=lambda each: each.role == "copy"):
            member = self._members[file.key]
            if file.role == "copy":
                member.same_as = self._by_mark.get(file.sha256) or self._by_mark.get(file.content)
            for mark in file.marks:
                self._by_mark.setdefault(mark, member.same_as or member)
        self._former = dict.fromkeys(map(canonical, publication.grouping.former_addresses), publication.head.key)

    def contents(self) -> Contents:
        references: list[tuple[Member, Reference]] = []
        done = 0
        while new := list(self._members.values())[done:]:
            done += len(new)
            for member, kind in results(self._workers, jobs.kind_of, new):
                member.kind = kind
            used = [each for each in new if each.is_rewritten and not each.is_error_page]
            found = dict(results(self._workers, jobs.references_in, used))
            # In the members' order, not the workers', so that the same publication always gets the same names.
            asked = [(member, reference) for member in new for reference in found.get(member, ())]
            for member, reference in asked:
                self._take_in(member, reference)
            references += asked
        for member, reference in references:
            self._connect(member, reference)
        members = [each for each in self._members.values() if not each.is_error_page]
        return Contents(members, list(self._lacking.values()))

    def _add(self, member: Member) -> None:
        member.root = next((each for each in self._folders if member.fetched.url.startswith(each)), None)
        self._members.setdefault(member.fetched.key, member)

    def _take_in(self, source: Member, reference: Reference) -> None:
        if reference.use is Use.LINK or self._held(source, reference) or len(self._members) >= _MOST_REQUISITES:
            return
        depth = source.frames_deep + 1 if reference.use is Use.FRAME else 0
        if (fetched := self._way(source, reference).end) and depth <= _MOST_FRAMES_DEEP:
            self._add(Member(fetched, REQUISITE, use=reference.use, frames_deep=depth))

    def _connect(self, source: Member, reference: Reference) -> None:
        target = self._held(source, reference)
        if target is None:
            reason = self._way(source, reference).problem or "it is beyond the limits of a package"
        elif not (reason := target.objection(reference.use) or ""):
            source.leads_to[reference] = target
        if reason and reference.use is not Use.LINK:
            lack = self._lacking.setdefault(reference.url, Lack(*reference, reason, []))
            if source.fetched.url not in lack.needed_by[-1:]:
                lack.needed_by.append(source.fetched.url)

    def _held(self, source: Member, reference: Reference) -> Member | None:
        """At that address, at one that it redirects to, or with the bytes that it gives."""
        way = self._way(source, reference)
        keys = (canonical(reference.url), *way.keys)
        held = (self._members.get(key) or self._members.get(self._former.get(key, "")) for key in keys)
        member = next(filter(None, held), None) or (self._by_mark.get(way.end.payload.sha256) if way.end else None)
        return member and (member.same_as or member)

    def _way(self, source: Member, reference: Reference) -> Way:
        if (url := reference.url) not in self._ways:
            key, near = self._spelling.link(Link(url, canonical(url))).key, source.fetched.at
            way = self._history.way(key, near)
            # An imported archive has the plain keys, whatever the agency's settings.
            plain = self._history.way(canonical(url), near) if not way.end and key != canonical(url) else way
            self._ways[url] = plain if plain.end else way
        return self._ways[url]
