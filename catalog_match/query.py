"""What is known of a publication, in the terms of matching."""

from collections.abc import Sequence
from dataclasses import dataclass

from catalog_match.keys import addresses, issuers, numbers
from catalog_match.keys.issuers import Body
from catalog_match.keys.languages import marc_language
from catalog_match.keys.numbers import Number
from catalog_match.keys.titles import Title
from catalog_match.keys.words import word_set, words
from engine.metadata.model import Metadata

MAX_VALUES = 50  # of numbers, addresses or authors
_NOT_SURNAMES = word_set("jr sr ii iii iv dr phd van von de la del")


@dataclass(frozen=True, slots=True)
class Query:
    title: Title | None
    year: int | None
    numbers: list[Number]
    addresses: set[str]
    publisher: Body  # as printed or cited
    site_owner: Body  # the issuer, unless the publication says otherwise
    names: set[str]  # the words of the authors' names
    language: str | None
    edition: str
    pages: int | None

    @classmethod
    def of(cls, metadata: Metadata, urls: Sequence[str], agency: str | None) -> "Query":
        title = Title.of(metadata.title or "", f"{metadata.title or ''} {metadata.subtitle or ''}")
        evidence = metadata.evidence.get("publisher")
        assumed = evidence is not None and evidence.source == "agency"
        keys = [key for url in urls[:MAX_VALUES] if (key := addresses.url_key(url))]
        names = {word for author in metadata.authors[:MAX_VALUES] for word in words(author) if len(word) > 1}
        printed_numbers = metadata.report_numbers[:MAX_VALUES]
        return cls(
            title=title if title.words else None,
            year=metadata.year,
            numbers=numbers.numbers(printed_numbers),
            addresses={*keys, addresses.doi_key(metadata.doi)} if metadata.doi else set(keys),
            publisher=() if assumed else issuers.body(metadata.publisher or ""),
            site_owner=issuers.body(agency or (metadata.publisher if assumed else None) or ""),
            names=names - _NOT_SURNAMES,
            language=marc_language(metadata.language),
            edition=" ".join([metadata.edition or "", *map(numbers.qualifier, printed_numbers)]).strip(),
            pages=metadata.page_count,
        )
