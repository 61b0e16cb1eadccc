"""govharvest.toml: the settings and the agencies, checked as they are read."""

import dataclasses
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from engine.context import Agency
from engine.decoding import decode_typed
from engine.toml_text import parse_toml
from govharvest.errors import BadInput
from govharvest.workspace.saving import replacing
from govharvest.workspace.schedule_settings import CatalogSource, Digest, Schedule
from govharvest.workspace.setting_values import at_least, by_known_name, is_text, overriding, read_table

FILE_NAME = "govharvest.toml"
MAIN_CATALOG, GPO_CATALOG = "main", "cgp"
MOST_BYTES = 10_000_000
_MOST_BYTES_FOR_TOMLKIT = 200_000  # to explain a fault; it takes seconds for a megabyte


@dataclass(frozen=True)
class Crawl:
    contact: str = ""
    delay: float = 1.0
    max_file_mb: int = at_least(1, 500)
    max_depth: int = at_least(1, 30)
    min_free_mb: int = 500
    outage_minutes: float = 60.0
    assess_seconds: float = at_least(1, 60.0)
    skip_out_of_scope: bool = False
    browser: str = ""


@dataclass(frozen=True)
class Reading:
    workers: int = 0
    seconds_per_file: float = at_least(1, 300.0)
    memory_mb: int = at_least(256, 2048)
    tesseract: str = "tesseract"


@dataclass(frozen=True)
class RuleFiles:
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Catalog:
    path: str = "catalog.sqlite"
    stale_days: int = at_least(1, 90)


@dataclass(frozen=True)
class Records:
    organization_code: str = ""
    id_field: str = field(default="", metadata={"may_be_number": True})
    local_fields: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.id_field or self.local_fields:
            from catalog_match.local_fields import LocalFields  # most workspaces need not wait for pymarc

            try:
                LocalFields.parse(self.local_fields, self.id_field)
            except ValueError as error:
                raise ValueError(f"in [records], {error}") from None


@dataclass(frozen=True)
class Review:
    name: str = ""


@dataclass(frozen=True)
class Entities:
    after_run: bool = False


@dataclass(frozen=True)
class Grobid:
    url: str = ""
    seconds: float = at_least(1, 120.0)

    def __post_init__(self) -> None:
        if self.url and not re.fullmatch(r"(?i)https?://[^\s/?#@]+(/[^\s?#]*)?", self.url):
            raise ValueError(f'"{self.url}" is not the address of a GROBID server, such as http://localhost:8070')


@dataclass(frozen=True)
class DatabaseSettings:
    url: str = ""


@dataclass(frozen=True)
class Storage:
    url: str = ""
    options: dict[str, Any] = field(default_factory=dict, hash=False, metadata={"any_values": True})


@dataclass(frozen=True)
class Cluster:
    scheduler: str = ""
    wait_minutes: float = 10.0
    lease_seconds: float = at_least(1, 60.0)


@dataclass(frozen=True)
class ExtractorSettings:
    enabled: bool = True
    plugin: str = ""
    needs: tuple[str, ...] = ()
    seconds: float = 0.0
    options: dict[str, Any] = field(default_factory=dict, hash=False, metadata={"any_values": True})
    command: tuple[str, ...] = field(default=(), metadata={"verbatim": True})
    output: str = "text"
    filter: bool = False
    version: str = field(default="1", metadata={"may_be_number": True})


@dataclass(frozen=True)
class AgencySettings:
    name: str = ""
    aliases: tuple[str, ...] = ()
    seeds: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    subdomains: bool = False
    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    document_hops: int = 0
    host_aliases: dict[str, str] = field(default_factory=dict, hash=False)
    ignore_parameters: tuple[str, ...] = ()
    ignore_case: bool = False
    recipes: tuple[str, ...] = ()
    javascript: bool = False
    javascript_paths: tuple[str, ...] = ()
    optional_seeds: bool = False
    every: str | None = overriding(Schedule, "every")
    hours: tuple[str, ...] | None = overriding(Schedule, "hours")
    time_zone: str | None = overriding(Schedule, "time_zone")
    max_pages: int | None = overriding(Schedule, "max_pages")
    max_hours: float | None = overriding(Schedule, "max_hours")
    budget_per: str | None = overriding(Schedule, "budget_per")
    fall_percent: float | None = overriding(Schedule, "fall_percent")

    def answers_to(self, name: str) -> bool:
        return _folded(name) in map(_folded, (self.name, *self.aliases))


@dataclass(frozen=True)
class Settings:
    crawl: Crawl = Crawl()
    reading: Reading = Reading()
    scope: RuleFiles = RuleFiles()
    grouping: RuleFiles = RuleFiles()
    catalog: Catalog = Catalog()
    records: Records = Records()
    review: Review = Review()
    entities: Entities = Entities()
    grobid: Grobid = Grobid()
    database: DatabaseSettings = DatabaseSettings()
    storage: Storage = Storage()
    cluster: Cluster = Cluster()
    schedule: Schedule = field(default_factory=Schedule)
    digest: Digest = field(default_factory=Digest)
    catalog_sources: tuple[CatalogSource, ...] = ()
    extractors: dict[str, ExtractorSettings] = field(default_factory=dict)
    agencies: tuple[AgencySettings, ...] = ()
    catalogs: dict[str, str] = field(default_factory=dict)  # the paths of named catalogs that are kept elsewhere

    def agency(self, name: str) -> AgencySettings | None:
        return self._by_name.get(_folded(name))

    @cached_property
    def _by_name(self) -> dict[str, AgencySettings]:
        return {_folded(name): each for each in reversed(self.agencies) for name in (each.name, *each.aliases)}

    def identify(self, name: str) -> Agency:
        known = self.agency(name)
        return Agency(known.name, known.aliases) if known else Agency(name)

    def overridden(
        self, *, delay: float | None = None, workers: int | None = None, grobid: str | None = None
    ) -> "Settings":
        """With the command line's options in place of the file's."""
        crawl = self.crawl if delay is None else dataclasses.replace(self.crawl, delay=delay)
        reading = self.reading if workers is None else dataclasses.replace(self.reading, workers=workers)
        server = self.grobid if grobid is None else dataclasses.replace(self.grobid, url=grobid)
        return dataclasses.replace(self, crawl=crawl, reading=reading, grobid=server)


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


def catalog_name(given: str) -> str:
    return _safe_name(given, "a catalog")


def extractor_name(given: str) -> str:
    return _safe_name(given, "an extractor")


def _safe_name(given: str, of_what: str) -> str:
    """It becomes part of a file's name, on systems that ignore case too."""
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", name := given.strip().lower()):
        raise ValueError(f'"{given}" cannot name {of_what}; use up to 40 letters, digits, hyphens and underscores')
    return name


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
            if owners.setdefault(_folded(name), agency) is not agency:
                raise ValueError(f'two agencies are called "{name}"')
    return tuple(agencies)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
