"""The libraries' errors as ours."""

from sqlalchemy.exc import DatabaseError, IntegrityError

from catalog_match.errors import CatalogError
from crawler.model import HarvestError
from engine.errors import FaultyFile
from engine.runner import WorkersFailed
from govharvest.errors import BadInput, GovharvestError, WorkspaceUnusable

EXPECTED = (CatalogError, FaultyFile, HarvestError, WorkersFailed, DatabaseError, OSError)
_BY_SQL_STATE = {
    "53100": "The disk of the database's server is full, so the last step was not kept; make room, and try again.",
    "54000": "A name or path is longer than PostgreSQL can index (about 2,700 bytes); use a shorter one.",
    "55P03": "Another command has been writing to the database for two minutes; try again when it ends.",
}
_CUT = "The connection to the database was cut, as by a restart of its server; finished work is kept, so try again."


def translated(error: Exception) -> GovharvestError:
    if isinstance(error, GovharvestError):
        return error
    if isinstance(error, CatalogError | FaultyFile):
        return BadInput(str(error))
    if isinstance(error, HarvestError | WorkersFailed):
        return GovharvestError(str(error))
    if isinstance(error, DatabaseError) and (sentence := _of_the_database(error)):
        return WorkspaceUnusable(sentence)
    if isinstance(error, OSError):
        return GovharvestError(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
    return GovharvestError(
        f"Unexpected {type(error).__name__} ({error}); set GOVHARVEST_DEBUG=1 to see where, and please report it."
    )


def _of_the_database(error: DatabaseError) -> str | None:
    if getattr(error.orig, "sqlite_errorname", "") == "SQLITE_CONSTRAINT_TRIGGER":  # the seal that `move` leaves
        return str(error.orig)
    if isinstance(error, IntegrityError):
        return None
    if known := _BY_SQL_STATE.get(getattr(error.orig, "sqlstate", "")):
        return known
    cause = str(error.orig).partition("\n")[0].rstrip(".")
    if getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_IOERR"):  # as when it cannot make its log's index
        cause += "; check that its disk is not full"
    return _CUT if error.connection_invalidated else f"The workspace's database cannot be used: {cause}."
