"""Linking an agency's publications to their versions, issues and translations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.reading.document import Document
from govharvest.workspace.lineages import Lineage, Relative, Transition
from govharvest.workspace.publications import Publication
from grouping.versions.claims import claims_of
from grouping.versions.ordering import precedence
from grouping.versions.relations import EARLIER_VERSION, Link, relations_among
from grouping.versions.versions import Version


def with_relatives(current: Sequence[Publication]) -> list[Publication]:
    """`current` is all of an agency's publications, since those that have vanished are the earlier editions."""
    of_id = {each.id: each for each in current}
    versions = {each.id: _version(each) for each in current if each.listed and not each.is_fragment}
    at_address = {file.key: versions[id] for id in versions for file in of_id[id].files if of_id[id].is_present}
    offered = (
        (version, at_address[key])
        for id, version in versions.items()
        for key in of_id[id].grouping.in_other_languages
        if key in at_address
    )
    found = relations_among(list(versions.values()), offered)
    places = {place.version.key: (family, place) for family in found.families for place in family.places}
    related = []
    for each in current:
        links = found.links.get(versions[each.id], ()) if each.id in versions else ()
        family, place = places.get(each.id, (None, None))
        before = [of_id[link.to.key] for link in links if link.kind == EARLIER_VERSION]
        lineage = Lineage(
            each.lineage.claims,
            family.places[0].version.key if family else None,
            place.order if place else None,
            tuple(_relative(link, of_id) for link in links),
            _transitions(each, before),
        )
        related.append(each if lineage == each.lineage else replace(each, lineage=lineage))
    return related


def _transitions(now: Publication, predecessors: Sequence[Publication]) -> tuple[Transition, ...]:
    """The cover of a manual in parts is not to be held against a whole, so only single files are compared."""
    known = {each.files: each for each in now.lineage.transitions}
    kept = [each for each in now.lineage.transitions if each.overwritten]
    for before in (each for each in predecessors if not (each.has_parts or now.has_parts)):
        files = before.head.url, before.head.sha256, now.head.url, now.head.sha256
        new = Transition(before.id, *files, overwritten=False, announced=announces(before, now))
        if not any(each.files == new.files for each in kept):
            old = known.get(new.files, new)
            kept.append(old if old.announced == new.announced else new)
    return tuple(kept)


def announces(before: Publication, now: Publication) -> bool:
    """Whether it states a later version or date. A cover is not held against one that was never read for that."""
    order = precedence(_version(before), _version(now if before.lineage.claims else replace(now, lineage=Lineage())))
    return order.stated and order.is_earlier


def _version(publication: Publication) -> Version:
    claims = publication.lineage.claims or claims_of(Document(publication.format, ()), publication.metadata)
    head = publication.head
    return Version(publication.id, head.sha256, claims, publication.sketch, head.url, publication.first_seen)


def _relative(link: Link, of_id: Mapping[str, Publication]) -> Relative:
    other = of_id[link.to.key]
    said = other.metadata
    described = said.title, link.to.statement, said.edition, said.year, said.language
    return Relative(link.kind, other.id, other.head.url, *described, link.reasons)
