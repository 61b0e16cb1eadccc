"""govharvest.toml: the settings and the agencies, checked as they are read."""

import dataclasses
import difflib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from tomlkit.exceptions import TOMLKitError

from engine.context import Agency
from engine.decoding import decode_typed
from govharvest.errors import BadInput
from govharvest.workspace.saving import replacing

FILE_NAME = "govharvest.toml"
MAIN_CATALOG, GPO_CATALOG = "main", "cgp"
_MOST_BYTES = 1_000_000
_ALWAYS_WRITTEN = ("aliases", "seeds", "hosts")
Section = TypeVar("Section")


def _at_least(least: float, default: Any) -> Any:
    return field(default=default, metadata={"least": least})


@dataclass(frozen=True)
class Crawl:
    contact: str = ""
    delay: float = 1.0
    max_file_mb: int = _at_least(1, 500)
    max_depth: int = _at_least(1, 30)
    min_free_mb: int = 500
    outage_minutes: float = 60.0
    assess_seconds: float = _at_least(1, 60.0)
    skip_out_of_scope: bool = False
    browser: str = ""


@dataclass(frozen=True)
class Reading:
    workers: int = 0
    seconds_per_file: float = _at_least(1, 300.0)
    memory_mb: int = _at_least(256, 2048)
    tesseract: str = "tesseract"


@dataclass(frozen=True)
class RuleFiles:
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Catalog:
    path: str = "catalog.sqlite"
    stale_days: int = _at_least(1, 90)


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
    agencies: tuple[AgencySettings, ...] = ()
    catalogs: dict[str, str] = field(default_factory=dict)  # the paths of named catalogs that are kept elsewhere

    def agency(self, name: str) -> AgencySettings | None:
        return next((agency for agency in self.agencies if agency.answers_to(name)), None)

    def identify(self, name: str) -> Agency:
        known = self.agency(name)
        return Agency(known.name, known.aliases) if known else Agency(name)

    def overridden(self, *, delay: float | None = None, workers: int | None = None) -> "Settings":
        """With the command line's options in place of the file's."""
        crawl = self.crawl if delay is None else dataclasses.replace(self.crawl, delay=delay)
        reading = self.reading if workers is None else dataclasses.replace(self.reading, workers=workers)
        return dataclasses.replace(self, crawl=crawl, reading=reading)


_SECTIONS: dict[str, type[Any]] = {
    "crawl": Crawl,
    "reading": Reading,
    "scope": RuleFiles,
    "grouping": RuleFiles,
    "catalog": Catalog,
    "records": Records,
    "review": Review,
}


def write_template(path: Path) -> None:
    with replacing(path) as out:
        out.write((files("govharvest.workspace") / FILE_NAME).read_bytes())


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    try:
        given = _by_known_name(_parse(path).unwrap(), [*_SECTIONS, "catalogs", "agency"], "section")
        sections = {name: _section(kind, given.get(name, {}), f"[{name}]") for name, kind in _SECTIONS.items()}
        agencies, catalogs = _agencies(given.get("agency", [])), _catalogs(given.get("catalogs", {}))
        return Settings(**sections, agencies=agencies, catalogs=catalogs)
    except ValueError as error:
        raise BadInput(f"{path}: {error}.") from error


def add_agency(path: Path, agency: AgencySettings) -> None:
    """The rest of the file, with its comments, stays as it is."""
    document = _parse(path)
    given = ((name, value) for name, value in dataclasses.asdict(agency).items() if value or name in _ALWAYS_WRITTEN)
    entry = {name: list(value) if isinstance(value, tuple) else value for name, value in given}
    key = next((key for key in document if key.lower() == "agency"), None)
    if key is None:
        document.append("agency", [entry])
    else:
        document[key].append(entry)
    with replacing(path) as out:
        out.write(document.as_string().encode())


def add_rule_file(path: Path, name: str) -> None:
    """As the last under [scope]. The rest of the file, with its comments, stays as it is."""
    document = _parse(path) if path.exists() else tomlkit.document()
    scope = document.setdefault(_as_spelled("scope", document), tomlkit.table())
    key = _as_spelled("rules", scope)
    if isinstance(named := scope.get(key), list):
        named.append(name)
    else:
        scope[key] = [named, name] if named else [name]
    with replacing(path) as out:
        out.write(document.as_string().encode())


def _as_spelled(name: str, keys: Iterable[str]) -> str:
    return next((key for key in keys if key.lower() == name), name)


def catalog_name(given: str) -> str:
    """It becomes part of a file's name, on systems that ignore case too."""
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,39}", name := given.strip().lower()):
        raise ValueError(f'"{given}" cannot name a catalog; use up to 40 letters, digits, hyphens and underscores')
    return name


def _catalogs(given: Any) -> dict[str, str]:
    if not (isinstance(given, dict) and all(isinstance(path, str) and path.strip() for path in given.values())):
        raise ValueError('each line of [catalogs] must be a name and a path, such as cgp = "../cgp.sqlite"')
    paths = {catalog_name(name): path.strip() for name, path in given.items()}
    if MAIN_CATALOG in paths:
        raise ValueError(f'the path of the catalog "{MAIN_CATALOG}" is set under [catalog], and not under [catalogs]')
    return paths


def _parse(path: Path) -> tomlkit.TOMLDocument:
    if path.stat().st_size > _MOST_BYTES:
        raise BadInput(f"{path} is larger than the limit of {_MOST_BYTES // 1_000_000} MB.")
    try:
        return tomlkit.parse(decode_typed(path.read_bytes()))
    except (TOMLKitError, RecursionError) as error:
        hint = (
            "text needs straight quotes, and single ones if it has a backslash, as a Windows path or a local field does"
        )
        raise BadInput(f"{path} is not valid TOML: {error} ({hint}).") from error


def _agencies(entries: Any) -> tuple[AgencySettings, ...]:
    if not isinstance(entries, list):
        raise ValueError("each agency must begin with [[agency]], in double brackets")
    agencies: list[AgencySettings] = []
    for number, entry in enumerate(entries, 1):
        agency = _section(AgencySettings, entry, f"[[agency]] number {number}")
        if not agency.name:
            raise ValueError(f"[[agency]] number {number} has no name")
        agencies.append(agency)
    owners: dict[str, AgencySettings] = {}
    for agency in agencies:
        for name in (agency.name, *agency.aliases):
            if owners.setdefault(_folded(name), agency) is not agency:
                raise ValueError(f'two agencies are called "{name}"')
    return tuple(agencies)


def _section(kind: type[Section], given: Any, place: str) -> Section:
    if not isinstance(given, dict):
        raise ValueError(f"{place} must be a table")
    fields = {each.name: each for each in dataclasses.fields(kind)}  # type: ignore[arg-type]
    values = _by_known_name(given, list(fields), f"setting in {place}")
    return kind(**{name: _checked(value, fields[name], f"{name} in {place}") for name, value in values.items()})


def _by_known_name(given: dict[str, Any], known: list[str], what: str) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for key, value in given.items():
        name = key.lower().replace("-", "_")
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            raise ValueError(f'"{key}" is not a {what}; use {near[0] if near else "one of " + ", ".join(known)}')
        if name in named:
            raise ValueError(f'"{key}" is given twice')
        named[name] = value
    return named


def _checked(value: Any, setting: "dataclasses.Field[Any]", place: str) -> Any:
    if setting.default_factory is dict:
        if not isinstance(value, dict) or not all(isinstance(item, str) for item in value.values()):
            raise ValueError(f'{place} must be pairs of texts in quotes, such as {{ "old.example" = "new.example" }}')
        return {key.strip(): item.strip() for key, item in value.items()}
    if isinstance(setting.default, bool):
        if str(value).strip().lower() not in ("true", "false"):
            raise ValueError(f"{place} must be true or false")
        return str(value).strip().lower() == "true"
    if isinstance(setting.default, tuple):
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise ValueError(f'{place} must be a list of texts, such as ["one", "two"]')
        return tuple(item.strip() for item in items if item.strip())
    if isinstance(setting.default, str):
        if type(value) is int and setting.metadata.get("may_be_number"):
            return str(value)
        if not isinstance(value, str) or not value.strip().isprintable():
            raise ValueError(f"{place} must be one line of text in quotes")
        return value.strip() or setting.default
    least, whole = setting.metadata.get("least", 0), isinstance(setting.default, int)
    if type(value) not in (int, float) or not least <= value < math.inf or (whole and value % 1):
        raise ValueError(f"{place} must be a {'whole ' if whole else ''}number, {least} or more, without quotes")
    return int(value) if whole else float(value)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
