"""From a group of files to a publication that is described from its head."""

from dataclasses import replace

from sqlalchemy import Connection

from catalog_match.verdict import Verdict
from crawler.obstacles import GONE
from engine.metadata.model import Evidence, Metadata
from engine.reading import READER_VERSION
from govharvest.workspace import addresses, assessments
from govharvest.workspace.lineages import Lineage
from govharvest.workspace.links import Links
from govharvest.workspace.publications import Grouping, Publication, PublicationFile
from grouping.divisions import in_heading
from grouping.gaps import LINKED
from grouping.model import Group, Missing
from grouping.versions.claims import Claims
from grouping.versions.supersession import SUPERSEDED_BY


def publication_of(connection: Connection, agency_id: int, group: Group, links: Links) -> Publication:
    """With no id, verdict or relatives yet."""
    head = assessments.assessment_of(connection, agency_id, group.head.key)
    sights = assessments.sights(connection, agency_id, [each.member.key for each in group.files])
    seen_at, _ = sights[group.head.key]
    tried_in = max(harvest for _, harvest in sights.values())  # a paused crawl has tried only some
    metadata = _of_the_whole(head.metadata, group)
    claims = head.claims and replace(head.claims, title=metadata.title or "", subtitle=metadata.subtitle or "")
    own = tuple(
        PublicationFile(each.member.key, each.member.url, *each.member.marks, each.role, each.label)
        for each in group.files
    )
    grouping = Grouping(
        group.reasons,
        group.landing_page.url if group.landing_page else None,
        links.former_keys(group.head.key),
        READER_VERSION,
        group.evidence,
        tuple(_with_cause(connection, agency_id, each) for each in group.missing),
        group.in_other_languages,
        anchor=own[0] if group.by_hand else None,
        is_ordered_by_hand=group.is_ordered_by_hand,
    )
    return Publication(
        id="",
        files=own,
        format=head.format,
        metadata=metadata,
        sketch=head.sketch,
        scope_decision=head.decision,
        grouping=grouping,
        verdict=Verdict("unchecked"),
        matched_under="",
        change="new",
        first_seen=seen_at,
        last_seen=seen_at,
        last_tried_in=tried_in,
        lineage=Lineage(claims and _with_landing_page(connection, agency_id, group, claims)),
    )


def _of_the_whole(said: Metadata, group: Group) -> Metadata:
    if title := group.running_title:
        evidence = {name: each for name, each in said.evidence.items() if name != "subtitle"}
        evidence["title"] = Evidence("running title", title, method="running head")
        said = replace(said, title=title, subtitle=None, trusted=False, evidence=evidence)
    return said if _head_is_all(group) else replace(said, page_count=None)


def _head_is_all(group: Group) -> bool:
    division = in_heading(group.files[0].label or "")
    return all(each.role != "part" for each in group.files) or (division is not None and division.kind == "whole")


def _with_landing_page(connection: Connection, agency_id: int, group: Group, claims: Claims) -> Claims:
    """A file is seldom changed to say that it has been superseded, but the page about it is."""
    if not group.landing_page or any(each.kind == SUPERSEDED_BY for each in claims.supersessions):
        return claims
    theirs = assessments.assessment_of(connection, agency_id, group.landing_page.key).claims or Claims()
    added = (replace(each, page=None) for each in theirs.supersessions if each.kind == SUPERSEDED_BY)
    return replace(claims, supersessions=(*claims.supersessions, *added))


def _with_cause(connection: Connection, agency_id: int, missing: Missing) -> Missing:
    if missing.cause != LINKED or not missing.url or not (found := addresses.find(connection, agency_id, missing.url)):
        return missing
    if found.sha256:
        return replace(missing, url=found.url, cause="linked and cannot be read") if found.problem else missing
    visit = addresses.last_visit(connection, agency_id, found.key)
    cause = "linked and gone" if visit and visit.obstacle in GONE else "linked and could not be fetched"
    return replace(missing, url=found.url, cause=cause)
