"""What a bag says of itself: its list of sources, its `bag-info.txt`, and what it lacks."""

from collections.abc import Iterator
from datetime import UTC, datetime

from crawler.offline.linking import Use
from govharvest import __version__
from govharvest.pipeline.packaging.contents import REQUISITE, Contents, Member
from govharvest.reports.bags.bagit import PAYLOAD
from govharvest.reports.entries import Entry
from govharvest.reports.values import Json
from govharvest.workspace.publications import Publication

SOFTWARE = "govharvest"
IDENTIFIER, AGENT = "External-Identifier", "Bag-Software-Agent"


def gaps(publication: Publication, contents: Contents) -> Iterator[str]:
    """Every way in which the bag is incomplete, a sentence each. All that tells of that takes it from here."""
    lacked = (each for each in publication.grouping.missing if not each.sha256)
    yield from (f"{each.sentence}{f': {each.url}' if each.url else '.'}" for each in lacked)
    if publication.is_fragment:
        yield "This seems to be one part of a larger publication, whose other parts were not found."
    if lacking := sum(each.use is not Use.SCRIPT for each in contents.lacking):  # no script would be run anyway
        yield f"It lacks {lacking:,} of the pictures, style sheets and other files that its pages show."
    for member in contents.members:
        if member.problem and member.original:
            yield f"{member.fetched.url} has no browsing copy: {member.problem}."


def description(entry: Entry, contents: Contents) -> Json:
    """The content of `sources.json`. Its paths start at the top of the bag, as a manifest's do."""
    publication = entry.publication
    return {
        "id": publication.id,
        "former_ids": list(entry.former_ids),
        "title": publication.metadata.title,
        "agency": entry.agency,
        "landing_page": publication.grouping.landing_page,
        "change": publication.change,
        "packaged_at": _moment(datetime.now(UTC)),
        "software": f"{SOFTWARE} {__version__}",
        "incomplete": list(gaps(publication, contents)),
        "files": [_source(each) for each in contents.members if each.original],
        "missing_requisites": [
            {"url": each.url, "use": each.use.value, "reason": each.reason, "needed_by": each.needed_by}
            for each in contents.lacking
        ],
    }


def bag_info(described: Json, organization_code: str, contact: str) -> list[tuple[str, str | None]]:
    own = [each for each in described["files"] if each["role"] != REQUISITE]
    return [
        ("Source-Organization", organization_code),
        ("Contact-Email", contact if "@" in contact and "://" not in contact else None),
        (IDENTIFIER, described["id"]),
        ("External-Description", described["title"]),
        ("Bagging-Date", described["packaged_at"][:10]),
        (AGENT, described["software"]),
        ("Issuing-Agency", described["agency"]),
        ("Source-URL", own[0]["url"]),
        ("Harvest-Date", own[0]["captured_at"]),
        *(("Incomplete", each) for each in described["incomplete"]),
    ]


def _source(member: Member) -> Json:
    fetched, browse = member.fetched, (member.same_as or member).browse
    return {
        "url": fetched.url,
        "captured_at": _moment(fetched.at),
        "role": member.role,
        "label": member.label,
        "page_title": fetched.page_title,
        "media_type": member.kind.media_type,
        "bytes": fetched.payload.size,
        "sha256": fetched.payload.sha256,
        "rendered": fetched.payload.url.startswith("urn:rendered:"),
        "path": f"{PAYLOAD}/{member.original}",
        "browsing_copy": f"{PAYLOAD}/{browse}" if browse and not member.problem else None,
        "problem": member.problem,
    }


def _moment(at: datetime) -> str:
    return f"{at:%Y-%m-%dT%H:%M:%SZ}"
