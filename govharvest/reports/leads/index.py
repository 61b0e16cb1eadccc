"""The file in which the slow parts are remembered: the federal citations, their works, and the verdicts."""

import sqlite3

from govharvest.pipeline.digests import folder_digest, source_digest
from govharvest.reports import following
from govharvest.reports.side_files import SideFile
from govharvest.workspace.folder import LEADS_NAME, Workspace

_TABLES = (
    *following.TABLES,
    # A federal report that a document cites, or the document's own header, which has no `place`.
    "CREATE TABLE citation (id INTEGER PRIMARY KEY, report TEXT NOT NULL, place TEXT)",
    "CREATE TABLE work (id INTEGER PRIMARY KEY, key TEXT NOT NULL, is_harvested INTEGER, count INTEGER, title TEXT)",
    "CREATE TABLE shown (work INTEGER PRIMARY KEY, report TEXT NOT NULL, harvested TEXT)",
    """CREATE TABLE citing (
        work INTEGER, document TEXT, agency TEXT, citation INTEGER, PRIMARY KEY (work, document, agency, citation)
    ) WITHOUT ROWID""",
    "CREATE TABLE verdict (key TEXT PRIMARY KEY, verdict TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE finding (key TEXT PRIMARY KEY, matched TEXT NOT NULL)",
    "CREATE TABLE basis (name TEXT PRIMARY KEY, digest TEXT NOT NULL)",
)


def _made_by(workspace: Workspace) -> object:
    packages = (__package__, "engine.entities.government", "engine.metadata")
    return [*map(source_digest, packages), folder_digest(workspace.resources / "authorities"), _TABLES]


INDEX = SideFile(LEADS_NAME, _TABLES, _made_by)


def basis_of(index: sqlite3.Connection, name: str) -> str | None:
    """A digest of all that the works, or the verdicts, were made from."""
    return next((each for (each,) in index.execute("SELECT digest FROM basis WHERE name = ?", [name]).fetchall()), None)


def set_basis(index: sqlite3.Connection, name: str, digest: str) -> None:
    index.execute("REPLACE INTO basis VALUES (?, ?)", [name, digest])
