"""Checks of the settings, and of the files that they name."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from engine.metadata.resources import load_resources
from govharvest.errors import GovharvestError
from govharvest.pipeline.catalog_sources import Source, checked_address, parse_catalog_sources
from govharvest.pipeline.extracting.choosing import Setup, plan_of
from govharvest.pipeline.harvesting.planning import CrawlOptions, crawl_plan
from govharvest.pipeline.sources import checked_seed
from govharvest.pipeline.working import start_workers
from govharvest.reports.monitoring.doctor.findings import MISSING, OK, WARNING, Finding, Patient, told
from govharvest.reports.plurals import counted
from govharvest.reports.scheduled import channels
from govharvest.workspace.folder import DATABASE_NAME, Workspace
from govharvest.workspace.intervals import parse_interval
from govharvest.workspace.schedule_settings import CatalogSource
from govharvest.workspace.settings import FILE_NAME, AgencySettings
from govharvest.workspace.settings_file import read_settings
from grouping.rules.ruleset import load_grouping_rules
from scope_rules.loading import load_rules
from scope_rules.slips import slips_in

_MOST_FAULTS = 10


def settings(patient: Patient) -> Iterator[Finding]:
    path = patient.root / FILE_NAME
    if not (path.exists() or (patient.root / DATABASE_NAME).exists()):
        yield Finding(MISSING, f"There is no workspace at {patient.root}.", "Make one with `govharvest init`.")
        return
    patient.settings, patient.has_settings = read_settings(path), True
    yield Finding(OK, f"{path} is valid." if path.exists() else f"There is no {path}, so the defaults hold.")


def agencies(patient: Patient) -> Iterator[Finding]:
    workspace, configured = patient.folder, patient.settings.agencies
    faults = [(each, fault) for each in configured if (fault := _fault_of(workspace, each))]
    for agency, fault in faults[:_MOST_FAULTS]:
        yield told(MISSING, fault if agency.name in fault else f"{agency.name}: {fault}")
    if len(faults) > _MOST_FAULTS:
        yield Finding(MISSING, f"{len(faults) - _MOST_FAULTS:,} more have faults.", "Mend those above, and look again.")
    if idle := [each.name for each in configured if each.every and parse_interval(each.every) and not each.seeds]:
        more = f" and {len(idle) - 1:,} more" if idle[1:] else ""
        yield Finding(WARNING, f"With an interval and no seeds, so never crawled: {idle[0]}{more}.", "Add seeds.")
    if not faults:
        recipes = counted(len({name for each in configured for name in each.recipes}), "file")
        yield Finding(OK, f"{counted(len(configured), 'agency', 'agencies')}, and {recipes} of recipes, with no fault.")


def _fault_of(workspace: Workspace, agency: AgencySettings) -> str | None:
    """The browser has a check of its own. Recipes can only be judged by the seeds that they go with."""
    plain = replace(agency, javascript=False, javascript_paths=(), recipes=agency.recipes if agency.seeds else ())
    try:
        crawl_plan(workspace, tuple(map(checked_seed, agency.seeds)), plain, CrawlOptions())
    except (GovharvestError, OSError) as error:
        return str(error)
    return None


def rules(patient: Patient) -> Iterator[Finding]:
    loaded = load_rules(files := patient.folder.rule_files)
    yield Finding(OK, f"{counted(len(loaded.rules), 'scope rule')}, with {counted(len(files), 'file')} of your own.")
    yield from (told(WARNING, slip) for slip in slips_in(loaded))


def grouping(patient: Patient) -> Iterator[Finding]:
    if files := patient.folder.grouping_rule_files:
        load_grouping_rules(files)
        yield Finding(OK, f"{counted(len(files), 'file')} of your own grouping rules.")


def templates(patient: Patient) -> Iterator[Finding]:
    if (folder := patient.folder.resources).exists():
        load_resources(folder)
        yield Finding(OK, f"The templates, lists and models in {folder} load.")


def extractors(patient: Patient) -> Iterator[Finding]:
    if patient.settings.extractors:
        with start_workers(None, replace(patient.settings.reading, workers=1)) as workers:
            plan = plan_of(Setup(patient.settings, patient.root, patient.folder.resources), workers)
        yield Finding(OK, f"{counted(len(plan.steps), 'extractor')} can be loaded.")


def contact(patient: Patient) -> Iterator[Finding]:
    if given := patient.settings.crawl.contact:
        yield Finding(OK, f"Webmasters can reach you at {given}.")
    else:
        remedy = "Put your e-mail or web address as contact under [crawl]."
        yield Finding(WARNING, "No contact is set, so a site's webmaster cannot reach you.", remedy)


def sources(patient: Patient) -> Iterator[Finding]:
    """An address is read, and not asked."""
    for number, source in enumerate(patient.settings.catalog_sources, 1):
        place = f"[[catalog_source]] number {number}"
        try:
            given = _location_of(source)
        except GovharvestError as error:
            yield told(MISSING, f"{place}: {error}")
            continue
        if isinstance(given, Path) and not (path := patient.folder.path_of(source.url)).exists():
            yield Finding(MISSING, f"{place} names {path}, which is not there.", "Correct its url, or mount it.")
        else:
            yield Finding(OK, f'{place}, for the catalog "{source.catalog}", is in order.')


def _location_of(source: CatalogSource) -> Source | None:
    if source.kind == "load":
        return parse_catalog_sources([source.url])[0]
    return checked_address(source.url) if source.url else None


def digest(patient: Patient) -> Iterator[Finding]:
    for channel in patient.settings.digest.channels:
        try:
            channels.check(patient.folder, channel)
        except GovharvestError as error:
            yield told(MISSING, str(error))
        except OSError as error:
            yield Finding(MISSING, f"{error.filename} cannot be read: {error.strerror}.", "Check it under [digest].")
        else:
            yield Finding(OK, f"The settings for the {channel} are complete; `due --test-digest` sends a test.")
