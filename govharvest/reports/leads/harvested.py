"""Whether the workspace holds a cited report already, under any agency."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from govharvest.errors import WrongCall
from govharvest.pipeline.scoping.finding import keys_for
from govharvest.reports.leads.marks import Marks, marks_of, shared_proof
from govharvest.reports.leads.works import MOST_COMPARED, Work
from govharvest.reports.values import Json
from govharvest.workspace import copies
from govharvest.workspace.holders import Holder
from govharvest.workspace.identities import hosts, identities, loose_addresses

Name = tuple[str | None, str | None]  # the id of a publication, or the path of a loose file


class Harvest:
    def __init__(self, connection: Connection, headers: Iterable[tuple[Holder, Json]]) -> None:
        """`headers` has the title, year and DOI that were extracted from each file."""
        self._connection, self._hosts = connection, hosts(connection)
        self._under: dict[str, list[tuple[Name, Marks]]] = defaultdict(list)
        self._own: dict[Name, list[Marks]] = defaultdict(list)
        numbers: dict[str | None, list[str]] = {}
        for each in identities(connection):
            fields = each.fields
            numbers[each.id] = [*(fields["report_numbers"] or ()), *filter(None, [fields["series"]])]
            self._add(
                (each.id, None), marks_of(_title(fields), fields["year"], numbers[each.id], fields["doi"], each.urls)
            )
        for path, url in loose_addresses(connection):
            self._add((None, path), marks_of(None, None, urls=[url]))
        for holder, header in headers:
            marks = marks_of(_title(header), header["year"], numbers.get(holder.publication, ()), header["doi"])
            self._add((holder.publication, holder.path), marks)

    def holding(self, work: Work, citers: Iterable[Holder]) -> Json | None:
        """The value of the key `harvested`."""
        for marks in work.marks[:MOST_COMPARED]:
            for key in marks.lookups():
                for name, held in self._under.get(key, [])[: MOST_COMPARED * 4]:
                    if proof := _proof(marks, held):
                        return _held(name, proof)
        for name in dict.fromkeys((each.publication, each.path) for each in citers):
            if any(_is_itself(work.marks[0], own) for own in self._own.get(name, ())):
                return _held(name, "title")
        urls = dict.fromkeys(each.url for each in work.reports if each.url) if any(m.urls for m in work.marks) else ()
        return _held((None, None), "address") if any(map(self._has_fetched, list(urls)[:MOST_COMPARED])) else None

    def _add(self, name: Name, marks: Marks) -> None:
        self._own[name].append(marks)
        for key in marks.lookups():
            self._under[key].append((name, marks))

    def _has_fetched(self, url: str) -> bool:
        """As a file that is in no publication, or through a redirect."""
        if url.partition("://")[2].partition("/")[0].lower().removeprefix("www.") in self._hosts:
            with suppress(WrongCall):
                return bool(copies.held_at(self._connection, keys_for(url)))
        return False


def _proof(cited: Marks, held: Marks) -> str | None:
    if set(cited.urls) & set(held.urls):
        return "address"
    proof = shared_proof(replace(cited, issuer=None), held)
    is_vague = proof == "title" and not (cited.year and cited.year == held.year and cited.is_distinctive)
    return None if is_vague else proof


def _is_itself(cited: Marks, own: Marks) -> bool:
    """A suggested citation needs less proof. An earlier edition under the same title is another report."""
    if set(cited.titles).isdisjoint(own.titles):
        return False
    unowned = replace(cited, issuer=None, is_distinctive=True)
    return shared_proof(unowned, replace(own, is_distinctive=True)) is not None


def _title(fields: Json) -> str:
    return ": ".join(filter(None, (fields["title"], fields["subtitle"])))


def _held(name: Name, proof: str) -> Json:
    return {"publication": name[0], "path": name[1], "proof": proof}
