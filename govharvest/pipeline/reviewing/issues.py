"""Knowing the issues of a serial, and covering those that come after a person has made its record."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from sqlalchemy import Connection

from catalog_match.drafting.issues import without_issue
from engine.metadata.vocabulary import folded
from govharvest.workspace import publications, reviews
from govharvest.workspace.database import Database
from govharvest.workspace.publications import Publication
from govharvest.workspace.reviews import COVERED, UNREVIEWED, Review, Run, Seen
from govharvest.workspace.schema import review

_ANY = "*"
# Many offices of one agency put out something under a title of these words alone.
_GENERIC = frozenset(
    """and annual biennial brief bulletin congress fact final financial for monthly news newsletter of performance plan
    progress quarterly report review semiannual sheet statistics status summary the to update weekly""".split()  # noqa: SIM905
)
_DATED = re.compile(
    r"\d+|(?<![a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|fall|winter)[a-z]*"
)


def serial_title(issue: Publication) -> str:
    """Folded, and without its date or number. It may be empty."""
    return folded(without_issue(issue.metadata.title or ""))


def patterns_of(issues: Iterable[Publication]) -> tuple[str, ...]:
    """Where these differ in their subtitles, a later issue may have any."""
    subtitles: dict[str, set[str]] = {}
    for each in filter(serial_title, issues):
        subtitles.setdefault(_stem(each), set()).add(_subtitle(each))
    return tuple(sorted(f"{stem}|{min(found) if len(found) == 1 else _ANY}" for stem, found in subtitles.items()))


def fits(issue: Publication, patterns: Sequence[str]) -> bool:
    """A wrong yes would hide a publication, and a wrong no only leaves an issue in the queue."""
    stem = _stem(issue)
    return f"{stem}|{_subtitle(issue)}" in patterns or f"{stem}|{_ANY}" in patterns


def _stem(issue: Publication) -> str:
    title, address = serial_title(issue), urlsplit(issue.head.key)
    folder = _DATED.sub("", address.path.rstrip("/").rpartition("/")[0].lower())
    issuer = folded(issue.metadata.publisher or "") if _GENERIC.issuperset(title.split()) else ""
    return f"{title}|{address.hostname or ''}{folder}|{issuer}"


def _subtitle(issue: Publication) -> str:
    return folded(without_issue(issue.metadata.subtitle or ""))


def is_open(issue: Publication, decision: Review | None) -> bool:
    """No person and no catalog has settled it."""
    return (
        issue.listed
        and not issue.verdict.is_catalogued
        and reviews.state_of(decision) == UNREVIEWED
        and not (decision and decision.run)
    )


def cover_later_issues(database: Database, agency_id: int) -> None:
    """In the name of whoever made the serial. An issue that a person has taken out of it is left alone."""
    with database.reading() as connection:
        if not (serials := _serials(connection, agency_id)):
            return
        known = [each for serial in serials if serial.run for each in serial.run.patterns]
        found = [each for each in publications.of_agency(connection, agency_id) if each.listed and fits(each, known)]
    with database.writing() as connection:
        serials = _serials(connection, agency_id)  # someone may have undone one meanwhile
        for issue in found:
            history = reviews.history(connection, issue.id)
            serial = next((each for each in serials if each.run and _takes(each.run, issue)), None)
            if serial and is_open(issue, before := reviews.in_force(history)) and not any(map(_is_cover, history)):
                seen = Seen.of(issue, publications.aliases(connection, issue.id))
                cover = Review(COVERED, None, None, seen, "run", serial.made_by, covered_by=serial.present_id)
                reviews.add(connection, replace(cover, corrections=before.corrections if before else {}))


def _takes(run: Run, issue: Publication) -> bool:
    return issue.id not in run.left_out and fits(issue, run.patterns)


def _is_cover(decision: Review) -> bool:
    return decision.state == COVERED


def _serials(connection: Connection, agency_id: int) -> list[Review]:
    ids = {each.present_id for each in reviews.selected(connection, review.c.record_as == "serial") if each.run}
    own = (each for each in sorted(ids) if publications.owner_of(connection, each) == agency_id)
    return [found for each in own if (found := reviews.on(connection, each)) and found.run]
