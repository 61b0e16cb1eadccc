"""What the statistics of a PDF of 248 pages cost: its words, colours and shapes, counted. See README.md."""

import argparse
import logging
import multiprocessing
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

_PAPERS_SECONDS = 114  # on a cluster of 64 machines


def ours(path: Path) -> str:
    from engine.reading import read
    from engine.reading.visuals import read_visuals
    from engine.running_text import running_text
    from grouping.similarity.profiles import profile_from

    document = read(path, None, whole=True)
    visuals = read_visuals(path, document)
    profile = profile_from(path, document, running_text(document), visuals)
    counts = f"{profile.measures.words:,} words, {len(visuals.images):,} images"
    return "; ".join([f"{counts}, {sum(profile.shapes.values()):,} graphics", *profile.omissions])


def pdfplumbers(path: Path) -> str:
    """Less than ours: it decodes no image and measures no angle."""
    import pdfplumber

    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    words, images, graphics = Counter[str](), 0, 0
    with pdfplumber.open(path) as pdf:
        for page in pdf.pages:
            words.update(word["text"] for word in page.extract_words())
            images += len(page.images)
            graphics += len(page.lines) + len(page.rects) + len(page.curves)
            page.close()
    return f"{words.total():,} words, {images:,} images, {graphics:,} graphics"


def generate(path: Path) -> str:
    from illustrated_report import illustrated_report

    path.write_bytes(illustrated_report())
    return ""


def timed(work: Callable[[Path], str], path: Path) -> tuple[float, float, float, str]:
    """Seconds of wall time and of CPU time, imports included; peak megabytes; and what was counted."""
    start, cpu_start = time.perf_counter(), time.process_time()
    counted = work(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - start, time.process_time() - cpu_start, peak / 1e6, counted


def apart(work: Callable[[Path], str], path: Path) -> tuple[float, float, float, str]:
    """In a new process, so that the peak is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(timed, work, path).result()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="by default, a generated PDF")
    given = parser.parse_args().file
    if given and not given.is_file():
        parser.error(f"there is no file {given}")
    with tempfile.TemporaryDirectory() as scratch:
        path = given or Path(scratch) / "report.pdf"
        if not given:
            apart(generate, path)
        print(f"A PDF of {path.stat().st_size:,} bytes, in one process")
        rows = {"govharvest": apart(ours, path), "pdfplumber": apart(pdfplumbers, path)}
    print(f"  {'':12} {'seconds':>8} {'of CPU':>8} {'peak MB':>8}  counted")
    for name, (wall, cpu, peak, counted) in rows.items():
        print(f"  {name:12} {wall:8.1f} {cpu:8.1f} {peak:8.0f}  {counted}")
    print(f"  CPU time: {rows['govharvest'][1] / rows['pdfplumber'][1]:.2f} of pdfplumber's")
    is_met = rows["govharvest"][0] < _PAPERS_SECONDS
    print(f"  target: under the {_PAPERS_SECONDS} s of the paper's cluster; {'met' if is_met else 'MISSED'}")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
