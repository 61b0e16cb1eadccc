"""All that a person needs to decide on one publication."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from catalog_match.catalog import Catalog
from catalog_match.local_fields import LocalFields
from catalog_match.marc.mnemonic import to_mnemonic
from catalog_match.writing import write_records
from engine.metadata.vocabulary import folded
from govharvest.pipeline.reviewing.standing import Standing, standing_of
from govharvest.pipeline.verdicts import open_matcher
from govharvest.reports.entries import Entry, is_candidate
from govharvest.reports.export import item_of
from govharvest.reports.records import Drafter
from govharvest.reports.review_values import logged
from govharvest.reports.values import Json
from govharvest.workspace import batches, publications
from govharvest.workspace.folder import Workspace


@dataclass(frozen=True, slots=True)
class Dossier:
    standing: Standing
    line: Json  # as in an export, and more


def dossier(workspace: Workspace, publication_id: str) -> Dossier:
    with open_matcher(workspace) as matcher:
        connection, settings = matcher.connection, workspace.settings.records
        found = standing_of(connection, publication_id)
        now = replace(found, stored=matcher.current(found.stored, found.agency.real_name))
        publication, decision = now.publication, now.decision
        copies = [publications.copy_of(connection, file.sha256) for file in publication.files]
        sent_in = batches.holding(connection, publication.id, publication.files)
        record_as = decision.record_as if decision else None
        entry = Entry(publication, now.agency.real_name, now.former_ids, copies, record_as, decision, sent_in)
        drafter = Drafter(matcher.catalogs, settings.organization_code, workspace)
        item = item_of(entry, drafter, LocalFields.parse(settings.local_fields, settings.id_field))
        write_records([item.record()], "mrk", text := io.BytesIO())
        line, verdict = item.line(), publication.verdict
        line["compared"] = [each | {"mrk": _catalogued(matcher.catalogs, each)} for each in line["compared"]]
    more = {
        "version": now.version,
        "listed": publication.listed,
        "candidate": publication.listed and is_candidate(verdict.verdict, verdict.records, decision),
        "mrk": text.getvalue().decode().replace("\r\n", "\n").strip(),
        "decisions": list(map(logged, now.history)),
    }
    return Dossier(now, line | more)


def _catalogued(catalogs: Sequence[Catalog], compared: Json) -> str | None:
    entries = (each.entry(compared["record"]) for each in catalogs if each.name == compared["catalog"])
    return next((to_mnemonic(entry.record) for entry in entries if entry), None)


def marked(text: str, other: str) -> list[tuple[str, bool]]:
    """A text in pieces, each with whether it is a word that the other lacks. Case and order do not count."""
    theirs = {folded(word) for word in re.findall(r"\w+", other)}
    pieces = re.split(r"(\w+)", text)
    return [(piece, bool(position % 2) and folded(piece) not in theirs) for position, piece in enumerate(pieces)]
