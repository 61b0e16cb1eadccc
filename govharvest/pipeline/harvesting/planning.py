"""From the settings and the command line to a crawl's plan."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from crawler.bounds import Bounds, Pattern, spellings_of_host
from crawler.plan import Browser, Plan, user_agent
from crawler.recipes.model import BadRecipe, Recipe
from crawler.spelling import Spelling
from engine.decoding import decode_typed
from govharvest import __version__
from govharvest.errors import BadInput, WrongCall
from govharvest.workspace import settings
from govharvest.workspace.folder import Workspace
from govharvest.workspace.settings import AgencySettings

_MOST_RECIPE_BYTES = 1_000_000
_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "chrome", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


@dataclass(frozen=True)
class CrawlOptions:
    """What the command line says of one run. Its bounds are added to the agency's."""

    max_pages: int | None = None
    max_hours: float | None = None
    hosts: tuple[str, ...] = ()
    subdomains: bool = False
    paths: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    document_hops: int | None = None
    javascript: bool = False
    skip_out_of_scope: bool = False
    refetch: bool = False
    restart: bool = False
    stop_at: datetime | None = None  # when the hours for crawling end

    def __post_init__(self) -> None:
        try:
            _bounds((), self.applied_to(AgencySettings()))
        except ValueError as error:
            raise WrongCall(f"{error}.") from error

    def applied_to(self, agency: AgencySettings) -> AgencySettings:
        return replace(
            agency,
            hosts=tuple(dict.fromkeys((*agency.hosts, *self.hosts))),
            subdomains=agency.subdomains or self.subdomains,
            paths=tuple(dict.fromkeys((*agency.paths, *self.paths))),
            exclude=tuple(dict.fromkeys((*agency.exclude, *self.exclude))),
            document_hops=agency.document_hops if self.document_hops is None else self.document_hops,
            javascript=agency.javascript or self.javascript,
        )


def identity(chosen: settings.Crawl) -> str:
    return user_agent(f"govharvest/{__version__}", chosen.contact)


def bounds_of(seeds: tuple[str, ...], agency: AgencySettings | None) -> Bounds:
    try:
        return _bounds(seeds, agency) if agency else Bounds(seeds)
    except ValueError as error:
        raise _faulty(agency, error) from error


def spelling_of(agency: AgencySettings | None) -> Spelling:
    if agency is None:
        return Spelling()
    real = {alias: host.rpartition("://")[2].rstrip("/") for alias, host in agency.host_aliases.items()}
    aliases = {each: host for alias, host in real.items() for each in spellings_of_host(alias)}
    return Spelling(aliases, frozenset(map(str.lower, agency.ignore_parameters)), agency.ignore_case)


def single_plan(chosen: settings.Crawl, bounds: Bounds) -> Plan:
    """For addresses that are fetched for their own sake, by someone who is waiting."""
    plan = Plan(bounds, follows_links=False, delay=chosen.delay, user_agent=identity(chosen), patience=None)
    return replace(plan, max_file_bytes=chosen.max_file_mb * 1_000_000)


def crawl_plan(workspace: Workspace, seeds: tuple[str, ...], own: AgencySettings | None, options: CrawlOptions) -> Plan:
    """Whatever is wrong with the settings is found out here, before any request."""
    chosen, agency = workspace.settings.crawl, options.applied_to(own or AgencySettings())
    bounds = bounds_of(seeds, agency)
    try:
        _check_aliases(agency, bounds)
        browser_paths = _patterns(agency.javascript_paths)
    except ValueError as error:
        raise _faulty(agency, error) from error
    texts = {path: _recipe_text(path) for path in map(workspace.path_of, agency.recipes)}
    return replace(
        single_plan(chosen, bounds),
        spelling=spelling_of(agency),
        recipes=_recipes(texts, bounds),
        recipe_texts=tuple(texts.values()),
        browser=Browser(_browser(chosen.browser), browser_paths) if agency.javascript or browser_paths else None,
        follows_links=True,
        optional_seeds=agency.optional_seeds,
        patience=chosen.outage_minutes * 60,
        max_depth=chosen.max_depth,
        max_pages=options.max_pages,
        max_seconds=options.max_hours and options.max_hours * 3600,
        min_free_bytes=chosen.min_free_mb * 1_000_000,
    )


def _bounds(seeds: tuple[str, ...], agency: AgencySettings) -> Bounds:
    paths, exclude = _patterns(agency.paths), _patterns(agency.exclude)
    return Bounds(seeds, agency.hosts, agency.subdomains, paths, exclude, agency.document_hops)


def _patterns(given: Sequence[str]) -> tuple[Pattern, ...]:
    return tuple(map(Pattern.parse, given))


def _check_aliases(agency: AgencySettings, bounds: Bounds) -> None:
    for alias, real in agency.host_aliases.items():
        host = real.rpartition("://")[2].rstrip("/")
        if not spellings_of_host(alias) or "/" in host or not bounds.has_host(f"https://{host}/"):
            raise ValueError(f'host_aliases must lead from a host to one that is crawled, and "{alias}" does not')


def _faulty(agency: AgencySettings | None, error: ValueError) -> BadInput:
    return BadInput(f"In {settings.FILE_NAME}, for {agency and agency.name}: {error}.")


def _recipe_text(path: Path) -> str:
    if not path.is_file() or path.stat().st_size > _MOST_RECIPE_BYTES:
        raise BadInput(f"The settings name the recipes {path}, and there is no such file of up to 1 MB.")
    return decode_typed(path.read_bytes())


def _recipes(texts: dict[Path, str], bounds: Bounds) -> tuple[Recipe, ...]:
    recipes: dict[str, Recipe] = {}
    for path, text in texts.items():
        from crawler.recipes.loading import parse_recipes

        try:
            parsed = parse_recipes(text, str(path))
        except BadRecipe as error:
            raise BadInput(str(error)) from error
        for recipe in parsed:
            if recipes.setdefault(recipe.name, recipe) is not recipe:
                raise BadInput(f'{path} has a recipe "{recipe.name}", and so has another file; rename one.')
            if objection := next(filter(None, (bounds.objection(step.url) for step in recipe.first_steps())), None):
                remedy = "add to the agency's hosts or paths"
                raise BadInput(
                    f'{path}: the address of the recipe "{recipe.name}" is barred, as {objection}; {remedy}.'
                )
    return tuple(recipes.values())


def _browser(named: str) -> str:
    if not find_spec("scrapy_playwright"):
        python = shlex.quote(sys.executable)
        raise BadInput(
            f'JavaScript needs the extra "browser"; to add it, run: {python} -m pip install scrapy-playwright'
        )
    if program := next(filter(None, map(shutil.which, [named] if named else _BROWSERS)), None):
        return program
    wanted = named or "Chromium or Chrome"
    raise BadInput(f"{wanted} was not found; install it, or give its path as browser under [crawl] in the settings.")
