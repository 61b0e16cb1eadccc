"""The libraries' errors as ours."""

from sqlalchemy.exc import DatabaseError, IntegrityError

from catalog_match.errors import CatalogError
from crawler.model import HarvestError
from engine.errors import FaultyFile
from engine.runner import WorkersFailed
from govharvest.errors import BadInput, GovharvestError, WorkspaceUnusable

EXPECTED = (CatalogError, FaultyFile, HarvestError, WorkersFailed, DatabaseError, OSError)


def translated(error: Exception) -> GovharvestError:
    if isinstance(error, GovharvestError):
        return error
    if isinstance(error, CatalogError | FaultyFile):
        return BadInput(str(error))
    if isinstance(error, HarvestError | WorkersFailed):
        return GovharvestError(str(error))
    if isinstance(error, DatabaseError) and not isinstance(error, IntegrityError):
        return WorkspaceUnusable(f"The workspace's database cannot be used: {error.orig}.")
    if isinstance(error, OSError):
        return GovharvestError(f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.")
    return GovharvestError(
        f"Unexpected {type(error).__name__} ({error}); set GOVHARVEST_DEBUG=1 to see where, and please report it."
    )
