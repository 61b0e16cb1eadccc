"""What the fork server does once, for all its children."""

import os
from importlib import import_module

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as a worker sets it, before NumPy loads
for name in (
    *("govharvest.pipeline.run", "crawler.site", "crawler.importing.copying"),
    *("engine.reading.pdf", "engine.reading.html", "engine.metadata.description", "engine.metadata.proposing"),
):
    import_module(name)
