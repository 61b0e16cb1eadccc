"""Reading govharvest.toml, and checking it as it is read."""

import dataclasses
import tomllib
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from engine.decoding import decode_typed
from engine.toml_text import parse_toml
from govharvest.errors import BadInput
from govharvest.workspace.saving import replacing
from govharvest.workspace.schedule_settings import CatalogSource, Digest, Schedule
from govharvest.workspace.setting_values import by_known_name, is_text, read_table
from govharvest.workspace.settings import (
    FILE_NAME,
    GPO_CATALOG,
    MAIN_CATALOG,
    AgencySettings,
    Catalog,
    Cluster,
    Crawl,
    DatabaseSettings,
    Entities,
    ExtractorSettings,
    Grobid,
    Reading,
    Records,
    Review,
    RuleFiles,
    Settings,
    Storage,
    catalog_name,
    extractor_name,
    folded,
)

MOST_BYTES = 10_000_000
_MOST_BYTES_FOR_TOMLKIT = 200_000  # to explain a fault; it takes seconds for a megabyte

_SECTIONS: dict[str, type[Any]] = {
    "crawl": Crawl,
    "reading": Reading,
    "scope": RuleFiles,
    "grouping": RuleFiles,
    "catalog": Catalog,
    "records": Records,
    "review": Review,
    "entities": Entities,
    "grobid": Grobid,
    "database": DatabaseSettings,
    "storage": Storage,
    "cluster": Cluster,
    "schedule": Schedule,
    "digest": Digest,
}


def write_template(path: Path) -> None:
    with replacing(path) as out:
        out.write((files("govharvest.workspace") / FILE_NAME).read_bytes())


def read_settings(path: Path) -> Settings:
    return settings_from(lambda: _values(path), str(path)) if path.exists() else Settings()


def settings_from(parse: Callable[[], dict[str, Any]], place: str) -> Settings:
    try:
        given = by_known_name(parse(), [*_SECTIONS, "catalogs", "agency", "extractor", "catalog_source"], "section")
        sections = {name: read_table(kind, given.get(name, {}), f"[{name}]") for name, kind in _SECTIONS.items()}
        agencies, catalogs = _agencies(given.get("agency", [])), _catalogs(given.get("catalogs", {}))
        extractors = _extractors(given.get("extractor", {}))
        sources = _catalog_sources(given.get("catalog_source", []))
        return Settings(
            **sections, agencies=agencies, catalogs=catalogs, extractors=extractors, catalog_sources=sources
        )
    except ValueError as error:
        raise BadInput(f"{place}: {error}.") from error
    except RecursionError as error:
        raise BadInput(f"{place}: its tables are nested too deeply.") from error


def _extractors(given: Any) -> dict[str, ExtractorSettings]:
    if not (isinstance(given, dict) and all(isinstance(table, dict) for table in given.values())):
        raise ValueError("each extractor must begin with its name, as in [extractor.word-count], in single brackets")
    extractors: dict[str, ExtractorSettings] = {}
    for key, table in given.items():
        if (name := extractor_name(key)) in extractors:
            raise ValueError(f"[extractor.{name}] is given twice")
        extractors[name] = read_table(ExtractorSettings, table, f"[extractor.{name}]")
    return extractors


def _catalogs(given: Any) -> dict[str, str]:
    if not (isinstance(given, dict) and all(is_text(path) and path.strip() for path in given.values())):
        raise ValueError('each line of [catalogs] must be a name and a path, such as cgp = "../cgp.sqlite"')
    paths = {catalog_name(name): path.strip() for name, path in given.items()}
    if MAIN_CATALOG in paths:
        raise ValueError(f'the path of the catalog "{MAIN_CATALOG}" is set under [catalog], and not under [catalogs]')
    return paths


def _values(path: Path) -> dict[str, Any]:
    """Every command reads them, and tomllib is many times as fast. tomlkit explains a fault, or overlooks it."""
    try:
        return parse_toml(_text(path))
    except tomllib.TOMLDecodeError as error:
        if path.stat().st_size > _MOST_BYTES_FOR_TOMLKIT:
            raise not_toml(path, error) from error
        return _parse(path).unwrap()


def _text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
    return decode_typed(path.read_bytes())


def _parse(path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(_text(path))
    except (TOMLKitError, RecursionError) as error:
        raise not_toml(path, error) from error


def not_toml(path: Path, error: Exception) -> BadInput:
    hint = "text needs straight quotes, and single ones if it has a backslash, as a Windows path or a local field does"
    return BadInput(f"{path} is not valid TOML: {error} ({hint}).")


def _catalog_sources(entries: Any) -> tuple[CatalogSource, ...]:
    if not isinstance(entries, list):
        raise ValueError("each source of a catalog must begin with [[catalog_source]], in double brackets")
    sources = []
    for number, entry in enumerate(entries, 1):
        source = read_table(CatalogSource, entry, place := f"[[catalog_source]] number {number}")
        source.check(place)
        name = catalog_name(source.catalog or (GPO_CATALOG if source.kind == "gpo" else MAIN_CATALOG))
        sources.append(dataclasses.replace(source, catalog=name))
    return tuple(sources)


def _agencies(entries: Any) -> tuple[AgencySettings, ...]:
    if not isinstance(entries, list):
        raise ValueError("each agency must begin with [[agency]], in double brackets")
    agencies: list[AgencySettings] = []
    for number, entry in enumerate(entries, 1):
        agency = read_table(AgencySettings, entry, f"[[agency]] number {number}")
        if not agency.name:
            raise ValueError(f"[[agency]] number {number} has no name")
        if (agency.fall_percent or 0) > 100:
            raise ValueError(f"fall_percent in [[agency]] number {number} must be from 0 to 100")
        agencies.append(agency)
    owners: dict[str, AgencySettings] = {}
    for agency in agencies:
        for name in (agency.name, *agency.aliases):
            if owners.setdefault(folded(name), agency) is not agency:
                raise ValueError(f'two agencies are called "{name}"')
    return tuple(agencies)
