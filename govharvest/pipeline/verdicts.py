"""Verdicts for publications, cached under the catalog's generation."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from catalog_match.catalog import Catalog
from catalog_match.matching import match
from govharvest.pipeline.digests import digest, source_digest
from govharvest.workspace.folder import Workspace
from govharvest.workspace.publications import Publication


@contextmanager
def open_catalog(workspace: Workspace) -> Iterator[Catalog | None]:
    catalog = Catalog.open(workspace.catalog_path)
    try:
        yield catalog
    finally:
        if catalog is not None:
            catalog.close()


def with_verdict(publication: Publication, catalog: Catalog | None, agency: str | None) -> Publication:
    # A record of one chapter is no record of the whole, so the addresses of parts are left out.
    whole = [each for each in publication.files if each.content == publication.head.content or each.role == "format"]
    addresses = [
        *(each.url for each in whole),
        *publication.grouping.former_addresses,
        publication.grouping.landing_page,
    ]
    urls = [url for url in addresses if url and not url.startswith("file:")]
    under = digest(source_digest("catalog_match"), catalog and catalog.generation, publication.metadata, urls, agency)
    if under == publication.matched_under:
        return publication
    return replace(publication, verdict=match(catalog, publication.metadata, urls, agency), matched_under=under)
