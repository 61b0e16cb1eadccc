"""Linking an agency's publications to their versions, issues and translations, and noting what overwrote what."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from engine.reading.document import Document
from govharvest.workspace.lineages import Lineage, Relative, Transition
from govharvest.workspace.publications import Publication, PublicationFile
from grouping.versions.claims import claims_of
from grouping.versions.ordering import precedence
from grouping.versions.relations import EARLIER_VERSION, Link, relations_among
from grouping.versions.versions import Version

_MOST_TRANSITIONS_KEPT = 20  # of each kind: suspicious, and not


def with_overwrites(current: Iterable[Publication], earlier: Iterable[Publication]) -> Iterator[Publication]:
    """Each with a Transition for every file that stands where another stood, be that its own or an old edition's."""
    latest_last = sorted((each for each in earlier if each.listed), key=lambda each: (each.last_seen, each.first_seen))
    stood = {file.key: (before, file) for before in latest_last for file in before.files}
    for now in current:
        kept = {each.files: each for each in now.lineage.transitions}
        for file in now.files if now.listed and now.change != "vanished" else ():
            before, old = stood.get(file.key, (now, file))
            if not set(old.marks) & set(file.marks) and before.last_seen <= now.last_seen:
                kept.setdefault((old.sha256, file.sha256), _transition(before, old, now, file, overwritten=True))
        yield _with(now, transitions=_latest(list(kept.values())))


def with_relatives(current: Sequence[Publication]) -> list[Publication]:
    """`current` is all of an agency's publications, since those that have vanished are the earlier editions."""
    of_id = {each.id: each for each in current}
    versions = {each.id: _version(each) for each in current if each.listed and not each.is_fragment}
    at_address = {
        file.key: versions[id] for id in versions for file in of_id[id].files if of_id[id].change != "vanished"
    }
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
    kept = {files: each for files, each in known.items() if each.overwritten}
    for before in predecessors:
        if not (before.has_parts or now.has_parts):
            new = _transition(before, before.head, now, now.head, overwritten=False)
            old = known.get(new.files, new)
            kept.setdefault(new.files, old if old.announced == new.announced else new)
    return tuple(kept.values())


def _transition(
    before: Publication, old: PublicationFile, now: Publication, file: PublicationFile, *, overwritten: bool
) -> Transition:
    order = precedence(_version(before), _version(now))
    noticed = now.last_tried_in, now.last_seen.date().isoformat()
    announced = order.stated and order.is_earlier
    return Transition(before.id, old.url, old.sha256, file.url, file.sha256, overwritten, announced, *noticed)


def _latest(transitions: Sequence[Transition]) -> tuple[Transition, ...]:
    """A page that changes at every crawl must neither grow without end nor push a flag out."""
    settled = [each for each in transitions if not each.is_due]
    by_kind = ([each for each in settled if each.is_suspicious == wanted] for wanted in (True, False))
    dropped = {each.files for kind in by_kind for each in kind[:-_MOST_TRANSITIONS_KEPT]}
    return tuple(each for each in transitions if each.files not in dropped)


def _with(publication: Publication, transitions: tuple[Transition, ...]) -> Publication:
    if transitions == publication.lineage.transitions:
        return publication
    return replace(publication, lineage=replace(publication.lineage, transitions=transitions))


def _version(publication: Publication) -> Version:
    claims = publication.lineage.claims or claims_of(Document(publication.format, ()), publication.metadata)
    head = publication.head
    return Version(publication.id, head.sha256, claims, publication.sketch, head.url, publication.first_seen)


def _relative(link: Link, of_id: Mapping[str, Publication]) -> Relative:
    other = of_id[link.to.key]
    said = other.metadata
    described = said.title, link.to.statement, said.edition, said.year, said.language
    return Relative(link.kind, other.id, other.head.url, *described, link.reasons)
