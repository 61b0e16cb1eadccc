"""Drafting the preliminary MARC record of a publication. What neither it nor its site shows is marked with an 883."""

from collections.abc import Iterator, Sequence
from datetime import date

from pymarc import Field, Record

from catalog_match.drafting import twins
from catalog_match.drafting.codes import cataloging_source, control_fields, identifiers, leader
from catalog_match.drafting.description import description, extent, physical_description, series_statement
from catalog_match.drafting.fields import field, is_typed, phrase
from catalog_match.drafting.genres import genres
from catalog_match.drafting.headings import headings, issuer
from catalog_match.drafting.locations import locations, other_versions, web_links
from catalog_match.drafting.materials import material_of
from catalog_match.drafting.model import Access, Candidate, Edition, Part
from catalog_match.drafting.notes import cautions, notes, source_of_description
from catalog_match.drafting.parts import contents_note
from catalog_match.drafting.printed import class_number
from catalog_match.drafting.provenance import Provenance
from catalog_match.drafting.relatives import other_editions
from catalog_match.drafting.titles import Title, title_field, title_of, variant_titles
from catalog_match.entry import Entry
from catalog_match.suggesting.model import Suggestion
from catalog_match.transcription import personal_names

__all__ = ["Access", "Candidate", "Edition", "Part", "draft_record"]

# Of our own fields, those that stay beside a twin's description, unless it has the like.
_BESIDE_A_TWIN = ("020", "022", "024", "086", "088", "264", "336", "337", "338", "505", "506", "520", "653")
# Where a person's correction of each field goes, in place of what a twin has there.
_TAGS = {
    **dict.fromkeys(("title", "subtitle", "responsibility"), ("245",)),
    **dict.fromkeys(("year", "publisher", "place"), ("264",)),
    "authors": ("100", "245", "700"),
    "report_numbers": ("088",),
    "edition": ("250",),
    "series": ("490",),
    "issn": ("022",),
    "abstract": ("520",),
    "keywords": ("653",),
}
_CODED = {"year": (6, 15), "language": (35, 38)}  # positions of the 008


def draft_record(
    candidate: Candidate, organization_code: str | None, today: date, suggestions: Sequence[Suggestion] = ()
) -> Record:
    """It may be longer than MARC allows: `write_records` fits it."""
    title, links, provenance = title_of(candidate), web_links(candidate.links), Provenance(today)
    accepted = [each for each in suggestions if each.in_record]
    suggested = [marked for each in accepted for marked in provenance.marked([each.field], each.basis, each.confidence)]
    if candidate.twin:
        described = _described_from(candidate.twin, candidate, provenance)
    else:
        described = [*_described(candidate, title, suggested, provenance)]
    fields = [
        *control_fields(candidate, today),
        cataloging_source(phrase(organization_code)),
        *described,
        *suggested,
        *cautions(candidate, links),
        *source_of_description(candidate, links, title),
        *other_editions(candidate),
        *other_versions(candidate),
        *locations([] if candidate.vanished else links),
        *provenance.fields,
    ]
    # Among subjects, the order says which comes first.
    fields.sort(key=lambda each: "600" if "600" <= each.tag < "653" else each.tag)
    record = Record(fields=fields, leader=leader(candidate, title), force_utf8=True)
    if candidate.twin:
        fixed = record["008"]
        own = fixed.data or ""
        codes = twins.copied_codes(own, candidate.twin, material_of(candidate).type_of_record)
        for name, (start, end) in _CODED.items():
            codes = codes[:start] + own[start:end] + codes[end:] if is_typed(candidate.metadata, name) else codes
        fixed.data = codes
    return record


def _stated(candidate: Candidate, names: list[str]) -> Iterator[Field]:
    yield from identifiers(candidate)
    if not candidate.is_serial and (number := class_number(candidate)):
        yield field("086", "0 ", ("a", number))
    yield from description(candidate)
    yield from notes(candidate)
    yield from contents_note(candidate)
    yield from headings(candidate, names)


def _described(candidate: Candidate, title: Title, suggested: list[Field], provenance: Provenance) -> Iterator[Field]:
    names = [] if candidate.is_serial else personal_names(candidate.metadata.authors)
    series = list(series_statement(candidate, any(each.tag.startswith("8") for each in suggested)))
    yield from _stated(candidate, names)
    yield title_field(candidate, title, names)
    yield from variant_titles(candidate, title)
    yield physical_description(extent(candidate), "", bool(series))
    yield from series
    yield from genres(candidate, provenance)
    yield from issuer(candidate, next((each for each in suggested if each.tag == "710"), None), provenance)


def _described_from(twin: Entry, candidate: Candidate, provenance: Provenance) -> list[Field]:
    typed = {tag for name, tags in _TAGS.items() if is_typed(candidate.metadata, name) for tag in tags}
    names = personal_names(candidate.metadata.authors) if "100" in typed else []
    replaced = typed | ({"110", "111"} if names else set())
    copied = [each for each in twins.copied_fields(twin) if each.tag not in replaced]
    tags = {each.tag for each in copied}
    stated = [*_stated(candidate, names), *series_statement(candidate, any(tag.startswith("8") for tag in tags))]
    own = [each for each in stated if each.tag in (*_BESIDE_A_TWIN, *typed) and each.tag not in tags]
    has_main_entry = bool(names) or any(tag.startswith("1") for tag in tags)
    if "245" in typed:
        own.append(title := title_field(candidate, title_of(candidate), personal_names(candidate.metadata.authors)))
        title.indicator1 = f"{has_main_entry:d}"
    else:
        copied.append(twins.copied_title(twin, has_main_entry))
    pages, illustrations = twins.copied_extent(twin)
    has_series = any(each.tag == "490" for each in (*own, *copied))
    copied.append(physical_description(pages or extent(candidate), illustrations, has_series))
    basis = f"copied, with 008{'' if '245' in typed else ' and 245'}, from the {twin.carrier.lower()} version record"
    return [*own, *provenance.marked(copied, basis)]
