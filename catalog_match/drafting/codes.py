"""The control fields, and the publication's numbers."""

from collections.abc import Iterator
from datetime import date

from pymarc import Field

from catalog_match.drafting.fields import field, phrase, phrases, year_of
from catalog_match.drafting.materials import material_of
from catalog_match.drafting.model import Candidate
from catalog_match.fitting import clean
from catalog_match.keys.languages import marc_language
from engine.metadata.model import Metadata
from engine.metadata.values.places import find_places

# Every other state's code is its postal code and a "u".
_PLACE_CODES = {"NE": "nbu", "GU": "gu ", "PR": "pr ", "VI": "vi "}


def leader(candidate: Candidate) -> str:
    return f"00000n{material_of(candidate.format).type_of_record}m a22000005i 4500"


def control_fields(candidate: Candidate, today: date) -> Iterator[Field]:
    metadata, material = candidate.metadata, material_of(candidate.format)
    dates = f"s{year}    " if (year := year_of(metadata)) else "nuuuuuuuu"
    language = marc_language(metadata.language) or "und"
    coded = material.coded
    if metadata.degree and material.type_of_record == "a":
        coded = f"{coded[:6]}m   {coded[10:]}"  # the nature of its contents: a thesis
    yield Field("001", data=candidate.id)
    if material.type_of_file:
        yield Field("006", data=f"m     o  {material.type_of_file} f      ")
    yield Field("007", data="cr |||||||||||")
    yield Field("008", data=f"{today:%y%m%d}{dates}{_place_code(metadata)}{coded}{language} d")


def _place_code(metadata: Metadata) -> str:
    place = next(find_places(phrase(metadata.place)), None)
    return _PLACE_CODES.get(place.postal_code, f"{place.postal_code.lower()}u") if place else "xx "


def identifiers(metadata: Metadata, organization: str) -> Iterator[Field]:
    yield from (field("020", "  ", ("a", isbn)) for isbn in phrases(metadata.isbns))
    if issn := phrase(metadata.issn):
        yield field("022", "  ", ("a", issn))
    if doi := clean(metadata.doi):
        yield field("024", "7 ", ("a", doi), ("2", "doi"))
    yield field("040", "  ", ("a", organization), ("b", "eng"), ("e", "rda"), ("e", "pn"), ("c", organization))
    yield from (field("088", "  ", ("a", number)) for number in phrases(metadata.report_numbers))
