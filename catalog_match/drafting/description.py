"""Title, edition, imprint, extent and series."""

from collections.abc import Iterator

from pymarc import Field

from catalog_match.drafting.fields import OUTSIDE_THE_PUBLICATION, as_found, field, phrase, source_of, year_of
from catalog_match.drafting.materials import extent_of, material_of
from catalog_match.drafting.model import Candidate
from catalog_match.keys.languages import marc_language
from catalog_match.transcription import in_a_list, non_filing_characters, with_period
from engine.metadata.model import Metadata
from engine.metadata.names import heading_parts
from engine.metadata.vocabulary import squeezed

_MAX_NAMES_IN_245 = 10


def title_field(metadata: Metadata, names: list[str]) -> Field:
    title, subtitle = transcribed_title(metadata)
    non_filing = non_filing_characters(title, marc_language(metadata.language))
    parts = [["a", title or _devised_title(metadata)]]
    for mark, code, text in ((" :", "b", subtitle), (" /", "c", _responsibility(metadata, names))):
        if text:
            parts[-1][1] += mark
            parts.append([code, text])
    parts[-1][1] = with_period(parts[-1][1])
    return field("245", f"{int(bool(names))}{non_filing}", *((code, text) for code, text in parts))


def transcribed_title(metadata: Metadata) -> tuple[str, str]:
    title, subtitle = phrase(metadata.title), phrase(metadata.subtitle)
    return (title, subtitle) if title else (subtitle, "")


def _devised_title(metadata: Metadata) -> str:
    number = next(filter(None, map(phrase, metadata.report_numbers)), None)
    return f"[Publication {number}]" if number else "[Untitled publication]"


def _responsibility(metadata: Metadata, names: list[str]) -> str:
    """As printed, after the authors if it credits someone else."""
    listed = in_a_list(names) if len(names) <= _MAX_NAMES_IN_245 else f"{names[0]} [and {len(names) - 1} others]"
    authors, printed = as_found(listed, metadata, "authors"), phrase(metadata.responsibility)
    credited = [squeezed(heading_parts(name).family) in squeezed(printed) for name in names] if printed else []
    if any(credited):
        return printed if all(credited) else authors
    return " ; ".join(filter(None, (authors, printed)))


def description(candidate: Candidate) -> Iterator[Field]:
    metadata, material = candidate.metadata, material_of(candidate.format)
    if edition := as_found(phrase(metadata.edition), metadata, "edition"):
        yield field("250", "  ", ("a", with_period(edition)))
    place, publisher = f"{_place(metadata)} :", f"{_publisher(candidate)},"
    yield field("264", " 1", ("a", place), ("b", publisher), ("c", _date_of_publication(metadata)))
    series, extent = phrase(metadata.series), extent_of(material, metadata.page_count)
    yield field("300", "  ", ("a", f"1 online resource{f' ({extent})' * bool(extent)}{'.' * bool(series)}"))
    yield field("336", "  ", ("a", material.content[0]), ("b", material.content[1]), ("2", "rdacontent"))
    yield field("337", "  ", ("a", "computer"), ("b", "c"), ("2", "rdamedia"))
    yield field("338", "  ", ("a", "online resource"), ("b", "cr"), ("2", "rdacarrier"))
    if series:
        name, mark, number = series.partition(" ; ")
        yield field("490", "0 ", ("a", f"{name}{mark}".rstrip()), ("v", number))


def _place(metadata: Metadata) -> str:
    if not (place := phrase(metadata.place)):
        return "[Place of publication not identified]"
    # Where the publisher has its seat is only probably where it published.
    return f"[{place}?]" if source_of(metadata, "place") == "agency" else as_found(place, metadata, "place")


def _publisher(candidate: Candidate) -> str:
    printed = as_found(phrase(candidate.metadata.publisher), candidate.metadata, "publisher")
    return printed or f"[{phrase(candidate.agency) or 'publisher not identified'}]"


def _date_of_publication(metadata: Metadata) -> str:
    if not (year := year_of(metadata)):
        return "[date of publication not identified]"
    source = source_of(metadata, "year")
    if source == "file properties":
        return f"[{year}?]"
    return f"[{year}]" if source in OUTSIDE_THE_PUBLICATION else f"{year}."
