"""How the time and memory of `run` grow with the documents, and what a second core gives. See README.md."""

import argparse
import os
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from measured_runs import Measured, measured_run, meets, show_disk
from mixed_documents import write_corpus

_MOST_TIME, _MOST_MEMORY, _LEAST_GAIN = 11, 1.5, 1.7


def first_run(folder: Path, size: int, cores: int) -> Measured:
    corpus = write_corpus(folder, size)
    with tempfile.TemporaryDirectory() as workspace:
        options = "--catalog", corpus.catalog, "--agency", corpus.agency
        run = measured_run(corpus.documents, Path(workspace), *options, cores=cores)
        run.show(f"{size:,} documents on {'one core' if cores == 1 else 'two cores'}")
        show_disk(Path(workspace), size)
    print(f"  {run.summary['publications']:,} publications, {run.summary['candidates']:,} candidates", flush=True)
    if run.summary["addresses"] != size or run.summary["files"]["waiting"]:
        sys.exit("Not all of them were assessed.")
    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000, metavar="N", help="the other size is a tenth")
    parser.add_argument("--measure", choices=("growth", "cores"), action="append", help="by default, both")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated files here, and use them again")
    options = parser.parse_args()
    if len(os.sched_getaffinity(0)) < 2:
        parser.error("it needs two cores")
    measures, tenth, met = options.measure or ("growth", "cores"), options.documents // 10, []
    with tempfile.TemporaryDirectory() as scratch:
        run = cache(partial(first_run, options.keep or Path(scratch)))
        small = run(tenth, 2)
        if "cores" in measures:
            met.append(meets("Two cores against one", run(tenth, 1).wall / small.wall, least=_LEAST_GAIN))
        if "growth" in measures:
            large = run(options.documents, 2)
            met.append(meets("Wall time, for ten times the documents", large.wall / small.wall, most=_MOST_TIME))
            met.append(meets("CPU time", large.cpu / small.cpu, most=_MOST_TIME))
            met.append(meets("Peak memory", large.megabytes / small.megabytes, most=_MOST_MEMORY))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
