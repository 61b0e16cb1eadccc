"""The candidate record of each entry, and what the catalogs suggest for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from pymarc import Record

from catalog_match import entry as catalogued
from catalog_match.candidates import Access, Candidate, Edition, Part, draft_record
from catalog_match.catalog import Catalog
from catalog_match.drafting.twins import can_be_copied
from catalog_match.suggesting.suggester import Suggester
from govharvest.reports.entries import Entry, is_candidate
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import is_as_accepted
from govharvest.workspace.texts import subject_of
from grouping.divisions import Division, in_heading
from grouping.languages import NAMES
from grouping.model import LIKE_A_BOOK, LISTS_THEM
from grouping.versions.relations import EARLIER_ISSUE, EARLIER_VERSION, LATER_ISSUE, LATER_VERSION, TRANSLATION
from grouping.versions.supersession import SUPERSEDED_BY, SUPERSEDES

_RELATIONSHIPS = {
    EARLIER_VERSION: "Revision of",
    LATER_VERSION: "Revised as",
    SUPERSEDES: "Replacement of",
    SUPERSEDED_BY: "Replaced by",
}


class Drafter:
    def __init__(self, catalogs: Sequence[Catalog], organization_code: str, workspace: Workspace | None = None) -> None:
        """The workspace has a publication's text, which shows its scale, its SuDoc number and the case of its title."""
        self._catalogs, self._organization_code, self._workspace = catalogs, organization_code or None, workspace
        self._suggester = Suggester(catalogs)
        self._today = datetime.now(UTC).date()

    def record(self, entry: Entry) -> Record:
        candidate = self._candidate(entry)
        return draft_record(candidate, self._organization_code, self._today, self._suggester.for_the_record(candidate))

    def suggestions(self, entry: Entry) -> list[Json]:
        """Each has `field`, `value`, `confidence`, `basis` and `in_record`. What is catalogued needs none."""
        verdict = entry.publication.verdict
        if not is_candidate(verdict.verdict, verdict.records, entry.review):
            return []
        return [
            {"field": each.field.tag, "value": each.value}
            | {"confidence": each.confidence, "basis": each.basis, "in_record": each.in_record}
            for each in self._suggester.all(self._candidate(entry))
        ]

    def _candidate(self, entry: Entry) -> Candidate:
        publication, decision = entry.publication, entry.publication.scope_decision
        lineage = publication.lineage
        altered = (each for each in lineage.transitions if each.is_suspicious and each.overwritten)
        page = entry.review.run.page if entry.review and entry.review.run else None
        candidate = Candidate(
            id=publication.id,
            metadata=publication.metadata,
            verdict=publication.verdict,
            agency=entry.agency,
            format=publication.format,
            links=(Access(page, role="contents"),) if page else tuple(_links(publication)),
            viewed=publication.last_seen.date(),
            vanished=publication.change == "vanished" and not page,
            fragment=publication.is_fragment,
            parts=_parts(publication),
            kind=decision.kind,
            catalog_only=decision.catalog_only,
            record_as=entry.record_as,
            missing=tuple(each.sentence for each in publication.grouping.missing if not each.sha256),
            withdrawn=tuple(each.label for each in publication.grouping.missing if each.sha256),
            supersessions=tuple(each.sentence for each in lineage.claims.supersessions) if lineage.claims else (),
            editions=tuple(_editions(publication)),
            has_other_issues=any(each.kind in (EARLIER_ISSUE, LATER_ISSUE) for each in lineage.relatives),
            altered_on=max((each.noticed_on for each in altered), default=None),
            is_reviewed=is_as_accepted(publication, entry.review),
        )
        return replace(self._with_text(candidate, publication), twin=self._twin(candidate))

    def _with_text(self, candidate: Candidate, publication: Publication) -> Candidate:
        if not self._workspace:
            return candidate
        with self._workspace.database.reading() as connection:
            read = subject_of(connection, publication.head.key, publication.head.sha256)
        if not read:
            return candidate
        return replace(candidate, text=read.text("text"), link_texts=tuple(each.text for each in read.context.mentions))

    def _twin(self, candidate: Candidate) -> catalogued.Entry | None:
        """The record of the print version before that of a reproduction."""
        verdict = candidate.verdict
        if verdict.verdict != "tangible" or candidate.is_continuing:
            return None
        found = (each.entry(id) for each in self._catalogs if each.name == verdict.catalog for id in verdict.records)
        fit = (record for record in found if record and can_be_copied(record))
        return min(fit, key=lambda record: record.carrier != "Print", default=None)


def _editions(publication: Publication) -> Iterator[Edition]:
    for each in publication.lineage.relatives:
        language = NAMES.get(each.language or "", "another language")
        relationship = f"Also issued in {language}" if each.kind == TRANSLATION else _RELATIONSHIPS.get(each.kind)
        if relationship:
            yield Edition(relationship, each.id, each.title, each.edition, each.year)


def _parts(publication: Publication) -> tuple[Part, ...]:
    """A part that comes in two formats is one part."""
    if not publication.has_parts:
        return ()
    labels = (file.label for file in publication.files if file.role == "part" or (file.role == "head" and file.label))
    divisions = {label or "": in_heading(label or "") for label in labels}
    if publication.grouping.is_ordered_by_hand:
        return tuple(Part(label, each.kind, each.number) if each else Part(label) for label, each in divisions.items())
    known = sorted(((each.order, label, each) for label, each in divisions.items() if each), key=lambda each: each[0])
    unknown = (Part(label) for label, each in divisions.items() if not each)
    return (*(Part(label, each.kind, each.number) for _, label, each in known), *unknown)


def _links(publication: Publication) -> Iterator[Access]:
    has_parts = publication.has_parts
    contents = _contents_page(publication) if has_parts else None
    if contents:
        yield Access(contents, "Contents", "contents")
    for file in publication.files:
        division = file.division or Division("whole")
        is_part = file.role == "part" or (has_parts and division.kind != "whole")
        if file.role != "copy":
            yield Access(file.url, file.label, "part" if is_part else "file")
    if publication.grouping.landing_page:
        yield Access(publication.grouping.landing_page, role="landing")


def _contents_page(publication: Publication) -> str | None:
    """The page that listed the parts, or the first page of a book of web pages."""
    grouping = publication.grouping
    pages = (grouping.landing_page, *(file.url for file in publication.files if file.role in ("head", "format")))
    listings = [reason for reason in grouping.reasons if LISTS_THEM in reason]
    listing = next((url for url in pages if url and any(each.startswith(f"{url} ") for each in listings)), None)
    is_a_web_book = publication.format == "html" and any(LIKE_A_BOOK in each for each in grouping.reasons)
    return listing or (publication.head.url if is_a_web_book else None)
