"""From assessed files to stored publications: grouped, identified and matched."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import compress

from sqlalchemy import Connection

from engine.reading import READER_VERSION
from govharvest.pipeline.grouping.describing import publication_of
from govharvest.pipeline.grouping.gathering import Gathering
from govharvest.pipeline.grouping.identity import carry_over
from govharvest.pipeline.grouping.overwrites import with_overwrites
from govharvest.pipeline.grouping.relating import with_relatives
from govharvest.pipeline.grouping.sharing import Sharing
from govharvest.pipeline.grouping.withdrawals import with_withdrawn
from govharvest.pipeline.progress import Progress
from govharvest.pipeline.reviewing.issues import cover_later_issues
from govharvest.pipeline.verdicts import Matcher
from govharvest.workspace import departures, differences, files, publications, regroupings
from govharvest.workspace.agencies import StoredAgency
from govharvest.workspace.database import Database
from govharvest.workspace.publications import Publication
from govharvest.workspace.twins import Twins
from grouping.model import Member
from grouping.rules.ruleset import GroupingRules

_SAVED_AT_A_TIME = 200


def update_publications(
    database: Database,
    agency: StoredAgency,
    rules: GroupingRules,
    matcher: Matcher,
    progress: Progress,
    only_since: datetime | None = None,
) -> list[str]:
    """Saved in short batches. After a kill, the next run arrives at the same result from whatever was saved.

    While a crawl runs, a known publication's files may be half replaced. `only_since` leaves those alone, and links
    none. Returns the ids of those with a step between versions that is still to be tested, family by family.
    """
    share = Sharing()
    with progress.stage("Grouping and matching") as update:
        with database.reading() as connection:
            stored = {each.id: share(each) for each in publications.of_agency(connection, agency.id)}
            twins = Twins(connection, agency.id)
            earlier = {each.id: twins.as_spelled_now(each) for each in stored.values()}
            gathering = Gathering(connection, agency.id)
            current = _current(connection, agency, gathering, rules, earlier, share)
        if only_since:
            current = _apart_from([each for each in earlier.values() if each.first_seen < only_since], current)
        else:
            with database.writing() as connection:
                regroupings.note_followed(connection, gathering.decisions)
            current = with_relatives(with_overwrites(current, list(earlier.values()), gathering.members))
            current.sort(key=lambda each: not _has_gained_a_step(each, earlier.get(each.id)))
        update(0, len(current))
        for start in range(0, len(current), _SAVED_AT_A_TIME):
            batch = current[start : start + _SAVED_AT_A_TIME]
            matched = [matcher.current(each, agency.real_name) if each.listed else each for each in batch]
            with database.writing() as connection:
                publications.save_changes(connection, agency.id, matched, stored)
            update(start + len(batch), len(current))
    cover_later_issues(database, agency.id)
    due = [each for each in current if each.listed and any(one.is_due for one in each.lineage.transitions)]
    due.sort(key=lambda each: (each.lineage.family or each.id, each.lineage.order or 0))
    return [each.id for each in due]


def _has_gained_a_step(now: Publication, before: Publication | None) -> bool:
    """It is saved first, while the publication that tells of the step is still as it was."""
    return any(each not in (before.lineage.transitions if before else ()) for each in now.lineage.transitions)


def _apart_from(known: Sequence[Publication], current: Sequence[Publication]) -> list[Publication]:
    ids = {each.id for each in known}
    held = {mark for each in known if each.listed for file in each.files for mark in (file.key, *file.marks)}
    is_apart = (held.isdisjoint(mark for file in each.files for mark in (file.key, *file.marks)) for each in current)
    return [each for each in compress(current, is_apart) if each.id not in ids]


def rebase_publications(database: Database, agency: StoredAgency, rules: GroupingRules) -> None:
    """Restate each publication from new readings of the same copies, so that a new reader is not taken for a change."""
    with database.reading() as connection:
        earlier = {each.id: each for each in publications.of_agency(connection, agency.id)}
        gathering = Gathering(connection, agency.id)
        current = {each.id: each for each in _current(connection, agency, gathering, rules, earlier, Sharing())}
    rebased = [_rebased(before, current.get(before.id, before)) for before in earlier.values()]
    for start in range(0, len(rebased), _SAVED_AT_A_TIME):
        with database.writing() as connection:
            publications.save(connection, agency.id, rebased[start : start + _SAVED_AT_A_TIME])


def _rebased(before: Publication, now: Publication) -> Publication:
    """What has been added to or dropped from the list is left for the run itself to tell."""
    has_its_bytes = {file.sha256 for file in before.files} <= {file.sha256 for file in now.files}
    kept = replace(now, change=before.change) if before.listed and now.listed and has_its_bytes else before
    return replace(kept, grouping=replace(kept.grouping, reader_version=READER_VERSION))


def _current(
    connection: Connection,
    agency: StoredAgency,
    gathering: Gathering,
    rules: GroupingRules,
    earlier: Mapping[str, Publication],
    share: Sharing,
) -> list[Publication]:
    found = [share(publication_of(connection, agency.id, group, gathering.links)) for group in gathering.groups(rules)]
    is_taken = partial(publications.is_taken, connection)
    there = {name for each in gathering.members.values() for name in (each.key, *each.marks)}
    freed = {each.id: each for each in earlier.values() if each.merged_into and gathering.released & {*each.head.marks}}
    there |= {mark for each in freed.values() for file in each.files for mark in file.marks}
    current = [
        with_withdrawn(each, earlier[each.id], there) if each.listed and each.id in earlier else each
        for each in carry_over(found, list(earlier.values()), agency.name, is_taken, gathering.assessment)
    ]
    continued = {each.id for each in current}
    for before in (each for each in earlier.values() if each.id not in continued):
        if before.listed or before.id in freed:
            alone = replace(before, listed=True, merged_into=None)
            current.append(_not_found_again(connection, agency.id, alone, gathering.members))
    return current


def _not_found_again(
    connection: Connection, agency_id: int, before: Publication, members: Mapping[str, Member]
) -> Publication:
    now = members.get(before.head.key)
    if now is not None and before.head.is_same_as(now):
        return replace(before, listed=False)  # it is still there, and is no longer held to be a publication
    if now is None and (sight := files.last_sight(connection, agency_id, before.head.key)):
        # Something is there that could not be read, which proves nothing.
        return _unchecked(before, sight[1])
    if before.head.key.startswith("file:"):
        return replace(before, change="vanished")
    if (harvest := files.conclusive_try(connection, agency_id, before.head.key)) is None:
        return before
    got = differences.got(connection, harvest, before.head.key)
    if got and got.redirect_key and not departures.has_left(connection, harvest, got):
        return _unchecked(before, harvest.id)
    return replace(before, change="vanished")


def _unchecked(before: Publication, tried_in: int) -> Publication:
    is_news = before.change == "vanished" or tried_in == before.last_tried_in
    return replace(before, change=before.change if is_news else "same", last_tried_in=tried_in)
