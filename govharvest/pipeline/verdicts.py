"""Verdicts for publications, cached under the catalogs' generations and the catalogued copies that were at hand."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection

from catalog_match.catalog import Catalog
from catalog_match.content import Copy
from catalog_match.matching import match
from catalog_match.verdict import Verdict
from crawler.urls import canonical, is_web
from engine.metadata.model import Metadata
from govharvest.errors import WrongCall
from govharvest.pipeline.catalogs import open_catalogs
from govharvest.pipeline.digests import digest, source_digest
from govharvest.pipeline.examining import Fingerprint
from govharvest.pipeline.scoping.finding import keys_for
from govharvest.workspace import copies, reviews
from govharvest.workspace.copies import Held
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication
from grouping.sketches import is_full, resemblance


@dataclass(frozen=True)
class Matcher:
    catalogs: Sequence[Catalog]
    connection: Connection

    def current(self, publication: Publication, agency: str | None) -> Publication:
        """With the verdict of today's catalogs on its fields as people have left them. Nothing is stored."""
        head = publication.head
        # The head of a work in parts is not the work, so its content is not compared.
        is_whole = all(each.role != "part" for each in publication.files)
        content = Fingerprint(*head.marks, publication.format, publication.sketch) if is_whole else None
        urls = self._with_other_addresses(_own_addresses(publication), content)
        landing = self._landing(publication)
        generations = [(each.name, each.generation) for each in self.catalogs]
        described = reviews.as_reviewed(publication, reviews.on(self.connection, publication.id)).metadata
        asked = described, urls, agency, content, landing
        basis = digest(source_digest("catalog_match"), generations, *asked)
        if self._cache_key(basis, publication.verdict) == publication.matched_under:
            return publication
        verdict = self._match(*asked)
        return replace(publication, verdict=verdict, matched_under=self._cache_key(basis, verdict))

    def verdict(
        self, metadata: Metadata, url: str | None, agency: str | None, content: Fingerprint | None = None
    ) -> Verdict:
        """For a file or a citation outside any harvest."""
        return self._match(metadata, self._with_other_addresses([url] if url else [], content), agency, content)

    def _match(
        self,
        metadata: Metadata,
        urls: list[str],
        agency: str | None,
        content: Fingerprint | None,
        landing: Sequence[str] = (),
    ) -> Verdict:
        at_hand = partial(self._copies, content) if content else None
        return match(self.catalogs, metadata, urls, agency, at_hand, landing)

    def _cache_key(self, basis: str, verdict: Verdict) -> str:
        held = self._held(verdict.consulted)
        return digest(basis, [(url, each.key, each.sha256, each.assessment.metadata) for url, each in held])

    def _landing(self, publication: Publication) -> list[str]:
        if not (page := publication.grouping.landing_page):
            return []
        purls = copies.purls_on(self.connection, canonical(page))
        return [page, *purls] if len(purls) == 1 else [page]

    def _with_other_addresses(self, urls: list[str], content: Fingerprint | None) -> list[str]:
        """The same bytes may have been harvested for another agency, or from GPO's own archive."""
        others = copies.addresses_of(self.connection, content.sha256) if content and self.catalogs else []
        return [url for url in dict.fromkeys(urls + others) if not url.startswith("file:")]

    def _held(self, urls: Sequence[str]) -> Iterator[tuple[str, Held]]:
        for url in filter(is_web, urls):
            with suppress(WrongCall):  # a record may hold anything
                yield from ((url, held) for held in copies.held_at(self.connection, keys_for(url)))

    def _copies(self, ours: Fingerprint, urls: Sequence[str]) -> list[Copy]:
        return [_beside(ours, url, held) for url, held in self._held(urls)]


@contextmanager
def open_matcher(workspace: Workspace, against: Sequence[str] = ()) -> Iterator[Matcher]:
    """Against the catalogs with these names, or else against all."""
    with open_catalogs(workspace, against) as catalogs, workspace.database.reading() as connection:
        yield Matcher(catalogs, connection)


def _own_addresses(publication: Publication) -> list[str]:
    """A record of one chapter is no record of the whole, so the addresses of parts are left out."""
    whole = (each for each in publication.files if each.content == publication.head.content or each.role == "format")
    return [*(each.url for each in whole), *publication.grouping.former_addresses]


def _beside(ours: Fingerprint, url: str, held: Held) -> Copy:
    theirs = held.assessment
    is_identical = held.sha256 == ours.sha256 or theirs.traits.text_digest == ours.content
    is_comparable = theirs.format == ours.format and is_full(theirs.sketch) and is_full(ours.sketch)
    shared = resemblance(ours.sketch, theirs.sketch) if is_comparable else None
    return Copy(url, theirs.metadata, is_identical, shared, held.key)
