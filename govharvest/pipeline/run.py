"""The whole way, for one agency."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from crawler.model import Ending
from engine.errors import FaultyFile
from engine.metadata.resources import load_resources
from engine.reading import READER_VERSION
from engine.reading.ocr import find_tesseract
from govharvest.errors import BadInput, SourceFailed, WorkspaceBusy, WrongCall
from govharvest.pipeline.assessing import assessor_for
from govharvest.pipeline.catalog_sources import Source, local_files
from govharvest.pipeline.digests import folder_digest
from govharvest.pipeline.examining import Equipment
from govharvest.pipeline.grouping.assembling import rebase_publications, update_publications
from govharvest.pipeline.grouping.checking import check_transitions
from govharvest.pipeline.harvesting.collecting import Harvested
from govharvest.pipeline.harvesting.crawling import Crawl
from govharvest.pipeline.harvesting.importing import import_sources
from govharvest.pipeline.harvesting.pacing import Pacer
from govharvest.pipeline.harvesting.planning import CrawlOptions, bounds_of, crawl_plan, single_plan, spelling_of
from govharvest.pipeline.loading import load_catalog
from govharvest.pipeline.opinions import server_of
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reading_ahead import ReadingAhead
from govharvest.pipeline.reviewing.teaching import teach_revisions
from govharvest.pipeline.sources import Sources, checked_seed
from govharvest.pipeline.verdicts import open_matcher
from govharvest.workspace import agencies, harvests, publications
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.folder import Workspace
from govharvest.workspace.settings import MAIN_CATALOG, AgencySettings
from govharvest.workspace.storage import check_in_place
from grouping.rules.ruleset import load_grouping_rules
from scope_rules.loading import load_rules


@dataclass(frozen=True)
class Request:
    sources: Sources
    agency: str | None = None
    catalog_sources: Sequence[Source] = ()
    options: CrawlOptions = field(default_factory=CrawlOptions)


@dataclass(frozen=True)
class RunResult:
    agency: StoredAgency
    harvested: Sequence[Harvested]
    documents_read: int
    catalog_size: int

    @property
    def faults(self) -> list[str]:
        return _faults(self.harvested)

    @property
    def ending(self) -> Ending:
        return self.harvested[-1].ending if self.harvested else Ending.COMPLETE  # the crawl comes last


def run(workspace: Workspace, request: Request, progress: Progress) -> RunResult:
    """Raises SourceFailed if no source gave anything. If only some failed, the result names them."""
    chosen, sources = agency_and_sources(workspace, request)
    if workspace.root.resolve() in sources.folders:
        raise WrongCall(f"{workspace.root} cannot be both a source and the workspace; name another workspace.")
    equipment = _prepare(workspace, request.catalog_sources, progress)
    with workspace.database.writing() as connection:
        agency = agencies.enrol(connection, chosen, sources.origins, workspace.settings)
    if chosen is None and agency.named:
        chosen = workspace.settings.agency(agency.name)
    plan = crawl_plan(workspace, sources.seeds, chosen, request.options) if sources.seeds else None
    with workspace.working_on(agency.id, agency.name):
        read_before = _catch_up(workspace, agency, equipment, progress)
        with closing(ReadingAhead(workspace, agency, equipment)) as ahead:
            harvested = import_sources(workspace, agency.id, sources, progress, meanwhile=ahead.keep_pace)
        read_before += ahead.documents_read
        crawl = Crawl(workspace, agency.id, plan, request.options, progress) if plan else None
        if crawl:
            pacer = Pacer(workspace, agency, equipment, crawl)
            harvested.append(crawl.run(pacer.keep_pace))
            read_before += pacer.documents_read
        if all(each.fruitless for each in harvested):
            _finish(workspace, harvested)
            raise SourceFailed(" ".join(_faults(harvested)))
        if chosen:
            failed = {source for each in harvested for source in each.faults}
            seeds = tuple(seed for seed in sources.seeds if seed not in failed)
            workspace.remember(replace(request.options.applied_to(chosen), seeds=seeds))
        result = _assess(workspace, agency, equipment, progress)
        if crawl and not harvested[-1].fruitless:
            harvested[-1] = crawl.fetch_requisites(harvested[-1])
        _finish(workspace, harvested)
        return replace(result, harvested=harvested, documents_read=result.documents_read + read_before)


def agency_and_sources(workspace: Workspace, request: Request) -> tuple[AgencySettings | None, Sources]:
    chosen = _choose_agency(workspace, request)
    return chosen, request.sources or _configured_seeds(workspace, chosen)


def reassess(workspace: Workspace, request: Request, progress: Progress) -> list[RunResult]:
    """Every stage but the harvest, on what the workspace holds for the agency that is named, or else for each."""
    if not (stored := workspace.agencies(request.agency)):
        raise WrongCall(f"Nothing has been harvested into {workspace.root} yet, so --no-fetch has nothing to assess.")
    equipment = _prepare(workspace, request.catalog_sources, progress)
    return [reassess_agency(workspace, agency, equipment, progress) for agency in stored]


def reassess_agency(workspace: Workspace, agency: StoredAgency, equipment: Equipment, progress: Progress) -> RunResult:
    with workspace.working_on(agency.id, agency.name):
        read_again = _catch_up(workspace, agency, equipment, progress)
        result = _assess(workspace, agency, equipment, progress)
    return replace(result, documents_read=result.documents_read + read_again)


def apply_decision(workspace: Workspace, concerned: Sequence[StoredAgency], progress: Progress) -> bool:
    """It must be committed first, so that nothing that goes wrong here can lose it. False if some is left to a run."""
    is_applied = True
    for agency in concerned:
        try:
            reassess_agency(workspace, agency, equip(workspace, workspace.rule_files), progress)
        except WorkspaceBusy:
            is_applied = False
            progress.note(
                f"A run is working on {agency.name}. The decision is kept, and that run or the next applies it."
            )
        except (BadInput, FaultyFile):
            progress.note("The decision is kept, and the next run applies it once this is mended:")
            raise
    return is_applied


def apply_to_all(workspace: Workspace, progress: Progress) -> bool:
    """A change of rules or templates, which concerns every agency."""
    return apply_decision(workspace, workspace.agencies(), progress)


def fetch_singly(
    workspace: Workspace, agency: StoredAgency, sources: Sources, equipment: Equipment, progress: Progress
) -> dict[str, str]:
    """Fetch and assess just these addresses and files. Returns a sentence for each that could not be had."""
    settings = workspace.settings.agency(agency.name)
    with workspace.working_on(agency.id, agency.name):
        _catch_up(workspace, agency, equipment, progress)
        harvested = import_sources(workspace, agency.id, sources, progress, adding=True)
        if sources.seeds:
            plan = single_plan(workspace.settings.crawl, bounds_of(sources.seeds, settings))
            plan = replace(plan, spelling=spelling_of(settings))
            harvested.append(Crawl(workspace, agency.id, plan, CrawlOptions(), progress).run())
        _assess_files(workspace, agency, equipment, progress)
        _finish(workspace, harvested)
    return {source: fault for each in harvested for source, fault in each.faults.items()}


def _prepare(workspace: Workspace, catalog_sources: Sequence[Source], progress: Progress) -> Equipment:
    """A faulty rule or catalog file is found out now, not after a crawl of days."""
    equipment = equip(workspace, workspace.rule_files)
    if catalog_sources:
        with local_files(workspace, MAIN_CATALOG, catalog_sources, progress) as found:
            load_catalog(workspace, MAIN_CATALOG, found.files, progress)
    with open_matcher(workspace):
        return equipment


def equip(workspace: Workspace, rule_files: Sequence[Path]) -> Equipment:
    rules = load_rules(rule_files)
    own_resources, resources = folder_digest(workspace.resources), load_resources(workspace.resources)
    tesseract = find_tesseract(workspace.settings.reading.tesseract)
    grouping_rules = load_grouping_rules(workspace.grouping_rule_files)
    return Equipment(
        tesseract,
        resources,
        rules,
        workspace.archives,
        own_resources,
        grouping_rules=grouping_rules,
        grobid=server_of(workspace.settings),
    )


def _catch_up(workspace: Workspace, agency: StoredAgency, equipment: Equipment, progress: Progress) -> int:
    """What is due before a harvest replaces the copies, or new rules are applied. Returns how many were read again."""
    teach_revisions(workspace, agency)
    with workspace.database.reading() as connection:
        if not publications.any_read_by_another(connection, agency.id, READER_VERSION):
            return 0
    progress.note("The readers have changed since the last run, so the stored copies are read again first.")
    documents_read = _assess_files(workspace, agency, equipment, progress)
    rebase_publications(workspace.database, agency, equipment.grouping_rules)
    return documents_read


def _assess_files(workspace: Workspace, agency: StoredAgency, equipment: Equipment, progress: Progress) -> int:
    with assessor_for(workspace, agency, equipment) as assessor:
        documents_read = assessor.read_files(progress)
        # If the store has gone meanwhile, the run must not end as though the files were at fault.
        check_in_place(workspace.archives, workspace.settings.storage, workspace.database)
        assessor.assess_files(progress)
    return documents_read


def _assess(workspace: Workspace, agency: StoredAgency, equipment: Equipment, progress: Progress) -> RunResult:
    documents_read = _assess_files(workspace, agency, equipment, progress)
    with open_matcher(workspace) as matcher:
        due = update_publications(workspace.database, agency, equipment.grouping_rules, matcher, progress)
        catalog_size = sum(each.size for each in matcher.catalogs)
    check_transitions(workspace, agency.id, due, equipment, progress)
    return RunResult(agency, (), documents_read, catalog_size)


def _finish(workspace: Workspace, harvested: Sequence[Harvested]) -> None:
    """Only now, so that a run that is killed while it assesses does not crawl again."""
    with workspace.database.writing() as connection:
        for each in harvested:
            if not each.waiting:
                harvests.finish(connection, each.harvest)


def _faults(harvested: Sequence[Harvested]) -> list[str]:
    return [fault for each in harvested for fault in each.faults.values()]


def _choose_agency(workspace: Workspace, request: Request) -> AgencySettings | None:
    """The one named; else the only one in the settings, or the only one whose site this is."""
    if request.agency:
        return workspace.settings.agency(request.agency) or AgencySettings(request.agency)
    fitting = workspace.settings.agencies
    if request.sources:
        fitting = tuple(each for each in fitting if request.sources.origins & _seeds_of(each).origins)
    return fitting[0] if len(fitting) == 1 else None


def _configured_seeds(workspace: Workspace, agency: AgencySettings | None) -> Sources:
    if agency is None:
        raise WrongCall("Name a start address, folder or archive, or choose a configured agency with --agency.")
    if not agency.seeds:
        raise WrongCall(f"{workspace.settings_path} has no seeds for {agency.name}; name a start address or add some.")
    return _seeds_of(agency)


def _seeds_of(agency: AgencySettings) -> Sources:
    return Sources(tuple(dict.fromkeys(map(checked_seed, agency.seeds))))
