"""One file, as far as its place among others is concerned."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from engine.metadata.model import Metadata
from engine.reading.document import Document
from grouping.sketches import sketch_of
from grouping.versions.claims import Claims, claims_of
from grouping.versions.numbers import Number, read_number
from grouping.versions.titles import Title, read_title


@dataclass(frozen=True, eq=False)
class Version:
    key: str
    sha256: str
    claims: Claims
    sketch: str
    url: str | None = None
    modified: datetime | None = None  # by the file system, or when a crawl first saw it
    named: int = 0  # its place, where a person has named just two files

    @property
    def statement(self) -> str | None:
        """What it says of its number, version and date."""
        return self.claims.statement

    @cached_property
    def title(self) -> Title:
        return read_title(self.claims)

    @cached_property
    def numbers(self) -> list[Number]:
        return list(filter(None, map(read_number, self.claims.numbers)))

    def cited(self, kind: str) -> list[Number]:
        """The numbers that it names in statements of this kind."""
        printed = (number for each in self.claims.supersessions if each.kind == kind for number in each.cited_numbers)
        return list(filter(None, map(read_number, printed)))


def version_of(
    document: Document,
    metadata: Metadata,
    *,
    key: str,
    sha256: str,
    url: str | None = None,
    modified: datetime | None = None,
) -> Version:
    return Version(key, sha256, claims_of(document, metadata), sketch_of(document), url, modified)
