"""The crawl report, which keeps "looked and found nothing" apart from "could not look", and `changes`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import chain, islice, zip_longest

from sqlalchemy import Connection

from crawler.bounds import section_of
from crawler.model import Ending
from crawler.obstacles import Obstacle
from crawler.urls import fetchable
from govharvest.errors import WrongCall
from govharvest.pipeline.harvesting.changing import Change
from govharvest.pipeline.harvesting.estimating import longest_time
from govharvest.pipeline.harvesting.sampling import Survey
from govharvest.reports.values import Json
from govharvest.workspace import addresses, crawls, harvests
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.crawls import Hindered, StoredCrawl
from govharvest.workspace.folder import Workspace
from govharvest.workspace.pruning import ages

_EXAMPLES, _SECTIONS = 5, 5
_COULD_NOT_LOOK = {
    Obstacle.ROBOTS: (
        "Blocked by robots.txt or a robots tag",
        "Ask the agency to let govharvest in, or to send the files. No setting overrides the site's word.",
    ),
    Obstacle.CHALLENGED: (
        "Stopped by a bot wall",
        "Ask the agency's webmaster to admit your user agent and address. No challenge is ever answered or got round.",
    ),
    Obstacle.REFUSED: (
        "Refused by the server",
        "If it is open in a browser, ask the agency's webmaster. After 429, try a longer --delay.",
    ),
    Obstacle.LOGIN: (
        "Behind a login",
        "Look by hand: it may be a cooperative publication, or internal. `add` enters a file that you get.",
    ),
    Obstacle.JAVASCRIPT: (
        "Needs JavaScript",
        "Run with --javascript, adding the hosts of its scripts; or write a recipe for the API that the page asks.",
    ),
    Obstacle.FORM: ("Behind a search form", "If publications are listed only there, write a recipe for the form."),
    Obstacle.RECIPE: ("A recipe went wrong", "Correct the recipe, and run again."),
    Obstacle.TRAP: (
        "Trapped: endless or looping addresses, which were left",
        "Mostly right, and `exclude` saves the time. If one is a real list, add it as a seed, or raise max_depth.",
    ),
    Obstacle.TOO_LARGE: ("Too large", "Raise max_file_mb in the settings, if they are wanted."),
    Obstacle.OUT_OF_BOUNDS: (
        "Leads out of bounds",
        "Name the host if it is the agency's, or use --subdomains or --document-hops; or widen `paths` and `exclude`.",
    ),
    Obstacle.CATCH_ALL: (
        "Answered with the page that the site shows for any address",
        "Most are dead links. If all are, the site was closed for maintenance: run again later.",
    ),
    Obstacle.FAILED: ("No answer, or a broken one", "Run again later. An earlier copy is kept meanwhile."),
}
_NOTHING_THERE = {
    Obstacle.DEAD: ("Dead links", None),
    Obstacle.SOFT_404: ('"Not found" pages that were served as found', None),
    Obstacle.SKIPPED: ("Not asked for again, as known to be out of scope", None),
}


def all_crawls(workspace: Workspace, agency: str | None) -> list[tuple[StoredAgency, StoredCrawl]]:
    owners = workspace.agencies(agency)
    with workspace.database.reading() as connection:
        found = [(owner, crawl) for owner in owners for crawl in crawls.of_agency(connection, owner.id)]
    return sorted(found, key=lambda each: each[1].harvest.id)


def chosen_crawl(workspace: Workspace, agency: str | None, number: int | None) -> tuple[StoredAgency, StoredCrawl]:
    """By default the latest crawl, or for want of one the latest import."""
    found = [each for each in all_crawls(workspace, agency) if number in (None, each[1].harvest.id)]
    if not found:
        which = "no crawl yet" if number is None else f"no crawl {number}; `crawls list` shows them"
        raise WrongCall(f"{agency or workspace.root} has {which}.")
    owner, crawl = max(found, key=lambda each: (not each[1].sources[0].startswith("file:"), each[1].harvest.id))
    return owner, _whole(workspace, crawl)


def crawl_before(workspace: Workspace, owner: StoredAgency, later: StoredCrawl, number: int | None) -> StoredCrawl:
    """By default the last one that was complete, of the same sources if there is one."""
    earlier = [crawl for _, crawl in all_crawls(workspace, owner.name) if crawl.harvest.id < later.harvest.id]
    if number is not None and number >= later.harvest.id:
        raise WrongCall(f"--from must name an earlier crawl than --to, which is crawl {later.harvest.id}.")
    if not (fitting := [each for each in earlier if number in (None, each.harvest.id)]):
        which = "no crawl" if number is None else f"no crawl {number}"
        raise WrongCall(f"{owner.name} has {which} before crawl {later.harvest.id} to compare it with.")
    best = max(
        fitting, key=lambda each: (each.sources == later.sources, each.ending == Ending.COMPLETE, each.harvest.id)
    )
    return _whole(workspace, best)


def _whole(workspace: Workspace, crawl: StoredCrawl) -> StoredCrawl:
    """What is left of a pruned crawl would pass for all that it found."""
    with workspace.database.reading() as connection:
        if _is_pruned(connection, crawl):
            raise WrongCall(f"Crawl {crawl.harvest.id} has been pruned; `crawls list` shows those that are whole.")
    return crawl


def _is_pruned(connection: Connection, crawl: StoredCrawl) -> bool:
    return crawl.harvest.id in ages.pruned(connection, crawl.harvest.agency_id)


def crawl_line(connection: Connection, owner: StoredAgency, crawl: StoredCrawl) -> Json:
    captured, waiting = harvests.tally(connection, crawl.harvest)
    is_paused = crawl.ending not in (None, Ending.COMPLETE, harvests.FAILED) and not crawl.finished_at
    state = crawl.ending if crawl.ending in (Ending.COMPLETE, harvests.FAILED) else "unfinished"
    state = "pruned" if _is_pruned(connection, crawl) else state
    return {
        "crawl": crawl.harvest.id,
        "agency": owner.real_name,
        "sources": list(crawl.sources),
        "started": crawl.started_at.isoformat(timespec="seconds"),
        "finished": crawl.finished_at and crawl.finished_at.isoformat(timespec="seconds"),
        "state": "paused" if is_paused else "abandoned" if state == "unfinished" and crawl.finished_at else state,
        "paused_by": crawl.ending if is_paused else None,
        "addresses": captured,
        "queued": waiting,
    }


def report(connection: Connection, owner: StoredAgency, crawl: StoredCrawl) -> Json:
    of = crawl.harvest
    counts, outcomes = crawls.count_obstacles(connection, of), crawls.count_outcomes(connection, of)
    (copies, size), (kept, missed) = crawls.fetched(connection, of), crawls.count_requisites(connection, of)

    def groups(meanings: Mapping[Obstacle, tuple[str, str | None]]) -> list[Json]:
        return [
            {
                "obstacle": each,
                "count": counts[each],
                "meaning": meaning,
                "try": remedy,
                **_where(connection, crawl, each),
            }
            for each, (meaning, remedy) in meanings.items()
            if each in counts
        ]

    return crawl_line(connection, owner, crawl) | {
        "bounds": harvests.reach(connection, of),
        "copies": copies,
        "bytes": size,
        "files": {name or "waiting": count for name, count in outcomes.items()},
        "requisites": {"kept": kept, "missed": missed},
        "found_nothing": groups(_NOTHING_THERE),
        "could_not_look": groups(_COULD_NOT_LOOK),
    }


def could_not_look(counts: Mapping[Obstacle, int]) -> dict[str, int]:
    return {each: counts[each] for each in _COULD_NOT_LOOK if each in counts}


def hindered_lines(connection: Connection, crawl: StoredCrawl, by: Obstacle) -> Iterator[Json]:
    return (_example(connection, crawl, each) for each in crawls.hindered(connection, crawl.harvest, by))


def _where(connection: Connection, crawl: StoredCrawl, by: Obstacle) -> Json:
    """Examples from each of the sections with the most, since one trap can hide all else."""
    sections: Counter[str] = Counter()
    examples: dict[str, list[Hindered]] = {}
    for each in crawls.hindered(connection, crawl.harvest, by):
        address = fetchable(each.url) or ""
        sections[section := section_of(address) if address and not address.startswith("file:") else ""] += 1
        if sections[section] <= _EXAMPLES:
            examples.setdefault(section, []).append(each)
    most = sections.most_common(_SECTIONS)
    in_turn = filter(None, chain.from_iterable(zip_longest(*(examples[section] for section, _ in most))))
    return {
        "sections": [{"section": section, "count": count} for section, count in most if section],
        "examples": [_example(connection, crawl, each) for each in islice(in_turn, _EXAMPLES)],
    }


def _example(connection: Connection, crawl: StoredCrawl, each: Hindered) -> Json:
    pages = addresses.linking_pages(connection, crawl.harvest.agency_id, each.key)
    return {"url": each.url, "obstacle": each.obstacle, "reason": each.reason, "linked_from": pages[:1]}


def change_line(change: Change) -> Json:
    return {
        "change": change.change,
        "url": change.url,
        "former_url": change.former_url,
        "sha256_before": change.sha256_before,
        "sha256": change.sha256,
        "outcome": change.outcome,
        "publication": change.publication_id,
        "reason": change.reason,
    }


def survey_value(survey: Survey) -> Json:
    sections = [asdict(each) for each in survey.sections]
    totals = {
        key: sum(each[key] for each in sections) for key in ("sampled", "seen", "addresses", "documents", "bytes")
    }
    return totals | {
        "seconds": round(longest_time(survey.sections), 1),
        "is_complete": all(each.is_complete for each in survey.sections),
        "is_open_ended": any(each.is_open_ended for each in survey.sections),
        "could_not_look": could_not_look(survey.obstacles),
        "sections": sections,
    }
