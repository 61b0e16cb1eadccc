"""What the extractors have stored of one file, for its page and the API."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection

from engine.extractors.outcomes import unpack
from govharvest.errors import NotFound
from govharvest.reports.entities import table_csv
from govharvest.reports.values import Json
from govharvest.workspace import extractions
from govharvest.workspace.holders import Holder, Owners, files_of, holders_of
from govharvest.workspace.payloads import payload_of

_OWN_KEYS = ("header", "sections", "references", "figures", "tables", "algorithms")


def contents_of(connection: Connection, sha256: str) -> Json:
    """An entity is null, and not empty, where its extractor has no result. Raises NotFound."""
    holder = holders_of(connection, [sha256], Owners()).get(sha256)
    holder = holder or Holder(sha256, url=payload_of(connection, sha256).url)
    made = extractions.made_of(connection, sha256)
    done = [name for name, each in made.items() if each.outcome.status == "done" and name != "reading"]
    results = {name: unpack(each) for name, each in extractions.results_of(connection, sha256, done).items() if each}
    results.pop("scholarly", None)
    return {
        "document": asdict(holder),
        "files": [{"sha256": each, "url": url} for each, url in files_of(connection, holder.publication)],
        **{name: results.pop(name, None) for name in _OWN_KEYS},
        "results": results,
        "extractors": {
            name: {"status": each.outcome.status, "reason": each.outcome.reason} for name, each in made.items()
        },
    }


def picture(connection: Connection, sha256: str, name: str) -> bytes:
    if not (name.endswith(".png") and (found := extractions.attached(connection, sha256, "figures", name))):
        raise NotFound("No figure of this file has a picture of that name.")
    return found


def table(connection: Connection, sha256: str, item: int) -> bytes:
    """As CSV. The first is 1."""
    packed = extractions.results_of(connection, sha256, ["tables"]).get("tables")
    tables: list[Any] = unpack(packed) if packed else []
    if not 1 <= item <= len(tables):
        raise NotFound(f"No table {item:,} has been extracted from this file.")
    return table_csv(tables[item - 1]["cells"])
