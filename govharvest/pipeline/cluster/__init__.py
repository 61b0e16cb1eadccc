"""Reading and assessing on a Dask cluster.

On the driver, `pool` cuts tasks into batches, `roster` knows which workers may have them, and `link` talks to Dask.
In a Dask worker, `hosting` passes each task to a capped child, where `performing` runs it.
"""

import logging
from importlib.util import find_spec

from govharvest.errors import BadInput

log = logging.getLogger(__name__)


def require_dask() -> None:
    if find_spec("distributed") is None:
        raise BadInput("A cluster needs Dask, which is not installed; install the extra govharvest[cluster].")
