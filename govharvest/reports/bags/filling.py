"""Filling a bag with a publication's originals, browsing copies, record and list of sources."""

import io
import json
from copy import deepcopy
from pathlib import Path

from pymarc import Record

from catalog_match.writing import write_records
from crawler.archiving.store import Archives, StoreUnavailable
from crawler.archiving.warc import read_payload
from crawler.model import HarvestError, Payload
from crawler.offline.names import Names
from engine.runner import Workers
from govharvest.errors import DamageFound
from govharvest.pipeline.packaging import jobs
from govharvest.pipeline.packaging.contents import BROWSE, ORIGINALS, REQUISITE, Contents, Lack, Member
from govharvest.pipeline.packaging.gathering import results
from govharvest.reports.bags.bagit import BagWriter
from govharvest.reports.bags.describing import bag_info, description
from govharvest.reports.bags.start_page import MARC, MARCXML, SOURCES, stand_in, start_page
from govharvest.reports.entries import Entry
from govharvest.reports.values import Json
from govharvest.workspace.folder import Workspace


def fill(
    folder: Path, workspace: Workspace, entry: Entry, record: Record, contents: Contents, workers: Workers[Archives]
) -> tuple[Json, int]:
    """It gives the bag's description, and the size of its payload."""
    bag = BagWriter(folder)
    _add_originals(bag, workspace.archives, contents)
    _add_browsing_copies(bag, [each for each in contents.members if each.browse], workers)
    for path, form in ((MARC, "marc"), (MARCXML, "marcxml")):
        write_records([deepcopy(record)], form, out := io.BytesIO())
        bag.add(path, [out.getvalue()])
    described = description(entry, contents)
    bag.add(SOURCES, [json.dumps(described, indent=1).encode(), b"\n"])
    bag.add(jobs.START_PAGE, [start_page(described)])
    settings = workspace.settings
    return described, bag.finish(bag_info(described, settings.records.organization_code, settings.crawl.contact))


def _add_originals(bag: BagWriter, archives: Archives, contents: Contents) -> None:
    """The same bytes are stored once. A damaged requisite is only lacking, but a damaged part stops the bag."""
    names, stored = Names(), dict[tuple[str, str], str]()
    for member in contents.members:
        fetched, ending = member.fetched, member.kind.ending
        path = stored.get((fetched.payload.sha256, ending), "")
        name = names.new(fetched.url, ending) if member.is_rewritten or not path else ""
        if path or _copied(bag, path := f"{ORIGINALS}/{name}", archives, fetched.payload):
            member.original = stored[fetched.payload.sha256, ending] = path
            member.browse = f"{BROWSE}/{name}" if member.is_rewritten else None
        elif member.role != REQUISITE:
            raise DamageFound(f"the stored copy of {fetched.url} is damaged or missing")
        else:
            _note_damaged(member, contents)


def _copied(bag: BagWriter, path: str, archives: Archives, body: Payload) -> bool:
    try:
        if bag.add(path, read_payload(archives, body.location)).digests["sha256"] == body.sha256:
            return True
    except StoreUnavailable:
        raise
    except HarvestError:
        pass
    bag.discard(path)
    return False


def _note_damaged(damaged: Member, contents: Contents) -> None:
    needed_by = [each.fetched.url for each in contents.members if damaged in each.leads_to.values()]
    contents.lacking.append(Lack(damaged.fetched.url, damaged.use, "its stored copy is damaged", needed_by))


def _add_browsing_copies(bag: BagWriter, members: list[Member], workers: Workers[Archives]) -> None:
    for member, copy in results(workers, jobs.browsing_copy, [each for each in members if not each.problem]):
        bag.add(str(member.browse), [copy])
    for member in (each for each in members if each.problem):
        bag.add(str(member.browse), [stand_in(member) if member.is_page else b""])
