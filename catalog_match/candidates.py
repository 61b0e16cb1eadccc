"""Drafting the preliminary MARC record of a publication. It states only what the publication or its site shows."""

from datetime import date

from pymarc import Record

from catalog_match.drafting.codes import control_fields, identifiers, leader
from catalog_match.drafting.description import description, title_field
from catalog_match.drafting.headings import headings
from catalog_match.drafting.locations import locations, other_versions, web_links
from catalog_match.drafting.model import Access, Candidate
from catalog_match.drafting.notes import notes
from catalog_match.fitting import clean, fitted
from catalog_match.transcription import personal_names

__all__ = ["Access", "Candidate", "draft_record"]


def draft_record(candidate: Candidate, organization_code: str | None, today: date) -> Record:
    metadata = candidate.metadata
    names, links = personal_names(metadata.authors), web_links(candidate.links)
    fields = [
        *control_fields(candidate, today),
        *identifiers(metadata, clean(organization_code)),
        *headings(candidate, names, today),
        title_field(metadata, names),
        *description(candidate),
        *notes(candidate, links),
        *other_versions(candidate.verdict),
        *locations([] if candidate.vanished else links),
    ]
    return fitted(Record(fields=sorted(fields, key=lambda field: field.tag), leader=leader(candidate)))
