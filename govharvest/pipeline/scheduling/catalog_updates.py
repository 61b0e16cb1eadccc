"""Updating a catalog from a [[catalog_source]], as `catalog fetch` or `catalog load` would."""

import hashlib
from collections.abc import Callable
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from govharvest.pipeline.progress import Progress
from govharvest.workspace.folder import Workspace
from govharvest.workspace.schedule_settings import CatalogSource

if TYPE_CHECKING:
    from catalog_match.fetching.delivery import Delivery, Errand
    from govharvest.pipeline.fetching import CatalogUpdate

_SRU_PAGE_SIZE = 100


def source_name(source: CatalogSource) -> str:
    """It tells two sources of one catalog apart without showing their addresses, which may hold a key."""
    digest = hashlib.sha256(repr(astuple(replace(source, every=""))).encode()).hexdigest()
    return f"{source.catalog} ({source.kind} {digest[:6]})"


def update_catalog(workspace: Workspace, source: CatalogSource, progress: Progress) -> "CatalogUpdate":
    from govharvest.pipeline.catalog_sources import parse_catalog_sources
    from govharvest.pipeline.fetching import fetch_catalog, load_sources

    if source.kind != "load":
        return fetch_catalog(workspace, source.catalog, source.kind, _fetch(source), progress, whole=source.replace)
    (given,) = parse_catalog_sources([source.url])
    found = workspace.path_of(source.url) if isinstance(given, Path) else given
    return load_sources(workspace, source.catalog, [found], progress, whole=source.replace)


def _fetch(source: CatalogSource) -> "Callable[[Errand], Delivery]":
    from catalog_match.fetching.gpo import fetch_gpo
    from catalog_match.fetching.oai import OaiRequest, harvest_oai
    from catalog_match.fetching.sru import SruRequest, fetch_sru
    from govharvest.pipeline.catalog_sources import checked_address

    if source.kind == "gpo":
        return partial(fetch_gpo, checked_address(source.url) if source.url else None)
    address = checked_address(source.url)
    if source.kind == "oai":
        return partial(harvest_oai, OaiRequest(address, source.prefix or None, source.set or None, None))
    return partial(fetch_sru, SruRequest(address, source.query, _SRU_PAGE_SIZE, None, source.schema or None))
