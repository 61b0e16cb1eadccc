"""What the fork server does once, for all its children."""

import gc
import multiprocessing
import os
from importlib import import_module
from multiprocessing import forkserver
from pathlib import Path
from tempfile import TemporaryDirectory

import pebble

from crawler.asking import fetching, outages
from engine.entities.built_in import BUILT_IN
from tests.support.children import POOL_NAP, quick_context


def _fill_caches():
    """The first document of a process pays for compiling patterns and reading word lists."""
    import py3langid

    from engine.context import Context
    from engine.metadata.resources import load_resources
    from govharvest.demo.site import files
    from govharvest.pipeline.examining import Equipment, LocalFile, scope_file
    from scope_rules.agencies import find_agency
    from scope_rules.loading import load_rules

    equipment, site = Equipment(None, load_resources(), load_rules()), files()
    assert equipment.rules.fingerprint
    assert equipment.rules.signatures
    py3langid.classify("Mareas")
    find_agency("Geological Survey")
    with TemporaryDirectory() as folder:
        for name in ("reports/silt.pdf", "index.html"):
            (path := Path(folder, Path(name).name)).write_bytes(site[name])
            scope_file(equipment, LocalFile(0, path, Context(f"https://hsb.example/{name}")))


os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as a worker sets it, before NumPy loads
for name in (
    "govharvest.cli",
    "govharvest.cli.bars",
    "govharvest.cli.running",
    "govharvest.pipeline.run",
    "govharvest.pipeline.scheduling.children",
    *(f"govharvest.reports.scheduled.{each}" for each in ("tasks", "crawling", "deliveries", "digests")),
    "govharvest.workspace.postgresql.backend",
    "govharvest.workspace.postgresql.dialect",
    "govharvest.workspace.postgresql.dialect",
    "crawler.site",
    "crawler.importing.copying",
    "engine.reading.visuals",
    "engine.extractors.working",
    *(target.partition(":")[0] for target, _ in BUILT_IN.values()),
    "engine.reading.pdf.addresses",
    "sqlalchemy.dialects.sqlite",
    *(f"scrapy.downloadermiddlewares.{name}" for name in ("defaultheaders", "httpproxy", "useragent")),
    *(f"scrapy.{name}" for name in ("dupefilters", "logformatter", "pqueues", "squeues", "statscollectors")),
):
    import_module(name)
_fill_caches()
gc.freeze()
# The waits before another try. No test of a whole crawl measures them.
fetching._PAUSES, outages._FIRST_REST = (0.05, 0.1), 0.2
pebble.CONSTS.sleep_unit = POOL_NAP
# A harvester has a child of its own. That comes from this server too, whose address a child inherits.
multiprocessing.get_context = quick_context
forkserver._forkserver.ensure_running = lambda: None
