"""The settings and the agencies, with their defaults."""

import dataclasses
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from engine.context import Agency
from govharvest.workspace.schedule_settings import CatalogSource, Digest, Schedule
from govharvest.workspace.setting_values import at_least, overriding

FILE_NAME = "govharvest.toml"
MAIN_CATALOG, GPO_CATALOG = "main", "cgp"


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
        return folded(name) in map(folded, (self.name, *self.aliases))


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
        return self._by_name.get(folded(name))

    @cached_property
    def _by_name(self) -> dict[str, AgencySettings]:
        return {folded(name): each for each in reversed(self.agencies) for name in (each.name, *each.aliases)}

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


def catalog_name(given: str) -> str:
    return _safe_name(given, "a catalog")


def extractor_name(given: str) -> str:
    return _safe_name(given, "an extractor")


def _safe_name(given: str, of_what: str) -> str:
    """It becomes part of a file's name, on systems that ignore case too."""
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", name := given.strip().lower()):
        raise ValueError(f'"{given}" cannot name {of_what}; use up to 40 letters, digits, hyphens and underscores')
    return name


def folded(name: str) -> str:
    return " ".join(name.casefold().split())
